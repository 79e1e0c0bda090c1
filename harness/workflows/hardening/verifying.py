"""Showing, on the problem as it is now stored, that the new tests do their job."""

from collections.abc import Iterator, Mapping

from harness.errors import JudgeError
from harness.execution.workers.pool import ahead, available_cores
from harness.judging.test_cases import TestCase
from harness.problems.problem import Problem
from harness.workflows.hardening.candidates import Candidate
from harness.workflows.hardening.results import Hardening


def verify(problem: Problem, hardening: Hardening, catches: Mapping[str, list[str]]) -> list[str]:
    """Run the stored new tests, and return the names of proven programs that still pass.

    `catches` gives the programs that each new test should catch, by the test's name. Raises
    JudgeError if an accepted solution fails a new test.
    """
    assert problem.tests.root
    stored = {case.name: case for case in problem.tests.cases()}
    if lost := catches.keys() - stored.keys():
        raise JudgeError(f"the new test {min(lost)} is not read as a test, so none is kept")
    for name in catches:
        problem.inputs.valid_text(name, stored[name].input)

    def failed(candidate: Candidate, names: list[str]) -> Iterator[TestCase]:
        judge = candidate.judge(problem.judging)
        return (stored[name] for name in names if judge.decide(stored[name]).failed)

    for solution in hardening.jury:
        if case := next(failed(solution, list(catches)), None):
            raise JudgeError(f"{solution.name} fails the new test {case.name}, so none is kept")

    def is_caught(candidate: Candidate) -> bool:
        return any(failed(candidate, [n for n in catches if candidate.name in catches[n]]))

    proven = [each.candidate for each in hardening.proven]
    caught = ahead(is_caught, proven, available_cores())
    return [each.name for each, fails in zip(proven, caught, strict=True) if not fails]
