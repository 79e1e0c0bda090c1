"""The base class of a spec's rules."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from harness.spec.model import Spec, names_in
from harness.spec.values import Values

if TYPE_CHECKING:
    from harness.spec.cuts import Cut
    from harness.spec.model import Expr


class Break(NamedTuple):
    rule: Rule
    name: str
    row: int
    """The row of `name` whose value is to blame."""
    detail: str = ""


@dataclass(frozen=True)
class Rule:
    """One rule of a spec. A subclass must implement `breaks`; the other methods help to meet it."""

    test: str
    """A comparison's operator, or a name such as sorted."""
    arguments: tuple[Expr, ...]
    text: str
    line: int

    is_fitted_in_shrinking: ClassVar[bool] = True
    """False where so many smaller inputs meet the rule that shrinking can just drop the others."""

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(names_in(*self.arguments)))

    def breaks(self, values: Values) -> Iterator[Break]:
        raise NotImplementedError

    def inequalities(self, spec: Spec) -> Iterable[tuple[Expr, Expr]]:
        """The pairs (a, b) of expressions for which this rule implies a <= b."""
        return ()

    def sizes(self) -> Iterable[str]:
        """The names that this rule makes sizes although they count no rows, as n in
        `tree(n, u, v)`.
        """
        return ()

    def row_condition(self, spec: Spec, name: str) -> Expr | None:
        """The condition that this rule puts on each single value of a name, given all that came
        before.
        """
        return None

    def own_counts(self) -> Iterable[str]:
        """The names of counts that only this rule's `cuts` can lower."""
        return ()

    def cuts(self, values: Values) -> Iterator[Callable[[], Cut | None]]:
        """This rule's own ways to make an input smaller, each a function that gives a
        Cut or None.
        """
        return iter(())

    def spoilt_rows(
        self, before: Values, after: Values, cut: Cut, dropped: dict[int, set[int]]
    ) -> Iterable[tuple[int, int]]:
        """The scope and number of each row that must go, once a cut has renumbered the labels."""
        return ()


def breaks(values: Values, rules: Iterable[Rule]) -> Iterator[Break]:
    """The first break of each rule."""
    for rule in rules:
        try:
            if found := next(rule.breaks(values), None):
                yield found
        except ArithmeticError:
            yield Break(rule, rule.names[0], 0, "it divides by 0, or has too large a power")


def holds(values: Values) -> bool:
    return not any(breaks(values, values.spec.rules))
