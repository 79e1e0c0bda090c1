"""What a problem has to say about an input or a failure: plain data, which reports draw."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from harness.files import token_count
from harness.judging.interactor_draws import draws_in
from harness.judging.test_cases import TestCase, TestGroup
from harness.judging.verdicts import TestResult, WrongCall

_CONTEXT_BYTES, _MARKED_BYTES, _SHOWN_CALLS = 60, 40, 3
_DRAWS = "The input lists the interactor's random draws. 0 is the simplest value of each range."
_TOKEN = re.compile(rb"\S*")


@dataclass(frozen=True)
class Route:
    label: str
    cells: tuple[tuple[int, int], ...]
    """The row and column of each step, repeats included."""


@dataclass(frozen=True)
class Figure:
    """A grid, in which `#` is solid, `.` is empty and a letter is a label, with routes on it."""

    caption: str
    rows: tuple[str, ...]
    routes: tuple[Route, ...]


@dataclass(frozen=True)
class Excerpt:
    """The lines around the place where a text first differs from another."""

    first_line: int
    before: str
    marked: str
    after: str


@dataclass(frozen=True)
class Explanation:
    subject: str
    """A phrase that names the input, such as "a 4×3 maze"."""
    figures: tuple[Figure, ...] = ()
    """Drawings of the input. Without any, a report shows the input and the outputs as text."""
    table: tuple[tuple[str, ...], ...] = ()
    """A table of expected and actual values, whose first row holds the headings."""
    notes: tuple[str, ...] = ()
    expected: Excerpt | None = None
    got: Excerpt | None = None
    has_answer: bool = True
    wrong_calls: tuple[WrongCall, ...] = ()
    """The first calls of the input whose results are wrong."""
    outputs: tuple[tuple[str, str], ...] = ()
    """Two outputs of the solution that contradict each other, each after its title."""


def explain_as_text(failure: TestResult) -> Explanation:
    """The default explanation of a failure: the input's size, and where the output differs."""
    case, output = failure.case, failure.run.stdout
    subject = f"an input of {counted(token_count(case.input), 'token')}"
    if failure.wrong_calls:
        subject = counted(len(failure.wrong_calls), "call")
    notes: tuple[str, ...] = (failure.message,) if failure.message else ()
    is_batch = failure.transcript is None
    if not is_batch and (draws := draws_in(case.input)):
        subject, notes = f"a game of {counted(len(draws), 'random draw')}", (*notes, _DRAWS)
    explanation = Explanation(subject, notes=notes, has_answer=case.has_answer and is_batch)
    if other := failure.other:
        titled = (other.title_of_the_first, output), (other.title, other.text)
        shown = tuple((title, text.decode(errors="backslashreplace")) for title, text in titled)
        return replace(explanation, outputs=shown)
    if calls := failure.wrong_calls:
        notes = notes if failure.crashed else ()  # A line's number says less than its call does.
        return replace(explanation, notes=notes, wrong_calls=calls[:_SHOWN_CALLS])
    check = failure.check if is_batch else None
    if offsets := check and check.offsets:  # Under a checker, a line may differ and be right.
        texts = case.answer, output
        tokens = [_TOKEN.match(text, at) for text, at in zip(texts, offsets, strict=True)]
        shared = len(os.path.commonprefix([each[0] if each else b"" for each in tokens]))
        shared *= shared > _MARKED_BYTES // 2  # In a long token, the difference itself is marked.
        expected, got = map(_excerpt, texts, (at + shared for at in offsets))
        return replace(explanation, expected=expected, got=got)
    return explanation


def _excerpt(text: bytes, offset: int) -> Excerpt:
    """Two lines on either side of the token at `offset`, or less where lines are long."""
    token = _TOKEN.match(text[offset : offset + _MARKED_BYTES])
    stop = offset + (token.end() if token else 0)
    before = text[max(0, offset - _CONTEXT_BYTES) : offset].split(b"\n")[-3:]
    after = text[stop : stop + _CONTEXT_BYTES].split(b"\n")[:3]
    start, end = offset - len(b"\n".join(before)), stop + len(b"\n".join(after))
    head, tail = text[start:offset], text[stop:end].rstrip(b"\n")
    if start > 0 and text[start - 1 : start] != b"\n":
        head = b"..." + head
    if end < len(text) and b"\n" not in text[end - 1 : end + 1]:
        tail += b"..."
    parts = head, text[offset:stop], tail
    return Excerpt(
        text.count(b"\n", 0, start) + 1, *(part.decode(errors="backslashreplace") for part in parts)
    )


Rerun = Callable[[TestCase], TestResult]


def _nothing(*_: object) -> tuple[()]:
    return ()


@dataclass(frozen=True)
class Explainer:
    explain: Callable[[TestResult], Explanation] = explain_as_text
    hint: Callable[[TestResult, Rerun], str | None] | None = None
    """A function that names the mistake behind a failure, if further runs put it beyond doubt."""
    gaps: Callable[[TestGroup], Iterable[str]] = _nothing
    """A function that lists the kinds of input that a test set lacks."""
    families: Callable[[], Sequence[TestCase]] = _nothing
    """A function that gives a named input of each kind, to try on a mistake that the tests miss."""


def counted(count: int, unit: str) -> str:
    return f"{count:,} {unit}{'' if count == 1 else 's'}"
