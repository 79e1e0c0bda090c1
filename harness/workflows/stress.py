"""The search for a counterexample."""

import math
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice, takewhile

from harness.errors import JudgeError
from harness.execution.run import clock
from harness.execution.run.serving import screening
from harness.execution.workers.pool import Workers, local_pool
from harness.inputs.parts import Batch, Generated, Generator, Single, whole
from harness.inputs.patience import Patience
from harness.judging.judge import Judge
from harness.judging.test_cases import TestCase
from harness.judging.tools import ToolError
from harness.judging.verdicts import TestResult, Verdict
from harness.problems.explanations import counted
from harness.problems.problem import Problem
from harness.shrinking.state import Recipe
from harness.workflows.outcomes import Outcome, failed_outcome
from harness.workflows.pacing import Pace
from harness.workflows.shrink import shrink_failure

_OPENING_SECONDS, _SECONDS_FOR_THE_LARGEST = 0.4, 0.5
_FEW_INPUTS, _MOST_REMEMBERED, _ORDINARY_EVERY = 50, 2**18, 500


@dataclass(frozen=True)
class Budget:
    search_seconds: float
    shrink_seconds: float


@dataclass
class Findings:
    """What one chunk of the search showed, or all of them together."""

    checked: int = 0
    inputs: set[int] = field(default_factory=set)
    """The hashes of the generated inputs that were checked."""
    test_cases: int = 0
    repeats: int = 0
    skipped: int = 0
    """Inputs for which the reference is too slow."""
    compared: bool = False
    """Whether there was a reference."""
    has_answers: bool = False
    """Whether the reference printed anything."""
    failure: TestResult | None = None
    recipe: Recipe | None = None
    """How the failing input was generated."""
    note: str | None = None
    is_complete: bool = True
    out_of_time: bool = False
    """By the clock of the worker, which alone knows how long it was kept waiting."""


Progress = Callable[[Findings], object]


@dataclass
class Tally:
    """Keeps the failure in the lowest-numbered chunk, whichever worker is the quicker."""

    found: Findings = field(default_factory=Findings)
    distinct: int = 0
    failed_in: float = math.inf
    ended: set[int] = field(default_factory=set)
    completed: set[int] = field(default_factory=set)

    def add(self, number: int, future: "Future[Findings]") -> None:
        self.ended.add(number)
        if number < self.failed_in:
            part, found = future.result(), self.found
            self.completed.update([number] * part.is_complete)
            self.distinct += len(part.inputs - found.inputs)
            if len(found.inputs) < _MOST_REMEMBERED:
                found.inputs |= part.inputs
            found.checked += part.checked
            found.test_cases += part.test_cases
            found.repeats += part.repeats
            found.skipped += part.skipped
            found.compared |= part.compared
            found.has_answers |= part.has_answers
            found.note = part.note or found.note
            found.out_of_time |= part.out_of_time
            if part.failure:
                self.failed_in, found.failure, found.recipe = number, part.failure, part.recipe

    @property
    def is_settled(self) -> bool:
        return self.failed_in < math.inf and self.ended.issuperset(range(int(self.failed_in)))


