"""A build with sanitizers, whose report counts even where the plain build's answer is right."""

import re
from dataclasses import dataclass, replace

from harness.execution.compile.programs import Program
from harness.execution.executors import LAUNCHES
from harness.execution.run.limits import Limits
from harness.files import MIB
from harness.judging.runners import Runner
from harness.judging.test_cases import TestCase
from harness.judging.verdicts import TestResult, Verdict

_TIME_FACTOR, _EXTRA_MEMORY = 3, 1024 * MIB
_ERROR = re.compile(rb"runtime error: |ERROR: AddressSanitizer: (?!stack-overflow)")
_RIGHT_BY_LUCK = (
    "That is its output with sanitizers, which fill unset variables with garbage. "
    "The plain build is right by luck."
)


@dataclass(frozen=True)
class Sanitizer:
    """A program built with sanitizers. Its runs show nothing about the time or memory limit."""

    program: Program

    def failure(self, runner: Runner, case: TestCase, limits: Limits) -> TestResult | None:
        result = self.result(runner, case, limits)
        if (run := result.run).status and not run.stop and _ERROR.search(run.stderr):
            return TestResult(Verdict.RTE, case, run, "A sanitizer stopped it.")
        if result.verdict is Verdict.WA:
            return replace(result, message=f"{result.message or ''} {_RIGHT_BY_LUCK}".strip())
        return None

    def result(self, runner: Runner, case: TestCase, limits: Limits) -> TestResult:
        roomy = replace(limits, memory_bytes=3 * limits.memory_bytes + _EXTRA_MEMORY)
        return runner.run(self.program, case, roomy.with_time_scaled(_TIME_FACTOR), LAUNCHES)
