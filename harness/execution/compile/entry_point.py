"""Finding the entry point among the files that one person handed in."""

import posixpath
import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from harness.archives import Member
from harness.errors import UnusableError
from harness.execution.compile.files import (
    CANNOT_BE_OPENED,
    SEALED,
    SubmittedFiles,
    is_header,
    is_source,
    read_submitted,
)
from harness.execution.compile.languages import Language, language_named, language_of
from harness.execution.compile.sources import Source, bare_code, imported, recognise

MAX_CANDIDATES, _MAX_UNLABELLED = 8, 30
_NO_PROGRAM = re.compile(
    r"(?i)(?:^|/)(?:makefile|readme|license)$|(?<!\.py)(?<!\.c)(?<!\.cpp)(?<!\.java)\.txt$"
    r"|\.(?:pdf|md|docx?|odt|png|jpe?g|in|out|ans|csv|json|ya?ml|xml|toml|o|exe|class|iml)$"
)
_ENTRIES = {
    "text.html": "Text was typed into the course system, and no file was handed in.",
    "link.html": "A link was handed in, and no file.",
}
_TEST_NAME = re.compile(
    r"(?:^|/)(?:(?i:tests?/|__tests__/|test(?:[_\d-]|s?\.|er\.))|Test[A-Z])"
    r"|(?:[_.](?i:tests?|spec)|Test(?:s|er)?)\.\w+$"
)
_READS_INPUT = re.compile(
    rb"\b(?:(?:raw_)?input\s*\(|[sS]tdin|fileinput|open\s*\(\s*0|read(?:File)?Sync\s*\(\s*0|cin\b"
    rb"|scanf|getchar|f?gets|getline|fread|read\s*\(\s*0|System\s*\.\s*in\b|fmt\.Scan)"
)
_SCRIPT_COMMENT = re.compile(rb"(?m)^[ \t]*(?:#|//).*")
_PYTHON_RUNS = re.compile(rb"(?m)^(?!def |async def |class |import |from |[\s@#)\"'])\S")
_PYTHON_CALLS = re.compile(rb"(?m)^(?:if __name__|[\w.]+\()")
_USUAL_NAMES = ("main", "solution", "sol", "solve")
_NAMED_IN_A_MESSAGE = 5


class NothingToRunError(Exception):
    """The message says why, for the student's row."""


def candidate_programs(members: Sequence[Member], language: Language | None = None) -> list[Source]:
    """One program, or several if their sources do not say which is the solution."""
    submitted, project = _read(members, language)
    return project.candidates(submitted.remark)


class Labelled(NamedTuple):
    found: dict[str, tuple[Source, ...] | str]
    """For each label, the candidates among its files, or why there are none."""
    others: list[Source]
    """The programs that have no label."""
    doubtful: list[Source]
    """Like those, but each may be only a test, or a module of another."""
    doubt: str | None
    """Why a label that has nothing may yet have been handed in."""


def labelled_programs(
    members: Sequence[Member], language: Language | None, label_of: Callable[[str], str | None]
) -> Labelled:
    submitted, whole = _read(members, language)
    labels = {name: label_of(name) for name in submitted.files}

    def project(label: str | None, entries: list[str]) -> _Project:
        """A file that is named for one problem may serve another too."""
        kept = whole.needed_by(entries) | {name for name in labels if labels[name] in (label, None)}
        return _Project({name: submitted.files[name] for name in labels if name in kept}, language)

    found: dict[str, tuple[Source, ...] | str] = {}
    entries = [name for name in whole.languages if not whole.is_helper(name)]
    for label in filter(None, {labels[name] for name in entries}):
        own = [name for name in entries if labels[name] == label]
        try:
            found[label] = tuple(project(label, own).candidates(submitted.remark, own))
        except NothingToRunError as reason:
            found[label] = str(reason)
    others = [name for name in entries if not labels[name] and whole.can_start(name)]
    if len(others) > _MAX_UNLABELLED:
        raise unclear(others)
    sources = {name: project(None, [name]).program(name, submitted.remark) for name in others}
    doubtful = [sources.pop(name) for name in others if whole.may_be_a_helper(name)]
    unread = [each for each in submitted.members if each.parts[-1] and each.name not in labels]
    for member in unread:
        if meant := label_of(member.parts[-1]):
            found.setdefault(meant, _why_no_source([member]))
    strange = [
        each for each in unread if not (_NO_PROGRAM.search(each.name) or label_of(each.name))
    ]
    doubt = submitted.remark or (_why_no_source(strange) if strange else None)
    return Labelled(found, list(sources.values()), doubtful, doubt)


