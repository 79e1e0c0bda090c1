"""One search of one subtask, for inputs that break some candidates. It runs on a worker."""

import math
from collections.abc import Collection
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from harness.execution.executors import Executor
from harness.execution.run import clock
from harness.execution.run.runs import Run
from harness.execution.servers.executor import Servers
from harness.inputs.parts import InvalidInputError
from harness.judging.test_cases import TestCase
from harness.judging.tools import ToolError
from harness.judging.verdicts import TestResult, Verdict
from harness.search.failures import FirstFailures
from harness.search.rounds import Failure, Report, Round, Targets
from harness.search.setup import search_for_failures
from harness.workflows.hardening.candidates import Candidate, QuickJudges
from harness.workflows.hardening.results import Gap
from harness.workflows.hardening.suspects import Suspect
from harness.workflows.hardening.targets import Workload
from harness.workflows.jury import Disagreement
from harness.workflows.shrink import shrink_failure

_SHRINK_SECONDS, _HURRIED_SHRINK_SECONDS = 2, 0.3
_BRIEF_ROUNDS, _FEWEST_BRIEF_ROUNDS, _MOST_BRIEF_ROUNDS = 80, 5, 30
"""The rounds of a brief search, shared among its candidates, and the fewest and most for one."""


class Suspicion(NamedTuple):
    gap: Gap
    seen: TestResult | None = None
    """The failure of a person's program, if it has recurred in a new process."""


@dataclass
class Found:
    checked: int = 0
    suspects: dict[Candidate, Suspicion] = field(default_factory=dict)
    disagreements: list[Disagreement] = field(default_factory=list)
    suspect_inputs: list[Suspect] = field(default_factory=list)
    cut_off: int = 0
    """The number of runs of a generator that did not end in time."""


@dataclass(frozen=True)
class SearchSubtask:
    subtask: str
    candidates: tuple[Candidate, ...]
    jury: tuple[Candidate, ...]
    """The accepted solutions that pass every test."""
    too_slow: frozenset[str]
    """The names of those that pass a limit on a test, and so may on a new one too."""
    known: tuple[Gap, ...]
    """The counterexamples that earlier searches found. They are tried first."""
    seed: int
    seconds: float
    is_brief: bool = False
    """True for a fixed number of rounds of inputs that are not large, which a seed repeats."""

    def run(self, workload: Workload) -> Found:
        with closing(Servers()) as servers:
            return _Searcher(self, workload, servers).found()


class _Limited(FirstFailures):
    """The FirstFailures objective with a deadline by the wall clock, and a cap on
    rounds if brief.
    """

    def __init__(self, solutions: Collection[int], deadline: float, is_brief: bool) -> None:
        super().__init__(solutions)
        self._deadline, self._rounds_left = deadline, math.inf
        if is_brief:
            self.shares = {kind: share for kind, share in self.shares.items() if not kind.is_large}
            rounds = _BRIEF_ROUNDS // len(solutions)
            self._rounds_left = max(_FEWEST_BRIEF_ROUNDS, min(rounds, _MOST_BRIEF_ROUNDS))

    def targets(self) -> Targets:
        return (
            super().targets()
            if self._rounds_left > 0 and clock.wall_time() < self._deadline
            else {}
        )

    def add(self, round: Round, report: Report) -> None:
        super().add(round, report)
        self._rounds_left -= 1


