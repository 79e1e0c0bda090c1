"""What a clause may say of the characters of a string."""

import re
import string
from collections.abc import Iterator
from typing import TYPE_CHECKING

from harness.spec.model import Call, Word, arguments_of
from harness.statements.context import Context, Form, Predicate, Subject
from harness.statements.facts import Claim, NotUnderstoodError, Places
from harness.statements.grammar.parser import GRAMMAR, Found
from harness.statements.rules import alphabet, compared

if TYPE_CHECKING:
    from harness.spec.model import Expr

Members = tuple[str, ...]
"""The characters, or the words, that something may be."""

_CLASSES = {
    "lowercase letters": string.ascii_lowercase,
    "uppercase letters": string.ascii_uppercase,
    "(lowercase/lower [letters] and/or uppercase | uppercase/upper [letters] and/or lowercase) "
    "letters | letters": string.ascii_letters,
    "[decimal] digit~ | decimal integers": string.digits,
    "alphanumeric character~": string.ascii_letters + string.digits,
    "zero~/zeroes and/or one~ | one~ and/or zero~/zeroes | binary digit~": "01",
    "question mark~": "?",
    "dot~/period~ | full stop~": ".",
    "comma~": ",",
    "asterisk~": "*",
    "underscore~ | underline character~": "_",
    "hyphen~ | dash/dashes": "-",
    "[round] brackets | parentheses | opening and closing [round] brackets/parentheses": "()",
}
WHOLE = "grid/field/table/board/map/maze/matrix/input"

for _pattern, _characters in _CLASSES.items():
    GRAMMAR.constant("CLASS", tuple(_characters), _pattern)


@GRAMMAR.rule("SYMBOL", "$QUOTED", "$VALUE")
def _symbol(found: Found, context: Context) -> str:
    text: str = found["quoted"] or found["value"] or ""
    is_a_name = found["value"] and context.names.references(text, context.view)
    if not re.fullmatch(r'[^\s"]+' if found["quoted"] else r"[^\s\\]", text) or is_a_name:
        raise NotUnderstoodError
    return text


@GRAMMAR.rule(
    "SPAN",
    "[from/between] $SYMBOL (to/through/—/-/… | . . | (, SYMBOL)* [,] … [,] [SYMBOL AND] "
    "[and/or]) $SYMBOL",
    "between $SYMBOL and $SYMBOL",
)
def _span(found: Found, context: Context) -> Members:
    first, last = found.all("symbol")
    for run in string.ascii_lowercase, string.ascii_uppercase, string.digits:
        if len(first + last) == 2 and 0 <= run.find(first) < run.find(last):
            return tuple(run[run.index(first) : run.index(last) + 1])
    raise NotUnderstoodError


@GRAMMAR.rule("CHOICE", "$SYMBOL")
def _one_symbol(found: Found, context: Context) -> Members:
    return (found["symbol"],)


@GRAMMAR.rule("CHOICE", "$CLASS $QUOTED")
def _named_and_shown(found: Found, context: Context) -> Members:
    if found["class"] != (found["quoted"],):
        raise NotUnderstoodError
    return (found["quoted"],)


GRAMMAR.alias("CHOICE", "it=CLASS", "[CLASS | number~] [:] it=SPAN")
GRAMMAR.wording(
    "STANDS_FOR",
    "character~/letters/sign~",
    "[,] (representing/denoting/indicating/meaning/for | that/which MEANS/marks) UNMARKED",
)


@GRAMMAR.rule(
    "MEMBERS",
    "[only/either | one of | from the set] (INTRODUCTION $CHOICE [STANDS_FOR]) "
    "([COMMA] [is | one of] INTRODUCTION $CHOICE [STANDS_FOR])* [only]",
    "CLASS (:/— | from) $CHOICE (COMMA $CHOICE)+",
    "CLASS first=SYMBOL (COMMA $CHOICE)+",
)
def _members(found: Found, context: Context) -> Members:
    chosen = [*((each,) for each in found.all("first")), *found.all("choice")]
    if "letters" in found.words[:-1] and tuple(string.ascii_letters) in chosen and chosen[1:]:
        following = found.words[found.words.index("letters") + 1]
        if following[0] in "«⟨" or following in (":", "from"):  # They name the letters.
            raise NotUnderstoodError
    return tuple(dict.fromkeys(each for choice in chosen for each in choice))


