"""Which inputs of a search also go through the self-checks, most of which cost many plain runs."""

from collections import Counter, defaultdict

from harness.execution.executors import Executor
from harness.execution.run import clock
from harness.inputs.parts import Generated
from harness.inputs.requests import Strategy
from harness.judging.judge import Judge, SelfCheck
from harness.judging.verdicts import TestResult
from harness.search.rounds import Report, Round

_SHARE_WITH_ANSWERS, _SHARE_WITHOUT = 0.12, 1.5
"""The time that each self-check gets for a kind of input, against all else spent on that kind."""
_MOST_FALSE_ALARMS = 40


class SelfChecking:
    """The self-checks of one solution in one worker, and the time that each has had."""

    def __init__(self, judge: Judge, has_answers: bool) -> None:
        self._judge, self._has_answers = judge, has_answers
        self._share = _SHARE_WITH_ANSWERS if has_answers else _SHARE_WITHOUT
        self._credit: dict[tuple[str, Strategy], float] = defaultdict(float)
        self._false_alarms: Counter[str] = Counter()
        self._ready: set[str] = set()
        self._reported: set[tuple[str, int]] = set()
        """The check and the line of each failure so far. A search may go on past them."""
        self._round, self._last_end = -1, 0.0

    def failure(
        self, made: Generated, plain: TestResult, executor: Executor, round: Round, report: Report
    ) -> TestResult | None:
        """The confirmed failure of the first check that is due and finds one, or None."""
        # Only a self-check can judge a large input with no answer, so that waits for a build.
        is_urgent = made.is_largest and not plain.case.has_answer
        earned = self._share * self._seconds_since_the_last(round)
        for check in self._judge.self_checks or ():
            self._credit[key := (check.name, round.strategy)] += earned
            is_due = self._credit[key] >= 0 and check.name in self._ready
            if (is_urgent or is_due) and self._false_alarms[check.name] < _MOST_FALSE_ALARMS:
                began = clock.now()
                failure = self._examined(check, plain, executor, report)
                self._credit[key] -= clock.now() - began
                if failure:
                    self._last_end = clock.now()
                    return failure
        self._last_end = clock.now()
        return None

    def _seconds_since_the_last(self, round: Round) -> float:
        if round.index == self._round:
            return clock.now() - self._last_end
        self._round = round.index
        waiting = (each for each in self._judge.self_checks or () if each.name not in self._ready)
        self._ready |= {each.name for each in waiting if each.is_ready or not self._has_answers}
        return 0

    @clock.no_deadline()  # A failure that was seen is never dropped.
    def _examined(
        self, check: SelfCheck, plain: TestResult, executor: Executor, report: Report
    ) -> TestResult | None:
        failure, remarks = self._judge.examine(check, plain, executor)
        report.self_checked[check.name] += 1
        report.remarks |= {(each.file, each.line): each for each in remarks}
        if not failure:
            return None
        kind = check.name, failure.diagnosis.line if failure.diagnosis else 0
        if kind in self._reported and self._has_answers:
            return None
        confirmed = self._judge.with_only(check.name).decide(failure.case)
        self._false_alarms[check.name] += not confirmed.failed
        if not confirmed.failed:
            return None
        self._reported.add(kind)
        return confirmed
