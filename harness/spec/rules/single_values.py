"""Rules that say what each value is: one of a set, a prime, balanced brackets, or a match."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from harness.spec.model import Call, Spec, Word
from harness.spec.rules.conditions import Condition

if TYPE_CHECKING:
    from harness.spec.model import Expr
    from harness.spec.patterns import Pattern


@dataclass(frozen=True)
class ValueRule(Condition):
    """A rule whose first argument is a name, and whose others are constants."""

    @property
    def constants(self) -> list[Any]:
        return [each.text if isinstance(each, Word) else each for each in self.arguments[1:]]

    def lengths(self, least: int, most: int | None) -> Iterator[tuple[Expr, Expr]]:
        length = Call("len", self.arguments[:1])
        yield least, length
        if most is not None:
            yield length, most


@dataclass(frozen=True)
class Member(ValueRule):
    """The rule that a value is in a set, as in `t in {1, 2}` or `s in {"For", "Against"}`."""

    def inequalities(self, spec: Spec) -> Iterator[tuple[Expr, Expr]]:
        if spec.is_number(self.arguments[0]):
            return super().inequalities(spec)
        return self.lengths(min(map(len, self.constants)), max(map(len, self.constants)))


@dataclass(frozen=True)
class Prime(ValueRule):
    def inequalities(self, spec: Spec) -> Iterator[tuple[Expr, Expr]]:
        yield 2, self.arguments[0]


@dataclass(frozen=True)
class Brackets(ValueRule):
    def inequalities(self, spec: Spec) -> Iterator[tuple[Expr, Expr]]:
        return self.lengths(0 if spec.variables[self.names[0]].is_text else 2, None)


@dataclass(frozen=True)
class Matches(ValueRule):
    """The rule that a string matches a regular expression, as in `matches(s, "[a-z]+2023")`."""

    def inequalities(self, spec: Spec) -> Iterator[tuple[Expr, Expr]]:
        return self.lengths(self.pattern.shortest, self.pattern.longest)

    @property
    def pattern(self) -> Pattern:
        # The exported validator runs on Python 3.9, which lacks the parser that this uses.
        from harness.spec.patterns import parsed_pattern

        return parsed_pattern(*self.constants)
