"""Which ways of shrinking a problem's parts allow."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import accumulate

from harness.files import MIB
from harness.inputs.draw_shrinking import through_draws
from harness.inputs.generator import ProgramGenerator
from harness.inputs.requests import Request, Strategy
from harness.judging.tools import ToolError
from harness.problems.loaders.needs import Needs
from harness.problems.problem import Problem
from harness.shrinking.state import Shrinker, ShrinkState
from harness.shrinking.text_passes import through_text

_MOST_EXAMPLES, _MOST_EXAMPLE_BYTES = 24, MIB // 2
_ROUND_OF_EXAMPLES = 5


def with_shrinkers(problem: Problem, needs: Needs) -> Problem:
    """The problem with the shrinkers that its generator and validator allow. Students
    get no guess.
    """
    # The validator of an interactive problem may need a test's own answer.
    if needs.is_grading and (problem.is_interactive or problem.assumptions):
        return replace(problem, shrinkers=())
    if problem.shrinkers or not problem.reference:
        return problem
    teaching = problem
    if needs.is_grading and problem.tests:  # What students get owes nothing to a secret test.
        visible = problem.tests.with_cases(lambda case: None if case.is_secret else case)
        teaching = replace(problem, tests=visible)
    learning = partial(_through_learnt_spec, teaching)
    by_editing: list[Shrinker] = [learning, through_text] if problem.validator else []
    shrinkers = by_editing
    if isinstance(generator := problem.generator, ProgramGenerator):
        shrinkers = [partial(through_draws, generator), *by_editing]
    guesser = None if problem.validator or needs.is_grading else learning
    return replace(problem, shrinkers=tuple(shrinkers), guesser=guesser)


def _through_learnt_spec(problem: Problem, state: ShrinkState) -> Iterator[str]:
    from harness.spec.shrinking import through_learnt_spec  # Slow to import.

    return through_learnt_spec(_examples(problem), state)


def _examples(problem: Problem) -> list[bytes]:
    """Inputs to learn a layout from: the smallest tests, or else some that the generator prints."""
    texts = sorted((case.input for case in problem.tests.cases()), key=len) if problem.tests else []
    if not texts and isinstance(generator := problem.generator, ProgramGenerator):
        with suppress(ToolError):
            inputs = generator.generate(Request(Strategy.VARIED, 1, _ROUND_OF_EXAMPLES))
            for made in filter(None, inputs):
                texts.append(made.text)
                if sum(map(len, texts)) > _MOST_EXAMPLE_BYTES:
                    return texts
    count = sum(size <= _MOST_EXAMPLE_BYTES for size in accumulate(map(len, texts)))
    return texts[: min(count, _MOST_EXAMPLES)]
