"""Checking a test set against programs whose verdicts are known."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from harness.errors import JudgeError
from harness.execution.compile.compiler import CompileError
from harness.execution.compile.toolchains import toolchain_of
from harness.execution.workers.pool import Workers, ahead, available_cores
from harness.inputs.parts import InvalidInputError
from harness.judging.judge import Judge
from harness.judging.scoring import Earned, deciding_failure, group_scores, max_points
from harness.judging.test_cases import TestCase
from harness.judging.test_runs import Thoroughness
from harness.judging.verdicts import TestResult, Verdict
from harness.problems.parts.inputs import Inputs
from harness.problems.solutions import KnownSolution, Observed, Skipped
from harness.workflows.submission_judge import SubmissionJudge

_MOST_OVERTIME, _TIMEOUTS_PER_GROUP = 2, 2
_PARTIAL = "it is accepted as a whole, but fails some tests; move it to partially_accepted/"


@dataclass(frozen=True)
class Finding:
    name: str
    verdict: Verdict
    test: str | None
    """The name of the first test that the solution fails."""
    objection: str | None
    """A phrase on how the result differs from what is expected. None if it does not."""
    family: str | None = None
    """The first of the problem's families of inputs that breaks a solution which survives the
    tests.
    """
    points: float | None = None
    cpu_seconds: float | None = None
    """The solution's CPU time on its slowest test."""
    time_limit: float | None = None
    warning: str | None = None
    """A caution, such as that the time is so near the limit that another machine may disagree."""


@dataclass(frozen=True)
class Audit:
    findings: list[Finding]
    skipped: list[Skipped]
    gaps: list[str]
    invalid: list[str]
    """A sentence for each invalid test, which starts with the test's name and says why."""


def audit(
    submission_judge: SubmissionJudge, workers: Workers, progress: Callable[[], None]
) -> Audit:
    problem, solutions, findings = submission_judge.problem, [], {}
    skipped = [*problem.jury.skipped, *problem.inputs.unrun_validators]
    for solution in problem.jury.solutions:
        try:
            toolchain_of(solution.source.language)
            solutions.append(solution)
        except JudgeError as reason:
            skipped.append(Skipped(solution.name, str(reason)))
    invalid = list(
        filter(
            None,
            ahead(
                partial(_objection, submission_judge.problem.inputs),
                submission_judge.tests.distinct_cases(),
                available_cores(),
            ),
        )
    )
    with workers(submission_judge) as pool:
        # The slowest start first, so that no worker is left with one at the end.
        for solution, future in pool.results(_examine, sorted(solutions, key=_is_quick)):
            findings[solution.name] = future.result()
            progress()
    gaps = list(submission_judge.problem.inputs.explainer.gaps(submission_judge.tests))
    return Audit([findings[each.name] for each in solutions], sorted(skipped), gaps, invalid)


def _objection(inputs: Inputs, case: TestCase) -> str | None:
    """The reason why a test is invalid, or None. Raises ToolError if a validator crashes."""
    try:
        if inputs.validator:
            inputs.valid_text(case.name, case.input)
    except InvalidInputError as error:
        return str(error)
    return None


def _is_quick(solution: KnownSolution) -> bool:
    return any("TLE" not in rule.permitted for rule in solution.rules)


def _examine(submission_judge: SubmissionJudge, solution: KnownSolution) -> Finding:
    may_not_build = any("CE" in rule.overall for rule in solution.rules)
    # A contest's judge would not try a program that may not build again as older code.
    options = submission_judge.problem.judging.build_options
    options = replace(options, legacy=False) if may_not_build else options
    try:
        judge = submission_judge.problem.judging.judge(solution.source, options)
        if solution.must_time_out:
            judge = replace(
                judge, overtime=min(submission_judge.problem.jury.margins.above, _MOST_OVERTIME)
            )
        return _finding(submission_judge, judge, solution)
    except CompileError as error:
        return Finding(solution.name, Verdict.CE, None, None if may_not_build else str(error))
    except JudgeError as error:
        return Finding(solution.name, Verdict.JE, None, str(error))


def _finding(submission_judge: SubmissionJudge, judge: Judge, solution: KnownSolution) -> Finding:
    seen, earned, slowest, tests = Observed(), {}, 0.0, submission_judge.tests
    was_stopped = False
    for _, result in _thorough_enough(submission_judge, solution).results(judge):
        if result.verdict is Verdict.OLE and solution.must_time_out:
            result = _time_out_without_output_limit(judge, result.case) or result
        name = result.case.name
        seen.verdicts[name], seen.messages[name] = result.verdict, result.message or ""
        earned[name] = Earned.of(result)
        slowest = max(slowest, result.run.cpu_seconds)
        was_stopped |= result.verdict is Verdict.TLE and bool(result.run.stop)
        is_over = result.failed and not tests.scoring
        if is_over and all(rule.is_met_for_good(seen) for rule in solution.rules):
            break
    if tests.scoring:
        seen.scores = group_scores(tests, earned)
        seen.best_points = tests.scoring.range[0] if tests.scoring.minimises else max_points(tests)
    objection = next((each for rule in solution.rules for each in rule.objections(seen)), None)
    failed = deciding_failure(tests, seen.verdicts, seen.scores)
    family = None
    if (
        objection
        and not failed
        and not tests.scoring
        and any(rule.awaits_a_failure(seen) for rule in solution.rules)
    ):
        others = submission_judge.problem.inputs.explainer.families()
        objection, family = (
            "survives",
            next((c.name for c in others if judge.decide(c).failed), None),
        )
    return Finding(
        solution.name,
        seen.verdicts[failed] if failed else Verdict(seen.overall),
        failed,
        objection,
        family,
        round(seen.scores[""].points, 6) if seen.scores else None,
        slowest,
        judge.cpu_limit,
        _warning(
            submission_judge,
            judge,
            solution,
            math.inf if was_stopped else slowest / judge.cpu_limit,
        )
        or (_PARTIAL if failed and solution.is_accepted and not objection else None)
        or judge.program.note,
    )


def _thorough_enough(submission_judge: SubmissionJudge, solution: KnownSolution) -> SubmissionJudge:
    """The judge set to stop a group after a time-out or two, unless a rule needs every test."""
    # A rule about one test is met only if that test is run.
    is_particular = any(rule.tests != ("*",) for rule in solution.rules)
    is_scored = bool(submission_judge.tests.scoring)
    timeouts = 1 if is_scored else _TIMEOUTS_PER_GROUP
    thoroughness = Thoroughness(
        math.inf if is_particular else timeouts,
        confirms_later_timeouts=is_particular or is_scored or not solution.must_time_out,
    )
    return replace(submission_judge, thoroughness=thoroughness)


def _time_out_without_output_limit(judge: Judge, case: TestCase) -> TestResult | None:
    """The TLE that a program gets if its output is unlimited, as in DOMjudge, or None."""
    result = replace(judge, limits=replace(judge.limits, keeps_output=False)).decide(case)
    return result if result.verdict is Verdict.TLE else None


def _warning(
    submission_judge: SubmissionJudge, judge: Judge, solution: KnownSolution, share: float
) -> str | None:
    below = submission_judge.problem.jury.margins.below
    if solution.is_accepted and 1 / below < share <= 1:
        return f"it takes {share:.0%} of the time limit, and should take at most {1 / below:.0%}"
    if 1 < share < judge.overtime:
        return f"it takes {share:.0%} of the time limit, and should take {judge.overtime:.0%}"
    return None
