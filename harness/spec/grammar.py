"""The grammar of one line of a spec. Nothing in a spec is ever evaluated as Python."""

import re
from collections.abc import Container, Iterator
from decimal import Decimal
from functools import cache
from itertools import pairwise, product
from typing import TYPE_CHECKING, Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedInput, v_args

from harness.spec.model import Call, Item, SpecError, Word, call, names_in, substituted
from harness.spec.operations import MOST_DIGITS

if TYPE_CHECKING:
    from harness.spec.model import Expr

_NUMBER, _NAME = r"[0-9][0-9_]*(?:\.[0-9]+)?(?:[eE]-?[0-9]{1,4})?", r"[^\W\d]\w*"
_GRAMMAR = rf"""
layout: "repeat" "until" WORD ":"  -> until
      | "repeat" "until" "end" ":" -> until
      | "repeat" sum [index] ":"   -> repeat
      | "⊨" sum [index] ":"        -> cases
      | "either" ":"               -> either
      | "where" ":"?               -> where
      | item+                      -> line
item: WORD | NAME | NAME "[" sum "]" [index]
index: "≔" NAME

?rule: condition | "⊢" condition ":" rule -> implication
     | "∀" NAME "∈" sum ".." sum ":" rule -> for_each
?condition: conjunction | condition "\u2228" conjunction -> disjunction
?conjunction: negation | conjunction "∧" negation -> conjunction
?negation: chain | "¬" negation -> negation
chain: terms (COMPARISON terms)*
     | terms "∈" "{{" terms "}}"     -> membership
     | terms "¬" "∈" "{{" terms "}}" -> exclusion
terms: joined ("," joined)*
?joined: sum ("++" sum)*
?sum: product | sum ADD product -> binary
?product: signed | product MULTIPLY signed -> binary
?signed: power | ADD signed -> sign
?power: atom | atom POWER signed -> binary
?atom: NUMBER -> number | NAME -> name | WORD -> word | NAME ("[" sum "]")+ -> indexed
     | NAME "(" condition ")" -> call | "(" rule ")" -> brackets

COMPARISON: /<=|>=|!=|==|[<>=≤≥≠]/
ADD: /[-\u2212]|\+(?!\+)/
MULTIPLY: /[*\/%×·\u22c5]/
POWER: "^"
NUMBER: /{_NUMBER}/
NAME: /{_NAME}/
WORD: /"[^"]*"/
%ignore /\s+/
%ignore /#.*/
"""
_SPELLINGS = {"≤": "<=", "≥": ">=", "≠": "!=", "==": "=", "\u2212": "-"}
_SPELLINGS |= dict.fromkeys("×·\u22c5", "*")
_KEYWORDS = {"if": "⊢", "or": "\u2228", "and": "∧", "not": "¬", "in": "∈", "for": "∀"}
"""The symbol that replaces each keyword before parsing, unless the spec declares such a name."""
_TOKEN = re.compile(rf'"[^"]*"|(?P<number>{_NUMBER})|(?P<name>{_NAME})|.')
_ALWAYS_FUNCTIONS = {"min", "max", "abs", "len", "sum", "index", "chars", "real", "sorted"}
_ALWAYS_FUNCTIONS |= {"increasing", "distinct", "permutation", "tree", "connected", "simple"}
_ALWAYS_FUNCTIONS |= {"acyclic", "reachable", "matches"}
_FUNCTIONS_UNLESS_DECLARED = {"gcd", "prev", "total", "count", "prime", "brackets", "text"}
_FUNCTIONS_UNLESS_DECLARED |= {"any", "xor", "occurrences", "running", "degree", "depth"}
_FUNCTIONS_UNLESS_DECLARED |= {"bipartite", "symmetric", "convex", "no_three_collinear"}
_CASES = re.compile(r"^(\s*)cases(?= .*:$)")
_AS = re.compile(rf"(?:(?<=\]) +| +(?=as +{_NAME} *:$))as(?= +{_NAME})")
_ADVICE = {
    "layout": 'A layout line is like: n a[n] "ADD", or repeat n: (with the colon). '
    "Rules go below a line that says where.",
    "rule": "A rule is like 1 <= n <= 2e5, abs(a) <= 9 or sorted(a); a is each value.",
}


class Counted(NamedTuple):
    """The length of an array or a block, with the name that `as` gives to a position in it."""

    length: "Expr"
    position: str | None


