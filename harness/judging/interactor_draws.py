"""The random draws of an interactor that takes them from its input, and records them in a file."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from harness.judging.checkers import left_in

_RECORD, _FIRST_WORD = ".draws", b"draws"


class Draw(NamedTuple):
    value: int
    size: int
    """The number of values that it could have had."""


def as_input(draws: Iterable[int]) -> bytes:
    return b" ".join([_FIRST_WORD, *(b"%d" % each for each in draws)]) + b"\n"


def draws_in(text: bytes) -> list[int]:
    """The draws that an input lists. Empty for any other kind of input."""
    words = text.split()
    is_a_list = words[:1] == [_FIRST_WORD] and all(each.isdigit() for each in words[1:])
    return list(map(int, words[1:])) if is_a_list else []


def draws_made(folder: Path) -> list[Draw]:
    """The draws that an interactor has recorded in its folder: a value and its top on each line."""
    numbers = [int(each) for each in (left_in(folder, _RECORD) or b"").split() if each.isdigit()]
    return [Draw(value, top + 1) for value, top in zip(numbers[::2], numbers[1::2], strict=False)]
