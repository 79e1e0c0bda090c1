"""What a clause may say of all the values of an array: distinct, sorted, a permutation."""

import re
from collections.abc import Iterator
from itertools import combinations

from harness.spec.model import Call, Word
from harness.statements.context import Context, Form, Predicate, Subject
from harness.statements.facts import Claim, NotUnderstoodError
from harness.statements.grammar.parser import GRAMMAR, Found
from harness.statements.rules import alphabet, compared, in_order, joined

_ORDERS = {
    "non-decreasing/non-descending": ["<="],
    "non-increasing/non-ascending": [">="],
    "increasing/ascending": ["<", "<="],
    "decreasing/descending": [">", ">="],
}
"""The relations that each word may mean between neighbours. The samples choose."""
_MOST_LETTERS = 26


def distinct(subject: Subject, context: Context) -> Iterator[Call]:
    """The rules that a subject's values all differ."""
    entities, terms = context.entities, subject.terms
    if subject.form is Form.CHARACTERS:
        raise NotUnderstoodError
    many = [each for each in terms if isinstance(each, str) and entities.has_many(each)]
    is_a_row = len({*map(entities.scope_of, many)}) == 1 and len(many) == len(terms)
    has_arrays = any(context.names.fields[each].length for each in many)
    if is_a_row and (subject.form is Form.TUPLES or len(many) == 1):
        if entities.depth_of(many[0]) > 1 and not re.search(r"⟧|line|\[i,1\]", context.sentence):
            raise NotUnderstoodError  # It may mean one row, or the whole matrix.
        yield Call("distinct", terms)
    elif len(many) == len(terms) > 1 and subject.form is Form.TOGETHER:
        yield Call("distinct", (Call("++", terms),))
    elif (
        terms[1:] and subject.form is not Form.TUPLES and not has_arrays and (is_a_row or not many)
    ):
        yield from (compared(one, "!=", other) for one, other in combinations(terms, 2))
    else:
        raise NotUnderstoodError


GRAMMAR.wording("DISTINCT", "distinct/different/unique [from (each other | one another)]")


@GRAMMAR.rule("QUALITY", "DISTINCT")
@GRAMMAR.rule(
    "PREDICATE",
    "[do/does/will] not coincide/repeat",
    "appear~/occur~ (at most | only) once [IN_INPUT]",
    "NO duplicates | contain~/has/have no duplicates",
    "contain~/has/have [only] DISTINCT element~/value~/integer~/number~",
)
def _distinct(found: Found, context: Context) -> Predicate:
    return lambda subject: distinct(subject, context)


GRAMMAR.wording("SAME", "IS [the] same/equal/identical | coincide~ | match")


@GRAMMAR.rule("RULES", "no two [of] $SUBJECT SAME")
def _no_two(found: Found, context: Context) -> Iterator[Call]:
    return distinct(found["subject"], context)


@GRAMMAR.rule("RULES", "no two WORD have/share the same $SUBJECT [written on them]")
def _no_two_share(found: Found, context: Context) -> Iterator[Call]:
    if len(found["subject"].terms) != 1:
        raise NotUnderstoodError
    return distinct(found["subject"], context)


@GRAMMAR.rule(
    "RULES",
    "no two NEIGHBOURS SAME",
    "[all | any two | every two] NEIGHBOURS (differ | IS DISTINCT)",
)
def _neighbours_differ(found: Found, context: Context) -> Iterator[Call]:
    match list(filter(context.entities.has_many, context.focus)):
        case [name] if not context.entities.is_string(name):
            yield in_order(name, "!=")
        case _:
            raise NotUnderstoodError


GRAMMAR.wording(
    "NEIGHBOURS", "adjacent/consecutive/neighboring/neighbouring elements/values/numbers"
)


@GRAMMAR.rule("ORDER", *(f"[strict=(strictly)] word=({words})" for words in _ORDERS))
def _order(found: Found, context: Context) -> list[str]:
    relations = next(each for words, each in _ORDERS.items() if found["word"] in words.split("/"))
    return relations[:1] if found["strict"] else relations


GRAMMAR.constant("ORDER", ["<="], "sorted")
GRAMMAR.constant("ORDER", ["<"], "strict increasing")


@GRAMMAR.rule("RULES", "[SUBJECT IS] given/listed/sorted from [the] smallest to [the] largest")
def _from_the_smallest(found: Found, context: Context) -> list[Call]:
    match list(filter(context.entities.has_many, context.focus)):
        case [name]:
            return [in_order(name, "<=")]
    raise NotUnderstoodError


@GRAMMAR.rule("QUALITY", "$ORDER")
@GRAMMAR.rule(
    "DETAIL",
    "[given/listed/sorted/written/ordered] in [the/a/an] $ORDER order",
    "sorted by $ORDER",
)
@GRAMMAR.rule("PREDICATE", "go/goes/follow~/given in [the] $ORDER order")
def _ordered(found: Found, context: Context) -> Predicate:
    def claims(subject: Subject) -> Iterator[Claim]:
        if len(subject.names) > 1 and subject.form is not Form.EACH:
            raise NotUnderstoodError
        for name in subject.names:
            if subject.form is Form.CHARACTERS or not context.entities.has_many(name):
                raise NotUnderstoodError
            yield from context.first_that_holds([in_order(name, e)] for e in found["order"])

    return claims


@GRAMMAR.rule(
    "RULES",
    "THE WORD IS given/listed/sorted in [the] ($ORDER order | order of $ORDER) of/by "
    "[their/the] $SUBJECT",
)
def _ordered_by(found: Found, context: Context) -> list[Claim]:
    return list(_ordered(found, context)(found["subject"]))