@v_args(inline=True)
class _ToValues(Transformer[Token, Any]):
    def until(self, word: str = '""') -> tuple[str, Any]:
        return "until", tuple(word[1:-1].split())

    def repeat(self, count: "Expr", index: str | None) -> tuple[str, Any]:
        return "repeat", Counted(count, index)

    def cases(self, count: "Expr", index: str | None) -> tuple[str, Any]:
        return "cases", Counted(count, index)

    def index(self, name: Token) -> str:
        return str(name)

    def either(self) -> tuple[str, Any]:
        return "either", None

    def where(self) -> tuple[str, Any]:
        return "where", None

    def line(self, *items: Any) -> tuple[str, Any]:
        return "line", [each for item in items for each in item]

    def item(
        self, token: Token, count: "Expr | None" = None, index: str | None = None
    ) -> list[tuple[Item, Counted | None]]:
        if token.type == "WORD":
            return [(Item(word, is_word=True), None) for word in token[1:-1].split()]
        return [(Item(str(token)), None if count is None else Counted(count, index))]

    def for_each(self, name: Token, first: "Expr", last: "Expr", body: "Expr") -> "Expr":
        index = Call("bound", (Word(str(name)),))
        return Call("for", (index, first, last, substituted(body, {str(name): index})))

    def joined(self, *parts: "Expr") -> "Expr":
        return Call("++", parts)

    def implication(self, premise: "Expr", conclusion: "Expr") -> "Expr":
        return Call("if", (premise, conclusion))

    def disjunction(self, *parts: "Expr") -> "Expr":
        return Call("or", parts)

    def conjunction(self, *parts: "Expr") -> "Expr":
        return Call("and", parts)

    def negation(self, condition: "Expr") -> "Expr":
        return Call("not", (condition,))

    def chain(self, *parts: Any) -> "Expr":
        if not parts[1:]:
            return _joined("list", parts[0])
        tests = [_SPELLINGS.get(each, str(each)) for each in parts[1::2]]
        return _joined("and", tuple(_comparisons(list(parts[::2]), tests)))

    def membership(self, items: "tuple[Expr, ...]", members: "tuple[Expr, ...]") -> "Expr":
        return _joined("and", tuple(Call("in", (item, *members)) for item in items))

    def exclusion(self, items: "tuple[Expr, ...]", members: "tuple[Expr, ...]") -> "Expr":
        return _joined("and", tuple(self.negation(Call("in", (e, *members))) for e in items))

    def terms(self, *terms: "Expr") -> "tuple[Expr, ...]":
        return terms

    def binary(self, left: "Expr", operator: str, right: "Expr") -> "Expr":
        return call(_SPELLINGS.get(operator, str(operator)), left, right)

    def sign(self, operator: str, operand: "Expr") -> "Expr":
        return self.binary(0, operator, operand)

    def call(self, function: Token, inside: "Expr") -> "Expr":
        if function not in (*_ALWAYS_FUNCTIONS, *_FUNCTIONS_UNLESS_DECLARED):
            known = "min, max, abs, gcd, len, sum, total, count, index, prev"
            raise SpecError(f"{function} is none of {known}, and is not in the layout")
        is_list = isinstance(inside, Call) and inside.function == "list"
        return call(str(function), *(getattr(inside, "arguments", ()) if is_list else [inside]))

    def brackets(self, inside: "Expr") -> "Expr":
        if isinstance(inside, Call) and inside.function == "list":
            return Call("tuple", inside.arguments)
        return inside

    def indexed(self, name: str, *places: "Expr") -> "Expr":
        return Call("indexed", (str(name), *places))

    def number(self, token: Token) -> "Expr":
        if token[0] == "0" and token[1:2].isdigit():
            raise SpecError("write a large number as 200000, 200_000 or 2*10^5", None, token.column)
        if len(token) > MOST_DIGITS:
            raise SpecError(f"a number has at most {MOST_DIGITS:,} digits", None, token.column)
        number = Decimal(token.replace("_", ""))
        return int(number) if number == int(number) else number

    def name(self, token: str) -> "Expr":
        return str(token)

    def word(self, token: str) -> "Expr":
        return Word(token[1:-1])


def _joined(function: str, parts: "tuple[Expr, ...]") -> "Expr":
    return Call(function, parts) if parts[1:] else parts[0]


def _comparisons(sides: "list[tuple[Expr, ...]]", tests: list[str]) -> Iterator[Call]:
    for place, (first, *rest) in enumerate(sides[1:-1], 1):
        # With a number beside it, a comma parts two rules, as in 1 <= n <= 9, 1 <= m <= 9.
        if rest and not (any(names_in(first)) and any(names_in(rest[0]))):
            yield from _comparisons([*sides[:place], (first,)], tests[:place])
            yield from _comparisons([tuple(rest), *sides[place + 1 :]], tests[place:])
            return
    for test, pair in zip(tests, pairwise(sides), strict=True):
        for left, right in product(*pair):
            yield Call(test.replace(">", "<"), (right, left) if test[0] == ">" else (left, right))


def parsed_line(text: str, kind: str, declared: Container[str]) -> Any:
    """Parse one line of a spec, as a "layout" line or as a "rule", which is one expression."""
    if kind == "layout":  # Each symbol takes as many columns as its word.
        text = _CASES.sub(r"\1⊨    ", text)
        text = _AS.sub(lambda found: "≔".rjust(len(found[0])), text)
    spelt, columns = _spelt_out(text, kind, declared)
    try:
        return _parser().parse(spelt, kind)
    except UnexpectedInput as error:
        is_complete = isinstance(error, UnexpectedCharacters) or bool(vars(error).get("token"))
        column = columns[error.column - 1] if is_complete else None
        found = _TOKEN.match(text, column) if column is not None else None
        what = f"{found[0]!r} is not expected here" if found else "the line is not complete"
        raise SpecError(f"{what}. {_ADVICE[kind]}", None, found and found.start() + 1) from None


def _spelt_out(text: str, kind: str, declared: Container[str]) -> tuple[str, list[int]]:
    """The line with a * for each implicit product, and the place in `text` of each character."""
    spelt, columns, is_after_factor = [], [], False
    for token in _TOKEN.finditer(text):
        word, is_name = token[0], bool(token["name"])
        if kind == "rule" and word not in declared:
            word = _KEYWORDS.get(word, word)
            is_name = is_name and word == token[0]
        if is_after_factor and (is_name or word == "("):
            word = f"*{word}"
        spelt.append(word)
        columns += [token.start()] * len(word)
        # In the layout, an array's length may use a name that its own line declares.
        is_value = token[0] in declared or (
            kind == "layout" and text.find("[", 0, token.start()) > 0
        )
        is_function = token[0] in _ALWAYS_FUNCTIONS or (
            token[0] in _FUNCTIONS_UNLESS_DECLARED and token[0] not in declared
        )
        is_closing = word == ")" or (word == "]" and kind == "rule")
        is_after_factor = (
            bool(token["number"]) or is_closing or (is_name and is_value and not is_function)
        )
    return "".join(spelt), columns


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start=["layout", "rule"], parser="lalr", transformer=_ToValues())
