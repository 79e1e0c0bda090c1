"""Inputs from a user's generator. Each has its own seed, counting up from the search's."""

from collections.abc import Iterator, Set
from dataclasses import dataclass
from itertools import count

from harness.inputs.generator import Generator
from harness.inputs.parts import Generated, Recipe
from harness.judging.tools import ToolError

_INPUTS_PER_CHUNK = 12
_FIRST_MAX_DRAWS = (2, 3, 4, 5, 6, 7, 9, 14, 22)
_LATER_MAX_DRAWS = (0, 5, 0, 10, 0, 20, 0, 50)
_FULL_RANGE_EVERY = 4


@dataclass(frozen=True)
class GeneratedStream:
    """Small first, if `drawn`: draws begin narrow and widen, with some at full range throughout."""

    generator: Generator
    drawn: bool

    def schedule(self) -> Iterator[int]:
        return count()

    def chunk(self, seed: int, number: int) -> Iterator[Generated]:
        max_draws = _FIRST_MAX_DRAWS if number < len(_FIRST_MAX_DRAWS) else _LATER_MAX_DRAWS
        for index in range(number * _INPUTS_PER_CHUNK, (number + 1) * _INPUTS_PER_CHUNK):
            is_narrow = self.drawn and (index + 1) % _FULL_RANGE_EVERY
            max_draw = max_draws[number % len(max_draws)] if is_narrow else 0
            try:
                yield self.generator.generate(Recipe(seed + index, self.drawn, max_draw))
            except ToolError:
                if not max_draw:
                    raise
                # Draws so narrow may be too rare for its author to have met. A true fault recurs.
                yield self.generator.generate(Recipe(seed + index, self.drawn))

    def shortfall(self, completed: Set[int]) -> None:
        return None

    def is_repeatable(self, seed: int) -> bool:
        """Other seeds come between two runs of the same, so that a clock cannot pass for a seed."""

        def text(step: int) -> bytes:
            return self.generator.generate(Recipe(seed + step, self.drawn)).text

        first = text(0)
        return any(text(step) != first for step in range(1, 9)) and text(0) == first
