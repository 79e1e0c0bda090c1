"""Rules on all the values of an array: that they are in order, distinct, or a permutation."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, count, islice
from typing import TYPE_CHECKING, Any, ClassVar

from harness.spec.edges import draw_ordered_pairs
from harness.spec.model import Call, Spec
from harness.spec.rules.rule import Break, Rule
from harness.spec.values import Values

if TYPE_CHECKING:
    from harness.spec.bounds import Bounds
    from harness.spec.column import Column
    from harness.spec.model import Expr


# ruff: noqa: B905

_OUT_OF_ORDER = {
    "sorted": operator.gt,
    "increasing": operator.ge,
    "not increasing": operator.lt,
    "decreasing": operator.le,
}


@dataclass(frozen=True)
class SequenceRule(Rule):
    """A rule on all the rows of one array or `repeat` together."""

    is_repaired_in_shrinking: ClassVar[bool] = False

    @property
    def fields(self) -> tuple[Expr, ...]:
        """The arguments that have a value in each row."""
        return self.arguments

    def faults(self, columns: list[Sequence[Any]], given: Any) -> Iterator[tuple[int, str]]:
        """The position and description of each fault in one group of rows."""
        raise NotImplementedError

    def given(self) -> Expr:
        """An expression whose value for each group of rows is passed to `faults`, such as a vertex
        count.
        """
        return 0

    def breaks(self, values: Values) -> Iterator[Break]:
        spec = values.spec
        scope, name = spec.scope_of(*self.fields), self.names[-len(self.fields) :][0]
        whole = [
            values.columns[each] if isinstance(each, str) else values.column(each, scope)
            for each in self.fields
        ]
        givens = values.stream(self.given(), spec.scopes[scope].parent)
        for group, given in zip(values.groups(scope), givens):
            rows: Sequence[int] = group
            columns: list[Sequence[Any]] = [each[group.start : group.stop] for each in whole]
            if spec.may_be_absent(*self.fields):
                is_present = [None not in item for item in zip(*columns)]
                rows = list(compress(group, is_present))
                columns = [list(compress(each, is_present)) for each in columns]
            for index, detail in self.faults(columns, given):
                yield Break(self, name, rows[index] if rows else group.start - 1, detail)


def repeated(items: Sequence[Any]) -> Iterator[tuple[int, str]]:
    first: dict[Any, int] = {}
    for index, item in enumerate(items if len(set(items)) < len(items) else ()):
        if first.setdefault(item, index) != index:
            shown = " ".join(map(str, item)) if isinstance(item, tuple) else item
            yield index, f"{shown} occurs twice"


def outside(items: Sequence[int], most: int) -> Iterator[tuple[int, str]]:
    for index, item in enumerate(items):
        if not 1 <= item <= most:
            yield index, f"{item} is not from 1 to {most}"


@dataclass(frozen=True)
class Distinct(SequenceRule):
    """The rule `distinct(a)`, or `distinct(x, y)` for pairs."""

    @property
    def is_distinct(self) -> bool:
        return len(self.names) == 1

    def faults(self, columns: list[Sequence[Any]], given: Any) -> Iterator[tuple[int, str]]:
        return repeated(list(zip(*columns)) if columns[1:] else columns[0])

    def most_rows(self, bounds: Bounds) -> int | None:
        return math.prod(map(bounds.choices, self.names))

    def generate(self, column: Column) -> bool:
        if len(self.names) == 2:
            return draw_ordered_pairs(self, column)
        is_ordered = any(isinstance(rule, (Ordered, Permutation)) for rule in column.rules)
        if self.names[1:] or not column.is_plain_number or is_ordered:
            return False
        for rows in filter(None, column.groups):
            column.set_numbers(rows, column.arranged(rows, _different(self, column, rows), True))
        return True

    def repair(self, column: Column) -> None:
        columns = [column.values.columns[name] for name in self.names]
        first: dict[tuple[Any, ...], int] = {}

        def item(row: int) -> tuple[Any, ...]:
            return tuple(each[row] for each in columns)

        for rows in column.groups:
            first.clear()
            first.update((item(row), row) for row in reversed(rows))
            for row in [row for row in rows if first[item(row)] != row]:
                if not column.change(row, also=lambda row: item(row) not in first):
                    return
                first[item(row)] = row


def _different(rule: Rule, column: Column, rows: Sequence[int], each: int = 1) -> list[int]:
    """Distinct numbers for these rows, `each` for a row: those drawn, and then some near them."""
    numbers = list(dict.fromkeys(column.picked(rows)))
    if len(numbers) == (wanted := len(rows) * each):
        return numbers
    low, high = min(column.lows[row] for row in rows), max(column.highs[row] for row in rows)
    if high - low + 1 < len(rows):
        raise column.rejection(rule)
    start = max(low, min(numbers[0] - wanted, high + 1 - 2 * wanted))
    taken = set(numbers)
    near = [n for n in range(start, min(high + 1, start + 2 * wanted)) if n not in taken]
    numbers += column.rng.sample(near, min(len(near), wanted - len(numbers)))
    return column.rng.sample(numbers, len(numbers))


@dataclass(frozen=True)
class Ordered(SequenceRule):
    """The rules `sorted(a)` and `increasing(a)`, and comparisons such as `prev(r) < l`."""

    @property
    def is_strict(self) -> bool:
        return self.test in ("increasing", "decreasing")

    @property
    def is_falling(self) -> bool:
        return self.test in ("not increasing", "decreasing")

    def faults(self, columns: list[Sequence[Any]], given: Any) -> Iterator[tuple[int, str]]:
        before, after = columns[0], columns[-1]
        are_wrong = map(_OUT_OF_ORDER[self.test], before, islice(after, 1, None))
        for index in compress(count(1), are_wrong):
            yield index, f"{after[index]} follows {before[index - 1]}"

    def most_rows(self, bounds: Bounds) -> int | None:
        return bounds.choices(self.names[0]) if self.is_strict and not self.names[1:] else None

    def row_condition(self, spec: Spec, name: str) -> Expr | None:
        if not self.names[1:]:
            return None
        before, after = self.names
        pair: tuple[Expr, Expr] = Call("prev", (before,)), after
        if name == before:
            pair = before, Call("next", (after,))
        return Call("<" if self.is_strict else "<=", pair[::-1] if self.is_falling else pair)

    def generate(self, column: Column) -> bool:
        """Draw the column in order. The starts of successive intervals leave room for
        their ends.
        """
        if not column.is_plain_number or all(map(column.knows, self.names)) == bool(self.names[1:]):
            return False
        for rows in filter(None, column.groups):
            is_strict = self.is_strict or any(rule.is_distinct for rule in column.rules)
            if is_strict or (self.names[1:] and column.rng.random() < 0.7):
                numbers = _different(self, column, rows, len(self.names))
            else:
                numbers = column.picked(rows)
            numbers.sort(reverse=self.is_falling)
            spaced = [numbers[place * len(numbers) // len(rows)] for place in range(len(rows))]
            column.set_numbers(rows, spaced)
        return True

    def repair(self, column: Column) -> None:
        if self.names[1:]:
            return column.meet_row_conditions()
        if self.is_strict:
            Distinct("distinct", self.arguments, self.text, self.line).repair(column)
        for rows in column.groups:
            cells = sorted((column.cells[row] for row in rows), reverse=self.is_falling)
            for row, value in zip(rows, cells):
                column.cells[row] = value
        return None


@dataclass(frozen=True)
class Permutation(SequenceRule):
    """The rule `permutation(p)`: each number from 1 to the length of the array, once."""

    is_repaired_in_shrinking: ClassVar[bool] = True

    @property
    def is_distinct(self) -> bool:
        return True

    def faults(self, columns: list[Sequence[Any]], given: Any) -> Iterator[tuple[int, str]]:
        yield from outside(columns[0], len(columns[0]))
        yield from repeated(columns[0])

    def inequalities(self, spec: Spec) -> Iterator[tuple[Expr, Expr]]:
        yield 1, self.names[0]
        yield self.names[0], spec.scopes[spec.scope_of(*self.names)].count

    def generate(self, column: Column) -> bool:
        for rows in column.groups:
            numbers = column.rng.sample(range(1, len(rows) + 1), len(rows))
            column.set_numbers(rows, column.arranged(rows, numbers, True))
        return True

    def repair(self, column: Column) -> None:
        """Replace each value by its rank, which keeps the order of the values."""
        for rows in column.groups:
            for rank, row in enumerate(sorted(rows, key=column.cells.__getitem__), 1):
                column.cells[row] = rank
