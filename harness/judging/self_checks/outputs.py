"""Comparing two outputs of one solution, of which at most one can be right."""

from dataclasses import replace

from harness.execution.run.runs import Run
from harness.judging.judge import Judge
from harness.judging.test_cases import TestCase
from harness.judging.tools import ToolError
from harness.judging.verdicts import Verdict


def contradict(judge: Judge, case: TestCase, one: bytes, other: bytes) -> bool:
    """True if the problem's checker rejects one output, when it is given the other as the answer.

    So outputs within the tolerance agree, and so do any two where several answers may be right.
    """
    if one.split() == other.split():
        return False
    as_answered = replace(case, answer=other, has_answer=True, is_answered_by_reference=False)
    try:
        return judge.runner.judged(as_answered, Run.printing(one)).verdict is Verdict.WA
    except ToolError:  # A checker may refuse an answer that is worse than the output.
        return False
