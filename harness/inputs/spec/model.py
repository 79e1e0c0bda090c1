"""A parsed spec."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import TypeAlias

    Number: TypeAlias = int | Decimal
    Expr: TypeAlias = "Number | str | Call"
    """A string is a name."""
    Block: TypeAlias = "tuple[Line | Either | Repeat, ...]"

ROOT = 0
"""The scope of the values that occur once."""


@dataclass(frozen=True)
class Call:
    """An operator or a function, with its arguments."""

    function: str
    arguments: tuple[Expr, ...]


@dataclass(frozen=True)
class Item:
    """One part of a line: a name or a fixed word."""

    text: str
    is_word: bool = False
    array: int = ROOT
    """The scope of its values, if it is an array."""


@dataclass(frozen=True)
class Line:
    items: tuple[Item, ...]


@dataclass(frozen=True)
class Either:
    name: str
    """Of the hidden variable that says which of the lines it is."""
    lines: tuple[Line, ...]


@dataclass(frozen=True)
class Repeat:
    scope: int
    body: Block
    until: tuple[str, ...] | None = None
    """The words of the line that ends it, or none for the end of the file."""


@dataclass(frozen=True)
class Scope:
    """The rows of an array or a `repeat`. Those of one parent and one count share a scope.

    `repeat until` is counted by a hidden variable.
    """

    parent: int
    count: Expr


@dataclass(frozen=True)
class Variable:
    scope: int
    line: int
    """Where the spec declares it."""
    characters: str = ""
    """For a string."""
    decimals: int | None = None
    """For a real."""
    either: str = ""
    options: int = 0
    """A bit for each line of that `either` which has it. In other rows its value is None."""


@dataclass(frozen=True)
class Rule:
    test: str
    """A comparison of two arguments, or a name such as sorted."""
    arguments: tuple[Expr, ...]
    text: str
    line: int


@dataclass(frozen=True)
class Spec:
    name: str
    layout: Block
    scopes: tuple[Scope, ...]
    variables: dict[str, Variable]
    """In the order of their declarations."""
    rules: tuple[Rule, ...] = ()

    def path(self, scope: int) -> list[int]:
        """The scopes from the root down to this one."""
        return [*self.path(self.scopes[scope].parent), scope] if scope else [ROOT]

    def scopes_of(self, expr: Expr) -> list[int]:
        """A total belongs to the scope around the values that it adds up."""
        if isinstance(expr, str):
            return [self.variables[expr].scope]
        if not isinstance(expr, Call):
            return [ROOT]
        if expr.function == "sum":
            return [self.scopes[self.scope_of(*expr.arguments)].parent]
        return [scope for each in expr.arguments for scope in self.scopes_of(each)]

    def scope_of(self, *exprs: Expr) -> int:
        """The deepest: they have a value for each of its rows."""
        return max(scope for expr in exprs for scope in self.scopes_of(expr))

    def may_be_absent(self, *exprs: Expr) -> bool:
        return any(self.variables[name].either for name in names_in(*exprs))

    def step(self, *exprs: Expr) -> Number:
        """The least by which two values can differ."""
        decimals = max((self.variables[name].decimals or 0 for name in names_in(*exprs)), default=0)
        return Decimal(1).scaleb(-decimals) if decimals else 1


def names_in(*exprs: Expr) -> Iterator[str]:
    for expr in exprs:
        if isinstance(expr, str):
            yield expr
        elif isinstance(expr, Call):
            yield from names_in(*expr.arguments)


def calls(function: str, expr: Expr) -> bool:
    return isinstance(expr, Call) and (
        expr.function == function or any(calls(function, each) for each in expr.arguments)
    )


def is_hidden(name: str) -> bool:
    return name.startswith("#")


def written(expr: Expr, is_inner: bool = False) -> str:
    if not isinstance(expr, Call):
        return str(expr)
    if expr.function.isalpha():
        return f"{expr.function}({', '.join(map(written, expr.arguments))})"
    text = expr.function.join(written(each, True) for each in expr.arguments)
    return f"({text})" if is_inner else text
