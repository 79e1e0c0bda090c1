"""The scheduler of `harden`, which finds programs that pass the tests and proves them wrong."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, cycle, islice, takewhile
from typing import Generic, NamedTuple, TypeVar

from harness.errors import UnusableError
from harness.execution.compile.sources import Source
from harness.execution.run import clock
from harness.execution.servers.executor import MOST_SERVERS
from harness.execution.workers.pool import Pool, Workers
from harness.judging.answers import lopsided_answers
from harness.judging.test_cases import TestCase
from harness.problems.explanations import counted
from harness.problems.generated_tests import generated_cases
from harness.problems.problem import Problem
from harness.workflows.hardening.candidates import Candidate
from harness.workflows.hardening.findings import Findings
from harness.workflows.hardening.mutant_queue import MutantQueue
from harness.workflows.hardening.proving import Prove
from harness.workflows.hardening.ranking import ranked
from harness.workflows.hardening.results import Hardening, Survivor
from harness.workflows.hardening.screening import (
    BuildSwitch,
    LeftOut,
    ScreenMutants,
    ScreenProgram,
    screen_mutants,
)
from harness.workflows.hardening.searching import SearchSubtask
from harness.workflows.hardening.selection import fewest_tests
from harness.workflows.hardening.targets import Workload, subtask_problems
from harness.workflows.jury import DisagreementError

_PROGRAMS_IN_A_SEARCH = MOST_SERVERS - 6  # The problem's own programs need servers too.
_SHORTEST_SEARCH_SECONDS = 1.0
"""The time of the first search, which doubles in each round. No search is given less."""
_STEP_SHARE = 0.4
"""The share of the remaining time for one step: running tests, searching or confirming."""
_LEAST_KNOWN_SECONDS = 20
"""The time that the known solutions get on the tests, however short the run."""
_NEEDS_A_SOLUTION = (
    "A solution that passes every test is needed: one in submissions/accepted/, or --reference"
)


@dataclass(frozen=True)
class Effort:
    seconds: float
    seed: int
    is_brief: bool = False
    """True for short searches that a seed repeats, which stop when they find nothing new."""


def harden(
    problem: Problem,
    submissions: Sequence[Candidate],
    effort: Effort,
    workers: Workers,
    progress: Callable[[float], None],
) -> Hardening:
    """Find wrong programs that pass the problem's tests, and new tests that catch them.

    `progress` is called with the seconds that have been spent.
    """
    problem.inputs.demand_no_assumptions()
    if not problem.jury.reference:
        raise UnusableError(_NEEDS_A_SOLUTION)
    if problem.inputs.generator:
        # One that fails must show now, even if no program were to survive.
        with clock.deadline(clock.now() + 2 * _SHORTEST_SEARCH_SECONDS):
            next(generated_cases(problem, effort.seed), None)
    workload = Workload(problem, subtask_problems(problem), clock.wall_time() + effort.seconds)
    with workers(workload) as pool:
        return _Hardener(workload, effort, pool, progress).hardening(submissions)


_Task = TypeVar("_Task")
_Result = TypeVar("_Result")


class _Finished(NamedTuple, Generic[_Task, _Result]):
    task: _Task
    result: _Result
    seconds: float


def _timed(
    run: Callable[[_Task, Workload], _Result], workload: Workload, task: _Task
) -> tuple[_Result, float]:
    began = clock.wall_time()
    return run(task, workload), clock.wall_time() - began


class _Hardener:
    def __init__(
        self, workload: Workload, effort: Effort, pool: Pool, progress: Callable[[float], None]
    ) -> None:
        self._workload, self._effort, self._pool, self._progress = workload, effort, pool, progress
        self._findings, self._queue = Findings(), MutantQueue([])
        reference = workload.problem.jury.reference
        self._trusted = {each.text for each in reference.sources} if reference else set()
        """The source text of the reference, which is not searched against itself."""
        self._jury: list[Candidate] = []
        self._too_slow: set[str] = set()
        self._notes = list(_remarks(workload))
        self._seeds, self._mutants_tried = count(effort.seed * 1000), 0

    def hardening(self, submissions: Sequence[Candidate]) -> Hardening:
        findings, interrupted = self._findings, False
        try:
            judging = self._workload.problem.judging
            has_a_driver = bool(judging.build_options.drivers or judging.submission_rules.included)
            right = self._screen_programs(submissions)
            if not self._is_disputed:
                self._queue = MutantQueue(right, has_a_driver)
                self._work()
        except KeyboardInterrupt:
            interrupted = True
        proofs = sorted(findings.proofs(), key=lambda each: each.candidate.place)
        survivors = [each for each in findings.survivors() if not _is_untried(each)]
        unmet = {each.candidate for each in findings.survivors() if _is_untried(each)}
        unmet -= {each.candidate for each in proofs}
        is_waiting = survivors or unmet or self._queue
        if findings.cut_off:
            runs = counted(findings.cut_off, "run")
            self._notes.append(f"Stopped a generator in {runs} that took far longer than others.")
        return Hardening(
            list(self._workload.subtasks),
            proofs,
            ranked(survivors, proofs),
            fewest_tests(findings.gaps.values(), proofs),
            list(findings.disagreements.values()),
            list(findings.suspects.values()),
            self._jury,
            self._mutants_tried - len(unmet),
            len(self._queue) + len(unmet),
            self._notes,
            interrupted,
            is_inconclusive=bool(is_waiting) and not (findings.checked or findings.gaps),
        )

    @property
    def _is_disputed(self) -> bool:
        return not all(each.is_only_about_limits for each in self._findings.disagreements.values())

    def _hear_the_reference(self) -> None:
        problem = self._workload.problem
        assert problem.tests.root
        stored = (each for each in problem.tests.root.distinct_cases() if each.is_given)
        try:
            self._workload.jury.demand_a_right_reference(c for c in stored if c.has_answer)
        except DisagreementError as error:
            self._findings.add_disagreement(error.disagreement)

    def _hear(self, case: TestCase) -> None:
        """Put a test that an accepted solution has failed to the whole jury."""
        jury = self._workload.jury
        if (hearing := jury.hear(case)).failing:
            self._findings.add_disagreement(jury.shrunk(hearing))
            self._too_slow.update(set(hearing.failing) - set(hearing.disputing))

    def _screen_programs(self, submissions: Sequence[Candidate]) -> list[Candidate]:
        """Run people's programs on the tests. Return the accepted ones, to make mutants of."""
        problem, everything = self._workload.problem, frozenset(self._workload.subtasks)
        known = [Candidate(each.name, each.source) for each in problem.jury.solutions]
        accepted = {each.name for each in problem.jury.solutions if each.is_accepted}
        sources = problem.jury.reference.sources if problem.jury.reference and not accepted else ()
        references = [Candidate(each.entry, each) for each in sources[:1]]
        known.sort(key=lambda it: (it.name not in accepted, it.original.text not in self._trusted))
        needed = [*references, *known[: 1 if accepted else 0], *submissions]
        programs = list(dict.fromkeys([*needed, *known]))
        until = clock.wall_time() + max(_LEAST_KNOWN_SECONDS, _STEP_SHARE * self._effort.seconds)
        tasks = (ScreenProgram(each, math.inf if each in needed else until) for each in programs)
        results: dict[Candidate, tuple[Candidate, frozenset[str]]] = {}
        self._hear_the_reference()
        for task, screened, _ in self._results(ScreenProgram.run, tasks):
            if isinstance(screened, LeftOut):
                self._notes += filter(None, [screened.note])
                continue
            if screened.failed and task.candidate.name in accepted:
                self._hear(screened.failed)
                if screened.is_only_slow:  # Near the limit, the jury may have seen it pass.
                    self._too_slow.add(task.candidate.name)
            results[task.candidate] = screened.measured, screened.passed
        right = []
        for measured, passed in (results[each] for each in programs if each in results):
            plain = replace(measured, shortcut=None)
            if passed == everything and (measured.name in accepted or measured in references):
                right.append(measured)
                self._jury += [plain] if measured.name in accepted else []
            elif measured not in references and measured.name not in accepted:
                self._findings.add_survivor(plain, passed)
        dissenters = frozenset().union(*self._findings.disagreements)
        for name in sorted(accepted - dissenters - {each.name for each in self._jury}):
            self._notes.append(f"{name} was not seen to pass every test, so it has no mutants.")
        # A suite is of use without mutants. `harden` itself would have shown nothing.
        if self._findings.disagreements or (self._too_slow and self._effort.is_brief):
            return right
        if not right and (accepted or not references):
            raise UnusableError(_NEEDS_A_SOLUTION)
        if not right:
            self._notes.append("There are no mutants, as the reference does not pass every test.")
        return right

    def _work(self) -> None:
        """Run the tests, search for counterexamples and confirm them, by turns and in ever longer
        rounds.
        """
        findings = self._findings
        seconds = self._effort.seconds if self._effort.is_brief else _SHORTEST_SEARCH_SECONDS
        share = _STEP_SHARE
        while True:
            self._screen_mutants(share)
            gaps_before, searches = len(findings.gaps), self._searches(seconds)
            for task, found, _ in self._results(SearchSubtask.run, self._in_time(searches)):
                findings.add_search(task, found)
            share, seconds = _STEP_SHARE if searches else 1, 2 * seconds
            self._prove(findings.proofs_to_try(), share)
            is_done = not (searches or self._queue or findings.proofs_to_try())
            is_fruitless = self._effort.is_brief and len(findings.gaps) == gaps_before
            is_done |= self._is_disputed and self._effort.is_brief  # The suite is not written.
            if is_done or is_fruitless or self._workload.seconds_left() < _SHORTEST_SEARCH_SECONDS:
                break
        self._prove([*findings.proofs_to_try(), *findings.proofs_to_extend()], 1)

    def _screen_mutants(self, share: float) -> None:
        until = clock.wall_time() + share * self._workload.seconds_left()

        def tasks() -> Iterator[BuildSwitch | ScreenMutants | None]:
            while clock.wall_time() < until:
                yield self._queue.next_task()

        for task, screened, seconds in self._results(screen_mutants, tasks()):
            self._queue.end(task, screened.waiting, seconds)
            self._mutants_tried += len(screened.passed)
            for candidate, passed in screened.passed.items():
                self._findings.add_survivor(candidate, passed)

    def _searches(self, wanted_seconds: float) -> list[SearchSubtask]:
        """The next search tasks: one for each subtask and batch, repeated to keep every worker
        busy.
        """
        findings, jury = self._findings, tuple(self._jury)
        dissenters = frozenset().union(*findings.disagreements)
        doubted = tuple(
            each
            for each in jury
            if each.name not in dissenters and each.original.text not in self._trusted
        )
        names = list(self._workload.subtasks)
        batches = [(name, batch) for name in names for batch in _batches(findings.unbroken(name))]
        if doubted:
            batches += [(name, doubted[:_PROGRAMS_IN_A_SEARCH]) for name in names]
        batches.sort(key=lambda each: bool(each[1][0].mutant))
        turns = math.ceil(len(batches) / (workers := self._pool.workers()))
        seconds = min(wanted_seconds, _STEP_SHARE * self._workload.seconds_left() / max(1, turns))
        known = tuple(sorted(findings.gaps.values(), key=lambda gap: (len(gap.input), gap.input)))
        seconds, is_brief = max(seconds, _SHORTEST_SEARCH_SECONDS), self._effort.is_brief
        too_slow = frozenset(self._too_slow)
        return [
            SearchSubtask(name, batch, jury, too_slow, known, next(self._seeds), seconds, is_brief)
            for name, batch in (batches if is_brief else islice(cycle(batches), turns * workers))
        ]

    def _prove(self, tasks: Iterable[Prove], share: float) -> None:
        until = clock.wall_time() + share * self._workload.seconds_left()
        wanted = (each for each in tasks if clock.wall_time() < until or _is_urgent(each))
        for task, confirmed, _ in self._results(Prove.run, wanted):
            self._findings.add_proof(task, confirmed)

    def _in_time(self, tasks: Sequence[SearchSubtask]) -> Iterator[SearchSubtask]:
        """The search tasks that start before the deadline. The first always does."""
        yield from tasks[:1]
        yield from takewhile(lambda _: self._workload.seconds_left() > 0, tasks[1:])

    def _results(
        self, run: Callable[[_Task, Workload], _Result], tasks: Iterable[_Task | None]
    ) -> Iterator[_Finished[_Task, _Result]]:
        """Run tasks on the pool, and yield each as it ends. A task of None waits for another."""
        work: Callable[[Workload, _Task], tuple[_Result, float]] = partial(_timed, run)
        for task, future in self._pool.results(work, tasks):
            self._progress(self._effort.seconds - self._workload.seconds_left())
            yield _Finished(task, *future.result())


