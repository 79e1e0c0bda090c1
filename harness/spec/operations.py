"""The operators and functions of a spec, on single values. None stands for an absent value."""

from __future__ import annotations

import math
import operator
import re
import sys
from collections.abc import Callable
from fractions import Fraction
from itertools import accumulate
from typing import Any

MOST_DIGITS = 200_001
_WITNESSES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41)

_PRODUCT_OF_WITNESSES, _FIRST_TO_FOOL_FOUR = math.prod(_WITNESSES), 3_215_031_751

if hasattr(sys, "set_int_max_str_digits"):  # Python's own limit is 4,300 digits.
    sys.set_int_max_str_digits(0)


def is_prime(number: Any) -> bool:
    """True for a prime, by a Miller-Rabin test that is exact below 3 * 10^24."""
    if number < 2 or math.gcd(number, _PRODUCT_OF_WITNESSES) > 1:
        return number in _WITNESSES
    twos = ((number - 1) & (1 - number)).bit_length() - 1
    for witness in _WITNESSES[: 4 if number < _FIRST_TO_FOOL_FOUR else None]:
        power, squarings = pow(witness, (number - 1) >> twos, number), 1
        is_one = power == 1
        while not is_one and power != number - 1:
            if squarings == twos:
                return False
            power, squarings = power * power % number, squarings + 1
    return True


def is_balanced(text: str) -> bool:
    depths = [0, *accumulate(1 if each == "(" else -1 for each in text)]
    return min(depths) == depths[-1] == 0 and not text.strip("()")


def _quotient(left: Any, right: Any) -> Any:
    if type(left) is type(right) is int:
        return left // right
    return math.floor(Fraction(left) / Fraction(right))


def _power(base: Any, exponent: Any) -> Any:
    if exponent < 0 or (abs(base) > 1 and exponent * math.log10(abs(base)) > MOST_DIGITS):
        raise OverflowError
    return base**exponent


def _root(number: Any, degree: int) -> int:
    """The greatest whole number whose power does not pass `number`."""
    number = max(0, int(number))
    root: int = 1 << (number.bit_length() // degree + 1)
    while root**degree > number:
        root = ((degree - 1) * root + number // root ** (degree - 1)) // degree
    return root


def _all(*truths: bool | None) -> bool | None:
    return False if False in truths else None if None in truths else True


def _any(*truths: bool | None) -> bool | None:
    return True if True in truths else None if None in truths else False


COMPARISONS = {"<": operator.lt, "<=": operator.le, "=": operator.eq, "!=": operator.ne}
LOGIC: dict[str, Callable[..., bool | None]] = {
    "and": _all,
    "or": _any,
    "not": lambda truth: None if truth is None else not truth,
    "if": lambda premise, truth: truth if premise else True,
}
"""The logical operators, which handle absent values. Any other operation on one is absent."""
ARITHMETIC: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _quotient,
    "%": operator.mod,
    "^": _power,
    "min": min,
    "max": max,
    "abs": abs,
    "gcd": math.gcd,
    "root": _root,
}
OPERATIONS: dict[str, Callable[..., Any]] = {
    **COMPARISONS,
    **LOGIC,
    **ARITHMETIC,
    "len": len,
    "tuple": lambda *items: items,
    "in": lambda item, *members: item in members,
    "character": lambda text, place: text[place - 1] if 0 < place <= len(text) else None,
    "occurrences": lambda text, characters: sum(map(text.count, characters)),
    "prime": is_prime,
    "brackets": is_balanced,
    "matches": lambda text, pattern: bool(re.fullmatch(pattern, text, re.ASCII)),
    # The length of an array in some lines of an `either`.
    "when": lambda option, options, count: count if options >> option & 1 else 0,
}


def unless_absent(function: Callable[..., Any], *values: Any) -> Any:
    return None if None in values else function(*values)


def unless_undefined(function: Callable[..., Any], *values: Any) -> Any:
    """The function's result, or None if a value is absent or it divides by 0."""
    try:
        return None if None in values else function(*values)
    except ArithmeticError:
        return None