def permutation(subject: Subject, context: Context) -> Iterator[Call]:
    """The rules that each name is a permutation, of the numbers from 1 or from 0."""
    for name in map(str, context.numbers_of(Subject(tuple(subject.names)))):
        if not context.entities.has_many(name):
            raise NotUnderstoodError
        size = context.entities.count_of(name)
        from_zero = [compared(0, "<=", name), compared(name, "<", size), Call("distinct", (name,))]
        yield from context.first_that_holds([[Call("permutation", (name,))], from_zero])


GRAMMAR.wording(
    "OF_NUMBERS",
    "of [the/all] [VALUE] [integers/numbers/elements/length/size] [from] VALUE [to/through VALUE]",
    "of [the/all] VALUE integers/numbers/elements [from VALUE to VALUE]",
    "of [the] [integers/numbers] VALUE (, VALUE/…)+ | of { VALUE }",
)


@GRAMMAR.rule("KIND", "permutation~ [OF_NUMBERS]")
def _permutation(found: Found, context: Context) -> Predicate:
    return lambda subject: permutation(subject, context)


@GRAMMAR.rule(
    "RULES",
    "each/every [of the] integer~/number~/value~ from/between VALUE to/and VALUE "
    "(appears/occurs | IS mentioned/present) [exactly] once [in/among PLAIN]",
)
def _each_once(found: Found, context: Context) -> list[Call]:
    names = tuple(filter(context.entities.has_many, context.focus))
    if not names:
        raise NotUnderstoodError
    return [Call("permutation", (Call("++", names),) if names[1:] else names)]


@GRAMMAR.rule(
    "RULES",
    "each/every/any integer/number/value [from/between low=VALUE to/and high=VALUE] "
    "(appears/occurs | IS present) [in $SUBJECT] $AMOUNT [times] [in $SUBJECT]",
)
def _each_so_often(found: Found, context: Context) -> Iterator[Call]:
    """Read "each number occurs at most twice", or "each number from 1 to n occurs
    exactly twice".
    """
    many = list(filter(context.entities.has_many, context.focus))
    match found["subject"].names if found["subject"] else many, found["amount"].limits:
        case [name], [("<=" | "<", _)] if not context.entities.is_string(name):
            yield from found["amount"].on(Call("occurrences", (name,)))
        case [name], [("=", int(times))] if found["low"] == "1" and times > 1:
            count, most = context.entities.count_of(name), context.term(found["high"])
            if count != Call("*", (times, most)):
                raise NotUnderstoodError
            yield from (compared(1, "<=", name), compared(name, "<=", most))
            yield from found["amount"].on(Call("occurrences", (name,)))
        case _:
            raise NotUnderstoodError


@GRAMMAR.rule(
    "RULES",
    "for each/every/any value=VALUE [,] there IS/exist~ $LIMITS index/indices VALUE such that "
    "$FORMULA",
)
def _so_many_indices(found: Found, context: Context) -> list[Call]:
    element, _, value = found["formula"].partition(" = ")
    if value != found["value"] or {relation for relation, _ in found["limits"].limits} != {"<="}:
        raise NotUnderstoodError
    return list(found["limits"].on(Call("occurrences", (context.term(element),))))


@GRAMMAR.rule("KIND", "permutation of $QUOTED")
def _anagram(found: Found, context: Context) -> Predicate:
    word = found["quoted"]

    def claims(subject: Subject) -> Iterator[Claim]:
        yield from context.as_strings(subject)
        for name in subject.names:
            if len({*word}) > _MOST_LETTERS or context.entities.is_grid(name):
                raise NotUnderstoodError
            yield from (alphabet(name, word), compared(Call("len", (name,)), "=", len(word)))
            for letter in dict.fromkeys(word):
                yield compared(Call("count", (name, Word(letter))), "=", word.count(letter))

    return claims


@GRAMMAR.rule("PREDICATE", "IS not all [the] same/equal")
def _not_all_the_same(found: Found, context: Context) -> Predicate:
    def claims(subject: Subject) -> Iterator[Claim]:
        first, *others = terms = context.numbers_of(subject)
        if others and not any(map(context.entities.has_many, subject.names)):
            yield joined("or", [compared(first, "!=", each) for each in others])
        elif others:
            raise NotUnderstoodError
        else:
            yield compared(Call("min", terms), "<", Call("max", terms))

    return claims


@GRAMMAR.rule("RULES", "not $SUBJECT SAME")
def _not_all(found: Found, context: Context) -> list[Claim]:
    if found.words[1] != "all":
        raise NotUnderstoodError
    return list(_not_all_the_same(found, context)(found["subject"]))


@GRAMMAR.rule(
    "RULES",
    "there IS/exist~ at least two DISTINCT element~/value~/number~/integer~ [in $SUBJECT]",
)
def _two_that_differ(found: Found, context: Context) -> list[Claim]:
    many = [each for each in context.focus if context.entities.has_many(each)]
    subject = found["subject"] or Subject(tuple(many))
    if len(subject.terms) != 1:
        raise NotUnderstoodError
    return list(_not_all_the_same(found, context)(subject))


@GRAMMAR.rule("COMPLEMENT", "equal | the same")
def _equal(found: Found, context: Context) -> Predicate:
    def claims(subject: Subject) -> Iterator[Claim]:
        first, *others = subject.terms
        if not others:
            raise NotUnderstoodError
        return (compared(first, "=", each) for each in others)

    return claims


@GRAMMAR.rule("COMPLEMENT", "symmetric")
def _symmetric(found: Found, context: Context) -> Predicate:
    return lambda subject: [Call("symmetric", (name,)) for name in subject.names]
