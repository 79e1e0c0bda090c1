"""Ways to choose values and strings. Uniform noise misses most mistakes."""

import math
from collections.abc import Callable, Sequence
from itertools import cycle, islice
from random import Random
from typing import Any, TypeVar

from harness.spec.operations import is_prime
from harness.spec.sampling import bulk

Pick = Callable[[int, int], int]
"""A function that chooses a number between a low and a high limit."""

SMALL_STYLES = ("small", "small", "few small", "seen")
STYLES = (*SMALL_STYLES, "uniform", "few", "bounds", "high", "any length", "powers", "mixed")
SEARCH_STYLES = (*STYLES, "related", "related", "constants", "factored", "sparse", "digits")
MULTIPLES = ("multiples",)
"""The style in which every quantity is a small multiple of one number, which may be large."""
ORDERS = ("rising", "falling", "peak")
_MOST_FACTORED, _MOST_DIGITS = 2**64, 1000
_MOST_PICKS = 4096
"""The most values that are picked one by one for an array. A longer one is drawn from them."""
_FEW_PICKS = 16
"""The same, for a style that has only a few values to give."""
_Item = TypeVar("_Item")


def nearest_zero(low: Any, high: Any) -> Any:
    return min(max(0, low), high)


def near_zero(distance: int, rng: Random, low: int, high: int) -> int:
    return between(rng, *_around_zero(distance, low, high))


class Picker:
    """A way to pick values in one style. Calling it picks one, between a low and a high limit.

    `width` is how far from zero a small value may lie. `seen` are values of the same input, and
    `constants` are numbers in the programs' sources.
    """

    def __init__(
        self,
        style: str,
        rng: Random,
        width: int,
        seen: Sequence[int] = (),
        constants: Sequence[int] = (),
    ) -> None:
        if (style in ("seen", "related") and not seen) or (style == "constants" and not constants):
            style = {"seen": "small", "related": "any length", "constants": "powers"}[style]
        self._style, self._rng, self._width = style, rng, width
        self._seen, self._constants = seen, constants
        self._pool: list[int] = []

    def __call__(self, low: int, high: int) -> int:
        number = self._picked(self._style, low, high)
        return low if number < low else high if number > high else number

    def many(self, low: int, high: int, count: int) -> Sequence[int]:
        if count > 2 and (window := self._window(self._style, low, high)):
            return bulk.uniform(self._rng, *window, count)
        if count > _FEW_PICKS and self._style in ("few", "few small", "bounds"):
            return bulk.choices(self._rng, self.many(low, high, _FEW_PICKS), count)
        if count > _MOST_PICKS:
            return bulk.choices(self._rng, self.many(low, high, _MOST_PICKS), count)
        return [self(low, high) for _ in range(count)]

    def _window(self, style: str, low: int, high: int) -> tuple[int, int] | None:
        """The range from which a style picks evenly, or None for any other style."""
        if style == "small":
            return _around_zero(self._width, low, high)
        if style == "high":
            return max(low, high - self._width + 1), high
        return (low, high) if style == "uniform" else None

    def _picked(self, style: str, low: int, high: int) -> int:
        rng = self._rng
        if window := self._window(style, low, high):
            return between(rng, *window)
        match style:
            case "few" | "few small":
                if not self._pool:
                    source = "uniform" if style == "few" else "small"
                    self._pool = [
                        self._picked(source, low, high) for _ in range(between(rng, 1, 3))
                    ]
                return one_of(rng, self._pool)
            case "seen":
                return one_of(rng, self._seen) + one_of(rng, (0, 0, 0, 1, -1))
            case "bounds":
                return one_of(rng, (low, low, low + 1, 0, high - 1, high, high))
            case "sparse":
                return self._picked("small", low, high) if rng.random() < 0.2 else 0
            case "any length":
                distance = 1 << between(rng, 0, (high - low).bit_length())
                return between(rng, *_around_zero(distance, low, high))
            case "powers":
                return _near_a_power(rng, self._picked("any length", low, high))
            case "digits":
                return _of_few_digits(rng, high)
            case "factored":
                return factored(rng, low, high)
            case "related" | "constants":
                for _ in range(4):
                    is_related = style == "related"
                    own = (
                        related(self._seen, rng)
                        if is_related
                        else near_a_constant(self._constants, rng)
                    )
                    if low <= own <= high:
                        return own
                return self._picked("powers", low, high)
        return self._picked(one_of(rng, ("small", "uniform", "bounds")), low, high)


def between(rng: Random, low: int, high: int) -> int:
    """A number from low to high. For a narrow range it takes a fifth of the time of `randint`."""
    span = high - low + 1
    return low + int(rng.random() * span) if span < 2**40 else rng.randint(low, high)


def one_of(rng: Random, items: Sequence[_Item]) -> _Item:
    return items[int(rng.random() * len(items))]


def _around_zero(distance: int, low: int, high: int) -> tuple[int, int]:
    middle = low if low > 0 else high if high < 0 else 0
    return max(low, middle - distance), min(high, middle + distance)


def _near_a_power(rng: Random, number: int) -> int:
    if rng.random() < 1 / 3:
        power: int = 10 ** (len(str(abs(number))) - 1)
    else:
        power = 1 << abs(number).bit_length() >> 1
    return (power if number >= 0 else -power) + between(rng, -1, 1)


