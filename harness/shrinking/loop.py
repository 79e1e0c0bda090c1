"""The one shrinking loop. A pass is a function from a value to simpler candidates."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import TypeVar

T = TypeVar("T")
C = TypeVar("C")
"""A candidate: a value, or a way to make one."""
Search = Callable[[Iterable[C]], "tuple[int, T] | None"]
"""A function that tries candidates in turn, and returns the position and value of the one kept."""


def halvings(most: int) -> list[int]:
    """The numbers from `most` down to 1 by halves. 2 is never skipped, as much comes in pairs."""
    amounts = {most >> shift for shift in range(max(most, 0).bit_length())}
    return sorted(amounts | {2} if most > 2 else amounts, reverse=True)


def lower_values(number: int) -> list[int]:
    """A few values to try in place of a natural number, the boldest first."""
    values = [0, 1, 2, number >> 10, number // 10, number // 2, number - number // 8]
    values += [(number // 2) ^ 1, number % 10]  # Many mistakes depend on whether it is odd.
    values.append(number - number % 10 ** (len(str(number)) - 1))  # Thresholds are round numbers.
    values += [number - 2, number - 1] if number < 100 else []
    return sorted({value for value in values if 0 <= value < number})


def shrink(best: T, passes: Sequence[Callable[[T], Iterable[C]]], search: Search[C, T]) -> None:
    """Apply the passes to the best so far, until none helps.

    After a success a pass goes on from the same position, as the candidates before it have just
    been tried and will most likely fail again.
    """
    fruitless = turn = 0
    while fruitless < len(passes):
        candidates, position = passes[turn % len(passes)], 0
        fruitless, turn = fruitless + 1, turn + 1
        while kept := search(islice(candidates(best), position, None)):
            position, best, fruitless = position + kept[0], kept[1], 0


def one_by_one(kept: Callable[[C], T | None]) -> Search[C, T]:
    """A Search that calls `kept` on each candidate in turn, until it returns a value."""
    return lambda tries: next(
        ((n, value) for n, value in enumerate(map(kept, tries)) if value), None
    )
