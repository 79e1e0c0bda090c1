"""A parsed spec."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING

from harness.spec.aggregates import SUMMARIES
from harness.spec.operations import ARITHMETIC, MOST_DIGITS

if TYPE_CHECKING:
    from typing import TypeAlias

    from harness.spec.rules.rule import Rule

    Number: TypeAlias = int | Decimal
    Expr: TypeAlias = "Number | str | Word | Call"
    """An expression of a spec. A plain string in it is a name."""
    Block: TypeAlias = "tuple[Line | Either | Repeat, ...]"

ROOT = 0
"""The scope of the values that occur once."""
TOTALS = ("sum", "count")
_SOMETIMES_ABSENT = ("prev", "next", "element", "character", "least", "greatest")
_SPELLINGS = {"least": "min", "greatest": "max", "common divisor": "gcd", "row": ""}
_SPELLINGS |= {"occurrences": "count", "frequency": "occurrences", "tuple": ""}


@dataclass(frozen=True)
class Word:
    """A string literal in a spec."""

    text: str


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
    """The scope of this item's values if it is an array, and otherwise ROOT."""


@dataclass(frozen=True)
class Line:
    items: tuple[Item, ...]


@dataclass(frozen=True)
class Either:
    name: str
    """The name of the hidden variable that says which of the lines each row has."""
    lines: tuple[Line, ...]


@dataclass(frozen=True)
class Repeat:
    scope: int
    body: Block
    until: tuple[str, ...] | None = None
    """The words of the line that ends a `repeat until`. Empty means the end of the file."""
    has_cases: bool = False
    """True for a block of `cases`, whose rows are independent test cases."""


@dataclass(frozen=True)
class Scope:
    """An array or a `repeat` block: its count of rows, and the scope in which it lies.

    Blocks with one parent and one count share a scope. `repeat until` is counted by a hidden
    variable.
    """

    parent: int
    count: Expr


@dataclass(frozen=True)
class Variable:
    scope: int
    line: int
    """The line of the spec that declares this name."""
    characters: str = ""
    """The characters that a string may hold. Empty for a number."""
    decimals: int | None = None
    """The most digits after a real's point."""
    is_text: bool = False
    """True for a string that is a whole line."""
    has_any_characters: bool = False
    """True if `characters` only says what to generate, and any character is valid."""
    is_grid: bool = False
    """True where the values of one array or `repeat` are the rows of a grid."""
    either: str = ""
    options: int = 0
    """A bit for each line of its `either` that has this name. In other rows its value is None."""


@dataclass(frozen=True)
class Spec:
    name: str
    layout: Block
    scopes: Sequence[Scope]
    variables: dict[str, Variable]
    """Each name's variable, in the order of the declarations."""
    rules: tuple[Rule, ...] = ()
    assumptions: tuple[str, ...] = ()
    """Sentences that an input must also meet, and that nothing checks."""

    from_samples: tuple[Expr, ...] = ()
    """The names, and lengths of strings, whose ranges are only those that the samples have."""

    indices: dict[str, int] = field(default_factory=dict)
    """The scope whose position each name from an `as` stands for."""

    @cached_property
    def positions(self) -> dict[str, int]:
        """The place of each name in the order of the declarations."""
        return {name: place for place, name in enumerate(self.variables)}

    @cached_property
    def case_count(self) -> str | None:
        """The count with which an input begins, if it counts `cases` or blocks of several lines."""
        if len(self.layout) != 2:
            return None
        first, block = self.layout
        if not (isinstance(first, Line) and isinstance(block, Repeat)) or len(first.items) != 1:
            return None
        name = first.items[0].text
        are_cases = block.has_cases or len(block.body) > 1
        return name if are_cases and self.scopes[block.scope].count == name else None

    @cached_property
    def cases(self) -> Repeat | None:
        """The block of `cases`, if an input is only their count and that block."""
        block = self.layout[-1] if self.case_count else None
        return block if isinstance(block, Repeat) and block.has_cases else None

    def path(self, scope: int) -> list[int]:
        """The scopes from the root down to this one."""
        if scope not in self._paths:
            self._paths[scope] = [*self.path(self.scopes[scope].parent), scope]
        return self._paths[scope]

    @cached_property
    def _paths(self) -> dict[int, list[int]]:
        return {ROOT: [ROOT]}

    def scopes_of(self, expr: Expr) -> list[int]:
        """The scopes of the values in an expression. A total belongs to the scope
        around its terms.
        """
        if isinstance(expr, str):
            return [self.variables[expr].scope]
        if not isinstance(expr, Call):
            return [ROOT]
        if expr.function == "position":
            return [int(str(expr.arguments[0]))]
        if expr.function in SUMMARIES:
            return [self.scopes[self.scope_of(*expr.arguments)].parent]
        if expr.function in (*TOTALS, "element"):
            around = self.scopes[self.scope_of(expr.arguments[0])].parent
            return [around, *(s for each in expr.arguments[1:] for s in self.scopes_of(each))]
        return [scope for each in expr.arguments for scope in self.scopes_of(each)]

    def scope_of(self, *exprs: Expr) -> int:
        """The index of the innermost array or `repeat` whose names these expressions use."""
        if (scope := self._deepest.get(exprs)) is None:
            scope = self._deepest[exprs] = max(s for each in exprs for s in self.scopes_of(each))
        return scope

    @cached_property
    def _deepest(self) -> dict[tuple[Expr, ...], int]:
        return {}

    def may_be_absent(self, *exprs: Expr) -> bool:
        """True if some row may have no value, as the first has none for `prev(a)`."""
        if (found := self._absences.get(exprs)) is None:
            found = any(self.variables[name].either for name in names_in(*exprs))
            found = self._absences[exprs] = found or any(calls(_SOMETIMES_ABSENT, e) for e in exprs)
        return found

    @cached_property
    def _absences(self) -> dict[tuple[Expr, ...], bool]:
        return {}

    def is_number(self, expr: Expr) -> bool:
        if isinstance(expr, str):
            return not self.variables[expr].characters
        if isinstance(expr, Call) and expr.function in ("prev", "next", "element"):
            return self.is_number(expr.arguments[0])
        if isinstance(expr, Call):
            return expr.function not in ("character", "tuple")
        return not isinstance(expr, Word)

    def step(self, *exprs: Expr) -> Number:
        """The smallest difference between two values of these expressions: 1, or a real's last
        digit.
        """
        decimals = max((self.variables[name].decimals or 0 for name in names_in(*exprs)), default=0)
        return Decimal(1).scaleb(-decimals) if decimals else 1


