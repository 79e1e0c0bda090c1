"""Hiding from students what they may not see, such as secret tests."""

from collections.abc import Iterable
from dataclasses import replace

from harness.judging.test_cases import TestCase, TestGroup
from harness.judging.verdicts import Verdict
from harness.problems.counterexamples import Counterexample
from harness.problems.explanations import counted
from harness.submissions.failures import Failure, Shown
from harness.submissions.grades import Grade

_NAMED_IN_A_MESSAGE = 6


def for_the_student(grade: Grade, shown: Shown) -> Grade:
    """The grade with nothing from a hidden test, and none of a checker's words to the teacher."""
    result = grade.result
    failures = tuple(_as_told(each.within(shown)) for each in result.failures)
    is_about_a_run = failures or grade.problems or result.verdict is Verdict.JE
    message = None if is_about_a_run else result.message
    result = replace(result, message=message, failures=failures, behaviour=None)
    problems = {name: for_the_student(each, shown) for name, each in grade.problems.items()}
    return replace(grade, result=result, problems=problems)


def has_more_for_the_teacher(grade: Grade, shown: Shown) -> bool:
    """True if the student's page hides a failed test, or a checker's words to the teacher."""
    failures = [each for part in grade.parts.values() for each in part.result.failures]
    hides_a_test = any(each.has_a_hidden_test(shown) for each in failures)
    examples = (example for each in failures for example in each.examples.values())
    return hides_a_test or any(_notes_for_the_student(e) != e.explanation.notes for e in examples)


def _as_told(failure: Failure) -> Failure:
    examples = {
        shown: replace(
            each,
            method=None,
            explanation=replace(each.explanation, notes=_notes_for_the_student(each)),
        )
        for shown, each in failure.examples.items()
    }
    return replace(failure, examples=examples)


def _notes_for_the_student(example: Counterexample) -> tuple[str, ...]:
    return (example.student_message,) if example.student_message else example.explanation.notes


def who_sees_what(tests: TestGroup, shown: Shown) -> str:
    """A sentence that tells the teacher which tests students can see."""
    visible = [case for case in tests.cases() if shown.includes(case)]
    hidden = [case for case in tests.cases() if not shown.includes(case)]
    if not hidden:
        return (
            "Students can see any test that they fail; --hide-tests leaves them only the samples."
        )
    unseen = f"{counted(len(hidden), 'test')} ({_places(hidden)})"
    if not visible:
        return f"Students can see none of the {unseen}."
    return (
        f"Students can see {counted(len(visible), 'test')} ({_places(visible)}), and not {unseen}."
    )


def _places(cases: Iterable[TestCase]) -> str:
    folders = (case.name.rpartition("/") for case in cases)
    places = list(dict.fromkeys(f"{folder}/" if folder else name for folder, _, name in folders))
    more = ["..."] if places[_NAMED_IN_A_MESSAGE:] else []
    return ", ".join(places[:_NAMED_IN_A_MESSAGE] + more)
