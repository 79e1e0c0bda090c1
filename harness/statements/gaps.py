"""Filling in what no clause has stated: the type of a value, or a bound."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from harness.spec.bounds import UnboundedError
from harness.spec.intervals import LOW
from harness.spec.learning import character_ranges
from harness.spec.model import Call, Word, names_in
from harness.statements.context import Entities
from harness.statements.facts import Fact, Kind, Places
from harness.statements.legend import bounds_in_the_legend
from harness.statements.rules import alphabet, compared
from harness.statements.sentences import Sentence

_MOST_MARKS = 8
_LABELS = r"(?:— |, )(?:the )?(?:numbers|indices|indexes|ids) of (?:the )?([a-z]+)"


def _fact(
    sentence: str, *rules: Call, from_samples: str = "", kind: Kind = Kind.CONSTRAINT
) -> Fact:
    return Fact(sentence, sentence, kind, rules, from_samples)


def rules_in(facts: Sequence[Fact]) -> list[Call]:
    return [rule for fact in facts for rule in fact.rules]


def with_patterns(facts: list[Fact], entities: Entities) -> list[Fact]:
    """The facts, with one `matches` rule for each string that is described place by place."""
    for name in sorted(entities.names.strings):
        own = [f for f in facts if any(isinstance(c, Places) and c.name == name for c in f.claims)]
        said = [c for f in own for c in f.claims if isinstance(c, Places) and c.name == name]
        pattern = _pattern(name, said, rules_in(facts)) if said else None
        if pattern and entities.samples.holds(rule := Call("matches", (name, Word(pattern)))):
            facts = [replace(f, claims=(*f.claims, rule)) if f is own[-1] else f for f in facts]
        else:
            facts = [replace(f, kind=Kind.UNKNOWN) if f in own else f for f in facts]
    return facts


def _pattern(name: str, said: list[Places], rules: list[Call]) -> str | None:
    """A regular expression for a string, or None if some position is left undescribed."""
    length, rest = None, next((each.characters for each in said if each.goes_on), "")
    for rule in rules:
        match rule:
            case Call("=", (Call("len", (own,)), int(fixed))) if own == name and fixed <= 100:
                length = fixed
            case Call("chars", (own, Word(characters))) if own == name:
                rest = rest or characters
    allowed = {place: each.characters for each in said if not each.goes_on for place in each.places}
    if length is not None:
        allowed = {place % length: characters for place, characters in allowed.items()}
    first = range(length if length is not None else max([-1, *allowed]) + 1)
    parts = [allowed.get(place, rest) for place in first]
    middle = len(parts)
    parts += (
        []
        if length is not None
        else [rest, *(allowed.get(p, rest) for p in range(min([0, *allowed]), 0))]
    )
    if not all(re.fullmatch(r"[^]\[\\^-]+", each) for each in parts):
        return None
    return "".join(
        f"[{character_ranges({*each})}]{'*' if place == middle else ''}"
        for place, each in enumerate(parts)
    )


def missing_types(facts: list[Fact], entities: Entities) -> Iterator[Fact]:
    """Facts for the characters and decimals that the samples show, where no clause gives them."""
    rules, samples = rules_in(facts), entities.samples
    typed = {
        e.arguments[0] for e in rules if e.function in ("chars", "brackets", "matches", "real")
    }
    typed |= {
        e.arguments[0] for e in rules if e.function == "in" and isinstance(e.arguments[1], Word)
    }
    for name in (each for each in entities.names.fields if each not in typed):
        if entities.is_string(name):
            yield from _type_of_a_string(name, rules, entities)
        elif name in samples.decimals:
            sentence = f"{name} may be any decimal with as many digits as in the samples."
            rule = Call("real", (name, samples.decimals[name]))
            yield _fact(sentence, rule, from_samples=name, kind=Kind.UNKNOWN)


def _quoted(sentences: Sequence[Sentence]) -> set[str]:
    found = (
        re.findall(r'«([^\s"»]+)»|⟨(\d)⟩(?! ?-?(?:st|nd|rd|th))', each.text) for each in sentences
    )
    return {word or digit for some in found for word, digit in some}


def _type_of_a_string(name: str, rules: list[Call], entities: Entities) -> Iterator[Fact]:
    samples, prose = entities.samples, entities.prose
    tokens, characters = samples.tokens[name], samples.characters(name)
    of_input = _quoted([*prose.constraints, *prose.input])
    quoted = (
        of_input
        | (_quoted(prose.legend) - _quoted(prose.output))
        | (_quoted(prose.legend) & {*tokens, *characters})
    )
    seen = {token for some in samples.tokens.values() for token in some}
    unseen = {each for each in quoted - seen - {*"".join(seen)} if not each.isdecimal()}
    if tokens and tokens <= quoted and not tokens <= characters:
        rule = Call("in", (name, *map(Word, sorted(tokens))))
        sentence = "the values that the statement and its samples have"
        yield _fact(sentence, rule, from_samples=name if unseen else "")
    elif characters and characters <= quoted:
        sentence = "the characters that the statement and its samples have"
        is_partial = any(len(each) == 1 for each in unseen)
        yield _fact(sentence, alphabet(name, characters), from_samples=name if is_partial else "")
        yield from _single_marks(name, rules, entities)
    else:
        sentence = f"{name} may be any string of the characters that the samples have."
        letters = "".join(characters) or "a"
        yield _fact(sentence, alphabet(name, letters), from_samples=name, kind=Kind.UNKNOWN)


def _single_marks(name: str, rules: list[Call], entities: Entities) -> Iterator[Fact]:
    """Facts for the characters that occur once in every sample's grid, as a start does."""
    characters = entities.samples.characters(name)
    for each in (
        sorted(characters) if entities.is_grid(name) and 2 < len(characters) <= _MOST_MARKS else ()
    ):
        rule = compared(count := Call("count", (name, Word(each))), "=", 1)
        if entities.samples.holds(rule) and not any(count in other.arguments for other in rules):
            yield _fact(f"every sample has one {each}", rule)


