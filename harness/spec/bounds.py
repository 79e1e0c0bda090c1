"""What the rules imply for each value: its range, and its limits in terms of earlier values."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from harness.spec.capacity import capacities
from harness.spec.intervals import HIGH, LOW, Intervals
from harness.spec.model import (
    ROOT,
    TOTALS,
    Call,
    Either,
    Repeat,
    Spec,
    SpecError,
    arguments_of,
    call,
    calls,
    is_hidden,
    names_in,
)
from harness.spec.rules.rule import Rule
from harness.spec.sampling.demands import Demands
from harness.spec.values import Values

if TYPE_CHECKING:
    from harness.spec.model import Block, Expr

MAX_VALUES, MAX_CHARACTERS = 4_000_000, 20_000_000
_ROUNDS, _DEPTH = 12, 3
_MOST_UNCOUNTED_ROWS = 1000
_A_COUNT = Rule("<=", (), "a count of at least 0", 0)


class UnboundedError(SpecError):
    """A name has no bound on one side."""

    def __init__(self, message: str, line: int, name: str, side: int) -> None:
        super().__init__(message, line)
        self.name, self.side = name, side


class _Inequality(NamedTuple):
    lesser: "Expr"
    greater: "Expr"
    rule: Rule


class _Limit(NamedTuple):
    name: str
    """The name of a number, or of a string whose length is limited."""
    side: int
    expr: "Expr"
    rule: Rule
    is_certain: bool
    """False for a limit that holds only if some row exists, as `1 <= u < v <= n` does for n."""


_Limits = dict[tuple[str, int], list["Expr"]]


class Bounds(Intervals):
    """The range and the limits of each name in a spec, as its rules imply them.

    Raises SpecError if a value has no bound, or if the rules contradict each other.
    """

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self._causes: dict[tuple[str, int], Rule] = {}
        self._relaxed: dict[tuple[str, int, bool], list[Expr]] = {}
        self._inequalities = [
            _Inequality(lesser, greater, rule)
            for rule in spec.rules
            for lesser, greater in rule.inequalities(spec)
            if lesser != greater
        ]
        self._narrow(certain_only=True)
        self._narrow(certain_only=False)
        self._inequalities += [_Inequality(0, scope.count, _A_COUNT) for scope in spec.scopes]
        self._narrow(certain_only=True)
        for name, (low, high) in _hidden_ranges(spec, spec.layout):
            self.ranges[name] = [low, high if self.is_open(name, HIGH) else self.ranges[name][HIGH]]
        self._demand_bounds()
        self._add_capacities()
        self._demand_room()

    @cached_property
    def eithers(self) -> set[str]:
        return {variable.either for variable in self.spec.variables.values()} | {
            name for name in self.spec.variables if is_hidden(name) and name not in self._counts
        }

    @cached_property
    def sizes(self) -> dict[str, None]:
        """The names on which the size of an input depends, strings among them, in their order."""
        spec = self.spec
        found = set(names_in(*(scope.count for scope in spec.scopes))) - self.eithers
        found |= {name for name, variable in spec.variables.items() if variable.characters}
        found.update(name for rule in spec.rules for name in rule.sizes())
        for name in reversed(spec.variables):
            if name in found:  # A value that forces a size up is a size itself.
                floors = names_in(*self._limits[name, LOW])
                found.update(each for each in floors if self._is_known(each, name))
        return dict.fromkeys(name for name in spec.variables if name in found)

    @cached_property
    def size_bounds(self) -> dict[str, int]:
        """The upper bound of each size that has a name in the spec.

        A limit on a total bounds its rows too: `sum(n) <= 90` with `n >= 3` allows only 30 cases.
        """

        def bound(name: str) -> int:
            shared = self.limits(name, HIGH, shared=True) if name in self.outer_counts else []
            return min(
                each for each in (int(self.ranges[name][HIGH]), *shared) if type(each) is int
            )

        return {name: bound(name) for name in self.sizes if not is_hidden(name)}

    def sizes_in(self, values: Values) -> list[dict[str, int]]:
        """For each input, the greatest value of each name that is a size, or the
        greatest length.
        """
        found: list[dict[str, int]] = [{} for _ in values.sizes[ROOT]]
        for name in self.size_bounds:
            variable, cells = self.spec.variables[name], values.columns[name]
            if variable.characters or variable.either or variable.decimals:
                cells = [len(each) if isinstance(each, str) else int(each or 0) for each in cells]
            for sizes, rows in zip(found, values.ranges_under(ROOT, variable.scope), strict=True):
                sizes[name] = max(cells[rows.start : rows.stop], default=0)
        return found

    def is_a_string(self, name: str) -> bool:
        return bool(self.spec.variables[name].characters)

    @cached_property
    def label_counts(self) -> list[str]:
        """The names that count vertices or positions but no rows, as n does in 1 <= u, v <= n."""
        spec = self.spec
        return [
            name
            for name, variable in spec.variables.items()
            if name not in self.sizes and not (variable.decimals or is_hidden(name))
            if self.ranges[name][HIGH] <= MAX_VALUES
            if any(spec.scope_of(each) != variable.scope for each in self.labels_of(name))
        ]

    @cached_property
    def labels(self) -> set[str]:
        """The names whose values refer to counted things, such as vertices or positions."""
        return {each for name in (*self.sizes, *self.label_counts) for each in self.labels_of(name)}

    def labels_of(self, count: str) -> list[str]:
        """The names whose values refer to the things that `count` counts, as u does
        under u <= n.
        """
        return self._labels_by_count.get(count, [])

    @cached_property
    def _labels_by_count(self) -> dict[str, list[str]]:
        spec, found = self.spec, defaultdict(list)
        for name, variable in spec.variables.items():
            if not variable.decimals and name not in self.sizes:
                limits, rows = self.limits(name, HIGH), spec.scopes[variable.scope].count
                by_index = [rows for each in limits if calls(("index", "position"), each)]
                for count in dict.fromkeys(names_in(*limits, *by_index)):
                    if spec.scope_of(count) in spec.path(variable.scope):  # Not a term of a sum.
                        found[count].append(name)
        return found

    @cached_property
    def most_values(self) -> int:
        """The most values, or characters, that any one name may have, ignoring limits on totals."""

        def most(name: str) -> int:
            variable, spec = self.spec.variables[name], self.spec
            counts = (spec.scopes[each].count for each in spec.path(variable.scope)[1:])
            length = self.ranges[name][HIGH] if variable.characters else 1
            return int(length) * math.prod(int(self.interval(each)[HIGH]) for each in counts)

        return max(map(most, self.spec.variables), default=0)

    @cached_property
    def caps(self) -> set[str]:
        """The names that limit a size from above, as n does in m <= n*(n-1)/2."""
        return {each for name in self.sizes for each in names_in(*self.limits(name, HIGH))}

    @cached_property
    def outer_counts(self) -> set[str]:
        """The names that count blocks which have sizes of their own, such as test cases."""
        spec = self.spec
        return set(names_in(*(spec.scopes[spec.scope_of(name)].count for name in self.sizes)))

    @cached_property
    def rules_on(self) -> dict[str, list[Rule]]:
        found: dict[str, list[Rule]] = {name: [] for name in self.spec.variables}
        for rule in self.spec.rules:
            for name in rule.names:
                found[name].append(rule)
        return found

    @cached_property
    def demands(self) -> dict[str, Demands]:
        return {name: Demands(self, name, rules) for name, rules in self.rules_on.items()}

    def last_name(self, rule: Rule) -> str:
        return max(rule.names, key=self.spec.positions.__getitem__)

    def limits(self, name: str, side: int, shared: bool = False) -> "list[Expr]":
        """A name's lower or upper limits, as expressions in earlier values.

        With `shared`, a limit on a total is divided among its rows.
        """
        if (key := (name, side, shared)) not in self._relaxed:
            found = self._limits_with_shares if shared else self._limits
            relaxed = [self._relax(expr, side, name, found, _DEPTH) for expr in found[name, side]]
            own = self.ranges[name][side]
            self._relaxed[key] = [
                each
                for each in dict.fromkeys(relaxed)
                if isinstance(each, str | Call) or (each < own if side else each > own)
            ]
        return self._relaxed[key]

    def column(self, values: Values, name: str, side: int) -> list[Any]:
        """A name's lower or upper limit in each row, given the earlier values of an input."""
        return self.tightest(values, name, side, self.limits(name, side), self.spec.scope_of(name))

    def tightest(
        self, values: Values, name: str, side: int, exprs: "list[Expr]", scope: int
    ) -> list[Any]:
        """The tightest of a name's range and some of its limits, in each row of a scope."""
        tighter, column = min if side else max, [self.ranges[name][side]] * sum(values.sizes[scope])
        for expr in exprs:
            limits = values.stream(expr, scope)
            if self.spec.may_be_absent(expr):
                limits = (self.ranges[name][side] if each is None else each for each in limits)
            column = list(map(tighter, column, limits))
        return column

    @cached_property
    def _counts(self) -> set["Expr"]:
        return {scope.count for scope in self.spec.scopes}

    def _demand_bounds(self) -> None:
        for name, variable in self.spec.variables.items():
            shown = f"len({name})" if variable.characters else name
            if open_sides := [each for each in (LOW, HIGH) if self.is_open(name, each)]:
                side = open_sides[0]
                advice = "" if variable.characters else "; chars makes it a string"
                what = f"{shown} needs {'an upper' if side else 'a lower'} bound"
                message = f"{what}, as in 1 <= {shown} <= 100{advice}"
                raise UnboundedError(message, variable.line, name, side)

    def _add_capacities(self) -> None:
        """Add the limits on counts that the values imply, as 9 distinct digits at
        most fit in 1..9.
        """
        pairs = ((*pair, rule) for rule in self.spec.rules for pair in capacities(self, rule))
        if more := [_Inequality(*each) for each in pairs]:
            self._inequalities += more
            self._narrow(certain_only=True)
            self._relaxed.clear()
            self.__dict__.pop("_limits", None)

    def _demand_room(self) -> None:
        """Raise SpecError if the least input is past the limit on size."""
        spec = self.spec
        for name, variable in spec.variables.items():
            rows = 1
            for scope in spec.path(variable.scope):
                rows *= max(0, self.interval(spec.scopes[scope].count)[LOW])
            length = self.ranges[name][LOW] if variable.characters else 0
            if rows > MAX_VALUES or rows * length > MAX_CHARACTERS:
                most_size = f"{MAX_VALUES:,} values, or {MAX_CHARACTERS:,} characters"
                message = f"{name} is past the limit on size in every input: a name has {most_size}"
                raise SpecError(f"{message}, at most. Lower its bounds", variable.line)

    @cached_property
    def _limits(self) -> _Limits:
        limits = (limit for each in self._inequalities for limit in self._solutions(each))
        return _by_name(limit[:3] for limit in limits if limit.is_certain)

    @cached_property
    def _limits_with_shares(self) -> _Limits:
        plain = ((*key, expr) for key, exprs in self._limits.items() for expr in exprs)
        # An exact total is shared out once its terms are drawn, and equal shares may not reach it.
        ceilings = (each[:2] for each in self._inequalities if each.rule.test != "=")
        shares = (each for total, most in ceilings for each in self._shares(total, most))
        return _by_name([*plain, *shares])

    def _shares(self, total: "Expr", most: "Expr") -> "Iterator[tuple[str, int, Expr]]":
        """The limits that a total gives when shared evenly: `sum(n) <= 100` gives `t *
        n <= 100`.
        """
        for term in arguments_of("sum", total):
            assert isinstance(total, Call)
            count, least = self.rows_in(total), self.interval(term)[LOW]
            if least >= 0:
                yield from self.solved(term, HIGH, share := call("/", most, call("max", 1, count)))
                yield from self._shares(term, share)
            if least >= 1:
                yield from self.solved(count, HIGH, call("/", most, least))

    def _narrow(self, certain_only: bool) -> None:
        """Tighten each name's range by the inequalities, until nothing changes.

        Unless `certain_only`, a limit that is not sure to hold may bound a side that has no other.
        """
        open_sides = {(n, s) for n in self.ranges for s in (LOW, HIGH) if self.is_open(n, s)}
        for number in range(_ROUNDS):
            before = [each[:] for each in self.ranges.values()]
            for inequality in self._inequalities[:: -1 if number % 2 else 1]:
                for limit in self._solutions(inequality):
                    if limit.is_certain or (not certain_only and limit[:2] in open_sides):
                        self._apply(limit)
            if before == list(self.ranges.values()):
                return

    def _apply(self, limit: _Limit) -> None:
        name, side, expr, rule, _ = limit
        own, value = self.ranges[name], self.interval(expr)[side]
        if abs(value) <= self.largest and (value < own[HIGH] if side else value > own[LOW]):
            own[side], self._causes[name, side] = value, rule
        if own[LOW] > own[HIGH]:
            other = self._causes.get((name, 1 - side), rule)
            also = "" if other.line in (0, rule.line) else f" and {other.text} (line {other.line})"
            need = f"{name} would be at least {own[LOW]!s:.40} and at most {own[HIGH]!s:.40}"
            raise SpecError(f"no input can meet {rule.text}{also}: {need}", rule.line or other.line)

    def _solutions(self, inequality: _Inequality) -> Iterator[_Limit]:
        spec, (lesser, greater, rule) = self.spec, inequality
        scope, is_optional = spec.scope_of(lesser, greater), spec.may_be_absent(lesser, greater)
        solved = *self.solved(lesser, HIGH, greater), *self.solved(greater, LOW, lesser)
        for name, side, expr in solved:
            variable = spec.variables[name]
            applies = scope in spec.path(variable.scope) and bool(variable.either) == is_optional
            yield _Limit(name, side, expr, rule, applies)

    def _relax(self, expr: "Expr", side: int, name: str, limits: _Limits, depth: int) -> "Expr":
        """A limit on `name`, loosened so that it uses only the values that are
        drawn before `name`.
        """
        if self._is_known(expr, name):
            return expr
        loosest: Expr = self.interval(expr)[side]
        if isinstance(expr, str):
            own = limits[expr, side] if depth and expr != name else []
            relaxed = [self._relax(each, side, name, limits, depth - 1) for each in own]
            useful = [each for each in dict.fromkeys(relaxed) if any(names_in(each))]
            return call("min" if side else "max", loosest, *useful) if useful else loosest
        assert isinstance(expr, Call)
        if expr.function == "sum" and not self.spec.may_be_absent(expr):
            count, term = self.rows_in(expr), self.interval(expr.arguments[0])[side]
            return call("*", count, term) if self._is_known(count, name) else loosest
        least = [self.interval(each)[LOW] for each in expr.arguments]
        grows = expr.function in ("+", "-", "min", "max", "len", "root")
        if not (grows or (expr.function in ("*", "/") and least[0] >= 0 and least[1] >= 1)):
            return loosest
        flips = [index == 1 and expr.function in ("-", "/") for index in range(len(least))]
        parts = [
            self._relax(each, side ^ flip, name, limits, depth)
            for each, flip in zip(expr.arguments, flips, strict=True)
        ]
        return parts[0] if expr.function == "len" else call(expr.function, *parts)

    def _is_known(self, expr: "Expr", name: str) -> bool:
        spec = self.spec
        if not set(spec.scopes_of(expr)) <= set(spec.path(spec.variables[name].scope)):
            return False
        if isinstance(expr, Call) and expr.function not in (*TOTALS, "element"):
            is_a_place = expr.function in ("index", "position")
            return is_a_place or all(self._is_known(each, name) for each in expr.arguments)
        return all(spec.positions[each] < spec.positions[name] for each in names_in(expr))


def _by_name(limits: "Iterable[tuple[str, int, Expr]]") -> _Limits:
    found: _Limits = defaultdict(list)
    for name, side, expr in limits:
        found[name, side].append(expr)
    return found


def _hidden_ranges(spec: Spec, block: "Block") -> Iterator[tuple[str, tuple[int, int]]]:
    for part in block:
        if isinstance(part, Either):
            yield part.name, (0, len(part.lines) - 1)
        elif isinstance(part, Repeat):
            if isinstance(name := spec.scopes[part.scope].count, str) and is_hidden(name):
                yield name, (1, _MOST_UNCOUNTED_ROWS)
            yield from _hidden_ranges(spec, part.body)