@dataclass(frozen=True)
class Search:
    """Each worker has a copy, and so its own pace and its own memory of inputs."""

    problem: Problem
    generator: Generator
    judge: Judge
    seed: int
    deadline: float
    pace: Pace
    patience: Patience
    passed: set[int] = field(default_factory=set)
    too_large: set[int] = field(default_factory=set)
    """The sizes of the largest inputs on which the reference has run out of time."""

    def chunk(self, number: int) -> Findings:
        found = Findings()
        inputs = self.generator.chunk(self.seed, number, small=bool(self.patience.skipped))
        for made in iter(partial(_next_by_a_server, inputs), None):
            if isinstance(made, Generated) and made.is_largest:
                self._run_largest(made, found)
            elif isinstance(made, Generated):
                self._run_if_new(made, found)
            else:
                self._run(made, found)
            if found.failure or self.is_over():
                break
        return replace(found, out_of_time=self.is_over())

    def is_over(self) -> bool:
        return clock.now() > self.deadline

    def _run_largest(self, made: Generated, found: Findings) -> None:
        """The solution runs alone on it, unless the reference proves quick enough."""
        result = self.judge.decide(TestCase(made.text, b"", has_answer=False))
        if result.crashed or (result.failed and self.problem.is_dialogue):
            found.failure = result
        elif not self.too_large:
            try:
                self._run(self.problem.answered(made, _SECONDS_FOR_THE_LARGEST), found)
                found.inputs.add(hash(made.text))
            except ToolError:  # A brute force may also crash on what it was never meant for.
                self.too_large.add(len(made.text))

    def _run_if_new(self, made: Generated, found: Findings) -> None:
        if (key := hash(made.text)) in self.passed:
            found.repeats += 1
            return
        checked, skipped = found.checked, self.patience.skipped
        if not self._passes_the_screen(made, found) and self.patience.skipped == skipped:
            batch = self.patience.answered(made)
            self._run(batch or Single(), found)
        found.skipped += self.patience.skipped - skipped
        found.test_cases += made.test_cases * (found.checked > checked)
        found.inputs.update([key] * (found.checked > checked))
        found.recipe = made.recipe
        if not found.failure and len(self.passed) < _MOST_REMEMBERED:
            self.passed.add(key)

    def _passes_the_screen(self, made: Generated, found: Findings) -> bool:
        """Anything but a plain pass is left to ordinary launches, as is a share of all inputs."""
        if zlib.crc32(made.text) % _ORDINARY_EVERY == 0:
            return False
        with screening(), suppress(JudgeError):
            batch = self.patience.answered(made)
            result = self.judge.once(whole(batch)) if batch else None
            if result and not result.failed and not self.judge.is_near_the_limit(result):
                self._note_answer(result.case, found)
                found.checked += result.case.count
                return True
        return False

    def _note_answer(self, case: TestCase, found: Findings) -> None:
        found.compared |= case.has_answer or self.problem.needs_no_answers
        found.has_answers |= bool(case.answer.strip()) or self.problem.is_dialogue

    def _run(self, batch: Batch, found: Findings) -> None:
        most, pace = self.problem.max_units, self.pace
        position = suspect_until = 0
        while position < len(batch):
            suspect = position < suspect_until
            count = min(int(pace.count), most) if suspect else int(pace.count)
            case = batch.take(position, count, pace.size)
            result = self.judge.once(case) if case.count > most else self.judge.decide(case)
            self._note_answer(case, found)
            if not result.failed:
                pace.passed(result)
                # A failure may need two neighbours, so the inputs of a suspect chunk overlap.
                overlap = case.count > 1 and position + case.count < suspect_until
                position += case.count - overlap
                found.checked += case.count - overlap
            elif case.count <= most:
                found.checked += result.compared
                found.failure = result
                return
            else:
                suspect_until = position + case.count
                pace.lower_ceiling(max(most, case.count // 2))
                found.note = self._too_many(result)
            if position >= suspect_until and self.is_over():
                found.is_complete = position >= len(batch)
                return

    def _too_many(self, failure: TestResult) -> str:
        units = counted(failure.case.count, self.problem.unit)
        return (
            f"One input of {units} gave {failure.verdict}. That does not count: a judge's file "
            f"holds at most {self.problem.max_units}, and at that size they all pass."
        )


def _next_by_a_server(inputs: Iterator[Batch | Generated]) -> Batch | Generated | None:
    with screening():
        return next(inputs, None)


def stress(
    problem: Problem, judge: Judge, seed: int, budget: Budget, workers: Workers, progress: Progress
) -> Outcome:
    assert problem.generator
    deadline = clock.now() + budget.search_seconds
    pace, patience = Pace(judge.cpu_limit), Patience(problem.answered)
    search = Search(problem, problem.generator, judge, seed, deadline, pace, patience)
    tally, schedule = Tally(), problem.generator.schedule()
    found = tally.found
    try:
        # Most mistakes show sooner than workers can start, and those then start warm.
        _search(search, _opening(schedule), partial(local_pool, 1), tally, progress)
        if not tally.is_settled and not found.out_of_time:
            _search(search, schedule, workers, tally, progress)
        outcome = _concluded(search, tally, budget.shrink_seconds)
    except KeyboardInterrupt:
        outcome = Outcome(None)
        if found.failure:
            outcome = failed_outcome(problem, found.failure, method="not shrunk")
        outcome = replace(outcome, interrupted=True)
    distinct = tally.distinct if problem.max_units == 1 else None
    cases = found.test_cases if distinct and found.test_cases > found.checked else None
    return replace(outcome, seed=seed, checked=found.checked, distinct=distinct, test_cases=cases)


def _concluded(search: Search, tally: Tally, shrink_seconds: float) -> Outcome:
    problem, found, failure = search.problem, tally.found, tally.found.failure
    if found.skipped and not found.checked and not failure:
        raise JudgeError(
            f"the reference is too slow for all {counted(found.skipped, 'input')} that were tried. "
            "Make the generator print smaller ones, or give more --seconds."
        )
    if found.compared and not found.has_answers and (not failure or failure.verdict is Verdict.WA):
        more = islice(problem.generated_cases(search.seed), _FEW_INPUTS * bool(failure))
        if not any(case.answer.strip() for case in more):
            raise JudgeError(
                "every output of the reference was empty, so no answers were compared. "
                "It must print to standard output, and not to a file."
            )
    if failure:
        outcome = shrink_failure(problem, search.judge, failure, shrink_seconds, found.recipe, True)
        return replace(outcome, notes=(*outcome.notes, *_skipped(found)))
    notes = [found.note, *_doubts(search, tally), search.generator.shortfall(tally.completed)]
    return Outcome(Verdict.AC, notes=tuple(filter(None, notes)), compared=found.compared)


def _skipped(found: Findings) -> Iterator[str]:
    if found.skipped:
        share = found.skipped / (found.skipped + found.checked)
        inputs = counted(found.skipped, "input")
        yield f"Skipped {inputs} ({share:.0%}), for which the reference is too slow."


def _doubts(search: Search, tally: Tally) -> Iterator[str]:
    """Why a search that found nothing shows little."""
    found, distinct = tally.found, counted(tally.distinct, "distinct input")
    yield from _skipped(found)
    if not found.compared:
        yield "There is no reference, so no answers were compared."
    if found.repeats > 2 * tally.distinct:
        is_seeded = search.generator.is_repeatable(search.seed)
        advice = "Widen" if is_seeded else "Seed it from its argument, not from the clock, or widen"
        yield (
            f"The generator repeats itself: it made only {distinct} in "
            f"{found.repeats + len(found.inputs):,} runs. {advice} its ranges."
        )
    elif found.inputs and tally.distinct < _FEW_INPUTS:
        yield (
            f"Only {distinct} could be checked in the time. Give more --seconds, or make the "
            "inputs smaller or the reference faster."
        )


def _opening(schedule: Iterator[int]) -> Iterator[int]:
    yield next(schedule)
    until = clock.now() + _OPENING_SECONDS
    while clock.now() < until:
        yield next(schedule)


def _search(
    search: Search, numbers: Iterator[int], workers: Workers, tally: Tally, progress: Progress
) -> None:
    def is_wanted(number: int) -> bool:
        return number < tally.failed_in and not tally.found.out_of_time

    with workers(search) as pool:
        for number, future in pool.results(Search.chunk, takewhile(is_wanted, numbers)):
            tally.add(number, future)
            progress(tally.found)
            if tally.is_settled:
                return
