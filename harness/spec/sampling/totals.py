"""The samplers for a sum, and for the number of rows that meet a condition."""

import math
import operator
from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import TYPE_CHECKING, Any, NamedTuple

from harness.execution.run import clock
from harness.spec.model import Call, calls, names_in, operands
from harness.spec.rules.totals import RowCount, Sum, Total, term_of
from harness.spec.sampling import bulk
from harness.spec.sampling.column import Column, Group
from harness.spec.sampling.goals import Goal
from harness.spec.sampling.rows import RowSampler
from harness.spec.sampling.sequences import in_ranks, ranks_of, rising, unsorted

if TYPE_CHECKING:
    from harness.spec.model import Expr

_STEPS_IN_A_DOMAIN, _FAILURES_IN_A_ROW = 5, 30


class Window(NamedTuple):
    """The rows that one sum or count runs over, and the least and the most that it may come to."""

    rows: Sequence[int]
    least: Any = -math.inf
    most: Any = math.inf

    def gap(self, total: Any) -> Any:
        """The amount that a total lacks. It is negative for one that is too great."""
        return min(max(total, self.least), self.most) - total


def windows(column: Column, rule: Total, target: "Expr") -> Iterator[Window]:
    """A window for each value of a rule's total. There are none if it is not over this column."""
    spec, scope = column.spec, column.spec.scope_of(rule.total)
    is_own = column.name in names_in(rule.total) and spec.scope_of(rule.term) == column.scope
    if not (is_own and column.knows(target)) or spec.scope_of(rule.total, target) != scope:
        return
    margin = spec.step(rule.total) if rule.test == "<" else 0
    goals = column.values.stream(target, scope)
    for rows, goal in zip(column.values.ranges_under(scope, column.scope), goals, strict=False):
        if goal is not None:
            own = (
                [row for row in rows if column.cells[row] is not None]
                if column.variable.either
                else rows
            )
            least = goal + margin if rule.side == 1 or rule.test == "=" else -math.inf
            yield Window(
                own, least, goal - margin if rule.side == 0 or rule.test == "=" else math.inf
            )


def fit_sum(column: Column, rule: Sum) -> None:
    """Scale the numbers of each sum towards their limits, so that they keep their ranking."""
    for window in _windows_of_numbers(column, rule):
        numbers = column.numbers(window.rows)
        if window.gap(sum(numbers)):
            column.set_numbers(window.rows, _with_sum(column, window, numbers))


