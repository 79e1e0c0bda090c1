"""The one loop: hand out rounds, and merge what they show into the corpus and the objective."""

from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from random import Random
from typing import Protocol

from harness.execution.run import clock
from harness.execution.workers.pool import Pool, Workers, local_pool
from harness.inputs.requests import Strategy
from harness.search.corpus import Corpus
from harness.search.rounds import Report, Round, Targets
from harness.search.schedule import Schedule, Share
from harness.search.tally import Tally
from harness.search.worker import Worker

_OPENING_SECONDS, _LAG, _PARENTS_PER_ROUND = 0.4, 8, 4


class Objective(Protocol):
    """What a search is for: which solutions it still runs, and when it stops."""

    @property
    def shares(self) -> Mapping[Strategy, Share]:
        """The strategies to use, if the generator has them."""

    def targets(self) -> Targets:
        """The solutions to run in the next round. When there are none, the search ends."""

    def add(self, round: Round, report: Report) -> None: ...

    def needs(self, round: Round) -> bool:
        """True if a round that has begun could still change the result."""


class Search:
    """One search, as the process that hands out the rounds sees it.

    A round's parents come from the corpus as it was a fixed number of rounds earlier. So they do
    not depend on which worker was the quicker.
    """

    def __init__(self, worker: Worker, objective: Objective, corpus: Corpus) -> None:
        self.worker, self.objective, self.corpus, self.tally = worker, objective, corpus, Tally()
        generator = worker.generator
        shares = {
            strategy: share._replace(rounds=share.rounds * generator.weight_of(strategy))
            for strategy, share in objective.shares.items()
            if strategy in generator.strategies
        }
        self._heavy = [each for each in shares if each.is_large and generator.has_huge_inputs]
        self._schedule = Schedule(shares, self._heavy)
        self._index = 0
        self._running: dict[int, Round] = {}
        self._unmerged: deque[int] = deque()
        self._reports: dict[int, Report] = {}
        self._pauses: Callable[[], bool] = bool

    def run(
        self,
        workers: Workers | None = None,
        progress: Callable[[], object] = tuple,
        pauses: Callable[[], bool] = bool,
    ) -> None:
        """Search until the objective is met, the time is up, or `pauses` gives True.

        With no `workers`, the search is in this process. A second call goes on after a pause.
        """
        self._pauses = pauses
        here = partial(local_pool, 1)
        # Most mistakes show sooner than workers can start, and those then start warm.
        self._run_on(here, progress, is_opening=bool(workers))
        if workers and self._goes_on():
            self._run_on(workers, progress, is_opening=False)

    def _run_on(self, workers: Workers, progress: Callable[[], object], is_opening: bool) -> None:
        with workers(self.worker) as pool:
            for round, future in pool.results(Worker.run, self._rounds(pool, is_opening)):
                del self._running[round.index]
                if self.objective.needs(round) or not future.exception():
                    self._add(round, future.result())
                progress()
                if not self._goes_on() and not any(
                    map(self.objective.needs, self._running.values())
                ):
                    return

    def _goes_on(self) -> bool:
        is_over = self.tally.is_out_of_time or not self.objective.targets()
        return not (is_over or (self._index and self._pauses()))

    def _rounds(self, pool: Pool, is_opening: bool) -> Iterator[Round | None]:
        """Each next round, or None where it has to wait for one that is running."""
        opening_ends = clock.now() + _OPENING_SECONDS
        while self._goes_on():
            is_merged = self._merge(lag=max(_LAG, pool.window()))
            strategy = self._schedule.next_strategy(self._unavailable(pool)) if is_merged else None
            if not strategy:
                if not self._running:
                    return
                yield None
            elif (
                is_opening
                and self._index
                and (strategy in self._heavy or clock.now() > opening_ends)
            ):
                return
            else:
                yield self._begun(strategy)

    def _unavailable(self, pool: Pool) -> Collection[Strategy]:
        """The strategies that cannot start now. Heavy ones get half the workers, and mutation needs
        a corpus.
        """
        heavy = sum(each.is_heavy for each in self._running.values())
        is_full = heavy >= max(1, pool.window() // 2)
        return [
            each
            for each in Strategy
            if (each in self._heavy and is_full) or (each.needs_a_parent and not self.corpus)
        ]

    def _begun(self, strategy: Strategy) -> Round:
        number = self._schedule.begin(strategy)
        rng = Random(f"parents {strategy} {self.worker.seed} {number}")
        count = _PARENTS_PER_ROUND if strategy.needs_a_parent else 0
        parents = tuple(self.corpus.parent(rng) for _ in range(count))
        targets, is_heavy = self.objective.targets(), strategy in self._heavy
        carries = is_heavy and strategy is Strategy.GROWN and number % 2 == 0
        examples = self.corpus.of_one_kind(number // 2) if carries else ()
        round = Round(self._index, strategy, number, targets, parents, is_heavy, examples)
        self._running[round.index] = round
        if not is_heavy:
            self._unmerged.append(round.index)
        self._index += 1
        return round

    def _add(self, round: Round, report: Report) -> None:
        self._schedule.charge(round.strategy, report.seconds)
        self.tally.add(round, report)
        self.objective.add(round, report)
        if not round.is_heavy:
            self._reports[round.index] = report

    def _merge(self, lag: int) -> bool:
        """Add what finished rounds have found to the corpus, all but the latest `lag` of them.

        Returns False if one of those rounds is still running.
        """
        while len(self._unmerged) >= lag:
            if self._unmerged[0] in self._running:
                return False
            report = self._reports.pop(self._unmerged.popleft(), Report())
            for feature, made in report.examples.items():
                self.corpus.add(feature, made, report.features[feature])
        return True
