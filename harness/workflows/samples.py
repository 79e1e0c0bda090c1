"""The workflow of `test`: run a solution on every sample, and show each failure as it is."""

from dataclasses import replace
from typing import NamedTuple

from harness.judging.hints import Symptoms
from harness.judging.judge import Judge
from harness.judging.scoring import Earned
from harness.judging.test_cases import TestGroup
from harness.judging.test_runs import run_cases
from harness.judging.verdicts import TestResult, Verdict
from harness.problems.counterexamples import Counterexample
from harness.problems.parts.known_tests import KnownTests
from harness.problems.problem import Problem
from harness.problems.saved import SAVED_FOLDER
from harness.submissions.failures import Failure, Shown
from harness.submissions.grades import SubmissionResult, TestSummary
from harness.workflows.causes import with_its_cause
from harness.workflows.shrink import shrink_failure


class Trial(NamedTuple):
    result: TestResult
    counterexample: Counterexample | None


def sample_tests(tests: KnownTests) -> TestGroup:
    """The problem's tests, and then the solution's saved counterexamples."""
    root = tests.root or TestGroup("", ())
    saved = [TestGroup(SAVED_FOLDER, tests.saved)] if tests.saved else []
    return replace(root, children=(*root.children, *saved))


def run_samples(problem: Problem, judge: Judge) -> list[Trial]:
    trials, results = [], list(run_cases(judge, sample_tests(problem.tests).cases()))
    symptoms = Symptoms(each for each in results if each.failed)
    for result in results:
        outcome = None
        if result.failed:
            outcome = shrink_failure(problem, judge, result, 0, symptoms=symptoms)
        if outcome and outcome.interrupted:
            raise KeyboardInterrupt
        if outcome and outcome.verdict:
            result = replace(result, verdict=outcome.verdict)
        trials.append(Trial(result, outcome.counterexample if outcome else None))
    return trials


def as_submission(problem: Problem, judge: Judge, trials: list[Trial]) -> SubmissionResult:
    groups = {case.name: g.name for g in sample_tests(problem.tests).groups for case in g.cases()}
    tests = tuple(TestSummary.of(result, groups[result.case.name]) for result, _ in trials)
    source, note = judge.program.source, judge.program.note
    failed = [each for each in trials if each.result.failed]
    failed.sort(key=lambda each: each.result.verdict is Verdict.DIFF)
    failure, example = failed[0] if failed else (None, None)
    verdict, message = (failure.verdict, failure.message) if failure else (Verdict.AC, None)
    language = source.language.name
    if not any(result.is_judged for result, _ in trials):
        return SubmissionResult(language, None, "No answers were compared.", note, tests)
    failures = (Failure(verdict, examples={Shown.ALL: example.clipped()}),) if example else ()
    whole = SubmissionResult(language, verdict, message, note, tests, failures, source.entry)
    whole = replace(whole, warnings=tuple(judge.program.warnings))
    if failure:
        whole = with_its_cause(whole, judge, failure, [result.case for result, _ in trials])
    earned = {result.case.name: Earned.of(result) for result, _ in trials}
    return whole.with_points(problem.tests.root, earned) if problem.tests.root else whole
