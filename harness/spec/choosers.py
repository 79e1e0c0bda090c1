"""The wishes for the values of one input, in random styles."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from random import Random

from harness.spec import styles
from harness.spec.bounds import Bounds
from harness.spec.intervals import HIGH, LOW
from harness.spec.room import room_for
from harness.spec.sampling import bulk
from harness.spec.sampling.column import Column, Group, Manner
from harness.spec.sampling.domains import Listed
from harness.spec.sampling.sequences import in_ranks, sampled
from harness.spec.styles import between, one_of

_MOST_GRID_CHARACTERS, _GROUPS_SEEN, _ROWS_SEEN = 8, 9, 20


@dataclass(frozen=True)
class Plan:
    """The kind of input to draw: its size, its styles, and any values that are pinned."""

    size: int
    """The number of values, from its least, that a count may take."""
    styles: tuple[str, ...] = styles.STYLES
    is_largest: bool = False
    pinned: Mapping[str, int] = field(default_factory=dict)
    """Names that are to be at their LOW or HIGH limit."""
    test_cases: int = 0
    """The most test cases in one input. 0 turns packing off."""
    constants: tuple[int, ...] = ()
    """Numbers from the programs' source, near which some values are drawn."""
    place: int | None = None
    """For an input that is one integer, its distance from the value nearest to zero."""


