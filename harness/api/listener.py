"""Where the notes and the progress of a piece of work go, since the functions print nothing."""

import random
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import Protocol

Update = Callable[[float, str], None]
"""A function that takes the work that is done, and a remark on it."""


class Listener(Protocol):
    def note(self, text: str) -> None: ...

    def progress(self, title: str, total: float) -> AbstractContextManager[Update]: ...


class KeptNotes:
    """The listener that keeps each note once, and shows no progress."""

    def __init__(self) -> None:
        self._notes: dict[str, None] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self._notes)

    def note(self, text: str) -> None:
        self._notes[text] = None

    def progress(self, title: str, total: float) -> AbstractContextManager[Update]:
        return nullcontext(lambda done, remark: None)


def chosen_seed(
    seed: int | None, is_repeatable: Callable[[int], bool | None], listener: Listener
) -> int:
    """The given seed or a random one, with a note on whether it repeats the work."""
    used = random.randint(1, 999_999) if seed is None else seed
    repeats = is_repeatable(used)
    if repeats is False:
        listener.note(
            "The seed does not decide what the generator prints, so a seed repeats nothing."
        )
    elif seed is None:
        listener.note(f"Seed {used}; --seed {used} repeats it." if repeats else f"Seed {used}.")
    return used
