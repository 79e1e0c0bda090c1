"""What a clause may say of numbers: their ranges, parity, divisors and digits."""

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from harness.spec.model import Call, Word, arguments_of, names_in
from harness.statements.context import Context, Predicate, Subject
from harness.statements.facts import Claim, NotUnderstoodError
from harness.statements.formulas import terms_in
from harness.statements.grammar.parser import GRAMMAR, Found
from harness.statements.rules import compared, joined

if TYPE_CHECKING:
    from harness.spec.model import Expr


def of_each(context: Context, rules: "Callable[[Expr], list[Call]]") -> Predicate:
    """The predicate that puts these rules on each number of a subject."""
    return lambda subject: [rule for each in context.numbers_of(subject) for rule in rules(each)]


def _remainder(number: "Expr", divisor: "Expr", relation: str, remainder: int = 0) -> list[Call]:
    return [compared(Call("%", (number, divisor)), relation, remainder)]


_QUALITIES: "dict[str, Callable[[Expr], list[Call]]]" = {
    "even": lambda number: _remainder(number, 2, "="),
    "odd": lambda number: _remainder(number, 2, "=", 1),
    "prime": lambda number: [Call("prime", (number,))],
    "positive": lambda number: [compared(0, "<", number)],
    "natural": lambda number: [compared(1, "<=", number)],
    "negative": lambda number: [compared(number, "<", 0)],
    "non-negative": lambda number: [compared(0, "<=", number)],
    "non-zero": lambda number: [compared(number, "!=", 0)],
}


@GRAMMAR.rule("QUALITY", f"[strictly] word=({'/'.join(_QUALITIES)})")
def _quality(found: Found, context: Context) -> Predicate:
    is_whole = found["word"] == "positive" and not context.samples.decimals
    return of_each(context, _positive(context) if is_whole else _QUALITIES[found["word"]])


def _positive(context: Context) -> "Callable[[Expr], list[Call]]":
    """The rules for "positive", which gives way to a 0 ≤ x in the same sentence."""
    bounded = " ".join(re.findall(r"(?<![\w.^])0 <= ([\w\[\], ]+)", context.sentence))
    may_be_zero = re.findall(r"\w+", re.sub(r"\[.*?\]", "", bounded))
    return lambda number: [] if number in may_be_zero else _QUALITIES["natural"](number)


@GRAMMAR.rule(
    "KIND", "[whole] word=(integer~/number~/value~/element~/index/indices)", "real number~"
)
def _kind(found: Found, context: Context) -> Predicate:
    def claims(subject: Subject) -> Iterator[Claim]:
        has_decimals = not context.samples.decimals.keys().isdisjoint(names_in(*subject.terms))
        if has_decimals and "integer" in found.words[-1]:
            raise NotUnderstoodError
        if "real" in found.words and not has_decimals:
            raise NotUnderstoodError
        yield from ()

    return claims


@GRAMMAR.rule("KIND", "prime~")
def _primes(found: Found, context: Context) -> Predicate:
    return of_each(context, _QUALITIES["prime"])


@GRAMMAR.rule("COMPLEMENT", "$LIMITS characters/letters")
def _so_many_characters(found: Found, context: Context) -> Predicate:
    def claims(subject: Subject) -> Iterator[Claim]:
        if not all(arguments_of("len", each) for each in subject.terms):
            raise NotUnderstoodError
        return (rule for each in subject.terms for rule in found["limits"].on(each))

    return claims


@GRAMMAR.rule("DETAIL", "[each/all/both] [one] [of value] $LIMITS [each]")
def _within(found: Found, context: Context) -> Predicate:
    return of_each(context, found["limits"].on)


@GRAMMAR.rule(
    "DETAIL",
    "$LIMITS by/in [its/their/the] absolute value~",
    "$LIMITS in absolute magnitude",
    "(with/of/having [an] | whose) absolute value~ [IS] $LIMITS",
)
@GRAMMAR.rule("PREDICATE", "has/have [an] absolute value~ [that IS | of] $LIMITS")
def _absolutely_within(found: Found, context: Context) -> Predicate:
    return of_each(context, lambda number: found["limits"].on(Call("abs", (number,))))


@GRAMMAR.rule("MEMBER", "$NUMBER", "$QUOTED")
def _member(found: Found, context: Context) -> "Expr":
    if found["quoted"] is None:
        return found["number"]  # type: ignore[no-any-return]
    if not found["quoted"].removeprefix("-").isdecimal():
        raise NotUnderstoodError
    return int(found["quoted"])


