"""The draft of an input spec that a statement gives."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain, islice
from random import Random

from harness.errors import UnusableError
from harness.spec.bounds import UnboundedError
from harness.spec.drawing import Plan
from harness.spec.intervals import LOW
from harness.spec.learning import learnt_spec
from harness.spec.model import SpecError
from harness.spec.sampler import Sampler
from harness.spec.validator import SpecValidator
from harness.statements.claims import Claim, ContradictionError, Part, claims_of, guarantees_in
from harness.statements.hints import hinted_claims
from harness.statements.kinds_of_field import mark_strings
from harness.statements.layout import Layout, spacing_variants
from harness.statements.names import Names, View
from harness.statements.parsed_samples import MisfitError, ParsedSamples
from harness.statements.positions import with_patterns
from harness.statements.sentences import Prose, Sentence
from harness.statements.terms import Term

_WIDTH, _MOST_LAYOUTS, _LAYOUTS_COMPARED, _MOST_REPAIRS = 100, 120, 5, 60
_UNBOUNDED = "may have any value in the range that the samples have."
_OBSERVED_CHARACTERS = "may be any string of the characters that the samples have."
_NAME = "draft"


@dataclass(frozen=True)
class Draft:
    text: str = ""
    """The text of the spec. Empty if neither the statement nor its samples give one."""
    failure: str = ""
    """The reason why the statement's own constraints are not used. Empty if they are."""


class _NoDraftError(Exception):
    """The statement's constraints cannot be used. The message says why."""


def draft_of(layouts: Iterator[Layout], prose: Prose, inputs: Sequence[bytes]) -> Draft:
    if not inputs:
        return Draft(failure="it has no samples")
    try:
        return Draft(_best_text(layouts, prose, inputs))
    except (_NoDraftError, ContradictionError) as error:
        learnt = learnt_spec(inputs, relaxed=True)
        sentences = [
            each.shown for each in (*prose.constraints, *prose.input, *guarantees_in(prose))
        ]
        assumed = sentences or ["The input is valid."]
        lines = [f'  assume "{each}"\n' for each in dict.fromkeys(assumed)]
        return Draft(learnt + "".join(lines) if learnt else "", str(error))


def _best_text(layouts: Iterator[Layout], prose: Prose, inputs: Sequence[bytes]) -> str:
    """The spec that assumes the least, among those of the first layouts that fit the samples."""
    texts = []
    for parsed_samples in islice(_fitting(layouts, prose, inputs), _LAYOUTS_COMPARED):
        try:
            texts.append(_usable_text(parsed_samples, _claims(parsed_samples, prose), inputs))
        except (_NoDraftError, ContradictionError):
            if not texts:
                raise
        if _UNBOUNDED not in texts[-1] and _OBSERVED_CHARACTERS not in texts[-1]:
            break
    if not texts:
        raise _NoDraftError("the samples do not have the layout that was read from it")
    return min(texts, key=lambda text: text.count('  assume "'))


def _fitting(
    layouts: Iterator[Layout], prose: Prose, inputs: Sequence[bytes]
) -> Iterator[ParsedSamples]:
    known = list(dict.fromkeys(layouts))
    respaced = (each for layout in known for each in islice(spacing_variants(layout), 1, None))
    first_ones = spacing_variants(known[0]) if known else ()
    for layout in islice(dict.fromkeys(chain(first_ones, known, respaced)), _MOST_LAYOUTS):
        with suppress(*MisfitError):
            parsed_samples = ParsedSamples(Names(layout), inputs)
            mark_strings(parsed_samples, prose.constraints, prose.input)
            if parsed_samples.holds(*_glued_lengths(parsed_samples)):
                yield parsed_samples


def _glued_lengths(parsed_samples: ParsedSamples) -> Iterator[str]:
    names = parsed_samples.names
    for name, field in names.fields.items():
        if field.is_glued and names.lengths.get(field.length) != f"len({name})":
            yield f"len({name}) = {Term(field.length, names, View(field.sentence)).text}"


def _claims(parsed_samples: ParsedSamples, prose: Prose) -> list[Claim]:
    legend = " ".join(each.text for each in (*prose.legend, *prose.input))
    claims = [
        Claim("the format of the input", list(_glued_lengths(parsed_samples))),
        *claims_of(prose.constraints, Part.CONSTRAINTS, parsed_samples, legend),
        *claims_of(prose.input, Part.INPUT, parsed_samples, legend),
        *claims_of(guarantees_in(prose), Part.LEGEND, parsed_samples, legend),
    ]
    claims = with_patterns(claims, [*prose.constraints, *guarantees_in(prose)], parsed_samples)
    claims += hinted_claims([*prose.legend, *prose.input], parsed_samples, _rules_text(claims))
    return claims + list(_missing_types(parsed_samples, claims, prose))


def _rules_text(claims: list[Claim]) -> str:
    return "\n".join(rule for claim in claims for rule in claim.rules)


