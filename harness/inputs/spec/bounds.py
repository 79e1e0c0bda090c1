"""What the rules imply for each value: its range, and its limits in terms of earlier values."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

from harness.inputs.spec.grammar import SpecError, call
from harness.inputs.spec.model import Call, Either, Repeat, Rule, Spec, is_hidden, names_in, written
from harness.inputs.spec.rules import GRAPHS
from harness.inputs.spec.values import OPERATIONS, Values

if TYPE_CHECKING:
    from harness.inputs.spec.model import Block, Expr, Number

LOW, HIGH = 0, 1
_UNBOUNDED, _LARGEST = 10**600, 10**250
_ROUNDS, _DEPTH = 12, 3
_MOST_UNCOUNTED_ROWS = 1000


class _Limit(NamedTuple):
    name: str
    """Of a string, it is the length that is limited."""
    side: int
    expr: "Expr"
    rule: Rule
    is_certain: bool
    """`1 <= u < v <= n` limits n only if there is an edge."""


class Bounds:
    """Raises SpecError if a value has no bound, or if the rules contradict each other."""

    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self.ranges: dict[str, list[Any]] = {
            name: [1 if variable.characters else -_UNBOUNDED, _UNBOUNDED]
            for name, variable in spec.variables.items()
        }
        self._causes: dict[tuple[str, int], Rule] = {}
        self._hidden = dict(_hidden_ranges(spec, spec.layout))
        self._rules = [each for rule in spec.rules for each in _inequalities(spec, rule)]
        self._narrow(certain_only=True)
        self._narrow(certain_only=False)
        self._rules += [Rule("<=", (0, scope.count), "", 0) for scope in spec.scopes]
        self._narrow(certain_only=True)
        for name, (low, high) in self._hidden.items():
            stated = self.ranges[name][HIGH]
            self.ranges[name] = [low, stated if stated < _LARGEST else high]
        for name, variable in spec.variables.items():
            shown = f"len({name})" if variable.characters else name
            for side in (each for each in (LOW, HIGH) if abs(self.ranges[name][each]) > _LARGEST):
                advice = "; chars makes it a string" * (not variable.characters)
                what = f"{shown} needs {['a lower', 'an upper'][side]} bound"
                raise SpecError(f"{what}, as in 1 <= {shown} <= 100{advice}", variable.line)
        self._relaxed: dict[tuple[str, int, bool], list[Expr]] = {}

    @cached_property
    def sizes(self) -> list[str]:
        """The names on which the size of an input depends, strings among them."""
        spec = self.spec
        found = set(names_in(*(scope.count for scope in spec.scopes)))
        found -= {variable.either for variable in spec.variables.values()}
        found |= {name for name, variable in spec.variables.items() if variable.characters}
        for rule in spec.rules:
            found.update(names_in(rule.arguments[0]) if GRAPHS.get(rule.test) == 3 else ())
        for name in reversed(spec.variables):
            if name in found:  # A value that forces a size up is a size itself.
                floors = (each.expr for each in self._limits if each[:2] == (name, LOW))
                found.update(n for n in names_in(*floors) if self._is_known(n, name))
        return [name for name in spec.variables if name in found]

    @cached_property
    def caps(self) -> set[str]:
        """The names that limit a size from above, as n does in m <= n*(n-1)/2."""
        return {each for name in self.sizes for each in names_in(*self.limits(name, HIGH))}

    @cached_property
    def outer_counts(self) -> set[str]:
        """Those that count blocks which have sizes of their own, such as test cases."""
        spec = self.spec
        return set(names_in(*(spec.scopes[spec.scope_of(name)].count for name in self.sizes)))

    @cached_property
    def rules_on(self) -> dict[str, list[Rule]]:
        names, rules = self.spec.variables, self.spec.rules
        return {name: [e for e in rules if name in names_in(*e.arguments)] for name in names}

    @cached_property
    def rules_ending_in(self) -> dict[str, list[Rule]]:
        """For each name, the rules that can be checked once it is known, and no sooner."""
        last = {rule: name for name, rules in self.rules_on.items() for rule in rules}
        return {
            name: [e for e in rules if last[e] == name] for name, rules in self.rules_on.items()
        }

    def limits(self, name: str, side: int, shared: bool = False) -> "list[Expr]":
        """In terms of earlier values. If `shared`, each row gets an equal share of a total."""
        if (key := (name, side, shared)) not in self._relaxed:
            found = self._limits + self._shares * shared
            exprs = [each.expr for each in found if each[:2] == (name, side)]
            relaxed = [self._relax(expr, side, name, found, _DEPTH) for expr in exprs]
            own = self.ranges[name][side]
            self._relaxed[key] = [
                each
                for each in dict.fromkeys(relaxed)
                if isinstance(each, str | Call) or (each < own if side else each > own)
            ]
        return self._relaxed[key]

    def column(self, values: Values, name: str, side: int, shared: bool = False) -> list[Any]:
        """The limit in each row, given the earlier values."""
        scope, tighter = self.spec.variables[name].scope, [max, min][side]
        column = [self.ranges[name][side]] * sum(values.sizes[scope])
        for expr in self.limits(name, side, shared):
            limits = values.stream(expr, scope)
            if self.spec.may_be_absent(expr):
                limits = (self.ranges[name][side] if each is None else each for each in limits)
            column = list(map(tighter, column, limits))
        return column

    def interval(self, expr: "Expr") -> tuple[Any, Any]:
        if isinstance(expr, str):
            return self.ranges[expr][LOW], self.ranges[expr][HIGH]
        if not isinstance(expr, Call):
            return expr, expr
        function, parts = expr.function, list(map(self.interval, expr.arguments))
        (low, high), (other_low, other_high) = parts[0], parts[-1]
        if function in ("index", "sum"):
            count = self.spec.scopes[self.spec.scope_of(*expr.arguments)].count
            fewest, most = (max(0, each) for each in self.interval(count))
            if function == "index":
                return 1, max(1, most)
            function, parts = "*", [parts[0], (fewest * (not self.spec.may_be_absent(expr)), most)]
        if function in ("len", "abs"):
            return max(0, low, -high), max(-low, high)
        if function in ("when", "%") and other_low >= 0:
            return 0, other_high - (function == "%")
        is_monotone = {"/": other_low > 0, "^": low >= 0 <= other_low, "%": False, "when": False}
        try:
            if is_monotone.get(function, True) and len(parts) <= 8:
                corners = [OPERATIONS[function](*corner) for corner in product(*parts)]
                return _saturated(min(corners)), _saturated(max(corners))
        except ArithmeticError:
            return 0, _UNBOUNDED
        return -_UNBOUNDED, _UNBOUNDED

    @cached_property
    def _limits(self) -> list[_Limit]:
        return [each for rule in self._rules for each in self._solutions(rule) if each.is_certain]

    @cached_property
    def _shares(self) -> list[_Limit]:
        """For `sum(n) <= 100` in `repeat t`, the limits that `t * n <= 100` gives."""
        limits: list[_Limit] = []
        for rule in self._rules:
            total, most = rule.arguments
            if isinstance(total, Call) and total.function == "sum":
                count = self.spec.scopes[self.spec.scope_of(*total.arguments)].count
                term = total.arguments[0]
                least = self.interval(term)[LOW]
                shares = [(term, call("/", most, call("max", 1, count)))] * (least >= 0)
                shares += [(count, call("/", most, least))] if least >= 1 else []
                for expr, limit in shares:
                    limits += (_Limit(*e, rule, True) for e in self._solved(expr, HIGH, limit))
        return limits

    def _narrow(self, certain_only: bool) -> None:
        """An uncertain limit is used only where there is no other."""
        open_sides = {(n, s) for n in self.ranges for s in (LOW, HIGH) if self._is_open(n, s)}
        for _ in range(_ROUNDS):
            before = [each[:] for each in self.ranges.values()]
            for limit in (each for rule in self._rules for each in self._solutions(rule)):
                if limit.is_certain or (not certain_only and limit[:2] in open_sides):
                    self._apply(limit)
            if before == list(self.ranges.values()):
                return

    def _is_open(self, name: str, side: int) -> bool:
        return bool(abs(self.ranges[name][side]) > _LARGEST)

    def _apply(self, limit: _Limit) -> None:
        name, side, expr, rule, _ = limit
        own, value = self.ranges[name], self.interval(expr)[side]
        if abs(value) <= _LARGEST and (value < own[HIGH] if side else value > own[LOW]):
            own[side], self._causes[name, side] = value, rule
        if own[LOW] > own[HIGH]:
            other = self._causes.get((name, 1 - side), rule)
            also = f" and {other.text} (line {other.line})" * (other.line not in (0, rule.line))
            need = f"{name} would be at least {own[LOW]} and at most {own[HIGH]}"
            raise SpecError(f"no input can meet {rule.text}{also}: {need}", rule.line or other.line)

    def _solutions(self, rule: Rule) -> Iterator[_Limit]:
        spec, (lesser, greater) = self.spec, rule.arguments
        scope, is_optional = spec.scope_of(lesser, greater), spec.may_be_absent(lesser, greater)
        solved = *self._solved(lesser, HIGH, greater), *self._solved(greater, LOW, lesser)
        for name, side, expr in solved:
            variable = spec.variables[name]
            applies = scope in spec.path(variable.scope) and bool(variable.either) == is_optional
            yield _Limit(name, side, expr, rule, applies)

    def _solved(self, expr: "Expr", side: int, limit: "Expr") -> "Iterator[tuple[str, int, Expr]]":
        """From a limit on an expression to limits on the names in it."""
        if isinstance(expr, str):
            yield expr, side, limit
        if not isinstance(expr, Call):
            return
        function, a, b = expr.function, expr.arguments[0], expr.arguments[-1]
        steps: list[tuple[Expr, int, Expr]] = []
        if function == "+":
            steps = [(a, side, call("-", limit, b)), (b, side, call("-", limit, a))]
        elif function == "-":
            steps = [(a, side, call("+", limit, b)), (b, 1 - side, call("-", a, limit))]
        elif function == "*" and self.spec.step(expr) == 1:
            for one, other in (a, b), (b, a):
                if self.interval(other)[LOW] >= 1:
                    rounded = limit if side else call("+", limit, call("-", other, 1))
                    steps.append((one, side, call("/", rounded, other)))
        elif function == "/" and isinstance(b, int) and b > 0 and self.spec.step(a) == 1:
            steps = [(a, side, call("+", call("*", limit, b), (b - 1) * side))]
        elif function in ("len", ["min", "max"][side]):
            steps = [(each, side, limit) for each in expr.arguments]
        elif function == "abs" and side:
            steps = [(a, HIGH, limit), (a, LOW, call("-", 0, limit))]
        elif function == "sum" and side and self.interval(a)[LOW] >= 0:
            steps = [(a, HIGH, limit)]
        for step in steps:
            yield from self._solved(*step)

    def _relax(
        self, expr: "Expr", side: int, name: str, limits: list[_Limit], depth: int
    ) -> "Expr":
        """With each value that is not known before `name` replaced by its own limit."""
        if self._is_known(expr, name):
            return expr
        loosest: Number = self.interval(expr)[side]
        if isinstance(expr, str):
            own = [e.expr for e in limits if e[:2] == (expr, side) and depth and expr != name]
            relaxed = [self._relax(each, side, name, limits, depth - 1) for each in own]
            useful = [each for each in dict.fromkeys(relaxed) if any(names_in(each))]
            return call(["max", "min"][side], loosest, *useful) if useful else loosest
        assert isinstance(expr, Call)
        least = [self.interval(each)[LOW] for each in expr.arguments]
        grows = expr.function in ("+", "-", "min", "max", "len")
        if not (grows or (expr.function in "*/" and least[0] >= 0 and least[1] >= 1)):
            return loosest
        flips = [index == 1 and expr.function in "-/" for index in range(len(least))]
        parts = [
            self._relax(each, side ^ flip, name, limits, depth)
            for each, flip in zip(expr.arguments, flips, strict=True)
        ]
        return parts[0] if expr.function == "len" else call(expr.function, *parts)

    def _is_known(self, expr: "Expr", name: str) -> bool:
        spec, order = self.spec, list(self.spec.variables)
        if not set(spec.scopes_of(expr)) <= set(spec.path(spec.variables[name].scope)):
            return False
        if isinstance(expr, Call) and expr.function != "sum":
            return expr.function == "index" or all(self._is_known(e, name) for e in expr.arguments)
        return all(order.index(each) < order.index(name) for each in names_in(expr))


def _saturated(number: "Number") -> "Number":
    return number if -_LARGEST <= number <= _LARGEST else _UNBOUNDED if number > 0 else -_UNBOUNDED


def _inequalities(spec: Spec, rule: Rule) -> Iterator[Rule]:
    """What a rule says or implies, as rules of the form a <= b."""
    first, last = rule.arguments[0], rule.arguments[-1]
    count = spec.scopes[spec.scope_of(last)].count
    pairs: list[tuple[Expr, Expr]] = []
    if isinstance(first, str) and spec.variables[first].characters:
        return
    if rule.test in ("<", "<=", "="):
        step = 0 if Decimal in (type(first), type(last)) else spec.step(first, last)
        pairs = [(call("+", first, step) if rule.test == "<" else first, last)]
        pairs += [(last, first)] * (rule.test == "=")
        if isinstance(first, Call) and first.function == "index" and isinstance(last, int):
            pairs += [(spec.scopes[spec.scope_of(first)].count, last - (rule.test == "<"))]
    elif rule.test == "permutation":
        pairs = [(1, first), (first, count)]
    elif rule.test in ("tree", "connected"):
        pairs = [pair for end in rule.arguments[1:] for pair in ((1, end), (end, first))]
        if not spec.may_be_absent(last):
            pairs += [(first, call("+", count, 1))]
            pairs += [(call("+", count, 1), first)] * (rule.test == "tree")
    yield from (replace(rule, test="<=", arguments=pair) for pair in pairs if pair[0] != pair[1])


def _hidden_ranges(spec: Spec, block: "Block") -> Iterator[tuple[str, tuple[int, int]]]:
    for part in block:
        if isinstance(part, Either):
            yield part.name, (0, len(part.lines) - 1)
        elif isinstance(part, Repeat):
            if is_hidden(name := written(spec.scopes[part.scope].count)):
                yield name, (1, _MOST_UNCOUNTED_ROWS)
            yield from _hidden_ranges(spec, part.body)
