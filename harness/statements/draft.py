"""The draft of an input spec that a statement gives."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, groupby, islice
from random import Random

from harness.errors import UnusableError
from harness.spec.bounds import UnboundedError
from harness.spec.choosers import Plan
from harness.spec.learning import learnt_spec
from harness.spec.model import Call, SpecError, Word
from harness.spec.sampler import Sampler
from harness.spec.validator import SpecValidator
from harness.statements import gaps
from harness.statements.context import Entities
from harness.statements.facts import Claim, Fact, IsString, Kind, LengthLetter
from harness.statements.layout import Layout, spacing_variants, with_an_empty_line, with_indices
from harness.statements.legend import facts_of_the_legend, promises_in
from harness.statements.names import Names, View
from harness.statements.parsed_samples import MisfitError, ParsedSamples
from harness.statements.reading import ContradictionError, facts_of_constraints, facts_of_input
from harness.statements.rules import alphabet, compared, lines_of
from harness.statements.sentences import Prose
from harness.statements.terms import Term

_WIDTH, _MOST_LAYOUTS, _LAYOUTS_COMPARED, _MOST_REPAIRS, _MOST_PASSES = 100, 120, 4, 60, 3
_FORMAT = "the format of the input"
_EMPTY_LINES = "The input may lack the empty lines that the samples have."
_TEST_CASES = re.compile(r"\btest cases?\b|number of tests\b|\bindependent")


@dataclass(frozen=True)
class Draft:
    text: str = ""
    """The text of the spec. Empty if neither the statement nor its samples give one."""
    failure: str = ""
    """The reason why the statement's own constraints are not used. Empty if they are."""
    facts: Sequence[Fact] = ()

    @property
    def unknowns(self) -> int:
        return sum(each.kind is Kind.UNKNOWN for each in self.facts)


class _NoDraftError(Exception):
    """The statement's constraints cannot be used. The message says why."""


def draft_of(layouts: Iterator[Layout], prose: Prose, inputs: Sequence[bytes]) -> Draft:
    if not inputs:
        return Draft(failure="it has no samples")
    try:
        return _best_draft(layouts, prose, inputs)
    except (_NoDraftError, ContradictionError) as error:
        learnt = learnt_spec(inputs, relaxed=True)
        sentences = [each.shown for each in (*prose.constraints, *prose.input, *promises_in(prose))]
        assumed = dict.fromkeys(sentences or ["The input is valid."])
        lines = [f'  assume "{each}"\n' for each in assumed]
        facts = [Fact(each, each, Kind.UNKNOWN) for each in sentences]
        return Draft(learnt + "".join(lines) if learnt else "", str(error), facts)


def _best_draft(layouts: Iterator[Layout], prose: Prose, inputs: Sequence[bytes]) -> Draft:
    """The draft that assumes the least, among those of the first layouts that fit the samples."""
    drafts: list[Draft] = []
    for samples in islice(_fitting(layouts, prose, inputs), _LAYOUTS_COMPARED):
        try:
            entities = Entities(samples, prose)
            drafts.append(_usable(_facts(entities), entities, inputs))
        except (_NoDraftError, ContradictionError):
            if not drafts:
                raise
        if not any(e.from_samples and e.kind is Kind.UNKNOWN for e in drafts[-1].facts):
            break
    if not drafts:
        raise _NoDraftError("the samples do not have the layout that was read from it")
    return min(drafts, key=lambda each: each.unknowns)


def _fitting(
    layouts: Iterator[Layout], prose: Prose, inputs: Sequence[bytes]
) -> Iterator[ParsedSamples]:
    known = list(dict.fromkeys(map(with_indices, layouts)))
    respaced = (each for layout in known for each in islice(spacing_variants(layout), 1, None))
    first_ones = spacing_variants(known[0]) if known else ()
    sentences = *prose.input, *prose.constraints, *prose.legend
    has_cases = any(_TEST_CASES.search(each.text) for each in sentences)
    for layout in islice(dict.fromkeys(chain(first_ones, known, respaced)), _MOST_LAYOUTS):
        with suppress(*MisfitError):
            samples = ParsedSamples(Names(layout), inputs, has_cases)
            for spaced in () if samples.has_all_empty_lines else with_an_empty_line(layout):
                if (other := ParsedSamples(Names(spaced), inputs, has_cases)).has_all_empty_lines:
                    samples = other
                    break
            if samples.holds(*_glued_lengths(samples)):
                yield samples


def _glued_lengths(samples: ParsedSamples) -> Iterator[Call]:
    """The rules on strings that the layout writes as S[1]S[2]…S[N]."""
    names = samples.names
    for name, field in names.fields.items():
        letter, size = field.length.removesuffix("-1"), Call("len", (name,))
        if not field.is_glued:
            continue
        if re.fullmatch("[A-Za-z]", letter) and not names.references(letter, View()):
            own = size if letter == field.length else Call("+", (size, 1))
            if names.lengths.setdefault(letter, own) == own:
                continue
        yield compared(size, "=", Term.of(field.length, names, View(field.sentence)).expr)


