"""A failure, ready to be shown or stored."""

from dataclasses import dataclass

from harness.judging.diagnosis import Diagnosis
from harness.judging.verdicts import Verdict
from harness.problems.explanations import Explanation


@dataclass(frozen=True)
class Counterexample:
    verdict: Verdict
    input: str
    expected: str
    output: str
    stderr: str
    """The end of it."""
    explanation: Explanation
    hint: str | None = None
    diagnosis: Diagnosis | None = None
    method: str | None = None
    """How it was shrunk, or how small it is known to be."""
    flaky: bool = False
    """Whether the same input has also been seen to pass, or to fail in another way."""
