"""A package's time limit: stated, or else inferred from its submissions."""

import hashlib
import math
import socket
from contextlib import suppress
from dataclasses import replace

from harness.errors import JudgeError, UnusableError
from harness.execution.compile.compiler import CompileError
from harness.execution.compile.toolchains import toolchain_of
from harness.execution.workers.pool import ahead, available_cores
from harness.files import cache_folder, write_file
from harness.judging.test_cases import TestCase, TestGroup
from harness.judging.test_runs import Thoroughness, run_cases
from harness.problems.loaders.icpc.package import Package
from harness.problems.loaders.icpc.yaml_file import parsed_number
from harness.problems.parts.judging import Judging
from harness.problems.parts.jury import JuryPrograms, Margins
from harness.problems.solutions import KnownSolution

_LONGEST_SECONDS = 60


def stated_time_limit(package: Package) -> float | None:
    """The time limit in problem.yaml, or else in DOMjudge's .timelimit or .ini file, or None."""
    text = package.text_of(".timelimit").strip() or package.domjudge_setting("timelimit")
    seconds = package.settings.section("limits").number("time_limit")
    return seconds or parsed_number(text or "0", "DOMjudge's time limit") or None


def margins(package: Package) -> Margins:
    stated = package.settings.section("limits")
    if package.is_legacy:
        return Margins(stated.number("time_multiplier", 5), stated.number("time_safety_margin", 2))
    factors = stated.section("time_multipliers")
    return Margins(factors.number("ac_to_time_limit", 2), factors.number("time_limit_to_tle", 1.5))


def inferred_time_limit(
    package: Package, judging: Judging, jury: JuryPrograms, tests: TestGroup
) -> float:
    """The slowest time of the submissions that may not time out, with the margin, rounded up.

    That time is remembered, so that two runs on one machine judge by the same limit.
    """
    timed = [each for each in jury.solutions if _tests_that_time(each, tests)]
    facts = (
        socket.gethostname(),
        tests.digest(),
        judging.submission_rules,
        timed,
        *map(_version, timed),
    )
    record = cache_folder() / "times" / hashlib.sha256(repr(facts).encode()).hexdigest()[:32]
    try:
        slowest = float(record.read_text())
    except (OSError, ValueError):
        slowest = _slowest(package, judging.with_time_limit(_LONGEST_SECONDS), timed, tests)
        write_file(record, repr(slowest).encode())
    step = package.settings.section("limits").number("time_resolution") or 1
    return step * max(1, math.ceil(slowest * jury.margins.below / step))


def _slowest(
    package: Package, judging: Judging, timed: list[KnownSolution], tests: TestGroup
) -> float:
    def seconds(solution: KnownSolution) -> float:
        """A solution's slowest time on any test. 0 if it does not build, or never ends."""
        times = [0.0]
        with suppress(CompileError, JudgeError):
            judge = judging.judge(solution.source, package.options)
            one_try = Thoroughness(confirms_first_timeout=False)
            for result in run_cases(judge, _tests_that_time(solution, tests), one_try):
                if result.run.stop in ("cpu", "wall"):
                    return 0
                times.append(result.run.cpu_seconds + 1e-9)
        return max(times)

    if not (slowest := max(ahead(seconds, timed, available_cores()), default=0)):
        raise UnusableError(
            "the package states no time limit, and has no accepted submission that builds here "
            "to measure one by; give --time-limit"
        )
    return slowest


def _tests_that_time(solution: KnownSolution, tests: TestGroup) -> list[TestCase]:
    rules = [rule for rule in solution.rules if rule.times and "TLE" not in rule.permitted]
    cases = (case for case in tests.cases() if any(r.is_about(case.name) for r in rules))
    return list({replace(case, name=""): case for case in cases}.values())


def _version(solution: KnownSolution) -> str | None:
    with suppress(JudgeError):
        return toolchain_of(solution.source.language).version
    return None
