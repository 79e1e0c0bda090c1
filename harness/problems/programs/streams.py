"""Inputs from a user's generator. Each has its own seed, counting up from the search's."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count

from harness.errors import UnusableError
from harness.judging.tools import ToolError, excerpt
from harness.problems.programs.generator import Generator, Recipe
from harness.problems.protocol import Batch, Problem, Single, whole

_A_STRETCH = 12
_FIRST_SPREADS = (2, 3, 4, 5, 6, 7, 9, 14, 22, 0)
_LATER_SPREADS = (0, 5, 0, 10, 0, 20, 0, 50)


@dataclass(frozen=True)
class GeneratedStream:
    """For any problem: just what the generator prints."""

    generator: Generator
    problem: Problem

    def schedule(self) -> Iterator[int]:
        return count()

    def stretch(self, seed: int, number: int) -> Iterator[Batch]:
        for each in seeds(seed, number):
            yield self.batch(self.generator.generate(Recipe(each)).text, each)

    def batch(self, text: bytes, seed: int) -> Batch:
        try:
            return self.problem.read("its output", text)
        except UnusableError as error:
            what = f"With the seed {seed}, {self.generator.tool} printed an invalid input."
            raise ToolError(f"{what}\n{error}\n{excerpt(text)}") from error


@dataclass(frozen=True)
class DrawnStream:
    """Small first: a Python generator's draws begin narrow, and widen. Half stay at full width."""

    plain: GeneratedStream

    def schedule(self) -> Iterator[int]:
        return count()

    def stretch(self, seed: int, number: int) -> Iterator[Batch]:
        spreads = _FIRST_SPREADS if number < len(_FIRST_SPREADS) else _LATER_SPREADS
        for each in seeds(seed, number):
            recipe = Recipe(each, drawn=True, spread=spreads[number % len(spreads)])
            try:
                text = self.plain.generator.generate(recipe).text
            except ToolError:
                # Draws so narrow may be too rare for its author to have met. A true fault recurs.
                recipe = Recipe(each, drawn=True)
                text = self.plain.generator.generate(recipe).text
            yield Single(replace(whole(self.plain.batch(text, each)), note=recipe))


def seeds(seed: int, number: int) -> range:
    return range(seed + number * _A_STRETCH, seed + (number + 1) * _A_STRETCH)
