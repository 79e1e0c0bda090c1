"""Runs a user's Python interactor with the random draws that its input lists, and records them.

This file runs in the user's interpreter, confined, and never in the harness. no_input.py describes
the input, and puts the interactor's name in the place of ENTRY.
"""

from __future__ import annotations

import os
import random
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from harness.inputs.python_takeover import random_taken_over
else:
    from candycorn_takeover import random_taken_over


class ListedDraws:
    """An interactor's source of draws: those that the input lists, and then random ones."""

    def __init__(self, words: list[str]) -> None:
        is_a_list = words[:1] == ["draws"]
        self._listed = (int(each) for each in words[1:] if is_a_list and each.isdigit())
        seed = " ".join(words) if is_a_list else None
        self._bits = random.Random(seed).getrandbits  # Bound before it is replaced.
        self._record = os.open(".draws", os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644)

    def below(self, bound: int, is_size: bool = True) -> int:
        value = next(self._listed, self._bits(bound.bit_length() + 32)) % bound
        os.write(self._record, b"%d %d\n" % (value, bound - 1))
        return value


def play(path: str) -> None:
    with open(path, "rb") as source, open("input", errors="replace") as given:
        code, draws = compile(source.read(), path, "exec"), ListedDraws(given.read().split())
    sys.argv[0], sys.path[0] = path, os.path.dirname(path)
    with random_taken_over(draws):
        exec(code, {"__name__": "__main__", "__file__": path})


if __name__ == "__main__":
    play(os.path.join(os.path.dirname(__file__), "ENTRY"))