GRAMMAR.wording(
    "INTRODUCTION",
    "[the/a/an/these] [single/following] [two/three/four] [[lowercase/uppercase] "
    "character~/letters/digit~/sign~/symbol/string~/word~/value~ [:]]",
)


def made_of(members: Members, context: Context) -> Predicate:
    """The predicate that a string has only these characters, or an array only these digits."""

    def claims(subject: Subject) -> Iterator[Claim]:
        if any(len(each) != 1 for each in members):
            raise NotUnderstoodError
        for name in subject.names:
            if not context.entities.may_be_string(name) and "".join(members).isdecimal():
                yield Call("in", (name, *map(int, members)))
                continue
            yield from context.as_strings(Subject((name,)))
            if subject.places:
                yield Places(name, subject.places, "".join(members), subject.goes_on)
            else:
                yield alphabet(name, members)

    return claims


@GRAMMAR.rule(
    "DETAIL",
    "[each/both/all] (consisting/consist~/composed/made/formed [up] [only/solely/entirely] "
    "of/from | consisting only | containing | [only] of | with) $MEMBERS",
    "that/which MADE_OF $MEMBERS",
)
@GRAMMAR.rule("PREDICATE", "MADE_OF $MEMBERS")
def _made_of(found: Found, context: Context) -> Predicate:
    # "It contains a" asks for an a, where "it contains only a" allows nothing else.
    is_open = {"contain", "contains", "containing", "with"} & {*found.words}
    members = found["members"]
    if len(members) == 1 and {"characters", "letters"} & {*found.words}:  # As in letters ACGT.
        members = tuple(members[0])
    if is_open and "only" not in found.words and len(members) < 2:
        raise NotUnderstoodError
    if found.words[0] in ("of", "with"):  # In "the sum of digits", a number is not made of them.
        return lambda subject: [*context.as_strings(subject), *made_of(members, context)(subject)]
    return made_of(members, context)


GRAMMAR.wording(
    "MADE_OF",
    "[also] [can/may/will] [only] (consist~ [only/solely/entirely] of | contain~)",
    "IS [only/all] composed/made/formed [up] [only] of",
)


@GRAMMAR.rule("COMPLEMENT", "[equal [to] | given as] $MEMBERS")
@GRAMMAR.rule("PREDICATE", "(can/may be | has) $MEMBERS")
def _is_one_of(found: Found, context: Context) -> Predicate:
    members: Members = found["members"]

    is_a_choice = {"or", "one"} & {*found.words}
    if found.words[0] in ("can", "may", "has") and not (is_a_choice and members[1:]):
        raise NotUnderstoodError

    def claims(subject: Subject) -> Iterator[Claim]:
        is_spelt_out = subject.places and len("".join(members)) == len(subject.places) > 1
        if is_spelt_out and "or" not in found.words and found.words[0].startswith("«"):
            for place, character in zip(subject.places, "".join(members), strict=True):
                yield from made_of((character,), context)(subject._replace(places=(place,)))
        elif subject.form is Form.CHARACTERS:
            yield from made_of(members, context)(subject)
        elif all(_is_a_character(each, context) for each in subject.terms):
            test = "in" if members[1:] else "="
            yield from (Call(test, (each, *map(Word, members))) for each in subject.terms)
        elif not all(map(context.entities.is_string, subject.terms)):
            if not {"digit", "digits"} & {*found.words} or not "".join(members).isdecimal():
                raise NotUnderstoodError
            yield from (Call("in", (each, *map(int, members))) for each in subject.terms)
        elif all(len(each) == 1 for each in members):
            yield from made_of(members, context)(subject)
            yield from (compared(Call("len", (each,)), "=", 1) for each in subject.names)
        else:
            yield from (Call("in", (each, *map(Word, members))) for each in subject.names)

    return claims


def _is_a_character(term: "Expr", context: Context) -> bool:
    return any(map(context.entities.is_string, arguments_of("indexed", term)[:1]))


GRAMMAR.alias("WORD_OR_ZERO", "INTRODUCTION it=SYMBOL")
GRAMMAR.constant("WORD_OR_ZERO", "0", "[a] zero")


