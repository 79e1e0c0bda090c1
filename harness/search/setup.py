"""Putting a search together from a problem and its solutions."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from harness.execution.compile.sources import Source
from harness.execution.executors import Executor
from harness.execution.run import clock
from harness.inputs.parts import Generated, InvalidInputError
from harness.inputs.requests import SourceHints
from harness.judging.judge import Judge
from harness.judging.test_cases import TestCase
from harness.judging.tools import ToolError
from harness.problems.parts.jury import JuryPrograms
from harness.problems.problem import Problem
from harness.search.corpus import Corpus
from harness.search.failures import FirstFailures
from harness.search.hints import hints_from
from harness.search.loop import Search
from harness.search.slowest import CostTester, Slowest
from harness.search.testers import SolutionTester
from harness.search.worker import Worker
from harness.shrinking.state import Recipe

_MOST_SEED_BYTES = 20_000


def search_for_failures(
    problem: Problem,
    judges: Mapping[int, Judge],
    objective: FirstFailures,
    seed: int,
    seconds: float,
    executor: Executor,
    *,
    sources: Iterable[Source] = (),
    forgives_tools: bool = False,
) -> Search:
    """Set up the search for an input on which each of these solutions fails.

    Hints are read from `sources` if given, and otherwise from the judges' programs.
    """
    assert problem.inputs.generator
    hints = _hints(problem.jury, sources or (each.program.source for each in judges.values()))
    deadline = clock.now() + seconds
    tester = SolutionTester(problem, judges, executor, hints, seed, deadline, forgives_tools)
    worker = Worker(problem.inputs.generator, tester, seed, deadline, executor, hints)
    return Search(worker, objective, Corpus(seeds_of(problem, seed, executor)))


def search_for_the_slowest(
    problem: Problem,
    judge: Judge,
    objective: Slowest,
    seed: int,
    seconds: float,
    executor: Executor,
) -> Search:
    assert problem.inputs.generator
    tester, hints = (
        CostTester(problem, judge, executor),
        _hints(problem.jury, [judge.program.source]),
    )
    worker = Worker(problem.inputs.generator, tester, seed, clock.now() + seconds, executor, hints)
    return Search(worker, objective, Corpus())


def seeds_of(problem: Problem, seed: int, executor: Executor) -> Iterator[Generated]:
    """The inputs that a corpus starts with: the saved counterexamples and the smallest tests."""
    if not (problem.inputs.generator and problem.inputs.generator.mutates_any_input):
        return
    has_only_seeds = all(each.needs_a_parent for each in problem.inputs.generator.strategies)
    tests: list[TestCase] = list(problem.tests.cases())
    for case in [*problem.tests.saved, *sorted(tests, key=lambda case: len(case.input))]:
        if len(case.input) <= _MOST_SEED_BYTES or has_only_seeds:
            with suppress(InvalidInputError, ToolError):
                text = problem.inputs.valid_text(case.name, case.input, executor)
                yield Generated(text, Recipe(seed), is_valid=True)


def _hints(jury: JuryPrograms, solutions: Iterable[Source]) -> SourceHints:
    reference = jury.reference_tool
    return hints_from(solutions, [reference.source] if reference else [])
