"""The end of a search, which makes up for what its rounds have left out.

Rounds may miss a bound of the spec, and they cut a slow reference off. So before the deadline the
search pauses to run an input at each such bound, and to give the reference its whole time limit.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from harness.execution.run import clock
from harness.execution.workers.pool import Workers
from harness.inputs.parts import Generated
from harness.inputs.requests import Request, Strategy
from harness.judging.tools import TooSlowError
from harness.problems.problem import Problem
from harness.search.loop import Search
from harness.search.rounds import Report, Round
from harness.search.testers import SolutionTester

FIRST_LARGEST_ROUNDS = 3
"""The number of rounds at the bounds that every search should have time for."""

_CLOSING_SHARE, _GRACE_SECONDS, _NEAR_A_BOUND = 0.3, 1.5, 0.75
_AFTER_EVERY_ROUND = 2**62


def run_to_the_end(
    search: Search,
    problem: Problem,
    workers: Workers,
    progress: Callable[[], object],
    has_failed: Callable[[], object],
) -> None:
    """Run a search, and near its end aim at the bounds that it missed, unless it `has_failed`."""
    worker, closing = search.worker, _Closing(search, problem)
    reserve = min(_CLOSING_SHARE * worker.seconds, FIRST_LARGEST_ROUNDS * problem.reference_seconds)

    def is_due() -> bool:
        return clock.now() > worker.deadline - reserve and closing.is_needed and not has_failed()

    search.run(workers, progress, is_due)
    if closing.is_needed and not has_failed():
        with clock.deadline(worker.deadline + _GRACE_SECONDS):
            closing.reach_the_bounds(has_failed)
            if not has_failed():
                closing.ask_the_reference_again()
    if clock.now() < worker.deadline:
        search.run(workers, progress)


class _Closing:
    def __init__(self, search: Search, problem: Problem) -> None:
        self._search, self._space = search, problem.inputs.space
        self._worker, self._tally = search.worker, search.tally

    @property
    def is_needed(self) -> bool:
        can_aim = Strategy.LARGEST in self._worker.generator.strategies
        return bool(self._tally.postponed or (can_aim and self._short_sizes))

    @property
    def _short_sizes(self) -> list[str]:
        return self._tally.short_of_bounds(self._space, _NEAR_A_BOUND)

    def reach_the_bounds(self, has_failed: Callable[[], object]) -> None:
        """Test inputs that are made to reach the bound of each size that the search
        has not reached.
        """
        tally, worker = self._tally, self._worker
        for name in self._short_sizes:
            inputs = worker.generator.inputs_toward_bound(name, self._request(0))
            while name in self._short_sizes and not has_failed():
                if not (made := next(inputs, None)):
                    tally.out_of_reach.add(name)
                    break
                with self._round() as (round, report):
                    worker.tester.test(made, round, report)

    def ask_the_reference_again(self) -> None:
        """Retry the large inputs that the reference was too slow for, now with its
        whole time limit.
        """
        tester = self._worker.tester
        if not (self._tally.postponed and isinstance(tester, SolutionTester)):
            return
        with self._round() as (round, report), suppress(TooSlowError):
            for made in self._put_off():
                tester.test_with_full_time(made, round, report)
                if report.failures:
                    break

    def _put_off(self) -> Iterator[Generated]:
        """The large inputs that still lack an answer: those not yet made, then those skipped."""
        generator = self._worker.generator
        if Strategy.LARGEST in generator.strategies:
            for number in range(self._tally.rounds_ended(Strategy.LARGEST), FIRST_LARGEST_ROUNDS):
                inputs = generator.generate(self._request(number))
                yield from (each for each in inputs if isinstance(each, Generated))
        yield from self._tally.postponed

    def _request(self, number: int) -> Request:
        worker = self._worker
        return Request(Strategy.LARGEST, worker.seed, number, worker.hints, worker.executor)

    @contextmanager
    def _round(self) -> Iterator[tuple[Round, Report]]:
        """A round outside the schedule, whose report counts even if the deadline cuts it short."""
        objective = self._search.objective
        round, report = Round(_AFTER_EVERY_ROUND, Strategy.GROWN, 0, objective.targets()), Report()
        try:
            yield round, report
        finally:
            self._tally.add(round, report)
            objective.add(round, report)
