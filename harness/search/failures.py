"""The objective of `stress` and `harden`: a failure of each solution."""

from collections.abc import Collection, Iterable

from harness.inputs.requests import Strategy
from harness.judging.verdicts import Verdict
from harness.search.rounds import Failure, Report, Round, Targets, is_passed_over
from harness.search.schedule import Share

_TINY_BYTES, _TINY_TOKEN_BYTES = 40, 2


class FirstFailures:
    """The objective that keeps each solution's failure from the earliest round.

    A failure with one of the `weak` verdicts is set aside while the search looks for another: a
    time-out must not hide a wrong answer, nor a mere difference a certain mistake.
    """

    def __init__(self, solutions: Iterable[int], weak: Collection[Verdict] = ()) -> None:
        self.shares = {
            Strategy.SMALL: Share(3),
            Strategy.VARIED: Share(3),
            Strategy.MUTATED: Share(5),
            Strategy.MEDIUM: Share(2),
            Strategy.PACKED: Share(2),
            Strategy.LARGEST: Share(1, time=0.3),
            Strategy.GROWN: Share(0.5, time=0.1),
        }
        self.failures: dict[int, Failure] = {}
        self.weak_failures: dict[int, dict[Verdict, Failure]] = {each: {} for each in solutions}
        self._weak = weak
        self._found_in: dict[int, Round] = {}

    def targets(self) -> Targets:
        unbroken = (each for each in self.weak_failures if each not in self.failures)
        return {each: frozenset(self.weak_failures[each]) for each in unbroken}

    def add(self, round: Round, report: Report) -> None:
        for target, failure in report.failures.items():
            # On a tiny input a time-out is a hang, which is as telling as any failure.
            is_tiny = round.strategy is Strategy.SMALL or _is_tiny(failure.result.case.input)
            is_hang = is_tiny and failure.result.crashed
            if is_passed_over(failure.result, self._weak) and not is_hang:
                self.set_aside(target, failure)
            elif self._is_earlier(round, target):
                self.failures[target], self._found_in[target] = failure, round

    def set_aside(self, target: int, failure: Failure) -> None:
        self.weak_failures[target].setdefault(failure.result.verdict, failure)

    def needs(self, round: Round) -> bool:
        return any(self._is_earlier(round, target) for target in round.targets)

    def _is_earlier(self, round: Round, target: int) -> bool:
        """True if a failure in this round would come before the one that is known for the solution.

        A failure in a round of huge inputs never replaces a known one.
        """
        if not (known := self._found_in.get(target)):
            return True
        is_before = round.index < known.index
        return is_before and not round.is_heavy


def _is_tiny(text: bytes) -> bool:
    return len(text) <= _TINY_BYTES and all(len(each) <= _TINY_TOKEN_BYTES for each in text.split())
