"""Turns every choice that Python's `random` makes into one draw, of which 0 is the simplest.

This file runs in the user's interpreter, confined, and never in the harness.
"""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Protocol

    class Draws(Protocol):
        def below(self, bound: int, is_size: bool = True) -> int:
            """A draw below the bound. `is_size` says whether a small one makes a small input."""


FRACTION = 2**53


@contextmanager
def random_taken_over(draws: Draws) -> Iterator[None]:
    """A context in which every Random, and the `random` module itself, chooses by `draws`."""
    randrange, sample = random.Random.randrange, random.Random.sample
    choices = random.Random.choices

    def nearest_zero_first(self: Any, start: Any, stop: Any = None, step: Any = 1) -> Any:
        if not (type(start) is type(stop) is int and step == 1 and start < min(0, stop)):
            return randrange(self, start, stop, step)
        index, high = draws.below(stop - start), stop - 1
        pairs = max(0, min(-start, high))
        if index <= 2 * pairs and high >= 0:
            return (index + 1) // 2 * (1 if index % 2 else -1)
        return start + index if high > -start else high - index

    def unmoved_first(self: Any, items: Any) -> None:
        for place in range(len(items) - 1):
            other = place + draws.below(len(items) - place, False)
            items[place], items[other] = items[other], items[place]

    def earliest_first(self: Any, population: Any, k: int, **options: Any) -> Any:
        if options or not isinstance(population, Sequence) or not 0 <= k <= len(population):
            return sample(self, population, k, **options)
        moved: dict[int, int] = {}
        for place in range(k):
            other = place + draws.below(len(population) - place)
            moved[place], moved[other] = moved.get(other, other), moved.get(place, place)
        return [population[moved[place]] for place in range(k)]

    def one_draw_each(self: Any, population: Any, *weights: Any, k: int = 1, **more: Any) -> Any:
        if weights or more:
            return choices(self, population, *weights, k=k, **more)
        return [self.choice(population) for _ in range(k)]

    methods = {
        "_randbelow": lambda self, bound: draws.below(bound),
        "getrandbits": lambda self, bits: draws.below(1 << bits),
        "random": lambda self: draws.below(FRACTION, False) / FRACTION,
        "randint": lambda self, a, b: nearest_zero_first(self, a, b + 1),
        "randrange": nearest_zero_first,
        "shuffle": unmoved_first,
        "sample": earliest_first,
        "choices": one_draw_each,
    }
    originals = {name: getattr(random.Random, name) for name in methods}
    install(methods)
    try:
        yield
    finally:
        install(originals)


def install(methods: dict[str, Any]) -> None:
    for name, method in methods.items():
        setattr(random.Random, name, method)
        setattr(random, name, getattr(vars(random)["_inst"], name))
