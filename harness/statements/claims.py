"""What each sentence of a statement claims about the input, and whether it was understood."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from harness.spec.model import SpecError
from harness.statements.names import View
from harness.statements.parsed_samples import ParsedSamples
from harness.statements.phrases import graphs, logic, numbers, remarks, sequences, strings
from harness.statements.phrases.phrase import READ, Context, Phrase
from harness.statements.sentences import FORMULA, MARKED, VALUE, Prose, Sentence
from harness.statements.terms import NotUnderstoodError

_PHRASES = [
    *remarks.PHRASES,
    *logic.PHRASES,
    *numbers.SUMS[:1],
    *strings.PHRASES[:1],
    *numbers.SUMS[1:],
    *graphs.PHRASES,
    *sequences.PHRASES,
    *strings.PHRASES[1:],
    *numbers.PHRASES,
    *logic.SINGLE_FORMULAS,
]
_FILLERS = re.compile(
    r"additionally|all|also|always|an|and|any|are|array|assume|at|be|both|can|cases?|characters?"
    r"|constraints?|contain(?:s|ing)?|correct|data|described|(?:un)?directed|each|edges|either"
    r"|elements?|events?|every|file|following|for|form|further(?:more)?|given|graphs?|grid"
    r"|guaranteed|has|have|here|holds?|in|indeed|initially|inputs?|integers?|is|its?|length|letters"
    r"|lines?|matrix|may|moreover|network|nodes|note|numbers?|of|on|operations?|pairs?|query"
    r"|queries|roads|satisf(?:y|ying|ies|ied)|sequences?|single|so|strings?|such|tests?|that|the"
    r"|their|there|these|they|this|to|valid|values?|vertices|vertexes|where|which|whose|will|with"
    r"|words?|you"
)
"""Words that constrain nothing, and may be left over once a sentence's phrases have been read."""
_CONSTRAINING = re.compile(
    r"\b(?:distinct|different|unique(?:ly)?|sorted|increasing|decreasing|ascending|descending|permutations?"
    r"|trees?|forest|even|odd|primes?|coprime|divisible|multiples? of|powers? of (?:two)|at most"
    r"|at least|exactly"
    r"|(?:more|less|greater|smaller|larger|longer|fewer) than|exceeds?|no|not|n't|never|none"
    r"|neither|cannot"
    r"|only|always|valid|correct|convex|(?:is|are) connected(?! by| with| to)|acyclic"
    r"|palindromes?|balanced|regular|once|twice|must"
    r"|random(?:ly)?|(?:counter-?)?clockwise|symmetric|consistent|strictly|non-[a-z]+|positive|negative"
    r"|absolute|in the range|ensured?|constraints?|real|decimal|ordered)\b|n't\b"
)
_DESCRIPTION = re.compile(
    r"(?: —|:|\b(?:denot|represent|describ|indicat|mean)(?:ing|es?|s)?\b| is| are|,)"
    r"(?: that| is)? (?:the |an? )?(?:total |required |maximum |minimum |initial )?"
    r"(?:numbers?|amounts?|count|quantity|length|size|index|indices) of [^;⟦(]*"
)
_AFTER_A_NAME = re.compile(
    r" — |\b(?:where|denoting|meaning|indicating|which means|representing)\b|^if "
)
_CONSTRAINING_IN_A_DESCRIPTION = re.compile(
    r"\b(?:distinct|different|unique|sorted|(?:in|de)creasing|(?:a|de)scending|permutation|even|odd"
    r"|prime|divisible|at most|at least|exactly|convex|(?:counter-?)?clockwise|palindrome"
    r"|must|real)\b"
)
_GUARANTEE = re.compile(
    r"(?<!whether it is )(?<!if it is )\bguarantee(?:d|s that)\b|\bit is ensured that"
)
_MAY_BE_A_GUARANTEE = re.compile(r"\b(?:you (?:may|can) assume|it is known that)\b")
_ABOUT_THE_INPUT = re.compile(
    rf"{_GUARANTEE.pattern}|\bnot (?:be )?given as\b|\b(?:inputs?|tests?|test cases) (?:is|are) "
    rf"(?:given |chosen |generated )?(?:such|so) that"
)
_SHAPES = (
    r"convex|cactus|bipartite|planar|tournament|strongly connected|rings?|forest|simple polygon"
    r"|palindrome|prime|even|odd|powers? of two|exactly (?:one|two)"
)
_GIVEN_A_SHAPE = re.compile(
    rf"(?:^given|\b(?:are|is) given|\bthere (?:is|are)|\bha[sd]|\bconnected by) "
    rf"(?:[^ .,]+ ){{0,7}}(?:{_SHAPES})\b"
)
_A_PREDICATE = re.compile(
    r"^(?:this|the|these|all|each|every)(?: given| input)? (?:strings?|arrays?|sequences?"
    r"|graphs?|grid"
    r"|matrix|table|polygon) (?:is|are|forms?) (?!the\b|given|described|represented"
    r"|separated|numbered"
    r"|indexed|listed|written|on\b)"
)
_A_CONSEQUENCE = re.compile(
    r"\bcan be (?:shown|proved|proven)|\bwe can (?:show|prove)|\b(?:under|within|for) "
    r"(?:the |these )?(?:given |problem's |these )?constraints"
    r"|\bconstraints (?:of (?:the|this) problem )?guarantee|\bnot guaranteed"
)
_AN_EXPLANATION = re.compile(r"\b(?:if|when|means?|denot\w+|otherwise|whether)\b")


class Part(Enum):
    """The section in which a sentence stands, which decides how much of it must be understood."""

    CONSTRAINTS = auto()
    INPUT = auto()
    LEGEND = auto()