def names_in(*exprs: Expr) -> Iterator[str]:
    for expr in exprs:
        if isinstance(expr, str):
            yield expr
        elif isinstance(expr, Call):
            yield from names_in(*expr.arguments)


def calls(functions: tuple[str, ...], expr: Expr) -> bool:
    return isinstance(expr, Call) and (
        expr.function in functions or any(calls(functions, each) for each in expr.arguments)
    )


def arguments_of(function: str, expr: Expr) -> tuple[Expr, ...]:
    """The arguments of a call to this function. Any other expression has none."""
    return expr.arguments if isinstance(expr, Call) and expr.function == function else ()


def operands(function: str, expr: Expr) -> list[Expr]:
    """The parts that a function joins, flattened: a, b and c for `+` in a + b + c."""
    parts = [each for part in arguments_of(function, expr) for each in operands(function, part)]
    return parts or [expr]


def substituted(expr: Expr, changes: dict[Expr, Expr]) -> Expr:
    if expr in changes or not isinstance(expr, Call):
        return changes.get(expr, expr)
    return Call(expr.function, tuple(substituted(each, changes) for each in expr.arguments))


def is_hidden(name: str) -> bool:
    return name.startswith("#")


def written(expr: Expr, is_inner: bool = False) -> str:
    """An expression as text, in the syntax of a spec."""
    if not isinstance(expr, Call):
        return f'"{expr.text}"' if isinstance(expr, Word) else f"{expr!s:.60}"
    function, first = expr.function, expr.arguments[0]
    parts = list(map(written, expr.arguments))
    if function in TOTALS and arguments_of("occurrences", first):
        return parts[0]
    if function == "sum" and arguments_of("sum", first):
        return f"total({parts[0].partition('(')[2]}"
    if function in ("element", "character"):
        return f"{parts[0]}[{parts[1]}]"
    if function in ("position", "bound"):
        return parts[-1].strip('"')
    if function in ("and", "or"):
        text = f" {function} ".join(parts)
    elif function[0].isalpha():
        return f"{_SPELLINGS.get(function, function)}({', '.join(parts)})"
    else:
        text = function.join(written(each, True) for each in expr.arguments)
    return f"({text})" if is_inner else text


class SpecError(Exception):
    """A mistake in a spec. The code that knows the line number fills it in."""

    def __init__(self, message: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(message)
        self.line, self.column = line, column


def call(function: str, *arguments: Expr) -> Expr:
    """A Call expression, or its result where it is arithmetic on constants."""
    if function in ARITHMETIC and all(isinstance(each, (int, Decimal)) for each in arguments):
        try:
            result: Expr = ARITHMETIC[function](*arguments)
        except TypeError:
            return Call(function, arguments)
        except ArithmeticError:
            raise SpecError(
                f"this divides by 0, or is too large a power: the limit is 10^{MOST_DIGITS - 1}, "
                "and matches can describe a longer number. For 10^-9 write 1e-9"
            ) from None
        return result
    return Call(function, arguments)