def _read(
    members: Sequence[Member], language: Language | None
) -> "tuple[SubmittedFiles, _Project]":
    try:
        submitted = read_submitted(members)
    except UnusableError as error:
        raise NothingToRunError(str(error)) from error
    if not (project := _Project(submitted.files, language)).languages:
        raise NothingToRunError(_why_no_source(submitted.members))
    return submitted, project


def choose_program(members: Sequence[Member]) -> Source:
    """Without running anything."""
    return likeliest(candidate_programs(members))


def likeliest(candidates: Sequence[Source]) -> Source:
    """Of several entry points to one program, the most usual. Two programs are an error."""

    def rank(source: Source) -> tuple[bool, int]:
        stem = _stem(source.entry).lower()
        place = _USUAL_NAMES.index(stem) if stem in _USUAL_NAMES else len(_USUAL_NAMES)
        return stem != "main" and not _READS_INPUT.search(source.text), place

    def uses(user: Source, used: Source) -> bool:
        return any(data == used.text for _, data in user.files)

    best, *others = sorted(candidates, key=rank)
    for other in others:
        if rank(other) == rank(best) or not (uses(best, other) or uses(other, best)):
            raise unclear([source.path for source in candidates])
    return best


def unclear(names: list[str]) -> NothingToRunError:
    listed = _listed(sorted(names))
    return NothingToRunError(f"It is not clear which file is the program: {listed}. Keep one.")


def has_a_program(members: Sequence[Member]) -> bool:
    try:
        choose_program(members)
    except NothingToRunError:
        return False
    return True


def is_one_program(members: Sequence[Member], *, lone_file: bool) -> bool:
    """Whether a folder is one student's, not a class's: its sources all refer to each other."""
    if any(len(member.parts) > 1 or member.is_archive for member in members):
        return False
    sources = [member for member in members if is_source(member.name)]
    try:
        project = _Project(read_submitted(sources).files, None)
    except UnusableError:
        return False
    mentioned = {other for name in project.files for other in project.mentioned_by(name)}
    strangers = [name for name in project.files if name not in mentioned]
    is_connected = len(strangers) <= 1 and (len(sources) > 1 or lone_file)
    return is_connected and has_a_program(sources)


