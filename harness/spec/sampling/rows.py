"""The sampler for single rows: a value that meets conditions on earlier names and rows."""

import operator
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, count, islice, product, repeat
from typing import TYPE_CHECKING, Any

from harness.execution.run import clock
from harness.spec.model import Call, calls
from harness.spec.rules.sequences import Distinct, Permutation
from harness.spec.rules.whole_columns import Together
from harness.spec.sampling.column import Column
from harness.spec.sampling.domains import rank_limits
from harness.spec.sampling.goals import Goal
from harness.spec.sampling.sequences import ranks_of

if TYPE_CHECKING:
    from harness.spec.model import Expr

_REDRAWS, _RECENT, _FRESH_CHANGES, _UNUSED_TRIED = 40, 12, 100, 50
_ON_OTHER_ROWS = ("prev", "running", "element")


class RowSampler:
    """Changes single values of a column, and keeps it distinct, in order and within its domain."""

    def __init__(self, column: Column, conditions: "Sequence[Expr]") -> None:
        self.column, self._cells = column, column.cells
        if order := column.demands.order:
            pair: tuple[Expr, Expr] = Call("prev", (column.name,)), column.name
            test = "<" if order.is_strict else "<="
            conditions = [*conditions, Call(test, pair[::-1] if order.is_falling else pair)]
        self._condition = Call("and", (*conditions, Call("=", (0, 0))))
        self._goal = Goal(column.values, column.name, self._condition)
        self._is_sequential = calls(_ON_OTHER_ROWS, self._condition)
        self._keys = _Keys(column)
        self._recent: deque[tuple[Any, Any]] = deque(maxlen=_RECENT)
        """The latest new values, each with its distance from the value before it."""
        self._changes = 0
        self._is_walking = False

    def fit(self) -> None:
        """Change each value that breaks a condition or repeats another, from the first row on."""
        column, is_met = self.column, self._goal.is_met
        truths = column.values.stream(self._condition, column.scope)
        falsehoods = map(operator.is_, islice(truths, len(self._cells)), repeat(False))
        rows: Sequence[int] = sorted({*compress(count(), falsehoods), *self._keys.repeats})
        if rows and self._is_sequential:
            rows = range(rows[0], len(self._cells))
        self._is_walking = True
        for row in rows:
            is_wrong = is_met(row) is False or self._keys.holder(row) is not None
            if is_wrong and self._cells[row] is not None and not self.change(row):
                break
        self._is_walking = False

    def change(
        self, row: int, goals: Sequence[Goal] = (), is_wanted: Callable[[int], bool] | None = None
    ) -> bool:
        """Give a row a new value that `is_wanted`, as `goals` suggest. False if none is found."""
        clock.check()
        self._changes += 1
        for value in self._candidates(row, [self._goal, *goals]):
            if self.put(row, value, is_wanted):
                before = self._cells[row - 1]
                is_a_number = before is not None and not isinstance(before, str)
                self._recent.append((value, value - before if is_a_number else None))
                return True
        return False

    def put(self, row: int, value: Any, is_wanted: Callable[[int], bool] | None = None) -> bool:
        """Give a row this value if the rules allow, and return True."""
        if not self.column.fits(row, value):
            return False
        self._keys.release(row)
        old, self._cells[row] = self._cells[row], value
        is_kept = self._is_allowed(row) and (not is_wanted or is_wanted(row))
        if is_kept and (other := self._keys.holder(row)) is not None:
            is_kept = not is_wanted and self._keys.can_trade and self._is_traded(other, old)
        if not is_kept:
            self._cells[row] = old
        self._keys.claim(row)
        return is_kept

    def in_the_domain(self, row: int, number: int) -> int:
        if not (domain := self.column.domain):
            return number
        low, high = rank_limits(domain, self.column.lows[row], self.column.highs[row])
        return domain.member(min(max(ranks_of(domain, [number])[0], low), high))

    def _is_allowed(self, row: int) -> bool:
        if self._goal.is_met(row) is False:
            return False
        is_next_settled = self._is_sequential and not self._is_walking
        return (
            not is_next_settled
            or row + 1 == len(self._cells)
            or self._goal.is_met(row + 1) is not False
        )

    def _is_traded(self, other: int, value: Any) -> bool:
        """Give row `other` this value, in exchange for its own.

        False if the rules do not allow that.
        """
        if other < 0 or not self.column.fits(other, value):
            return False
        self._keys.release(other)
        own, self._cells[other] = self._cells[other], value
        is_walking, self._is_walking = self._is_walking, False
        is_traded = self._keys.holder(other) is None and self._is_allowed(other)
        self._is_walking = is_walking
        if not is_traded:
            self._cells[other] = own
        self._keys.claim(other)
        return is_traded

    def _candidates(self, row: int, goals: list[Goal]) -> Iterator[Any]:
        """Values to try in a row: those around which a comparison turns, and then ever wider draws.

        In a long column, what has served other rows comes first, as it costs far less.
        """
        column = self.column
        low, high, rng, wider = column.lows[row], column.highs[row], column.rng, column.manner.wider

        def made(number: int) -> Any:
            return column.made(row, self.in_the_domain(row, number))

        if is_long := self._changes > _FRESH_CHANGES:
            yield from self._proven(row)
        elif wider and rng.random() < 0.5:
            yield made(wider(0)(low, high))
        targets = [each for goal in goals for each in goal.targets(row, column.variable.characters)]
        words = [each for each in targets if isinstance(each, str)]
        turns = [int(each * column.scale) for each in targets if not isinstance(each, str)]
        yield from (made(each) for each in turns if is_long and low <= each <= high)
        numbers = [turn + step for turn in turns for step in (0, 1, -1)]
        edges = sorted({low, high, *(turn for turn in turns if low <= turn <= high)})
        numbers += map(column.manner.pick, edges, edges[1:] if turns else ())
        numbers = rng.sample(numbers, len(numbers)) if wider else sorted(numbers, key=abs)
        yield from rng.sample(words, len(words))
        yield from (made(each) for each in numbers if low <= each <= high)
        for attempt in range(1, _REDRAWS) if wider else ():
            assert wider
            number = wider(attempt)(low, high)
            yield self._any_string(row, number) if attempt % 2 else made(number)
        yield from islice(self._keys.unused(row), _UNUSED_TRIED)

    def _proven(self, row: int) -> Iterator[Any]:
        column, before = self.column, self._cells[row - 1]
        if self._keys.is_needed:
            if column.variable.characters:
                yield self._any_string(row, len(self._cells[row]))
            else:
                yield column.made(
                    row,
                    self.in_the_domain(
                        row, column.rng.randint(column.lows[row], column.highs[row])
                    ),
                )
            yield from islice(self._keys.unused(row), 2)
        for _ in range(2) if self._recent else ():
            value, step = column.rng.choice(self._recent)
            if (
                self._is_sequential
                and step is not None
                and before is not None
                and not column.domain
            ):
                yield before + step
            yield value

    def _any_string(self, row: int, number: int) -> Any:
        """A value with this number.

        A string draws on its whole alphabet, unless a rule forbids that.
        """
        column = self.column
        if not column.variable.characters or column.demands.value_rules:
            return column.made(row, self.in_the_domain(row, number))
        return "".join(column.rng.choices(column.variable.characters, k=number))


