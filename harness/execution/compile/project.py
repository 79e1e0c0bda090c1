"""One person's source files: which uses which, and which of them are programs."""

import codecs
import posixpath
import re
import sys
from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import takewhile

from harness.execution.compile.definitions import defined_names, words_in
from harness.execution.compile.file_names import is_test, stem_of
from harness.execution.compile.files import is_header
from harness.execution.compile.languages import Language, language_named
from harness.execution.compile.sources import Source, bare_code, imported, recognise

_READS_INPUT = re.compile(
    rb"\b(?:(?:raw_)?input\s*\(|[sS]tdin|fileinput|open\s*\(\s*0|read(?:File)?Sync\s*\(\s*0|cin\b"
    rb"|scanf|getchar|f?gets|getline|fread|read\s*\(\s*0|System\s*\.\s*in\b|fmt\.Scan"
    rb"|[rR]eadLine|readln)"
)
_LINE_COMMENT = re.compile(rb"(?m)^[ \t]*(?:#(?!define|include)|//).*")
_PYTHON_STATEMENT = re.compile(
    rb"(?m)^(?:(?:if|for|while|try|with)\b|(?!(?:async|def|class|import|from) )\w[^\n(#]*\()"
)
"""A line at the top level of a Python file that branches, loops or calls something."""


def reads_standard_input(code: bytes) -> bool:
    """True for source that has a usual way of reading standard input."""
    return _READS_INPUT.search(_LINE_COMMENT.sub(b"", code)) is not None


