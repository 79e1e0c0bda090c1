"""Running a failed solution again and again, within a budget."""

import math
import time

from harness.judging.judge import Judge
from harness.judging.verdicts import Case, Judgement


class OutOfTime(BaseException):
    """Not an Exception, so that it passes through a shrinker that catches those."""


class Retrial:
    """The Trial that a problem's shrinker is handed."""

    def __init__(self, judge: Judge, failure: Judgement) -> None:
        self.best = failure
        self.method: str | None = None
        self.time_factor = 1.0
        self.deadline = math.inf
        self._judge = judge

    def run(self, case: Case) -> Judgement:
        self.check_budget()
        return self._judge.once(case, self.time_factor)

    def check_budget(self) -> None:
        if time.monotonic() > self.deadline:
            raise OutOfTime

    def keep(self, judgement: Judgement) -> bool:
        if same := judgement.verdict is self.best.verdict:
            self.best = judgement
        return same
