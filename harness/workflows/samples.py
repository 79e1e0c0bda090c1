"""One's own solution on its samples: every test is run, and every failure is shown as it is."""

from typing import NamedTuple

from harness.judging.judge import Judge
from harness.judging.scoring import Earned
from harness.judging.verdicts import TestResult, Verdict
from harness.problems.counterexamples import Counterexample
from harness.problems.problem import Problem
from harness.submissions.grades import SubmissionResult, TestSummary
from harness.workflows.shrink import shrink_failure


class Trial(NamedTuple):
    result: TestResult
    counterexample: Counterexample | None


def run_samples(problem: Problem, judge: Judge) -> list[Trial]:
    assert problem.tests
    trials = []
    for result in map(judge.decide, problem.tests.cases()):
        outcome = shrink_failure(problem, judge, result, 0) if result.failed else None
        if outcome and outcome.interrupted:
            raise KeyboardInterrupt
        trials.append(Trial(result, outcome.counterexample if outcome else None))
    return trials


def as_submission(problem: Problem, judge: Judge, trials: list[Trial]) -> SubmissionResult:
    assert problem.tests
    groups = {case.name: group.name for group in problem.tests.groups for case in group.cases()}
    tests = tuple(TestSummary.of(result, groups[result.case.name]) for result, _ in trials)
    source, note = judge.program.source, judge.program.note
    failure, example = next((each for each in trials if each.result.failed), (None, None))
    verdict, message = (failure.verdict, failure.message) if failure else (Verdict.AC, None)
    language = source.language.name
    if not any(result.is_judged for result, _ in trials):
        return SubmissionResult(language, None, "No answers were compared.", note, tests)
    example = example and example.clipped()
    whole = SubmissionResult(language, verdict, message, note, tests, example, source.entry)
    return whole.with_points(problem.tests, {r.case.name: Earned.of(r) for r, _ in trials})
