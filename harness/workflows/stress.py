"""The search for a counterexample to one solution, and what it comes to."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace

from harness.errors import JudgeError, UnusableError
from harness.execution.executors import Executor
from harness.execution.servers.executor import Servers
from harness.execution.workers.pool import Workers
from harness.judging.judge import Judge
from harness.judging.self_checks.other_builds import built_beside
from harness.judging.test_cases import TestCase
from harness.judging.tools import ToolError, TooSlowError
from harness.judging.verdicts import TestResult, Verdict
from harness.problems.problem import Problem
from harness.search.closing import run_to_the_end
from harness.search.failures import FirstFailures
from harness.search.loop import Search
from harness.search.rounds import Failure, is_passed_over
from harness.search.setup import search_for_failures
from harness.workflows import evidence, search_notes
from harness.workflows.examples import examples
from harness.workflows.notes import Note, NoteCode
from harness.workflows.outcomes import Outcome, failed_outcome
from harness.workflows.proofs import outcome_of_proofs, proof_on_a_test
from harness.workflows.shrink import shrink_failure
from harness.workflows.stored_tests import demand_a_right_reference, invalid_samples, stored_tests

_SOLUTION = 0
_WEAK_VERDICTS = (Verdict.TLE, Verdict.MLE, Verdict.DIFF)
"""The verdicts that a search goes on past. It reports the first only if it finds nothing else."""
_LARGE_TEST_BYTES = 10_000


@dataclass(frozen=True)
class Budget:
    search_seconds: float
    shrink_seconds: float


Progress = Callable[[int, bool], object]
"""A callback that gets the number of inputs checked, and True once the search has found a failure.
"""


def stress(
    problem: Problem, judge: Judge, seed: int, budget: Budget, workers: Workers, progress: Progress
) -> Outcome:
    """Run the samples and the saved counterexamples, then search, and shrink what fails."""
    demand_a_right_reference(problem)
    notes = tuple(invalid_samples(problem))
    program = judge.program
    with closing(Servers()) as servers, built_beside(program.source, program.options):
        outcome = _Stress(problem, judge, seed, budget, servers).outcome(workers, progress)
    return replace(outcome, seed=seed, notes=(*notes, *outcome.notes))


class _Stress:
    def __init__(
        self, problem: Problem, judge: Judge, seed: int, budget: Budget, executor: Executor
    ) -> None:
        self.problem, self.judge, self.seed, self.budget = problem, judge, seed, budget
        self.executor, self.notes = executor, list[Note]()
        self.objective = FirstFailures([_SOLUTION], _WEAK_VERDICTS)

    def outcome(self, workers: Workers, progress: Progress) -> Outcome:
        failure = self._stored_failure()
        if not (failure or self.problem.jury.has_answers):
            failure = proof_on_a_test(self.judge, stored_tests(self.problem))
        if failure:
            return self._shrunk(Failure(failure), self.judge)
        judges, seconds = {_SOLUTION: self.judge}, self.budget.search_seconds
        search = search_for_failures(
            self.problem, judges, self.objective, self.seed, seconds, self.executor
        )
        try:
            self._search(search, workers, progress)
            outcome = self._failed_outcome(search)
            if not outcome:
                return self._passed_outcome(search)
        except KeyboardInterrupt:
            found = self._failures()
            outcome = Outcome(None)
            if found:
                outcome = failed_outcome(self.problem.inputs, found[0].result, method="not shrunk")
            outcome = replace(outcome, interrupted=True)
        shown = evidence.of_a_search(self.problem, search.tally, has_failed=True)
        return replace(outcome, evidence=shown)

    def _stored_failure(self) -> TestResult | None:
        """The solution's first failure on a sample or a saved counterexample, or None.

        A time-out on a heavy test is set aside, so that the search may still find a wrong answer.
        """
        for case in stored_tests(self.problem):
            if self._failures() and len(case.input) > _LARGE_TEST_BYTES:
                continue  # It would most likely time out too.
            result = self.judge.decide(case)
            if result.verdict in (Verdict.TLE, Verdict.MLE) and self._is_heavy(result.case):
                self.objective.set_aside(_SOLUTION, Failure(result))
            elif result.verdict not in (Verdict.AC, Verdict.DIFF):
                return result
        return None

    def _is_heavy(self, case: TestCase) -> bool:
        """True for a test that is large, or on which the reference is slow too."""
        if self.problem.inputs.assumptions:  # Nothing that the search finds would be as certain.
            return False
        return len(case.input) > _LARGE_TEST_BYTES or self._reference_times_out(case, seconds=1)

    def _reference_times_out(self, case: TestCase, seconds: float) -> bool:
        jury = self.problem.jury
        try:
            if jury.reference and jury.has_answers and jury.is_within_limit(case.input):
                jury.reference.answered(case.input, seconds)
        except ToolError as error:
            return isinstance(error, TooSlowError)
        return False

    def _search(self, search: Search, workers: Workers, progress: Progress) -> None:
        tally, failures = search.tally, self.objective.failures
        try:
            run_to_the_end(
                search,
                self.problem,
                workers,
                lambda: progress(tally.counts.checked, bool(failures)),
                has_failed=self._failures,
            )
        except (JudgeError, UnusableError) as error:
            if not any(each.result.crashed for each in self._failures()):
                raise
            text = f"The search for a further failure ended early: {error}"
            self.notes.append(Note(NoteCode.ENDED_EARLY, text))

    def _failures(self) -> list[Failure]:
        """All the failures that were found, the most telling first."""
        weak = self.objective.weak_failures[_SOLUTION]
        return [*self.objective.failures.values(), *(weak[v] for v in _WEAK_VERDICTS if v in weak)]

    def _passed_outcome(self, search: Search) -> Outcome:
        shown = evidence.of_a_search(self.problem, search.tally, has_failed=False)
        notes = search_notes.without_a_failure(
            self.problem, search.tally, self.seed, shown.is_exhaustive
        )
        outcome = Outcome(shown.verdict, shown, notes=tuple(notes))
        if shown.has_compared or self.problem.jury.has_answers:
            return outcome
        inputs, known = search.corpus.smallest_and_latest(), stored_tests(self.problem)
        return replace(outcome, examples=tuple(examples(self.judge, inputs, known)))

    def _failed_outcome(self, search: Search) -> Outcome | None:
        """The most telling failure, shrunk. None if the search has found none."""
        problem, tally = self.problem, search.tally
        failures = self._failures()
        skipped = tuple(search_notes.skipped_inputs(problem.inputs, tally))
        search_notes.demand_a_working_reference(
            problem, tally, self.seed, failures[0].result if failures else None
        )
        is_certain = any(each.result.verdict is not Verdict.DIFF for each in failures)
        if not is_certain and (outcome := self._proven(search)):
            return replace(outcome, notes=(*outcome.notes, *skipped))
        if not failures:
            return None
        failure, *others = failures
        outcome = self._shrunk(failure, self.judge)
        notes = (*outcome.notes, *self.notes, *skipped)
        if is_passed_over(failure.result, [Verdict.DIFF]):
            notes = (*notes, search_notes.nothing_certain(tally))
        slow = next((each.result for each in others if each.result.crashed), None)
        return replace(outcome, notes=notes, also=slow)

    def _proven(self, search: Search) -> Outcome | None:
        """The failure that a self-check has shown beside a reference, if any."""
        if not self.problem.jury.has_answers or self.problem.inputs.max_units > 1:
            return None
        outcome = outcome_of_proofs(self.problem, self.judge, search, self._shrunk)
        if outcome and outcome.verdict is not Verdict.DIFF:
            return outcome
        proof = proof_on_a_test(self.judge, stored_tests(self.problem))
        return self._shrunk(Failure(proof), self.judge) if proof else outcome

    def _shrunk(self, failure: Failure, judge: Judge) -> Outcome:
        first, seconds = failure.result, self.budget.shrink_seconds
        outcome = shrink_failure(self.problem, judge, first, seconds, failure.recipe, self.executor)
        notes = []
        if first.case.name:
            notes.append(Note(NoteCode.FAILS_A_TEST, f"It fails {first.case.name}."))
        is_slow = first.verdict is Verdict.TLE and not outcome.interrupted
        limit = self.problem.reference_seconds
        if is_slow and outcome.case and self._reference_times_out(outcome.case, limit):
            text = f"The reference times out on this input too, after {limit:g} s."
            notes.append(Note(NoteCode.REFERENCE_TIMES_OUT, text))
        return replace(outcome, notes=tuple(notes))