class Project:
    """The source files that one person handed in, by name. `language` overrides extensions."""

    def __init__(self, files: dict[str, bytes], language: Language | None) -> None:
        self.files, self.language = files, language
        self.languages: dict[str, Language] = {}
        """The language of each file that is not a header."""
        for name, data in files.items():
            if not is_header(name) and (found := language or recognise(name, data)):
                self.languages[name] = found
        self._uses = {name: self._files_used_by(name) for name in files}
        self._used = {other for others in self._uses.values() for other in others}

    def is_program(self, name: str) -> bool:
        """True for a file with a main function, or a script that does more than define things.

        A script that another file imports is a program only if it reads the input.
        """
        language, data = self.languages[name], self.files[name]
        if language.entry:
            return re.search(language.entry.encode(), bare_code(data)) is not None
        if name in self._used and not self.reads_input(name):
            return False
        if language.dialect == "python":
            return _PYTHON_STATEMENT.search(data.removeprefix(codecs.BOM_UTF8)) is not None
        return bool(data.strip())

    def is_blank(self, name: str) -> bool:
        """True for a file with nothing but white space and line comments."""
        return not _LINE_COMMENT.sub(b"", self.files[name].removeprefix(codecs.BOM_UTF8)).strip()

    def is_used(self, name: str) -> bool:
        return name in self._used

    def definitions_in(self, name: str) -> set[str]:
        return defined_names(self.languages[name], self.files[name])

    def reads_input(self, name: str) -> bool:
        """True if a file, or one that it needs, has a usual way of reading standard input."""
        return name in self._readers

    def needed_by(self, entries: Iterable[str]) -> set[str]:
        """The entries and all the files that they use, with the source of each header."""
        return _reached(entries, self._needs)

    def foreign_units_of(self, entry: str) -> list[str]:
        """The C files behind the headers of a C++ program, or the reverse, if none has a twin."""
        own, linked = self.languages[entry], self.needed_by([entry]) - _reached([entry], self._uses)
        units = {name: self.languages[name] for name in linked if name in self.languages}
        native = {stem_of(name) for name, language in units.items() if language == own}
        in_c = (name for name, language in units.items() if language.dialect == "c")
        return sorted(name for name in in_c if stem_of(name) not in native)

    def unused_among(self, names: Collection[str]) -> list[str]:
        """The names that no other of these files imports or includes."""
        used = {other for name in names for other in self._uses[name]}
        return [name for name in names if name not in used]

    def mentioned_by(self, name: str) -> set[str]:
        """The other files whose names, without the extension, are words in this file."""
        words = set(re.findall(r"\w+(?:-\d+)?", self.files[name].decode(errors="replace")))
        return self._files_named(words) - {name}

    def source_of(self, entry: str, leaving_out: Collection[str] = ()) -> Source:
        """The program that starts in `entry`, without the other programs and the tests.

        A file that the entry uses is always kept, even if it is in `leaving_out`.
        """
        language, used = self.languages[entry], _reached([entry], self._uses)

        def may_be_linked(name: str) -> bool:
            if name not in self.languages:
                return True
            is_apart = name in leaving_out or is_test(name) or self.is_program(name)
            return self.languages[name] == language and not is_apart

        kept = [name for name in self.files if name in used or may_be_linked(name)]
        root = posixpath.commonpath([posixpath.dirname(name) for name in kept])
        if language.dialect == "python":  # `from src.ops import add` needs the folder above src.
            paths = (path for name in used for path in imported(language, "", self.files[name]))
            packages = {path.partition("/")[0] for path in paths if "/" in path}
            root = "/".join(takewhile(lambda part: part not in packages, root.split("/")))
        inside = tuple((name[len(root) :].lstrip("/"), self.files[name]) for name in kept)
        return Source(language, entry[len(root) :].lstrip("/"), inside, folder=root)

    @cached_property
    def _readers(self) -> set[str]:
        needed_for: dict[str, set[str]] = {name: set() for name in self.files}
        for name, needs in self._needs.items():
            for other in needs:
                needed_for[other].add(name)
        readers = (name for name, code in self.files.items() if reads_standard_input(code))
        return _reached(readers, needed_for)

    @cached_property
    def _needs(self) -> dict[str, set[str]]:
        """The files that each file uses. A header also needs the source that has its name."""
        needs = {name: set(used) for name, used in self._uses.items()}
        for header in filter(is_header, self.files):
            folder, namesakes = posixpath.dirname(header), self._by_stem[stem_of(header)]
            needs[header].update(name for name in namesakes if posixpath.dirname(name) == folder)
        return needs

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        by_stem: dict[str, list[str]] = {}
        for name in self.files:
            by_stem.setdefault(stem_of(name), []).append(name)
        return by_stem

    def _files_named(self, stems: set[str]) -> set[str]:
        return {name for stem in stems for name in self._by_stem.get(stem, ())}

    def _files_used_by(self, name: str) -> set[str]:
        language = self.languages.get(name) or language_named("cpp")  # A header may use another.
        if language.dialect == "java":  # A class uses another of its package without an import.
            words = words_in(bare_code(self.files[name]))
            declared = set(re.findall(r"class (\w+)", self.files[name].decode(errors="replace")))
            wanted = self._files_named(words - declared)
        else:
            wanted = set(imported(language, name, self.files[name]))
        if language.dialect == "python":
            wanted |= self._modules_in_other_folders(name, wanted)
        return (wanted & self.files.keys()) - {name}

    def _modules_in_other_folders(self, name: str, beside_it: set[str]) -> set[str]:
        """The modules that a Python file imports, and that do not lie in its own folder."""
        found = {stem_of(path) for path in beside_it & self.files.keys()}
        paths = set(imported(self.languages[name], "", self.files[name]))
        return {
            other
            for path in paths
            if stem_of(path) not in found | sys.stdlib_module_names
            for other in self._by_stem.get(stem_of(path), ())
            if f"/{other}".endswith(f"/{path}")
        }


def _reached(start: Iterable[str], links: dict[str, set[str]]) -> set[str]:
    """The names in `start`, and all to which links lead from them."""
    queue = list(start)
    reached = set(queue)
    for name in queue:
        new = links[name] - reached
        queue.extend(new)
        reached |= new
    return reached
