"""Rules on all the values of an array: that they are in order, distinct, or a permutation."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, count, islice
from typing import TYPE_CHECKING, Any, ClassVar

from harness.spec.model import Call, Spec
from harness.spec.rules.rule import Break, Rule
from harness.spec.values import Values

if TYPE_CHECKING:
    from harness.spec.model import Expr


# ruff: noqa: B905

_OUT_OF_ORDER = {
    "sorted": operator.gt,
    "increasing": operator.ge,
    "not increasing": operator.lt,
    "decreasing": operator.le,
}


@dataclass(frozen=True)
class SequenceRule(Rule):
    """A rule on all the rows of one array or `repeat` together."""

    is_fitted_in_shrinking: ClassVar[bool] = False

    @property
    def fields(self) -> tuple[Expr, ...]:
        """The arguments that have a value in each row."""
        return self.arguments

    def faults(self, columns: list[Sequence[Any]], given: Any) -> Iterator[tuple[int, str]]:
        """The position and description of each fault in one group of rows."""
        raise NotImplementedError

    def given(self) -> Expr:
        """The extra value that `faults` is given for each array, such as the number of vertices."""
        return 0

    def breaks(self, values: Values) -> Iterator[Break]:
        spec = values.spec
        scope, name = spec.scope_of(*self.fields), self.names[-len(self.fields) :][0]
        whole = [
            values.columns[each] if isinstance(each, str) else values.column(each, scope)
            for each in self.fields
        ]
        givens = values.stream(self.given(), spec.scopes[scope].parent)
        for group, given in zip(values.groups(scope), givens):
            rows: Sequence[int] = group
            columns: list[Sequence[Any]] = [each[group.start : group.stop] for each in whole]
            if spec.may_be_absent(*self.fields):
                is_present = [None not in item for item in zip(*columns)]
                rows = list(compress(group, is_present))
                columns = [list(compress(each, is_present)) for each in columns]
            for index, detail in self.faults(columns, given):
                yield Break(self, name, rows[index] if rows else group.start - 1, detail)


def repeated(items: Sequence[Any]) -> Iterator[tuple[int, str]]:
    first: dict[Any, int] = {}
    for index, item in enumerate(items if len(set(items)) < len(items) else ()):
        if first.setdefault(item, index) != index:
            shown = " ".join(map(str, item)) if isinstance(item, tuple) else item
            yield index, f"{shown} occurs twice"


def outside(items: Sequence[int], most: int) -> Iterator[tuple[int, str]]:
    is_within = not items or (min(items) >= 1 and max(items) <= most)
    for index, item in enumerate(() if is_within else items):
        if not 1 <= item <= most:
            yield index, f"{item} is not from 1 to {most}"


@dataclass(frozen=True)
class Distinct(SequenceRule):
    """The rule `distinct(a)`, or `distinct(x, y)` for pairs."""

    def faults(self, columns: list[Sequence[Any]], given: Any) -> Iterator[tuple[int, str]]:
        return repeated(list(zip(*columns)) if columns[1:] else columns[0])


@dataclass(frozen=True)
class Ordered(SequenceRule):
    """The rules `sorted(a)` and `increasing(a)`, and comparisons such as `prev(r) < l`."""

    @property
    def is_strict(self) -> bool:
        return self.test in ("increasing", "decreasing")

    @property
    def is_falling(self) -> bool:
        return self.test in ("not increasing", "decreasing")

    def faults(self, columns: list[Sequence[Any]], given: Any) -> Iterator[tuple[int, str]]:
        before, after = columns[0], columns[-1]
        are_wrong = map(_OUT_OF_ORDER[self.test], before, islice(after, 1, None))
        for index in compress(count(1), are_wrong):
            yield index, f"{after[index]} follows {before[index - 1]}"

    def row_condition(self, spec: Spec, name: str) -> Expr | None:
        if not self.names[1:]:
            return None
        before, after = self.names
        pair: tuple[Expr, Expr] = Call("prev", (before,)), after
        if name == before:
            pair = before, Call("next", (after,))
        return Call("<" if self.is_strict else "<=", pair[::-1] if self.is_falling else pair)


@dataclass(frozen=True)
class Permutation(SequenceRule):
    """The rule `permutation(p)`: each number from 1 to the length of the array, once."""

    is_fitted_in_shrinking: ClassVar[bool] = True

    def faults(self, columns: list[Sequence[Any]], given: Any) -> Iterator[tuple[int, str]]:
        yield from outside(columns[0], len(columns[0]))
        yield from repeated(columns[0])

    def inequalities(self, spec: Spec) -> Iterator[tuple[Expr, Expr]]:
        yield 1, self.names[0]
        yield self.names[0], spec.scopes[spec.scope_of(*self.names)].count
