"""The samplers for rules on a whole array's minimum, maximum, xor, gcd or running sum."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from harness.spec.aggregates import SUMMARIES
from harness.spec.model import Call, names_in, substituted
from harness.spec.rules.whole_columns import OverRows
from harness.spec.sampling.column import Column, Group
from harness.spec.sampling.goals import function_of, is_row_local
from harness.spec.sampling.rows import RowSampler
from harness.spec.sampling.sequences import sampled

if TYPE_CHECKING:
    from harness.spec.model import Expr

FUNCTIONS = ("least", "greatest", "xor", "common divisor")
_ROWS_TRIED = 6
_Test = Callable[[Sequence[int]], bool]


def fit_summaries(rows: RowSampler, rules: Sequence[OverRows]) -> None:
    """Change one value of each array that breaks these rules or, if that is not enough, all."""
    column = rows.column
    for place, holds, targets in _broken(column, rules):
        own = column.groups[place].rows
        if not _is_met_by_one_row(rows, own, holds, targets):
            wishes = _alike(column.groups[place], column.numbers(own), targets)
            fitted = (sampled(column, place, each) for each in wishes)
            if numbers := next(filter(holds, fitted), None):
                column.set_numbers(own, numbers)


def _is_met_by_one_row(
    rows: RowSampler, own: Sequence[int], holds: _Test, targets: list[int]
) -> bool:
    column = rows.column
    xor = SUMMARIES["xor"](column.numbers(own))
    return any(
        rows.put(row, value, lambda _: holds(column.numbers(own)))
        for row in column.rng.sample(own, min(len(own), _ROWS_TRIED))
        for value in _candidates(rows, row, targets, xor)
    )


def _alike(group: Group, numbers: Sequence[int], targets: list[int]) -> Iterator[list[int]]:
    """Variants of an array in which all numbers are close together, or all
    multiples of one target.
    """
    for target in (each for each in (*targets, 2) if each > 0):
        start = min(*numbers, max(group.low, group.high - target))
        yield [start + (each - start) % (target + 1) for each in numbers]
        first = -(-group.low // target) * target
        yield [first, *(max(first, each - each % target) for each in numbers[1:])]


def rotate(column: Column, rule: OverRows) -> None:
    """Start each array just after the lowest point of its running sum, which keeps its values."""
    if rule.test not in ("<", "<=") or column.variable.either:
        return
    values = column.values
    heights = values.column(Call("-", rule.arguments[::-1]), column.scope)
    for group in column.groups:
        if group.rows and not group.limits:
            start = min(group.rows, key=heights.__getitem__) + 1 - group.rows[0]
            numbers = column.numbers(group.rows)
            column.set_numbers(group.rows, [*numbers[start:], *numbers[:start]])


def _candidates(rows: RowSampler, row: int, targets: list[int], xor: int) -> Iterator[int]:
    column, old = rows.column, rows.column.cells[row]
    near = old + 1, old - 1, column.lows[row], column.highs[row]
    for number in dict.fromkeys([*(xor ^ old ^ each for each in targets), *targets, *near]):
        if column.lows[row] <= number <= column.highs[row]:
            yield rows.in_the_domain(row, number)


def _broken(column: Column, rules: Sequence[OverRows]) -> Iterator[tuple[int, _Test, list[int]]]:
    """Each array that breaks the rules: its index, a test of the rules, and the numbers in them."""
    summaries: dict[Expr, Expr] = {Call(each, (column.name,)): f"#{each}" for each in FUNCTIONS}
    whole = substituted(Call("and", tuple(rule.expr for rule in rules)), summaries)
    if not (rules and column.is_plain and is_row_local(whole)):
        return
    functions: dict[Expr, Callable[..., object]] = {f"#{e}": SUMMARIES[e] for e in FUNCTIONS}
    for place, condition in enumerate(column.in_each_group(whole)):
        if not {*names_in(condition)} <= functions.keys():
            return
        truth = function_of(condition, functions.get)
        if (rows := column.groups[place].rows) and truth(column.numbers(rows)) is False:
            targets = list(dict.fromkeys(_constants(condition)))
            yield place, lambda numbers, truth=truth: truth(numbers) is not False, targets  # type: ignore[misc]


def _constants(expr: "Expr") -> Iterator[int]:
    if isinstance(expr, Call):
        yield from (each for part in expr.arguments for each in _constants(part))
    elif isinstance(expr, int):
        yield from (expr, expr + 1, expr - 1)
