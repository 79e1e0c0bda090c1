"""The wishes for the values of one large input, by its design."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import cycle
from random import Random
from typing import get_args

from harness.inputs.requests import HashTable
from harness.spec import styles
from harness.spec.anti_hash import colliding_keys
from harness.spec.bounds import Bounds
from harness.spec.choosers import Chooser, Plan
from harness.spec.designs import PATTERNS, Design, label_before
from harness.spec.room import room_for
from harness.spec.sampling import bulk
from harness.spec.sampling.column import Column, Group, Manner

_SMALL_WIDTH = 3


class DesignedChooser(Chooser):
    """A chooser that follows a design, with each count at most `size` above its least.

    Each size stays below its top by the share `shortfall` of its range.
    """

    def __init__(
        self, bounds: Bounds, design: Design, size: int, shortfall: float, rng: Random
    ) -> None:
        super().__init__(bounds, Plan(size, is_largest=True), rng)
        self._genes, self.graph, self._shortfall = design.genes, design.graph, shortfall

    def manner(self, column: Column) -> Manner:
        manner = super().manner(column)
        manner.is_even = True
        return manner

    def picker(self, column: Column) -> styles.Pick:
        name, gene = column.name, self._genes[column.name]
        if name in self.bounds.sizes or name in self.bounds.label_counts:
            return self._size_by(column, gene.length if column.variable.characters else gene.values)
        return self._values_by(gene.values, max(column.values.sizes[column.scope], default=1))

    def numbers(self, column: Column, group: Group, pick: styles.Pick) -> Sequence[int]:
        name, values = column.name, self._genes[column.name].values
        if name in self.bounds.sizes or name in self.bounds.label_counts:
            return super().numbers(column, group, pick)
        before = label_before(self.bounds, name) if values == "successor" else None
        if before and not column.domain:
            successors = ((column.values.columns[before][row] or 0) + 1 for row in group.rows)
            return list(map(max, group.lows, map(min, successors, group.highs)))
        if values in ("top", "bottom"):
            return list(group.highs if values == "top" else group.lows)
        return super().numbers(column, group, pick)

    def arranged(self, column: Column, numbers: Sequence[int]) -> Sequence[int]:
        return styles.ordered(numbers, self._genes[column.name].order)

    def place_markers(self, column: Column, group: Group) -> None:
        """Place no markers in a grid, since the design says what it holds."""

    def string_maker(self, column: Column) -> Callable[[int], str] | None:
        characters, gene, rng = column.variable.characters, self._genes[column.name], self.rng

        def string(length: int) -> str:
            if gene.values == "uniform":
                letters: Sequence[str] = bulk.letters(rng, characters, length)
            elif gene.values == "mixed":  # Each string has its own share of each character.
                weights = [rng.random() ** 4 + 1e-9 for _ in characters]
                letters = rng.choices(characters, weights, k=length)
            elif gene.values in ("top", "bottom"):
                return characters[-1 if gene.values == "top" else 0] * length
            else:
                places = Group(range(length), 0, len(characters) - 1)
                chosen = Chooser.numbers(self, column, places, self._values_by(gene.values, length))
                letters = list(map(characters.__getitem__, chosen))
            return "".join(styles.ordered(letters, gene.order))

        return string if characters else None

    def _size_by(self, column: Column, pattern: str) -> styles.Pick:
        choose, room = PATTERNS.get(pattern, PATTERNS["top"]), self.plan.size - 1
        most = room_for(self.bounds, column.values, column.name)

        def pick(low: int, high: int) -> int:
            high = max(low, min(high, low + room, most))
            return choose(0, 1, low, high - math.ceil(self._shortfall * (high - low)))

        return pick

    def _values_by(self, values: str, total: int) -> styles.Pick:
        indices, rng = cycle(range(total or 1)), self.rng
        if pattern := PATTERNS.get(values):
            return lambda low, high: pattern(next(indices), total, low, high)
        if values == "small and uniform":
            picks = cycle([styles.Picker(each, rng, 1) for each in ("small", "uniform")])
            return lambda low, high: next(picks)(low, high)
        if values == "factored":  # Each takes long to make, so a few are repeated.
            return _repeating(
                lambda *limits: [styles.factored(rng, *limits) for _ in range(min(total, 50))], rng
            )
        if values == "prime":
            return _repeating(lambda low, high: [styles.prime_up_to(high)], rng)
        if table := next((each for each in get_args(HashTable) if each == values), None):
            return _repeating(partial(colliding_keys, table, total), rng)
        return styles.Picker(values, rng, _SMALL_WIDTH)


def _repeating(numbers_for: Callable[[int, int], list[int]], rng: Random) -> styles.Pick:
    """A Pick that repeats one list of numbers, and draws at random where one is out of range.

    The list is made by `numbers_for`, from the limits of the first value that is picked.
    """
    numbers: Iterator[int] | None = None

    def pick(low: int, high: int) -> int:
        nonlocal numbers
        if numbers is None:
            numbers = cycle(numbers_for(low, high) or [low - 1])
        return number if low <= (number := next(numbers)) <= high else rng.randint(low, high)

    return pick
