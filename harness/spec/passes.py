"""The shrinking passes for a spec's values. A candidate is built only when it is tried."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial
from itertools import islice
from typing import Any, Literal

from harness.shrinking.loop import lower_values
from harness.spec.bounds import Bounds
from harness.spec.cuts import Cut, windows
from harness.spec.edits import with_columns, with_cut
from harness.spec.intervals import HIGH, LOW
from harness.spec.model import Variable, is_hidden
from harness.spec.styles import nearest_zero
from harness.spec.values import Values

Candidate = Callable[[], Values | None]
_LARGE, _MOST_CUTS_AT_AN_EXTREME = 1000, 20


def without_items(bounds: Bounds, values: Values) -> Iterator[Candidate]:
    """Candidates with test cases, elements, queries or vertices dropped, and their
    count lowered.
    """
    spec = bounds.spec
    taken = {name for rule in spec.rules for name in rule.own_counts()}
    counts = [*bounds.sizes, *bounds.label_counts]
    for name in (n for n in counts if not spec.variables[n].characters and n not in taken):
        modes: list[Literal["renumber", "drop", "keep"]] = ["renumber", "drop", "keep"]
        for row, count in enumerate(values.columns[name]):
            for gone in windows(count or 0, (count or 0) - int(bounds.ranges[name][LOW])):
                for mode in modes if bounds.labels_of(name) else modes[:1]:
                    yield partial(with_cut, bounds, values, Cut(name, row, gone, mode))


def with_fewer_extreme_items(bounds: Bounds, values: Values) -> Iterator[Candidate]:
    """Candidates with one name at an extreme, and then items dropped, as fewer may then do.

    Three values at their bound overflow a sum, where it took five random ones.
    """
    for name, column in _extreme_columns(bounds, values):
        is_new = column != values.columns[name]
        if is_new and (moved := with_columns(bounds, values, {name: column})):
            yield from islice(without_items(bounds, moved), _MOST_CUTS_AT_AN_EXTREME)


def _extreme_columns(bounds: Bounds, values: Values) -> Iterator[tuple[str, list[Any]]]:
    """Large numbers at each of their bounds, and strings of the latest letter in the input."""
    for name in _numbers(bounds):
        column = values.columns[name]
        if len(column) > 1 and any(abs(each or 0) >= _LARGE for each in column):
            for limits in (bounds.column(values, name, side) for side in (HIGH, LOW)):
                yield name, [v if v is None else e for v, e in zip(column, limits, strict=True)]
    strings = _strings(bounds)
    last = max((max(text) for n in strings for text in values.columns[n] if text), default="")
    for name in (each for each in strings if last in bounds.spec.variables[each].characters):
        yield name, [text and last * len(text) for text in values.columns[name]]


def cut_by_rules(bounds: Bounds, values: Values) -> Iterator[Candidate]:
    """Candidates from the cuts that rules offer, such as contracting an edge of a tree."""

    def smaller(find: Callable[[], Cut | None]) -> Values | None:
        cut = find()
        return with_cut(bounds, values, cut) if cut else None

    return (partial(smaller, find) for rule in bounds.spec.rules for find in rule.cuts(values))


def without_characters(bounds: Bounds, values: Values) -> Iterator[Candidate]:
    for name in _strings(bounds):
        lows = bounds.column(values, name, LOW)
        for row, text in enumerate(values.columns[name]):
            for gone in windows(len(text or ""), len(text or "") - lows[row]):
                yield _with(bounds, values, name, {row: text[: gone.start] + text[gone.stop :]})


def with_simplest_values(bounds: Bounds, values: Values) -> Iterator[Candidate]:
    """Candidates with runs of numbers set nearest to zero, and then with all replaced by their
    ranks.
    """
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
        yield _with_replaced(bounds, values, names, {each: _half(each) for each in ranks})


def with_lower_values(bounds: Bounds, values: Values) -> Iterator[Candidate]:
    """Candidates with a number lowered: first together with all that equal it, and then alone."""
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
    letters = sorted({each for name in names for each in _plainest(bounds.spec.variables[name])})
    for old in sorted({each for n in names for text in values.columns[n] for each in text or ""}):
        for new in (each for each in letters[:3] if each < old):
            swapped = {n: [t and t.replace(old, new) for t in values.columns[n]] for n in names}
            yield partial(with_columns, bounds, values, swapped)
    for name in names:
        first = _plainest(bounds.spec.variables[name])[0]
        for row, text in enumerate(values.columns[name]):
            for part in windows(len(text or ""), len(text or "")):
                plain = text[: part.start] + first * len(part) + text[part.stop :]
                if plain != text:
                    yield _with(bounds, values, name, {row: plain})


CUTS = (without_items, cut_by_rules, without_characters)
PASSES = (
    *CUTS,
    with_fewer_extreme_items,
    with_simplest_values,
    with_earlier_letters,
    with_lower_values,
)


def _half(value: Any) -> int:
    """Half of a number, rounded towards zero, and exact at any size."""
    return int(value) // 2 if value >= 0 else -(int(-value) // 2)


def _simpler(value: Any) -> list[Any]:
    lower = [each if value > 0 else -each for each in lower_values(int(abs(value)))]
    rounded = [int(value), round(value, 1)] if isinstance(value, Decimal) else []
    return [*lower, *rounded, *([-value] if value < 0 else [])]


def _plainest(variable: Variable) -> list[str]:
    """The characters that a shrunk string prefers. Free text is easiest to read in letters."""
    letters = filter(str.islower, variable.characters) if variable.is_text else ()
    return sorted(letters) or sorted(variable.characters)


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
