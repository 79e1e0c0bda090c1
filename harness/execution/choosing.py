"""Finding the program among the files that one person handed in."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from harness.archives import Member, zip_members
from harness.errors import UnusableError
from harness.execution.languages import Language, language_of, languages
from harness.execution.sources import MAX_PROGRAM_BYTES, Source, imported, recognise
from harness.files import MIB

MAX_FILES = 5000
MAX_NESTING = 2
_MAX_NAME_BYTES, _MAX_PATH_BYTES = 240, 1000
_BUILD_FOLDERS = re.compile(r"CMakeFiles|cmake-build-.*|node_modules|site-packages|venv|target")
_COMMENTS = re.compile(rb"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TEST_NAME = re.compile(r"(?:^|/)test_[^/]*$|(?:_test|Test)\.\w+$")
_READS = re.compile(rb"__main__|input\(|stdin|readFileSync")
_NAMED_IN_A_MESSAGE = 5


class NothingToRunError(Exception):
    """The message says why, for the student's row."""


def choose_program(members: Sequence[Member], language: Language | None = None) -> Source:
    try:
        members = _with_zips_opened(members)
        files = _without_copies(_source_files(members)) or _lone_file(members)
    except UnusableError as error:
        raise NothingToRunError(str(error)) from error
    spoken = {name: _language(name, data, language) for name, data in files.items()}
    sources = {name: each for name, each in spoken.items() if each}
    if not sources:
        raise NothingToRunError(_why_no_source(members))
    tests = _own_tests(sources, files)
    files = {name: data for name, data in files.items() if name not in tests}
    sources = {name: each for name, each in sources.items() if name not in tests}
    starts = [name for name in sources if _starts(name, sources[name], files)]
    entries = {files[name]: name for name in reversed(starts or list(sources))}
    if len(entries) > 1:
        names = _listed(sorted(entries.values()))
        raise NothingToRunError(f"It is not clear which file is the program: {names}. Keep one.")
    [entry] = entries.values()
    chosen = sources[entry]
    kept = {
        name: data
        for name, data in files.items()
        if name == entry or (sources.get(name, chosen) == chosen and name not in starts)
    }
    if not any(data.strip() for data in kept.values()):
        raise NothingToRunError(f"{entry} is empty.")
    root = posixpath.commonpath([posixpath.dirname(name) for name in kept])
    inside = {name[len(root) :].lstrip("/"): data for name, data in kept.items()}
    return Source(chosen, entry[len(root) :].lstrip("/"), tuple(inside.items()))


def has_a_program(members: Sequence[Member]) -> bool:
    try:
        choose_program(members)
    except NothingToRunError:
        return False
    return True


def is_one_program(members: Sequence[Member], *, lone_file: bool) -> bool:
    """Whether a folder is one student's, not a class's: its sources all speak of each other."""
    if any(len(member.parts) > 1 or member.is_zip for member in members):
        return False
    sources = [member.name for member in members if _is_source(member.name)]
    try:
        files = dict(choose_program(members).files)
    except NothingToRunError:
        return False

    def is_mentioned(name: str) -> bool:
        stem = re.escape(posixpath.splitext(name)[0].encode())
        return any(re.search(rb"\b%s\b" % stem, files[other]) for other in files if other != name)

    strangers = [name for name in sources if name not in files or not is_mentioned(name)]
    return len(strangers) <= 1 and (len(sources) > 1 or lone_file)


def _with_zips_opened(members: Sequence[Member]) -> Sequence[Member]:
    try:
        return list(_unpacked(members, depth=0))
    except UnusableError:
        if any(language_of(member.name) for member in members):
            return members  # The zip is something else, such as the student's tests.
        raise


def _unpacked(members: Sequence[Member], depth: int) -> Iterator[Member]:
    zips = [member for member in members if member.is_zip]
    if zips and depth == MAX_NESTING:
        raise UnusableError(f"{zips[0].name}: zips lie more than {MAX_NESTING} deep in each other")
    yield from (member for member in members if not member.is_zip)
    inside = []
    for member in _within_limits(zips):
        assert member.read
        contents = zip_members(member.read(), member.name, MAX_FILES, 4 * MAX_PROGRAM_BYTES)
        inside += [replace(each, parts=(*member.parts, *each.parts)) for each in contents]
        if len(inside) > MAX_FILES:
            raise UnusableError(f"the zips hold more than {MAX_FILES:,} files")
    if inside:
        yield from _unpacked(inside, depth + 1)


def _source_files(members: Sequence[Member]) -> dict[str, bytes]:
    wanted = [
        member
        for member in members
        if _is_source(member.name) and not any(map(_BUILD_FOLDERS.fullmatch, member.parts[:-1]))
    ]
    return _contents(wanted)


def _without_copies(files: dict[str, bytes]) -> dict[str, bytes]:
    """People hand in a project together with a zip of it."""
    loose = {(posixpath.basename(name), files[name]) for name in files if not _is_zipped(name)}
    return {
        name: data
        for name, data in files.items()
        if not (_is_zipped(name) and (posixpath.basename(name), data) in loose)
    }


def _is_zipped(name: str) -> bool:
    return ".zip/" in name.lower()


def _own_tests(sources: dict[str, Language], files: dict[str, bytes]) -> set[str]:
    """The student's unit tests, if there is a whole program without them."""
    rest = {name: data for name, data in files.items() if not _TEST_NAME.search(name)}
    rest_sources = [name for name in sources if name in rest]
    used = {each for name in rest_sources for each in imported(sources[name], name, rest[name])}
    is_whole = any(
        _starts(name, sources[name], rest) and (sources[name].entry or _READS.search(rest[name]))
        for name in rest_sources
    )
    return sources.keys() - rest.keys() - used if is_whole else set()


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


def _is_source(name: str) -> bool:
    return language_of(name) is not None or _is_header(name)


def _is_header(name: str) -> bool:
    return any(name.lower().endswith(each.headers) for each in languages().values())


def _language(name: str, data: bytes, chosen: Language | None) -> Language | None:
    return None if _is_header(name) else chosen or recognise(name, data)


def _starts(name: str, language: Language, files: dict[str, bytes]) -> bool:
    """Whether a program could start in this file: it has a main, or else nothing imports it."""
    if language.entry:
        return re.search(language.entry.encode(), _COMMENTS.sub(b"", files[name])) is not None
    others = (other for other in files if other != name)
    is_imported = any(name in imported(language, other, files[other]) for other in others)
    return bool(files[name].strip()) and not is_imported


def _why_no_source(members: Sequence[Member]) -> str:
    names = [each.name + ("" if each.read else " (a link)") for each in members if each.parts[-1]]
    if not names:
        return "Nothing was handed in."
    misnamed = any(name.lower().endswith(".txt") and language_of(name[:-4]) for name in names)
    advice = " Remove the .txt from its name." * misnamed
    return f"No source file is among: {_listed(names)}.{advice}"


def _listed(names: list[str]) -> str:
    more = len(names) - _NAMED_IN_A_MESSAGE
    return ", ".join(names[:_NAMED_IN_A_MESSAGE]) + (f" and {more:,} more" if more > 0 else "")
