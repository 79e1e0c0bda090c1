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
_UBSAN_LINE = re.compile(rb"(?m)^(.+:\d+):\d+: runtime error: .*\n")
_RIGHT_BY_LUCK = (
    "That is its output with sanitizers, which fill unset variables with garbage. "
    "The plain build is right by luck."
)


@dataclass(frozen=True)
class Sanitizer:
    """A program built with sanitizers. Its runs show nothing about the time or memory limit."""

    program: Program
    harmless: frozenset[str] = frozenset()
    """Source lines, such as sol.cpp:7, whose UBSan reports are ignored."""

    def failure(self, runner: Runner, case: TestCase, limits: Limits) -> TestResult | None:
        if not self.program.options.sanitized:
            found = self.findings(runner, case, limits)
            return next((found[place] for place in found if place not in self.harmless), None)
        result = self.result(runner, case, limits)
        if (run := result.run).status and not run.stop and _ERROR.search(run.stderr):
            return TestResult(Verdict.RTE, case, run, "A sanitizer stopped it.")
        if result.verdict is Verdict.WA:
            return replace(result, message=f"{result.message or ''} {_RIGHT_BY_LUCK}".strip())
        return None

    def findings(self, runner: Runner, case: TestCase, limits: Limits) -> dict[str, TestResult]:
        """Run a UBSan build that goes on after errors, and return a failure for each
        line reported.
        """
        run, files = self.result(runner, case, limits).run, dict(self.program.source.files)
        message = "UBSan found undefined behaviour, on an input too large for the reference."
        return {
            place: TestResult(Verdict.RTE, case, replace(run, stderr=report[0]), message)
            for report in _UBSAN_LINE.finditer(run.stderr)
            for place in [report[1].decode(errors="replace").removeprefix("./")]
            if place.rpartition(":")[0] in files
        }

    def result(self, runner: Runner, case: TestCase, limits: Limits) -> TestResult:
        roomy = replace(limits, memory_bytes=3 * limits.memory_bytes + _EXTRA_MEMORY)
        return runner.run(self.program, case, roomy.with_time_scaled(_TIME_FACTOR), LAUNCHES)
