"""What a statement's Output section says that every right output must be like.

A fact is read only where the section says it and has no sign of anything else. The loader then
keeps those that the samples bear out.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from harness.statements.sections import Sample
from harness.statements.sentences import Prose

_FREE_TEXT = re.compile(
    r"\b(?:strings?|words?|names?|letters?|characters?|text|message|sequences?|rows?|grid|table"
    r"|format\w*|form|notation|representation|expression|dates?|time|day|month|colou?r|fraction"
    r"|direction|password|title|phrase|signs?|base|picture|board)\b"
)
_ONE_WORD_OR_NUMBER = re.compile(
    r"\b(?:a|the|one|single|only) (?:single |only )?(?:\S+ )?(?:integer|number|value)\b(?! of each)"
    r"|«[^» ]+»|\b(?:m[ia][nx]im\w+|answer|count|sum|how many)\b"
)
_MORE_VALUES = re.compile(
    r"\b(?:second|next|following|then|after|follow\w*|lines|integers|numbers|values|pairs?|all"
    r"|two|three|four|and|list|spaced|spaces?|empty|blank|nothing|also|both|order|quer(?:y|ies)"
    r"|every|each(?! test case| letter)|per|coordinates|them)\b|«[^»]* [^»]*»"
)
_GLOSS = re.compile(r" — .*?(?=,? (?:or|if|otherwise)\b|$)|\b(?:if|modulo)\b.*?(?=,|$|\bprint\b)")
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
    said = ". ".join(each.text for each in prose.output)
    if not (said and samples):
        return OutputForm()
    parts = prose.legend, prose.constraints, prose.input, prose.output, prose.notes
    whole = " ".join(each.text for part in parts for each in part)
    asked = ". ".join(_GLOSS.sub("", each.text) for each in prose.output)
    is_one_value = bool(_ONE_WORD_OR_NUMBER.search(said)) and not _MORE_VALUES.search(asked)
    is_free = bool(_FREE_TEXT.search(asked))
    so_many = None if _ON_A_CONDITION.search(said) else _SO_MANY.match(said)
    quoted = {word for each in re.findall("«([^»]*)»", whole) for word in each.split()}
    quoted |= set(re.findall(r"⟨([^⟨⟩ ]+)⟩", said))
    shown = " ".join(each.shown for each in prose.output)
    words = {
        *quoted,
        *re.findall(r"\w+", shown),
        *(each.strip("\"'“”.,") for each in shown.split()),
    }
    without_minus_one = re.sub(r"- ?1\b", "", whole)
    return OutputForm(
        words=None if is_free else frozenset(each.encode() for each in words),
        is_one_value=is_one_value and not is_free,
        counted_by=so_many[1] if so_many and not is_free else None,
        modulus=_modulus(said) if is_one_value else None,
        is_a_count=is_one_value
        and bool(_A_COUNT.search(said))
        and not (_A_SCORE.search(said) or _MAY_BE_NEGATIVE.search(without_minus_one)),
        may_be_minus_one=without_minus_one != whole,
    )


def _modulus(said: str) -> int | None:
    if len(found := set(_MODULUS.findall(said))) != 1:
        return None
    [text] = found
    return int(text) if text.isdigit() else 10**9 + int(text[-1])