class Chooser:
    """The chooser of first values, or wishes, for one input. Samplers then make those valid.

    The names of one input tend to share a style, and to repeat each other's values.
    """

    graph: str | None = None
    """The shape of a graph, one of GRAPH_SHAPES. None leaves it to chance."""

    def __init__(self, bounds: Bounds, plan: Plan, rng: Random) -> None:
        self.bounds, self.plan, self.rng = bounds, plan, rng
        self._style, self._width = one_of(rng, plan.styles), between(rng, 1, 1 + min(plan.size, 9))
        self._seen: list[int] = []

    def manner(self, column: Column) -> Manner:
        """The way in which a sampler picks a new value, where the one wished for breaks a rule."""
        pick = self.picker(column)
        return Manner(pick, partial(self._wider, column.name, pick), self.string_maker(column))

    def fill(self, column: Column, places: Sequence[int]) -> None:
        """Put a wished-for value into each row of the column's arrays that have these indices."""
        pick, is_text = self.picker(column), bool(column.variable.characters)
        if is_text:
            column.manner.string = self.string_maker(column)
        for place in places:
            if not (group := column.groups[place]).rows:
                continue
            numbers = self._in_the_domain(column, place, pick)
            if len(numbers) > 1 and not (is_text or group.limits or column.demands.order):
                numbers = self.arranged(column, numbers)
            column.set_numbers(group.rows, numbers)
            if is_text:
                self.place_markers(column, group)
            elif place - places[0] < _GROUPS_SEEN:
                self._seen += numbers[:_ROWS_SEEN]

    def numbers(self, column: Column, group: Group, pick: styles.Pick) -> Sequence[int]:
        if isinstance(pick, styles.Picker) and not group.limits:
            return pick.many(group.low, group.high, len(group.rows))
        return list(map(pick, group.lows, group.highs))

    def arranged(self, column: Column, numbers: Sequence[int]) -> Sequence[int]:
        return styles.arranged(numbers, self.rng, keeps_items=column.demands.has_a_sampler)

    def string_maker(self, column: Column) -> Callable[[int], str] | None:
        characters = column.variable.characters
        return styles.string_maker(characters, self.rng) if characters else None

    def place_markers(self, column: Column, group: Group) -> None:
        characters = column.variable.characters
        is_map = column.variable.is_grid and 2 < len(characters) <= _MOST_GRID_CHARACTERS
        if is_map and not column.demands.value_rules and self.rng.random() < 0.35:
            cells = list("".join(column.cells[row] for row in group.rows))
            column.set_characters(group.rows, styles.with_markers(cells, characters, self.rng))

    def picker(self, column: Column) -> styles.Pick:
        rng, plan, bounds, name = self.rng, self.plan, self.bounds, column.name
        if name in plan.pinned:
            return lambda *limits: limits[plan.pinned[name]]
        if (place := plan.place) is not None:
            return lambda low, high: (
                min(max(low, 0) + place, high) if high > 0 else max(high - place, low)
            )
        if plan.test_cases and name == bounds.spec.case_count:
            is_total = bounds.limits(name, HIGH, shared=True)  # Then leave each case room.
            return lambda low, high: max(
                low, min(plan.test_cases, high // (plan.size if is_total else 1))
            )
        if name in bounds.eithers:
            kinds = range(bounds.ranges[name][HIGH] + 1)
            weights = [one_of(rng, (1e-9, 1, 1, 1, 1, 4)) for _ in kinds]
            return lambda *_: rng.choices(kinds, weights)[0]
        # A count of vertices is mostly drawn as small as the count of edges.
        if name in bounds.sizes or (name in bounds.label_counts and rng.random() < 0.8):
            return self._size_picker(column)
        if plan.is_largest and name in bounds.caps:
            return max
        return self._value_picker(column)

    def _in_the_domain(self, column: Column, place: int, pick: styles.Pick) -> Sequence[int]:
        group, domain, demands = column.groups[place], column.domain, column.demands
        if isinstance(domain, Listed):
            # Its members are chosen by their ranks, as few may be small.
            if (ranks := in_ranks(domain, group)).is_empty:
                raise column.rejection(*demands.due[-1:])
            wishes: Sequence[int] = list(map(domain.member, self.numbers(column, ranks, pick)))
        else:
            wishes = self.numbers(column, group, pick)
        if column.variable.characters or not (domain or demands.has_a_sampler):
            return wishes
        numbers = sampled(column, place, wishes)
        has_ties = demands.has_a_sampler and not (demands.order or group.limits)
        return bulk.shuffled(self.rng, numbers) if has_ties and numbers != wishes else numbers

    def _size_picker(self, column: Column) -> styles.Pick:
        rng, plan, room = self.rng, self.plan, self.plan.size - 1
        if plan.is_largest:
            most = room_for(self.bounds, column.values, column.name)
            return lambda low, high: max(low, min(high, low + room, most))
        if column.name in self.bounds.outer_counts:
            room = one_of(rng, (0, 0, min(room, 1), min(room, 2), room))
        elif room < 50 and self.bounds.limits(column.name, LOW):  # As for edges: sparse or dense.
            room = one_of(rng, (room // 3, room, room * room))
        if not plan.test_cases and rng.random() < 0.4:
            return lambda low, high: min(high, low + room)
        return lambda low, high: between(rng, low, min(high, low + room))

    def _value_picker(self, column: Column) -> styles.Pick:
        rng, plan = self.rng, self.plan
        style = self._style if rng.random() < 0.6 else one_of(rng, plan.styles)
        if self.bounds.limits(column.name, HIGH) and rng.random() < 0.5:  # A position or a label.
            style = "uniform"
        if style in styles.MULTIPLES:
            return partial(styles.multiples, self._unit, rng)
        pick = styles.Picker(style, rng, self._width, self._seen, plan.constants)
        if (unit := column.scale) > 1 and rng.random() < 0.5:
            return lambda low, high: min(max(pick(low // unit, high // unit) * unit, low), high)
        return pick

    def _wider(self, name: str, pick: styles.Pick, attempt: int) -> styles.Pick:
        """The way to pick a name's value again, after `attempt` values have broken a rule."""
        if name in self.bounds.sizes or name in self.plan.pinned:
            return styles.near(pick, attempt + 1, self.rng)
        if attempt % 4 == 3:
            return self.rng.randint
        distance = self._width + int(1.5**attempt)
        return partial(styles.near_zero, distance, self.rng) if attempt else pick

    @cached_property
    def _unit(self) -> int:
        """A random number whose multiples the input will use.

        Several of them fit in some name's range.
        """
        ranges, sizes, rng = self.bounds.ranges, self.bounds.sizes, self.rng
        highs = [high for name, (_, high) in ranges.items() if name not in sizes]
        most = max(1, int(rng.choice(highs)) // rng.choice((4, 10, 100)))
        return rng.choice((rng.randint(1, most), 1 << rng.randrange(most.bit_length())))
