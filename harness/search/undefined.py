"""UBSan in the place of a reference, on inputs that are too large for the reference to answer."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from harness.execution.compile.builds import build
from harness.execution.compile.compiler import CompileError
from harness.judging.judge import Judge
from harness.judging.sanitizers import Sanitizer
from harness.judging.test_cases import TestCase
from harness.judging.verdicts import TestResult

_FLAGS = ("-O1", "-fsanitize=undefined")


@dataclass
class UndefinedBehaviour:
    """A UBSan build of a C or C++ solution, to find the lines at which an `int` overflows."""

    judge: Judge

    def on(self, case: TestCase) -> dict[str, TestResult]:
        """Run this test case under UBSan, and return a failure for each source line that it
        reports.
        """
        if not self._sanitizer:
            return {}
        return self._sanitizer.findings(self.judge.runner, case, self.judge.limits)

    def unexcused(
        self, found: Mapping[str, TestResult], right: Iterable[bytes]
    ) -> tuple[Judge, TestResult] | None:
        """A failure, with its judge, at a line that UBSan does not report on the `right` inputs.

        A line that overflows where the answer is right does so on purpose, as a hash does.
        """
        assert self._sanitizer
        harmless: set[str] = set()
        for text in right:
            harmless.update(self.on(TestCase(text, b"", has_answer=False)))
            if harmless >= found.keys():
                return None
        failure = next(result for line, result in found.items() if line not in harmless)
        sanitizer = replace(self._sanitizer, harmless=frozenset(harmless))
        return replace(self.judge, sanitizer=sanitizer), failure

    @cached_property
    def _sanitizer(self) -> Sanitizer | None:
        program = self.judge.program
        options = replace(program.options, flags=(*program.options.flags, *_FLAGS))
        try:
            return Sanitizer(build(program.source, options))
        except CompileError:
            return None  # UBSan's library is not installed.
