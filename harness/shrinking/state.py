"""Running a failed solution again and again, within a budget."""

import math

from harness.execution.run import clock
from harness.inputs.parts import Recipe
from harness.judging.judge import Judge
from harness.judging.verdicts import TestCase, TestResult, Verdict

# In multiples of the time limit. A hang shows under a short limit. What is merely slow must be
# shrunk under a long one, with a margin, so that the result fails every time.
SHORT, LONG = 0.2, 1.25
_CONFIRM_WHEN_SMALLER_BY = 8


class OutOfTime(BaseException):
    """Not an Exception, so that it passes through a shrinker that catches those."""


class ShrinkState:
    """The Trial that a problem's shrinker is handed."""

    def __init__(self, judge: Judge, failure: TestResult, recipe: Recipe | None) -> None:
        self.recipe = recipe
        self.best = self.confirmed = failure
        """A time-out under the short limit may be the best, and not yet confirmed."""
        self.method: str | None = None
        self.time_factor = 1.0
        self.deadline = math.inf
        self._judge = judge

    def run(self, case: TestCase) -> TestResult:
        self.check_budget()
        return self._judge.once(case, self.time_factor)

    def check_budget(self) -> None:
        if clock.now() > self.deadline:
            raise OutOfTime

    def keep(self, result: TestResult) -> bool:
        if result.verdict is not self.best.verdict:
            return False
        size, confirmed_size = len(result.case.input), len(self.confirmed.case.input)
        if result.verdict is not Verdict.TLE:
            self.confirmed = result
        elif self.time_factor == SHORT and size * _CONFIRM_WHEN_SMALLER_BY <= confirmed_size:
            return self._keep_if_confirmed(result.case)
        self.best = result
        return True

    def settle(self) -> bool:
        """Confirm the best under the full limit, or go back to the last that was confirmed."""
        if self.best is self.confirmed or self._keep_if_confirmed(self.best.case):
            return True
        self.best, self.method = self.confirmed, None
        return False

    def _keep_if_confirmed(self, case: TestCase) -> bool:
        full = self._judge.once(case, alone=True)
        if full.verdict is not Verdict.TLE:
            self.time_factor = LONG
            return False
        self.best = self.confirmed = full
        return True
