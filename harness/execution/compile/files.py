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
_NAMED_IN_A_MESSAGE = 5
_UNSUPPORTED_ARCHIVES = (".rar", ".7z")
_CANNOT_BE_OPENED = "cannot be opened: hand in a zip, and not a .rar or .7z file."
_ONLINE_ENTRIES = {
    "text.html": "Text was typed into the course system, and no file was handed in.",
    "link.html": "A link was handed in, and no file.",
}
_MAX_NAME_BYTES, _MAX_PATH_BYTES = 240, 1000
_BUILD_FOLDERS = re.compile(r"CMakeFiles|cmake-build-.*|node_modules|site-packages|venv|target")


@dataclass(frozen=True)
class SubmittedFiles:
    """The files that one person handed in."""

    members: Sequence[Member]
    """All the files, with each zip replaced by its contents."""
    files: dict[str, bytes]
    """The contents of the files that may be part of a program, by name."""
    remark: str | None
    """A remark on a file that could not be read, such as a broken zip."""

    @property
    def others(self) -> list[Member]:
        """The student's own files that are not source."""
        own = (each for each in self.members if each.read and not _is_built(each))
        return [each for each in own if each.name not in self.files and not is_source(each.name)]


def read_submitted(members: Sequence[Member]) -> SubmittedFiles:
    """Unpack one person's zips and read their sources. Raises UnusableError past a limit."""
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


def why_no_source(members: Sequence[Member]) -> str:
    """The reason to give a student whose files hold nothing that can be run."""
    names = [each.name + ("" if each.read else " (a link)") for each in members if each.parts[-1]]
    if not names:
        return "Nothing was handed in."
    if unopened := _unopened_archives(members):
        return unopened
    if len(names) == 1 and (entry := _ONLINE_ENTRIES.get(names[0].removeprefix("online"))):
        return f"{entry} It is {names[0]}."
    reason = f"No file is in a supported language: {listed_names(names)}."
    if any(name.lower().endswith(".txt") and language_of(name[:-4]) for name in names):
        reason += " Remove the .txt from its name."
    return reason


def listed_names(names: list[str]) -> str:
    """The first few names, and the number of the rest."""
    more = len(names) - _NAMED_IN_A_MESSAGE
    return ", ".join(names[:_NAMED_IN_A_MESSAGE]) + (f" and {more:,} more" if more > 0 else "")


def _unopened_archives(members: Sequence[Member]) -> str | None:
    names = [each.name for each in members if each.name.lower().endswith(_UNSUPPORTED_ARCHIVES)]
    return f"{listed_names(names)} {_CANNOT_BE_OPENED}" if names else None


def _not_read(members: Sequence[Member], files: dict[str, bytes]) -> str | None:
    if unopened := _unopened_archives(members):
        return unopened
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
    return _contents([each for each in members if is_source(each.name) and not _is_built(each)])


def _is_built(member: Member) -> bool:
    return any(map(_BUILD_FOLDERS.fullmatch, member.parts[:-1]))


def _without_copies(files: dict[str, bytes]) -> dict[str, bytes]:
    """The files without those in a zip that were also handed in loose."""
    loose = {(posixpath.basename(name), files[name]) for name in files if not _is_zipped(name)}
    copies = {name for name in files if (posixpath.basename(name), files[name]) in loose}
    return {name: files[name] for name in files if not (name in copies and _is_zipped(name))}


def _is_zipped(name: str) -> bool:
    return ".zip/" in name.lower()


def _lone_file(members: Sequence[Member]) -> dict[str, bytes]:
    """The only file, if there is just one. It may be an executable, or in the --language given."""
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