@GRAMMAR.rule("COMPLEMENT", "(not [equal to] | different from) it=WORD_OR_ZERO")
@GRAMMAR.rule("PREDICATE", "does not equal [to] it=WORD_OR_ZERO")
def _is_not(found: Found, context: Context) -> Predicate:
    def claims(subject: Subject) -> Iterator[Claim]:
        if subject.form is not Form.CHARACTERS:
            if not all(
                context.entities.is_string(e) or _is_a_character(e, context) for e in subject.terms
            ):
                raise NotUnderstoodError
            yield from (compared(each, "!=", Word(found["it"])) for each in subject.terms)
        elif subject.places == (0,) and not any(map(context.entities.is_grid, subject.names)):
            for name in filter(context.entities.is_string, subject.names):
                yield compared(Call("indexed", (name, 1)), "!=", Word(found["it"]))
            if found["it"] != "0":  # A number never starts with a zero.
                yield from context.as_strings(subject)
        else:
            raise NotUnderstoodError

    return claims


@GRAMMAR.rule(
    "RULES",
    "no [other] characters except/but/than $MEMBERS occur/appear in $SUBJECT",
    "$SUBJECT NO [other] characters except/but/than $MEMBERS",
)
def _no_other_characters(found: Found, context: Context) -> list[Claim]:
    return list(made_of(found["members"], context)(found["subject"]))


# The characters that were described are all that a draft allows in any case.
GRAMMAR.constant(
    "RULES", [], f"((SUBJECT | the {WHOLE}) NO | there IS no) other characters [, such as PLAIN]"
)


@GRAMMAR.rule("RULES", "only $MEMBERS IS allowed/used")
def _only_these(found: Found, context: Context) -> list[Claim]:
    if len(strings := context.names.strings) != 1:
        raise NotUnderstoodError
    return list(made_of(found["members"], context)(Subject(tuple(strings))))


@GRAMMAR.rule("RULES", "$FORMULA")
def _formula_on_a_string(found: Found, context: Context) -> list[Claim]:
    if not (names := strings_in(found["formula"], context)):
        raise NotUnderstoodError
    return context.as_strings(Subject(tuple(names)))


def strings_in(formula: str, context: Context) -> list[str]:
    """The names that |s| in a formula shows to be strings, though they were taken for numbers."""
    measured = re.findall(r"\|([sStTw](?:\[\w\])?)\|", formula)
    names = [
        each.name for name in measured for each in context.names.references(name, context.view)
    ]
    is_signed = any(
        token.startswith("-") for name in names for token in context.samples.tokens.get(name, ())
    )
    is_short = re.search(r"<= \d*\*?10\^\(?(?:9|1\d)|^\|", formula) is None or " = " in formula
    return [
        e
        for e in names
        if context.entities.may_be_string(e)
        and not context.entities.is_string(e)
        and is_short
        and not is_signed
    ]


@GRAMMAR.rule("KIND", "string~/word~")
@GRAMMAR.rule("COMPLEMENT", "a non-empty line")
def _string(found: Found, context: Context) -> Predicate:
    return context.as_strings


@GRAMMAR.rule("QUALITY", "binary/lowercase/uppercase")
def _by_its_alphabet(found: Found, context: Context) -> Predicate:
    letters = {"lowercase": string.ascii_lowercase, "uppercase": string.ascii_uppercase}
    return made_of(tuple(letters.get(found.words[0], "01")), context)


@GRAMMAR.rule("PREDICATE", "[no=([do/does] not)] end=(begin~/start~/end~) with $MEMBERS")
def _begins_or_ends(found: Found, context: Context) -> Predicate:
    members: Members = found["members"]
    is_last = found["end"].startswith("end")

    def claims(subject: Subject) -> Iterator[Claim]:
        if not found["no"]:
            yield from made_of(members, context)(subject._replace(places=(-1 if is_last else 0,)))
            return
        yield from context.as_strings(subject)
        for name in subject.names:
            if context.entities.is_grid(name) or any(len(each) != 1 for each in members):
                raise NotUnderstoodError
            character = Call("indexed", (name, Call("len", (name,)) if is_last else 1))
            yield from (compared(character, "!=", Word(each)) for each in members)

    return claims


@GRAMMAR.rule(
    "KIND", "regular/balanced/correct/valid bracket/parenthesis/parentheses sequence/string"
)
def _brackets(found: Found, context: Context) -> Predicate:
    return lambda subject: [Call("brackets", (each,)) for each in subject.names]


@GRAMMAR.rule("KIND", "bracket/parenthesis/parentheses sequence~/string~")
def _any_brackets(found: Found, context: Context) -> Predicate:
    return made_of(("(", ")"), context)
