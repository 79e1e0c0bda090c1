"""What a clause may say of the length of a string."""

import re
from collections.abc import Iterator

from harness.spec.model import Call
from harness.statements.context import Context, Predicate, Subject
from harness.statements.facts import Claim, LengthLetter, NotUnderstoodError
from harness.statements.grammar.amounts import Amount
from harness.statements.grammar.parser import GRAMMAR, Found
from harness.statements.grammar.strings import made_of
from harness.statements.rules import compared


def of_length(amount: Amount, context: Context) -> Predicate:
    def claims(subject: Subject) -> Iterator[Claim]:
        for name in subject.names:
            if context.entities.may_be_string(name):
                yield from context.as_strings(Subject((name,)))
                yield from amount.on(Call("len", (name,)))
            elif context.entities.has_many(name):
                yield from amount.on(context.entities.count_of(name))
            else:
                raise NotUnderstoodError

    return claims


@GRAMMAR.rule("NUMBER", "the (length of | number of letters/characters in) $SUBJECT")
def _length_as_a_number(found: Found, context: Context) -> Call:
    """The length of one string as a limit, as in "k is at most the length of s"."""
    match found["subject"].names:
        case [name] if context.entities.is_string(name) and not context.entities.has_many(name):
            return Call("len", (name,))
    raise NotUnderstoodError


@GRAMMAR.rule("QUALITY", "non-empty | not empty")
def _not_empty(found: Found, context: Context) -> Predicate:
    return of_length(Amount(((">=", 1),)), context)


GRAMMAR.wording("WITH_LENGTH", "(of/with/having [a/the] | whose/which) length~/size [IS/of]")


@GRAMMAR.rule("QUALITY", "length - $AMOUNT")
@GRAMMAR.rule(
    "DETAIL",
    "[each/both] WITH_LENGTH $AMOUNT [character~/letters] [each]",
    "length $AMOUNT",
    "[of] $AMOUNT character~/letters/digit~ (long | in length)",
)
@GRAMMAR.rule("PREDICATE", "has/have [a/the] length~ [of] $AMOUNT [character~]")
def _length(found: Found, context: Context) -> Predicate:
    return of_length(found["amount"], context)


@GRAMMAR.rule("DETAIL", "WITH_LENGTH $VALUE")
@GRAMMAR.rule("PREDICATE", "has length $VALUE")
def _length_with_a_letter(found: Found, context: Context) -> Predicate:
    def claims(subject: Subject) -> Iterator[Claim]:
        yield from context.as_strings(subject)
        yield _length_letter(found["value"], subject.names[0], context)

    return claims


@GRAMMAR.rule("RULES", "$VALUE IS/denotes/represents the length of [the] [string] $NAMES")
def _letter_for_a_length(found: Found, context: Context) -> list[Claim]:
    subject: Subject = found["names"]
    return [*context.as_strings(subject), _length_letter(found["value"], subject.names[0], context)]


@GRAMMAR.rule("RULES", "$FORMULA")
def _formula_for_a_length(found: Found, context: Context) -> list[Claim]:
    if not (named := re.fullmatch(r"\|(\w)\| = (\w)", found["formula"])):
        raise NotUnderstoodError
    strings = [each.name for each in context.names.references(named[1], context.view)]
    return [
        *context.as_strings(Subject(tuple(strings))),
        _length_letter(named[2], strings[0], context),
    ]


def _length_letter(letter: str, name: str, context: Context) -> LengthLetter:
    is_taken = context.names.references(letter, context.view) or letter in context.names.lengths
    if is_taken or not re.fullmatch("[A-Za-z]", letter):
        raise NotUnderstoodError
    return LengthLetter(letter, name)


@GRAMMAR.rule("DETAIL", "WITH_LENGTH [the] equal/same | of [the] equal/same length")
@GRAMMAR.rule("PREDICATE", "have [the] equal/same length~ [[, which IS] $AMOUNT]")
def _equal_lengths(found: Found, context: Context) -> Predicate:
    def claims(subject: Subject) -> Iterator[Claim]:
        yield from context.as_strings(subject)
        first, *others = (Call("len", (each,)) for each in subject.names)
        if not others:
            yield compared(Call("prev", (first,)), "=", first)
        yield from (compared(each, "=", first) for each in others)
        yield from found["amount"].on(first) if found["amount"] else ()

    return claims


GRAMMAR.wording(
    "EACH_BEING",
    "[,] (each [one] [of them/which] [IS/being] | which/that IS [all]) [equal [to]]",
)


@GRAMMAR.rule(
    "LETTERS",
    "$AMOUNT (character~/symbol | $CLASS [character~]) [[: | EACH_BEING] $MEMBERS] [each]",
    "$AMOUNT $CLASS (COMMA INTRODUCTION more=CHOICE)+",
)
def _so_many_letters(found: Found, context: Context) -> Predicate:
    members = found["members"] or found["class"]
    for more in found.all("more"):
        members += more
    if found["members"] and len(members) < 2:
        raise NotUnderstoodError  # "Two letters a" counts the a's.

    def claims(subject: Subject) -> Iterator[Claim]:
        yield from of_length(found["amount"], context)(subject)
        yield from made_of(members, context)(subject) if members else ()

    return claims


GRAMMAR.alias("DETAIL", "([consisting/composed] of | containing/with) it=LETTERS")
GRAMMAR.alias("PREDICATE", "(MADE_OF | has/have) it=LETTERS")