def related(numbers: Sequence[int], rng: Random) -> int:
    """A number related to these: one of them, a sum or product or the like of two, or a
    neighbour.
    """
    a, b, small = one_of(rng, numbers), one_of(rng, numbers), one_of(rng, (2, 2, 3, 4, 5, 10, 100))
    results = a, a, a + b, abs(a - b), a * b, a // (b or 1), a * small, a // small, sum(numbers) - a
    return one_of(rng, results) + one_of(rng, (0, 0, 0, 0, 1, -1))


def factored(rng: Random, low: int, high: int) -> int:
    """A random prime, prime power or product of a few primes, or a neighbour of such a number."""
    most = high if rng.random() < 0.4 else min(high, 1 << rng.randint(1, max(1, high.bit_length())))
    number = 1
    for parts_left in range(rng.choice((1, 2, 2, 3, 5)), 0, -1):
        exponent, room = rng.choice((1, 1, 1, 2, 3, 8)), max(0, min(most, _MOST_FACTORED)) // number
        root = room ** (1 / exponent / (1 if parts_left == 1 else rng.choice((parts_left, 6))))
        if root >= 2:
            number *= prime_up_to(rng.randint(int(root / 2) + 1, int(root))) ** exponent
    return number + rng.choice((0, 0, 0, 0, 1, -1))


def _of_few_digits(rng: Random, high: int) -> int:
    """A number such as 9990, 5000 or 1011, at which carries and rounding go wrong."""
    longest = min(int(max(high, 1).bit_length() * math.log10(2)) + 1, _MOST_DIGITS)
    digits = [*rng.sample("000999145", 2), rng.choice("0123456789")]
    return int(
        "".join(rng.choices(digits, k=rng.choice((longest - 1 or 1, rng.randint(1, longest)))))
    )


def prime_up_to(most: int) -> int:
    """The greatest prime up to `most`, or `most` itself if it is below 2 or very large."""
    return next(filter(is_prime, range(most, 1, -1)), most) if most <= _MOST_FACTORED else most


def multiples(unit: int, rng: Random, low: int, high: int) -> int:
    fitting = [
        n for k in (-2, -1, 0, 1, 1, 2, 2, 3, 4, 6, 10, 100) if low <= (n := k * unit) <= high
    ]
    return rng.choice(fitting) if fitting else rng.randint(low, high)


def near_a_constant(constants: Sequence[int], rng: Random) -> int:
    constant = rng.choice(constants) * rng.choice((1, 1, 1, 1, 1, -1, 2, 3))
    return constant + rng.choice((0, 0, 1, -1))


def ordered(items: Sequence[Any], order: str) -> Sequence[Any]:
    """The items in one of ORDERS. Any other order leaves them as they are."""
    if order not in ORDERS:
        return items
    rising = sorted(items)
    if order == "peak":
        return rising[::2] + rising[1::2][::-1]
    return rising if order == "rising" else rising[::-1]


def near(pick: Pick, distance: int, rng: Random) -> Pick:
    return lambda low, high: min(max(pick(low, high) + rng.randint(-distance, distance), low), high)


def arranged(items: Sequence[Any], rng: Random, keeps_items: bool = False) -> Sequence[Any]:
    """The items in a random pattern, such as sorted. Unless `keeps_items`, also repeated or
    mirrored.
    """
    half, period = len(items) // 2, one_of(rng, (1, 2, 2, 3, 5))
    match between(rng, 0, 8 if keeps_items else 11):
        case 0:
            return sorted(items)
        case 1:
            return sorted(items, reverse=True)
        case 2:
            return sorted(items[:half]) + sorted(items[half:], reverse=period > 1)
        case 9:
            return list(islice(cycle(items[:period]), len(items)))
        case 10:
            return [*items[: len(items) - half], *items[:half][::-1]]
        case _:
            return items


def string_maker(characters: str, rng: Random) -> Callable[[int], str]:
    size = min(len(characters), rng.choice((1, 2, 2, 2, 3, 3, len(characters), len(characters))))
    ends = list(dict.fromkeys(characters[-1] + characters))
    alphabet = rng.choice([characters[:size]] * 2 + [rng.sample(characters, size), ends[:size]])
    weights = [rng.choice((1, 1, 1, 4)) for _ in alphabet]
    return lambda length: "".join(arranged(rng.choices(alphabet, weights, k=length), rng))


def with_markers(cells: list[str], characters: str, rng: Random) -> list[str]:
    """A grid in which some characters occur exactly once, as a maze's start and exit do."""
    letters = [each for each in characters if each.isalpha()]
    is_evident = 0 < len(letters) < len(characters) and rng.random() < 0.7
    markers = letters if is_evident else rng.sample(characters, rng.randint(1, 2))
    others = [each for each in characters if each not in markers]
    cells = rng.choices(others, [rng.choice((1, 1, 3, 9)) for _ in others], k=len(cells))
    places = rng.sample(range(len(cells)), min(len(cells), len(markers)))
    for place, marker in zip(places, markers, strict=False):
        cells[place] = marker
    return cells
