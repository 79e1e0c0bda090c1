"""The failures that self-checks have shown, put to what the rest of a search knows."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from harness.inputs.parts import whole
from harness.judging.judge import Judge
from harness.judging.self_checks.undefined import SanitizersAreSilent
from harness.judging.test_cases import TestCase
from harness.judging.tools import ToolError
from harness.judging.verdicts import TestResult, Verdict
from harness.problems.problem import Problem
from harness.search.loop import Search
from harness.search.rounds import Failure
from harness.workflows.outcomes import Outcome

_EXCUSING_INPUTS, _LARGEST_SAMPLE_BYTES = 30, 10_000

Shrinking = Callable[[Failure, Judge], Outcome]


def proof_on_a_test(judge: Judge, tests: Iterable[TestCase]) -> TestResult | None:
    """The first failure that a self-check shows on a small test that the solution passes."""
    small = (case for case in tests if len(case.input) <= _LARGEST_SAMPLE_BYTES)
    results = (judge.once(replace(case, is_self_checked=True)) for case in small)
    return next((each for each in results if each.self_check), None) if judge.self_checks else None


def outcome_of_proofs(
    problem: Problem, judge: Judge, search: Search, shrunk: Shrinking
) -> Outcome | None:
    """The smallest failure that a self-check found in a search and that still
    holds, shrunk, or None.
    """
    right = sorted((made.text for made in search.corpus.inputs()), key=len, reverse=True)
    judge = _excusing(
        judge, filter(None, [*search.tally.large_compared, *right[:_EXCUSING_INPUTS]])
    )
    for proof in sorted(search.tally.proofs, key=lambda each: len(each.result.case.input)):
        case = proof.result.case
        result = judge.decide((case.has_answer and _answered(problem, case)) or case)
        if result.verdict in (Verdict.AC, Verdict.DIFF):
            continue
        outcome = shrunk(Failure(result, proof.recipe), judge)
        assert outcome.case
        # The reference may be able to answer what is left, and then has the last word.
        if outcome.interrupted or case.has_answer:
            return outcome
        if not (answered := _answered(problem, outcome.case)):
            return outcome
        if (result := judge.decide(answered)).verdict not in (Verdict.AC, Verdict.DIFF):
            return shrunk(Failure(result), judge)
    return None


def _excusing(judge: Judge, right: Iterable[bytes]) -> Judge:
    """The judge, set to forgive each overflow that also occurs on these rightly answered inputs."""
    cases = tuple(TestCase(text, b"", has_answer=False) for text in right)
    checks = (
        replace(each, right_cases=(*each.right_cases, *cases))
        if isinstance(each, SanitizersAreSilent)
        else each
        for each in judge.self_checks or ()
    )
    return replace(judge, self_checks=tuple(checks))


def _answered(problem: Problem, case: TestCase) -> TestCase | None:
    """The test case with the answer of a launch of the reference, or None if that has none."""
    try:
        fresh = whole(problem.read("the counterexample", case.input, problem.reference_seconds))
    except ToolError:
        return None
    return replace(fresh, hash_seed=case.hash_seed, is_self_checked=True)
