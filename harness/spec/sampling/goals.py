"""A condition on one name, worked out a row at a time while that name's values change."""

import math
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from harness.spec.model import TOTALS, Call, Word, names_in
from harness.spec.operations import COMPARISONS, LOGIC, OPERATIONS, unless_undefined
from harness.spec.values import Values

if TYPE_CHECKING:
    from harness.spec.model import Expr

_OVER_OTHER_ROWS = (*TOTALS, "index", "next")
Function = Callable[[Any], Any]


def is_row_local(expr: "Expr") -> bool:
    """True if an expression needs nothing but the values of its names in one row."""
    if not isinstance(expr, Call):
        return True
    return expr.function in OPERATIONS and all(map(is_row_local, expr.arguments))


def function_of(expr: "Expr", own: "Callable[[Expr], Function | None]") -> Function:
    """An expression as a function. `own` gives the function for each part that is no operation."""
    if found := own(expr):
        return found
    if not isinstance(expr, Call):
        constant = expr.text if isinstance(expr, Word) else expr
        return lambda _: constant
    operation, parts = OPERATIONS[expr.function], [function_of(e, own) for e in expr.arguments]
    if expr.function not in LOGIC:
        operation = partial(unless_undefined, operation)
    if len(parts) == 2:
        first, second = parts
        return lambda given: operation(first(given), second(given))
    return lambda given: operation(*[part(given) for part in parts])


def test_of(condition: "Expr", name: str) -> Callable[[Any], bool]:
    """A condition on one name as a function of that name's value."""
    truth = function_of(condition, lambda expr: (lambda value: value) if expr == name else None)
    return lambda value: truth(value) is True


class Goal:
    def __init__(self, values: Values, name: str, condition: "Expr") -> None:
        self._values, self._name, self._cells = values, name, values.columns[name]
        self._scope = values.spec.scope_of(name)
        self._functions: dict[Expr, Callable[[int], Any]] = {}
        self._comparisons = [
            (self._function(other), own)
            for own, other in _comparisons(condition)
            if self._changes(own)
        ]
        self.is_met = self._function(condition)
        """A function that says if a row meets the condition: True, False, or None if it is exempt.
        """

    def targets(self, row: int, characters: str) -> Iterator[Any]:
        """Values or lengths to try in a row: those that make the two sides of a
        comparison equal.
        """
        for other, own in self._comparisons:
            if (value := other(row)) is not None:
                yield from self._solutions(own, value, row, characters)

    def _solutions(self, expr: "Expr", value: Any, row: int, characters: str) -> Iterator[Any]:
        if expr == self._name:
            yield value
        if not isinstance(expr, Call) or expr.function in ("prev", "element"):
            return
        if expr.function == "running":
            term, total = self._function(expr.arguments[0])(row), self._function(expr)(row)
            if type(term) is not bool and total is not None:
                yield from self._solutions(expr.arguments[0], value - total + term, row, characters)
            return
        for place, inner in enumerate(expr.arguments):
            if self._changes(inner):
                now = [self._function(each)(row) for each in expr.arguments]
                if None not in now:
                    for each in _undone(expr.function, place, now, value, characters):
                        yield from self._solutions(inner, each, row, characters)

    def _changes(self, expr: "Expr") -> bool:
        """True if the expression depends on single values of the name, and not on a total."""
        if not isinstance(expr, Call) or expr.function in _OVER_OTHER_ROWS:
            return expr == self._name
        if expr.function == "element" and expr.arguments[0] == self._name:
            return True
        inner = expr.arguments[1:] if expr.function == "element" else expr.arguments
        return self._name in names_in(expr) and any(map(self._changes, inner))

    def _function(self, expr: "Expr") -> Callable[[int], Any]:
        if expr not in self._functions:
            self._functions[expr] = function_of(expr, self._across_rows)
        return self._functions[expr]

    def _across_rows(self, expr: "Expr") -> Function | None:
        """A function from a row's number to the value of a name, or of a call such
        as `prev(a)`, there.
        """
        if expr == self._name:
            return self._cells.__getitem__
        if not isinstance(expr, str | Call):
            return None
        if not isinstance(expr, Call) or not self._changes(expr):
            return self._values.column(expr, self._scope, in_logic=True).__getitem__
        if expr.function == "element":
            return self._element(*expr.arguments)
        if expr.function == "running":
            return self._running(self._function(expr.arguments[0]))
        if expr.function == "prev":
            inner = self._function(expr.arguments[0])
            return lambda row: None if row in self._first_rows else inner(row - 1)
        return None

    @cached_property
    def _first_rows(self) -> set[int]:
        return {rows.start for rows in self._values.groups(self._scope)}

    def _running(self, term: Function) -> Function:
        """The function for a running sum. Once it is asked for a row, earlier ones must stay."""
        before = [0]

        def running(row: int) -> Any:
            for done in range(len(before), row + 1):
                before.append(0 if done in self._first_rows else before[-1] + (term(done - 1) or 0))
            return None if (own := term(row)) is None else before[row] + own

        return running

    def _element(self, array: "Expr", position: "Expr") -> Callable[[int], Any]:
        values, inner = self._values, self._values.spec.scope_of(array)
        cells = self._cells if array == self._name else values.column(array, inner)
        place_in = self._function(position)
        around = values.spec.scopes[inner].parent
        groups = list(values.spread(values.groups(inner), around, self._scope))

        def element(row: int) -> Any:
            rows, place = groups[row], place_in(row) or 0
            return cells[rows[place - 1]] if 0 < place <= len(rows) else None

        return element


def _comparisons(expr: "Expr") -> Iterator[tuple["Expr", "Expr"]]:
    """The two sides of each comparison in a condition, both ways round."""
    if isinstance(expr, Call) and expr.function in (*COMPARISONS, "in"):
        first, *others = expr.arguments
        for other in others:
            yield from ((first, other), (other, first))
    elif isinstance(expr, Call) and expr.function in LOGIC:
        for each in expr.arguments:
            yield from _comparisons(each)


def _undone(function: str, place: int, now: list[Any], result: Any, characters: str) -> list[Any]:
    """Values for the argument at `place` that would make a function give this result, or nearly."""
    own, other = now[place], now[0] if place else now[-1]
    match function, place:
        case "+", _:
            return [result - other]
        case "-", _:
            return [other - result if place else result + other]
        case "*", _ if other:
            return [result // other]
        case "/", 0:
            return [result * other]
        case "%", 0 if other:
            return [own - own % other + result + step for step in (0, other, -other)]
        case "%", 1:
            return [other - result, math.gcd(int(other - result), int(own))]
        case "^", 0 if other >= 1 and isinstance(other, int):
            return [OPERATIONS["root"](result, other)]
        case "abs", _:
            return [result, -result]
        case "min" | "max" | "len" | "gcd", _:
            return [result]
        case "tuple", _:
            return [result[place]]
        case "character", 0 if 0 < other <= len(own) and isinstance(result, str):
            others = [each for each in characters[:4] if each != result]
            return [own[: other - 1] + each + own[other:] for each in (result, *others)]
    return []
