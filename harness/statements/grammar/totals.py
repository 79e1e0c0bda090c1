"""Sums, such as "the sum of n over all test cases", and counts of rows that meet a condition."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from harness.spec.model import Call, Word, arguments_of
from harness.statements.context import Context, Form, Subject
from harness.statements.facts import Claim, NotUnderstoodError
from harness.statements.grammar.amounts import Amount
from harness.statements.grammar.parser import GRAMMAR, Found
from harness.statements.rules import joined

if TYPE_CHECKING:
    from harness.spec.model import Expr

_ORDINALS = ("first", "second", "third", "fourth", "fifth")
_AT_LEAST_ONE = Amount(((">=", 1),))

GRAMMAR.wording(
    "OVER",
    "over/across/in/for/among/amongst/on/from/of/within/through/between/throughout "
    "[all/each/every/a/one] [of] [the] [single/given] [VALUE] [input/given] "
    "(test/tests/case~/queries/set~/file~/input~ | test case~/file | input data)",
)


@GRAMMAR.rule(
    "SUMMANDS",
    "[the] [total] sum~/total [value~] [of] [[all] [the] value~ [of]] $SUBJECT",
    "[the] [total] sum~ over all $SUBJECT",
)
def _sum_of(found: Found, context: Context) -> "list[Expr]":
    subject: Subject = found["subject"]
    if subject.form is Form.CHARACTERS or (
        subject.terms[1:] and not re.search("⟨", "".join(found.words))
    ):
        raise NotUnderstoodError
    return [Call("len", (e,)) if context.entities.is_string(e) else e for e in subject.terms]


@GRAMMAR.rule("RULES", "$CONDITION [,] OVER+")
def _formula_over_all(found: Found, context: Context) -> list[Call]:
    """A formula with Σ, and words that say over what it adds."""
    sums = [
        each for rule in found["condition"] for each in rule.arguments if arguments_of("sum", each)
    ]
    if not sums or not {"all", "input"} & {*found.words}:
        raise NotUnderstoodError
    totals: dict[Expr, Expr] = {each: Call("total", arguments_of("sum", each)) for each in sums}
    return [
        Call(e.function, tuple(totals.get(a, a) for a in e.arguments)) for e in found["condition"]
    ]


@GRAMMAR.rule("SUMMANDS", "$VALUE")
def _sigma(found: Found, context: Context) -> "list[Expr]":
    match context.term(found["value"]):
        case Call("sum", (term,)):
            return [term]
    raise NotUnderstoodError


@GRAMMAR.rule("SUMMANDS", "their [total] sum")
def _their_sum(found: Found, context: Context) -> "list[Expr]":
    match list(filter(context.entities.has_many, context.topic)):
        case [name]:
            return [name]
    raise NotUnderstoodError


@GRAMMAR.rule(
    "SUMMANDS",
    "[the] (total/summary/combined length~/size~ | [total] sum of [all] [the] length~/size~) "
    "[of $SUBJECT] [combined]",
    "[the] [total] sum of [all] [the] string lengths [VALUE | of $SUBJECT]",
    "their total length",
    "[the] total number of characters/letters [in $SUBJECT]",
)
def _total_length(found: Found, context: Context) -> "list[Expr]":
    strings = [each for each in context.names.fields if context.entities.is_string(each)]
    names = found["subject"].names if found["subject"] else strings
    if "⟨" not in "".join(found.words) and {*names} <= {*strings}:
        names = strings
    entities = context.entities
    terms = [Call("len", (e,)) if entities.is_string(e) else entities.count_of(e) for e in names]
    if not terms or len({context.samples.spec.scope_of(each) for each in terms}) > 1:
        raise NotUnderstoodError
    whole = terms[0]
    for each in dict.fromkeys(terms[1:]):
        whole = Call("+", (whole, each)) if each != terms[0] else whole
    return [whole]


@GRAMMAR.rule(
    "SUMMANDS",
    "[the] (total number/amount/count | sum of [the] number~) of [all] [the] $WORD [in THE NOUN]",
)
def _total_number(found: Found, context: Context) -> "list[Expr]":
    entities, noun = context.entities, found["word"]
    if name := entities.counter_of(noun) or entities.counts_of(noun):
        return [name]
    sizes = [
        e
        for e in context.names.fields
        if context.names.is_a_count(e) and context.entities.scope_of(e)
    ]
    if found["word"] in ("cells", "squares", "elements") and len(sizes) == 2:
        return [Call("*", tuple(sizes))]
    raise NotUnderstoodError


@GRAMMAR.rule(
    "RULES",
    "[OVER [,]] [both/neither] $SUMMANDS [,] [EVERY INDEX] OVER* "
    "((AND | [,] nor | [,] as well as) $SUMMANDS "
    "OVER*)* [,] [both/each/also] "
    "(IS [also] $AMOUNT | equals/equal [to] $AMOUNT | $LIMITS | more=(exceeds/exceed) $AMOUNT) "
    "[characters | and second=NUMBER] [,] OVER*",
)
def _sum(found: Found, context: Context) -> Iterator[Call]:
    amount: Amount = found["amount"] or found["limits"]
    if bool(found["more"]) != ("neither" in found.words):
        raise NotUnderstoodError
    if found["more"]:
        amount = Amount((("<=", amount.limits[0][1]),))
    words = " ".join(found.words)
    is_over_all = re.search(
        r"\b(?:tests|cases|input|file|queries|sets|all test|test(?! case))\b", words
    )
    terms = [each for some in found.all("summands") for each in some]
    amounts = [amount] * len(terms)
    if found["second"] is not None:  # "The sums of n and m are at most 5 and 7."
        if len(terms) != 2:
            raise NotUnderstoodError
        amounts[1] = Amount(((amount.limits[0][0], found["second"]),))
    for term, own in zip(terms, amounts, strict=True):
        yield from own.on(Call("total" if is_over_all else "sum", (term,)))


@GRAMMAR.rule("RULES", "$SUMMANDS IS [always] $COMPLEMENT")
def _sum_that_is(found: Found, context: Context) -> list[Claim]:
    """A clause such as "the sum of the values is even", on the values of one test case."""
    terms = found["summands"]
    is_a_remainder = {"even", "odd", "divisible", "multiple"} & {*found.words}
    if not is_a_remainder or len(terms) != 1 or not isinstance(terms[0], str):
        raise NotUnderstoodError
    if context.entities.depth_of(terms[0]) != 1:
        raise NotUnderstoodError
    return list(found["complement"](Subject((Call("sum", (terms[0],)),))))


@GRAMMAR.rule(
    "RULES",
    "there IS/exist~ [$AMOUNT | a/an/some] [such] [index/integer/pair~] VALUE [,] "
    "(such that | that | with | for which | where | satisfying) $CONDITION",
    "$CONDITION for (some | $AMOUNT) VALUE",
)
def _some_row(found: Found, context: Context) -> list[Call]:
    return (found["amount"] or _AT_LEAST_ONE).on(
        Call("count", (joined("and", found["condition"]),))
    )


@GRAMMAR.rule(
    "RULES",
    "$AMOUNT of $SUBJECT $PREDICATE",
    "there IS/exist~ $AMOUNT VALUE such that $SUBJECT $PREDICATE",
)
def _so_many_of(found: Found, context: Context) -> list[Call]:
    subject, amount = found["subject"], found["amount"]
    rules = [each for each in found["predicate"](subject) if isinstance(each, Call)]
    match rules:
        case [Call("chars", (name, Word() as marks))] if subject.form is Form.CHARACTERS:
            return list(amount.on(Call("count", (name, marks))))
    if subject.terms[1:] and amount == _AT_LEAST_ONE:
        choices = [list(found["predicate"](Subject((each,)))) for each in subject.terms]
        return (
            [joined("or", [joined("and", each) for each in choices if each])]
            if all(choices)
            else []
        )
    if subject.terms[1:] or not rules:
        raise NotUnderstoodError
    return list(amount.on(Call("count", (joined("and", rules),))))


GRAMMAR.wording("QUERY", "query/queries/event~/operation~/request~")


@GRAMMAR.rule(
    "RULES",
    "[there IS/exist~ | THE input contains] [always] (at least one | a) "
    "(QUERY [IS] of/with/in/has $TYPE | $TYPE QUERY) [IN_INPUT | IN_CASE]",
)
def _some_query(found: Found, context: Context) -> list[Call]:
    if found["type"] in context.names.options:
        return _AT_LEAST_ONE.on(Call("count", (Word(found["type"]),)))
    kinds = [
        e
        for e in context.names.fields
        if e.lower() in ("t", "type", "op", "tp") and context.entities.has_many(e)
    ]
    if len(kinds) != 1 or not found["type"].isdecimal():
        raise NotUnderstoodError
    return [Call("any", (Call("=", (kinds[0], int(found["type"]))),))]


@GRAMMAR.rule("TYPE", "[the] type/kind/form [-] $VALUE", "[the] type/kind/form $QUOTED", "$QUOTED")
def _type(found: Found, context: Context) -> str:
    return str(((found["value"] or found["quoted"] or "").split() or [""])[0])


@GRAMMAR.rule(
    "TYPE", f"[the] word=({'/'.join(_ORDINALS)}) type/kind/format", "[the] $NTH type/kind"
)
def _numbered_type(found: Found, context: Context) -> str:
    number = _ORDINALS.index(found["word"]) + 1 if found["word"] else found["nth"]
    return str(number)
