"""Rules on all the rows at once, such as `running(d) >= 0` and `distinct(l ++ r)`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from harness.spec.model import Spec, call
from harness.spec.rules.conditions import Condition
from harness.spec.rules.rule import Break, Rule
from harness.spec.values import Values

if TYPE_CHECKING:
    from harness.spec.column import Column
    from harness.spec.model import Expr

# ruff: noqa: B905

_TRIES = 30


@dataclass(frozen=True)
class OverRows(Condition):
    """A condition with a function of aggregates.py. An input that breaks it is drawn again."""

    is_repaired_in_shrinking: ClassVar[bool] = False

    def inequalities(self, spec: Spec) -> Iterator[tuple[Expr, Expr]]:
        return iter(())

    def row_condition(self, spec: Spec, name: str) -> Expr | None:
        return None

    def repair(self, column: Column) -> None:
        if self.test == "symmetric":
            _mirror(column)


def _mirror(column: Column) -> None:
    """Copy the upper half of each square matrix, or grid, to its lower half."""
    if column.variable.characters:
        for rows in column.groups:
            grid = [column.cells[row] for row in rows]
            if all(len(line) == len(grid) for line in grid):
                places = range(len(grid))
                cells = [grid[min(i, j)][max(i, j)] for i in places for j in places]
                column.set_characters(rows, cells)
        return
    for lines in column.values.groups(column.spec.scopes[column.scope].parent):
        matrix = column.groups[lines.start : lines.stop]
        for i, line in enumerate(matrix if {*map(len, matrix)} == {len(matrix)} else ()):
            for j in range(i):
                column.cells[line[j]] = column.cells[matrix[j][i]]


@dataclass(frozen=True)
class Together(Rule):
    """The rule that the values of several names, taken together, are distinct or a permutation."""

    is_repaired_in_shrinking: ClassVar[bool] = False

    def breaks(self, values: Values) -> Iterator[Break]:
        for groups in zip(*(self._groups(values, name) for name in self.names)):
            seen, size = set(), sum(map(len, groups))
            for name, rows in zip(self.names, groups):
                for row in rows:
                    value = values.columns[name][row]
                    if value in seen:
                        yield Break(self, name, row, f"{value!s:.40} is there twice")
                    elif self.test == "permutation together" and not 1 <= value <= size:
                        yield Break(self, name, row, f"{value!s:.40} is not from 1 to {size}")
                    seen.add(value)

    def inequalities(self, spec: Spec) -> Iterator[tuple[Expr, Expr]]:
        if self.test == "permutation together":
            size: Expr = 0
            for name in self.names:
                size = call("+", size, spec.scopes[spec.scope_of(name)].count)
            yield from (pair for name in self.names for pair in ((1, name), (name, size)))

    def generate(self, column: Column) -> bool:
        """Draw values that neither this name nor an earlier one has."""
        if not column.is_plain_number or column.scale != 1:
            return False
        values = column.values
        earlier = [name for name in self.names if name != column.name and column.knows(name)]
        for rows, *others in zip(*(self._groups(values, n) for n in (column.name, *earlier))):
            taken = {values.columns[n][row] for n, own in zip(earlier, others) for row in own}
            for row in rows:
                taken.add(value := _unused(column, row, taken))
                column.cells[row] = value
        return True

    def repair(self, column: Column) -> None:
        pass

    def _groups(self, values: Values, name: str) -> list[range]:
        return values.groups(values.spec.scope_of(name))


def _unused(column: Column, row: int, taken: set[Any]) -> int:
    low, high = column.lows[row], column.highs[row]
    draws = (column.rng.randint(low, high) if n else column.pick(low, high) for n in range(_TRIES))
    for value in (each for some in (draws, range(low, high + 1)) for each in some):
        if value not in taken:
            return value
    return low
