"""Comparisons of a whole array's sum, or of a count of its rows or characters."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from harness.spec.model import TOTALS, Call, Spec, Word, arguments_of
from harness.spec.rules.conditions import Condition

if TYPE_CHECKING:
    from harness.spec.model import Expr


def term_of(total: Expr) -> Expr:
    """The expression that a total adds up, under all its levels of `sum`."""
    is_total = isinstance(total, Call) and total.function in TOTALS
    return term_of(total.arguments[0]) if is_total and isinstance(total, Call) else total


@dataclass(frozen=True)
class Total(Condition):
    """A comparison of a total with a target."""

    side: int = 0
    """The index of the argument that is the total: 0 or 1."""

    @property
    def total(self) -> Expr:
        return self.arguments[self.side]

    @property
    def term(self) -> Expr:
        return term_of(self.total)


@dataclass(frozen=True)
class Sum(Total):
    """A rule on a sum, such as `sum(a + b) = m` or `total(len(s)) <= 10^5`."""


@dataclass(frozen=True)
class RowCount(Total):
    """A rule on the number of rows that meet a condition, such as `count(t = 2) <= 10`."""

    def inequalities(self, spec: Spec) -> Iterator[tuple[Expr, Expr]]:
        yield from super().inequalities(spec)
        is_floor = self.side == 1 or self.test == "="
        if is_floor and arguments_of("count", self.total):
            yield self.arguments[1 - self.side], spec.scopes[spec.scope_of(self.term)].count


@dataclass(frozen=True)
class CharacterCount(Total):
    """A rule on how often characters occur in a string or a grid, such as `count(row, "S") = 1`."""

    @property
    def characters(self) -> str:
        word = arguments_of("occurrences", self.term)[1]
        return word.text if isinstance(word, Word) else ""
