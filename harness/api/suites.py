"""A setter's function: writing the test set of one problem."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from harness.api.grading import name_of
from harness.api.problems import AnyPath, ChosenProblem
from harness.api.workers import workers
from harness.execution.compile.compiler import CompileError
from harness.files import demand_empty
from harness.judging.test_cases import TestCase, TestGroup
from harness.judging.test_runs import passes
from harness.problems.explanations import counted
from harness.problems.loaders.files import ProblemFiles
from harness.problems.loaders.for_a_test_set import to_make_tests
from harness.problems.problem import Problem
from harness.problems.suite_folder import WrittenSuite, write_suite
from harness.problems.test_files import DEFAULT_SEED, unanswered_note
from harness.reports.harden import suite_remarks
from harness.reports.records import SuiteResult, SuiteStatus
from harness.reports.terminal import suite_shortfalls
from harness.workflows.suite import SuiteOrder
from harness.workflows.suite import suite as make_suite
from harness.workflows.suite_size import size_of

SECONDS = 20


def suite(
    problem: ChosenProblem,
    folder: AnyPath,
    *,
    seed: int = DEFAULT_SEED,
    seconds: float = SECONDS,
    max_bytes: int | None = None,
    update: bool = False,
    jobs: int | None = None,
    tries_solutions: bool = True,
) -> SuiteResult:
    """Write a test set into a new folder or, with `update`, in the place of an earlier one.

    Unless `tries_solutions` is False, the result says how the known solutions do on it. Raises
    UnusableError, JudgeError and DisagreementError, and then writes nothing.
    """
    chosen, path = problem.for_command("suite"), Path(folder)
    earlier = WrittenSuite(path) if update and path.is_dir() else None
    if not earlier:
        demand_empty(path)
    maker = SuiteMaker(SuiteOrder(seed, seconds, max_bytes), tries_solutions)
    tests, result = maker.made(chosen, chosen.load(maker.load), earlier, jobs)
    if not earlier:
        write_suite(path, tests)
        return result
    earlier.replace_with(tests)
    return replace(
        result, notes=(*result.notes, f"Kept {counted(earlier.kept, 'test')} of your own.")
    )


class MadeSuite(NamedTuple):
    tests: TestGroup
    result: SuiteResult


@dataclass(frozen=True)
class SuiteMaker:
    """The making of a suite, apart from loading the problem and from writing the files."""

    order: SuiteOrder
    tries_solutions: bool

    def load(self, files: ProblemFiles) -> Problem:
        return to_make_tests(files, bool(self.order.seconds or self.tries_solutions))

    def made(
        self, chosen: ChosenProblem, loaded: Problem, earlier: WrittenSuite | None, jobs: int | None
    ) -> MadeSuite:
        if earlier:
            given = earlier.without_its_tests(loaded.tests.given)
            loaded = replace(loaded, tests=replace(loaded.tests, given=given))
        with chosen.listener.progress("Making tests", 1) as show_progress:
            made = make_suite(loaded, self.order, workers(jobs), show_progress)
        remarks = [*made.notes, *(suite_remarks(made.hardening) if made.hardening else ())]
        remarks += [unanswered_note(made.tests) or "", *suite_shortfalls(made.evidence)]
        if loaded.judging.lacks_a_checker:
            remarks.append(
                "Several answers are right, so these tests are of use only with a checker."
            )
        cases = made.tests.distinct_cases()
        result = SuiteResult(
            name_of(chosen.location),
            SuiteStatus.WRITTEN,
            tests=len(cases),
            bytes=size_of(cases),
            notes=tuple(filter(None, remarks)),
        )
        return MadeSuite(
            made.tests, _tried(loaded, cases, result) if self.tries_solutions else result
        )


def _tried(problem: Problem, cases: list[TestCase], result: SuiteResult) -> SuiteResult:
    """The result with each known solution listed by whether it passes these tests."""
    names: dict[tuple[bool, bool], list[str]] = {}
    for solution in problem.jury.solutions:
        has_passed = False
        with suppress(CompileError):
            has_passed = passes(problem.judging.judge(solution.source), cases)
        names.setdefault((solution.is_accepted, has_passed), []).append(solution.name)
    return replace(
        result,
        accepted=tuple(names.get((True, True), ())),
        failed=tuple(names.get((True, False), ())),
        caught=tuple(names.get((False, False), ())),
        missed=tuple(names.get((False, True), ())),
    )
