"""Verdicts, and the results of a check and of a test."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple, Protocol

from harness.judging.test_cases import TestCase

if TYPE_CHECKING:  # A command that runs nothing need not load the means to.
    from harness.execution.executors import Executor
    from harness.execution.run.runs import Run
    from harness.judging.sanitizer_reports import Diagnosis


class Verdict(StrEnum):
    AC = "AC"
    WA = "WA"
    DIFF = "DIFF"
    """The outputs differ, and nothing shows whether that is a mistake."""
    INC = "INC"
    """A search found no failure, and checked too little for that to mean much."""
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
    Verdict.DIFF: "Outputs differ",
    Verdict.INC: "Inconclusive",
    Verdict.TLE: "Time limit exceeded",
    Verdict.MLE: "Memory limit exceeded",
    Verdict.OLE: "Output limit exceeded",
    Verdict.RTE: "Run-time error",
    Verdict.CE: "Compile error",
    Verdict.JE: "Judge error",
}


@dataclass(frozen=True)
class CheckResult:
    accepted: bool
    score: float | None = None
    """The points that the checker gave, if it gives any."""
    message: str | None = None
    offsets: tuple[int, int] | None = None
    """The byte offsets in the answer and in the output at which they first differ."""
    share: float | None = None
    """The fraction of the test case's points, if the checker gives that in place of a score."""
    student_message: str | None = None
    """The message that students see, where `message` is only for the teacher."""
    is_undecided: bool = False
    """True for an output that is not accepted, and yet may be right."""
    disputes_existence: bool = False
    """True if just one of the output and the answer seems to say that no answer exists."""

    @property
    def verdict(self) -> Verdict:
        if self.accepted:
            return Verdict.AC
        return Verdict.DIFF if self.is_undecided else Verdict.WA


ACCEPTED = CheckResult(True)


class Checker(Protocol):
    def __call__(self, case: TestCase, output: bytes, /, executor: "Executor" = ...) -> CheckResult:
        """The verdict on an output. A checker that is a program is run by the executor."""


def rejected(message: str) -> CheckResult:
    return CheckResult(False, None, message)


@dataclass(frozen=True)
class WrongCall:
    """One line of a test under --calls, whose result is not the expected one."""

    call: str
    expected: str | None
    got: str | None
    """What the call returned, or raised. None, as `expected` then is, if it never ended."""
    printed: str = ""
    missing_name: str | None = None
    """The name that the call uses, and that the submission does not define."""


class OtherOutput(NamedTuple):
    """A second output of the same solution, which contradicts its first."""

    title: str
    text: bytes
    title_of_the_first: str = "got"


@dataclass(frozen=True)
class TestResult:
    verdict: Verdict
    case: TestCase
    run: "Run"
    message: str | None
    check: CheckResult | None = None
    """The checker's result. None if the run crashed or passed a limit."""
    transcript: str | None = None
    """The exchange with an interactor, or the passes of a multi-pass run."""
    wrong_calls: tuple[WrongCall, ...] = ()
    self_check: str = ""
    """The name of the self-check that has found this failure, if one has."""
    other: OtherOutput | None = None
    diagnosis: "Diagnosis | None" = None

    @classmethod
    def checked(cls, case: TestCase, run: "Run", check: CheckResult) -> "TestResult":
        return cls(check.verdict, case, run, check.message, check)

    @property
    def is_judged(self) -> bool:
        """True if the verdict rests on a check, and not merely on the lack of an answer."""
        return self.failed or self.case.has_answer or self.transcript is not None

    @property
    def failed(self) -> bool:
        return self.verdict is not Verdict.AC

    @property
    def crashed(self) -> bool:
        """True for RTE, TLE and MLE, the failures that need no answer to show."""
        return self.verdict in (Verdict.RTE, Verdict.TLE, Verdict.MLE)

    @property
    def compared(self) -> int:
        """The number of mazes in the input whose answers were compared, or 1 for a whole input."""
        return self.case.count if self.verdict in (Verdict.AC, Verdict.WA, Verdict.DIFF) else 0
