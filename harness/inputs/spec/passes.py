"""Ways to make the values of an input simpler. A candidate is built only when it is tried."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial
from typing import Any, Literal

from harness.inputs.spec.bounds import HIGH, LOW, Bounds
from harness.inputs.spec.edits import Cut, labels_of, rows_under, with_columns, with_cut
from harness.inputs.spec.model import is_hidden
from harness.inputs.spec.rules import GRAPHS, root
from harness.inputs.spec.styles import nearest_zero
from harness.inputs.spec.values import Values
from harness.shrinking.loop import halvings, lower_values

Candidate = Callable[[], Values | None]

_MOST_WINDOWS = 64


def windows(total: int, most: int) -> Iterator[range]:
    """Runs of positions, the longest first. Where they are very many, only the two ends."""
    for length in halvings(most):
        starts = range(0, total - length, length) if total <= _MOST_WINDOWS * length else [0]
        for start in dict.fromkeys([total - length, *starts]):
            yield range(start, start + length)


def without_items(bounds: Bounds, values: Values) -> Iterator[Candidate]:
    """Drop test cases, elements, queries or vertices, and lower their count."""
    spec = bounds.spec
    trees = {rule.arguments[0] for rule in spec.rules if rule.test == "tree"}
    for name in (n for n in bounds.sizes if not spec.variables[n].characters and n not in trees):
        modes: list[Literal["renumber", "drop", "keep"]] = ["renumber", "drop", "keep"]
        for row, count in enumerate(values.columns[name]):
            for gone in windows(count or 0, (count or 0) - int(bounds.ranges[name][LOW])):
                for mode in modes if labels_of(bounds, name) else modes[:1]:
                    yield partial(with_cut, bounds, values, Cut(name, row, gone, mode))


def with_edges_contracted(bounds: Bounds, values: Values) -> Iterator[Candidate]:
    """Merging the ends of an edge keeps a tree a tree, and a connected graph connected."""
    spec = bounds.spec

    def contracted(name: str, row: int, ends: list[list[Any]], rows: range) -> Values | None:
        leader = list(range(values.columns[name][row]))
        for edge in (each for each in rows if ends[0][each] is not None):
            low, high = sorted(root(leader, end[edge] - 1) for end in ends)
            leader[high] = low
        heirs = {v: root(leader, v) for v in range(len(leader)) if leader[v] != v}
        cut = Cut(name, row, list(heirs), "renumber", heirs)
        return with_cut(bounds, values, cut) if heirs else None

    for rule in spec.rules:
        if GRAPHS.get(rule.test) == 3 and isinstance(name := rule.arguments[0], str):
            ends = [values.columns[str(end)] for end in rule.arguments[1:]]
            for row, count in enumerate(values.columns[name]):
                rows = rows_under(values, spec.scope_of(name), row, spec.scope_of(*rule.arguments))
                for part in windows(len(rows), min(len(rows), count - 2)):
                    yield partial(contracted, name, row, ends, rows[part.start : part.stop])


def without_characters(bounds: Bounds, values: Values) -> Iterator[Candidate]:
    for name in _strings(bounds):
        lows = bounds.column(values, name, LOW)
        for row, text in enumerate(values.columns[name]):
            for gone in windows(len(text or ""), len(text or "") - lows[row]):
                yield _with(bounds, values, name, {row: text[: gone.start] + text[gone.stop :]})


def with_simplest_values(bounds: Bounds, values: Values) -> Iterator[Candidate]:
    """Runs of a column at a time, and then its values replaced by their ranks."""
    for name in _numbers(bounds):
        column = values.columns[name]
        lows, highs = (bounds.column(values, name, side) for side in (LOW, HIGH))
        for rows in windows(len(column), len(column)):
            simplest = {r: nearest_zero(lows[r], highs[r]) for r in rows if column[r] is not None}
            if any(column[row] != value for row, value in simplest.items()):
                yield _with(bounds, values, name, simplest)
    for names in _numbers(bounds), *([name] for name in _numbers(bounds)):
        sizes = sorted({abs(v) for name in names for v in values.columns[name] if v})
        ranks = {sign * size: sign * rank for rank, size in enumerate(sizes, 1) for sign in (1, -1)}
        yield _with_replaced(bounds, values, names, ranks)
        yield _with_replaced(bounds, values, names, {each: int(each / 2) for each in ranks})


def with_lower_values(bounds: Bounds, values: Values) -> Iterator[Candidate]:
    """Each value alone, and together with all that equal it."""
    names = _numbers(bounds)
    every = [value for name in names for value in values.columns[name] if value]
    for value in sorted(set(every), key=abs, reverse=True):
        for lower in _simpler(value) if every.count(value) > 1 else ():
            yield _with_replaced(bounds, values, names, {value: lower})
    for name in names:
        for row, value in enumerate(values.columns[name]):
            for lower in _simpler(value or 0):
                yield _with(bounds, values, name, {row: lower})


def with_earlier_letters(bounds: Bounds, values: Values) -> Iterator[Candidate]:
    names = _strings(bounds)
    letters = sorted({each for name in names for each in bounds.spec.variables[name].characters})
    for old in sorted({each for n in names for text in values.columns[n] for each in text or ""}):
        for new in (each for each in letters[:3] if each < old):
            swapped = {n: [t and t.replace(old, new) for t in values.columns[n]] for n in names}
            yield partial(with_columns, bounds, values, swapped)
    for name in names:
        first = min(bounds.spec.variables[name].characters)
        for row, text in enumerate(values.columns[name]):
            for part in windows(len(text or ""), len(text or "")):
                plain = text[: part.start] + first * len(part) + text[part.stop :]
                yield from [_with(bounds, values, name, {row: plain})] * (plain != text)


CUTS = (without_items, with_edges_contracted, without_characters)
PASSES = (*CUTS, with_simplest_values, with_earlier_letters, with_lower_values)


def _simpler(value: Any) -> list[Any]:
    lower = [each if value > 0 else -each for each in lower_values(int(abs(value)))]
    rounded = [int(value), round(value, 1)] if isinstance(value, Decimal) else []
    return [*lower, *rounded, *[-value] * (value < 0)]


def _numbers(bounds: Bounds) -> list[str]:
    return [n for n in bounds.spec.variables if n not in bounds.sizes and not is_hidden(n)]


def _strings(bounds: Bounds) -> list[str]:
    return [name for name, variable in bounds.spec.variables.items() if variable.characters]


def _with(bounds: Bounds, values: Values, name: str, changes: dict[int, Any]) -> Candidate:
    column = values.columns[name]
    return lambda: with_columns(
        bounds, values, {name: [changes.get(*each) for each in enumerate(column)]}
    )


def _with_replaced(
    bounds: Bounds, values: Values, names: list[str], changes: dict[Any, Any]
) -> Candidate:
    return lambda: with_columns(
        bounds, values, {n: [changes.get(v, v) for v in values.columns[n]] for n in names}
    )
