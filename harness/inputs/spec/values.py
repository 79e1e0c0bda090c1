"""An input as columns of values, and expressions worked out for all rows at once."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import accumulate, chain, islice, repeat
from typing import TYPE_CHECKING, Any

from harness.inputs.spec.model import ROOT, Call, Spec

if TYPE_CHECKING:
    from harness.inputs.spec.model import Expr

_MAX_BITS = 14_000


def _quotient(left: Any, right: Any) -> Any:
    if type(left) is type(right) is int:
        return left // right
    return math.floor(Fraction(left) / Fraction(right))


def _power(base: Any, exponent: Any) -> Any:
    if exponent < 0 or (abs(base) > 1 and exponent * math.log2(abs(base)) > _MAX_BITS):
        raise OverflowError
    return base**exponent


OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _quotient,
    "%": operator.mod,
    "^": _power,
    "min": min,
    "max": max,
    "abs": abs,
    "len": len,
    # The length of an array in some lines of an `either`.
    "when": lambda option, options, count: count if options >> option & 1 else 0,
}


def unless_absent(function: Callable[..., Any], *values: Any) -> Any:
    return None if None in values else function(*values)


@dataclass
class Values:
    spec: Spec
    columns: dict[str, list[Any]]
    """For each variable, its value in each row of its scope."""
    sizes: dict[int, list[int]]
    """For each scope, how many of its rows belong to each row of its parent."""

    def groups(self, scope: int) -> list[range]:
        """The rows of a scope, for each row of its parent."""
        stops = list(accumulate(self.sizes[scope]))
        return list(map(range, [0, *stops], stops))

    def spread(self, values: Iterable[Any], source: int, target: int) -> Iterator[Any]:
        """From a value for each row of one scope to a value for each row of a scope inside it."""
        for scope in self.spec.path(target)[len(self.spec.path(source)) :]:
            values = chain.from_iterable(map(repeat, values, self.sizes[scope]))
        return iter(values)

    def stream(self, expr: Expr, scope: int) -> Iterator[Any]:
        """Its value in each row of the scope. A constant never ends."""
        if not isinstance(expr, (str, Call)):
            return repeat(expr)
        own = self.spec.scope_of(expr)
        return self.spread(self._own_stream(expr, own), own, scope)

    def column(self, expr: Expr, scope: int) -> list[Any]:
        return list(islice(self.stream(expr, scope), sum(self.sizes[scope])))

    def counts(self, scope: int) -> list[int]:
        """The sizes that the layout asks of a scope."""
        asked = self.spec.scopes[scope]
        return [count or 0 for count in self.column(asked.count, asked.parent)]

    def _own_stream(self, expr: str | Call, scope: int) -> Iterable[Any]:
        if isinstance(expr, str):
            return self.columns[expr]
        if expr.function == "index":
            return chain.from_iterable(range(1, size + 1) for size in self.sizes[scope])
        if expr.function == "sum":
            inner = self.spec.scope_of(*expr.arguments)
            terms = self.stream(expr.arguments[0], inner)
            return (sum(filter(None, islice(terms, size))) for size in self.sizes[inner])
        function = OPERATIONS[expr.function]
        if self.spec.may_be_absent(expr):
            function = partial(unless_absent, function)
        return map(function, *(self.stream(each, scope) for each in expr.arguments))


def no_values(spec: Spec) -> Values:
    sizes: dict[int, list[int]] = {scope: [] for scope in range(len(spec.scopes))}
    return Values(spec, {name: [] for name in spec.variables}, {**sizes, ROOT: [1]})
