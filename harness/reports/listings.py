"""A student's source: highlighted, with the line of a crash marked, and as a fingerprint."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from pygments.token import Comment, Keyword, Number, String, Text

from harness.execution.compile.languages import EXECUTABLE, Language
from harness.execution.compile.messages import place_of_the_first_error, places_in
from harness.execution.compile.source_tokens import tokens
from harness.execution.compile.sources import Source
from harness.judging.verdicts import Verdict
from harness.reports.text import printable
from harness.submissions.grades import SubmissionResult

_MOST_LEXED_BYTES, _MOST_SHOWN_BYTES, _MOST_FILES = 50_000, 200_000, 20
_CLASSES = {Comment.Preproc: "k", Comment.PreprocFile: "s", Comment: "c", String.Doc: "c"}
_CLASSES |= {Keyword: "k", String: "s", Number: "n"}


class Listing(NamedTuple):
    name: str
    lines: list[list[tuple[str, str]]]
    """The source lines, each a list of (CSS class, text) pieces."""
    marked: list[int]
    """The numbers of the lines at which the program crashes, or does not compile."""


def listings(source: Source | None, result: SubmissionResult) -> list[Listing]:
    if not source or source.language == EXECUTABLE:
        return []
    places, found = _places_of_the_faults(source, result), []
    for name, data in sorted(source.files, key=lambda file: file[0] != source.entry)[:_MOST_FILES]:
        lines: list[list[tuple[str, str]]] = [[]]
        for kind, value in _pieces(source.language, data[:_MOST_SHOWN_BYTES]):
            first, *others = printable(value).split("\n")
            lines[-1].append((kind, first))
            lines += [[(kind, each)] for each in others]
        found.append(Listing(name, lines, sorted({n for file, n in places if file == name})))
    return found


def fingerprint(source: Source) -> str:
    """A hash that is the same for programs that differ only in comments, spacing and file names."""
    texts = (
        "".join(
            value if kind == "s" else "".join(value.split())
            for kind, value in _pieces(source.language, data)
            if kind != "c"
        )
        for _, data in source.files
    )
    return hashlib.sha256(repr(sorted(texts)).encode()).hexdigest()


@lru_cache(_MOST_FILES)
def _pieces(language: Language, data: bytes) -> list[tuple[str, str]]:
    text = data.decode("utf-8-sig", "replace").replace("\r\n", "\n").rstrip() + "\n"
    lexed = tokens(language, text) if len(data) <= _MOST_LEXED_BYTES else [(Text, text)]
    pieces = [(_class_of(kind), value) for kind, value in lexed]
    return [*pieces[:-1], (pieces[-1][0], pieces[-1][1].rstrip("\n"))]


def _class_of(kind: Any) -> str:
    return next((name for parent, name in _CLASSES.items() if kind in parent), "")


def _places_of_the_faults(source: Source, result: SubmissionResult) -> Sequence[tuple[str, int]]:
    if result.verdict is not Verdict.CE:
        crashes = (e.example.crash if e.example else e.crash for e in result.failures)
        return [(each.file, each.line) for each in crashes if each and each.file and each.line]
    names = [name for name, _ in source.files]
    if source.language.dialect == "python":
        return places_in(result.message or "", names)[-1:]
    first = place_of_the_first_error(result.message or "", names)
    return [first] if first else []
