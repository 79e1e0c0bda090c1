"""Tokens, numbers and amounts, such as "between 1 and N"."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from harness.spec.model import Call, Word
from harness.statements.clauses import ORDINAL
from harness.statements.context import Context
from harness.statements.facts import NotUnderstoodError
from harness.statements.formulas import DOTS, chains_in, terms_in
from harness.statements.grammar.parser import GRAMMAR, Found, Reading
from harness.statements.rules import compared
from harness.statements.sentences import NUMBER_WORDS
from harness.statements.terms import Term

if TYPE_CHECKING:
    from harness.spec.model import Expr

_WORDS = {"once": 1, "twice": 2, **{word: number for number, word in enumerate(NUMBER_WORDS)}}
_WORDS |= {"hundred": 100, "thousand": 1000, "million": 10**6}
_RELATIONS = {"most": "<=", "least": ">=", "less": "<", "smaller": "<", "fewer": "<", "below": "<"}
_RELATIONS |= {"shorter": "<", "greater": ">", "larger": ">", "more": ">", "bigger": ">"}


class Amount(NamedTuple):
    """Limits on a number, each a relation and the other side."""

    limits: "tuple[tuple[str, Expr], ...]"

    def on(self, expr: "Expr") -> list[Call]:
        return [compared(expr, relation, limit) for relation, limit in self.limits]


def _marked(name: str, mark: str) -> None:
    @GRAMMAR.scanner(name, mark)
    def scan(tokens: Sequence[str], start: int, context: Context) -> Iterator[Reading]:
        yield Reading(start + 1, 0, tokens[start][len(mark) : -1])


for _name, _mark in {"VALUE": "⟨", "FORMULA": "⟦", "QUOTED": "«", "NTH": f"{ORDINAL}⟨"}.items():
    _marked(_name, _mark)


@GRAMMAR.scanner("WORD")
def _word(tokens: Sequence[str], start: int, context: Context) -> Iterator[Reading]:
    if tokens[start][:1].isalpha():
        yield Reading(start + 1, 1, tokens[start])


GRAMMAR.wording("IS", "is/are/= | will/must/should be | is/are guaranteed to be")
GRAMMAR.wording("AND", "[,] and | ,")
GRAMMAR.wording("OR", "[,] or | ,")
GRAMMAR.wording("COMMA", "[,] and/or | , | ;")
GRAMMAR.wording("NO", "no | without | neither | [do/does/will] not contain/have [any]")


@GRAMMAR.rule("NUMBER", "$VALUE")
def _formula(found: Found, context: Context) -> "Expr":
    if isinstance(expr := context.term(found["value"]), Word):
        raise NotUnderstoodError
    return expr


@GRAMMAR.rule("LIMIT", "at word=(most/least) $QUOTED")
def _bound_in_quotes(found: Found, context: Context) -> Amount:
    if not re.fullmatch(r"[1-9]\d{1,17}", found["quoted"]):
        raise NotUnderstoodError
    return Amount(((_RELATIONS[found["word"]], int(found["quoted"])),))


@GRAMMAR.rule("NUMBER", f"[a/one] word=({'/'.join(_WORDS)})")
def _in_words(found: Found, context: Context) -> "Expr":
    if len(found.words) > 1 and _WORDS[found["word"]] < 100:
        raise NotUnderstoodError
    return _WORDS[found["word"]]


@GRAMMAR.rule(
    "LIMIT",
    "[lying/ranging] (between | from | in/into/within/to [the] range/interval [from/between/of]) "
    "low=NUMBER and/to/through high=NUMBER",
    "low=NUMBER to high=NUMBER",
)
def _range(found: Found, context: Context) -> Amount:
    return Amount(((">=", found["low"]), ("<=", found["high"])))


@GRAMMAR.rule("LIMIT", "(in/within/from [the] [range/interval/segment] [of]) $VALUE")
def _interval(found: Found, context: Context) -> Amount:
    match terms_in(found["value"].replace("…", ", …, ").replace(", ,", ",").replace(",,", ",")):
        case (Call("interval", (low, high) | (low, Word(), high)),):
            pass
        case (low, dots, high) if dots == DOTS:
            pass
        case _:
            raise NotUnderstoodError
    ends = [Term(each, context.names, context.view) for each in (low, high)]
    if any(each.indices or each.is_fraction for each in ends):
        raise NotUnderstoodError
    return Amount(((">=", ends[0].expr), ("<=", ends[1].expr)))


@GRAMMAR.rule(
    "LIMIT",
    "at word=(most/least) $NUMBER",
    "[strictly] word=(less/smaller/fewer/shorter/greater/larger/more/bigger) than $NUMBER",
)
def _bound(found: Found, context: Context) -> Amount:
    return Amount(((_RELATIONS[found["word"]], found["number"]),))


@GRAMMAR.rule("LIMIT", "$NUMBER or word=(more/less/fewer/greater)")
def _or_more(found: Found, context: Context) -> Amount:
    return Amount(((f"{_RELATIONS[found['word']]}=", found["number"]),))


@GRAMMAR.rule("LIMIT", "$FORMULA")
def _half_a_formula(found: Found, context: Context) -> Amount:
    match chains_in(f"0 {found['formula']}"):
        case [(((0,), (limit,)), ("<=" | "<" | ">=" | ">" as relation,))]:
            return Amount(((relation, Term(limit, context.names, context.view).expr),))
    raise NotUnderstoodError


@GRAMMAR.rule("LIMITS", "$LIMIT [[,] and/but [IS] $LIMIT]")
def _limits(found: Found, context: Context) -> Amount:
    return Amount(tuple(limit for each in found.all("limit") for limit in each.limits))


GRAMMAR.alias("AMOUNT", "it=LIMITS")


@GRAMMAR.rule("AMOUNT", "[exactly | [exactly] equal to | precisely] $NUMBER")
def _exactly(found: Found, context: Context) -> Amount:
    return Amount((("=", found["number"]),))
