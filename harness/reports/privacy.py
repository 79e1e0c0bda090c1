"""What a student may see."""

from dataclasses import replace

from harness.judging.verdicts import Verdict
from harness.submissions.grades import Grade


def for_the_student(grade: Grade, *, hide_tests: bool) -> Grade:
    """Without the checker's words to the teacher, or how a counterexample was shrunk.

    With `hide_tests`, nothing quotes a test other than a sample, nor what a program printed while
    it could read one.
    """
    result = grade.result
    example, message = result.counterexample, result.message
    if hide_tests:
        example = result.failed_sample
    if hide_tests or result.verdict is Verdict.JE:
        message = message if result.verdict in (Verdict.CE, None) else None
    if example:
        told = example.student_message
        explanation = replace(example.explanation, notes=(told,)) if told else example.explanation
        example, message = replace(example, method=None, explanation=explanation), None
    problems = {
        n: for_the_student(each, hide_tests=hide_tests) for n, each in grade.problems.items()
    }
    result = replace(result, message=message, counterexample=example)
    return replace(grade, result=result, problems=problems)
