"""Many random numbers at once. NumPy is imported only where there are enough to repay that."""

from array import array
from collections.abc import MutableSequence, Sequence
from random import Random
from typing import Any, TypeVar

_Item = TypeVar("_Item")
MANY = 100_000
_AT_ONCE, _WIDEST_FOR_A_FLOAT, _INT64 = 2**18, 2**40, 2**62


def fits_an_array(low: int, high: int) -> bool:
    return -_INT64 < low <= high < _INT64


def uniform(rng: Random, low: int, high: int, count: int) -> Sequence[int]:
    span = high - low + 1
    if count >= MANY and fits_an_array(low, high):
        numbers = array("q")
        for start in range(0, count, _AT_ONCE):
            words = _words(rng, min(_AT_ONCE, count - start))
            numbers.frombytes(((words % span).astype("int64") + low).tobytes())
        return numbers
    if span < _WIDEST_FOR_A_FLOAT:
        random = rng.random
        return [low + int(random() * span) for _ in range(count)]
    return [rng.randint(low, high) for _ in range(count)]


def choices(rng: Random, items: Sequence[_Item], count: int) -> list[_Item]:
    return list(map(items.__getitem__, uniform(rng, 0, len(items) - 1, count)))


def shuffled(rng: Random, items: Sequence[_Item]) -> list[_Item]:
    return list(map(items.__getitem__, permutation(rng, len(items))))


def sample(rng: Random, items: Sequence[_Item], most: int) -> list[_Item]:
    """A random sample of `most` items, or all of the items if they are fewer."""
    return shuffled(rng, items)[:most] if 8 * most > len(items) else rng.sample(items, most)


def taken(numbers: Sequence[int], places: Sequence[int]) -> MutableSequence[int]:
    """The items of `numbers` at these indices."""
    if len(places) >= MANY:  # Python would miss the processor's cache at each place.
        import numpy as np

        return array("q", np.asarray(numbers, "int64")[np.asarray(places)].tobytes())
    return list(map(numbers.__getitem__, places))


def permutation(rng: Random, count: int) -> Sequence[int]:
    """The numbers below `count`, in a random order."""
    if count >= MANY:
        return array("q", _words(rng, count).argsort().astype("int64").tobytes())
    random = rng.random
    return sorted(range(count), key=lambda _: random())


def letters(rng: Random, characters: str, count: int) -> str:
    if count < MANY or len(characters) > 128:
        return "".join(rng.choices(characters, k=count))
    table = {byte: characters[byte % len(characters)] for byte in range(256)}
    return rng.randbytes(count).decode("latin-1").translate(table)


def _words(rng: Random, count: int) -> Any:
    """Random 64-bit numbers. They come from `rng`, as NumPy's own streams may change."""
    import numpy as np

    return np.frombuffer(rng.randbytes(8 * count), "<u8")
