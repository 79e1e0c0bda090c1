"""Reading the sources among the files that one person handed in, zips and all, within limits."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from harness.archives import Member, archive_members
from harness.errors import UnusableError
from harness.execution.compile.languages import language_of, languages
from harness.execution.compile.sources import MAX_PROGRAM_BYTES
from harness.files import MIB

MAX_FILES = 5000
MAX_NESTING = 2
SEALED = (".rar", ".7z")
CANNOT_BE_OPENED = "cannot be opened: hand in a zip, and not a .rar or .7z file."
_MAX_NAME_BYTES, _MAX_PATH_BYTES = 240, 1000
_BUILD_FOLDERS = re.compile(r"CMakeFiles|cmake-build-.*|node_modules|site-packages|venv|target")


@dataclass(frozen=True)
class SubmittedFiles:
    members: Sequence[Member]
    """With the contents of each zip in its place."""
    files: dict[str, bytes]
    """Those that may be part of a program."""
    remark: str | None
    """What could not be read, such as a zip."""


def read_submitted(members: Sequence[Member]) -> SubmittedFiles:
    """Raises UnusableError."""
    remark = None
    try:
        members = list(_unpacked(members, depth=0))
        members = [member for member in members if not member.is_hidden] or members
    except UnusableError as error:
        if not any(language_of(member.name) for member in members):
            raise
        # The zip may be something else, such as the student's tests. A teacher can tell.
        remark = f"Only the files outside a zip were used, because {error}."
    files = _without_copies(_source_files(members)) or _lone_file(members)
    return SubmittedFiles(members, files, remark or _not_read(members, files))


def is_source(name: str) -> bool:
    return language_of(name) is not None or is_header(name)


def is_header(name: str) -> bool:
    return any(name.lower().endswith(each.headers) for each in languages().values())


def _not_read(members: Sequence[Member], files: dict[str, bytes]) -> str | None:
    if sealed := next((each for each in members if each.name.lower().endswith(SEALED)), None):
        return f"{sealed.name} {CANNOT_BE_OPENED}"
    if any(each.is_garbled and _is_zipped(each.name) and each.name in files for each in members):
        return "Some names in its zip are not in UTF-8; --encoding gives their code page."
    return None


def _unpacked(members: Sequence[Member], depth: int) -> Iterator[Member]:
    zips = [member for member in members if member.is_archive]
    if zips and depth == MAX_NESTING:
        raise UnusableError(f"{zips[0].name}: zips lie more than {MAX_NESTING} deep in each other")
    yield from (member for member in members if not member.is_archive)
    inside = []
    for member in _within_limits(zips):
        assert member.read
        limits = MAX_FILES, 4 * MAX_PROGRAM_BYTES
        contents = archive_members(member.read(), member.name, *limits, member.encoding)
        inside += [replace(each, parts=(*member.parts, *each.parts)) for each in contents]
        if len(inside) > MAX_FILES:
            raise UnusableError(f"the zips hold more than {MAX_FILES:,} files")
    if inside:
        yield from _unpacked(inside, depth + 1)


def _source_files(members: Sequence[Member]) -> dict[str, bytes]:
    own = (each for each in members if not any(map(_BUILD_FOLDERS.fullmatch, each.parts[:-1])))
    wanted = [member for member in own if is_source(member.name)]
    return _contents(wanted)


def _without_copies(files: dict[str, bytes]) -> dict[str, bytes]:
    """People hand in a project together with a zip of it."""
    loose = {(posixpath.basename(name), files[name]) for name in files if not _is_zipped(name)}
    copies = {name for name in files if (posixpath.basename(name), files[name]) in loose}
    return {name: files[name] for name in files if not (name in copies and _is_zipped(name))}


def _is_zipped(name: str) -> bool:
    return ".zip/" in name.lower()


def _lone_file(members: Sequence[Member]) -> dict[str, bytes]:
    """A file on its own may be an executable, or a source in the language that --language names."""
    return _contents(members) if len(members) == 1 else {}


def _contents(members: Sequence[Member]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for member in _within_limits(members):
        longest = max(len(part.encode()) for part in member.parts)
        if longest > _MAX_NAME_BYTES or len(member.name.encode()) > _MAX_PATH_BYTES:
            raise UnusableError(f"{member.name[:40]}...: the name is too long")
        if member.read and files.setdefault(member.name, data := member.read()) != data:
            raise UnusableError(f"{member.name} was handed in twice, in two versions. Keep one.")
    return files


def _within_limits(members: Sequence[Member]) -> Sequence[Member]:
    if len(members) > MAX_FILES:
        raise UnusableError(f"more than {MAX_FILES:,} files were handed in")
    if sum(member.size for member in members) > MAX_PROGRAM_BYTES:
        raise UnusableError(f"the files pass the limit of {MAX_PROGRAM_BYTES // MIB} MiB")
    return members