@GRAMMAR.rule(
    "COMPLEMENT",
    "[equal to] [either | one of] $MEMBER (OR $MEMBER)*",
    "one of [the following numbers/values/integers [:]] $MEMBER (AND $MEMBER)*",
    "[equal] either [equal] [to] $MEMBER [,] or [equal~] [to] $MEMBER",
)
def _one_of(found: Found, context: Context) -> Predicate:
    members = found.all("member")
    return of_each(context, lambda n: [Call("in" if members[1:] else "=", (n, *members))])


@GRAMMAR.rule("COMPLEMENT", "one of [the following numbers/values/integers [:]] $VALUE")
def _one_of_a_list(found: Found, context: Context) -> Predicate:
    members = terms_in(found["value"])
    if not members[1:] or not all(isinstance(each, int) for each in members):
        raise NotUnderstoodError
    return of_each(context, lambda number: [Call("in", (number, *members))])


@GRAMMAR.rule("PREDICATE", "either equals/is [to] $MEMBER [,] or [equals/is] [to] $MEMBER")
@GRAMMAR.rule("DETAIL", "[,] [each [of them]] [equal] [either] [to] $MEMBER or [to] $MEMBER")
def _one_of_two(found: Found, context: Context) -> Predicate:
    return _one_of(found, context)


@GRAMMAR.rule("COMPLEMENT", "(not [equal to] | different from) $NUMBER")
def _not_equal(found: Found, context: Context) -> Predicate:
    return of_each(context, lambda number: [compared(number, "!=", found["number"])])


@GRAMMAR.rule("COMPLEMENT", "[either] $LIMITS [,] or $NUMBER", "[either] $NUMBER or $LIMITS")
def _within_or_one_value(found: Found, context: Context) -> Predicate:
    def rules(number: "Expr") -> list[Call]:
        within = joined("and", found["limits"].on(number))
        return [Call("or", (within, compared(number, "=", found["number"])))]

    return of_each(context, rules)


@GRAMMAR.rule(
    "COMPLEMENT",
    "[no=(not)] ([a] multiple~ of | divisible by) $NUMBER",
    "no=(neither) a multiple of $NUMBER nor [a multiple] of $NUMBER",
)
def _multiple(found: Found, context: Context) -> Predicate:
    relation, divisors = "!=" if found["no"] else "=", found.all("number")
    return of_each(context, lambda n: [_remainder(n, each, relation)[0] for each in divisors])


@GRAMMAR.rule("COMPLEMENT", "[a] divisor~ of $NUMBER")
@GRAMMAR.rule("PREDICATE", "divide~ $NUMBER")
def _divisor(found: Found, context: Context) -> Predicate:
    return of_each(context, lambda number: _remainder(found["number"], number, "="))


@GRAMMAR.rule("COMPLEMENT", "[a/the] power~ of [number] $NUMBER")
def _power_of_two(found: Found, context: Context) -> Predicate:
    if found["number"] != 2:
        raise NotUnderstoodError
    return of_each(context, lambda number: _remainder(Call("^", (2, 62)), number, "="))


@GRAMMAR.rule("COMPLEMENT", "coprime | relatively prime")
def _coprime(found: Found, context: Context) -> Predicate:
    def claims(subject: Subject) -> Iterator[Claim]:
        if len(numbers := context.numbers_of(subject)) != 2:
            raise NotUnderstoodError
        yield compared(Call("gcd", numbers), "=", 1)

    return claims


@GRAMMAR.rule("DETAIL", "[given] with $DECIMALS")
@GRAMMAR.rule("PREDICATE", "has/have/contain~ $DECIMALS")
def _decimals(found: Found, context: Context) -> Predicate:
    if not isinstance(digits := found["decimals"], int):
        raise NotUnderstoodError

    def claims(subject: Subject) -> Iterator[Claim]:
        if not (reals := [name for name in subject.names if name in context.samples.decimals]):
            raise NotUnderstoodError
        return (Call("real", (name, digits)) for name in reals)

    return claims


# With "exactly", a program may count on the digits, and a spec leaves zeros out.
GRAMMAR.alias(
    "DECIMALS", "at most it=NUMBER (digit~ after/past the [decimal] point | decimal place~/digit~)"
)


@GRAMMAR.rule(
    "DETAIL",
    "[given/written] (without | with no) [any] [extra/unnecessary] leading zeros/zeroes",
    "[given/written] in [the] decimal notation/representation/system",
)
@GRAMMAR.rule("PREDICATE", "(NO | has/have/contain~ no) [extra] leading zeros/zeroes")
def _no_leading_zeros(found: Found, context: Context) -> Predicate:
    def claims(subject: Subject) -> Iterator[Claim]:
        for name in filter(context.entities.is_string, subject.terms):
            is_zero = compared(Call("indexed", (name, 1)), "=", Word("0"))
            yield Call("if", (is_zero, compared(Call("len", (name,)), "=", 1)))

    return claims
