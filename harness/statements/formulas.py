"""Parsing a statement's formula, whole or not at all, into chains of comparisons.

A term is a spec's syntax tree, whose names are still the statement's own, such as `A[i+1]`.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from lark import Lark, LarkError, Token, Transformer, v_args

from harness.spec.model import Call, Word, names_in
from harness.statements.facts import NotUnderstoodError
from harness.statements.layout import NAME, generic, without_lists
from harness.statements.tex import RELATION, split_outside_brackets, without_remark

if TYPE_CHECKING:
    from harness.spec.model import Expr

DOTS = Word("…")

_GRAMMAR = rf"""
start: side (RELATION side)*
side: item ("," item)*
?item: sum | "…" -> dots
?sum: summand | sum ADD summand -> binary
?summand: product | SIGMA product -> sigma
?product: signed | product MULTIPLY signed -> binary | product power -> juxtaposed
?signed: power | ADD signed -> sign
?power: atom | atom "^" signed -> raised
?atom: NUMBER -> number | NAME -> name | QUOTED -> quoted
     | "(" side ")" -> brackets | "{{" side "}}" -> set | "[" side "]" -> interval
     | FUNCTION ("(" side ")" | "{{" side "}}") -> call
RELATION: /{RELATION}/
ADD: /[-+]/
MULTIPLY.2: /[*\/%]|mod(?![a-z\[])/
FUNCTION.2: /(?:min|max|gcd|abs|floor|ceil)(?= *[({{])/
SIGMA.2: /(?:Σ(?:\[[^\]]*\])?(?:\^(?:\([^)]*\)|\d+|[A-Za-z]))? ?)+/
NUMBER: /[0-9]{{1,1000}}(?:\.[0-9]+)?(?:e[0-9]{{1,3}})?/
NAME: /{NAME}/
QUOTED: /«[^»"]*»/
%ignore " "
"""
_LONG_SUM = re.compile(
    r"(?P<first>\|?[A-Za-z]+\[[^+ ]*)\+(?:[^… ]*\+)?…\+\S*?(?P<last>\|?[A-Za-z]+\[[^|+ ]*\]\|?)(?="
    r" |$)"
)
_BARS = re.compile(r"\|([^|<>=]+)\|")
_CONGRUENCE = re.compile(r"(.+) ≡ (\d+) ?\(? ?mod ?(\w+)\)?")
_MOST_BRACKETS = 30


class Chain(NamedTuple):
    """Comparisons in a row, such as `1 <= u, v <= n`. Each side is a list of terms."""

    sides: "tuple[tuple[Expr, ...], ...]"
    relations: tuple[str, ...]


@v_args(inline=True)
class _ToTerms(Transformer[Token, Any]):
    def start(self, *parts: Any) -> Chain:
        return Chain(parts[::2], tuple(map(str, parts[1::2])))

    def side(self, *items: "Expr") -> "tuple[Expr, ...]":
        return items

    def dots(self) -> "Expr":
        return DOTS

    def binary(self, left: "Expr", sign: str, right: "Expr") -> "Expr":
        return Call("%" if sign == "mod" else str(sign), (left, right))

    def juxtaposed(self, left: "Expr", right: "Expr") -> "Expr":
        if not any(names_in(right)) and getattr(right, "function", "") != "^":
            raise NotUnderstoodError  # Two numbers side by side are no product.
        if not any(names_in(left, right)):
            raise NotUnderstoodError
        return Call("*", (left, right))

    def sigma(self, signs: str, term: "Expr") -> "Expr":
        return Call("sigma", (term, signs.count("Σ"), Word(str(signs))))

    def sign(self, sign: str, term: "Expr") -> "Expr":
        return Call("-", (0, term)) if sign == "-" else term

    def raised(self, base: "Expr", exponent: "Expr") -> "Expr":
        return Call("^", (base, exponent))

    def number(self, digits: str) -> "Expr":
        number = Decimal(digits)
        return int(number) if number == int(number) else number

    def name(self, name: str) -> "Expr":
        return str(name)

    def quoted(self, text: str) -> "Expr":
        return Word(text[1:-1])

    def brackets(self, items: "tuple[Expr, ...]") -> "Expr":
        return Call("tuple", items) if items[1:] else items[0]

    def set(self, items: "tuple[Expr, ...]") -> "Expr":
        return Call("set", items)

    def interval(self, items: "tuple[Expr, ...]") -> "Expr":
        return Call("interval", items)

    def call(self, function: str, items: "tuple[Expr, ...]") -> "Expr":
        return Call(str(function), items)


def terms_in(formula: str) -> "tuple[Expr, ...]":
    """The terms of a formula that compares nothing, such as `n, m`. Raises NotUnderstoodError."""
    chain = _parsed(formula)
    if chain.relations:
        raise NotUnderstoodError
    return chain.sides[0]


def chains_in(formula: str) -> list[Chain]:
    """A formula's chains, which semicolons, commas or brackets part. Raises NotUnderstoodError."""
    chains: list[Chain] = []
    for part in split_outside_brackets(formula, ";")[::2]:
        main, remark = without_remark(part)
        if found := _CONGRUENCE.fullmatch(main):
            main = f"({found[1]}) mod {found[3]} = {found[2]}"
        chains += _split(_parsed(main)) if main else ()
        if remark and not re.match(RELATION, remark):  # Such as (= 5*10^5).
            chains += chains_in(remark)
    if not all(chain.relations for chain in chains):
        raise NotUnderstoodError
    return chains


def _split(chain: Chain) -> Iterator[Chain]:
    """The chains that commas part, as in `1 <= n <= 9, 1 <= m <= 9` and not in `1 <= u, v <= n`."""
    sides, relations = chain
    for place, (last, *following) in enumerate(sides[1:-1], 1):
        if not following or DOTS in following:
            continue
        has_a_number = not (any(names_in(last)) and any(names_in(following[0])))
        is_an_equation = {"=", "!=", "∈"} & {*relations[place - 1 : place + 1]}
        is_repeated = any(following[-1] in side for side in (*sides[:place], (last,)))
        is_half = place == 1 and relations[0] not in ("=", "!=", "∈")
        if has_a_number or (not is_half and (is_an_equation or is_repeated)):
            yield Chain((*sides[:place], (last,)), relations[:place])
            yield from _split(Chain((tuple(following), *sides[place + 1 :]), relations[place:]))
            return
    yield chain


def _parsed(formula: str) -> Chain:
    if chain := _cached(formula):
        return chain
    raise NotUnderstoodError


@lru_cache(4096)
def _cached(formula: str) -> Chain | None:
    text = _LONG_SUM.sub(lambda found: f"Σ {generic(found['first'], found['last'])}", formula)
    text = _BARS.sub(r" abs(\1)", without_lists(re.sub(r", (?=<)", " ", text)))
    text = re.sub(r"(?<=\w)\[1 ?… ?\w\]", "[i]", text)
    text = re.sub(
        r"(?<=\]) ?…(?= (<=?|>=?) )", r" \1 …", re.sub(r"(<=?|>=?) …(?= ?\w)", r"\1 … \1 ", text)
    )
    if sum(map(text.count, "(^-+*")) > _MOST_BRACKETS * 4 or text.count("(") > _MOST_BRACKETS:
        return None
    try:
        chain: Any = _parser().parse(text)
    except (LarkError, NotUnderstoodError):
        return None
    return Chain(*chain)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=_ToTerms())
