"""The value near a given one that is in a set, a prime, balanced brackets, or a match."""

from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from harness.spec.operations import OPERATIONS, is_prime
from harness.spec.rules.single_values import Matches, ValueRule

if TYPE_CHECKING:
    from harness.spec.sampling.column import Column

_WIDEST_PRIME_GAP, _MATCH_TRIES = 20_000, 30


def conformed(rule: ValueRule, column: "Column", row: int, value: Any) -> Any:
    if isinstance(rule, Matches):
        return _match(rule, column, row, value)
    if rule.test == "prime":
        return _prime(value, column.lows[row], column.highs[row])
    if rule.test == "brackets":
        return _balanced(value, column.lows[row])
    if value in rule.constants:
        return value
    fitting = [each for each in rule.constants if column.fits(row, each)]
    return column.favoured(fitting) if fitting else value


def _prime(value: int, low: int, high: int) -> int:
    """The nearest prime at or below the value, or failing that the nearest above."""
    ways = range(value, low - 1, -1), range(value, high + 1)
    near = chain.from_iterable(islice(each, _WIDEST_PRIME_GAP) for each in ways)
    return next(filter(is_prime, near), value)


def _balanced(text: str, shortest: int) -> str:
    """The string made balanced, with as many of its first brackets kept as that allows."""
    if len(text) % 2:
        text = text[:-1] if len(text) > shortest else text + ")"
    depth, brackets = 0, []
    for place, bracket in enumerate(text):
        opens = depth == 0 or (bracket == "(" and depth < len(text) - place)
        brackets.append("(" if opens else ")")
        depth += 1 if opens else -1
    return "".join(brackets)


def _match(rule: Matches, column: "Column", row: int, text: str) -> str:
    for attempt in range(_MATCH_TRIES):
        if column.fits(row, text) and OPERATIONS["matches"](text, *rule.constants):
            break
        longest = min(column.highs[row], len(text) + attempt)
        length = column.rng.randint(min(column.lows[row], longest), longest)
        text = rule.pattern.example(length if attempt else len(text), column)
    return text
