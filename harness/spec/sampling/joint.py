"""The samplers that draw several names at once: edges, points, distinct tuples and intervals."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, cycle, islice, product, repeat
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from harness.execution.run import clock
from harness.spec.bounds import Bounds
from harness.spec.model import Call, names_in, operands
from harness.spec.rules.conditions import Condition
from harness.spec.rules.graphs import Graph
from harness.spec.rules.rule import Rule
from harness.spec.rules.sequences import Distinct, Ordered
from harness.spec.rules.whole_columns import Together
from harness.spec.sampling import bulk, graphs, points
from harness.spec.sampling.column import Column, Group
from harness.spec.sampling.goals import function_of, is_row_local
from harness.spec.sampling.sequences import distinct, rising

if TYPE_CHECKING:
    from harness.spec.model import Expr

_Numbers = Sequence[Sequence[int]]
"""A list of numbers for each of the names that are drawn together."""
_ROUNDS_IN_THE_WHOLE_RANGE = 4


class Joint(NamedTuple):
    """Names that are drawn together, such as an edge's ends, with their rule and their sampler."""

    names: tuple[str, ...]
    rule: Rule
    sampler: "Callable[[JointSampler, int], _Numbers | None]"

    @property
    def needs_wishes(self) -> bool:
        return self.sampler is not JointSampler.graph


def joints(bounds: Bounds) -> dict[str, Joint]:
    """The joint samplers of a spec, by the first of their names."""
    spec, found, taken = bounds.spec, dict[str, Joint](), set[str]()
    candidates = [each for rule in spec.rules if (each := _joint(bounds, rule))]
    order = [JointSampler.graph, JointSampler.points, JointSampler.together]
    for joint in sorted(candidates, key=lambda e: (*order, e.sampler).index(e.sampler)):
        names = tuple(sorted(joint.names, key=spec.positions.__getitem__))
        counts = [spec.scopes[spec.scope_of(name)].count for name in names]
        needed = {*names_in(*counts, *joint.rule.arguments)} - {*names}
        is_ready = all(spec.positions[each] < spec.positions[names[0]] for each in needed)
        kinds = {
            (v.either, v.options, v.characters) for v in map(spec.variables.__getitem__, names)
        }
        if is_ready and taken.isdisjoint(names) and [each[2] for each in kinds] == [""]:
            found[names[0]] = joint._replace(names=names)
            taken.update(names)
    return found


def _joint(bounds: Bounds, rule: Rule) -> Joint | None:
    spec, ends = bounds.spec, rule.fields if isinstance(rule, Graph) else rule.arguments
    names = tuple(
        n
        for n in dict.fromkeys(names_in(*ends))
        if spec.scope_of(n) == max(map(spec.scope_of, rule.names))
    )
    is_a_pair = len(names) == 2 and spec.scope_of(names[0]) == spec.scope_of(names[1])
    if is_a_pair and (isinstance(rule, Graph) or _graph_limits(rule) or rule.test == "bipartite"):
        return Joint(names, rule, JointSampler.graph) if spec.step(*names) == 1 else None
    if is_a_pair and rule.test in ("convex", "no_three_collinear") and rule.arguments == names:
        return Joint(names, rule, JointSampler.points)
    if isinstance(rule, Together):
        return Joint(rule.names, rule, JointSampler.together)
    if isinstance(rule, Ordered) and rule.names[1:]:
        return Joint(rule.names, rule, JointSampler.intervals)
    if not isinstance(rule, Distinct) or not rule.names[1:]:
        return None
    tests = {each.test for each in bounds.rules_on[names[0]] if {*each.arguments} == {*names}}
    is_a_graph = any({*names} == {*rule.names} <= {*bounds.labels_of(n)} for n in spec.variables)
    if is_a_graph and tests & {"<", "!="}:
        return Joint(names, rule, JointSampler.graph)
    is_needless = any(bounds.demands[each].is_distinct for each in rule.names)
    return None if is_needless else Joint(rule.names, rule, JointSampler.tuples)


def _graph_limits(rule: Rule) -> "dict[str, Expr]":
    """The most that a rule lets the `degree` or the `depth` of a graph be."""
    found: dict[str, Expr] = {}
    for each in operands("and", Call(rule.test, rule.arguments)):
        match each:
            case Call("<" | "<=" as test, (Call("degree" | "depth" as function), most)):
                found[function] = most if test == "<=" else Call("-", (most, 1))
    return found