class _Project:
    """A person's source files, and which of them uses which."""

    def __init__(self, files: dict[str, bytes], language: Language | None) -> None:
        self.files = files
        spoken = {n: language or recognise(n, files[n]) for n in files if not is_header(n)}
        self.languages = {name: each for name, each in spoken.items() if each}
        self._uses = {name: self._used_by(name) for name in files}
        self._used = {other for others in self._uses.values() for other in others}

    def candidates(self, remark: str | None, among: list[str] | None = None) -> list[Source]:
        names = self._entries(among or list(self.languages))
        entries = list({self.files[name]: name for name in reversed(names)}.values())
        if len(entries) > MAX_CANDIDATES:
            raise unclear(entries)
        if not any(self.files[name].strip() for name in among or self.files):
            raise NothingToRunError(f"{entries[0]} is empty.")
        return [self.program(name, remark) for name in sorted(entries)]

    def is_helper(self, name: str) -> bool:
        """Whether it is no solution: a part of another program, or a test that reads no input."""
        if _TEST_NAME.search(name) and not self._may_read(name):
            return True
        runs_alone = self.can_start(name) or b"__main__" in self.files[name]
        return not runs_alone and posixpath.splitext(name)[0] in self._used_stems

    def may_be_a_helper(self, name: str) -> bool:
        return name in self._used or bool(_TEST_NAME.search(name))

    def needed_by(self, entries: list[str]) -> set[str]:
        """All that they use, with the source that goes with each header."""
        used = _reached({*entries}, self._uses)
        stems = {posixpath.splitext(name)[0] for name in used if is_header(name)}
        return used | {name for name in self.files if posixpath.splitext(name)[0] in stems}

    @cached_property
    def _used_stems(self) -> set[str]:
        return {posixpath.splitext(name)[0] for name in self._used}

    def _entries(self, among: list[str]) -> list[str]:
        """The files in which the solution may start."""
        names = [name for name in among if self.can_start(name)]
        names = names or _preferring(among, lambda name: name not in self._used)
        names = _preferring(names, self._may_read)
        if any(self._reads(name) and not _TEST_NAME.search(name) for name in names):
            return [name for name in names if not _TEST_NAME.search(name)]
        return _preferring(names, lambda name: self._reads(name) or not _TEST_NAME.search(name))

    def program(self, entry: str, remark: str | None) -> Source:
        """With all that it may need, and without other programs and tests."""
        language, needed = self.languages[entry], _reached({entry}, self._uses)

        def is_part(name: str) -> bool:
            if name in needed or name not in self.languages:
                return True
            is_apart = _TEST_NAME.search(name) or self.can_start(name)
            return self.languages[name] == language and not is_apart

        kept = [name for name in self.files if is_part(name)]
        root = posixpath.commonpath([posixpath.dirname(name) for name in kept])
        inside = tuple((name[len(root) :].lstrip("/"), self.files[name]) for name in kept)
        return Source(language, entry[len(root) :].lstrip("/"), inside, folder=root, remark=remark)

    def mentioned_by(self, name: str) -> set[str]:
        words = set(re.findall(r"\w+(?:-\d+)?", self.files[name].decode(errors="replace")))
        return {other for word in words for other in self._by_stem.get(word, ())} - {name}

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        by_stem: dict[str, list[str]] = {}
        for name in self.files:
            by_stem.setdefault(_stem(name), []).append(name)
        return by_stem

    def _used_by(self, name: str) -> set[str]:
        language = self.languages.get(name) or language_named("cpp")  # A header may use another.
        if language.dialect == "java":  # A class uses another of its package without an import.
            words = set(re.findall(r"\w+", bare_code(self.files[name]).decode(errors="replace")))
            declared = set(re.findall(r"class (\w+)", self.files[name].decode(errors="replace")))
            wanted = {other for word in words - declared for other in self._by_stem.get(word, ())}
        else:
            wanted = set(imported(language, name, self.files[name]))
        return (wanted & self.files.keys()) - {name}

    def can_start(self, name: str) -> bool:
        """A file with a main function, or a script that is more than a module of another."""
        language, data = self.languages[name], self.files[name]
        if language.entry:
            return re.search(language.entry.encode(), bare_code(data)) is not None
        is_python = language.dialect == "python"
        if name not in self._used or self._reads(name):
            return bool(_PYTHON_RUNS.search(data) if is_python else data.strip())
        return name in self._users_of_readers and bool(not is_python or _PYTHON_CALLS.search(data))

    def _reads(self, name: str) -> bool:
        return name in self._readers

    @cached_property
    def _readers(self) -> set[str]:
        code = {name: _SCRIPT_COMMENT.sub(b"", data) for name, data in self.files.items()}
        return {name for name in code if _READS_INPUT.search(code[name])}

    @cached_property
    def _users_of_readers(self) -> set[str]:
        """The files that read the input, themselves or through another."""
        users: dict[str, set[str]] = {}
        for name, used in self._uses.items():
            for other in used:
                users.setdefault(other, set()).add(name)
        return _reached(self._readers, users)

    def _may_read(self, name: str) -> bool:
        """C reads in too many ways, through macros and other units, to rule a file out."""
        language = self.languages[name]
        is_opaque = language.dialect not in ("python", "javascript", "java")
        return is_opaque or name in self._users_of_readers


def _reached(start: set[str], links: dict[str, set[str]]) -> set[str]:
    found, queue = set(start), list(start)
    for each in queue:
        queue += (new := links.get(each, set()) - found)
        found |= new
    return found


def _preferring(names: list[str], is_better: Callable[[str], bool]) -> list[str]:
    return list(filter(is_better, names)) or names


def _stem(name: str) -> str:
    return posixpath.splitext(posixpath.basename(name))[0]


def _why_no_source(members: Sequence[Member]) -> str:
    names = [each.name + ("" if each.read else " (a link)") for each in members if each.parts[-1]]
    if not names:
        return "Nothing was handed in."
    if sealed := [name for name in names if name.lower().endswith(SEALED)]:
        return f"{_listed(sealed)} {CANNOT_BE_OPENED}"
    if entry := _ENTRIES.get(names[0].removeprefix("online")) if len(names) == 1 else None:
        return f"{entry} It is {names[0]}."
    misnamed = any(name.lower().endswith(".txt") and language_of(name[:-4]) for name in names)
    advice = " Remove the .txt from its name." * misnamed
    return f"No file is in a supported language: {_listed(names)}.{advice}"


def _listed(names: list[str]) -> str:
    more = len(names) - _NAMED_IN_A_MESSAGE
    return ", ".join(names[:_NAMED_IN_A_MESSAGE]) + (f" and {more:,} more" if more > 0 else "")
