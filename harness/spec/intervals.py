"""The least and greatest value of an expression, given the range of each name in it."""

from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING, Any

from harness.spec.model import TOTALS, Call, Spec, Word, call
from harness.spec.operations import ARITHMETIC

if TYPE_CHECKING:
    from harness.spec.model import Expr

LOW, HIGH = 0, 1


class Intervals:
    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        stated = (each for rule in spec.rules for e in rule.arguments for each in _constants(e))
        self.largest = max(stated, default=1) * 10**250
        """The magnitude beyond which a limit counts as no limit."""
        self._unbounded = self.largest * 10**350
        self.ranges: dict[str, list[Any]] = {}
        """The range of each number, and of the length of each string."""
        for name, variable in spec.variables.items():
            shortest = 0 if variable.is_text else 1
            low = shortest if variable.characters else -self._unbounded
            self.ranges[name] = [low, self._unbounded]

    def is_open(self, name: str, side: int) -> bool:
        return bool(abs(self.ranges[name][side]) > self.largest)

    def interval(self, expr: "Expr") -> tuple[Any, Any]:
        if isinstance(expr, str):
            return self.ranges[expr][LOW], self.ranges[expr][HIGH]
        if not isinstance(expr, Call):
            value = len(expr.text) if isinstance(expr, Word) else expr
            return value, value
        if expr.function == "position":
            return 1, max(1, self.interval(self.spec.scopes[self.spec.scope_of(expr)].count)[HIGH])
        function, parts = expr.function, list(map(self.interval, expr.arguments))
        (low, high), (other_low, other_high) = parts[0], parts[-1]
        if function in ("index", *TOTALS):
            fewest, most = (max(0, each) for each in self.interval(self.rows_in(expr)))
            if function == "index":
                return 1, max(1, most)
            function, parts = (
                "*",
                [parts[0], (0 if self.spec.may_be_absent(expr) else fewest, most)],
            )
        if function in ("prev", "element"):
            return low, high
        if function in ("len", "abs", "occurrences"):
            return 0 if function == "occurrences" else max(0, low, -high), max(-low, high)
        if function in ("when", "%") and other_low >= 0:
            return 0, other_high - 1 if function == "%" else other_high
        if function == "gcd":
            return 0, max(abs(each) for part in parts for each in part)
        if function not in ARITHMETIC:
            return (1, 1) if function == "character" else (0, 1)
        is_monotone = {"/": other_low > 0, "^": low >= 0 <= other_low, "%": False}
        if function == "^" and low < 0 and other_low == other_high == 2:
            return self.interval(Call("^", (Call("abs", expr.arguments[:1]), 2)))
        if not is_monotone.get(function, True) or len(parts) > 8:
            return -self._unbounded, self._unbounded
        try:
            corners = [ARITHMETIC[function](*corner) for corner in product(*parts)]
        except ArithmeticError:
            return 0, self._unbounded
        return self._saturated(min(corners)), self._saturated(max(corners))

    def rows_in(self, total: Call) -> "Expr":
        """The number of rows over which a call such as `sum(a)` or `index(a)` runs."""
        return self.spec.scopes[self.spec.scope_of(*total.arguments)].count

    def solved(self, expr: "Expr", side: int, limit: "Expr") -> "Iterator[tuple[str, int, Expr]]":
        """The limits on single names, as (name, side, limit), that a limit on an expression
        implies.
        """
        if isinstance(expr, str):
            yield expr, side, limit
        elif isinstance(expr, Call):
            for step in self._steps(expr, side, limit):
                yield from self.solved(*step)

    def _steps(self, expr: Call, side: int, limit: "Expr") -> "Iterator[tuple[Expr, int, Expr]]":
        function, a, b = expr.function, expr.arguments[0], expr.arguments[-1]
        is_integral = self.spec.step(expr) == 1
        if function == "+":
            yield from ((a, side, call("-", limit, b)), (b, side, call("-", limit, a)))
        elif function == "-":
            yield from ((a, side, call("+", limit, b)), (b, 1 - side, call("-", a, limit)))
        elif function == "*" and is_integral:
            for one, other in (a, b), (b, a):
                if self.interval(other)[LOW] >= 1:
                    rounded = limit if side else call("+", limit, call("-", other, 1))
                    yield one, side, call("/", rounded, other)
        elif function == "/" and isinstance(b, int) and b > 0 and is_integral:
            yield a, side, call("+", call("*", limit, b), b - 1 if side else 0)
        elif function == "^" and side and isinstance(b, int) and b > 0 and is_integral:
            yield a if b % 2 else Call("abs", (a,)), HIGH, call("root", limit, b)
        elif function in ("len", "max" if side else "min"):
            yield from ((each, side, limit) for each in expr.arguments)
        elif function == "abs" and side:
            yield from ((a, HIGH, limit), (a, LOW, call("-", 0, limit)))
        elif function == "sum" and side and self.interval(a)[LOW] >= 0:
            yield a, HIGH, limit
        elif function == "occurrences" and not side:
            yield a, LOW, limit

    def _saturated(self, number: Any) -> Any:
        if abs(number) <= self.largest:
            return number
        return self._unbounded if number > 0 else -self._unbounded


def _constants(expr: "Expr") -> Iterator[int]:
    if isinstance(expr, Call):
        for each in expr.arguments:
            yield from _constants(each)
    elif not isinstance(expr, str | Word):
        yield abs(int(expr)) + 1
