"""The values of one name, while they are drawn or repaired. Rules work on an input through this."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any, TypeVar

from harness.execution.run import clock
from harness.spec import styles
from harness.spec.bounds import Bounds
from harness.spec.goals import Goal
from harness.spec.intervals import HIGH, LOW
from harness.spec.model import Call, names_in
from harness.spec.rules.rule import Rule, breaks
from harness.spec.values import Values

if TYPE_CHECKING:
    from harness.spec.model import Expr

_Item = TypeVar("_Item")
_REDRAWS, _ROUNDS, _ROUNDS_WHEN_LARGE, _MANY_ROWS = 40, 6, 3, 2000
_ROWS_BETWEEN_CHECKS = 5000


class RejectedError(Exception):
    """The values that were drawn are no valid input. The message says why."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line
        """The line of the rule that they break."""


class TooLargeError(RejectedError):
    """The input that was drawn would pass the limit on size."""


@dataclass(frozen=True)
class Manner:
    """The way in which a column's values are chosen. The default is the simplest that will do."""

    pick: styles.Pick = styles.nearest_zero
    wider: Callable[[int], styles.Pick] | None = None
    """A function that gives a broader way to pick, after this many tries have failed."""
    string: Callable[[int], str] | None = None
    is_even: bool = False
    """True if no value of a set is to be favoured."""
    graph: str | None = None
    """The shape of a graph, one of GRAPH_SHAPES. None leaves it to chance."""
    order: str | None = None
    """The order of an array. None leaves it to chance."""
    keeps_items: bool = False


