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


class Runner(Protocol):
    def run(self, program: Program, case: TestCase, limits: Limits, alone: bool) -> TestResult: ...

    def judged(self, case: TestCase, run: Run) -> TestResult:
        """The verdict on the output of a run that ended well."""

    def probed(self, cases: Iterable[TestCase]) -> "tuple[Runner, str | None]":
        """The runner, once the user's programs in it are shown to work, and a note on them."""


@dataclass(frozen=True)
class BatchRunner:
    """The solution reads the whole input, and a checker then reads the whole output."""

    checker: Checker | UnprobedChecker = Comparison()

    def run(self, program: Program, case: TestCase, limits: Limits, alone: bool) -> TestResult:
        run = program.run(case.input, limits, alone=alone)
        if fault := solutions_fault(program, run, limits):
            return TestResult(fault[0], case, run, fault[1])
        return self.judged(case, run)

    def judged(self, case: TestCase, run: Run) -> TestResult:
        assert not isinstance(self.checker, UnprobedChecker)
        check = self.checker(case, run.stdout)
        return TestResult(Verdict.AC if check.accepted else Verdict.WA, case, run, check.message)

    def probed(self, cases: Iterable[TestCase]) -> tuple[Runner, str | None]:
        if not isinstance(self.checker, UnprobedChecker):
            return self, None
        checker, note = self.checker.probed(cases)
        return replace(self, checker=checker), note