def _facts(entities: Entities) -> list[Fact]:
    """A fact for each clause. The clauses are read again once one has given a name its type."""
    names, samples = entities.names, entities.samples
    for _ in range(_MOST_PASSES):
        facts = [*facts_of_constraints(entities), *facts_of_input(entities)]
        claims = [claim for fact in facts for claim in fact.claims]
        strings = {each.name for each in claims if isinstance(each, IsString)} - names.strings
        letters = {e.letter: Call("len", (e.name,)) for e in claims if isinstance(e, LengthLetter)}
        if not (strings or letters):
            break
        names.strings |= strings
        names.lengths |= letters
        samples.read_samples()
    facts.insert(0, Fact(_FORMAT, _FORMAT, Kind.LINE, tuple(_glued_lengths(samples))))
    if not samples.has_all_empty_lines:
        facts.append(Fact(_EMPTY_LINES, _EMPTY_LINES, Kind.UNKNOWN))
    facts += facts_of_the_legend(entities, gaps.rules_in(facts))
    facts = gaps.with_patterns(_with_one_alphabet_each(facts), entities)
    return [*facts, *gaps.missing_types(facts, entities)]


def _with_one_alphabet_each(facts: list[Fact]) -> list[Fact]:
    """The facts, with each `chars` rule cut down to what all of those on its name allow."""
    allowed: dict[object, set[str]] = {}
    for rule in gaps.rules_in(facts):
        match rule:
            case Call("chars", (name, Word(characters))):
                allowed[name] = allowed.get(name, {*characters}) & {*characters}

    def narrowed(claim: Claim) -> Claim:
        match claim:
            case Call("chars", (str(name), _)):
                return alphabet(name, allowed[name])
        return claim

    return [replace(each, claims=tuple(map(narrowed, each.claims))) for each in facts]


def _usable(facts: list[Fact], entities: Entities, inputs: Sequence[bytes]) -> Draft:
    """The draft of these facts, with missing bounds filled in, and unusable rules assumed."""
    for _ in range(_MOST_REPAIRS):
        text, sources = _written(facts, entities.samples)
        sampler = Sampler(validator := SpecValidator("draft", text))
        try:
            if not all(map(validator.accepts, inputs)):
                raise _NoDraftError("a sample breaks its constraints")
            next(sampler.valid(Plan(4), Random(0)))
            return Draft(text, "", facts)
        except UnboundedError as error:
            facts = [*facts, *gaps.missing_bound(error, facts, entities)]
        except (SpecError, UnusableError, StopIteration) as error:
            most_broken = next(iter(sampler.broken_lines.most_common(1)), (None, 0))[0]
            line = error.line if isinstance(error, SpecError) else most_broken
            if line not in sources:
                raise _NoDraftError(f"its constraints give no input ({error})") from None
            facts = [_without(sources[line], each) for each in facts]
    raise _NoDraftError("too many of its values have no bounds")


def _without(rules: Sequence[Call], fact: Fact) -> Fact:
    kept = tuple(each for each in fact.claims if each not in rules)
    return fact if kept == fact.claims else replace(fact, kind=Kind.UNKNOWN, claims=kept)


def _is_trivial(rule: Call) -> bool:
    return rule.function == "=" and rule.arguments[0] == rule.arguments[1]


def _written(facts: list[Fact], samples: ParsedSamples) -> tuple[str, dict[int | None, list[Call]]]:
    """The spec's text, and the rules on each of its lines."""
    lines, seen = [*samples.layout_lines, "where"], set[Call]()
    sources: dict[int | None, list[Call]] = {}
    for sentence, own in groupby(facts, lambda each: each.sentence):
        stated = dict.fromkeys(gaps.rules_in(list(own)))
        rules = [each for each in stated if each not in seen and not _is_trivial(each)]
        seen.update(rules)
        chains = list(lines_of(rules))
        is_short = len(chains) == 1 and len(chains[0].text + sentence) + 6 <= _WIDTH
        if chains and not is_short:
            lines.append(f"  # {sentence}")
        for text, parts in chains:
            lines.append(f"  {text}  # {sentence}" if is_short else f"  {text}")
            sources[len(lines)] = parts
    assumed = dict.fromkeys(each.sentence for each in facts if each.kind is Kind.UNKNOWN)
    lines += [f'  assume "{sentence}"' for sentence in assumed]
    if sampled := dict.fromkeys(each.from_samples for each in facts if each.from_samples):
        lines.append(f"  from samples: {', '.join(sampled)}")
    return "\n".join([*lines, ""]), sources