class _Searcher:
    def __init__(self, task: SearchSubtask, workload: Workload, executor: Executor) -> None:
        self._task, self._workload, self._executor = task, workload, executor
        self._problem, self._found = workload.subtasks[task.subtask], Found()
        quick = QuickJudges(self._problem.judging)
        self._unbroken = {each: quick.of(each) for each in task.candidates}

    def found(self) -> Found:
        seconds = min(self._task.seconds, self._workload.seconds_left())
        ends = clock.wall_time() + seconds
        for gap in self._task.known:
            if clock.wall_time() < ends:
                self._try_on_all(gap)
        failures = self._search(ends) if self._unbroken else []
        hurries_at = clock.wall_time() + max(seconds / 2, _SHRINK_SECONDS)
        for candidate, failure in sorted(failures, key=lambda each: len(each[1].result.case.input)):
            is_late = self._workload.seconds_left() < 0
            if candidate in self._unbroken and not (is_late and candidate.mutant):
                limit = (
                    _SHRINK_SECONDS if clock.wall_time() < hurries_at else _HURRIED_SHRINK_SECONDS
                )
                with suppress(ToolError):
                    self._examine(
                        candidate, failure, limit if candidate.mutant else _SHRINK_SECONDS
                    )
        return self._found

    def _search(self, ends: float) -> list[tuple[Candidate, Failure]]:
        candidates, judges = list(self._unbroken), dict(enumerate(self._unbroken.values()))
        objective = _Limited(judges, ends, self._task.is_brief)
        search = search_for_failures(
            self._problem,
            judges,
            objective,
            self._task.seed,
            ends - clock.wall_time(),
            self._executor,
            sources=dict.fromkeys(each.original for each in candidates),
            forgives_tools=True,
        )
        search.run()
        self._found.checked = search.tally.counts.checked
        self._found.cut_off = search.tally.counts.cut_off
        if crash := search.tally.crashes_the_reference:
            case = self._as_a_test(TestCase(crash, b"", has_answer=False))
            failure = TestResult(Verdict.RTE, case, Run.printing(b""), None)
            jury = self._workload.jury
            self._found.disagreements.append(jury.disagreement(jury.hear(case), failure))
        return [(candidates[number], each) for number, each in objective.failures.items()]

    def _examine(self, candidate: Candidate, failure: Failure, seconds: float) -> None:
        """Shrink a failure into a possible new test, unless the accepted solutions
        disagree on it.
        """
        judge, result = self._unbroken[candidate], failure.result
        outcome = shrink_failure(
            self._problem, judge, result, seconds, failure.recipe, self._executor, explains=False
        )
        if outcome.interrupted:
            raise KeyboardInterrupt
        assert outcome.case and outcome.counterexample
        tries = {outcome.case.input: outcome.counterexample.method}
        tries.setdefault(result.case.input, None)  # Shrinking may lead to where the jury is wrong.
        for text, method in tries.items():
            found = outcome.case if text == outcome.case.input else result.case
            case = self._agreed(found)
            # With no answer, the solution that a mutant comes from may be just as slow.
            is_unfounded = candidate.mutant and not (found.has_answer or self._task.jury)
            if candidate in self._task.jury or is_unfounded:
                return
            if case and not self._is_suspect(case):
                self._try_on_all(gap := Gap(self._as_tests(case), method))
                if not candidate.mutant:  # Its failure stands, even if it does not recur.
                    self._unbroken.pop(candidate, None)
                    self._found.suspects[candidate] = Suspicion(gap, result)
                return

    def _agreed(self, case: TestCase) -> TestCase | None:
        """The test with the jury's answer. None if they disagree, which is then recorded."""
        jury = self._workload.jury
        hearing = jury.hear(self._as_a_test(case))
        if hearing.disputing or set(hearing.failing) - self._task.too_slow:
            self._found.disagreements.append(jury.disagreement(hearing))
            return None
        return hearing.case

    def _is_suspect(self, case: TestCase) -> bool:
        """True if a sanitizer makes this input suspect, which is then recorded."""
        suspicions = (each.suspicion(case) for each in self._workload.sanitized_solutions)
        if suspect := next(filter(None, suspicions), None):
            self._found.suspect_inputs.append(suspect)
        return suspect is not None

    def _as_a_test(self, case: TestCase) -> TestCase:
        test = self._workload.as_a_test_of(self._task.subtask, case)
        return replace(test, hash_seed=case.hash_seed)

    def _as_tests(self, case: TestCase) -> dict[str, TestCase]:
        cases = {}
        for name, problem in self._workload.subtasks.items():
            with suppress(InvalidInputError, ToolError):
                if name != self._task.subtask:
                    problem.inputs.valid_text("it", case.input)
                cases[name] = self._workload.as_a_test_of(name, case)
        return cases

    def _try_on_all(self, gap: Gap) -> None:
        """Run every candidate on a new counterexample. Any left for lack of time meet it in the
        end.
        """
        if not (case := gap.cases.get(self._task.subtask)):
            return
        for candidate, judge in list(self._unbroken.items()):
            is_wanted = candidate not in self._task.jury and self._workload.seconds_left() > 0
            with suppress(ToolError):
                if is_wanted and judge.once(case, executor=self._executor).failed:
                    del self._unbroken[candidate]
                    self._found.suspects[candidate] = Suspicion(gap)
