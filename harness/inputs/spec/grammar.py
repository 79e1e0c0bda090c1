"""The grammar of one line of a spec. Nothing in a spec is ever evaluated as Python."""

from decimal import Decimal
from functools import cache
from typing import TYPE_CHECKING, Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedInput, v_args

from harness.inputs.spec.model import Call, Item
from harness.inputs.spec.values import OPERATIONS

if TYPE_CHECKING:
    from harness.inputs.spec.model import Expr

_GRAMMAR = r"""
layout: "repeat" "until" WORD ":"  -> until
      | "repeat" "until" "end" ":" -> until
      | "repeat" sum ":"           -> repeat
      | "either" ":"               -> either
      | "where" ":"?               -> where
      | item+                      -> line
item: WORD | NAME | NAME "[" sum "]"

rule: terms (COMPARISON terms)*
terms: sum ("," sum)*
?sum: product | sum ADD product -> binary
?product: signed | product MULTIPLY signed -> binary
?signed: power | ADD signed -> sign
?power: atom | atom POWER signed -> binary
?atom: NUMBER -> number | NAME -> name | WORD -> word | NAME "(" terms ")" -> call | "(" sum ")"

COMPARISON: /<=|>=|!=|==|[<>=≤≥≠]/
ADD: /[-+\u2212]/
MULTIPLY: /[*\/%×·\u22c5]/
POWER: "^"
NUMBER: /[0-9][0-9_]*(\.[0-9]+)?([eE]-?[0-9]{1,3})?/
NAME: /[^\W\d]\w*/
WORD: /"[^"]*"/
%ignore /\s+/
%ignore /#.*/
"""
_SPELLINGS = {"≤": "<=", "≥": ">=", "≠": "!=", "==": "=", "\u2212": "-"}
_SPELLINGS |= dict.fromkeys("×·\u22c5", "*")


class SpecError(Exception):
    """A mistake in the spec. Whoever knows the line adds it."""

    def __init__(self, message: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(message)
        self.line, self.column = line, column


def call(function: str, *arguments: "Expr") -> "Expr":
    """Worked out at once if its arguments are numbers."""
    if function in OPERATIONS and all(isinstance(each, int | Decimal) for each in arguments):
        try:
            result: Expr = OPERATIONS[function](*arguments)
        except TypeError:
            return Call(function, arguments)
        except ArithmeticError:
            raise SpecError(
                "this divides by 0, or is too large a power. For 10^-9 write 1e-9"
            ) from None
        return result
    return Call(function, arguments)


@v_args(inline=True)
class _ToValues(Transformer[Token, Any]):
    def until(self, word: str = '""') -> tuple[str, Any]:
        return "until", tuple(word[1:-1].split())

    def repeat(self, count: "Expr") -> tuple[str, Any]:
        return "repeat", count

    def either(self) -> tuple[str, Any]:
        return "either", None

    def where(self) -> tuple[str, Any]:
        return "where", None

    def line(self, *items: Any) -> tuple[str, Any]:
        return "line", [each for item in items for each in item]

    def item(self, token: Token, count: "Expr | None" = None) -> list[tuple[Item, "Expr | None"]]:
        if token.type == "WORD":
            return [(Item(word, is_word=True), None) for word in token[1:-1].split()]
        return [(Item(str(token)), count)]

    def rule(self, *parts: Any) -> tuple[Any, list[str]]:
        return parts[::2], [_SPELLINGS.get(each, str(each)) for each in parts[1::2]]

    def terms(self, *terms: "Expr") -> "tuple[Expr, ...]":
        return terms

    def binary(self, left: "Expr", operator: str, right: "Expr") -> "Expr":
        return call(_SPELLINGS.get(operator, str(operator)), left, right)

    def sign(self, operator: str, operand: "Expr") -> "Expr":
        return self.binary(0, operator, operand)

    def call(self, function: str, arguments: "tuple[Expr, ...]") -> "Expr":
        return call(str(function), *arguments)

    def number(self, token: Token) -> "Expr":
        if token[0] == "0" and token[1:2].isdigit():
            raise SpecError("write a large number as 200000, 200_000 or 2*10^5", None, token.column)
        number = Decimal(token.replace("_", ""))
        return int(number) if number == int(number) else number

    def name(self, token: str) -> "Expr":
        return str(token)

    def word(self, token: str) -> "Expr":
        return Call("word", (token[1:-1],))


def parsed_line(text: str, kind: str) -> Any:
    """`kind` is layout or rule."""
    try:
        return _parser().parse(text, kind)
    except UnexpectedInput as error:
        is_character = isinstance(error, UnexpectedCharacters)
        found = text[error.column - 1] if is_character else getattr(error, "token", "")
        advice = {
            "layout": 'A layout line is like: n a[n] "ADD", or repeat n: (with the colon). '
            "Rules go below a line that says where.",
            "rule": "A rule is like 1 <= n <= 2e5, abs(a) <= 9 or sorted(a); a is each value.",
        }[kind]
        what = f"{str(found)!r} is not expected here" if found else "the line is not complete"
        raise SpecError(f"{what}. {advice}", None, error.column if found else None) from None


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start=["layout", "rule"], parser="lalr", transformer=_ToValues())
