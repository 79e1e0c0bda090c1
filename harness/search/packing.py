"""Packing many independent cases, such as mazes, into the input of each run."""

import math
from dataclasses import dataclass, replace

from harness.execution.run import clock
from harness.files import token_count
from harness.inputs.parts import Batch
from harness.judging.judge import Judge
from harness.judging.verdicts import TestResult
from harness.search.rounds import Failure, Report

_SHARE_OF_LIMIT = 0.4
_FASTEST_GROWTH = 8


@dataclass
class Pace:
    """The size of the next packed input, which starts small and grows with the solution's speed.

    Both mazes and bytes are bounded, since a solution's time may go with either.
    """

    cpu_limit: float
    count: float = 16
    size: float = 512
    ceiling: float = math.inf
    start_up: float = math.inf
    """The quickest run so far, which is taken as the cost of starting the solution."""

    def passed(self, result: TestResult) -> None:
        case, seconds = result.case, max(result.run.cpu_seconds, 1e-4)
        self.start_up = min(self.start_up, seconds)
        room = _SHARE_OF_LIMIT * (self.cpu_limit - self.start_up)
        beyond_start_up = min(2, room / max(seconds - self.start_up, 1e-4))
        growth = max(_SHARE_OF_LIMIT * self.cpu_limit / seconds, beyond_start_up)
        growth = min(growth, _FASTEST_GROWTH)
        count, size = growth * case.count, growth * len(case.input)
        if growth >= 1:  # The run may have been the small remainder of a batch.
            count, size = max(count, self.count), max(size, self.size)
        self.count, self.size = max(1, min(count, self.ceiling)), size

    def lower_ceiling(self, ceiling: int) -> None:
        self.ceiling = ceiling
        self.count = min(self.count, ceiling)


class Packer:
    """A runner of one solution on many mazes, with as many in each input as its speed allows."""

    def __init__(self, judge: Judge, max_units: int, deadline: float) -> None:
        self._judge, self._max_units, self._deadline = judge, max_units, deadline
        self._pace, self._largest = Pace(judge.cpu_limit), 0

    def run(self, batch: Batch, hash_seed: int, target: int, report: Report) -> int:
        """Run the solution on a batch, enter any failure in the report, and return the mazes
        checked.

        A failure on more mazes than the problem allows in one input counts only if it recurs on
        fewer.
        """
        judge, most, pace = self._judge, self._max_units, self._pace
        position = suspect_until = 0
        while position < len(batch):
            suspect = position < suspect_until
            count = min(int(pace.count), most) if suspect else int(pace.count)
            case = replace(batch.take(position, count, pace.size), hash_seed=hash_seed)
            result = judge.once(case) if case.count > most else judge.decide(case)
            if not result.failed:
                pace.passed(result)
                # A failure may need two neighbours, so the inputs of a suspect stretch overlap.
                overlaps = case.count > 1 and position + case.count < suspect_until
                position += case.count - 1 if overlaps else case.count
                if len(case.input) > self._largest:
                    self._largest, report.most_tokens = len(case.input), token_count(case.input)
            elif case.count <= most:
                report.failures[target] = Failure(result)
                return position + result.compared
            else:
                suspect_until = position + case.count
                pace.lower_ceiling(max(most, case.count // 2))
                report.too_many = result
            if position >= suspect_until and clock.now() > self._deadline:
                report.is_complete &= position >= len(batch)
                break
        return position
