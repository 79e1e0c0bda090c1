"""Judging one solution, test case by test case."""

import signal
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Protocol

from harness.errors import JudgeError
from harness.execution.compile.builds import build
from harness.execution.compile.compiler import CompileError
from harness.execution.compile.programs import BuildOptions, Program
from harness.execution.compile.sources import Source
from harness.execution.executors import ALONE, LAUNCHES, Executor
from harness.execution.run.limits import Limits
from harness.judging.runners import BatchRunner, Runner
from harness.judging.sanitizer_reports import Diagnosis
from harness.judging.sanitizers import Sanitizer
from harness.judging.test_cases import TestCase
from harness.judging.verdicts import TestResult, Verdict

NEAR_THE_LIMIT, _BEYOND_DOUBT = 0.8, 1.5


class Examination(NamedTuple):
    """What a self-check has found."""

    failure: TestResult | None = None
    remarks: tuple[Diagnosis, ...] = ()
    """Undefined behaviour that is no verdict, since right programs have it too."""


class SelfCheck(Protocol):
    """A check that can prove a solution wrong with no right answer to compare with."""

    @property
    def name(self) -> str: ...

    @property
    def is_ready(self) -> bool:
        """True unless the check would first have to wait for a build."""

    def examine(self, judge: "Judge", plain: TestResult, executor: Executor) -> Examination:
        """Examine a run that has passed. Only under launches is a failure final."""


@dataclass(frozen=True)
class Judge:
    program: Program
    runner: Runner
    limits: Limits
    sanitizer: Sanitizer | None = None
    overtime: float = 1
    """How many time limits a run may last, to show by how much the solution is too slow."""
    self_checks: tuple[SelfCheck, ...] | None = None
    """The checks for test cases that ask for them. None unless the solution is the user's own."""

    @classmethod
    def of(cls, source: Source, options: BuildOptions, runner: Runner, limits: Limits) -> "Judge":
        plain = build(source, replace(options, sanitized=False))
        if not (options.sanitized and source.language.sanitize):
            return cls(plain, runner, limits)
        try:
            return cls(plain, runner, limits, Sanitizer(build(source, options)))
        except CompileError as error:
            raise JudgeError(f"it builds, but not with the sanitizers: {error}") from error

    @cached_property
    def cpu_limit(self) -> float:
        """The CPU time limit in seconds, with the language's allowance."""
        return self.limits.with_allowances(self.program.source.language).cpu_seconds

    def decide(self, case: TestCase) -> TestResult:
        return self.confirmed(self.once(case))

    def confirmed(self, first: TestResult) -> TestResult:
        """The final result of a run. One near or past the time limit is repeated on an idle
        machine.
        """
        near = not first.failed and self.is_near_the_limit(first)
        # A machine that is short of memory kills with the same signal as a program can itself.
        killed = first.run.status == -signal.SIGKILL and not first.run.stop
        is_far_too_slow = first.run.stop == "cpu" and self.overtime >= _BEYOND_DOUBT
        in_doubt = near or killed or (first.verdict is Verdict.TLE and not is_far_too_slow)
        return self.once(first.case, executor=ALONE) if in_doubt else first

    def run_ahead(self, inputs: Sequence[bytes], executor: Executor) -> None:
        """Announce inputs that will be judged next, so that they may run as one batch."""
        if isinstance(self.runner, BatchRunner) and not self.runner.uses_files:
            executor.run_ahead(self.program, self.limits, [(each, ()) for each in inputs])

    def is_near_the_limit(self, result: TestResult) -> bool:
        return result.run.cpu_seconds > NEAR_THE_LIMIT * self.cpu_limit

    def once(
        self, case: TestCase, time_factor: float = 1, executor: Executor = LAUNCHES
    ) -> TestResult:
        limits = self.limits.with_time_scaled(time_factor)
        if 2 * len(case.answer) > limits.output_bytes:
            limits = replace(limits, output_bytes=2 * len(case.answer))
        sanitized = self.sanitizer and self.sanitizer.failure(self.runner, case, limits)
        if sanitized and sanitized.verdict is Verdict.RTE:
            return sanitized
        program = self.program.with_hash_seed(case.hash_seed)
        result = self.runner.run(program, case, limits.with_time_scaled(self.overtime), executor)
        allowed = self.cpu_limit * time_factor
        if self.overtime > 1 and result.run.cpu_seconds > allowed:
            message = f"It used more than {allowed:.3g} s of CPU time."
            return replace(result, verdict=Verdict.TLE, message=message, check=None)
        if result.failed or not (sanitized or case.is_self_checked):
            return result
        checks = (self.examine(each, result, executor) for each in self.self_checks or ())
        return sanitized or next(filter(None, (each.failure for each in checks)), result)

    def examine(self, check: SelfCheck, plain: TestResult, executor: Executor) -> Examination:
        """Put a run that has passed through one self-check."""
        unchecked = replace(plain, case=replace(plain.case, is_self_checked=False))
        failure, remarks = check.examine(self, unchecked, executor)
        if failure:
            case = replace(failure.case, is_self_checked=True)
            failure = replace(failure, case=case, self_check=check.name)
        return Examination(failure, remarks)

    def with_only(self, check: str) -> "Judge":
        """This judge with no self-check but the one of that name."""
        return replace(
            self, self_checks=tuple(e for e in self.self_checks or () if e.name == check)
        )
