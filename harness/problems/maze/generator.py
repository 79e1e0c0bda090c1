"""The mazes that `stress` tries: every tiny one, a tour of the families, then random ones."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from importlib import import_module
from itertools import islice

from generators.edges import corners, random_ground
from generators.extremes import LARGEST
from generators.families import BUILT_FAMILIES, FAMILIES
from generators.maze import MAX_SIDE, MIN_SIDE, Maze, Size
from generators.rng import Rng
from generators.sequences import small_pairs
from generators.tiny import TINY_SIZES, every_maze
from harness.errors import UnusableError
from harness.inputs.parts import Generator, LargestInput
from harness.inputs.requests import Request, Strategy
from harness.judging.test_cases import TestGroup
from harness.problems.maze.batches import MazeBatch
from harness.problems.maze.bulk import bulk_batch
from harness.problems.maze.suite import MAZES_PER_FILE, answered_by_reference, built_in_suite

_QUICK_AREA = 20
_TOUR_EVERY = 24
_SIDES = [(MIN_SIDE, 12), (MIN_SIDE, MAX_SIDE), (MAX_SIDE - 2, MAX_SIDE), (8, 24)]
_GROUNDS = 32
_DOORS_AND_IMAGES = [(2, 2), (2, 2), (4, 2), (4, 4), (8, 4), (16, 8), (32, 8)]
"""Pairs of doors, and images of each, for the first rounds. A slow solution gains most from few."""


@dataclass(frozen=True)
class MazeGenerator(Generator):
    size: Size | None = None
    family: str = "mixed"
    mazes: int = 1
    """The number of mazes that `gen` prints, from `family`."""
    strategies = (Strategy.SMALL, Strategy.COSTLY)

    def input(self, seed: int) -> Iterator[bytes]:
        family = FAMILIES[self.family]
        if self.size and not next(family.mazes(Rng(), self.size), None):
            size = "x".join(map(str, self.size))
            raise UnusableError(f"the family {self.family} has no maze of size {size}")
        yield b"%d\n" % self.mazes
        mazes = islice(family.mazes(Rng(seed), self.size), self.mazes)
        yield from map(str.encode, map(str, mazes))

    def largest_input(self, seed: int) -> LargestInput:
        return LargestInput(replace(self, size=self.size or LARGEST).input(seed))

    def suite(self, seed: int, answered: object) -> TestGroup:
        return built_in_suite(seed, answered_by_reference)

    def generate(self, request: Request) -> Iterator[MazeBatch]:
        rng, stages = Rng(request.seed, request.number), self._stages()
        later = request.number - len(stages) + 1
        if request.strategy is Strategy.COSTLY:
            batch = self._full_file(rng, request.number)
        elif later <= 0 and (tiny_size := stages[request.number]):
            batch = MazeBatch.of(every_maze(tiny_size))
        elif later <= 0 or (later % _TOUR_EVERY == 0 and not self.size):
            batch = MazeBatch.of(self._tour(rng))
        else:
            batch = self._random(rng, later - 1)
        yield batch.spot_checked()

    def shortfalls(self, rounds_completed: Callable[[Strategy], int]) -> Iterator[str]:
        completed = rounds_completed(Strategy.SMALL)
        if missed := next(filter(None, self._stages()[completed:]), None):
            size = "×".join(map(str, missed))
            yield f"Only some of the tiny mazes were checked, not all {size}. Give more --seconds."
        elif not completed:
            yield "Few mazes were checked. Give more --seconds."

    def notes(self) -> list[str]:
        import_module("networkx")  # It is slow to import, and the solution is being built anyway.
        return []

    def _stages(self) -> list[Size | None]:
        """The first rounds: each tiny size, and None for the tour of the families.

        The tour comes before the last tiny mazes, which can take a slow solution long.
        """
        tiny = [size for size in TINY_SIZES if self.size in (None, size)]
        quick = sum(width * height <= _QUICK_AREA for width, height in tiny)
        return [*tiny[:quick], None, *tiny[quick:]]

    def _full_file(self, rng: Rng, number: int) -> MazeBatch:
        """A batch of as many copies of one large maze as a judge's file may hold."""
        families, size = list(BUILT_FAMILIES.values()), self.size or LARGEST
        mazes = list(families[number % len(families)].round(rng, size)) or self._tour(rng)
        return MazeBatch.of([mazes[rng.between(0, len(mazes) - 1)]] * MAZES_PER_FILE)

    def _tour(self, rng: Rng) -> list[Maze]:
        mazes = [] if self.size else [maze for pair in small_pairs() for maze in pair]
        for family in BUILT_FAMILIES.values():
            mazes += family.round(rng, self.size)
        return mazes if self.size else [*mazes, *corners(rng, LARGEST)]

    def _random(self, rng: Rng, number: int) -> MazeBatch:
        low, high = _SIDES[number % len(_SIDES)]
        doors, images = _DOORS_AND_IMAGES[min(number, len(_DOORS_AND_IMAGES) - 1)]
        grounds = [
            random_ground(rng, self.size or (rng.between(low, high), rng.between(low, high)))
            for _ in range(_GROUNDS)
        ]
        return bulk_batch(grounds, rng, doors=doors, images=images, keep_size=bool(self.size))
