"""Which of a spec's bounds an input reaches."""

import operator
from collections.abc import Iterable, Iterator
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from harness.spec.model import Call, Spec, call, names_in, written
from harness.spec.rules.rule import Rule
from harness.spec.rules.whole_columns import OverRows
from harness.spec.values import Values

if TYPE_CHECKING:
    from harness.spec.model import Expr


class Bound(NamedTuple):
    """An inequality that an input reaches where its two sides are equal."""

    lesser: "Expr"
    greater: "Expr"
    rule: Rule

    def __str__(self) -> str:
        sides = sorted(self[:2], key=lambda side: not any(names_in(side)))
        return " = ".join(map(written, sides))

    def is_reached(self, values: Values) -> bool:
        scope = values.spec.scope_of(self.lesser, self.greater)
        return any(map(operator.eq, *(values.stream(side, scope) for side in self[:2])))


def stated_bounds(spec: Spec) -> Iterator[Bound]:
    for rule in (each for each in spec.rules if each.test in ("<", "<=")):
        if isinstance(rule, OverRows):
            continue
        lesser, greater = rule.arguments
        if not spec.is_number(lesser):
            continue
        for low, high in product(_parts(lesser, "max"), _parts(greater, "min")):
            step = spec.step(low, high)
            if rule.test == "<" and any(names_in(low)) and not any(names_in(high)):
                yield Bound(low, call("-", high, step), rule)
            elif any(names_in(low, high)):
                yield Bound(call("+", low, step) if rule.test == "<" else low, high, rule)


def unreached(spec: Spec, inputs: Iterable[Values]) -> list[Bound]:
    bounds = list(stated_bounds(spec))
    for values in inputs:
        bounds = [bound for bound in bounds if not bound.is_reached(values)]
    return bounds


def _parts(expr: "Expr", function: str) -> "tuple[Expr, ...]":
    return expr.arguments if isinstance(expr, Call) and expr.function == function else (expr,)
