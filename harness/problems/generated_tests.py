"""Test cases that a problem's generator makes and its reference answers."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product

from harness.errors import UnusableError
from harness.execution.executors import LAUNCHES, Executor
from harness.inputs.parts import Generated, whole
from harness.inputs.reference_budget import ReferenceBudget
from harness.inputs.requests import Request, Strategy
from harness.judging.test_cases import TestCase, TestGroup
from harness.judging.tools import OutsideLimitError, ToolError
from harness.problems.problem import Problem

_FIRST_ROUNDS, _FEW_INPUTS = 2, 50


def generated_cases(
    problem: Problem, seed: int, step: int = 1, executor: Executor = LAUNCHES
) -> Iterator[TestCase]:
    """The first inputs of a search, with the reference's answers. `step` takes only every nth."""
    budget, generator = ReferenceBudget(problem.answered), problem.inputs.generator
    assert generator
    strategies = [s for s in (Strategy.SMALL, Strategy.VARIED) if s in generator.strategies]
    for number, strategy in product(range(_FIRST_ROUNDS), strategies):
        inputs = filter(None, generator.generate(Request(strategy, seed, number)))
        for made in islice(inputs, 0, None, step):
            # Under an assumption the input may be invalid, and the reference may crash.
            with suppress(ToolError if problem.inputs.assumptions else OutsideLimitError):
                if batch := budget.answered(made, executor):
                    yield whole(batch)


def reference_prints(problem: Problem, seed: int) -> bool:
    """True if the reference is seen to print something on a generated input."""
    cases = islice(generated_cases(problem, seed), _FEW_INPUTS) if problem.inputs.generator else ()
    return any(case.answer.strip() for case in cases)


def generated_tests(problem: Problem, seed: int) -> TestGroup:
    """The generator's suite or, in a group for each subtask, the suites of the subtasks."""
    inputs = problem.inputs
    inputs.demand_no_assumptions()
    if not inputs.generates_by_subtask:
        return _suite(problem, seed)
    groups = []
    for subtask in inputs.subtasks:
        own = replace(problem, inputs=replace(inputs, generator=subtask.generator))
        cases = _suite(own, seed).cases()
        named = (replace(c, name=f"{subtask.name}/{c.name.replace('/', '-')}") for c in cases)
        groups.append(TestGroup(subtask.name, tuple(named)))
    return TestGroup("", tuple(groups))


def _suite(problem: Problem, seed: int) -> TestGroup:
    generator = problem.inputs.generator
    assert generator
    budget = ReferenceBudget(problem.answered, problem.judging.seconds_for_a_test, adapts=False)

    def answered(made: Generated) -> TestCase | None:
        text = problem.inputs.validated(made)
        if not (made.is_within_limit or problem.jury.is_within_limit(text)):
            return None
        batch = budget.answered(replace(made, text=text, is_valid=True, is_within_limit=True))
        return whole(batch) if batch else TestCase.for_limits(text)

    tests = generator.suite(seed, answered)
    if not tests.children:
        raise UnusableError(f"{generator} made no input within --reference-limit")
    return tests
