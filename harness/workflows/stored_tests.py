"""The tests that lie beside a solution, which a search tries before any input of its own."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from harness.errors import JudgeError
from harness.execution.run.runs import Run
from harness.inputs.parts import InvalidInputError, whole
from harness.judging.test_cases import TestCase
from harness.judging.tools import ToolError, TooSlowError
from harness.judging.verdicts import TestResult, Verdict
from harness.problems.parts.known_tests import KnownTests
from harness.problems.problem import Problem
from harness.workflows.notes import Note, NoteCode

_LARGEST_FOR_A_BRUTE_FORCE, _REFERENCE_SECONDS = 64 * 1024, 1


def stored_tests(problem: Problem) -> list[TestCase]:
    """The tests that are not secret, and then the saved counterexamples, the smallest first."""
    return [
        *_answered_tests(problem.tests),
        *sorted(problem.tests.saved, key=lambda case: len(case.input)),
    ]


def demand_a_right_reference(problem: Problem) -> None:
    """Raise JudgeError if the reference answers a sample wrongly."""
    if failure := failure_of_the_reference(problem, _answered_tests(problem.tests)):
        tool = problem.jury.reference_tool
        raise JudgeError(
            f"{tool} fails the sample {failure.case.name}, so it cannot judge a solution. "
            f"{failure.message}\nIf several answers are right, give a checker or "
            "--several-answers."
        )


def failure_of_the_reference(
    problem: Problem, stored: Iterable[TestCase], is_strict: bool = False
) -> TestResult | None:
    """The reference's result on the smallest of these tests that it answers wrongly, or None.

    A test on which it crashes or is slow may be more than a brute force was written for, and shows
    nothing. So does one outside the spec, or an output that merely differs, unless `is_strict`.
    """
    if (
        not (problem.jury.reference and problem.jury.reference_tool)
        or problem.judging.is_interactive
    ):
        return None
    is_slow = False
    for case in sorted(stored, key=lambda case: len(case.input)):
        # Once it has been too slow, the larger tests are left out, but no sample is.
        is_large = is_slow or len(case.input) > _LARGEST_FOR_A_BRUTE_FORCE
        if (is_large and not (is_strict and case.is_sample)) or case.files or case.arguments:
            continue
        seconds = problem.reference_seconds if is_strict and case.is_sample else _REFERENCE_SECONDS
        try:
            if is_strict and not problem.jury.reference_limit:
                batch = problem.jury.reference.answered(case.input, seconds)
            else:
                batch = problem.read(case.name, case.input, seconds)
        except (InvalidInputError, ToolError) as error:
            is_slow |= isinstance(error, TooSlowError)
            continue
        result = problem.judging.runner.judged(case, Run.printing(whole(batch).answer))
        if result.verdict is Verdict.WA or (is_strict and result.failed):
            return result
    return None


def invalid_samples(problem: Problem) -> Iterator[Note]:
    """A note on the first sample that the spec rejects, as it may mean that the spec is wrong."""
    for case in _answered_tests(problem.tests) if problem.inputs.parts_of else ():
        try:
            with suppress(ToolError):
                problem.inputs.valid_text(case.name, case.input)
        except InvalidInputError as error:
            text = f"The spec rejects a sample; check that this is meant: {error}"
            yield Note(NoteCode.INVALID_SAMPLE, text)
            return


def _answered_tests(tests: KnownTests) -> list[TestCase]:
    """The answered tests that are not secret, the smallest first."""
    shown = (case for case in tests.cases() if case.has_answer and not case.is_secret)
    return sorted(shown, key=lambda case: len(case.input))