def settle_sum(rows: RowSampler, rule: Sum) -> None:
    """Put what a sum still lacks into single rows, wherever their other rules allow."""
    column = rows.column
    for window in _windows_of_numbers(column, rule):
        gap = window.gap(sum(column.numbers(window.rows)))
        for row in bulk.shuffled(column.rng, window.rows) if gap else ():
            old = column.number_of(column.cells[row])
            step = min(max(old + gap, column.lows[row]), column.highs[row]) - old
            for new in (old + each for each in (step, step // 2, step // 4) if each):
                value = column.made(row, rows.in_the_domain(row, new))
                rest = gap + old - column.number_of(value)
                if abs(rest) < abs(gap) and rows.put(row, value):
                    gap = rest
                    break
            if not gap:
                break


def _windows_of_numbers(column: Column, rule: Sum) -> Iterator[Window]:
    """The range in which each sum of this column must lie, once the rule's other
    terms are allowed for.
    """
    own = Call("len", (column.name,)) if column.variable.characters else column.name
    target, terms = rule.arguments[1 - rule.side], operands("+", rule.term)
    others = [each for each in terms if each != own]
    if len(others) + 1 != len(terms) or column.name in names_in(target, *others):
        return
    known = [column.values.column(each, column.scope) for each in others if column.knows(each)]
    later = [column.bounds.interval(each) for each in others if not column.knows(each)]
    for rows, least, most in windows(column, rule, target):
        rest = sum(each[row] or 0 for each in known for row in rows)
        if least != -math.inf:
            need = least - rest - len(rows) * sum(high for _, high in later)
            least = math.ceil(need * column.scale)
        if most != math.inf:
            room = most - rest - len(rows) * sum(low for low, _ in later)
            most = math.floor(room * column.scale)
            if later and sum(column.numbers(rows)) > most:  # Leave the later names a share.
                lowest = max(least, sum(column.lows[row] for row in rows))
                most = column.rng.randint(min(most, lowest), most)
        yield Window(rows, least, most)


def _with_sum(column: Column, window: Window, numbers: Sequence[int]) -> list[int]:
    domain, demands = column.domain, column.demands
    is_ranked = bool(demands.is_distinct or demands.order) and not column.variable.characters
    is_ranked = is_ranked and column.group_of(window.rows[0]).rows == window.rows
    places: Sequence[int] = range(len(numbers))
    if is_ranked:
        is_falling = demands.order and demands.order.is_falling
        places = sorted(places[:: -1 if is_falling else 1], key=numbers.__getitem__)
    limits = [[each[window.rows[at]] for at in places] for each in (column.lows, column.highs)]
    group = in_ranks(domain, Group(places, 0, 0, (limits[0], limits[1])))
    lows, highs = list(group.lows), list(group.highs)
    if is_ranked:
        is_strict = demands.is_distinct or (demands.order and demands.order.is_strict)
        offsets = range(len(places)) if is_strict else [0] * len(places)
        lows, highs = (rising(each, lows, highs, offsets) for each in (lows, highs))

    def total(ranks: Sequence[int]) -> int:
        return sum(map(domain.member, ranks) if domain else ranks)

    ranks = list(ranks_of(domain, [numbers[at] for at in places]))
    for _ in range(_STEPS_IN_A_DOMAIN):  # The first is exact, unless the domain has uneven gaps.
        if not (gap := window.gap(present := total(ranks))):
            break
        extreme = highs if gap > 0 else lows
        if column.manner.wider and not (is_ranked or domain):
            extreme = _uneven(column, ranks, extreme, gap)
        if abs(worth := total(extreme) - present) <= abs(gap):
            ranks = extreme
            break
        ranks = _moved(ranks, extreme, -(-abs(gap) * abs(sum(extreme) - sum(ranks)) // abs(worth)))
    return unsorted(map(domain.member, ranks) if domain else ranks, places)


def _uneven(column: Column, numbers: list[int], extreme: list[int], gap: int) -> list[int]:
    """Random limits for each row, short of the extreme, so that a sum is made up in
    unequal shares.
    """
    skew, random = column.rng.choice((1, 1, 8)), column.rng.random
    reach = (number + (gap * int(random() ** skew * 2048) >> 10) for number in numbers)
    nearer = list(map(min if gap > 0 else max, reach, extreme))
    return nearer if abs(sum(nearer) - sum(numbers)) >= abs(gap) else extreme


def _moved(ranks: list[int], extreme: list[int], steps: int) -> list[int]:
    """Move the ranks towards their extremes by `steps` in all, each by the same share of its way.

    Rounding by the largest remainder keeps a sorted list sorted.
    """
    ways = list(map(abs, map(operator.sub, extreme, ranks)))
    sign, whole = 1 if sum(extreme) > sum(ranks) else -1, sum(ways)
    shares = list(map(divmod, map(operator.mul, ways, repeat(steps)), repeat(whole)))
    moved = [rank + sign * share for rank, (share, _) in zip(ranks, shares, strict=True)]
    by_remainder = sorted(range(len(ranks))[::-sign], key=lambda at: -shares[at][1])
    for at in by_remainder[: steps - sum(share for share, _ in shares)]:
        moved[at] += sign
    return moved


class _Tally:
    """One rule's counts while rows change. For `count(a) <= count(b)`, they are the differences."""

    def __init__(self, column: Column, rule: RowCount) -> None:
        target = rule.arguments[1 - rule.side]
        self.terms: list[Expr] = [rule.term]
        if calls(("count",), target) and column.spec.scope_of(term_of(target)) == column.scope:
            self.terms, target = [rule.term, term_of(target)], 0
        self.goals = [Goal(column.values, column.name, each) for each in self.terms]
        self.windows = list(windows(column, rule, target))
        self.weights = list(map(self._weight, range(len(column.cells))))
        self.counts = [sum(self.weights[row] for row in each.rows) for each in self.windows]
        self._place = {row: place for place, each in enumerate(self.windows) for row in each.rows}

    def gap(self, place: int) -> int:
        gap = self.windows[place].gap(self.counts[place])
        return int(math.ceil(gap) if gap > 0 else math.floor(gap))

    def gain(self, row: int) -> int:
        """The amount by which a row's new value has brought its count nearer to its window."""
        if (place := self._place.get(row)) is None:
            return 0
        count = self.counts[place] + self._weight(row) - self.weights[row]
        left: int = math.ceil(abs(self.windows[place].gap(count)))
        return abs(self.gap(place)) - left

    def update(self, row: int) -> None:
        old, self.weights[row] = self.weights[row], self._weight(row)
        if row in self._place:
            self.counts[self._place[row]] += self.weights[row] - old

    def _weight(self, row: int) -> int:
        clock.check()
        first, *others = self.goals
        return bool(first.is_met(row)) - sum(bool(each.is_met(row)) for each in others)


def fit_counts(rows: RowSampler, rules: Sequence[RowCount]) -> None:
    """Change as few rows as bring each count into its window, and take no other out of its own."""
    column = rows.column
    tallies: list[_Tally] = []

    def is_a_gain(row: int) -> bool:
        return tallies[-1].gain(row) > 0 and all(each.gain(row) >= 0 for each in tallies[:-1])

    for rule in sorted(rules, key=lambda each: each.test == "="):
        tallies.append(tally := _Tally(column, rule))
        for place, window in enumerate(tally.windows):
            failures_left = _FAILURES_IN_A_ROW
            for row in bulk.shuffled(column.rng, window.rows) if tally.gap(place) else ():
                clock.check()
                if not (gap := tally.gap(place)) or not failures_left:
                    break
                if tally.weights[row] == (1 if gap > 0 else 1 - len(tally.terms)):
                    continue
                if rows.change(row, tally.goals, is_a_gain):
                    for each in tallies:
                        each.update(row)
                    failures_left = _FAILURES_IN_A_ROW
                else:
                    failures_left -= 1