def _is_untried(survivor: Survivor) -> bool:
    """True for a mutant that passes the tests and has met no other input."""
    has_met_one = any(survivor.checked.values()) or survivor.is_suspected
    return bool(survivor.candidate.mutant) and not has_met_one


def _is_urgent(task: Prove) -> bool:
    """True for a task that confirms a person's failure, which is never dropped for lack of time."""
    return bool(task.suspicions) and not task.candidate.mutant


def _batches(candidates: Iterable[Candidate]) -> Iterator[tuple[Candidate, ...]]:
    """Split candidates into batches of one kind, with no more programs than can have servers."""
    kinds: dict[object, dict[Source | str, list[Candidate]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for each in sorted(candidates, key=lambda it: (it.place, it.name)):
        switch = each.shortcut.switch if each.shortcut else None
        kinds[bool(each.mutant), each.original.language.dialect][switch or each.name].append(each)
    for programs in (list(each.values()) for each in kinds.values()):
        parts = math.ceil(len(programs) / _PROGRAMS_IN_A_SEARCH)
        for part in range(parts):
            yield tuple(each for program in programs[part::parts] for each in program)


def _remarks(workload: Workload) -> Iterator[str]:
    for subtask in workload.problem.inputs.subtasks:
        if not subtask.validator:
            yield (
                f"The group {subtask.name} is not searched: it gives the validators the same "
                "arguments as a larger group, so nothing checks its own limits."
            )
    for name in workload.subtasks:
        if lopsided := lopsided_answers(workload.tests_of(name)):
            yield f"The answers{f' of {name}' if name else ''} are lopsided: {lopsided}."
