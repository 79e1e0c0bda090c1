"""Finding the program among the files that one person handed in."""

import posixpath
import re
from collections.abc import Sequence

from harness.archives import Member
from harness.errors import UnusableError
from harness.execution.hand_ins import is_header, is_source, read_hand_in
from harness.execution.languages import Language, language_of
from harness.execution.sources import Source, imported, recognise

_COMMENTS = re.compile(rb"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TEST_NAME = re.compile(r"(?:^|/)test_[^/]*$|(?:_test|Test)\.\w+$")
_READS = re.compile(rb"__main__|input\(|stdin|readFileSync")
_NAMED_IN_A_MESSAGE = 5


class NothingToRunError(Exception):
    """The message says why, for the student's row."""


def choose_program(members: Sequence[Member], language: Language | None = None) -> Source:
    try:
        hand_in = read_hand_in(members)
    except UnusableError as error:
        raise NothingToRunError(str(error)) from error
    files = hand_in.files
    spoken = {name: _language(name, data, language) for name, data in files.items()}
    sources = {name: each for name, each in spoken.items() if each}
    if not sources:
        raise NothingToRunError(_why_no_source(hand_in.members))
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
    return Source(
        chosen, entry[len(root) :].lstrip("/"), tuple(inside.items()), remark=hand_in.remark
    )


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
    sources = [member.name for member in members if is_source(member.name)]
    try:
        files = dict(choose_program(members).files)
    except NothingToRunError:
        return False

    def is_mentioned(name: str) -> bool:
        stem = re.escape(posixpath.splitext(name)[0].encode())
        return any(re.search(rb"\b%s\b" % stem, files[other]) for other in files if other != name)

    strangers = [name for name in sources if name not in files or not is_mentioned(name)]
    return len(strangers) <= 1 and (len(sources) > 1 or lone_file)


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


def _language(name: str, data: bytes, chosen: Language | None) -> Language | None:
    return None if is_header(name) else chosen or recognise(name, data)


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
