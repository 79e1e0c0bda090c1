"""The self-checks for undefined behaviour in C and C++: sanitizers, and builds that disagree."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

from harness.execution.executors import LAUNCHES, Executor
from harness.judging.judge import Examination, Judge
from harness.judging.sanitizer_reports import Diagnosis, diagnoses
from harness.judging.sanitizers import Sanitizer
from harness.judging.self_checks.other_builds import OtherBuild
from harness.judging.self_checks.outputs import contradict
from harness.judging.test_cases import TestCase
from harness.judging.verdicts import OtherOutput, TestResult, Verdict

_ALWAYS_A_MISTAKE = re.compile(
    r"out of range|out of bounds|was freed|bad pointer|null pointer of|to null pointer"
    r"|use-after|the assertion|without a return|division by zero"
)
_OVERFLOW = re.compile(r"signed integer overflow|shift exponent \d+ is too large|negation of")
_HASHES = re.compile(
    r"(?i)hash|seed|rand"
    r"|\b(\w+)(?:\[[^]]*\])? *= *\1(?:\[[^]]*\])? *\* *(?:\d+[13579](?:u?l*)|base|p|b)\b"
)
_SLOWDOWN, _START_SECONDS = 40, 1
_BUILDS_DIFFER = (
    "Two builds of it print different answers, so at least one is wrong. "
    "Look for a variable that is never set, an index out of range or an overflow."
)
_RIGHT_BY_LUCK = (
    "That is its output {}, where unset memory holds garbage. At -O2 it is right by luck."
)


@dataclass(frozen=True)
class BuildsAgree:
    """The check that a solution prints the same at -O2, at -O0, and whatever unset memory holds."""

    filled: OtherBuild
    sanitized: OtherBuild
    name = "builds"

    @property
    def is_ready(self) -> bool:
        return self.filled.is_ready

    def examine(self, judge: Judge, plain: TestResult, executor: Executor) -> Examination:
        other = _run(self.filled, judge, plain, executor)
        return Examination(other and self.disagreement(judge, plain, other, executor))

    def disagreement(
        self, judge: Judge, plain: TestResult, other: TestResult, executor: Executor
    ) -> TestResult | None:
        """A wrong answer shown by another build of the solution, or None.

        The two builds must print different things, and print the same again when they are run
        again.
        """
        case, outputs = plain.case, (plain.run.stdout, other.run.stdout)
        if other.crashed or not (other.verdict is Verdict.WA or contradict(judge, case, *outputs)):
            return None
        if executor.screens:
            return replace(plain, verdict=Verdict.WA)
        steady = self._steady_results(judge, plain)
        for title, result in steady.items():
            if result.verdict is Verdict.WA:
                message = f"{result.message or ''} {_RIGHT_BY_LUCK.format(title)}".strip()
                return replace(result, message=message)
        for (title, one), (other_title, two) in combinations(steady.items(), 2):
            if not case.has_answer and contradict(judge, case, one.run.stdout, two.run.stdout):
                shown = OtherOutput(f"got {other_title}", two.run.stdout, f"got {title}")
                return replace(one, verdict=Verdict.WA, message=_BUILDS_DIFFER, other=shown)
        return None

    def _steady_results(self, judge: Judge, plain: TestResult) -> dict[str, TestResult]:
        """The result of each build that prints the same twice. None does if it draws at random."""
        if judge.program.source.mentions(*_UNSTEADY):
            return {}
        runs = {"at -O2": (plain, judge.once(plain.case))}
        for build in self.filled, self.sanitized:
            first, second = (_run(build, judge, plain, LAUNCHES) for _ in range(2))
            runs |= {build.title: (first, second)} if first and second else {}
        return {
            title: first
            for title, (first, second) in runs.items()
            if not first.crashed and first.run.stdout == second.run.stdout
        }


_UNSTEADY = (b"time(", b"clock(", b"chrono", b"random_device")
"""Signs of a program whose output may depend on the moment, and so on how quick a build is."""


@dataclass(frozen=True)
class SanitizersAreSilent:
    """The check that AddressSanitizer, UBSan and the library's assertions find no mistake.

    Bad use of memory always counts. An overflow counts only where no answer shows that it did no
    harm, since a hash overflows on purpose. Other undefined behaviour is only a remark.
    """

    builds: BuildsAgree
    plain_judge: Judge
    right_cases: Sequence[TestCase]
    """Test cases with answers. A line that overflows where such a case passes is harmless."""
    name = "sanitizers"

    @property
    def is_ready(self) -> bool:
        return self.builds.sanitized.is_ready

    def examine(self, judge: Judge, plain: TestResult, executor: Executor) -> Examination:
        if not (result := _run(self.builds.sanitized, judge, plain, LAUNCHES)):
            return Examination()
        found = list(diagnoses(result.run.stderr, judge.program.source))
        if mistake := self.mistake_among(found, may_be_an_overflow=not plain.case.has_answer):
            message = "A sanitizer reports it. Without one, the program may pass by luck."
            run = replace(result.run, cpu_seconds=plain.run.cpu_seconds)
            return Examination(TestResult(Verdict.RTE, plain.case, run, message, diagnosis=mistake))
        failure = self.builds.disagreement(judge, plain, result, executor)
        return Examination(failure, tuple(each for each in found if not _is_a_hash(each)))

    def mistake_among(self, found: list[Diagnosis], may_be_an_overflow: bool) -> Diagnosis | None:
        overflows = (
            each
            for each in found
            if may_be_an_overflow and is_an_overflow(each) and not _is_a_hash(each)
            if (each.file, each.line) not in self._harmless
        )
        certain = (each for each in found if _ALWAYS_A_MISTAKE.search(each.cause))
        return next(certain, None) or next(overflows, None)

    def cause_of(self, failure: TestResult) -> tuple[Diagnosis | None, bool]:
        """The line that sanitizers blame for a failure, and whether their output differs."""
        judge = self.plain_judge
        if not (result := _run(self.builds.sanitized, judge, failure, LAUNCHES)):
            return None, False
        found = list(diagnoses(result.run.stderr, judge.program.source))
        fatal = found[-1] if found and failure.crashed and result.crashed else None
        is_steady = not (result.crashed or judge.program.source.mentions(*_UNSTEADY))
        outputs = failure.run.stdout, result.run.stdout
        differs = is_steady and not failure.crashed and contradict(judge, failure.case, *outputs)
        again = differs and _run(self.builds.sanitized, judge, failure, LAUNCHES)
        differs = bool(again and again.run.stdout == result.run.stdout)
        return self.mistake_among(found, may_be_an_overflow=True) or fatal, differs

    @cached_property
    def _harmless(self) -> set[tuple[str, int]]:
        judge, places = self.plain_judge, set[tuple[str, int]]()
        for plain in map(judge.once, self.right_cases):
            if not plain.failed and (result := _run(self.builds.sanitized, judge, plain, LAUNCHES)):
                found = diagnoses(result.run.stderr, judge.program.source)
                places |= {(each.file, each.line) for each in found}
        return places


def is_an_overflow(found: Diagnosis) -> bool:
    return _OVERFLOW.search(found.cause) is not None


def _is_a_hash(found: Diagnosis) -> bool:
    """True for a line such as `h = h * 131 + c`, but not for one that reads digits or reduces."""
    code = re.sub(r'"[^"]*"', "", found.code)
    return is_an_overflow(found) and "%" not in code and _HASHES.search(code) is not None


def _run(
    build: OtherBuild, judge: Judge, plain: TestResult, executor: Executor
) -> TestResult | None:
    """Another build's result on the same test case. None if it has none, or is too slow."""
    if not (program := build.program):
        return None
    seconds = _START_SECONDS + _SLOWDOWN * plain.run.cpu_seconds
    limits = judge.limits.with_time_scaled(min(1, seconds / judge.limits.cpu_seconds))
    if program.options.sanitized:
        result = Sanitizer(program).result(judge.runner, plain.case, limits)
    else:
        result = judge.runner.run(program, plain.case, limits, executor)
    return None if result.run.stop and not result.run.stderr else result