class Column:
    def __init__(
        self, bounds: Bounds, values: Values, name: str, rng: Random, manner: Manner
    ) -> None:
        self.bounds, self.values, self.name, self.rng = bounds, values, name, rng
        self.spec, self.manner, self.pick = bounds.spec, manner, manner.pick
        self.variable, self.rules = self.spec.variables[name], bounds.rules_on[name]
        self.scope, self.cells = self.variable.scope, values.columns[name]
        self.scale = 10 ** (self.variable.decimals or 0)
        """The factor that makes a real a whole number of units of its last digit. 1 for an integer.
        """
        self.filled = {name}
        """The names whose values were drawn, as a graph draws both ends of its edges."""
        self._conformers = [rule for rule in self.rules if rule.makes_values]

    @cached_property
    def groups(self) -> list[Sequence[int]]:
        """The rows in which this name has a value, as one sequence for each row of the parent
        scope.
        """
        variable, groups = self.variable, self.values.groups(self.scope)
        if not variable.either:
            return list(groups)
        options = self.values.column(variable.either, self.scope)
        return [[row for row in rows if variable.options >> options[row] & 1] for rows in groups]

    @cached_property
    def lows(self) -> list[int]:
        """The least `number` that each row may have."""
        return self._limits(LOW, math.ceil)

    @cached_property
    def highs(self) -> list[int]:
        return self._limits(HIGH, math.floor)

    @property
    def is_plain(self) -> bool:
        """True unless a rule such as `prime` makes each value."""
        return not self._conformers

    @property
    def is_plain_number(self) -> bool:
        return self.is_plain and not self.variable.characters

    def knows(self, expr: "Expr") -> bool:
        """True if every name in the expression is this column's name, or an earlier one."""
        positions = self.spec.positions
        return all(positions[name] <= positions[self.name] for name in names_in(expr))

    def is_present(self, row: int) -> bool:
        return self.cells[row] is not None

    def number(self, row: int) -> int:
        """A row's value as an integer: itself, a real in units of its last digit, or a string's
        length.
        """
        return self._number_of(self.cells[row])

    def fits(self, row: int, value: Any) -> bool:
        if isinstance(value, str) and value.strip(self.variable.characters):
            return False
        return self.lows[row] <= self._number_of(value) <= self.highs[row]

    def picked(self, rows: Sequence[int]) -> list[int]:
        """A `number` for each of these rows, within its limits."""
        pick, lows, highs = self.pick, self.lows, self.highs
        numbers: list[int] = []
        for start in range(0, len(rows), _ROWS_BETWEEN_CHECKS):
            clock.check()
            some = rows[start : start + _ROWS_BETWEEN_CHECKS]
            numbers += [pick(lows[row], highs[row]) for row in some]
        return numbers

    def made(self, row: int, number: int) -> Any:
        """A value for the row with this `number`, or a near one where a rule such as `prime` needs
        that.
        """
        clock.check()
        value: Any = number
        if characters := self.variable.characters:
            value = self.manner.string(number) if self.manner.string else min(characters) * number
        elif self.variable.decimals:
            value = Decimal(f"{number}e-{self.variable.decimals}")
        for rule in self._conformers:
            value = rule.conformed(self, row, value)
        return value

    def set_numbers(self, rows: Sequence[int], numbers: Sequence[int]) -> None:
        clock.check()
        is_plain = self.is_plain_number and self.scale == 1
        cells = numbers if is_plain else list(map(self.made, rows, numbers))
        if isinstance(rows, range):
            self.cells[rows.start : rows.stop] = cells
        else:
            for row, value in zip(rows, cells, strict=True):
                self.cells[row] = value

    def set_characters(self, rows: Sequence[int], characters: list[str]) -> None:
        """Replace the strings of these rows by others of the same lengths."""
        start = 0
        for row in rows:
            stop = start + len(self.cells[row])
            self.cells[row], start = "".join(characters[start:stop]), stop

    def arranged(self, rows: Sequence[int], numbers: list[int], keeps_items: bool) -> list[int]:
        """The numbers put into a pattern, such as sorted, if every row has the same limits."""
        if len(rows) < 2 or self.variable.characters or not self.shared_limits(rows):
            return numbers
        if self.manner.order:
            return styles.ordered(numbers, self.manner.order)
        return styles.arranged(numbers, self.rng, keeps_items or self.manner.keeps_items)

    def shared_limits(self, rows: Sequence[int]) -> tuple[int, int] | None:
        """The (low, high) limits of these rows if all have the same ones, and otherwise None."""
        lows, highs = (set(map(each.__getitem__, rows)) for each in (self.lows, self.highs))
        return (lows.pop(), highs.pop()) if len(lows) == len(highs) == 1 else None

    def favoured(self, items: Sequence[_Item]) -> _Item:
        """A random item, with a bias that stays the same throughout the column."""
        start, skew = self._favour
        place = int(start * len(items)) + int(self.rng.random() ** skew * len(items))
        return items[place % len(items) if self.manner.wider else 0]

    def rejection(self, rule: Rule) -> RejectedError:
        return RejectedError(f"it breaks {rule.text} ({self.spec.name}:{rule.line})", rule.line)

    def goal(self, condition: "Expr") -> Goal:
        return Goal(self.values, self.name, condition)

    def repair(self, rules: Sequence[Rule]) -> Rule | None:
        """Change the column until it meets these rules. Return a rule that it still breaks, or
        None.
        """
        rounds = _ROUNDS if len(self.cells) < _MANY_ROWS else _ROUNDS_WHEN_LARGE
        while broken := [found.rule for found in breaks(self.values, rules)]:
            if not rounds:
                return broken[0]
            before, rounds = list(self.cells), rounds - 1
            self.__dict__.pop("_conditions", None)
            for rule in broken:
                clock.check()
                rule.repair(self)
            if self.cells == before:
                return broken[0]
        return None

    def meet_row_conditions(self) -> None:
        """Change each value that breaks a rule, from the first row on."""
        for rows in self.groups:
            for row in rows:
                clock.check()
                if self._conditions.is_met(row) is False and not self.change(row):
                    return

    def change(
        self, row: int, goal: Goal | None = None, also: Callable[[int], bool] | None = None
    ) -> bool:
        """Give a row a new value that meets its conditions, `goal` and `also`. False if none is
        found.
        """
        old = self.cells[row]
        for value in self._candidates(row, [self._conditions, *([goal] if goal else [])]):
            self.cells[row] = value
            is_wanted = (not goal or goal.is_met(row)) and (not also or also(row))
            is_allowed = is_wanted and self._conditions.is_met(row) is not False
            if is_allowed and (also or self._is_traded(row, old)):
                return True
        self.cells[row] = old
        return False

    def _is_traded(self, row: int, old: Any) -> bool:
        """Keep values distinct by giving the old value to the row that had the new one. False if
        invalid.
        """
        if not any(rule.is_distinct for rule in self.rules):
            return True
        rows = self._group_of[row]
        other = next((r for r in rows if r != row and self.cells[r] == self.cells[row]), None)
        if other is None:
            return True
        self.cells[other] = old
        if other > row or self._conditions.is_met(other) is not False:
            return True
        self.cells[other] = self.cells[row]
        return False

    def _candidates(self, row: int, goals: list[Goal]) -> Iterator[Any]:
        """Values to try in a row: those around which a comparison turns, and then ever
        wider draws.
        """
        low, high, rng, wider = self.lows[row], self.highs[row], self.rng, self.manner.wider
        if wider and rng.random() < 0.5:
            yield self.made(row, wider(0)(low, high))
        targets = [each for goal in goals for each in goal.targets(row, self.variable.characters)]
        words = [each for each in targets if isinstance(each, str)]
        turns = [int(each * self.scale) for each in targets if not isinstance(each, str)]
        numbers = [turn + step for turn in turns for step in (0, 1, -1)]
        edges = sorted({low, high, *(turn for turn in turns if low <= turn <= high)})
        numbers += map(self.pick, edges, edges[1:] if turns else ())
        numbers = rng.sample(numbers, len(numbers)) if wider else sorted(numbers, key=abs)
        yield from (each for each in rng.sample(words, len(words)) if self.fits(row, each))
        yield from (self.made(row, each) for each in numbers if low <= each <= high)
        for attempt in range(1, _REDRAWS) if wider else ():
            assert wider
            number = wider(attempt)(low, high)
            yield self._any_string(row, number) if attempt % 2 else self.made(row, number)

    def _any_string(self, row: int, number: int) -> Any:
        """A value that may use all of a string's characters, in case the column uses too few."""
        if not self.variable.characters or self._conformers:
            return self.made(row, number)
        return "".join(self.rng.choices(self.variable.characters, k=number))

    @cached_property
    def _conditions(self) -> Goal:
        due = self.bounds.rules_ending_in[self.name]
        conditions = filter(None, (rule.row_condition(self.spec, self.name) for rule in due))
        return self.goal(Call("and", (*conditions, Call("=", (0, 0)))))

    @cached_property
    def _group_of(self) -> dict[int, Sequence[int]]:
        return {row: rows for rows in self.groups for row in rows}

    @cached_property
    def _favour(self) -> tuple[float, int]:
        return self.rng.random(), 1 if self.manner.is_even else self.rng.choice((1, 1, 2, 8))

    def _number_of(self, value: Any) -> int:
        return len(value) if isinstance(value, str) else int(value * self.scale)

    def _limits(self, side: int, rounded: Callable[[Any], int]) -> list[int]:
        is_shared = self.name in self.bounds.sizes and bool(self.manner.wider)
        limits = self.bounds.column(self.values, self.name, side, is_shared)
        if self.scale == 1 and Decimal not in set(map(type, limits)):
            return limits
        return [rounded(limit * self.scale) for limit in limits]
