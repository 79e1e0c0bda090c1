"""Signals: what a run shows about its input, as features that the corpus sorts inputs by."""

import math
from collections.abc import Collection, Hashable, Iterator
from enum import StrEnum
from functools import lru_cache
from typing import Any, NamedTuple

from harness.judging.test_cases import TestCase

_TOKENS_READ, _BYTES_READ, _LONGEST_NUMBER, _MOST_CLASSES = 200, 4096, 20, 3
_STEPS_PER_DOUBLING = 8


class Signal(StrEnum):
    SEED = "seed"
    """A sample, or a saved counterexample."""
    WORDS = "words"
    """The kinds of token in the answer, such as Yes, 0 or -1, for inputs of about one size."""
    MAGNITUDE = "magnitude"
    """The answer's largest number."""
    COST = "cost"
    """The solution's CPU time."""

    @property
    def is_ranked(self) -> bool:
        """True if a higher value of this signal is the more promising."""
        return self in (Signal.MAGNITUDE, Signal.COST)


class Feature(NamedTuple):
    signal: Signal
    value: Any

    def is_kept_by(self, features: Collection["Feature"]) -> bool:
        """True if the features include this one or, for a ranked signal, a value at
        least as high.
        """
        if self.signal.is_ranked:
            return any(each >= self for each in features if each.signal is self.signal)
        return self in features


class Words(NamedTuple):
    """The value of a WORDS feature."""

    kind: str | None
    size: int
    classes: tuple[Hashable, ...]


def answer_features(case: TestCase, words: frozenset[bytes]) -> Iterator[Feature]:
    """The features of a test case's answer: its kinds of token, and its magnitude.

    `words` are those that the programs may print on purpose, as Yes is.
    """
    kind, classes, magnitude = _read(case.answer[:_BYTES_READ], words)
    yield Feature(Signal.WORDS, Words(kind, len(case.input).bit_length() // 2, classes))
    if magnitude is not None:
        yield Feature(Signal.MAGNITUDE, magnitude)


def answer_kind(answer: bytes, words: frozenset[bytes]) -> str | None:
    """The one word, such as YES or -1, that an answer has. "" if it has none, None if several."""
    return _read(answer[:_BYTES_READ], words)[0]


@lru_cache(1024)
def _read(
    answer: bytes, words: frozenset[bytes]
) -> tuple[str | None, tuple[Hashable, ...], int | None]:
    tokens = set(answer.split()[:_TOKENS_READ])
    numbers = {token: _whole_part(token) for token in tokens}
    classes = sorted({_class_of(*each, words) for each in numbers.items()}, key=str)
    kinds = [each for each in classes if isinstance(each, str) and each]
    kinds += ["-1"] if b"-1" in tokens and b"-1" in answer.splitlines() else []
    largest = max(map(abs, filter(None, numbers.values())), default=0)
    kind = None if kinds[1:] else "".join(kinds)
    return kind, tuple(classes[:_MOST_CLASSES]), _step_of(largest) if largest else None


def cost_features(cpu_seconds: float) -> Iterator[Feature]:
    yield Feature(Signal.COST, _step_of(max(cpu_seconds, 1e-6)))


def _step_of(amount: float) -> int:
    """The amount on a logarithmic scale with eight steps to a doubling."""
    return round(_STEPS_PER_DOUBLING * math.log2(amount))


def _whole_part(token: bytes) -> int | None:
    whole = token.partition(b".")[0]
    is_number = whole.removeprefix(b"-").isdigit() and len(whole) <= _LONGEST_NUMBER
    return int(whole) if is_number else None


def _class_of(token: bytes, number: int | None, words: Collection[bytes]) -> Hashable:
    if number is not None:
        return max(-2, min(number, 2))
    return token.decode(errors="replace") if token in words else ""
