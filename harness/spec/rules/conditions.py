"""Rules that are true or false in each row: comparisons, and logic that joins them."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count, islice, repeat
from typing import TYPE_CHECKING, ClassVar

from harness.spec.model import (
    TOTALS,
    Call,
    Spec,
    arguments_of,
    call,
    calls,
    is_hidden,
    names_in,
    operands,
    substituted,
    written,
)
from harness.spec.operations import COMPARISONS, LOGIC
from harness.spec.rules.rule import Break, Rule
from harness.spec.values import Values

if TYPE_CHECKING:
    from harness.spec.model import Expr


@dataclass(frozen=True)
class Condition(Rule):
    """A rule that each row must meet, such as `x = 0 or y = 0`. A row with an absent value is
    exempt.
    """

    @cached_property
    def expr(self) -> Call:
        return Call(self.test, self.arguments)

    def breaks(self, values: Values) -> Iterator[Break]:
        if self._is_a_bound_that_holds(values):
            return
        spec = values.spec
        scope = spec.scope_of(*self.arguments)
        truths = values.stream(self.expr, scope)
        for row in compress(count(), map(operator.is_, truths, repeat(False))):
            latest_first = sorted(self.names, key=spec.positions.__getitem__, reverse=True)
            name = max(latest_first, key=lambda n: (not is_hidden(n), spec.scope_of(n) >= scope))
            shown = dict.fromkeys(_compared_in(self.expr))
            facts = [(e, next(islice(values.stream(e, scope, True), row, None))) for e in shown]
            detail = " and ".join(f"{written(e)} is {v!s:.40}" for e, v in facts if v is not None)
            blamed = self._blamed_row(values, name, scope, row)
            yield Break(self, name, blamed, detail or f"{name} has a value")

    def _is_a_bound_that_holds(self, values: Values) -> bool:
        """True if this is a plain bound such as `1 <= a`, and every value of the
        column meets it.
        """
        if self.test != "<=":
            return False
        (lesser, greater), variables = self.arguments, values.spec.variables
        if isinstance(lesser, str) and isinstance(greater, int) and not variables[lesser].either:
            return bool(max(values.columns[lesser], default=greater) <= greater)
        if isinstance(lesser, int) and isinstance(greater, str) and not variables[greater].either:
            return bool(min(values.columns[greater], default=lesser) >= lesser)
        return False

    def _blamed_row(self, values: Values, name: str, scope: int, row: int) -> int:
        """The row of `name` to point at in an error: the element itself, or a total's last term."""
        own = values.spec.scope_of(name)
        if own <= scope:
            return row
        rows = values.rows_under(scope, row, own)
        element = _element_of(name, self.expr)
        if element and values.spec.scopes[own].parent == scope:
            place = next(islice(values.stream(element.arguments[1], scope), row, None)) or 0
            return rows.start + min(max(place, 1), len(rows)) - 1
        return rows.stop - 1

    def inequalities(self, spec: Spec) -> Iterator[tuple[Expr, Expr]]:
        return implied(spec, self.expr)

    def row_condition(self, spec: Spec, name: str) -> Expr | None:
        """The rule as a condition on each row of `name`: `p[n] = 9` gives `if index(p)
        = n: p = 9`.
        """
        expr: Expr = self.expr
        while not _stands_alone(name, expr) and (element := _element_of(name, expr)):
            array, place = element.arguments
            # In `a[1][2]`, the outer array is a `repeat`, which has no name of its own.
            own = ("index", array) if isinstance(array, str) else ("position", spec.scope_of(array))
            is_there = Call("=", (Call(own[0], own[1:]), place))
            expr = Call("if", (is_there, substituted(expr, {element: array})))
        return expr if is_about_rows_of(spec, name, expr) else None


def is_about_rows_of(spec: Spec, name: str, expr: Expr) -> bool:
    own, scopes = spec.scope_of(name), spec.scopes_of(expr)
    return own in scopes and set(scopes) <= set(spec.path(own))


@dataclass(frozen=True)
class Comparison(Condition):
    """A rule such as `a <= b` or `u != v`, each side of which uses only one row's values."""

    is_fitted_in_shrinking: ClassVar[bool] = False


def _compared_in(expr: Expr) -> Iterator[Expr]:
    if isinstance(expr, Call) and expr.function in (*LOGIC, *COMPARISONS, "in", "tuple"):
        for each in expr.arguments:
            yield from _compared_in(each)
    elif isinstance(expr, Call) and expr.function in ("prime", "brackets", "matches"):
        yield expr.arguments[0]
    elif any(names_in(expr)) and not calls(("for", "row"), expr):
        yield expr


def _stands_alone(name: str, expr: Expr) -> bool:
    """True if the expression uses the name itself, and not just its sum, its index
    or one element.
    """
    if not isinstance(expr, Call):
        return expr == name
    if expr.function in (*TOTALS, "index"):
        return False
    inner = expr.arguments[1:] if expr.function == "element" else expr.arguments
    return any(_stands_alone(name, each) for each in inner)


def _element_of(name: str, expr: Expr) -> Call | None:
    """The last element of the name's array that the expression uses."""
    if not isinstance(expr, Call) or expr.function in (*TOTALS, "index", "for"):
        return None
    if expr.function == "element" and name in names_in(expr.arguments[0]):
        return expr
    return next(filter(None, (_element_of(name, each) for each in expr.arguments[::-1])), None)


def implied(spec: Spec, expr: Expr) -> Iterator[tuple[Expr, Expr]]:
    if not isinstance(expr, Call):
        return
    if expr.function == "and":
        for each in expr.arguments:
            yield from implied(spec, each)
    elif expr.function == "in":
        item, *members = expr.arguments
        yield from _common_limits([list(implied(spec, Call("=", (item, e)))) for e in members])
    elif expr.function == "or":
        yield from _common_limits([list(implied(spec, each)) for each in operands("or", expr)])
    elif expr.function in ("<", "<=", "=") and all(map(spec.is_number, expr.arguments)):
        yield from _stated_limits(spec, expr.function, *expr.arguments)


def _stated_limits(spec: Spec, test: str, first: Expr, last: Expr) -> Iterator[tuple[Expr, Expr]]:
    is_exact = all(isinstance(each, (int, str, Call)) for each in (first, last))
    step = spec.step(first, last) if is_exact else 0
    yield call("+", first, step) if test == "<" else first, last
    if test == "=":
        yield last, first
    if arguments_of("index", first) and isinstance(last, int):
        yield spec.scopes[spec.scope_of(first)].count, last - 1 if test == "<" else last


def _common_limits(choices: list[list[tuple[Expr, Expr]]]) -> Iterator[tuple[Expr, Expr]]:
    """The limits that hold whichever side of an `or` is true, as pairs (a, b) with a <= b."""
    for own in 0, 1:
        limits = [{pair[own]: pair[1 - own] for pair in pairs} for pairs in choices]
        for value in limits[0]:
            if any(names_in(value)) and all(value in each for each in limits):
                others = list(dict.fromkeys(each[value] for each in limits))
                loosest = call("min" if own else "max", *others) if others[1:] else others[0]
                yield (loosest, value) if own else (value, loosest)
