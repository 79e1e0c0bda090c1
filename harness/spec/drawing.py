"""Drawing the values of one input from a spec, a column at a time."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from random import Random

from harness.execution.run import clock
from harness.spec import styles
from harness.spec.bounds import MAX_CHARACTERS, MAX_VALUES, Bounds
from harness.spec.column import Column, Manner, RejectedError, TooLargeError
from harness.spec.intervals import HIGH, LOW
from harness.spec.rules.rule import breaks
from harness.spec.values import Values, no_values
from harness.spec.writing import ends_early

_MANY_ROWS, _MOST_GRID_CHARACTERS = 200, 8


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


class Drawing:
    def __init__(self, bounds: Bounds, plan: Plan, rng: Random) -> None:
        self.bounds, self.spec, self.plan, self.rng = bounds, bounds.spec, plan, rng
        self.values, self._seen, self._filled = no_values(self.spec), list[int](), set[str]()
        self._style, self._width = rng.choice(plan.styles), rng.randint(1, 1 + min(plan.size, 9))
        self._varied: set[str] = set()

    def finished(self) -> Values:
        """Draw every name in turn, and return the input's values. Raises RejectedError."""
        for name, variable in self.spec.variables.items():
            clock.check()
            self._size(variable.scope)
            due = self.bounds.rules_ending_in[name]
            if name in self._filled:  # A repair would spoil the graph that it is part of.
                column = Column(self.bounds, self.values, name, self.rng, Manner())
                broken = next((found.rule for found in breaks(self.values, due)), None)
            else:
                column = self._drawn(name)
                broken = column.repair(due)
            if broken:
                raise column.rejection(broken)
        for scope in range(len(self.spec.scopes)):
            self._size(scope)
        if ends_early(self.values, self.spec.layout):
            raise RejectedError("a row equals the line that ends its repeat")
        return self.values

    def _size(self, scope: int) -> None:
        for each in self.spec.path(scope)[1:]:
            if not self.values.sizes[each]:
                sizes = self.values.sizes[each] = self.values.counts(each)
                if min(sizes, default=0) < 0:
                    raise RejectedError("a block has fewer than 0 rows")
                if sum(sizes) > MAX_VALUES:
                    raise TooLargeError(f"a block has more than {MAX_VALUES:,} rows")

    def _drawn(self, name: str) -> Column:
        self.values.columns[name] = [None] * sum(self.values.sizes[self.spec.scope_of(name)])
        column = Column(self.bounds, self.values, name, self.rng, self._manner(name))
        lows, highs, rules = column.lows, column.highs, column.rules
        has_no_choice = any(map(operator.gt, lows, highs))  # A row without a value may have none.
        if has_no_choice and any(lows[row] > highs[row] for rows in column.groups for row in rows):
            raise column.rejection(rules[-1]) if rules else RejectedError("a count is below 0")
        if (
            column.variable.characters
            and sum(highs if self.plan.is_largest else lows) > MAX_CHARACTERS
        ):
            raise TooLargeError(f"it has more than {MAX_CHARACTERS:,} characters")
        self._fill(column)
        for rule in rules:
            rule.anticipate(column)
        if not column.variable.characters:
            self._seen += (column.number(row) for rows in column.groups[:9] for row in rows[:20])
        self._filled |= column.filled
        return column

    def _fill(self, column: Column) -> None:
        if not any(rule.generate(column) for rule in column.rules):
            for rows in column.groups:
                numbers = self._numbers(column, rows)
                column.set_numbers(rows, column.arranged(rows, numbers, keeps_items=False))
            self._place_markers(column)

    def _numbers(self, column: Column, rows: Sequence[int]) -> list[int]:
        return column.picked(rows)

    def _place_markers(self, column: Column) -> None:
        characters = column.variable.characters
        is_map = column.variable.is_grid and 2 < len(characters) <= _MOST_GRID_CHARACTERS
        if is_map and column.is_plain and self.rng.random() < 0.35:
            for rows in column.groups:
                cells = list("".join(column.cells[row] for row in rows))
                column.set_characters(rows, styles.with_markers(cells, characters, self.rng))

    def _manner(self, name: str) -> Manner:
        if self._needs_variety(name):
            self._varied.add(name)
        pick, string = self._picker(name), None
        if characters := self.spec.variables[name].characters:
            string = styles.string_maker(characters, self.rng)
        wider = partial(self._wider, name, pick)
        return Manner(pick, wider, string, keeps_items=name in self._varied)

    def _wider(self, name: str, pick: styles.Pick, attempt: int) -> styles.Pick:
        """The way to pick a name's value again, after `attempt` values have broken a rule."""
        if name in self.bounds.sizes or name in self.plan.pinned:
            return styles.near(pick, attempt + 1, self.rng)
        if name in self._varied or attempt % 4 == 3:
            return self.rng.randint
        return (
            partial(styles.near_zero, self._width + int(1.5**attempt), self.rng)
            if attempt
            else pick
        )

    def _picker(self, name: str) -> styles.Pick:
        rng, plan = self.rng, self.plan
        if name in plan.pinned:
            return lambda *limits: limits[plan.pinned[name]]
        if (place := plan.place) is not None:
            return lambda low, high: (
                min(max(low, 0) + place, high) if high > 0 else max(high - place, low)
            )
        if plan.test_cases and name == self.spec.case_count:
            is_total = self.bounds.limits(name, HIGH, shared=True)  # Then leave each case room.
            return lambda low, high: max(
                low, min(plan.test_cases, high // (plan.size if is_total else 1))
            )
        if name in self.bounds.eithers:
            kinds = range(self.bounds.ranges[name][HIGH] + 1)
            weights = [rng.choice((1e-9, 1, 1, 1, 1, 4)) for _ in kinds]
            return lambda *_: rng.choices(kinds, weights)[0]
        if name in self.bounds.sizes or self._counts_labels(name):
            room = plan.size - 1
            if name in self.bounds.outer_counts and not plan.is_largest:
                room = rng.choice((0, 0, min(room, 1), min(room, 2), room))
            elif self.bounds.limits(name, LOW) and room < 50:  # As for edges: sparse or dense.
                room = rng.choice((room // 3, room, room * room))
            chance_of_full = 0 if plan.test_cases else 0.4
            is_full = plan.is_largest or rng.random() < chance_of_full
            choose = max if is_full else rng.randint
            return lambda low, high: choose(low, min(high, low + room))
        if plan.is_largest and name in self.bounds.caps:
            return max
        if name in self._varied:  # At the end of its range, it may leave the others no choice.
            return lambda low, high: rng.randint(low + (cut := (high - low) // 100), high - cut)
        style = self._style if rng.random() < 0.6 else rng.choice(plan.styles)
        if self.bounds.limits(name, HIGH) and rng.random() < 0.5:  # It is a position or a label.
            style = "uniform"
        if style in styles.MULTIPLES:
            return partial(styles.multiples, self._unit, rng)
        pick = styles.picker(style, rng, self._width, self._seen, plan.constants)
        if (unit := 10 ** (self.spec.variables[name].decimals or 0)) > 1 and rng.random() < 0.5:
            return lambda low, high: min(max(pick(low // unit, high // unit) * unit, low), high)
        return pick

    @cached_property
    def _unit(self) -> int:
        """A random number of which some name can hold several multiples."""
        highs = [
            high for name, (_, high) in self.bounds.ranges.items() if name not in self.bounds.sizes
        ]
        most = max(1, int(self.rng.choice(highs)) // self.rng.choice((4, 10, 100)))
        return self.rng.choice(
            (self.rng.randint(1, most), 1 << self.rng.randrange(most.bit_length()))
        )

    def _counts_labels(self, name: str) -> bool:
        """True, most times, for a count of vertices, so that it is drawn as small as the edge
        count.
        """
        return name in self.bounds.label_counts and self.rng.random() < 0.8

    def _needs_variety(self, name: str) -> bool:
        """True for a name in many rows of distinct tuples, for which a few values would not do."""
        is_many = max(self.values.sizes[self.spec.scope_of(name)], default=0) > _MANY_ROWS
        rules = self.bounds.rules_on[name]
        return is_many and any(rule.test == "distinct" and rule.names[1:] for rule in rules)
