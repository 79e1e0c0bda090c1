"""Edits that take values out of an input, and fix all that depends on them."""

from bisect import bisect_right
from collections.abc import Sequence
from decimal import Decimal
from itertools import compress
from random import Random
from typing import Any

from harness.spec.bounds import Bounds
from harness.spec.cuts import Cut
from harness.spec.intervals import HIGH, LOW
from harness.spec.rules.rule import holds
from harness.spec.sampling.column import Column, RejectedError
from harness.spec.sampling.fitting import fit
from harness.spec.values import Values
from harness.spec.writing import ends_early


def is_valid(values: Values) -> bool:
    return holds(values) and not ends_early(values, values.spec.layout)


def with_columns(bounds: Bounds, values: Values, columns: dict[str, list[Any]]) -> Values | None:
    return _fixed(bounds, Values(values.spec, values.columns | columns, dict(values.sizes)), None)


def with_cut(bounds: Bounds, values: Values, cut: Cut) -> Values | None:
    """The values after a cut, or None if it cannot be made. The result may still break a rule."""
    counts = list(values.columns[cut.name])
    counts[cut.row] -= len(cut.gone)
    edited = Values(values.spec, values.columns | {cut.name: counts}, dict(values.sizes))
    if cut.labels != "keep":
        _renumber(bounds, edited, cut)
    return _fixed(bounds, edited, cut)


def _renumber(bounds: Bounds, values: Values, cut: Cut) -> None:
    spec, before = values.spec, Values(values.spec, dict(values.columns), values.sizes)
    doomed: dict[int, set[int]] = {}
    for name in bounds.labels_of(cut.name):
        scope, base = spec.scope_of(name), int(bounds.ranges[name][LOW] != 0)
        column = values.columns[name] = list(values.columns[name])
        is_counted_apart = isinstance(count := spec.scopes[scope].count, str) and count != cut.name
        for row in values.rows_under(spec.scope_of(cut.name), cut.row, scope):
            if column[row] is not None:
                place = cut.heirs.get(column[row] - base, column[row] - base)
                column[row] = place + base - (below := bisect_right(cut.gone, place))
                if cut.labels == "drop" and is_counted_apart and cut.gone[below - 1] == place:
                    doomed.setdefault(scope, set()).add(row)
    for rule in spec.rules:
        for scope, row in rule.spoilt_rows(before, values, cut, doomed):
            doomed.setdefault(scope, set()).add(row)
    for scope in sorted(doomed, reverse=True):
        _drop(values, scope, doomed[scope])
        count = spec.scopes[scope].count
        if isinstance(count, str) and spec.scope_of(count) == spec.scopes[scope].parent:
            values.columns[count] = values.sizes[scope]


def _fixed(bounds: Bounds, values: Values, cut: Cut | None) -> Values | None:
    """The values with each block cut to its count, and each column fitted to its rules."""
    spec, resized = values.spec, {0}
    for name in [*spec.variables, None]:
        for scope in spec.path(spec.scope_of(name)) if name else range(len(spec.scopes)):
            if scope not in resized and not _resize(values, scope, cut):
                return None
            resized.add(scope)
        if name and not (_clamp(bounds, values, name, cut) and _fit(bounds, values, name)):
            return None
    return values


def _fit(bounds: Bounds, values: Values, name: str) -> bool:
    demands = bounds.demands[name].in_shrinking
    if name in bounds.eithers or not demands.due:  # Another line would need other values.
        return True
    try:
        return not fit(Column(bounds, values, name, Random(0), demands=demands))
    except RejectedError:
        return False


def _resize(values: Values, scope: int, cut: Cut | None) -> bool:
    doomed: set[int] = set()
    for rows, wanted in zip(values.groups(scope), values.counts(scope), strict=True):
        if not 0 <= wanted <= len(rows):
            return False
        doomed.update(rows[place] for place in _places(values, cut, len(rows), wanted))
    if doomed:
        _drop(values, scope, doomed)
    return True


def _places(values: Values, cut: Cut | None, size: int, wanted: int) -> Sequence[int]:
    """The positions to take out of an array or a string, to bring it from `size` down
    to `wanted`.
    """
    if not cut or size == wanted:
        return range(wanted, size)
    shift = values.columns[cut.name][cut.row] - wanted  # p[n-1] starts at the second vertex.
    if size - wanted == len(cut.gone) and shift <= cut.gone[0] and cut.gone[-1] - shift < size:
        return [place - shift for place in cut.gone]
    start = min(wanted, cut.gone[0] * (size - wanted) // len(cut.gone))
    return range(start, start + size - wanted)


def _clamp(bounds: Bounds, values: Values, name: str, cut: Cut | None) -> bool:
    spec, column = values.spec, values.columns[name]
    if any(rule.test == "permutation" for rule in bounds.rules_on[name]):
        values.columns[name] = _ranks(values, name)
        return True
    lows, highs = (bounds.column(values, name, side) for side in (LOW, HIGH))
    limited = zip(column, lows, highs, strict=True)
    if not spec.variables[name].characters:
        column = [v if v is None else max(min(v, high), low) for v, low, high in limited]
        digits = spec.variables[name].decimals
        values.columns[name] = [round(v, digits) if type(v) is Decimal else v for v in column]
        return True
    values.columns[name] = []
    for text, low, high in limited:
        if text and len(text) > high:
            gone = set(_places(values, cut, len(text), max(0, high)))
            text = "".join(letter for place, letter in enumerate(text) if place not in gone)
        if text is not None and len(text) < low:
            return False
        values.columns[name].append(text)
    return True


def _ranks(values: Values, name: str) -> list[Any]:
    """Each value's rank in its array, from 1, which makes what is left of a permutation one."""
    column = list(values.columns[name])
    for rows in values.groups(values.spec.scope_of(name)):
        present = (row for row in rows if column[row] is not None)
        for rank, row in enumerate(sorted(present, key=column.__getitem__), 1):
            column[row] = rank
    return column


def _drop(values: Values, scope: int, rows: set[int]) -> None:
    """Remove these rows of a scope, and all the values that lie inside them."""
    spec, kept = values.spec, [row not in rows for row in range(sum(values.sizes[scope]))]
    inside = [each for each in range(len(spec.scopes)) if scope in spec.path(each)]
    masks = {each: list(values.spread(kept, scope, each)) for each in inside}
    for name, variable in spec.variables.items():
        if variable.scope in masks:
            values.columns[name] = list(compress(values.columns[name], masks[variable.scope]))
    values.sizes[scope] = [sum(kept[rows.start : rows.stop]) for rows in values.groups(scope)]
    for each in inside[1:]:
        values.sizes[each] = list(compress(values.sizes[each], masks[spec.scopes[each].parent]))
