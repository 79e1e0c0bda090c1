"""A user's generator: a program that prints an input for a seed."""

from collections.abc import Iterator, Set
from dataclasses import dataclass, replace
from itertools import count, islice

from harness.inputs.hosting import run_hosted
from harness.inputs.parts import Answering, Generated
from harness.judging.test_cases import TestGroup
from harness.judging.tools import Tool, ToolError
from harness.shrinking.state import Recipe

_INPUTS_PER_CHUNK, _FULL_RANGE_EVERY = 12, 4
_FIRST_MAX_DRAWS = (2, 3, 4, 5, 6, 7, 9, 14, 22)
_LATER_MAX_DRAWS = (0, 5, 0, 10, 0, 20, 0, 50)
_TESTS_PER_GROUP, _TRIES_PER_GROUP = 15, 150


@dataclass(frozen=True)
class ProgramGenerator:
    tool: Tool

    def __str__(self) -> str:
        return str(self.tool)

    @property
    def has_draws(self) -> bool:
        """Whether its random choices can be narrowed, recorded and replayed."""
        return self.tool.source.language.dialect == "python"

    def generate(self, recipe: Recipe, *, record: bool = False) -> Generated:
        if self.has_draws:
            run, draws = run_hosted(self.tool, recipe, record)
        else:
            run, draws = self.tool.run(b"", [str(recipe.seed)]), {}
        if run.status:
            raise ToolError(f"With the seed {recipe.seed}, {self.tool.failure(run)}")
        if not run.stdout.strip():
            raise ToolError(f"With the seed {recipe.seed}, {self} printed nothing.")
        return Generated(run.stdout, replace(recipe, draws=draws))

    def input(self, seed: int) -> list[bytes]:
        return [self.generate(Recipe(seed)).text]

    def schedule(self) -> Iterator[int]:
        return count()

    def chunk(self, seed: int, number: int) -> Iterator[Generated]:
        """Small first: draws begin narrow and widen, with some at full range from the start."""
        widths = _FIRST_MAX_DRAWS if number < len(_FIRST_MAX_DRAWS) else _LATER_MAX_DRAWS
        for index in range(number * _INPUTS_PER_CHUNK, (number + 1) * _INPUTS_PER_CHUNK):
            is_narrow = (index + 1) % _FULL_RANGE_EVERY
            yield self._narrowed(seed + index, widths[number % len(widths)] if is_narrow else 0)

    def shortfall(self, completed: Set[int]) -> None:
        return None

    def is_repeatable(self, seed: int) -> bool:
        """Other seeds come between two runs of the same, so that a clock cannot pass for a seed."""
        first = self._narrowed(seed, 0).text
        differs = any(self._narrowed(seed + step, 0).text != first for step in range(1, 9))
        return differs and self._narrowed(seed, 0).text == first

    def suite(self, seed: int, answered: Answering) -> TestGroup:
        seeds = range(seed, seed + _TRIES_PER_GROUP)
        small = (self._narrowed(each, 2 + each - seed) for each in seeds if self.has_draws)
        groups = {"small": small, "random": map(self.generate, map(Recipe, seeds))}
        return distinct_tests(groups, answered)

    def _narrowed(self, seed: int, max_draw: int) -> Generated:
        try:
            return self.generate(Recipe(seed, self.has_draws, max_draw))
        except ToolError:
            if not (max_draw and self.has_draws):
                raise
            # Draws so narrow may be too rare for its author to have met. A true fault recurs.
            return self._narrowed(seed, 0)


def distinct_tests(groups: dict[str, Iterator[Generated]], answered: Answering) -> TestGroup:
    """The first few inputs of each group that no other test has."""
    seen: dict[bytes, Generated] = {}
    filled = []
    for group, inputs in groups.items():
        new = (made for made in inputs if seen.setdefault(made.text, made) is made)
        cases = enumerate(map(answered, islice(new, _TESTS_PER_GROUP)), 1)
        if named := tuple(replace(case, name=f"{group}/{number:02}") for number, case in cases):
            filled.append(TestGroup(group, named))
    return TestGroup("", tuple(filled))
