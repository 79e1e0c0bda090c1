"""Domains: the integers that the rules on single values leave a name, such as the odd ones.

A domain numbers its members in order, by ranks. A sampler that works on ranks sees a plain range,
and so composes with any domain.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress
from typing import TYPE_CHECKING

from harness.spec.model import Call, arguments_of, names_in, operands
from harness.spec.sampling.goals import is_row_local, test_of

if TYPE_CHECKING:
    from harness.spec.model import Expr

_MOST_TESTED, _MOST_SIEVED, _SIEVE_WINDOW, _LARGEST_FACTOR = 2000, 10**13, 2**23, 10**5
_PRIMES_FOR_FEW_ROWS = 10**5


@dataclass(frozen=True)
class Periodic:
    """The integers with one of some remainders, but for a few holes."""

    period: int = 1
    remainders: Sequence[int] = (0,)
    holes: Sequence[int] = ()
    """The rank that each hole would have, less the number of holes before it."""

    def rank(self, value: int) -> int:
        """The rank of the least member that is not below the value."""
        turns, remainder = divmod(value, self.period)
        rank = turns * len(self.remainders) + bisect_left(self.remainders, remainder)
        return rank - sum(hole + before < rank for before, hole in enumerate(self.holes))

    def member(self, rank: int) -> int:
        turns, place = divmod(rank + bisect_right(self.holes, rank), len(self.remainders))
        return turns * self.period + self.remainders[place]


@dataclass(frozen=True)
class Listed:
    members: Sequence[int]

    def rank(self, value: int) -> int:
        return bisect_left(self.members, value)

    def member(self, rank: int) -> int:
        return self.members[rank]


Domain = Periodic | Listed


def rank_limits(domain: Domain | None, low: int, high: int) -> tuple[int, int]:
    """The ranks of the least and the greatest member within these limits."""
    return (domain.rank(low), domain.rank(high + 1) - 1) if domain else (low, high)


def domain_of(
    name: str, conditions: Sequence[Call], low: int, high: int, has_many_rows: bool
) -> Domain | None:
    """The domain that some of a name's conditions give. None if that is the whole range.

    A condition that fits no kind of domain is left to the sampler of rows.
    """
    own = [e for e in conditions if {*names_in(e)} == {name} and is_row_local(e) and _narrows(e)]
    if not own:
        return None
    if (candidates := _candidates(name, own, low, high, has_many_rows)) is not None:
        test = _test(name, [each for each in own if each != Call("prime", (name,))])
        return Listed([each for each in candidates if low <= each <= high and test(each)])
    periodic = [each for each in own if _period(name, each)]
    holes = {each: _holes(name, each) for each in own}
    if high - low < _MOST_TESTED and not all(each in periodic or holes[each] for each in own):
        return Listed(list(filter(_test(name, own), range(low, high + 1))))
    base = _periodic(name, periodic)
    members = (each for some in holes.values() for each in some)
    ranks = sorted({base.rank(each) for each in members if base.member(base.rank(each)) == each})
    found = Periodic(base.period, base.remainders, [rank - n for n, rank in enumerate(ranks)])
    return found if ranks or base.period > 1 else None


def _narrows(condition: Call) -> bool:
    """True for a condition that says more than a plain bound such as `a <= n` does."""
    is_plain = not any(isinstance(each, Call) for each in condition.arguments)
    return not (is_plain and condition.function in ("<", "<=", "="))


def _test(name: str, conditions: Sequence[Call]) -> Callable[[int], bool]:
    return test_of(Call("and", tuple(conditions)), name) if conditions else lambda value: True


def _candidates(
    name: str, conditions: Sequence[Call], low: int, high: int, has_many_rows: bool
) -> Sequence[int] | None:
    """The few values to which one of the conditions confines the name, or None."""
    is_prime = Call("prime", (name,)) in conditions
    if is_prime:
        is_quick = high <= (_MOST_SIEVED if has_many_rows else _PRIMES_FOR_FEW_ROWS)
        return _primes(low, high) if is_quick else None
    for condition in conditions:
        match condition:
            case Call("=", (Call("%", (int(multiple), own)), 0)) if own == name and multiple > 0:
                return _divisors(multiple) if low > 0 else None
        if members := _members(name, condition):
            return sorted(members)
    return None


def _members(name: str, condition: "Expr") -> set[int]:
    """The values in `a in {1, 2}` or in `a = 1 or a = 2`. Any other condition has none."""
    members: set[int] = set()
    for choice in operands("or", condition):
        first, *others = arguments_of("in", choice) or arguments_of("=", choice) or (None,)
        if first != name or not all(isinstance(each, int) for each in others):
            return set()
        members.update(each for each in others if isinstance(each, int))
    return members


def _holes(name: str, condition: Call) -> set[int]:
    if condition.function == "!=":
        return _members(name, Call("=", condition.arguments))
    return _members(name, condition.arguments[0]) if condition.function == "not" else set()


def _period(name: str, expr: "Expr") -> int:
    """A period of an expression that has the name only in remainders, or else 0."""
    match expr:
        case Call("%", (inside, int(modulus))) if modulus > 0 and _is_a_polynomial(inside):
            return modulus
        case Call(_, arguments):
            return math.lcm(*(_period(name, each) for each in arguments))
    return 0 if expr == name else 1


def _is_a_polynomial(expr: "Expr") -> bool:
    if isinstance(expr, Call):
        return expr.function in "+-*" and all(map(_is_a_polynomial, expr.arguments))
    return isinstance(expr, str | int)


def _periodic(name: str, conditions: Sequence[Call]) -> Periodic:
    period = math.lcm(*(_period(name, each) for each in conditions))
    tested = range(period)
    for condition in conditions:
        match condition:
            case Call("=", (Call("%", (own, int(modulus))), int(remainder))) if own == name:
                tested = min(tested, range(remainder, period, modulus), key=lambda e: -e.step)
    if period > _MOST_TESTED * tested.step:
        return Periodic()
    remainders = list(filter(_test(name, conditions), tested))
    return Periodic(period, remainders) if remainders else Periodic()


def _divisors(number: int) -> list[int]:
    """The divisors of a number, with its part that has no small factor taken for a prime."""
    divisors = {1}
    for factor in range(2, _LARGEST_FACTOR):
        if number == 1:
            break
        while number % factor == 0:
            number //= factor
            divisors |= {each * factor for each in divisors}
    return sorted(divisors | {each * number for each in divisors})


@lru_cache(2)
def _primes(low: int, high: int) -> list[int]:
    """The primes within limits or, if those are far apart, the primes near each."""
    middle = min(high, low + _SIEVE_WINDOW)
    return [*_sieved(low, middle), *_sieved(max(middle + 1, high - _SIEVE_WINDOW), high)]


def _sieved(low: int, high: int) -> Iterator[int]:
    low = max(low, 2)
    is_prime = bytearray([1]) * max(0, high - low + 1)
    for factor in _sieved(2, math.isqrt(high)) if high >= max(low, 4) else ():
        first = max(factor * factor, -(-low // factor) * factor) - low
        is_prime[first::factor] = bytes(len(range(first, len(is_prime), factor)))
    return compress(range(low, high + 1), is_prime)