def _missing_types(
    parsed_samples: ParsedSamples, claims: list[Claim], prose: Prose
) -> Iterator[Claim]:
    """Claims for the characters and decimals that the samples show, where no rule gives them."""
    rules = _rules_text(claims)
    said = " ".join(each.text for each in (*prose.constraints, *prose.input, *prose.legend))
    unseen = _quoted_but_unseen(parsed_samples, prose)
    for name in parsed_samples.names.fields:
        if name in parsed_samples.names.strings:
            if re.search(
                rf'^(?:(?:chars|brackets|matches)\({name}\b|{name} (?:in \{{|= )")',
                rules,
                re.MULTILINE,
            ):
                continue
            rule = f'chars({name}, "{parsed_samples.observed_ranges(name)}")'
            tokens = parsed_samples.tokens[name]
            if all(f"«{each}»" in said for each in tokens) and tokens:
                members = ", ".join(f'"{each}"' for each in sorted(tokens))
                yield Claim(
                    "the values that the statement and its samples have",
                    [f"{name} in {{{members}}}"],
                    from_samples=name if unseen else "",
                )
            elif all(
                re.search(f"[«⟨]{re.escape(each)}[»⟩]", said)
                for each in parsed_samples.characters(name)
            ):
                yield Claim(
                    "the characters that the statement and its samples have",
                    [rule],
                    from_samples=name if any(len(each) == 1 for each in unseen) else "",
                )
            else:
                yield Claim(f"{name} {_OBSERVED_CHARACTERS}", [rule], True, name)
        elif name in parsed_samples.decimals and f"real({name}," not in rules:
            rule = f"real({name}, {parsed_samples.decimals[name]})"
            sentence = f"{name} may be any decimal with as many digits as in the samples."
            yield Claim(sentence, [rule], True, name)


def _quoted_but_unseen(parsed_samples: ParsedSamples, prose: Prose) -> set[str]:
    """The words and characters that the statement quotes, that no sample has, and no output."""

    def quoted(*sentences: Sentence) -> set[str]:
        return {word for each in sentences for word in re.findall(r"«(\S+?)»", each.text)}

    seen = {token for tokens in parsed_samples.tokens.values() for token in tokens}
    of_input = quoted(*prose.constraints, *prose.input)
    of_legend = quoted(*prose.legend) - quoted(*prose.output)
    return (of_input | of_legend) - seen - set("".join(seen))


def _usable_text(
    parsed_samples: ParsedSamples, claims: list[Claim], inputs: Sequence[bytes]
) -> str:
    """The spec's text, with missing bounds taken from the samples, and unusable rules assumed."""
    _drop_repeats(claims)
    for _ in range(_MOST_REPAIRS):
        text, sources = _written(parsed_samples, claims)
        validator = SpecValidator(_NAME, text)
        try:
            for each in inputs:
                validator.parsed(each, "a sample")
            next(Sampler(validator).valid(Plan(4), Random(0)))
            return text
        except UnboundedError as error:
            claims.append(_observed_bound(parsed_samples, error, claims))
        except (SpecError, UnusableError, StopIteration) as error:
            blamed = re.search(rf"{_NAME}:(\d+)", str(error))
            line = int(blamed[1]) if blamed else getattr(error, "line", None)
            if line not in sources:
                raise _NoDraftError(f"its constraints give no input ({error})") from None
            claim, rule = sources[line]
            claim.rules.remove(rule)
            claim.is_assumed = True
    raise _NoDraftError("too many of its values have no bounds")


def _drop_repeats(claims: list[Claim]) -> None:
    seen: set[str] = set()
    for claim in claims:
        kept = []
        for rule in claim.rules:
            key = rule.partition(",")[0] if rule.startswith(("chars(", "real(")) else rule
            if key not in seen:
                kept.append(rule)
            seen.add(key)
        claim.rules = kept


def _observed_bound(
    parsed_samples: ParsedSamples, error: UnboundedError, claims: list[Claim]
) -> Claim:
    name, seen = error.name, parsed_samples.observed(error.name) or [1]
    is_a_count = name not in parsed_samples.tokens
    if (
        is_a_count
        and min(seen) >= 1
        and not re.search(rf"(?:^|\n){name} >= |<=? {name}(?: |$)", _rules_text(claims))
    ):
        return Claim("a count", [f"{name} >= 1"])
    if error.side != LOW and (rule := _bound_by_a_total(parsed_samples, name, _rules_text(claims))):
        return Claim("each of these strings adds to their total length", [rule])
    shown = f"len({name})" if name in parsed_samples.names.strings else name
    test, bound = (">=", min(seen)) if error.side == LOW else ("<=", max(seen))
    return Claim(f"{shown} {_UNBOUNDED}", [f"{shown} {test} {Decimal(bound):f}"], True, shown)


def _bound_by_a_total(parsed_samples: ParsedSamples, count: str, rules: str) -> str | None:
    """A rule that bounds a count of strings by their stated total length, or None."""
    spec = parsed_samples.spec
    for name, most in re.findall(r"(?m)^total\(len\((\w+)\)\) <= ([\d*^]+)$", rules):
        is_counted = spec.scopes[spec.scope_of(name)].count == count
        if is_counted and f"{count} <= {most}" not in rules:
            return f"{count} <= {most}"
    return None


def _written(
    parsed_samples: ParsedSamples, claims: list[Claim]
) -> tuple[str, dict[int, tuple[Claim, str]]]:
    """The spec's text, and for each line number the claim and the rule that the line comes from."""
    lines, sources = [*parsed_samples.layout_lines, "where"], {}
    for claim in claims:
        is_short = len(claim.rules) == 1 and len(claim.rules[0] + claim.sentence) + 6 <= _WIDTH
        if claim.rules and not is_short:
            lines.append(f"  # {claim.sentence}")
        for rule in claim.rules:
            lines.append(f"  {rule}  # {claim.sentence}" if is_short else f"  {rule}")
            sources[len(lines)] = claim, rule
    assumed = dict.fromkeys(claim.sentence for claim in claims if claim.is_assumed)
    lines += [f'  assume "{sentence}"' for sentence in assumed]
    if sampled := dict.fromkeys(claim.from_samples for claim in claims if claim.from_samples):
        lines.append(f"  from samples: {', '.join(sampled)}")
    return "\n".join([*lines, ""]), sources
