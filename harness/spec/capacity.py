"""The limits on a number of rows that follow from the rules on their values.

Distinct values need room, so `distinct(a)` with `1 <= a <= m` implies `n <= m`. With these limits
the largest size is known before anything is drawn.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import TYPE_CHECKING

from harness.spec.intervals import HIGH, LOW
from harness.spec.model import Call, arguments_of, call, names_in, operands
from harness.spec.rules.rule import Rule
from harness.spec.rules.sequences import Distinct, Ordered
from harness.spec.rules.totals import Sum
from harness.spec.rules.whole_columns import Together
from harness.spec.sampling.domains import rank_limits

if TYPE_CHECKING:
    from harness.spec.bounds import Bounds
    from harness.spec.model import Expr

_Pair = tuple["Expr", "Expr"]
_LONGEST_COUNTED = 64


def capacities(bounds: "Bounds", rule: Rule) -> Iterator[_Pair]:
    """The limits on counts that a rule implies, as pairs (a, b) of expressions with a <= b.

    For example, `distinct(a)` with `1 <= a <= m` gives n <= m.
    """
    spec, expr = bounds.spec, Call(rule.test, rule.arguments)
    names = [n for n in rule.names if spec.scope_of(n) == max(map(spec.scope_of, rule.names))]
    rows = spec.scopes[spec.scope_of(*names)].count
    if spec.may_be_absent(*names):
        return
    if isinstance(rule, Distinct) or (isinstance(rule, Ordered) and rule.is_strict):
        greater = _greater_of(bounds, names, "<")
        if greater and isinstance(rule, Distinct):
            yield from _pairs_among(bounds, names, rows)
        elif greater == names[0]:  # Intervals that lie apart.
            yield call("*", 2, rows), _choices(bounds, names)
        elif isinstance(rule, Distinct) or len(names) == 1:
            yield rows, reduce(lambda a, b: call("*", a, b), (_choices(bounds, [n]) for n in names))
    elif isinstance(rule, Together):
        counts = [spec.scopes[spec.scope_of(name)].count for name in rule.names]
        total = (
            call("*", len(counts), rows)
            if {*counts} == {rows}
            else reduce(lambda a, b: call("+", a, b), counts)
        )
        yield total, _choices(bounds, rule.names)
    elif rule.test == "simple" and list(rule.arguments) == names:
        yield from _pairs_among(bounds, names, rows)
    elif isinstance(rule, Sum):
        yield from _sum_of_distinct_values(bounds, rule)
    for each in operands("and", expr):
        match each:
            case Call("<=" | "=", (Call("frequency", (str(name),)), int(most))):
                yield rows, call("*", most, _choices(bounds, [name]))
            case Call("<=", (Call("degree", (str(u), str(v))), int(most))):
                yield call("*", 2, rows), call("*", most, _choices(bounds, [u, v]))


def _rules_between(bounds: "Bounds", names: Sequence[str]) -> list[Rule]:
    rules = bounds.rules_on[names[0]] if len(names) == 2 else []
    return [rule for rule in rules if {*rule.arguments} == {*names}]


def _greater_of(bounds: "Bounds", names: Sequence[str], *tests: str) -> str | None:
    """The one of two names that a rule such as `u < v` makes the greater, or None."""
    ordering = (rule for rule in _rules_between(bounds, names) if rule.test in tests)
    return next((str(rule.arguments[1]) for rule in ordering), None)


def _pairs_among(bounds: "Bounds", names: list[str], rows: "Expr") -> Iterator[_Pair]:
    """The limits on the number of rows, where each row is a different pair of these values."""
    values = _choices(bounds, names)
    if any(rule.test == "bipartite" for rule in _rules_between(bounds, names)):
        yield rows, call("/", call("^", values, 2), 4)
    else:
        yield rows, call("/", call("*", values, call("-", values, 1)), 2)
    yield rows, call("*", *(_choices(bounds, [name]) for name in names))


def _sum_of_distinct_values(bounds: "Bounds", rule: Sum) -> Iterator[_Pair]:
    """The limit on n that a sum of n distinct values gives: from L up, it is at
    least nL + n(n-1)/2.
    """
    [term], target = arguments_of("sum", rule.total) or [0], rule.arguments[1 - rule.side]
    if not isinstance(term, str) or bounds.spec.step(term) != 1 or term in names_in(target):
        return
    demands, (low, high) = bounds.demands[term], bounds.ranges[term]
    if not (demands.is_distinct or (demands.order and demands.order.is_strict)):
        return
    rows = bounds.spec.scopes[bounds.spec.scope_of(term)].count
    spread = call("/", call("*", rows, call("-", rows, 1)), 2)
    if rule.side == 0 or rule.test == "=":
        yield call("+", call("*", rows, low), spread), target
        if low >= 0:
            root = call("root", call("+", (2 * low - 1) ** 2, call("*", 8, target)), 2)
            yield rows, call("/", call("-", root, 2 * low - 1), 2)
    if rule.side == 1 or rule.test == "=":
        yield target, call("-", call("*", rows, high), spread)


def _choices(bounds: "Bounds", names: Sequence[str]) -> "Expr":
    """An upper bound on how many different values these names can take in one array or `repeat`."""
    variable = bounds.spec.variables[names[0]]
    low = min(bounds.ranges[name][LOW] for name in names)
    high = max(bounds.ranges[name][HIGH] for name in names)
    if variable.has_any_characters or (variable.characters and high > _LONGEST_COUNTED + low):
        return int(bounds.largest)
    if variable.characters:
        lengths = (min(each, _LONGEST_COUNTED) for each in range(int(low), int(high) + 1))
        letters = {each for name in names for each in bounds.spec.variables[name].characters}
        return sum(len(letters) ** length for length in lengths)
    if (step := bounds.spec.step(*names)) != 1:
        return int((high - low) / step) + 1
    low, high = int(low), int(high)
    if len(names) == 1 and (domain := bounds.demands[names[0]].domain(0)):
        first, last = rank_limits(domain, low, high)
        return last - first + 1
    greater = _greater_of(bounds, names, "<", "<=")
    top, *others = {_outer_high(bounds, name) for name in ([greater] if greater else names)}
    if others or bounds.interval(top)[LOW] < low - 1:
        return high - low + 1
    return top if low == 1 else call("-", top, low - 1)


def _outer_high(bounds: "Bounds", name: str) -> "Expr":
    """An upper limit that holds for a whole array: one such as n, or else a constant."""
    spec = bounds.spec
    outer = [e for e in bounds.limits(name, HIGH) if spec.scope_of(e) < spec.scope_of(name)]
    plain = [each for each in outer if any(names_in(each)) and spec.step(each) == 1]
    return min(plain, key=lambda each: len(str(each)), default=int(bounds.ranges[name][HIGH]))
