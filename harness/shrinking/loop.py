"""What all shrinkers share."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def halvings(most: int) -> list[int]:
    """From `most` down to 1 by halves. 2 is never passed over, as much comes in pairs."""
    amounts = {most >> shift for shift in range(max(most, 0).bit_length())}
    return sorted(amounts | {2} if most > 2 else amounts, reverse=True)


def lower_values(number: int) -> list[int]:
    """A few values to try in place of a natural number, the boldest first."""
    values = [0, 1, 2, number >> 10, number // 10, number // 2, number - number // 8]
    values += [number - 2, number - 1] if number < 100 else []
    return sorted({value for value in values if 0 <= value < number})


def exhaust(
    passes: Sequence[Callable[[T], Iterable[T]]],
    best: Callable[[], T],
    improve: Callable[[Iterable[T]], int | None],
) -> None:
    """Apply the passes to the best so far, until none helps.

    `improve` tries candidates in turn, and gives the position of the one that it kept. The pass
    then goes on from that position, as those before it have just been tried and will most likely
    fail again.
    """
    fruitless = turn = 0
    while fruitless < len(passes):
        candidates, position = passes[turn % len(passes)], 0
        fruitless, turn = fruitless + 1, turn + 1
        while (kept := improve(islice(candidates(best()), position, None))) is not None:
            position, fruitless = position + kept, 0