class JointSampler:
    """The sampler of names that depend on each other, such as u and v.

    It draws one list at a time.
    """

    def __init__(self, joint: Joint, columns: Sequence[Column], shape: str | None) -> None:
        self._joint, self._columns, self._shape = joint, columns, shape
        self._first, self._rng = columns[0], columns[0].rng
        own = {*joint.names}
        rules = dict.fromkeys(rule for column in columns for rule in column.demands.rules)
        self._rules = [rule for rule in rules if len(own.intersection(rule.names)) > 1]
        self._plain = [e for e in self._rules if {*e.arguments} <= own]
        """The rules whose arguments are just some of the names, as in `u < v`."""

    def draw(self) -> None:
        """Put numbers into every column. Raises RejectedError."""
        for place in range(len(self._first.groups)):
            if any(group.rows for group in self._groups(place)):
                if (drawn := self._joint.sampler(self, place)) is None:
                    raise self._first.rejection(self._joint.rule)
                for column, numbers in zip(self._columns, drawn, strict=True):
                    column.set_numbers(column.groups[place].rows, numbers)

    def graph(self, place: int) -> _Numbers | None:
        lower, upper = sorted(groups := self._groups(place), key=lambda each: each[1:3])
        tests = {each.test for each in self._rules if each in self._plain or each.test.isalpha()}
        keeps_sides = lower.high < upper.low
        first, gap = lower.low, upper.low - lower.high - 1 if keeps_sides else 0
        vertices, edges = max(lower.high, upper.high) - first + 1 - gap, len(lower.rows)
        left = lower.high - first + 1 if keeps_sides else 0
        if "bipartite" in tests and not left:
            left = max(1, self._rng.choice([vertices // 2, self._rng.randint(0, vertices // 2)]))
            left = left if left * (vertices - left) >= edges and not self._limits else vertices // 2
        is_undirected = bool(tests & {"simple", "acyclic", "<", "<="})
        wanted = graphs.Wanted(
            vertices,
            edges,
            is_connected=bool(tests & {"tree", "connected"}),
            is_loopless=bool(tests & {"simple", "acyclic", "<", "!="}),
            is_unique=bool(tests & {"simple", "distinct"}),
            is_undirected=is_undirected,
            may_flip="acyclic" not in tests and (is_undirected or "distinct" not in tests),
            left=left,
            keeps_sides=keeps_sides,
            **{f"most_{name}": each[place] for name, each in self._limits.items()},
        )
        if not (ends := graphs.graph(wanted, self._shape, self._rng)):
            return None
        us, vs = ([each + first for each in own] if first else own for own in ends)
        if keeps_sides:
            return [us, [v + gap for v in vs]][:: 1 if lower is groups[0] else -1]
        return self._in_the_order_of_a_row([us, vs])

    def points(self, place: int) -> _Numbers | None:
        groups, wishes = self._groups(place), self._wishes(place)
        count, rooms = len(wishes[0]), [each.high - each.low for each in groups]
        spans = [max(each) - min(each) for each in wishes]
        if any(each.test == "convex" for each in self._rules):
            found = points.convex_polygon(count, rooms[0], rooms[1], self._rng)
        else:
            found = points.in_general_position(count, min(spans), min(rooms), self._rng)
        placed = []
        for own, group, wished, span in zip(found or (), groups, wishes, spans, strict=False):
            factor = max(1, span // max(1, *own))
            start = min(*wished, group.high - factor * max(own))
            placed.append([start + factor * each for each in own])
        return placed or None

    def together(self, place: int) -> _Numbers | None:
        groups, wishes = self._groups(place), self._wishes(place)
        low, high = min(each.low for each in groups), max(each.high for each in groups)
        every = [each for own in wishes for each in own]
        if high - low + 1 < len(every):
            return None
        numbers = iter(bulk.shuffled(self._rng, distinct(every, Group(every, low, high))))
        return self._in_the_order_of_a_row([list(islice(numbers, len(each))) for each in wishes])

    def intervals(self, place: int) -> _Numbers | None:
        """Intervals that follow each other, as under `l <= r` and `prev(r) < l`."""
        rule, groups = self._joint.rule, self._groups(place)
        assert isinstance(rule, Ordered)
        every = sorted(each for own in self._wishes(place) for each in own)
        is_strict = any(each.test == "<" for each in self._plain)
        steps = islice(cycle((is_strict, rule.is_strict)), len(every) - 1)
        low, high = min(each.low for each in groups), max(each.high for each in groups)
        ends = rising(every, repeat(low), repeat(high), [0, *accumulate(map(int, steps))])
        if ends[0] < low:
            return None
        ends = ends[::-1] if rule.is_falling else ends
        return [ends[name == rule.names[0] :: 2] for name in self._joint.names]

    def tuples(self, place: int) -> _Numbers | None:
        """Distinct tuples for one list.

        A repeat is replaced by a tuple near the first, or ever further.
        """
        wished = list(zip(*self._wishes(place), strict=True))
        is_allowed, chosen = self._test_of_a_tuple(place), dict[tuple[int, ...], None]()
        for candidates in (wished,), self._around(wished[0], self._groups(place), len(wished)):
            for some in candidates:
                clock.check()
                new = (each for each in some if each not in chosen and is_allowed(each))
                for each in new:
                    chosen[each] = None
                    if len(chosen) == len(wished):
                        order = self._first.demands.order
                        rows = sorted(chosen, reverse=order.is_falling) if order else chosen
                        return list(zip(*rows, strict=True))
        return None

    def _around(
        self, middle: tuple[int, ...], groups: list[Group], count: int
    ) -> Iterator[Sequence[tuple[int, ...]]]:
        side, rounds_left = math.ceil((2 * count) ** (1 / len(groups))), _ROUNDS_IN_THE_WHOLE_RANGE
        while rounds_left:
            starts = [
                max(g.low, min(m - side // 2, g.high + 1 - side))
                for m, g in zip(middle, groups, strict=True)
            ]
            box = [(s, min(s + side - 1, g.high)) for s, g in zip(starts, groups, strict=True)]
            if math.prod(high - low + 1 for low, high in box) <= 8 * count:
                every = product(*(range(low, high + 1) for low, high in box))
                yield bulk.shuffled(self._rng, list(every))
            else:
                columns = (bulk.uniform(self._rng, low, high, 2 * count + 20) for low, high in box)
                yield list(zip(*columns, strict=True))
            rounds_left -= box == [(each.low, each.high) for each in groups]
            side *= max(2, side // count)

    def _test_of_a_tuple(self, place: int) -> Callable[[tuple[int, ...]], Any]:
        if not (conditions := self._conditions_on_a_tuple):
            return bool
        getters: dict[Expr, Any] = {n: itemgetter(at) for at, n in enumerate(self._joint.names)}
        return function_of(conditions[place], getters.get)

    @cached_property
    def _conditions_on_a_tuple(self) -> "list[Expr]":
        """For each list, the condition that a row's numbers must meet besides their limits."""
        first, own = self._first, {*self._joint.names}
        outer = {n for n in first.spec.variables if first.spec.scope_of(n) < first.scope}
        rules = dict.fromkeys(each for column in self._columns for each in column.demands.rules)
        conditions = tuple(
            rule.expr
            for rule in rules
            if isinstance(rule, Condition) and is_row_local(rule.expr)
            if all(n in own or (n in outer and first.knows(n)) for n in rule.names)
            if rule in self._rules or rule.test not in ("<", "<=")
        )
        if not conditions or any(each.scale > 1 for each in self._columns):
            return []
        return list(first.in_each_group(Call("and", conditions)))

    @cached_property
    def _limits(self) -> dict[str, list[int]]:
        """The greatest `degree` and `depth` that the rules allow each graph, where
        they give one.
        """
        first, parent = self._first, self._first.spec.scopes[self._first.scope].parent
        stated = {name: e for rule in self._rules for name, e in _graph_limits(rule).items()}
        known = {
            n: e for n, e in stated.items() if first.knows(e) and first.name not in names_in(e)
        }
        return {name: first.values.column(each, parent) for name, each in known.items()}

    def _in_the_order_of_a_row(self, numbers: _Numbers) -> _Numbers:
        """The numbers, with those of each row sorted if rules such as `l < r` ask for that."""
        pairs = [each.arguments for each in self._plain if each.test in ("<", "<=")]
        names, numbers = self._joint.names, list(numbers)
        for lesser, greater in pairs * len(pairs):
            one, other = names.index(str(lesser)), names.index(str(greater))
            both = numbers[one], numbers[other]
            numbers[one], numbers[other] = list(map(min, *both)), list(map(max, *both))
        return numbers

    def _groups(self, place: int) -> list[Group]:
        return [column.groups[place] for column in self._columns]

    def _wishes(self, place: int) -> _Numbers:
        return [column.numbers(column.groups[place].rows) for column in self._columns]
