"""Every valid input of a spec that has only a few."""

from collections.abc import Iterator, Sequence
from itertools import product
from random import Random
from typing import Any

from harness.spec.bounds import Bounds
from harness.spec.rules.rule import breaks
from harness.spec.rules.single_values import Member
from harness.spec.sampling.column import Column, RejectedError
from harness.spec.values import Values, no_values
from harness.spec.writing import ends_early

_MOST_CANDIDATES, _MOST_ROWS, _LONGEST_STRING = 5000, 100, 100


class TooManyError(Exception):
    """A spec has too many candidates for its valid inputs to be listed."""


def every_input(bounds: Bounds) -> Iterator[Values]:
    """Yield each input that meets the spec's rules. Raises TooManyError."""
    return _Enumeration(bounds).completions(no_values(bounds.spec), list(bounds.spec.variables))


class _Enumeration:
    def __init__(self, bounds: Bounds) -> None:
        self._bounds, self._spec = bounds, bounds.spec
        self._candidates_left = _MOST_CANDIDATES

    def completions(self, known: Values, names: list[str]) -> Iterator[Values]:
        """Each valid input that has the known values, whatever it has for the remaining names."""
        values = Values(self._spec, dict(known.columns), dict(known.sizes))
        if not names:
            has_rows = all(self._sized(values, scope) for scope in range(len(self._spec.scopes)))
            if has_rows and not ends_early(values, self._spec.layout):
                yield values
            return
        name, *later = names
        if not self._sized(values, scope := self._spec.scope_of(name)):
            return
        values.columns[name] = [None] * sum(values.sizes[scope])
        column = Column(self._bounds, values, name, Random(0))
        try:
            present = {row for group in column.groups for row in group.rows}
        except RejectedError:
            return
        rows = range(len(column.cells))
        for cells in product(
            *(_choices(column, row) if row in present else [None] for row in rows)
        ):
            self._candidates_left -= 1
            if self._candidates_left < 0:
                raise TooManyError
            values.columns[name] = list(cells)
            if not any(breaks(values, column.demands.due)):
                yield from self.completions(values, later)

    def _sized(self, values: Values, scope: int) -> bool:
        """Give the scope its rows. False if a count is below 0."""
        for each in self._spec.path(scope)[1:]:
            values.sizes[each] = values.counts(each)
            if min(values.sizes[each], default=0) < 0:
                return False
            if sum(values.sizes[each]) > _MOST_ROWS:
                raise TooManyError
        return True


def _choices(column: Column, row: int) -> Sequence[Any]:
    """The values that a row's limits allow, or the members of its set."""
    for rule in column.demands.value_rules:
        if isinstance(rule, Member) and rule.arguments[0] == column.name:
            return list(dict.fromkeys(rule.constants))
    low, high, characters = column.lows[row], column.highs[row], column.variable.characters
    if high - low > _MOST_CANDIDATES or column.variable.has_any_characters:
        raise TooManyError
    if not characters:
        numbers = range(low, high + 1)
        return numbers if column.scale == 1 else [column.made(row, each) for each in numbers]
    if high > _LONGEST_STRING or len(characters) ** high > _MOST_CANDIDATES:
        raise TooManyError
    lengths = range(low, high + 1)
    return ["".join(each) for length in lengths for each in product(characters, repeat=length)]
