"""Runners, which run a solution on one test case and give the verdict."""

from dataclasses import dataclass, replace
from typing import Protocol

from harness.execution.compile.programs import Program
from harness.execution.executors import Executor
from harness.execution.run.limits import Limits
from harness.execution.run.runs import Run
from harness.judging.comparison import Comparison
from harness.judging.faults import solutions_fault
from harness.judging.test_cases import TestCase
from harness.judging.verdicts import Checker, TestResult, Verdict


class Runner(Protocol):
    def run(
        self, program: Program, case: TestCase, limits: Limits, executor: Executor
    ) -> TestResult: ...

    def judged(self, case: TestCase, run: Run) -> TestResult:
        """The verdict on the output of a run that ended well."""


@dataclass(frozen=True)
class BatchRunner:
    """The ordinary runner: the solution reads the whole input, and a checker then its
    whole output.
    """

    checker: Checker = Comparison()
    input_file: str | None = None
    output_file: str | None = None
    """The file that the solution writes in place of standard output, as `input_file` is for input.
    """
    data_files: tuple[tuple[str, bytes], ...] = ()
    """The names and contents of the files that each run finds in its folder."""
    ignores_exit_status: bool = False

    @property
    def uses_files(self) -> bool:
        return bool(self.input_file or self.output_file)

    def run(
        self, program: Program, case: TestCase, limits: Limits, executor: Executor
    ) -> TestResult:
        run = self.launched(program, case, limits, executor)
        return self.result_of(program, case, run, limits, executor)

    def launched(self, program: Program, case: TestCase, limits: Limits, executor: Executor) -> Run:
        """Run a program on a test case. Its `stdout` is its output, even if that is a file."""
        own = (each for each in program.source.data_files if each[0] != self.output_file)
        files = dict((*own, *self.data_files, *case.files))
        files |= {self.input_file: case.input} if self.input_file else {}
        stdin, folder = b"" if self.input_file else case.input, files or self.uses_files
        run = executor.run(program, stdin, limits, case.arguments, files=files if folder else None)
        if self.output_file:
            return replace(run, stdout=run.files.get(self.output_file, b""))
        return run

    def result_of(
        self, program: Program, case: TestCase, run: Run, limits: Limits, executor: Executor
    ) -> TestResult:
        fault = solutions_fault(program, run, limits)
        has_only_exited = fault and fault[0] is Verdict.RTE and run.status > 0 and not run.stop
        if fault and not (has_only_exited and self.ignores_exit_status):
            return TestResult(fault[0], case, run, fault[1])
        if self.output_file and self.output_file not in run.files:
            return TestResult(Verdict.WA, case, run, f"It wrote no file {self.output_file}.")
        return TestResult.checked(case, run, self.checker(case, run.stdout, executor))

    def judged(self, case: TestCase, run: Run) -> TestResult:
        return TestResult.checked(case, run, self.checker(case, run.stdout))