def missing_bound(error: UnboundedError, facts: list[Fact], entities: Entities) -> list[Fact]:
    """Facts that bound a name: from the legend, from what it counts, or else from the samples."""
    name, samples, rules = error.name, entities.samples, rules_in(facts)
    stated = [
        f for f in bounds_in_the_legend(entities) if name in names_in(*f.rules) and f not in facts
    ]
    if stated:
        return stated
    seen, is_text = samples.observed(name) or [1], entities.is_string(name)
    size = Call("len", (name,)) if is_text else name
    guesses = chain(
        _counts(name, error.side, rules, entities),
        _cases(name, facts, entities),
        _labels(name, entities),
    )
    for fact in _lengths(name, entities) if is_text else guesses:
        if samples.holds(*fact.rules) and fact not in facts:
            return [fact]
    shown = f"len({name})" if is_text else name
    rule = compared(min(seen), "<=", size) if error.side == LOW else compared(size, "<=", max(seen))
    sentence = f"{shown} may have any value in the range that the samples have."
    return [_fact(sentence, rule, from_samples=shown, kind=Kind.UNKNOWN)]


def _cases(name: str, facts: list[Fact], entities: Entities) -> Iterator[Fact]:
    """The values of a number whose cases are described, as in "0 if it is white, 1 if not"."""
    seen = set(entities.samples.observed(name))
    for sentence in dict.fromkeys(each.sentence for each in facts):
        described = set(map(int, re.findall(r"(?<![\w[^-])\d(?![\w\].])", sentence)))
        if described == seen and len(seen) > 1 and re.search(r"(?i)\bif\b|denotes|means", sentence):
            yield _fact(sentence, Call("in", (name, *sorted(seen))))


def _labels(name: str, entities: Entities) -> Iterator[Fact]:
    """The range of a value that is called the number of a city, where n counts the cities."""
    if (number := entities.names.fields[name].sentence) < 0:
        return
    sentence = entities.prose.input[number]
    for noun in re.findall(_LABELS, sentence.text):
        count = entities.counter_of(noun)
        if count and re.search(rf"from ⟨1⟩ to ⟨{re.escape(count)}⟩", entities.story):
            yield _fact(sentence.shown, compared(1, "<=", name), compared(name, "<=", count))


def _lengths(name: str, entities: Entities) -> Iterator[Fact]:
    """Guesses at a string's length: 1, or the value of an earlier number, if the samples agree."""
    size, lengths = Call("len", (name,)), set(entities.samples.observed(name))
    if lengths == {1} and len(entities.samples.tokens[name]) > 1:
        yield _fact("one character, as in every sample", compared(size, "=", 1))
    before = list(entities.names.fields)[: list(entities.names.fields).index(name)]
    for other in reversed(before) if len(lengths) > 1 or entities.is_grid(name) else ():
        if not entities.is_string(other):
            yield _fact("its length in every sample", compared(size, "=", other))


def _counts(name: str, side: int, rules: list[Call], entities: Entities) -> Iterator[Fact]:
    spec = entities.samples.spec
    if side == LOW and entities.names.is_a_count(name):
        yield _fact("a count", compared(1, "<=", name))
        yield _fact("a count", compared(0, "<=", name))
    for rule in rules if side != LOW else ():
        match rule:
            case Call("<=", (Call("*", factors), _)) if name in factors:
                others = (e for e in factors if isinstance(e, str) and entities.names.is_a_count(e))
                yield from (_fact("a count", compared(1, "<=", each)) for each in others)
            case Call("<=", (Call("total" | "sum", (term,)), most)) if not any(names_in(most)):
                if any(spec.scopes[entities.scope_of(e)].count == name for e in names_in(term)):
                    yield _fact("each of these adds to a total", compared(name, "<=", most))
