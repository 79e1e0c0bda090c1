"""Rules on all the rows at once, such as `running(d) >= 0` and `distinct(l ++ r)`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from harness.spec.aggregates import OVER_ROWS
from harness.spec.model import Call, Spec, arguments_of, call, calls, substituted
from harness.spec.rules.conditions import Condition, implied, is_about_rows_of
from harness.spec.rules.rule import Break, Rule
from harness.spec.values import Values

if TYPE_CHECKING:
    from harness.spec.model import Expr

# ruff: noqa: B905

_NOT_ROW_BY_ROW = tuple(each for each in OVER_ROWS if each not in ("running", "position"))


@dataclass(frozen=True)
class OverRows(Condition):
    """A rule over many rows at once: one with a `for`, or with a function such as `xor(a)`."""

    is_fitted_in_shrinking: ClassVar[bool] = False

    def inequalities(self, spec: Spec) -> Iterator[tuple[Expr, Expr]]:
        for lesser, greater in implied(spec, self.expr):
            [lesser] = arguments_of("greatest", lesser) or [lesser]
            [greater] = arguments_of("least", greater) or [greater]
            if not any(calls(OVER_ROWS, each) for each in (lesser, greater)):
                yield lesser, greater

    def row_condition(self, spec: Spec, name: str) -> Expr | None:
        expr = _on_each_element(name, self.expr) if self.test == "for" else self.expr
        is_usable = not calls(_NOT_ROW_BY_ROW, expr) and is_about_rows_of(spec, name, expr)
        return expr if is_usable else None


def _on_each_element(name: str, loop: Call) -> Expr:
    """A `for` over an array, rewritten as a condition that each row must meet by itself.

    The last element that the body names becomes the row's own value, and the one before it `prev`.
    Any other `for` is returned as it is.
    """
    index, first, last, body = loop.arguments
    places = {shift: place for place, shift in _shifts(name, index, body)}
    if not places:
        return loop
    changes: dict[Expr, Expr] = {Call("element", (name, places[top := max(places)])): name}
    if top - 1 in places:
        changes[Call("element", (name, places[top - 1]))] = Call("prev", (name,))
    changes[index] = own = Call("-", (Call("index", (name,)), top))
    is_within = Call("and", (Call("<=", (first, own)), Call("<=", (own, last))))
    return Call("if", (is_within, substituted(body, changes)))


def _shifts(name: str, index: Expr, expr: Expr) -> Iterator[tuple[Expr, int]]:
    """Each subscript such as j+1 with which an expression takes an element, and its
    offset from j.
    """
    array, place = arguments_of("element", expr) or (None, 0)
    if array == name and place == index:
        yield place, 0
    elif array == name and isinstance(place, Call) and place.function in ("+", "-"):
        if place.arguments[0] == index and isinstance(shift := place.arguments[1], int):
            yield place, shift if place.function == "+" else -shift
    elif isinstance(expr, Call):
        yield from (each for part in expr.arguments for each in _shifts(name, index, part))


@dataclass(frozen=True)
class Together(Rule):
    """The rule that the values of several names, taken together, are distinct or a permutation."""

    is_fitted_in_shrinking: ClassVar[bool] = False

    def breaks(self, values: Values) -> Iterator[Break]:
        scopes = map(values.spec.scope_of, self.names)
        for groups in zip(*map(values.groups, scopes)):
            seen, size = set(), sum(map(len, groups))
            for name, rows in zip(self.names, groups):
                for row in rows:
                    value = values.columns[name][row]
                    if value in seen:
                        yield Break(self, name, row, f"{value!s:.40} is there twice")
                    elif self.test == "permutation together" and not 1 <= value <= size:
                        yield Break(self, name, row, f"{value!s:.40} is not from 1 to {size}")
                    seen.add(value)

    def inequalities(self, spec: Spec) -> Iterator[tuple[Expr, Expr]]:
        if self.test == "permutation together":
            size: Expr = 0
            for name in self.names:
                size = call("+", size, spec.scopes[spec.scope_of(name)].count)
            yield from (pair for name in self.names for pair in ((1, name), (name, size)))
