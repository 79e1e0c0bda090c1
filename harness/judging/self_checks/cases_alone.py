"""The self-check for state that one test case leaves to the next."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from harness.execution.executors import LAUNCHES, Executor
from harness.judging.judge import Examination, Judge
from harness.judging.self_checks.outputs import contradict
from harness.judging.test_cases import TestCase
from harness.judging.verdicts import OtherOutput, TestResult, Verdict

_MOST_BYTES = 20_000
_FIRST_CASE = re.compile(rb"\A(\D*)1(?=\D)")
_STATE_IS_LEFT = (
    "Test case {} gets another answer when it is alone in the input, so one of the two is wrong. "
    "Look for state that is not reset between test cases, or for input that is left unread."
)


@dataclass(frozen=True)
class CasesAreIndependent:
    """The check that each test case gets the same answer among others as when it is alone."""

    split: Callable[[bytes], Sequence[bytes]]
    """A function that gives each test case of an input as a valid input of its own."""
    plain_judge: Judge
    samples: Sequence[TestCase]
    name = "cases"
    is_ready = True

    def examine(self, judge: Judge, plain: TestResult, executor: Executor) -> Examination:
        if plain.case.has_answer or len(plain.case.input) > _MOST_BYTES or not self._holds:
            return Examination()
        failure = self._failure(judge, plain, executor)
        if failure and not executor.screens:  # A program that draws at random shows nothing.
            again = self._failure(judge, judge.once(plain.case), executor)
            is_steady = again and (again.other, again.run.stdout) == (
                failure.other,
                failure.run.stdout,
            )
            return Examination(failure if is_steady else None)
        return Examination(failure)

    @cached_property
    def _holds(self) -> bool:
        """False if even a right output breaks this check, as one with a heading does."""
        results = map(self.plain_judge.once, self.samples)
        passed = (each for each in results if not each.failed)
        return not any(self._failure(self.plain_judge, each, LAUNCHES) for each in passed)

    def _failure(self, judge: Judge, plain: TestResult, executor: Executor) -> TestResult | None:
        if len(inputs := self.split(plain.case.input)) < 2:
            return None
        cases = [replace(plain.case, input=each, answer=b"", has_answer=False) for each in inputs]
        judge.run_ahead(inputs, executor)
        alone = [judge.once(case, executor=executor) for case in cases]
        if crash := next((each for each in alone if each.failed), None):
            return crash if crash.verdict is Verdict.RTE else None
        lines, own_lines = _lines(plain.run.stdout), [_lines(each.run.stdout) for each in alone]
        if len(lines) != sum(map(len, own_lines)):  # A heading or a blank answer may be the cause.
            return None
        for number, (case, own) in enumerate(zip(cases, own_lines, strict=True), 1):
            among, lines = b"".join(lines[: len(own)]), lines[len(own) :]
            if all(contradict(judge, case, among, e) for e in _as_case(number, b"".join(own))):
                other = OtherOutput(f"got for case {number} alone", alone[number - 1].run.stdout)
                message = _STATE_IS_LEFT.format(number)
                return replace(plain, verdict=Verdict.WA, message=message, other=other)
        return None


def _lines(output: bytes) -> list[bytes]:
    return [line + b"\n" for line in output.splitlines() if line.strip()]


def _as_case(number: int, output: bytes) -> list[bytes]:
    """The forms that a lone case's output may take in a later place: Case #1 becomes Case #3."""
    is_numbered = output.strip() != b"1" and _FIRST_CASE.match(output)
    return [output, _FIRST_CASE.sub(rb"\g<1>%d" % number, output)] if is_numbered else [output]
