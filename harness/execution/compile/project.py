"""One person's source files: which uses which, and in which a program may start."""

import posixpath
import re
from collections.abc import Callable
from functools import cached_property

from harness.execution.compile.files import is_header
from harness.execution.compile.languages import Language, language_named
from harness.execution.compile.sources import Source, bare_code, imported, recognise

MAX_CANDIDATES, _NAMED_IN_A_MESSAGE = 8, 5
_TEST_NAME = re.compile(
    r"(?:^|/)(?:(?i:tests?/|__tests__/|test(?:[_\d-]|s?\.|er\.))|Test[A-Z])"
    r"|(?:[_.](?i:tests?|spec)|Test(?:s|er)?)\.\w+$"
)
READS_INPUT = re.compile(
    rb"\b(?:(?:raw_)?input\s*\(|[sS]tdin|fileinput|open\s*\(\s*0|read(?:File)?Sync\s*\(\s*0|cin\b"
    rb"|scanf|getchar|f?gets|getline|fread|read\s*\(\s*0|System\s*\.\s*in\b|fmt\.Scan)"
)
_SCRIPT_COMMENT = re.compile(rb"(?m)^[ \t]*(?:#|//).*")
_PYTHON_RUNS = re.compile(rb"(?m)^(?!def |async def |class |import |from |[\s@#)\"'])\S")
_PYTHON_CALLS = re.compile(rb"(?m)^(?:if __name__|[\w.]+\()")


class NothingToRunError(Exception):
    """The message says why, for the student's row."""


class Project:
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
            by_stem.setdefault(stem_of(name), []).append(name)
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
        return {name for name in code if READS_INPUT.search(code[name])}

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


def stem_of(name: str) -> str:
    return posixpath.splitext(posixpath.basename(name))[0]


def unclear(names: list[str]) -> NothingToRunError:
    listed = listed_names(sorted(names))
    return NothingToRunError(f"It is not clear which file is the program: {listed}. Keep one.")


def listed_names(names: list[str]) -> str:
    more = len(names) - _NAMED_IN_A_MESSAGE
    return ", ".join(names[:_NAMED_IN_A_MESSAGE]) + (f" and {more:,} more" if more > 0 else "")
