"""What a student may see when the tests are secret."""

from dataclasses import replace

from harness.judging.verdicts import Verdict
from harness.submissions.grades import Grade


def without_tests(grade: Grade) -> Grade:
    """Without anything that quotes a test, or that a program printed while it could read one."""
    result = grade.result
    message = result.message if result.verdict in (Verdict.CE, None) else None
    return replace(grade, result=replace(result, message=message, counterexample=None))
