"""The order in which the samplers work on a column."""

from collections.abc import Sequence

from harness.execution.run import clock
from harness.spec.model import calls
from harness.spec.rules.grids import Reachable
from harness.spec.rules.rule import Rule, breaks
from harness.spec.rules.totals import CharacterCount, RowCount
from harness.spec.sampling import characters, summaries, totals
from harness.spec.sampling.column import Column
from harness.spec.sampling.conforming import conformed
from harness.spec.sampling.rows import RowSampler
from harness.spec.sampling.sequences import sampled


def fit(column: Column) -> Rule | None:
    """Turn the wishes in a column into valid values. Return a rule that still fails, or None.

    The samplers that move all values come first. Those that move single rows follow, and accept
    only a value that keeps the rest of the rules. Raises RejectedError.
    """
    demands = column.demands
    for rule in (each for each in demands.sums if each not in demands.due):
        totals.fit_sum(column, rule)  # It leaves room for the later terms.
    is_shared = any(rule.test.endswith("together") for rule in demands.rules)
    if not (is_shared or _broken(column)):
        return None
    whole = _whole_strings if column.variable.characters else _whole_arrays
    for step in whole, _single_rows, _shapes:
        clock.check()
        step(column)
        if not (broken := _broken(column)) and not (is_shared and step is whole):
            return None
    return broken


def _broken(column: Column) -> Rule | None:
    return next((found.rule for found in breaks(column.values, column.demands.due)), None)


def _whole_arrays(column: Column) -> None:
    for place, group in enumerate(column.groups):
        if group.rows:
            column.set_numbers(group.rows, sampled(column, place, column.numbers(group.rows)))
    if not column.domain:
        _conform(column)
    for rule in column.demands.sums:
        totals.fit_sum(column, rule)


def _whole_strings(column: Column) -> None:
    for rule in column.demands.sums:
        totals.fit_sum(column, rule)
    _conform(column)
    _count_characters(column)
    for loop in column.demands.over_rows("for"):
        characters.fit_loop(column, loop)
    _sort_strings(column)


def _conform(column: Column) -> None:
    for rule in column.demands.value_rules:
        for row in (row for group in column.groups for row in group.rows):
            clock.check()
            column.cells[row] = conformed(rule, column, row, column.cells[row])


def _count_characters(column: Column) -> None:
    for rule in column.demands.of_kind(CharacterCount):
        characters.fit_count(column, rule)


def _sort_strings(column: Column) -> None:
    if order := column.demands.order:
        for rows in (group.rows for group in column.groups):
            texts = sorted((column.cells[row] for row in rows), reverse=order.is_falling)
            for row, text in zip(rows, texts, strict=True):
                column.cells[row] = text


def _single_rows(column: Column) -> None:
    demands = column.demands
    rows = RowSampler(column, [e for e in demands.row_conditions if not calls(("running",), e)])
    rows.fit()
    totals.fit_counts(rows, demands.of_kind(RowCount))
    for rule in demands.sums:
        totals.settle_sum(rows, rule)
    summaries.fit_summaries(rows, demands.over_rows(*summaries.FUNCTIONS))


def _shapes(column: Column) -> None:
    demands = column.demands
    if running := demands.over_rows("running"):
        counts: Sequence[Rule] = demands.of_kind(RowCount)
        if demands.sums or demands.is_distinct or counts:
            summaries.rotate(column, running[0])
        RowSampler(column, demands.row_conditions).fit()
    if column.variable.characters:
        _count_characters(column)
        for rule in demands.of_kind(Reachable):
            characters.clear_a_path(column, rule)
        _sort_strings(column)
    if demands.over_rows("symmetric"):
        characters.mirror(column)
