"""The subject of a clause: names such as "a and b", and nouns such as "all the locations"."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from harness.spec.model import Call, arguments_of, names_in
from harness.statements.context import Context, Form, Subject
from harness.statements.facts import NotUnderstoodError
from harness.statements.formulas import DOTS, terms_in
from harness.statements.grammar.glosses import is_restricting
from harness.statements.grammar.parser import GRAMMAR, Found, Reading
from harness.statements.terms import Term

if TYPE_CHECKING:
    from harness.spec.model import Expr

_VALUES = "value~/number~/integer~/element~/entries/input~"
_TEXTS = "string~/word~/line~/name~/row~/text/login~"
_TUPLES = "point~/pair~/cell~/position~/location~/square~/segment~/interval~/tuple~/triple~/place~"
_ARRAYS = "array~/sequence~/list/permutation/matrix/table"
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_NO_NOUNS = re.compile(
    r"the|an?|all|each|of|no|not|one|two|some|any|first|last|next|other|these|those|this|that"
    r"|sums?|totals?|lengths?|answers?|edges?|roads?|graphs?|quer(?:y|ies)|it|there|they|them"
    r"|adjacent|consecutive|neighbou?ring|characters?|letters|digits?|and|or|is|are|can|may|will"
)

GRAMMAR.wording("THE", "[all/both/each/every [one] [of]] [the/these/this/those/his/her] [given]")
GRAMMAR.wording(
    "IN_INPUT", "[given/appearing] in/of/from [the/this/each/a/one] [given] input [data/file]"
)
GRAMMAR.wording("IN_CASE", "in/within/of [the/each/a/one/every] [same/single] test [case]")


def subject_in(formula: str, context: Context) -> Subject:
    """The values that a formula such as `u, v` or `(x[i], y[i])` lists."""
    if rows := re.fullmatch(r"(\([^()]*\[1\]\)), .*…, \(.*\)", formula):
        formula = rows[1].replace("[1]", "[i]")
    elif pairs := re.fullmatch(r"(\w+)\[1\], ?(\w+)\[1\],.*…, ?\1\[(\w)\], ?\2\[\3\]", formula):
        return Subject(subject_in(f"{pairs[1]}[i], {pairs[2]}[i]", context).terms, Form.TOGETHER)
    items = [each for each in terms_in(formula) if each != DOTS]
    form = Form.TUPLES if items and arguments_of("tuple", items[0]) else Form.EACH
    if form is Form.TUPLES:
        items = [each for each in arguments_of("tuple", items[0]) if each != DOTS]
    terms: list[Expr] = []
    for item in items:
        found = context.names.references(item, context.view) if isinstance(item, str) else []
        if found and all(context.names.is_index(each.character or "") for each in found):
            terms, form = [*terms, *(each.name for each in found)], Form.CHARACTERS
        elif found and not any(e.places or e.character or e.shift for e in found):
            terms += (each.name for each in found)
        elif (term := Term(item, context.names, context.view)).indices or term.is_fraction:
            raise NotUnderstoodError
        else:
            terms.append(term.expr)
    if not terms or not all(any(names_in(each)) for each in terms):
        raise NotUnderstoodError
    return Subject(tuple(dict.fromkeys(terms)), form)


@GRAMMAR.rule("NAMES", "$VALUE ([AND] [each/… [,] [and]] $VALUE)*")
def _names(found: Found, context: Context) -> Subject:
    subjects = [subject_in(each, context) for each in found.all("value")]
    terms = tuple(dict.fromkeys(term for each in subjects for term in each.terms))
    return Subject(terms, subjects[0].form)


@GRAMMAR.rule(
    "SUBJECT",
    f"THE [VALUE] [noun=({_VALUES}/{_TEXTS}/{_TUPLES}/{_ARRAYS}/coordinates/indices/character~) "
    "[of/in THE "
    f"[{_ARRAYS}]] | NOUN [NOUN]] $NAMES [values] [IN_INPUT | IN_CASE]",
)
def _named(found: Found, context: Context) -> Subject:
    subject: Subject = found["names"]
    if subject.form is not Form.EACH or not subject.terms[1:]:
        return subject
    if found["noun"] and found["noun"].rstrip("s") + "~" in _TUPLES.split("/"):
        return subject._replace(form=Form.TUPLES)
    return subject._replace(form=Form.TOGETHER) if "all" in found.words else subject


@GRAMMAR.scanner("NOUN")
def _noun(tokens: Sequence[str], start: int, context: Context) -> Iterator[Reading]:
    word = tokens[start]
    is_known = re.search(rf"\b{re.escape(word.rstrip('s'))}", context.entities.story)
    if word[:1].isalpha() and is_known and not (_NO_NOUNS.fullmatch(word) or is_restricting(word)):
        yield Reading(start + 1, 1, word)


def _subject(names: Sequence[str], form: Form = Form.EACH) -> Subject:
    if not names:
        raise NotUnderstoodError
    return Subject(tuple(names), form)


def _many_or_all(names: Sequence[str], context: Context) -> list[str]:
    """The names that have many values, or all the names if none has."""
    arrays = [each for each in names if context.names.fields[each].length]
    return arrays or list(filter(context.entities.has_many, names)) or list(names)


def _numbers(names: Sequence[str], context: Context) -> list[str]:
    return [each for each in names if not context.entities.is_string(each)]


@GRAMMAR.rule("SUBJECT", f"THE [input] {_VALUES} IN_INPUT", f"all [the] [given] [input] {_VALUES}")
def _every_number(found: Found, context: Context) -> Subject:
    names = _numbers(list(context.names.fields), context)
    return Subject(tuple(names), Form.TOGETHER)


@GRAMMAR.rule(
    "SUBJECT",
    f"THE [VALUE] {_VALUES} [IN_INPUT | IN_CASE | in/on/of THE [second] line/{_ARRAYS}]",
    f"THE [{_ARRAYS}] {_VALUES}",
    f"THE [input] {_ARRAYS}",
)
def _the_numbers(found: Found, context: Context) -> Subject:
    names = _many_or_all(_numbers(context.focus, context), context)
    return _subject(names, Form.TOGETHER if "all" in found.words else Form.EACH)


@GRAMMAR.rule("SUBJECT", "they | them | it | all/each/both [one] of them/which | which")
def _pronoun(found: Found, context: Context) -> Subject:
    if context.anchor:
        return context.anchor
    if not context.topic and (first := re.match(r"(?:⟨[^⟩]*⟩(?:,? and |, )?)+", context.sentence)):
        return subject_in(", ".join(re.findall("⟨([^⟩]*)⟩", first[0])), context)
    return _subject(_many_or_all(context.topic, context), Form.EACH)


@GRAMMAR.rule("SUBJECT", "all [of] [the] [given] strings [IN_INPUT]")
def _every_string(found: Found, context: Context) -> Subject:
    return _subject(list(filter(context.entities.is_string, context.names.fields)), Form.TOGETHER)


@GRAMMAR.rule("SUBJECT", f"THE [input] [VALUE/two/three] {_TEXTS} [IN_INPUT | IN_CASE]", "THE grid")
def _the_strings(found: Found, context: Context) -> Subject:
    is_general = {"all", "both", "strings", "two"} & {*found.words}
    strings = sorted(context.names.strings, key=list(context.names.fields).index)
    near = [each for each in context.topic if each in strings]
    lone = [each for each in context.topic if context.entities.may_be_string(each)]
    if is_general and len(near) == 1 and not context.entities.has_many(near[0]):
        near = strings
    return _subject(near or strings or (lone if len(lone) == 1 else []))


@GRAMMAR.rule("SUBJECT", f"THE [VALUE] {_TUPLES} [of THE NOUN] [IN_INPUT | IN_CASE]")
def _the_tuples(found: Found, context: Context) -> Subject:
    return tuples_among(context.focus, context)


def tuples_among(names: Sequence[str], context: Context) -> Subject:
    """The names that make up a point or a pair: x and y, or all that one line has."""
    many = list(filter(context.entities.has_many, names))
    axes = [each for each in many if context.names.fields[each].base.lower() in ("x", "y", "z")]
    own = axes if len({*axes}) == len({e[0] for e in axes}) > 1 else many
    if len({*map(context.entities.scope_of, own)}) != 1 or (own is many and len(many) > 2):
        raise NotUnderstoodError
    return _subject(own, Form.TUPLES)


@GRAMMAR.rule("SUBJECT", "THE coordinate~ [of THE NOUN] [IN_INPUT]")
def _the_coordinates(found: Found, context: Context) -> Subject:
    fields = context.names.fields
    axes = [name for name in fields if re.fullmatch(r"[xyz]\d?", fields[name].base.lower())]
    return _subject(axes or context.topic, Form.TOGETHER)


@GRAMMAR.rule("SUBJECT", "THE [VALUE] [NOUN] $NOUN [of THE NOUN] [IN_INPUT | IN_CASE]")
def _by_its_noun(found: Found, context: Context) -> Subject:
    match context.entities.called(found["noun"]):
        case [[name], *_]:
            return Subject((name,))
    if string := context.entities.string_called(found["noun"]):
        return Subject((string,))
    raise NotUnderstoodError


@GRAMMAR.rule("SUBJECT", "all [the] digits [in THE set/array/sequence]")
def _the_digits(found: Found, context: Context) -> Subject:
    if any(map(context.entities.is_string, context.focus)):
        raise NotUnderstoodError
    return _the_numbers(found, context)


@GRAMMAR.rule(
    "SUBJECT",
    "THE [total] length~ of $SUBJECT [, VALUE ,]",
    "(its/their | THE string's/line's/word's/strings/string) length~",
    "THE number of (letters/characters/digits in $SUBJECT | its letters/characters/digits)",
)
def _the_length(found: Found, context: Context) -> Subject:
    subject = found["subject"] or _the_strings(found, context)
    if "total" in found.words or subject.form is Form.CHARACTERS:
        raise NotUnderstoodError
    context.as_strings(subject)
    return Subject(tuple(Call("len", (each,)) for each in subject.names))


@GRAMMAR.rule("SUBJECT", "THE absolute value~ of $SUBJECT", "its/their absolute value~")
def _the_absolute_value(found: Found, context: Context) -> Subject:
    subject = found["subject"] or _pronoun(found, context)
    return Subject(tuple(Call("abs", (each,)) for each in context.numbers_of(subject)))


@GRAMMAR.rule("SUBJECT", "THE character~/letters/digit~/symbol [of/in $SUBJECT] [IN_INPUT]")
def _the_characters(found: Found, context: Context) -> Subject:
    subject: Subject = found["subject"] or _the_strings(found, context)
    if not {"all", "each", "every", "characters", "these"} & {*found.words[:3]}:
        raise NotUnderstoodError
    return subject._replace(form=Form.CHARACTERS)


@GRAMMAR.rule("SUBJECT", "the $NTH character of $SUBJECT")
def _the_character_at(found: Found, context: Context) -> Subject:
    """A character whose position is a value of the input, as in "the N-th character of S"."""
    place, (name, *others) = context.term(found["nth"]), found["subject"].names
    if others or isinstance(place, int) or not context.entities.is_string(name):
        raise NotUnderstoodError
    return Subject((Call("indexed", (name, place)),))


@GRAMMAR.rule("PLACE", f"word=({'/'.join(_ORDINALS)}/last)", "$NTH")
def _place(found: Found, context: Context) -> int:
    if found["nth"] and not re.fullmatch(r"[1-9]\d?", found["nth"]):
        raise NotUnderstoodError
    places = {"last": -1, **{word: place for place, word in enumerate(_ORDINALS)}}
    return places[found["word"]] if found["word"] else int(found["nth"]) - 1


@GRAMMAR.rule(
    "SUBJECT",
    "the ($PLACE (AND [the] $PLACE)* [and rest=(subsequent/later)] | end=(first/last) $NUMBER) "
    "character~/letters/digit~ [of/in $SUBJECT]",
)
def _some_characters(found: Found, context: Context) -> Subject:
    subject: Subject = found["subject"] or _the_strings(found, context)
    places, count = found.all("place"), found["number"]
    if found["end"]:
        if not isinstance(count, int) or count > 100:
            raise NotUnderstoodError
        places = list(range(count) if found["end"] == "first" else range(-count, 0))
    return Subject(subject.terms, Form.CHARACTERS, tuple(places), bool(found["rest"]))
