"""Clauses that say what a line holds: "the next line contains n distinct integers — the ages"."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from harness.spec.model import Call
from harness.statements.context import Context, Form, Predicate, Subject
from harness.statements.facts import Claim, Kind, Meaning, NotUnderstoodError
from harness.statements.grammar.parser import GRAMMAR, Found
from harness.statements.grammar.sentences import all_of
from harness.statements.grammar.sequences import permutation
from harness.statements.grammar.strings import made_of
from harness.statements.rules import compared

_TEXTS = {"string", "strings", "word", "words", "letters", "character", "characters", "digits"}


class Item(NamedTuple):
    """Some values of a line, and what the words around them claim."""

    subject: Subject | None
    claims: tuple[Claim, ...]


GRAMMAR.wording(
    "FORMAT",
    "the/a/an/each/every/of/these/those/this/them/then/next/following/first/second/third/fourth"
    "/fifth/sixth/last/only/single/one/two/three/four/five/six/in/on/for/is/are/will/be/there/it"
    "/its"
    "/contains/contain/containing/consists/consist/consisting/follow/follows/followed/by/given"
    "/gives"
    "/you/with/has/have/described/describes/describe/describing/starts/begins/start/begin/after"
    "/that"
    "/finally/subsequent/remaining/also/and/,/:/per/separate/as/from/standard/which/their/go/goes"
    "/comes/come/below/here/represented/represents/denotes/specified/written/another/final/to/at"
    "/way/read/provided/holds/separately/again/itself/themselves/query/queries/event/operation~",
    "NTH | UNIT | PLACEHOLDER",
)


@GRAMMAR.rule("PLACEHOLDER", "$VALUE")
def _placeholder(found: Found, context: Context) -> None:
    """A name such as case[i], which a picture of the format has for several lines."""
    if not re.match(r"[a-zA-Z]{4,}\[", found["value"]):
        raise NotUnderstoodError


GRAMMAR.wording(
    "UNIT",
    "line~/input~/file/data/test~/case~/description~/format~/form",
    "[exactly] VALUE [next/following/more/subsequent/input/non-empty] "
    "line~/test~/case~/rows/queries/descriptions",
    "exactly one/two/three/four line~ | non-empty line~",
    "(multiple/several/many | one or more/several | at least one) [independent] test~/line~",
)


@GRAMMAR.rule("HEAD", "FORMAT+")
def _head(found: Found, context: Context) -> None:
    words = {each.rstrip("s") for each in found.words}
    if not (context.own or words & {"line", "input", "test", "description", "follow"}):
        raise NotUnderstoodError


@GRAMMAR.rule("HEAD", "FORMAT* PLAIN")
def _free_head(found: Found, context: Context) -> None:
    if not context.own or found.words[-2:] == ("number", "of"):
        raise NotUnderstoodError


GRAMMAR.wording(
    "COUNT",
    "[exactly] (a/an/the/one/two/three/four/five/six/seven/eight/nine/ten | VALUE) [more/other]",
)
GRAMMAR.wording("ONLY", "single/only/sole | pair of | WORD - separated")


@GRAMMAR.rule("ITEM_KIND", "character~/symbol", "$CLASS [character~]")
def _characters(found: Found, context: Context) -> Predicate:
    def claims(subject: Subject) -> Iterator[Claim]:
        if found["class"]:
            yield from made_of(found["class"], context)(subject)
        elif all(map(context.entities.may_be_string, subject.terms)):
            yield from context.as_strings(subject)

    return claims


GRAMMAR.alias("ITEM_KIND", "it=KIND")


@GRAMMAR.rule(
    "ITEM",
    "[only/just] [count=(COUNT)] [ONLY] (part=QUALITY [,/and])* part=ITEM_KIND [[,/:/—] $NAMES] "
    "([,/and] part=DETAIL)*",
    "[the] $NAMES ([,] part=DETAIL)*",
)
def _item(found: Found, context: Context) -> Item:
    subject: Subject | None = found["names"] or _unnamed(found, context)
    if not subject:
        if len(found.all("part")) > 1 or not (found["count"] or context.own):
            raise NotUnderstoodError
        return Item(None, ())
    if not set(subject.terms) <= {*context.topic} and not context.own:
        raise NotUnderstoodError
    if subject.form is Form.TUPLES and len(subject.terms) == 1:
        subject = subject._replace(form=Form.EACH)
    return Item(subject, (*all_of(found.all("part"))(subject), *_lengths(found, subject, context)))


def _unnamed(found: Found, context: Context) -> Subject | None:
    """The values that an item such as "n distinct integers" means, or None if that is unclear."""
    entities, fields = context.entities, context.names.fields
    if not (found["count"] or found.words[0] in _TEXTS):
        return None
    names: Sequence[str] = context.own
    if not _TEXTS.isdisjoint(found.words[:6]):
        names = [e for e in names if entities.is_string(e)] or [
            e for e in names if entities.may_be_string(e)
        ]
    elif "⟨" in (found["count"] or ""):
        names = [each for each in names if fields[each].length] or names
    is_all = found["count"] and found["count"].split()[-1] in ("two", "three", "four")
    return Subject(tuple(names)) if len(names) == 1 or (names and is_all) else None


def _lengths(found: Found, subject: Subject, context: Context) -> Iterator[Claim]:
    """The claim of "a character c" or "n letters" on the length of a string."""
    words = [
        each for each in found.words if each in _TEXTS or each.startswith(("integer", "number"))
    ]
    if not words or words[0] not in ("letters", "character", "characters") or not found["count"]:
        return
    for name in filter(context.entities.is_string, subject.terms):
        field = context.names.fields[str(name)]
        if not field.is_glued and (
            field.length or found["count"].split()[-1] in ("a", "one", "an", "two")
        ):
            length = (
                2 if "two" in found["count"] and len(subject.terms) == 1 and not field.length else 1
            )
            yield compared(Call("len", (name,)), "=", length)


GRAMMAR.rule("ITEM", "[exactly] it=LETTERS ([,/and] part=DETAIL)*")(
    lambda found, context: _of_the_only_string(all_of([found["it"], *found.all("part")]), context)
)


def _of_the_only_string(predicate: Predicate, context: Context) -> Item:
    match [each for each in context.own or context.topic if context.entities.may_be_string(each)]:
        case [name]:
            return Item(Subject((name,)), tuple(predicate(Subject((name,)))))
    raise NotUnderstoodError


GRAMMAR.wording("JOINT", "[,] [and] [then/also | followed by | after that | then follow~]")
GRAMMAR.wording(
    "MEANING",
    "—/:/-/,/where/which/that/denoting/representing/describing/meaning/indicating/corresponding"
    "/showing/specifying/defining/giving/—/each/for/of/in/with/to/on/as/one/if/per/follow~/means",
)
GRAMMAR.alias("TAIL", "[,/—] [and] it=DETAIL")
GRAMMAR.constant("TAIL", all_of([]), "MEANING [GLOSS]", "[is/are] the GLOSS", "is/are given/spaced")
GRAMMAR.constant("TAIL", all_of([]), "and MEANS PLAIN")
GRAMMAR.alias("TAIL", "MEANING [GLOSS] it=HINTED [GLOSS]")


@GRAMMAR.rule("HINTED", "permutation~")
def _a_permutation(found: Found, context: Context) -> Predicate:
    return lambda subject: permutation(subject, context)


@GRAMMAR.rule("HINTED", "binary string/representation")
def _a_binary_string(found: Found, context: Context) -> Predicate:
    return made_of(("0", "1"), context)


@GRAMMAR.rule("CLAUSE", "[HEAD] $ITEM (JOINT $ITEM)* $TAIL* [[,] and $ITEM $TAIL]")
def _line(found: Found, context: Context) -> Meaning:
    items: list[Item] = found.all("item")
    has_a_head = {"line", "lines", "input", "test", "follow", "follows", "starts"} & {*found.words}
    if not (context.own or has_a_head) or context.must_constrain:
        raise NotUnderstoodError
    claims = [claim for each in items for claim in each.claims]
    for tail in found.all("tail"):
        claims += tail(items[-1].subject or Subject(tuple(context.own)))
    return Meaning(Kind.LINE, tuple(claims))


@GRAMMAR.rule(
    "CLAUSE",
    "FORMAT* UNIT FORMAT*",
    "[all] [the] numbers/integers/values [in/on FORMAT+] are spaced",
    "FORMAT* UNIT FORMAT* gloss=(GLOSS)",
    "FORMAT* [NOUN/QUERY] description~ FORMAT*",
    "[then [,]] [the] [VALUE] QUERY/NOUN follow~ [, FORMAT+]",
)
def _talk_of_lines(found: Found, context: Context) -> Meaning:
    """A clause on the lines that names no values, such as "the next m lines describe the roads"."""
    before = found.words[: len(found.words) - len((found["gloss"] or "").split())]
    is_describing = any(
        each.startswith(("describ", "description", "represent")) for each in found.words
    )
    is_counted = {"line", "lines"} & {*before} and (context.own or "⟨" in "".join(before))
    if found["gloss"] and not (is_describing or is_counted):
        raise NotUnderstoodError
    if not context.own and re.search(r"\b(?:no|not|contains|has|only)\b|«", found["gloss"] or ""):
        raise NotUnderstoodError
    return Meaning(Kind.LINE if context.own else Kind.DESCRIPTION)


@GRAMMAR.rule("CLAUSE", "[type VALUE [:/.]] (QUOTED | VALUE)+ [[—/:/-/,] GLOSS]")
def _kind_of_query(found: Found, context: Context) -> Meaning:
    first = (found.words[0][1:-1].split() or [""])[0]
    if not context.view.option and first not in context.names.options:
        raise NotUnderstoodError
    return Meaning(Kind.LINE)
