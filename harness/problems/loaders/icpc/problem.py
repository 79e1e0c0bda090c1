"""A problem that has tests and a way to check an output, and nothing more."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from harness.errors import UnusableError
from harness.execution.run.limits import Limits
from harness.inputs.parts import Trial
from harness.judging.verdicts import Check, TestCase
from harness.problems.explanations import explain_as_text
from harness.problems.test_files import read_text_file


@dataclass(frozen=True)
class FixedProblem:
    limits: Limits
    checks: Mapping[object, tuple[Check, ...]]
    """By a case's note, since tests may differ in their validator's arguments. All must accept."""

    explain = staticmethod(explain_as_text)

    def check(self, case: TestCase, output: bytes) -> str | None:
        complaints = (check(case, output) for check in self.checks[case.note])
        return next((complaint for complaint in complaints if complaint is not None), None)

    def shrink(self, trial: Trial) -> None:
        """Without a reference, a smaller input has no answer."""

    def hint(self, trial: Trial) -> None:
        return None


def stored_case(given: Path, answer: Path | None) -> TestCase:
    if not answer:
        raise UnusableError(f"{given} has no .ans or .out file beside it")
    return TestCase(read_text_file(given), read_text_file(answer))
