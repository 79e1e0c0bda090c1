"""What a statement's Output section says that every right output must be like.

A fact is read only where the section says it and has no sign of anything else. The loader then
keeps those that the samples bear out.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from harness.statements.sections import Sample
from harness.statements.sentences import Prose

_ADVICE = re.compile(r"%lld|%I64|«cin»|c\+\+|\b(?:absolute|relative) (?:or \w+ )?error\b")
_WHAT_TO_PRINT = re.compile(
    r"\b(?:print|output|write|contain)s?\b,? ((?:«[^»]*»|⟨[^⟩]*⟩|[^«⟨])*?)"
    r"(?=[,:] | — | (?:of|if|that|which|such|for|to|needed|otherwise|modulo|in case|when)\b|$)"
)
"""A command to print, up to the end of the noun that it names."""
_FREE_TEXT = re.compile(
    r"\b(?:strings?|words?|names?|letters?|characters?|text|message|\w*sequences?|rows?|grid|table"
    r"|form|representation|expression|dates?|day|month|colou?r|fraction|direction|password|title"
    r"|phrase|signs?|picture|board|path|pattern|code|position|cell|move)\b(?!:? «)"
)
_SHOWS_A_FORMAT = re.compile(r"\b(?:for example|e\.g|such as|format|notation|base|hexadecimal)\b")
_MANY = re.compile(
    r"\b(?:[a-z]{2,}[^\Wisu]s|pair|all|two|three|four|and|list|array|permutation|set|them|these"
    r"|empty|blank|nothing|each)\b(?![^«]*»)"
    r"|«[^»]* [^»]*»|…"
)
_IN_TURN = re.compile(
    r"\b(?:first|second|next|following|last|separate|new) (?:\S+ )?lines?\b(?<!first line)"
    r"|\b(?:after that|followed by|spaced|per line|also print|and then|in addition)\b"
    r"|\b(?:for|after) (?:each|every|all) (?!test case|⟨\w⟩$)|(?:^|\. )then\b"
)
_SO_MANY = re.compile(
    r"\A(?:\w+ ){0,4}(?:print|output) (?:exactly )?⟨(\w+)⟩ (?:integers|numbers|lines)\b"
)
_ON_A_CONDITION = re.compile(r"\b(?:if|otherwise|instead|else|unless|in case)\b")
_MODULUS = re.compile(
    r"\b(?:modulo|mod|remainder\b[^.]{0,60}\bby) (?:number |prime )?\(?⟨\(?"
    r"(\d{4,12}|10\^\(?9\)? ?\+ ?[79])\)?(?: ?\(10\^\(?9\)? ?\+ ?[79]\))?⟩"
)
_A_COUNT = re.compile(r"\b(?:number of|how many|count of)\b")
_MAY_BE_NEGATIVE = re.compile(r"\bnegative\b(?<!non-negative)|(?<![\w)\]}^] )(?<![\w)\]}^])- ?[\d]")
_A_SCORE = re.compile(r"\b(?:points|score|coins|dollars|r[ou]+bles|burles|money|yen|difference)\b")


@dataclass(frozen=True)
class OutputForm:
    words: frozenset[bytes] | None = None
    """The only tokens that are not numbers. None if an output may have any."""
    is_one_value: bool = False
    """True if each test case's output is one token."""
    counted_by: str | None = None
    """The name of the input's value that says how many tokens an output has."""
    modulus: int | None = None
    is_a_count: bool = False
    """True if the answer counts something, and so is not negative."""
    may_be_minus_one: bool = False


def output_form(prose: Prose, samples: Sequence[Sample]) -> OutputForm:
    sentences = [each.text for each in prose.output if not _ADVICE.search(each.text)]
    asked = [what for each in sentences for what in _WHAT_TO_PRINT.findall(each)]
    if not (asked and samples):
        return OutputForm()
    said, parts = ". ".join(sentences), (prose.legend, prose.constraints, prose.input, prose.output)
    whole = " ".join(each.text for part in parts for each in part)
    is_free = any(map(_FREE_TEXT.search, asked)) or bool(_SHOWS_A_FORMAT.search(said))
    only_refuses = all(each.answer.strip().lower() in (b"-1", b"no", b"0") for each in samples)
    has_more = any(map(_MANY.search, asked)) or _IN_TURN.search(said) or only_refuses
    is_one_value = not (is_free or has_more)
    so_many = None if is_free or _ON_A_CONDITION.search(said) else _SO_MANY.match(said)
    without_minus_one = re.sub(r"- ?1\b", "", whole)
    return OutputForm(
        words=None if is_free or only_refuses else _words(prose, whole, samples),
        is_one_value=is_one_value,
        counted_by=so_many[1] if so_many else None,
        modulus=_modulus(said) if is_one_value else None,
        is_a_count=is_one_value
        and bool(_A_COUNT.search(said))
        and not (_A_SCORE.search(said) or _MAY_BE_NEGATIVE.search(without_minus_one)),
        may_be_minus_one=without_minus_one != whole,
    )


def _words(prose: Prose, whole: str, samples: Sequence[Sample]) -> frozenset[bytes] | None:
    """Every word that the statement may be offering. None if a sample has one it does not quote."""
    said = " ".join(each.text for each in prose.output)
    offered = {word for each in re.findall("«([^»]*)»", said) for word in each.split()}
    printed = {word for each in samples for word in each.answer.decode(errors="replace").split()}
    if any(not re.fullmatch(r"-?[\d.]+", word) for word in printed - offered):
        return None
    marked = (word for each in re.findall("[«⟨]([^»⟩]*)", whole) for word in each.split())
    shown = (word.strip("\"'“”.,") for each in prose.output for word in each.shown.split())
    return frozenset(word.encode() for word in (*marked, *shown))


def _modulus(said: str) -> int | None:
    if len(found := set(_MODULUS.findall(said))) != 1:
        return None
    [text] = found
    return int(text) if text.isdigit() else 10**9 + int(text[-1])
