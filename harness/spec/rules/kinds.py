"""Choosing the class of rule for each condition in a spec."""

from typing import TYPE_CHECKING

from harness.spec.aggregates import OVER_ROWS
from harness.spec.expressions import (
    demand_an_integer,
    demand_together,
    resolved_condition,
    resolved_value,
)
from harness.spec.model import (
    TOTALS,
    Call,
    Spec,
    SpecError,
    Word,
    arguments_of,
    calls,
    names_in,
    written,
)
from harness.spec.operations import COMPARISONS
from harness.spec.rules.conditions import Comparison, Condition
from harness.spec.rules.graphs import Acyclic, Connected, Simple
from harness.spec.rules.grids import Reachable
from harness.spec.rules.rule import Rule
from harness.spec.rules.sequences import Distinct, Ordered, Permutation, SequenceRule
from harness.spec.rules.single_values import Brackets, Matches, Member, Prime
from harness.spec.rules.totals import CharacterCount, RowCount, Sum, Total, term_of
from harness.spec.rules.whole_columns import OverRows, Together

if TYPE_CHECKING:
    from harness.spec.model import Expr

_SEQUENCES: dict[str, tuple[type[SequenceRule], str]] = {
    "sorted": (Ordered, "a"),
    "increasing": (Ordered, "a"),
    "distinct": (Distinct, "a"),
    "permutation": (Permutation, "a"),
    "tree": (Connected, "n, u, v"),
    "connected": (Connected, "n, u, v"),
    "simple": (Simple, "u, v"),
    "acyclic": (Acyclic, "u, v"),
    "reachable": (Reachable, 'row, "S", "G", "#"'),
}
"""The class of each rule on a sequence, with an example of its arguments for messages."""
_VALUE_RULES = {"in": Member, "prime": Prime, "brackets": Brackets, "matches": Matches}
_ORDERS = {
    ("<=", 0): "sorted",
    ("<", 0): "increasing",
    ("<=", 1): "not increasing",
    ("<", 1): "decreasing",
}
"""The order that a comparison with `prev` states, by its operator and the side of `prev`."""


def rule_for(spec: Spec, expr: "Expr", text: str, line: int) -> Rule:
    """The Rule for one parsed condition of a spec. Raises SpecError."""
    for function in "distinct", "permutation":
        if [getattr(each, "function", "") for each in arguments_of(function, expr)] == ["++"]:
            names = arguments_of("++", arguments_of(function, expr)[0])
            return _together(spec, Together(f"{function} together", names, text, line))
    if isinstance(expr, Call) and expr.function in _SEQUENCES:
        return _sequence_rule(spec, expr, text, line)
    expr = resolved_condition(spec, expr, ", ".join(_SEQUENCES))
    if spec.step(expr) != 1 and "/" in text:
        raise SpecError("/ rounds down, even beside a real; write a decimal, such as 0.5")
    test, (first, *rest) = expr.function, expr.arguments
    if calls(tuple(each for each in OVER_ROWS if each != "position"), expr):
        return OverRows(test, expr.arguments, text, line)
    if test == "=" and isinstance(first, str) and isinstance(rest[0], Word):
        test = "in"
    if test in _VALUE_RULES and isinstance(first, str) and not any(names_in(*rest)):
        return _VALUE_RULES[test](test, expr.arguments, text, line)
    if test not in COMPARISONS:
        return Condition(test, expr.arguments, text, line)
    special = _total(expr, text, line) or _order(spec, expr, text, line)
    kind = Condition if calls(("prev", "element", "character"), expr) else Comparison
    return special or kind(test, expr.arguments, text, line)


def _together(spec: Spec, rule: Together) -> Together:
    names = [resolved_value(spec, each) for each in rule.arguments]
    scopes = [spec.scope_of(each) for each in names]
    is_plain = list(rule.names) == names and not spec.may_be_absent(*names)
    if not (is_plain and all(scopes)) or len({spec.scopes[e].parent for e in scopes}) > 1:
        raise SpecError("++ joins names of arrays, or of a repeat, that lie in one block")
    if rule.test.startswith("permutation"):
        for name in names:
            demand_an_integer(spec, name, "in a permutation")
    return rule


def _total(expr: Call, text: str, line: int) -> Total | None:
    for side, total in enumerate(expr.arguments if expr.function != "!=" else ()):
        if isinstance(total, Call) and total.function in (*TOTALS, "occurrences"):
            kind: type[Total] = RowCount if calls(("count",), total) else Sum
            if isinstance((*arguments_of("occurrences", term_of(total)), None)[0], str):
                kind = CharacterCount
            return kind(expr.function, expr.arguments, text, line, side)
    return None


def _order(spec: Spec, expr: Call, text: str, line: int) -> Ordered | None:
    for side in 0, 1:
        names = *arguments_of("prev", expr.arguments[side]), expr.arguments[1 - side]
        is_plain = len(names) == 2 and all(isinstance(each, str) for each in names)
        if is_plain and (order := _ORDERS.get((expr.function, side))):
            is_row = len(set(map(spec.scope_of, names))) == 1 and not spec.may_be_absent(*names)
            return Ordered(order, tuple(dict.fromkeys(names)), text, line) if is_row else None
    return None


def _sequence_rule(spec: Spec, expr: Call, text: str, line: int) -> Rule:
    function, (kind, usage) = expr.function, _SEQUENCES[expr.function]
    rule = kind(function, tuple(resolved_value(spec, e) for e in expr.arguments), text, line)
    if not _is_well_formed(spec, rule, usage.count(",") + 1):
        raise SpecError(f"write {function}({usage})")
    if any(calls(OVER_ROWS, each) for each in rule.arguments):
        raise SpecError(f"write {function}({usage})")
    demand_together(spec, *rule.arguments)
    scope = spec.scope_of(*rule.fields)
    if not scope or {spec.scope_of(each) for each in rule.fields} != {scope}:
        raise SpecError(f"{function} is for values that lie in one array or repeat")
    if spec.scope_of(rule.given()) == scope:
        raise SpecError("the number of vertices must lie outside the repeat of the edges")
    is_integral = spec.step(*rule.arguments) == 1 and all(map(spec.is_number, rule.arguments))
    if kind not in (Ordered, Distinct, Reachable) and not is_integral:
        raise SpecError(f"{function} is for integers")
    if kind is Reachable and spec.is_number(rule.fields[0]):
        raise SpecError(f'{written(rule.fields[0])} needs chars(..., "SG.#") to be a grid')
    return rule


def _is_well_formed(spec: Spec, rule: SequenceRule, arity: int) -> bool:
    arguments = rule.arguments
    if isinstance(rule, Reachable):
        words = [each.text for each in arguments[1:] if isinstance(each, Word)]
        has_marks = len(words) == len(arguments) - 1 >= 3 and len(words[0]) == len(words[1]) == 1
        return has_marks and isinstance(arguments[0], str)
    if len(arguments) != arity and not isinstance(rule, Distinct):
        return False
    return arity > 1 or all(isinstance(each, str) for each in arguments)
