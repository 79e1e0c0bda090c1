"""Which ways of shrinking a problem's parts allow."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import accumulate

from harness.files import MIB
from harness.inputs.draw_shrinking import through_draws
from harness.inputs.generator import ProgramGenerator
from harness.inputs.parts import Generator
from harness.inputs.requests import Request, Strategy
from harness.judging.test_cases import TestGroup
from harness.judging.tools import ToolError
from harness.problems.parts.inputs import Inputs
from harness.problems.problem import Problem
from harness.shrinking.state import Shrinker, ShrinkState
from harness.shrinking.text_passes import through_text

_MOST_EXAMPLES, _MOST_EXAMPLE_BYTES = 24, MIB // 2
_ROUND_OF_EXAMPLES = 5


def with_shrinkers(problem: Problem) -> Problem:
    """The problem with the shrinkers that its generator and its validator allow."""
    return replace(problem, inputs=_with_shrinkers(problem, problem.tests.root))


def with_shrinkers_for_students(problem: Problem) -> Problem:
    """The problem with only those shrinkers that give a valid input, and use no secret test."""
    # The validator of an interactive problem may need a test's own answer.
    if problem.judging.is_interactive or problem.inputs.assumptions:
        return replace(problem, inputs=replace(problem.inputs, shrinkers=()))
    tests = problem.tests.root
    visible = tests and tests.with_cases(lambda case: None if case.is_secret else case)
    return replace(problem, inputs=replace(_with_shrinkers(problem, visible), guesser=None))


def _with_shrinkers(problem: Problem, examples: TestGroup | None) -> Inputs:
    inputs = problem.inputs
    if inputs.shrinkers or not problem.jury.reference:
        return inputs
    learning = partial(_through_learnt_spec, examples, inputs.generator)
    shrinkers: list[Shrinker] = [learning, through_text] if inputs.validator else []
    if isinstance(inputs.generator, ProgramGenerator):
        shrinkers.insert(0, partial(through_draws, inputs.generator))
    guesser = None if inputs.validator else learning
    return replace(inputs, shrinkers=tuple(shrinkers), guesser=guesser)


def _through_learnt_spec(
    tests: TestGroup | None, generator: Generator | None, state: ShrinkState
) -> Iterator[str]:
    from harness.spec.shrinking import through_learnt_spec  # Slow to import.

    return through_learnt_spec(_examples(tests, generator), state)


def _examples(tests: TestGroup | None, generator: Generator | None) -> list[bytes]:
    """Inputs to learn a layout from: the smallest tests, or else some that the generator prints."""
    texts = sorted((case.input for case in tests.cases()), key=len) if tests else []
    if not texts and isinstance(generator, ProgramGenerator):
        with suppress(ToolError):
            inputs = generator.generate(Request(Strategy.VARIED, 1, _ROUND_OF_EXAMPLES))
            for made in filter(None, inputs):
                texts.append(made.text)
                if sum(map(len, texts)) > _MOST_EXAMPLE_BYTES:
                    return texts
    count = sum(size <= _MOST_EXAMPLE_BYTES for size in accumulate(map(len, texts)))
    return texts[: min(count, _MOST_EXAMPLES)]
