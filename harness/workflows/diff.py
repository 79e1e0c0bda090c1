"""One input, one verdict."""

from dataclasses import replace

from harness.execution.run.running import Run
from harness.judging.judge import Judge
from harness.judging.test_cases import TestCase
from harness.judging.verdicts import Verdict
from harness.problems.problem import Problem
from harness.workflows.outcomes import Outcome, failed_outcome
from harness.workflows.shrink import shrink_failure


def diff(problem: Problem, judge: Judge, case: TestCase, shrink_seconds: float = 0) -> Outcome:
    """Run the solution and, given time for it, shrink the input on which it fails."""
    if (result := judge.decide(case)).failed:
        outcome = shrink_failure(problem, judge, result, shrink_seconds)
        return replace(outcome, checked=result.compared)
    is_empty = case.has_answer and not case.answer.strip()
    notes = ("The reference printed nothing on this input.",) * is_empty
    return Outcome(Verdict.AC, case.count, notes=notes, compared=case.has_answer)


def diff_saved(problem: Problem, case: TestCase, output: bytes) -> Outcome:
    """Compare output that was saved earlier. Nothing is run."""
    result = problem.runner.judged(case, Run.printing(output))
    outcome = failed_outcome(problem, result) if result.failed else Outcome(Verdict.AC)
    return replace(outcome, checked=case.count)
