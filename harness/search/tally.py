"""What all the rounds of a search show together."""

from collections import Counter
from dataclasses import dataclass, field

from harness.files import token_count
from harness.inputs.parts import Generated, InputSpace
from harness.inputs.requests import Strategy
from harness.judging.sanitizer_reports import Diagnosis
from harness.judging.verdicts import TestResult
from harness.search.rounds import Counts, Failure, Report, Round, SizesSeen

_MOST_POSTPONED, _MOST_LARGE, _SHORT_BYTES, _BITS = 16, 4, 200, 2**25


class DistinctCount:
    """A count of distinct hashes in constant memory. It may be low by one in thousands,
    never high.
    """

    def __init__(self) -> None:
        self.count, self._seen = 0, bytearray(_BITS // 8)

    def add(self, hashed: int) -> None:
        place, bit = divmod(hashed % _BITS, 8)
        if not self._seen[place] >> bit & 1:
            self._seen[place] |= 1 << bit
            self.count += 1


@dataclass
class Tally:
    counts: Counts = field(default_factory=Counts)
    distinct: DistinctCount = field(default_factory=DistinctCount)
    sizes: SizesSeen = field(default_factory=SizesSeen)
    out_of_reach: set[str] = field(default_factory=set)
    """The sizes that the generator was asked to bring to their bounds, and could not."""
    large_compared: list[bytes] = field(default_factory=list)
    """The largest compared input of each of a few rounds, the largest first."""
    _most_packed_tokens: int = 0
    postponed: list[Generated] = field(default_factory=list)
    proofs: list[Failure] = field(default_factory=list)
    self_checked: Counter[str] = field(default_factory=Counter)
    remarks: dict[tuple[str, int], Diagnosis] = field(default_factory=dict)
    too_many: TestResult | None = None
    crashes_the_reference: bytes = b""
    """The smallest valid input on which the reference has crashed."""
    is_out_of_time: bool = False
    _ended: dict[Strategy, int] = field(default_factory=dict)
    _first_incomplete: dict[Strategy, int] = field(default_factory=dict)

    def add(self, round: Round, report: Report) -> None:
        self.counts.add(report.counts)
        self.sizes.add(report.sizes)
        for hashed in report.inputs:
            self.distinct.add(hashed)
        large = sorted([*self.large_compared, report.largest_compared], key=len, reverse=True)
        self.large_compared = large[:_MOST_LARGE]
        self._most_packed_tokens = max(self._most_packed_tokens, report.most_tokens)
        if report.postponed:
            self.postponed = sorted(self.postponed + report.postponed, key=_urgency)
            del self.postponed[_MOST_POSTPONED:]
        self.proofs += report.proofs
        self.self_checked += report.self_checked
        self.remarks = report.remarks | self.remarks
        self.too_many = report.too_many or self.too_many
        crashes = filter(None, [self.crashes_the_reference, report.crashes_the_reference])
        self.crashes_the_reference = min(crashes, key=len, default=b"")
        self.is_out_of_time |= report.is_out_of_time
        strategy = round.strategy
        self._ended[strategy] = self._ended.get(strategy, 0) + 1
        if not report.is_complete:
            first = self._first_incomplete.get(strategy, round.number)
            self._first_incomplete[strategy] = min(first, round.number)

    @property
    def is_repetitive(self) -> bool:
        """True if most of the generator's inputs had been tested already."""
        return self.counts.repeats > 2 * (self.distinct.count or self.counts.compared)

    def short_of_bounds(self, space: InputSpace | None, share: float) -> list[str]:
        """The sizes that no input has yet brought to this share of their bounds."""
        if not space or self.sizes.is_near_the_limit:
            return []
        return space.short_of_bounds(self.sizes.run, share)

    def most_tokens(self) -> int:
        """The number of tokens in the largest input whose answers were compared."""
        return max([self._most_packed_tokens, *map(token_count, self.large_compared[:1])])

    def rounds_ended(self, strategy: Strategy) -> int:
        return self._ended.get(strategy, 0)

    def rounds_completed(self, strategy: Strategy) -> int:
        """The number of a strategy's first rounds that ran to their end."""
        return self._first_incomplete.get(strategy, self.rounds_ended(strategy))


def _urgency(made: Generated) -> tuple[bool, int]:
    """The sort key of postponed inputs: those at the bounds first, and of those the smallest.

    Short inputs keep their order, since the first has the highest values, and so the most digits.
    """
    return not made.is_largest, max(len(made.text), _SHORT_BYTES)
