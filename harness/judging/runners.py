"""A runner runs a solution on one test case and gives the verdict."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Protocol

from harness.execution.run.limits import Limits
from harness.execution.run.programs import Program
from harness.execution.run.running import Run
from harness.judging.comparison import Comparison
from harness.judging.faults import solutions_fault
from harness.judging.probes import UnprobedChecker
from harness.judging.test_cases import TestCase
from harness.judging.verdicts import Checker, TestResult, Verdict

_CASE = "An output differs from the answer in case alone. If that matters, give --case-sensitive."


class Runner(Protocol):
    def run(self, program: Program, case: TestCase, limits: Limits, alone: bool) -> TestResult: ...

    def judged(self, case: TestCase, run: Run) -> TestResult:
        """The verdict on the output of a run that ended well."""

    def advice(self, result: TestResult) -> str | None:
        """An option that the problem may call for, or a doubt about its checker."""

    def probed(self, cases: Iterable[TestCase]) -> "tuple[Runner, str | None]":
        """The runner, once the user's programs in it are shown to work, and a note on them."""


@dataclass(frozen=True)
class BatchRunner:
    """The solution reads the whole input, and a checker then reads the whole output."""

    checker: Checker | UnprobedChecker = Comparison()
    input_file: str | None = None
    output_file: str | None = None
    """In place of the standard streams."""

    @property
    def uses_files(self) -> bool:
        return bool(self.input_file or self.output_file)

    def run(self, program: Program, case: TestCase, limits: Limits, alone: bool) -> TestResult:
        files = dict(case.files) | ({self.input_file: case.input} if self.input_file else {})
        stdin, folder = b"" if self.input_file else case.input, files or self.uses_files
        run = program.run(
            stdin, limits, case.arguments, alone=alone, files=files if folder else None
        )
        if self.output_file:
            run = replace(run, stdout=run.files.get(self.output_file, b""))
        if fault := solutions_fault(program, run, limits):
            return TestResult(fault[0], case, run, fault[1])
        if self.output_file and self.output_file not in run.files:
            return TestResult(Verdict.WA, case, run, f"It wrote no file {self.output_file}.")
        return self.judged(case, run)

    def judged(self, case: TestCase, run: Run) -> TestResult:
        assert not isinstance(self.checker, UnprobedChecker)
        return TestResult.checked(case, run, self.checker(case, run.stdout))

    def advice(self, result: TestResult) -> str | None:
        if not (result.check and isinstance(self.checker, Comparison)):
            return result.check.doubt if result.check else None
        if not result.failed:
            return _CASE if self.checker.forgives_case(result.case, result.run.stdout) else None
        tolerance = self.checker.tolerance_that_fits(result.case, result.run.stdout)
        option = f"--tolerance {tolerance or 0:.0e}".replace("-0", "-")
        return (
            f"Only late decimals differ. If that is allowed, give {option}." if tolerance else None
        )

    def probed(self, cases: Iterable[TestCase]) -> tuple[Runner, str | None]:
        if not isinstance(self.checker, UnprobedChecker):
            return self, None
        checker, note = self.checker.probed(cases)
        return replace(self, checker=checker), note
