"""What a problem has to say about an input or a failure: plain data, which reports draw."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from harness.judging.test_cases import TestCase, TestGroup
from harness.judging.verdicts import TestResult


@dataclass(frozen=True)
class Route:
    label: str
    cells: tuple[tuple[int, int], ...]
    """Row and column of each step, repeats included."""


@dataclass(frozen=True)
class Figure:
    """A grid, in which `#` is solid, `.` is empty and a letter is a label, with routes on it."""

    caption: str
    rows: tuple[str, ...]
    routes: tuple[Route, ...]


@dataclass(frozen=True)
class Explanation:
    subject: str
    """What the input is, as in "a 4×3 maze"."""
    figures: tuple[Figure, ...] = ()
    """Without figures, a report shows the input and the outputs as text."""
    table: tuple[tuple[str, ...], ...] = ()
    """The first row holds the headings."""
    notes: tuple[str, ...] = ()


def explain_as_text(failure: TestResult) -> Explanation:
    """For a problem of which nothing is known."""
    subject = f"an input of {counted(len(failure.case.input.split()), 'token')}"
    return Explanation(subject, notes=(failure.message,) if failure.message else ())


Rerun = Callable[[TestCase], TestResult]


def _nothing(*_: object) -> tuple[()]:
    return ()


@dataclass(frozen=True)
class Explainer:
    explain: Callable[[TestResult], Explanation] = explain_as_text
    hint: Callable[[TestResult, Rerun], str | None] | None = None
    """The mistake behind a failure, if further runs put it beyond doubt."""
    gaps: Callable[[TestGroup], Iterable[str]] = _nothing
    """What a test set lacks."""
    families: Callable[[], Sequence[TestCase]] = _nothing
    """An input of each kind, by its name, to try on a mistake that a test set misses."""


def counted(count: int, unit: str) -> str:
    return f"{count:,} {unit}{'' if count == 1 else 's'}"
