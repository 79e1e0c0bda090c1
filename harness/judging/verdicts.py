"""Verdicts, and the values that they are about."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # A command that runs nothing need not load the means to.
    from harness.execution.run.running import Run


class Verdict(StrEnum):
    AC = "AC"
    WA = "WA"
    TLE = "TLE"
    MLE = "MLE"
    OLE = "OLE"
    RTE = "RTE"
    CE = "CE"
    JE = "JE"

    @property
    def meaning(self) -> str:
        return _MEANINGS[self]


_MEANINGS = {
    Verdict.AC: "Accepted",
    Verdict.WA: "Wrong answer",
    Verdict.TLE: "Time limit exceeded",
    Verdict.MLE: "Memory limit exceeded",
    Verdict.OLE: "Output limit exceeded",
    Verdict.RTE: "Run-time error",
    Verdict.CE: "Compile error",
    Verdict.JE: "Judge error",
}


@dataclass(frozen=True)
class TestCase:
    """An input, in its exact form, with a right answer."""

    input: bytes
    answer: bytes
    count: int = 1
    """How many of the problem's units, such as mazes, the input holds."""
    note: object = None
    """The problem's own, such as how the input was generated. Nobody else looks inside."""


Check = Callable[[TestCase, bytes], str | None]
"""Says what is wrong with an output, or None if it is right."""


@dataclass(frozen=True)
class TestResult:
    verdict: Verdict
    case: TestCase
    run: "Run"
    message: str | None

    @property
    def failed(self) -> bool:
        return self.verdict is not Verdict.AC

    @property
    def compared(self) -> int:
        """How many of the case's units had their answers compared."""
        return self.case.count if self.verdict in (Verdict.AC, Verdict.WA) else 0
