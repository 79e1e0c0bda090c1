"""How much to put into the next launch."""

import math
from dataclasses import dataclass

from harness.judging.verdicts import TestResult

_SHARE_OF_LIMIT = 0.4
_FASTEST_GROWTH = 8


@dataclass
class Pace:
    """Launches start small and grow with the solution's measured speed.

    Both units and bytes are bounded, since a solution's time may go with either.
    """

    cpu_limit: float
    count: float = 16
    size: float = 512
    ceiling: float = math.inf
    start_up: float = math.inf
    """The quickest run so far: the cost of a launch, whatever it holds."""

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