class _Keys:
    """The values, or tuples, that no two rows of a group may share, and the rows that hold them."""

    def __init__(self, column: Column) -> None:
        self._column, columns = column, column.values.columns
        rules = [e for e in column.demands.due if isinstance(e, Distinct | Permutation)]
        together = [each for each in column.demands.rules if isinstance(each, Together)]
        keys = {rule.names for rule in rules} | {(column.name,) for _ in together}
        self._keys = [
            ([columns[name] for name in names], dict[Any, int]()) for names in sorted(keys)
        ]
        self.is_needed, self.can_trade = bool(keys), keys == {(column.name,)}
        self._unused: dict[Any, Iterator[Any]] = {}
        earlier = {n for e in together for n in e.names if n != column.name and column.knows(n)}
        for name in earlier:
            holders = next(own for cells, own in self._keys if len(cells) == 1)
            for place, rows in enumerate(column.values.groups(column.spec.scope_of(name))):
                holders.update(((place, columns[name][row]), -1) for row in rows)
        present = (row for group in column.groups for row in group.rows) if keys else ()
        self.repeats = [row for row in present if not self.claim(row)]

    def holder(self, row: int) -> int | None:
        """Another row that has this row's key, or None. A value of an earlier name has row -1."""
        for cells, holders in self._keys:
            if (found := holders.get(self._key(cells, row), row)) != row:
                return found
        return None

    def claim(self, row: int) -> bool:
        """Enter a row's keys. False if another row holds one."""
        return {own.setdefault(self._key(cells, row), row) for cells, own in self._keys} <= {row}

    def release(self, row: int) -> None:
        for cells, holders in self._keys:
            if holders.get(key := self._key(cells, row)) == row:
                del holders[key]

    def unused(self, row: int) -> Iterator[Any]:
        """Values that the row could take, in order. Each is offered to only one row."""
        column, low, high = self._column, self._column.lows[row], self._column.highs[row]
        if not self.is_needed or not (column.is_plain or column.variable.characters):
            return iter(())
        cells, holders = self._keys[0]
        place = column.place_of(row)
        others = tuple(each[row] for each in cells if each is not column.cells)
        if (key := (place, others, low, high)) not in self._unused:
            values = self._every_value(low, high)
            self._unused[key] = (e for e in values if others or (place, e) not in holders)
        return self._unused[key]

    def _every_value(self, low: int, high: int) -> Iterator[Any]:
        domain, characters = self._column.domain, self._column.variable.characters
        if characters:
            words = (product(characters, repeat=length) for length in range(low, high + 1))
            return ("".join(each) for some in words for each in some)
        low, high = rank_limits(domain, low, high)
        return map(domain.member if domain else int, range(low, high + 1))

    def _key(self, cells: list[list[Any]], row: int) -> tuple[Any, ...]:
        return self._column.place_of(row), *[each[row] for each in cells]
