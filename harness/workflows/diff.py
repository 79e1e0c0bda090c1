"""The workflow of `diff` and `shrink`: judging a solution on one input."""

from contextlib import closing, suppress
from dataclasses import replace

from harness.errors import JudgeError
from harness.execution.run.runs import Run
from harness.execution.servers.executor import Servers
from harness.inputs.parts import InvalidInputError, whole
from harness.judging.judge import Judge
from harness.judging.test_cases import TestCase
from harness.judging.tools import OutsideLimitError, TooSlowError
from harness.judging.verdicts import Verdict
from harness.problems.generated_tests import reference_prints
from harness.problems.problem import Problem
from harness.workflows.evidence import Evidence
from harness.workflows.outcomes import Outcome, failed_outcome
from harness.workflows.shrink import shrink_failure

_REFERENCE_SECONDS = 1


def diff(problem: Problem, judge: Judge, case: TestCase, shrink_seconds: float = 0) -> Outcome:
    """Judge a solution on one test case. Given `shrink_seconds`, also shrink a failing input."""
    case = case if case.has_answer else replace(case, is_self_checked=True)
    if (result := judge.decide(case)).failed:
        with closing(Servers()) as servers:
            outcome = shrink_failure(problem, judge, result, shrink_seconds, executor=servers)
        return replace(outcome, evidence=Evidence(result.compared, problem.inputs.unit))
    _demand_something_compared(problem, case)
    has_compared = case.has_answer or problem.judging.needs_no_answers
    return Outcome(Verdict.AC, Evidence(case.count, problem.inputs.unit, has_compared=has_compared))


def case_for(problem: Problem, name: str, data: bytes) -> TestCase:
    """The test case for an input. One outside --reference-limit has no answer."""
    try:
        return whole(problem.read(name, data))
    except OutsideLimitError as outside:
        return TestCase(outside.input, b"", has_answer=False)


def _demand_something_compared(problem: Problem, case: TestCase) -> None:
    """Raise JudgeError if the answer is empty and the reference never seems to print anything."""
    if case.answer.strip() or not case.has_answer or problem.judging.is_interactive:
        return
    if not reference_prints(problem, seed=1):
        raise JudgeError(
            "the reference printed nothing, so no answers were compared. "
            "It must print to standard output, and not to a file."
        )


def case_to_shrink(problem: Problem, judge: Judge, name: str, data: bytes) -> TestCase:
    """The test case for an input or, if the reference is too slow for it, for a part that also
    fails.
    """
    try:
        return whole(
            problem.read(name, data, _REFERENCE_SECONDS if problem.inputs.parts_of else None)
        )
    except (TooSlowError, OutsideLimitError):
        if not problem.inputs.parts_of:
            raise
    unanswered = TestCase(problem.inputs.valid_text(name, data), b"", has_answer=False)
    with suppress(TooSlowError):
        for text in problem.inputs.parts_of(unanswered.input):
            with suppress(InvalidInputError, OutsideLimitError):
                if judge.decide(case := whole(problem.read(name, text, _REFERENCE_SECONDS))).failed:
                    return case
    return unanswered if judge.decide(unanswered).crashed else case_for(problem, name, data)


def diff_saved(problem: Problem, case: TestCase, output: bytes) -> Outcome:
    """Judge an output that was saved earlier. No solution is run."""
    result = problem.judging.runner.judged(case, Run.printing(output))
    evidence = Evidence(case.count, problem.inputs.unit, has_compared=case.has_answer)
    if result.failed:
        return replace(failed_outcome(problem.inputs, result), evidence=evidence)
    _demand_something_compared(problem, case)
    return Outcome(Verdict.AC, evidence)
