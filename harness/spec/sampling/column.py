"""The values of one name while they are drawn, with the limits of each row."""

import math
import operator
from array import array
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, repeat
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from harness.execution.run import clock
from harness.spec import styles
from harness.spec.bounds import MAX_CHARACTERS, Bounds
from harness.spec.intervals import HIGH, LOW
from harness.spec.model import ROOT, Call, Word, names_in, substituted
from harness.spec.rules.rule import Rule
from harness.spec.sampling import bulk
from harness.spec.sampling.conforming import conformed
from harness.spec.sampling.demands import Demands
from harness.spec.values import Values

if TYPE_CHECKING:
    from harness.spec.model import Expr

_Item = TypeVar("_Item")
_STRINGS_BETWEEN_CHECKS = 1000


class RejectedError(Exception):
    """The values that were drawn are no valid input. The message says why."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line
        """The line of the rule that they break."""


@dataclass(slots=True)
class Manner:
    """The ways in which a sampler picks values and strings. The default picks the simplest."""

    pick: styles.Pick = styles.nearest_zero
    wider: Callable[[int], styles.Pick] | None = None
    """A function that gives a broader way to pick, after this many tries have failed."""
    string: Callable[[int], str] | None = None
    is_even: bool = False
    """True if no value of a set is to be favoured."""


class Group(NamedTuple):
    """One array, or one run of a `repeat`: its rows, and the limits on the number in each."""

    rows: Sequence[int]
    low: int
    high: int
    limits: tuple[list[int], list[int]] | None = None
    """The lows and the highs of the rows. None if every row has `low` and `high`."""

    @property
    def lows(self) -> Iterable[int]:
        return self.limits[LOW] if self.limits else repeat(self.low, len(self.rows))

    @property
    def highs(self) -> Iterable[int]:
        return self.limits[HIGH] if self.limits else repeat(self.high, len(self.rows))

    @property
    def is_empty(self) -> bool:
        """True if some row has no number within its limits."""
        return any(map(operator.gt, *self.limits)) if self.limits else self.low > self.high


class Column:
    """All the values of one name in a batch of inputs, while they are being drawn.

    Samplers work on each value's number: an integer itself, a real counted in units of its last
    digit, or a string's length. Limits that depend on the names in `unknown` are left out.
    """

    def __init__(
        self,
        bounds: Bounds,
        values: Values,
        name: str,
        rng: Random,
        demands: Demands | None = None,
        unknown: Collection[str] = (),
    ) -> None:
        self.bounds, self.values, self.name, self.rng = bounds, values, name, rng
        self.spec, self.manner, self._unknown = bounds.spec, Manner(), unknown
        self.variable, self.demands = self.spec.variables[name], demands or bounds.demands[name]
        self.scope, self.cells = self.variable.scope, values.columns[name]
        self.scale = 10 ** (self.variable.decimals or 0)
        self.domain = self.demands.domain(sum(values.sizes[self.scope]))
        self._value_rules = () if self.domain else self.demands.value_rules
        self.is_plain = not (self.variable.characters or self._value_rules or self.scale > 1)
        """True if each value is just its number."""
        self._characters = 0

    def clear(self) -> None:
        """Give the name an empty cell in each row of its scope."""
        rows = sum(self.values.sizes[self.scope])
        is_compact = rows >= bulk.MANY and self.is_plain and not self.variable.either
        if is_compact and bulk.fits_an_array(*self.bounds.ranges[self.name]):
            self.cells = array("q", [0]) * rows  # type: ignore[assignment]
        else:
            self.cells = [None] * rows
        self.values.columns[self.name] = self.cells

    @cached_property
    def groups(self) -> list[Group]:
        """The column's arrays, or runs of its `repeat`.

        Raises RejectedError if a row can have no value.
        """
        is_shared = self.name in self.bounds.sizes and bool(self.manner.wider)
        limits = [self.bounds.limits(self.name, side, is_shared) for side in (LOW, HIGH)]
        if self._unknown:
            limits = [[e for e in own if not {*names_in(e)} & {*self._unknown}] for own in limits]
        varies = any(self.spec.scope_of(e) == self.scope for own in limits for e in own)
        scope = self.scope if varies else self.spec.scopes[self.scope].parent
        lows, highs = (self._limits(side, limits[side], scope) for side in (LOW, HIGH))
        if varies and self.scope != ROOT:
            groups = [_group(rows, lows, highs) for rows in self._rows()]
        else:
            groups = list(map(Group, self._rows(), lows, highs))
        if any(group.is_empty and group.rows for group in groups):
            raise self.rejection(*self.demands.rules[-1:])
        return groups

    @cached_property
    def lows(self) -> list[int]:
        """The lower limit on the number in each row."""
        return self._by_row(group.lows for group in self.groups)

    @cached_property
    def highs(self) -> list[int]:
        return self._by_row(group.highs for group in self.groups)

    def place_of(self, row: int) -> int:
        """The index of the array, or the run of a `repeat`, that holds this row."""
        return bisect_right(self._stops, row)

    def group_of(self, row: int) -> Group:
        return self.groups[self.place_of(row)]

    @cached_property
    def _stops(self) -> list[int]:
        return list(accumulate(self.values.sizes[self.scope]))

    def knows(self, expr: "Expr") -> bool:
        """True if every name in the expression is this column's name, or an earlier one."""
        positions = self.spec.positions
        return all(positions[name] <= positions[self.name] for name in names_in(expr))

    def in_each_group(self, expr: "Expr") -> "Iterator[Expr]":
        """Yield the expression once for each array, with outer names such as n
        replaced by their values.
        """
        parent = self.spec.scopes[self.scope].parent
        named = self.spec.variables.keys() & {*names_in(expr)}
        outer = [each for each in named if self.spec.scope_of(each) in self.spec.path(parent)]
        columns = [self.values.column(each, parent) for each in outer]
        for place in range(len(self.values.sizes[self.scope])):
            own = (Word(e[place]) if isinstance(e[place], str) else e[place] for e in columns)
            yield substituted(expr, dict(zip(outer, own, strict=True))) if outer else expr

    @cached_property
    def conditions_on_frequency(self) -> "list[Expr]":
        """For each array, the condition that the rules put on how often a value occurs in it."""
        return list(self.in_each_group(Call("and", tuple(self.demands.frequencies))))

    def number_of(self, value: Any) -> int:
        return len(value) if isinstance(value, str) else int(value * self.scale)

    def numbers(self, rows: Sequence[int]) -> Sequence[int]:
        if self.is_plain and isinstance(rows, range):
            return self.cells[rows.start : rows.stop]
        return [self.number_of(self.cells[row]) for row in rows]

    def fits(self, row: int, value: Any) -> bool:
        if isinstance(value, str) and value.strip(self.variable.characters):
            return False
        return self.lows[row] <= self.number_of(value) <= self.highs[row]

    def made(self, row: int, number: int) -> Any:
        """The integer, real or string for a number, moved to a near one if a rule
        such as `prime` asks.
        """
        value: Any = number
        if characters := self.variable.characters:
            value = self.manner.string(number) if self.manner.string else min(characters) * number
        elif self.variable.decimals:
            value = Decimal(f"{number}e-{self.variable.decimals}")
        for rule in self._value_rules:
            clock.check()
            value = conformed(rule, self, row, value)
        return value

    def set_numbers(self, rows: Sequence[int], numbers: Sequence[int]) -> None:
        """Give these rows their numbers. A value that has its number already stays."""
        if self.is_plain and isinstance(rows, range):
            is_compact = isinstance(self.cells, array) and not isinstance(numbers, array)
            self.cells[rows.start : rows.stop] = array("q", numbers) if is_compact else numbers
            return
        if self.variable.characters:
            self._characters += sum(numbers)
            if self._characters > 2 * MAX_CHARACTERS:
                raise RejectedError(f"it has more than {MAX_CHARACTERS:,} characters")
        for row, number in zip(rows, numbers, strict=True):
            if (old := self.cells[row]) is None or self.number_of(old) != number:
                self.cells[row] = self.made(row, number)
            if not row % _STRINGS_BETWEEN_CHECKS:
                clock.check()

    def set_characters(self, rows: Sequence[int], characters: Sequence[str]) -> None:
        """Replace the strings of these rows by others of the same lengths."""
        start = 0
        for row in rows:
            stop = start + len(self.cells[row])
            self.cells[row], start = "".join(characters[start:stop]), stop

    def favoured(self, items: Sequence[_Item]) -> _Item:
        """A random item, with a bias that stays the same throughout the column."""
        start, skew = self._favour
        place = int(start * len(items)) + int(self.rng.random() ** skew * len(items))
        return items[place % len(items) if self.manner.wider else 0]

    def rejection(self, rule: Rule | None = None) -> RejectedError:
        if not rule:
            return RejectedError("a count is below 0")
        return RejectedError(f"it breaks {rule.text} ({self.spec.name}:{rule.line})", rule.line)

    @cached_property
    def _favour(self) -> tuple[float, int]:
        return self.rng.random(), 1 if self.manner.is_even else self.rng.choice((1, 1, 2, 8))

    def _rows(self) -> Sequence[Sequence[int]]:
        variable, groups = self.variable, self.values.groups(self.scope)
        if not variable.either:
            return groups
        options = self.values.column(variable.either, self.scope)
        return [[row for row in rows if variable.options >> options[row] & 1] for rows in groups]

    def _limits(self, side: int, exprs: "list[Expr]", scope: int) -> list[int]:
        limits = self.bounds.tightest(self.values, self.name, side, exprs, scope)
        if self.scale == 1 and Decimal not in set(map(type, limits)):
            return limits
        return [(math.floor if side else math.ceil)(limit * self.scale) for limit in limits]

    def _by_row(self, limits: Iterable[Iterable[int]]) -> list[int]:
        found = [0] * sum(self.values.sizes[self.scope])
        for group, own in zip(self.groups, limits, strict=True):
            for row, limit in zip(group.rows, own, strict=True):
                found[row] = limit
        return found


def _group(rows: Sequence[int], every_low: list[int], every_high: list[int]) -> Group:
    if not rows:
        return Group(rows, 0, 0)
    lows, highs = ([each[row] for row in rows] for each in (every_low, every_high))
    low, high = min(lows), max(highs)
    return Group(rows, low, high, None if (low, high) == (max(lows), min(highs)) else (lows, highs))