@dataclass
class Claim:
    sentence: str
    rules: list[str] = field(default_factory=list)
    is_assumed: bool = False
    """True if the sentence says more than its rules do, and so becomes an `assume` line."""
    from_samples: str = ""
    """The name, or the length, whose range the rules take from the samples."""


class ContradictionError(Exception):
    """A sample breaks a rule that the statement gives as a formula."""


def guarantees_in(prose: Prose) -> list[Sentence]:
    """The sentences outside the Input and Constraints sections that constrain the input."""
    found = list(filter(_is_a_guarantee, [*prose.legend, *prose.output]))
    # A Constraints section repeats what the legend says in passing.
    return found if prose.constraints else [*filter(_gives_a_shape, prose.legend), *found]


def _is_a_guarantee(sentence: Sentence) -> bool:
    """True for a sentence of the legend or the Output section that constrains the input."""
    text = sentence.text
    constrains = _CONSTRAINING.search(text) or re.search(rf"{FORMULA}|\bcan be\b", text)
    is_claimed = _ABOUT_THE_INPUT.search(text) or (_MAY_BE_A_GUARANTEE.search(text) and constrains)
    return bool(is_claimed) and not _A_CONSEQUENCE.search(text)


def _gives_a_shape(sentence: Sentence) -> bool:
    """True for a sentence of the legend such as "You are given a convex polygon"."""
    is_a_question = re.search(
        r"\b(?:if|whether|find|determine|called|want|such that)\b", sentence.text
    )
    return bool(_GIVEN_A_SHAPE.search(sentence.text)) and not is_a_question


def claims_of(
    sentences: Sequence[Sentence], part: Part, parsed_samples: ParsedSamples, legend: str
) -> Iterator[Claim]:
    """A Claim for each sentence. Raises ContradictionError if a sample breaks a stated
    constraint.
    """
    fields = parsed_samples.names.fields
    for number, sentence in enumerate(sentences):
        view, topic = View(), []
        if part is Part.INPUT:
            latest = max((f.sentence for f in fields.values() if f.sentence <= number), default=-1)
            topic = [name for name, each in fields.items() if each.sentence == latest >= 0]
            options = {fields[each].option for each in topic}
            is_own = latest == number and len(options) == 1 and any(options)
            view = View(number, options.pop() if is_own else None)
        yield _claim(sentence, part, Context(parsed_samples, sentence.text, view, legend, topic))


def _claim(sentence: Sentence, part: Part, context: Context) -> Claim:
    claim = Claim(sentence.shown)
    for view in logic.options_named(context):
        own = replace(context, view=view)
        for phrase in _PHRASES:
            claim.rules += _read(phrase, own, part)
        claim.is_assumed |= not _is_harmless(own, part, sentence.text)
    claim.rules = list(dict.fromkeys(claim.rules))
    return claim


def _read(phrase: Phrase, context: Context, part: Part) -> Iterator[str]:
    """The rules for each match of the phrase in the sentence. Each match is then blanked out."""
    start = 0
    while found := phrase.pattern.search(context.text, start):
        start = found.start() + 1
        try:
            rules = list(phrase.meaning(found, context))
            breakers = [(context.parsed_samples.first_breaker(rule), rule) for rule in rules]
        except (NotUnderstoodError, SpecError):
            continue
        if broken := [(sample, rule) for sample, rule in breakers if sample]:
            if part is Part.CONSTRAINTS and found[0] == context.text:
                raise ContradictionError("sample {} breaks {}".format(*broken[0]))
            continue
        if phrase in logic.SINGLE_FORMULAS and _is_explained(found, context):
            continue
        yield from rules
        context.text = (
            context.text[: found.start()] + READ * len(found[0]) + context.text[found.end() :]
        )
        start = max(start, found.end())


def _is_explained(found: re.Match[str], context: Context) -> bool:
    """True for a formula in "if t = 1, it is a road", which names a case and claims nothing."""
    before, after = context.text[: found.start()], context.text[found.end() :]
    return bool(
        re.search(r"\b(?:if|when|such that|not)\b[^(,;]*$", before)
        and not re.search(r"(?:integers?|numbers?|\0) ?such that $", before)
    ) or bool(re.match(r",? (?:if|when|means|denotes)\b", after))


def _is_harmless(context: Context, part: Part, whole: str) -> bool:
    """True if the words that no phrase has read put no constraint on the input."""
    left = context.text
    if part is not Part.INPUT:
        return _has_only_fillers(left, context)
    if _A_CONSEQUENCE.search(whole):
        return True
    if (guarantee := _GUARANTEE.search(left)) and not _has_only_fillers(
        left[guarantee.start() :], context
    ):
        return False
    if _A_PREDICATE.match(whole) and READ not in left and not _has_only_fillers(left, context):
        return False
    if _AN_EXPLANATION.search(left):
        left = re.sub(r"⟦[^⟧<>]* = [^⟧<>]*⟧", "", left)
    if re.search(FORMULA, left):
        return False
    main, *description = _AFTER_A_NAME.split(re.sub(MARKED, "", _DESCRIPTION.sub("", left)), 1)
    return not _CONSTRAINING.search(main) and not any(
        map(_CONSTRAINING_IN_A_DESCRIPTION.search, description)
    )


def _has_only_fillers(text: str, context: Context) -> bool:
    def is_a_name(value: str) -> bool:
        is_bare = bool(re.fullmatch(r"⟨\(?[a-zA-Z](?:, ?[a-zA-Z])*\)?⟩", value))
        return is_bare or bool(context.references(value))

    others = re.sub(VALUE, lambda found: "" if is_a_name(found[0]) else "«»", text)
    return not re.search("[«⟦]", others) and all(
        map(_FILLERS.fullmatch, re.findall(r"[^\W_]{2,}", others))
    )
