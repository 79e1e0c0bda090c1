"""What a problem has to say about an input or a failure: plain data, which reports draw."""

from dataclasses import dataclass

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


def counted(count: int, unit: str) -> str:
    return f"{count:,} {unit}{'' if count == 1 else 's'}"
