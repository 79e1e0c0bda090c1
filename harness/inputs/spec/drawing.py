"""Drawing the values of one input from a spec, a column at a time."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from random import Random
from typing import Any, Literal, get_args

from harness.inputs.spec import styles
from harness.inputs.spec.bounds import HIGH, LOW, Bounds
from harness.inputs.spec.model import Call, Item, Line, Repeat, Rule, names_in
from harness.inputs.spec.rules import COMPARISONS, GRAPHS, breaks, broken_rows
from harness.inputs.spec.values import Values, no_values
from harness.inputs.spec.writing import ends_early

MAX_VALUES, _MAX_CHARACTERS = 4_000_000, 20_000_000
_REDRAWS, _MANY_ROWS = 40, 200

Extreme = Literal["varied", "deep"]
"""With no value repeated on purpose, or with each graph and tree as long as it can be."""
EXTREMES: tuple[Extreme, ...] = get_args(Extreme)


class RejectedError(Exception):
    """The values that were drawn break a rule, which the message names."""


@dataclass(frozen=True)
class Plan:
    """What kind of input to draw."""

    size: int
    """How many values a count may take, from its least."""
    styles: tuple[str, ...] = styles.STYLES
    is_largest: bool = False
    pinned: Mapping[str, int] = field(default_factory=dict)
    """Names that are to be at their LOW or HIGH limit."""
    test_cases: int = 0
    """If not 0, it is to be packed with up to so many."""
    extreme: Extreme | None = None
    place: int | None = None
    """For a spec that has one value: how far that is from the one nearest to zero."""


def drawn(bounds: Bounds, plan: Plan, rng: Random) -> Values:
    """Raises RejectedError."""
    return _Drawing(bounds, plan, rng).finished()


def case_count(bounds: Bounds) -> str | None:
    """The name with which an input begins, if it counts test cases."""
    match bounds.spec.layout:
        case (Line((Item(name),)), Repeat(scope, body)) if bounds.spec.scopes[scope].count == name:
            return name if body[1:] or name.lower() in ("t", "tc", "tests", "cases") else None
    return None


class _Drawing:
    def __init__(self, bounds: Bounds, plan: Plan, rng: Random) -> None:
        self.bounds, self.spec, self.plan, self.rng = bounds, bounds.spec, plan, rng
        self.values, self._seen, self._done = no_values(self.spec), list[int](), set[str]()
        self._style, self._width = rng.choice(plan.styles), rng.randint(1, 1 + min(plan.size, 9))
        self._varied: set[str] = set()

    def finished(self) -> Values:
        for name, variable in self.spec.variables.items():
            self._size(variable.scope)
            if name not in self._done:
                self._draw(name)
            self._done.add(name)
            for found in breaks(self.values, self.bounds.rules_ending_in[name]):
                raise self._rejection(found.rule)
        for scope in range(len(self.spec.scopes)):
            self._size(scope)
        if ends_early(self.values, self.spec.layout):
            raise RejectedError("the line that ends a repeat, which no row may equal")
        return self.values

    def _rejection(self, rule: Rule) -> RejectedError:
        remark = "; vertices are numbered from 1" * any(
            GRAPHS.get(e.test) == 3 for e in self.spec.rules
        )
        return RejectedError(f"{rule.text} ({self.spec.name}:{rule.line}){remark}")

    def _size(self, scope: int) -> None:
        for each in self.spec.path(scope)[1:]:
            if not self.values.sizes[each]:
                sizes = self.values.sizes[each] = self.values.counts(each)
                if min(sizes, default=0) < 0 or sum(sizes) > MAX_VALUES:
                    raise RejectedError(f"the limit of 0 to {MAX_VALUES:,} rows")

    def _draw(self, name: str) -> None:
        variable, values = self.spec.variables[name], self.values
        rules = self.bounds.rules_on[name]
        groups = self._groups(name)
        column: list[Any] = [None] * sum(values.sizes[variable.scope])
        lows, highs = (self._limits(name, side) for side in (LOW, HIGH))
        if any(lows[row] > highs[row] for rows in groups for row in rows):
            raise self._rejection(rules[-1]) if rules else RejectedError("a count below 0")
        if variable.characters and self.plan.is_largest and sum(highs) > _MAX_CHARACTERS:
            raise RejectedError(f"the limit of {_MAX_CHARACTERS:,} characters")
        values.columns[name] = column
        if self._needs_variety(name):
            self._varied.add(name)
        if graph := next((rule for rule in rules if self._is_graph(rule)), None):
            return self._draw_graph(graph, groups, lows, highs)
        pick, typed = self._picker(name), self._typed(name)
        tests = {rule.test: rule for rule in rules if rule.arguments == (name,)}
        for rows in groups:
            limits = [lows[row] for row in rows], [highs[row] for row in rows]
            numbers = self._numbers(name, pick, tests, *limits)
            for row, value in zip(rows, map(typed, numbers), strict=True):
                column[row] = value
            if variable.characters and tests.keys() & {"sorted", "increasing"}:
                for row, value in zip(rows, sorted(column[row] for row in rows), strict=True):
                    column[row] = value
            self._seen += numbers[:20] * (not variable.characters)
        for rule in rules:
            self._meet_total(rule, name, groups, lows, highs)
        self._redraw(name, lambda row, pick: typed(pick(lows[row], highs[row])))
        return None

    def _groups(self, name: str) -> list[Any]:
        """The rows in which it has a value, for each row of the parent."""
        variable = self.spec.variables[name]
        groups = self.values.groups(variable.scope)
        if not variable.either:
            return groups
        options = self.values.column(variable.either, variable.scope)
        return [[row for row in rows if variable.options >> options[row] & 1] for rows in groups]

    def _limits(self, name: str, side: int) -> list[int]:
        """For a real, in units of its last digit."""
        limits = self.bounds.column(self.values, name, side, shared=name in self.bounds.sizes)
        scale = 10 ** (self.spec.variables[name].decimals or 0)
        if scale == 1 and Decimal not in set(map(type, limits)):
            return limits
        return [[math.ceil, math.floor][side](limit * scale) for limit in limits]

    def _typed(self, name: str) -> Callable[[int], Any]:
        variable = self.spec.variables[name]
        if variable.characters:
            return styles.string_maker(variable.characters, self.rng, self.plan.extreme == "varied")
        if not (decimals := variable.decimals):
            return int
        return lambda units: Decimal(f"{units}e-{decimals}")

    def _picker(self, name: str) -> styles.Pick:
        rng, plan = self.rng, self.plan
        if name in plan.pinned:
            return lambda *limits: limits[plan.pinned[name]]
        if (place := plan.place) is not None:
            return lambda low, high: (
                min(max(low, 0) + place, high) if high > 0 else max(high - place, low)
            )
        if plan.test_cases and name == case_count(self.bounds):
            is_total = self.bounds.limits(name, HIGH, shared=True)  # Then leave each case room.
            return lambda low, high: max(
                low, min(plan.test_cases, high // (plan.size if is_total else 1))
            )
        if any(name == each.either for each in self.spec.variables.values()):
            kinds = range(self.bounds.ranges[name][HIGH] + 1)
            weights = [rng.choice((1e-9, 1, 1, 1, 1, 4)) for _ in kinds]
            return lambda *_: rng.choices(kinds, weights)[0]
        if name in self.bounds.sizes:
            room = plan.size - 1
            if name in self.bounds.outer_counts and not plan.is_largest:
                room = rng.choice((0, 0, min(room, 1), min(room, 2), room))
            elif self.bounds.limits(name, LOW) and room < 50:  # As for edges: sparse or dense.
                room = rng.choice((room // 3, room, room * room))
            is_full = plan.is_largest or rng.random() < 0.4 * (not plan.test_cases)
            choose = max if is_full else rng.randint
            return lambda low, high: choose(low, min(high, low + room))
        if plan.is_largest and name in self.bounds.caps:
            return max
        if name in self._varied:  # At the end of its range, it may leave the others no choice.
            return lambda low, high: rng.randint(low + (cut := (high - low) // 100), high - cut)
        if plan.extreme:  # The highest parent is the vertex before, which makes a path.
            is_high = plan.extreme == "deep" and not self._is_an_end(name)
            return styles.picker("high" if is_high else "uniform", rng, 1, ())
        style = self._style if rng.random() < 0.6 else rng.choice(plan.styles)
        if self.bounds.limits(name, HIGH) and rng.random() < 0.5:  # It is a position or a label.
            style = "uniform"
        pick = styles.picker(style, rng, self._width, self._seen)
        if (unit := 10 ** (self.spec.variables[name].decimals or 0)) > 1 and rng.random() < 0.5:
            return lambda low, high: min(max(pick(low // unit, high // unit) * unit, low), high)
        return pick

    def _is_an_end(self, name: str) -> bool:
        """Whether it is one of two in a row that bound each other, as l and r do."""
        scope, rules = self.spec.scope_of(name), self.bounds.rules_on[name]
        others = {each for rule in rules for each in names_in(*rule.arguments)} - {name}
        return any(self.spec.scope_of(each) == scope for each in others)

    def _needs_variety(self, name: str) -> bool:
        """Whether it is part of many distinct tuples, for which few values would not do."""
        is_many = max(self.values.sizes[self.spec.scope_of(name)], default=0) > _MANY_ROWS
        rules = self.bounds.rules_on[name]
        return is_many and any(rule.test == "distinct" and rule.arguments[1:] for rule in rules)

    def _numbers(
        self,
        name: str,
        pick: styles.Pick,
        tests: dict[str, Rule],
        lows: list[int],
        highs: list[int],
    ) -> list[int]:
        """For one array or `repeat`."""
        rng, count = self.rng, len(lows)
        if "permutation" in tests:
            numbers = rng.sample(range(1, count + 1), count)
        else:
            numbers = list(map(pick, lows, highs))
        if count < 2 or self.spec.variables[name].characters:
            return numbers
        if rule := tests.get("distinct") or tests.get("increasing"):
            numbers, (low, high) = list(dict.fromkeys(numbers)), (min(lows), max(highs))
            if high - low + 1 < count:
                raise self._rejection(rule)
            start = max(low, min(numbers[0] - count, high + 1 - 2 * count))
            near, taken = range(start, min(high + 1, start + 2 * count)), set(numbers)
            numbers += rng.sample([n for n in near if n not in taken], count - len(numbers))
            rng.shuffle(numbers)
        if tests.keys() & {"sorted", "increasing"}:
            return sorted(numbers)
        is_uniform = len(set(lows)) == len(set(highs)) == 1
        keeps_items = bool(tests or self.plan.extreme) or name in self._varied
        return styles.arranged(numbers, rng, keeps_items=keeps_items) if is_uniform else numbers

    def _meet_total(
        self, rule: Rule, name: str, groups: list[Any], lows: list[int], highs: list[int]
    ) -> None:
        """Move values until a rule such as sum(a) = n holds."""
        total = Call("sum", (name,))
        if total not in rule.arguments or rule.test == "!=" or self.spec.step(name) != 1:
            return
        is_left = rule.arguments[0] == total
        if not self._done.issuperset(names_in(other := rule.arguments[is_left])):
            return
        column, margin = self.values.columns[name], (rule.test == "<") * (1 if is_left else -1)
        targets = self.values.stream(other, self.spec.scope_of(total, other))
        for rows, target in zip(groups, targets, strict=False):
            gap = math.floor(target) - margin - sum(column[row] for row in rows)
            if rule.test == "=" or (gap < 0) == is_left:
                order = self.rng.sample(rows, len(rows))
                for left, row in enumerate(order * 2):
                    share = gap // max(1, len(rows) - left) * self.rng.randint(0, 2)
                    wanted = column[row] + (share if left < len(rows) - 1 else gap)
                    moved = min(max(wanted, lows[row]), highs[row])
                    gap, column[row] = gap - moved + column[row], moved

    def _redraw(self, name: str, draw: Callable[[int, styles.Pick], Any]) -> None:
        """Draw again each value that breaks a rule such as u != v, ever more widely."""
        spec, due = self.spec, self.bounds.rules_ending_in[name]
        rules = [rule for rule in due if spec.scope_of(*rule.arguments) == spec.scope_of(name)]
        before, needs_variety = math.inf, name in self._varied
        for attempt in range(_REDRAWS):
            try:
                wrong = {row for rule in rules for row in self._wrong_rows(rule, name)}
            except ArithmeticError:
                return
            if not wrong or (needs_variety and len(wrong) > max(_MANY_ROWS, 0.8 * before)):
                return
            before, style = len(wrong), "uniform" if needs_variety else "small"
            pick = styles.picker(style, self.rng, self._width + int(1.5**attempt), ())
            if name in self.bounds.sizes or name in self.plan.pinned:
                pick = styles.near(self._picker(name), attempt + 1, self.rng)
            for row in sorted(wrong):
                self.values.columns[name][row] = draw(row, pick)

    def _wrong_rows(self, rule: Rule, name: str) -> list[int]:
        if rule.test in COMPARISONS:
            return list(broken_rows(self.values, rule))
        wrong: list[int] = []
        columns = [self.values.columns[each] for each in names_in(*rule.arguments)]
        for rows in self._groups(name) if rule.test == "distinct" else ():
            first: dict[tuple[Any, ...], int] = {}
            wrong += [r for r in rows if first.setdefault(tuple(c[r] for c in columns), r) != r]
        return wrong

    def _is_graph(self, rule: Rule) -> bool:
        """Whether both ends of its edges are yet to be drawn, and the rest of it is known."""
        ends = set(rule.arguments[-2:])
        needed = set(names_in(*rule.arguments)) - ends
        if len(ends - self._done) != 2 or not needed <= self._done:
            return False
        return rule.test in GRAPHS or (self._is_ordered_pair(rule) and self.rng.random() < 0.8)

    def _is_ordered_pair(self, rule: Rule) -> bool:
        """Whether it is distinct(u, v) with 1 <= u < v <= n, as a simple graph is often stated."""
        if rule.test != "distinct" or len(rule.arguments) != 2:
            return False
        u, v = map(str, rule.arguments)
        is_plain = self.spec.step(u, v) == 1 and not self.spec.variables[u].characters
        tests = [each.test for each in self.spec.rules if {u, v} <= {*names_in(*each.arguments)}]
        gaps = {
            abs(a - b) for a, b in zip(self.bounds.ranges[u], self.bounds.ranges[v], strict=True)
        }
        return is_plain and sorted(tests) == ["<", "distinct"] and gaps == {1}

    def _draw_graph(self, rule: Rule, groups: list[Any], lows: list[int], highs: list[int]) -> None:
        u, v = map(str, rule.arguments[-2:])
        both = [each for each in self.spec.rules if set(each.arguments[-2:]) == {u, v}]
        tests = {each.test for each in both}
        order = next((each.arguments for each in both if each.test in ("<", "<=")), None)
        demands = {*tests, *["no loops"] * bool(tests & {"<", "!="}), *["ordered"] * bool(order)}
        columns = self.values.columns
        first = next(name for name in columns if name in (u, v))
        counted = next((each for each in both if GRAPHS.get(each.test) == 3), None)
        if counted and self._done.issuperset(names_in(counted.arguments[0])):
            lows = [1] * len(lows)
            highs = self.values.column(counted.arguments[0], self.spec.scope_of(u))
        elif order:  # The other end reaches one further.
            is_strict = "<" in tests
            lows = [low - (is_strict and first == order[1]) for low in lows]
            highs = [high + (is_strict and first == order[0]) for high in highs]
        columns[u], columns[v] = [None] * len(lows), [None] * len(lows)
        for rows in filter(None, groups):
            low, high = lows[rows[0]], highs[rows[0]]
            size = high - low + 1, len(rows)
            edges = styles.long_graph(*size) if self.plan.extreme == "deep" else None
            if (edges := edges or styles.graph_edges(*size, demands, self.rng)) is None:
                raise self._rejection(rule)
            for row, ends in zip(rows, edges, strict=True):
                for name, end in zip(order or (u, v), sorted(ends) if order else ends, strict=True):
                    columns[str(name)][row] = low + end
        self._done |= {u, v}
