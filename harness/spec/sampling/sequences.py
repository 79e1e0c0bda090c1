"""The sampler for one array: in its domain, and distinct, in order, or with counted values."""

import operator
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby, repeat
from typing import TYPE_CHECKING

from harness.spec.model import Call, names_in, substituted
from harness.spec.sampling.column import Column, Group
from harness.spec.sampling.domains import Domain, rank_limits
from harness.spec.sampling.goals import is_row_local, test_of

if TYPE_CHECKING:
    from harness.spec.model import Expr


def sampled(column: Column, place: int, wishes: Sequence[int]) -> Sequence[int]:
    """Numbers near the wished-for ones that meet the rules on order and repeats, for one array.

    Raises RejectedError.
    """
    demands, domain = column.demands, column.domain
    group = in_ranks(domain, column.groups[place])
    if group.is_empty:
        raise column.rejection(*demands.rules[-1:])
    ranks = list(map(min, map(max, ranks_of(domain, wishes), group.lows), group.highs))
    if demands.frequencies and not group.limits:
        ranks = _counted(ranks, group, _allowed_frequencies(column, place))
    if order := demands.order:
        step = int(order.is_strict or demands.is_distinct)
        ranks = _ordered(ranks, group, step, order.is_falling)
    elif demands.is_distinct:
        ranks = distinct(ranks, group)
    if any(map(operator.lt, ranks, group.lows)) or any(map(operator.gt, ranks, group.highs)):
        raise column.rejection(*demands.due[-1:])
    return list(map(domain.member, ranks)) if domain else ranks


def in_ranks(domain: Domain | None, group: Group) -> Group:
    """The group with each limit replaced by its rank, which is its index among the
    allowed numbers.
    """
    if not domain:
        return group
    low, high = rank_limits(domain, group.low, group.high)
    if not group.limits:
        return Group(group.rows, low, high)
    highs = [domain.rank(each + 1) - 1 for each in group.highs]
    return Group(group.rows, low, high, (list(map(domain.rank, group.lows)), highs))


def ranks_of(domain: Domain | None, numbers: Sequence[int]) -> Sequence[int]:
    """Each number's index among the allowed numbers.

    One that is not allowed is moved towards zero.
    """
    if not domain:
        return numbers
    return [domain.rank(each + 1) - 1 if each > 0 else domain.rank(each) for each in numbers]


def rising(
    wishes: Iterable[int], lows: Iterable[int], highs: Iterable[int], offsets: Sequence[int]
) -> list[int]:
    """A rising sequence near the wished-for numbers, with steps no smaller than those of `offsets`.

    Where the limits leave no room, some numbers end below their lows.
    """
    ceilings = list(accumulate(list(map(operator.sub, highs, offsets))[::-1], min))[::-1]
    levels = accumulate(map(operator.sub, map(max, wishes, lows), offsets), max)
    return list(map(operator.add, map(min, levels, ceilings), offsets))


def distinct(wishes: list[int], group: Group) -> list[int]:
    """Distinct numbers near the wished-for ones.

    If all rows share their limits, the order is kept.
    """
    if len(set(wishes)) == len(wishes):
        return wishes
    if group.limits:
        return _matched(wishes, *group.limits)
    places = sorted(range(len(wishes)), key=wishes.__getitem__)
    spread = rising(sorted(wishes), repeat(group.low), repeat(group.high), range(len(wishes)))
    return unsorted(spread, places)


def unsorted(numbers: Iterable[int], places: Sequence[int]) -> list[int]:
    """Undo a sort: the list in which each number stands at its index in `places`."""
    found = [0] * len(places)
    for place, number in zip(places, numbers, strict=True):
        found[place] = number
    return found


def _ordered(wishes: list[int], group: Group, step: int, is_falling: bool) -> list[int]:
    way = -1 if is_falling else 1
    lows, highs = list(group.lows)[::way], list(group.highs)[::way]
    offsets = range(len(wishes)) if step else [0] * len(wishes)
    return rising(sorted(wishes), lows, highs, offsets)[::way]


def _matched(wishes: list[int], lows: list[int], highs: list[int]) -> list[int]:
    """Different numbers, each within its own row's limits, if there are any such.

    The rows take the least free number in the order of their highs, which never fails needlessly.
    Then each moves to its wish, if that is free or its holder can trade.
    """
    numbers, holders, following = [0] * len(wishes), dict[int, int](), dict[int, int]()
    for row in sorted(range(len(wishes)), key=highs.__getitem__):
        passed = [lows[row]]
        while passed[-1] in following:
            passed.append(following[passed[-1]])
        numbers[row], holders[passed[-1]] = passed[-1], row
        following.update(dict.fromkeys(passed, passed[-1] + 1))
    for row, wish in enumerate(wishes):
        own, other = numbers[row], holders.get(wish)
        if other is None:
            holders[wish], numbers[row] = holders.pop(own), wish
        elif lows[other] <= own <= highs[other] and wishes[other] != wish:
            numbers[row], numbers[other], holders[wish], holders[own] = wish, own, row, other
    return numbers


def _allowed_frequencies(column: Column, place: int) -> Sequence[int]:
    """The numbers of times for which a value may occur in a group."""
    times = range(1, len(column.groups[place].rows) + 1)
    frequency, hidden = Call("frequency", (column.name,)), "#frequency"
    condition: Expr = column.conditions_on_frequency[place]
    condition = substituted(condition, {frequency: hidden})
    if {*names_in(condition)} != {hidden} or not is_row_local(condition):
        return times
    return list(filter(test_of(condition, hidden), times))


def _counted(wishes: list[int], group: Group, allowed: Sequence[int]) -> list[int]:
    """Numbers in the same order as the wished-for ones, each occurring an allowed
    number of times.
    """
    in_order, left = sorted(wishes), len(wishes)
    firsts, sizes = list[int](), list[int]()
    runs = {value: len(list(run)) for value, run in groupby(in_order)}
    while left and allowed:
        needed = -(-left // max(1, group.high - group.low + 1 - len(sizes)))
        firsts.append(in_order[-left])
        choice = max(bisect_right(allowed, runs[firsts[-1]]) - 1, bisect_left(allowed, needed))
        size = allowed[min(choice, max(0, bisect_right(allowed, left) - 1))]
        sizes.append(min(left, size if size <= left - allowed[0] or size == left else allowed[0]))
        left -= sizes[-1]
    if left:
        return wishes
    values = rising(firsts, repeat(group.low), repeat(group.high), range(len(firsts)))
    numbers = (value for value, size in zip(values, sizes, strict=True) for _ in range(size))
    return unsorted(numbers, sorted(range(len(wishes)), key=wishes.__getitem__))
