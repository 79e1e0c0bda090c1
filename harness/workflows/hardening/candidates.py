"""The programs that `harden` tries, and their judges: a quick one, and the ordinary one."""

import math
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

from harness.execution.compile.flags import without_strictness
from harness.execution.compile.programs import BuildOptions, Program
from harness.execution.compile.sources import Source
from harness.execution.executors import LAUNCHES, Executor
from harness.execution.run.limits import Limits
from harness.execution.run.runs import Run
from harness.judging.judge import Judge
from harness.judging.runners import BatchRunner, Runner
from harness.judging.test_cases import TestCase
from harness.judging.verdicts import Checker, CheckResult, TestResult
from harness.mutants.mutant import Mutant
from harness.problems.parts.judging import Judging
from harness.submissions.grades import Student

_REMEMBERED_CHECKS, _LONGEST_REMEMBERED_OUTPUT, _FEW_BYTES = 256, 20_000, 100


@dataclass(frozen=True)
class Shortcut:
    """The means to try a mutant quickly: tight time limits, and a program that holds
    many mutants.
    """

    seconds: Mapping[int, float]
    """A time limit that is ample for the original, by the checksum of each test's input."""
    largest_test: int
    """The size in bytes of the largest test's input."""
    switch: Source | None = None
    """A program that holds many mutants, or None if this one has its own build."""
    choice: int = 0
    """The argument that makes the program of many mutants act as this one."""

    def time_limit(self, text: bytes) -> float:
        """The seconds after which a mutant is taken to hang on an input."""
        if len(text) > 2 * self.largest_test + _FEW_BYTES:
            return math.inf
        return self.seconds.get(zlib.crc32(text)) or max(self.seconds.values())


@dataclass(frozen=True)
class Candidate:
    """A submission, a known solution or a mutant that `harden` tries. Its name is unique."""

    name: str
    original: Source = field(compare=False)
    student: Student | None = field(default=None, compare=False)
    mutant: Mutant | None = field(default=None, compare=False)
    shortcut: Shortcut | None = field(default=None, compare=False)
    is_old_code: bool = field(default=False, compare=False)
    """True if the original builds only as older code."""

    @property
    def source(self) -> Source:
        return self.mutant.source if self.mutant else self.original

    @property
    def place(self) -> tuple[bool, str, int]:
        """The sort key for a report: people's programs first, then mutants in source order."""
        mutant = self.mutant
        return (True, mutant.file, mutant.edit.start) if mutant else (False, self.name, 0)

    def judge(self, judging: Judging) -> Judge:
        """Build this candidate in the ordinary way, and return its judge. Raises CompileError."""
        return judging.judge(self.source, self._options(judging))

    def judge_of_switch(self, judging: Judging, switch: Source) -> Judge:
        options = self._options(judging)
        rules = replace(judging.submission_rules, code_bytes=None)
        judging = replace(judging, submission_rules=rules)
        return judging.judge(switch, replace(options, flags=without_strictness(options.flags)))

    def _options(self, judging: Judging) -> BuildOptions:
        return replace(judging.build_options, one_try=bool(self.mutant) and not self.is_old_code)


class QuickJudges:
    """A maker of quick judges for a first look at candidates. They share builds and checker
    results.
    """

    def __init__(self, judging: Judging) -> None:
        self._judging, self._runner = judging, judging.runner
        if isinstance(runner := judging.runner, BatchRunner):
            self._runner = replace(runner, checker=_CachingChecker(runner.checker))
        self._switches: dict[Source, Judge] = {}

    def of(self, candidate: Candidate) -> Judge:
        """The quick judge for a candidate, whose failures are still to be confirmed. Raises
        CompileError.
        """
        shortcut = candidate.shortcut
        runner = _ShortcutRunner(self._runner, shortcut) if shortcut else self._runner
        if not (shortcut and (switch := shortcut.switch)):
            return replace(candidate.judge(self._judging), runner=runner)
        if switch not in self._switches:
            self._switches[switch] = candidate.judge_of_switch(self._judging, switch)
        return replace(self._switches[switch], runner=runner)


@dataclass(frozen=True)
class _ShortcutRunner:
    """A runner that gives a mutant a tight time limit, and the argument that selects it."""

    runner: Runner
    shortcut: Shortcut

    def run(
        self, program: Program, case: TestCase, limits: Limits, executor: Executor
    ) -> TestResult:
        shortcut, chosen = self.shortcut, case
        seconds = min(limits.cpu_seconds, shortcut.time_limit(case.input))
        limits = replace(limits, cpu_seconds=seconds)
        if shortcut.switch:
            chosen = replace(case, arguments=(*case.arguments, str(shortcut.choice)))
        return replace(self.runner.run(program, chosen, limits, executor), case=case)

    def judged(self, case: TestCase, run: Run) -> TestResult:
        return self.runner.judged(case, run)


class _CachingChecker:
    """A checker with a cache, so that an output which many mutants print is checked only once."""

    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._remembered: Callable[..., CheckResult] = lru_cache(_REMEMBERED_CHECKS)(checker)

    def __call__(self, case: TestCase, output: bytes, executor: Executor = LAUNCHES) -> CheckResult:
        if len(output) + len(case.input) > _LONGEST_REMEMBERED_OUTPUT or not executor.screens:
            return self._checker(case, output, executor)
        return self._remembered(replace(case, arguments=()), output, executor)
