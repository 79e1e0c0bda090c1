"""Reading each clause of a statement as exactly one fact. What does not parse whole is unknown."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from harness.spec.model import Call, SpecError, names_in
from harness.statements.clauses import Clause, clauses_of
from harness.statements.context import Context, Entities, Subject
from harness.statements.facts import Claim, Fact, IsString, Kind, Meaning, NotUnderstoodError
from harness.statements.grammar.parser import GRAMMAR
from harness.statements.grammar.subjects import subject_in
from harness.statements.names import View
from harness.statements.rules import lines_of
from harness.statements.sentences import Sentence

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_KIND = rf"(?:⟨\d[^⟩]*⟩(?:-?(?:st|nd|rd|th))?|«[^»]*»|{'|'.join(_ORDINALS)})"
_KINDS = rf"{_KIND}(?:(?:,? and |,? or |, )(?:the )?{_KIND})*"
_QUERY = r"(?:quer(?:y|ies)|operations?|events?)"
_TYPE = r"(?:types?|kinds?|formats?|forms?)"
_KIND_OF_QUERY = re.compile(
    rf"\b(?:in|for) (?:an? |the |each |every |all |any )?(?:{_TYPE}[- ]{_KINDS} {_QUERY}"
    rf"|{_QUERY} (?:of|in|with) (?:the )?(?:{_KINDS} {_TYPE}|{_TYPE}[- ]{_KINDS})"
    rf"|{_KINDS} {_TYPE} of {_QUERY}|{_QUERY} {_KINDS})"
    r"|\b(?:if|when) ⟦(?:[tcpT]|type|op)(?:\[\w\])? = \d⟧(?: or ⟦[^⟧]* = \d⟧)*,?(?: then)?"
)
_QUALIFYING = {"if", "when", "unless", "or", "except", "otherwise", "for"}
_MOST_TOKENS = 150


class ContradictionError(Exception):
    """A sample breaks a rule that the statement gives as a formula."""


def facts_of_constraints(entities: Entities) -> Iterator[Fact]:
    """The facts of the Constraints section. Raises ContradictionError."""
    is_understood = False
    for sentence in entities.prose.constraints:
        context = Context(entities, sentence.text, must_constrain=True)
        facts = facts_of(sentence, replace(context, follows_a_constraint=is_understood))
        if facts and facts[0].kind is Kind.UNKNOWN:
            _demand_no_contradiction(sentence, context)
        is_understood = any(each.claims for each in facts)
        yield from facts


def facts_of_input(entities: Entities) -> Iterator[Fact]:
    topic: Sequence[str] = ()
    is_understood = False
    for number, sentence in enumerate(entities.prose.input):
        topic = (own := entities.introduced_by(number)) or topic
        options = {entities.names.fields[each].option for each in own}
        view = View(number, options.pop() if len(options) == 1 and any(options) else None)
        context = Context(entities, sentence.text, view, own, topic, False, is_understood)
        yield from (facts := facts_of(sentence, context))
        is_understood = all(each.kind is not Kind.UNKNOWN for each in facts)


def facts_of(sentence: Sentence, context: Context) -> list[Fact]:
    """One fact for each clause of a sentence."""
    text, views = _without_the_kind_of_query(context)
    facts = []
    for clause in clauses_of(text):
        meanings = [_meaning(clause, replace(context, view=view)) for view in views]
        is_unknown = sentence.is_in_doubt or any(each.kind is Kind.UNKNOWN for each in meanings)
        claims = tuple(dict.fromkeys(claim for each in meanings for claim in each.claims))
        kind = Kind.UNKNOWN if is_unknown else meanings[0].kind
        facts.append(Fact(clause.text, sentence.shown, kind, claims))
    return facts


def _without_the_kind_of_query(context: Context) -> tuple[str, list[View]]:
    """The sentence without words such as "in a query of type 2", and a view for each such type."""
    options, text = context.names.options, context.sentence
    if not options or not (found := _KIND_OF_QUERY.search(text)):
        return text, [context.view]
    words = re.findall(r"[a-z]+|(?<=[⟨«=] ).|(?<=[⟨«])[^\s⟩»]+", found[0])
    named = [each for each in words if each in options]
    named += [options[n] for n, word in enumerate(_ORDINALS[: len(options)]) if word in words]
    if not named:
        return text, [context.view]
    return text.replace(found[0], ""), [replace(context.view, option=each) for each in named]


def _meaning(clause: Clause, context: Context) -> Meaning:
    """The best reading of a whole clause that the samples allow.

    Where there is none, the clause is unknown, and keeps the claims of its first words.
    """
    tokens = clause.tokens[:_MOST_TOKENS]
    if clause.before is not None:
        context = replace(context, anchor=_anchor(clause.before, context), own=())
    start = "SENTENCE" if clause.before is None else "ASIDE"
    is_contradicted = False
    for end, _, meaning in GRAMMAR.readings(start, tokens, context):
        if not _fits_the_samples(meaning.claims, context):
            is_contradicted |= end == len(clause.tokens) and clause.before is None
        elif end == len(clause.tokens):
            is_swallowed = is_contradicted and meaning.kind is Kind.DESCRIPTION
            return Meaning(Kind.UNKNOWN) if is_swallowed else meaning
        elif meaning.claims and _stands_alone(meaning, clause.tokens[end:]):
            return Meaning(Kind.UNKNOWN, meaning.claims)
    return Meaning(Kind.UNKNOWN)


def _stands_alone(meaning: Meaning, rest: Sequence[str]) -> bool:
    """True if the first words of a clause hold whatever the rest says."""
    is_whole = meaning.kind is Kind.LINE or rest[0] in (",", ";", "—", "and")
    return is_whole and _QUALIFYING.isdisjoint(rest[:2])


def _anchor(before: Sequence[str], context: Context) -> Subject | None:
    """The values that an aside is about: those named just before it, or the sentence's only one."""
    subjects: list[Subject] = []
    with suppress(NotUnderstoodError):
        for token in (each for each in reversed(before) if each not in (",", "and")):
            if not token.startswith("⟨"):
                break
            subjects.insert(0, subject_in(token[1:-1], context))
    if subjects:
        return subjects[-1]._replace(terms=tuple(term for e in subjects for term in e.terms))
    return Subject(tuple(context.own)) if len(context.own) == 1 else None


def _fits_the_samples(claims: Sequence[Claim], context: Context) -> bool:
    """True if the samples meet the claims. Those on a newly found string wait for its type."""
    new = {each.name for each in claims if isinstance(each, IsString)} - context.names.strings
    rules = [each for each in claims if isinstance(each, Call) and new.isdisjoint(names_in(each))]
    return context.samples.holds(*rules)


def _demand_no_contradiction(sentence: Sentence, context: Context) -> None:
    if not re.fullmatch("⟦[^⟦⟧]*⟧", sentence.text) or sentence.is_in_doubt:
        return
    for _, _, rules in GRAMMAR.readings("COMPARISON", [sentence.text], context):
        with suppress(SpecError):
            if sample := next(filter(None, map(context.samples.first_breaker, rules)), None):
                broken = "; ".join(each.text for each in lines_of(rules))
                raise ContradictionError(f"sample {sample} breaks {broken}")
