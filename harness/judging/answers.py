"""Noticing that most of a test set's answers are the same."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from harness.judging.test_cases import TestCase

_FEWEST_TESTS, _LOPSIDED_SHARE, _SHOWN_BYTES = 8, 0.7, 40


class CommonAnswer(NamedTuple):
    answer: bytes
    times: int
    tests: int

    def __str__(self) -> str:
        shown = self.answer[:_SHOWN_BYTES].decode(errors="backslashreplace")
        return f"{self.times} of {self.tests} are `{shown}`"


def plain_answer(case: TestCase) -> bytes:
    return b" ".join(case.answer.split())


def lopsided_answers(cases: Iterable[TestCase]) -> CommonAnswer | None:
    """The answer that most tests share, or None. A program that always prints it passes those."""
    answers = Counter(filter(None, map(plain_answer, cases)))
    for answer, times in answers.most_common(1):
        if answers.total() >= _FEWEST_TESTS and times > _LOPSIDED_SHARE * answers.total():
            return CommonAnswer(answer, times, answers.total())
    return None
