"""The tests that lie beside a solution, which a search tries before any input of its own."""

from collections.abc import Iterator
from contextlib import suppress

from harness.errors import JudgeError
from harness.execution.run.runs import Run
from harness.inputs.parts import InvalidInputError, whole
from harness.judging.test_cases import TestCase
from harness.judging.tools import ToolError, TooSlowError
from harness.judging.verdicts import Verdict
from harness.problems.problem import Problem
from harness.workflows.notes import Note, NoteCode

_LARGEST_FOR_A_BRUTE_FORCE, _REFERENCE_SECONDS = 64 * 1024, 1


def stored_tests(problem: Problem) -> list[TestCase]:
    """The tests that are not secret, and then the saved counterexamples, the smallest first."""
    return [*_answered_tests(problem), *sorted(problem.saved, key=lambda case: len(case.input))]


def demand_a_right_reference(problem: Problem) -> None:
    """Raise JudgeError if the reference answers a stored test wrongly.

    A test that is outside the spec, or on which it crashes or is slow, may be more than a brute
    force was written for, and shows nothing.
    """
    tool = next((each for each in problem.tools if each.role == "reference"), None)
    if not tool or problem.is_interactive:
        return
    for case in _answered_tests(problem):
        if len(case.input) > _LARGEST_FOR_A_BRUTE_FORCE or case.files or case.arguments:
            continue
        try:
            output = whole(problem.read(case.name, case.input, _REFERENCE_SECONDS)).answer
        except TooSlowError:
            return  # The rest are larger still.
        except (InvalidInputError, ToolError):
            continue
        if (result := problem.runner.judged(case, Run.printing(output))).verdict is Verdict.WA:
            raise JudgeError(
                f"{tool} fails the sample {case.name}, so it cannot judge a solution. "
                f"{result.message}\nIf several answers are right, give a checker or "
                "--several-answers."
            )


def invalid_samples(problem: Problem) -> Iterator[Note]:
    """A note on the first sample that the spec rejects, as it may mean that the spec is wrong."""
    for case in _answered_tests(problem) if problem.parts_of else ():
        try:
            with suppress(ToolError):
                problem.valid_text(case.name, case.input)
        except InvalidInputError as error:
            text = f"The spec rejects a sample; check that this is meant: {error}"
            yield Note(NoteCode.INVALID_SAMPLE, text)
            return


def _answered_tests(problem: Problem) -> list[TestCase]:
    """The answered tests that are not secret, the smallest first."""
    cases = problem.tests.cases() if problem.tests else ()
    shown = (case for case in cases if case.has_answer and not case.is_secret)
    return sorted(shown, key=lambda case: len(case.input))
