"""One round of the search, as a worker runs it: make each input, and hand it to the tester."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Protocol, TypeGuard, TypeVar

from harness.execution.executors import Executor
from harness.execution.run import clock
from harness.inputs.parts import Batch, Generated, Generator
from harness.inputs.requests import INPUTS_PER_ROUND, Request, SourceHints, Strategy
from harness.search.corpus import Parent
from harness.search.rounds import Report, Round
from harness.search.signals import Feature

_MOST_ROUND_SECONDS, _MOST_GROWN_BYTES = 0.5, 50_000
_MOST_BATCHED_BYTES, _SECONDS_TO_FILL_A_BATCH = 4000, 0.01
_GRACE_SECONDS = 1
"""The time past the deadline for which an input that was begun may still be made and answered."""
_LEAST_INPUT_SECONDS, _SHARE_FOR_ONE_INPUT = 4, 0.6
_Made = TypeVar("_Made", bound=Generated | Batch | None)


class Tester(Protocol):
    """The part of a search that runs programs on one input."""

    def test(self, made: Generated | Batch, round: Round, report: Report) -> tuple[Feature, ...]:
        """Test an input, enter the results in the report, and return the input's features."""

    def expect(self, inputs: Sequence[Generated], round: Round) -> None:
        """Learn of small inputs that will be tested next, so as to run them as one batch."""
        return


@dataclass
class Worker:
    """The runner of rounds. Each process has a copy, with its own servers and memory of inputs."""

    generator: Generator
    tester: Tester
    seed: int
    deadline: float
    executor: Executor
    hints: SourceHints = SourceHints()

    def __post_init__(self) -> None:
        self.seconds = self.deadline - clock.now()
        """The length of the whole search."""

    def run(self, round: Round) -> Report:
        began, report = clock.now(), Report()
        request = Request(round.strategy, self.seed, round.number, self.hints, self.executor)
        # A slow round ends early, so that the other strategies get their turns.
        until = min(self.deadline, began + _MOST_ROUND_SECONDS)
        longest = max(_LEAST_INPUT_SECONDS, _SHARE_FOR_ONE_INPUT * self.seconds)
        is_cut_short = True
        with clock.deadline(min(self.deadline + _GRACE_SECONDS, began + longest)):
            if round.examples:
                self._test_all(
                    islice(self.generator.enlarged(round.examples, request), 2),
                    round,
                    report,
                    until,
                )
            elif round.strategy.needs_a_parent:
                self._mutate(request, round, report, until)
            else:
                self._test_all(self.generator.generate(request), round, report, until)
            is_cut_short = False
        report.is_complete &= not is_cut_short
        report.seconds, report.is_out_of_time = clock.now() - began, clock.now() > self.deadline
        return report

    def _test_all(
        self, inputs: Iterable[Generated | Batch | None], round: Round, report: Report, until: float
    ) -> None:
        for made in self._announced(inputs, round):
            if made is None:
                report.counts.cut_off += 1
            else:
                self._test(made, round, report)
            if _is_over(round, report, until):
                report.is_complete &= not isinstance(made, Generated)
                return

    def _announced(self, inputs: Iterable[_Made], round: Round) -> Iterator[_Made]:
        """Yield the same inputs, and tell the tester of the next small ones so that
        it can batch them.
        """
        remaining = iter(inputs)
        while batch := _next_batch(remaining):
            if len(small := [each for each in batch if _is_small(each)]) > 1:
                self.tester.expect(small, round)
            yield from batch

    def _mutate(self, request: Request, round: Round, report: Report, until: float) -> None:
        """Test mutations of each parent. A child that is as promising becomes the next parent."""
        is_growing, parents = round.strategy is Strategy.GROWN, list(round.parents)
        for _ in range(1 if is_growing else INPUTS_PER_ROUND // len(parents)):
            children = (self.generator.mutate(each.made, request) for each in parents)
            for place, child in enumerate(self._announced(children, round)):
                features = self._test(child, round, report) if child else ()
                kept = (each for each in features if parents[place].feature.is_kept_by([each]))
                if child and (feature := next(kept, None)):
                    parents[place] = Parent(feature, child)
                is_enough = is_growing and child and len(child.text) > _MOST_GROWN_BYTES
                if is_enough or _is_over(round, report, until):
                    return

    def _test(self, made: Generated | Batch, round: Round, report: Report) -> tuple[Feature, ...]:
        features = self.tester.test(made, round, report)
        if isinstance(made, Generated):
            report.features.update(features)
            report.examples.update(dict.fromkeys(features, made))
        return features


def _next_batch(inputs: Iterator[_Made]) -> list[_Made]:
    """The next inputs, up to the first that is large or that comes late."""
    batch, until = [], clock.now() + _SECONDS_TO_FILL_A_BATCH
    for made in inputs:
        batch.append(made)
        if (made is not None and not _is_small(made)) or clock.now() > until:
            break
    return batch


def _is_small(made: object) -> TypeGuard[Generated]:
    return isinstance(made, Generated) and len(made.text) <= _MOST_BATCHED_BYTES


def _is_over(round: Round, report: Report, until: float) -> bool:
    return len(report.failures) == len(round.targets) or clock.now() > until
