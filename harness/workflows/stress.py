"""The search for a counterexample."""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import takewhile

from harness.execution import clock
from harness.execution.pool import Workers, local_pool
from harness.judging.judge import Judge
from harness.judging.verdicts import Judgement, Verdict
from harness.problems.explanations import counted
from harness.problems.protocol import Batch, Problem, Stream
from harness.workflows.outcomes import Outcome, failed_outcome
from harness.workflows.pacing import Pace
from harness.workflows.shrink import shrink_failure

_OPENING_SECONDS = 0.15


@dataclass
class Findings:
    checked: int = 0
    failure: Judgement | None = None
    note: str | None = None
    out_of_time: bool = False
    """By the clock of the worker, which alone knows how long it was kept waiting."""


@dataclass
class Tally:
    """Keeps the failure in the lowest-numbered stretch, whichever worker is the quicker."""

    found: Findings = field(default_factory=Findings)
    failed_in: float = math.inf
    ended: set[int] = field(default_factory=set)

    def add(self, number: int, future: "Future[Findings]") -> None:
        self.ended.add(number)
        if number < self.failed_in:
            part, found = future.result(), self.found
            found.checked += part.checked
            found.note = part.note or found.note
            found.out_of_time |= part.out_of_time
            if part.failure:
                self.failed_in, found.failure = number, part.failure

    @property
    def is_settled(self) -> bool:
        return self.failed_in < math.inf and self.ended.issuperset(range(int(self.failed_in)))


@dataclass(frozen=True)
class Search:
    """Each worker has a copy, and so a pace of its own."""

    problem: Problem
    stream: Stream
    judge: Judge
    seed: int
    deadline: float
    pace: Pace

    def stretch(self, number: int) -> Findings:
        found = Findings()
        for batch in self.stream.stretch(self.seed, number):
            self._run(batch, found)
            if found.failure or self.is_over():
                break
        return replace(found, out_of_time=self.is_over())

    def is_over(self) -> bool:
        return clock.now() > self.deadline

    def _run(self, batch: Batch, found: Findings) -> None:
        most, pace = self.problem.most_per_input, self.pace
        position = suspect_until = 0
        while position < len(batch):
            suspect = position < suspect_until
            count = min(int(pace.count), most) if suspect else int(pace.count)
            case = batch.take(position, count, pace.size)
            judgement = self.judge.once(case) if case.count > most else self.judge.decide(case)
            if not judgement.failed:
                pace.passed(judgement)
                # A failure may need two neighbours, so the inputs of a suspect stretch overlap.
                overlap = case.count > 1 and position + case.count < suspect_until
                position += case.count - overlap
                found.checked += case.count - overlap
            elif case.count <= most:
                found.checked += judgement.compared
                found.failure = judgement
                return
            else:
                suspect_until = position + case.count
                pace.lower_ceiling(max(most, case.count // 2))
                found.note = self._too_many(judgement)
            if position >= suspect_until and self.is_over():
                return

    def _too_many(self, failure: Judgement) -> str:
        units = counted(failure.case.count, self.problem.unit)
        return (
            f"One input of {units} gave {failure.verdict}. That does not count: a judge's file "
            f"holds at most {self.problem.most_per_input}, and at that size they all pass."
        )


def stress(
    problem: Problem,
    stream: Stream,
    judge: Judge,
    workers: Workers,
    *,
    seed: int,
    seconds: float,
    shrink_seconds: float,
    progress: Callable[[Findings], None],
) -> Outcome:
    search = Search(problem, stream, judge, seed, clock.now() + seconds, Pace(judge.cpu_limit))
    found, schedule = Findings(), stream.schedule()
    tally = Tally(found)
    try:
        # Most mistakes show sooner than workers can start, and those then start warm.
        _search(search, _opening(schedule), partial(local_pool, 1), tally, progress)
        if not tally.is_settled and not found.out_of_time:
            _search(search, schedule, workers, tally, progress)
    except KeyboardInterrupt:
        outcome = Outcome(None, found.checked)
        if found.failure:
            outcome = failed_outcome(problem, found.failure, found.checked, method="not shrunk")
        return replace(outcome, seed=seed, interrupted=True)
    if not found.failure:
        return Outcome(Verdict.AC, found.checked, seed, notes=(found.note,) if found.note else ())
    outcome = shrink_failure(problem, judge, found.failure, shrink_seconds, found.checked)
    return replace(outcome, seed=seed)


def _opening(schedule: Iterator[int]) -> Iterator[int]:
    yield next(schedule)
    until = clock.now() + _OPENING_SECONDS
    while clock.now() < until:
        yield next(schedule)


def _search(
    search: Search,
    numbers: Iterator[int],
    workers: Workers,
    tally: Tally,
    progress: Callable[[Findings], None],
) -> None:
    def is_wanted(number: int) -> bool:
        return number < tally.failed_in and not tally.found.out_of_time

    with workers(search) as pool:
        for number, future in pool.results(Search.stretch, takewhile(is_wanted, numbers)):
            tally.add(number, future)
            progress(tally.found)
            if tally.is_settled:
                return
