"""Glosses: free words that say what a value stands for, such as "the heights of the trees".

A gloss is the only place where the grammar takes words that it does not know. It stands only
where a rule expects one, and it ends at the first word that could restrict a value.
"""

import re
from collections.abc import Iterator, Sequence

from harness.statements.context import Context
from harness.statements.grammar.parser import GRAMMAR, Reading

_PROMISES = re.compile(
    r"guarantee[ds]?|always|assumed?|ensured?|random(?:ly)?|constraints?|satisf(?:y|ies|ying)"
    r"|generated|produced"
)
_PROPERTIES = re.compile(
    r"even|odd|primes?|coprime|divisible|divides|divisors?|powers|positive|negative|non-[a-z]+"
    r"|real|decimal|fractional|binary|lowercase|uppercase|palindrom\w+|absolute|consisting"
)
_AMONG_VALUES = re.compile(
    r"distinct|different|differs?|unique|sorted|ordered|(?:in|de)creas\w+|(?:a|de)scending"
    r"|chronological(?:ly)?|(?:counter-?|anti-?)?clockwise|convex|symmetric|balanced|regular"
    r"|permutations?|exactly|once|twice|strictly|valid|correct|connected|acyclic|coincides?"
    r"|intersects?|overlaps?|consecutive|traversal|simple|bipartite|polygons?"
)
_ASSERTIONS = re.compile(
    r"no|not|never|none|neither|nor|only|must|exists?|present|already|empty|same|than|most|least"
    r"|possible|reach(?:able|ed)|every|all|any"
)
_ON_CHARACTERS = re.compile(
    r"characters?|letters|digits?|strings?|adjacent|neighbou?r\w*|next|previous|before|after"
    r"|other|another|exactly|only|must|most|least|⟨.*\[.*⟩"
)
_COMPARING = {("at", "most"), ("at", "least"), ("multiple", "of"), ("power", "of")}
_COMPARING |= {("such", "that"), ("so", "that"), ("a", "tree")}
_COUNTING = ("number", "numbers", "amount", "count", "quantity", "length", "size")
_SUPPOSING = {"if", "when", "whether", "means", "meaning", "otherwise", "denotes", "indicates"}
_A_NUMBER = re.compile(r"⟨[-\d^*]+⟩")
_MOST_UNMARKED = 7


def is_restricting(word: str) -> bool:
    return any(
        each.fullmatch(word) for each in (_PROMISES, _PROPERTIES, _AMONG_VALUES, _ASSERTIONS)
    )


@GRAMMAR.scanner("GLOSS")
def _gloss(tokens: Sequence[str], start: int, context: Context) -> Iterator[Reading]:
    """Scan free words that describe the values just named, up to a word that could
    restrict them.
    """
    entities, names = context.entities, context.own
    is_about_many = not names or any(entities.has_many(e) or entities.is_string(e) for e in names)
    return _prefixes(
        tokens, start, (_PROPERTIES, _AMONG_VALUES) if is_about_many else (_PROPERTIES,)
    )


@GRAMMAR.scanner("PLAIN")
def _plain(tokens: Sequence[str], start: int, context: Context) -> Iterator[Reading]:
    """Scan free words, up to one that could restrict a value, or that denies or
    compares anything.
    """
    return _prefixes(tokens, start, (_PROPERTIES, _AMONG_VALUES, _ASSERTIONS))


@GRAMMAR.scanner("UNMARKED")
def _unmarked(tokens: Sequence[str], start: int, context: Context) -> Iterator[Reading]:
    """Scan a few words on what a character stands for, with no formula, quotation
    or punctuation.
    """
    for end in range(start, min(start + _MOST_UNMARKED, len(tokens) - 1)):
        if not tokens[end][0].isalpha() or tokens[end] in ("and", "or", "exactly", "once", "only"):
            return
        yield Reading(end + 1, end + 1 - start, None)


@GRAMMAR.scanner("STORY")
def _story(tokens: Sequence[str], start: int, context: Context) -> Iterator[Reading]:
    """Scan words on what a character stands for, up to one that could concern another character."""
    for end in range(start, len(tokens) - 1):
        word = tokens[end]
        if word[0] in "⟦«;" or _PROMISES.fullmatch(word) or _ON_CHARACTERS.fullmatch(word):
            return
        yield Reading(end + 1, end + 1 - start, None)


@GRAMMAR.scanner("REST")
def _rest(tokens: Sequence[str], start: int, context: Context) -> Iterator[Reading]:
    """Scan any words, up to one such as "guaranteed", a semicolon or a "but"."""
    for end in range(start, len(tokens) - 1):
        if tokens[end] in (";", "but", "however") or _PROMISES.fullmatch(tokens[end]):
            return
        yield Reading(end + 1, 2 * (end + 1 - start), None)


def _prefixes(
    tokens: Sequence[str], start: int, forbidden: Sequence[re.Pattern[str]]
) -> Iterator[Reading]:
    is_counting = False
    is_supposing = not _SUPPOSING.isdisjoint(tokens)
    for end in range(start, len(tokens) - 1):
        word, pair = tokens[end], tuple(tokens[max(end - 1, 0) : end + 1])
        # In "the number of distinct colours", the adjective is not about the value.
        is_counting |= word in _COUNTING and tokens[end + 1] == "of"
        is_counting &= word not in (",", ";", "—")
        if word == ";" or (_PROMISES.fullmatch(word) and pair != ("the", "constraint")):
            return
        if word.startswith("⟦") and not (is_supposing and not re.search("[<>!∈]", word)):
            return
        is_an_equation = pair[0] in ("is", "are", "equals") and _A_NUMBER.fullmatch(word)
        is_about_many = len(forbidden) > 1
        is_doubtful = any(each.fullmatch(word) for each in forbidden)
        is_doubtful = is_doubtful or (is_about_many and pair in _COMPARING)
        is_an_edge = word == "connected" and tokens[end + 1] in ("by", "with", "to", "directly")
        is_an_edge |= pair in (("the", "powers"), ("of", "connected"))
        is_an_edge |= pair == ("the", "divisor") and tokens[end + 1] != "of"
        if (is_doubtful and not (is_counting or is_an_edge)) or (
            is_an_equation and not is_supposing
        ):
            return
        if word not in _COUNTING or tokens[end + 1] != "of":  # What is counted belongs to it.
            yield Reading(end + 1, end + 1 - start, None)
