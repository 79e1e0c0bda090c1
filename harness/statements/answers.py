"""Whether a statement shows that only one answer is right. Unless it does, several may be."""

import re
from collections.abc import Sequence

from harness.statements.sections import Sample

_PRINT = r"(?:print|output|find|return|construct|present|report|provide)"
_SEVERAL = re.compile(
    rf"\b{_PRINT}(?:ing)? (?:out |the \w+ of )?(?:any|an arbitrary|either|whichever)\b"
    r"(?! (?:extra|leading|additional|other char|spaces?|case|letters))"
    r"|\b(?:multiple|several|many|more than one|two or more)\b[^.]{0,30}"
    r"\b(?:answers?|solutions?|outputs?)\b(?! (?:is|are) unique)"
    r"|\bany (?:one )?of (?:them|these|those|which)\b"
    r"|\bany\b[^.]{0,80}\b(?:accepted|considered correct|acceptable|judged as correct)"
    r"|\bin (?:any|arbitrary|an arbitrary) order\b"
    r"|\border\b[^.]{0,50}does ?n[o']t matter(?!, that is)"
    r"|(?:do ?n[o']t|not) (?:have|need|required|necessary) to (?:minimi|maximi|be minim)"
    rf"|\b{_PRINT} (?:one|an example|an?) (?:such|possible|valid|suitable|of (?:such|the poss))"
    r"|(?<!by )(?<!for )\bany (?:valid|correct|optimal|suitable)\b|\brestore (?:any|some)\b"
    r"|(?<!at least )(?<!more than )\bone such\b|\bone such \w+ (?:always )?exists"
    r"|\b(?:judged|considered) (?:as )?correct if\b|\byou (?:wish|want|choose) to\b"
)
_SEVERAL_IN_A_LEGEND = re.compile(
    rf"\b{_PRINT} (?:any|one such|one of them|an arbitrary|one way|one (?:\w+ ){{1,3}}(?:that"
    r"|if))\b"
    rf"|\b(?:{_PRINT}|give|show|tell us) (?:a|one|one such) (?:way|sequence of (?:op|moves))"
    r"|\brestore any\b|\b(?:result|answer|solution) is not necessarily unique"
    r"|(?:do ?n[o']t|not) (?:have|need|required) to m(?:in|ax)imi"
    r"|\b(?:multiple|several) (?:\w+ )?(?:answers|solutions)\b"
)
_SEVERAL_IN_A_NOTE = re.compile(
    r"\b(?:also|other \w+(?: \w+)?) (?:be |is |are |considered )*(?:accepted|correct|valid answer)"
    r"|\bother (?:possible|valid|correct) (?:outputs|answers)|\bother answers are\b"
    r"|\bis also a (?:correct|valid) (?:out|ans)|\bone of the (?:possible |correct )?answers\b"
)
_TIE_BREAK = re.compile(rf"\b{_PRINT} (?:the )(?:one|lexicograph|smallest|largest|m[ia][nx]im)")
_ASKS_TO_CONSTRUCT = re.compile(
    r"\b(?:construct|find|build|come up with) (?:an?|one|such|some)\b(?! (?:number|count) of)"
    r"|\b(?:you (?:must|have to|need to|should)|task is to) (?:choose|construct|build|restore"
    r"|arrange|rearrange|split|divide|assign|colou?r|paint|place|reorder)\b"
)
_A_VALUE = re.compile(
    r"\b(?:m[ia][nx]im\w+|smallest|largest|least|greatest|shortest|longest|earliest|cheapest"
    r"|highest|lowest|best|number of|how (?:many|much|long)|sum|total|modulo|count|expected"
    r"|probability|amount|length|area|distance|cost|score|winner|wins?|whether|difference"
    r"|(?:first|last) (?:day|time|moment|year|position|index))\b"
)
_IS_DETERMINED = re.compile(
    r"\blexicographic|\buniquely\b|\b(?:is|be) (?:always )?unique\b|\bexactly one (?:such|answer)"
    r"|\bfor each (?:query|⟨)|\banswers? (?:to|for) (?:the |each )?(?:⟨\w⟩ ?-?th )?quer"
    r"|\bafter (?:all|each|the|⟨|performing|applying)|\bin (?:ascending|increasing) order"
)
_SHOWS_A_THING = re.compile(
    rf"\b{_PRINT} (?:an?|some) (?!(?:single |one )?(?:\S+ )?(?:integer|number|line|word|real"
    r"|string «))"
    r"[^.]{0,60}\b(?:such that|satisf\w+|that|which|meeting)\b"
    r"|\b(?:should|must) (?:be (?:distinct|different)|satisfy|form|hold)\b"
    r"|\b(?:edges|vertices|nodes|elements|cells|moves|steps|coordinates) (?:of|in|on) "
    r"(?:an?|one|some)\b"
    r"|\b(?:description of|describing|that describe|ind(?:ic|ex)es of|such that|your solution)\b"
    r"|\b(?:next|second|following|then|each of the)\b[^.]{0,40}\blines?\b.*⟦"
    r"|⟩ \(⟦[^⟧]*<(?![^—]*— the m[ia][nx]im)"
)
_ASKS = re.compile(
    rf"\b(?:{_PRINT}|determine|calculate|compute|count|write|contain|answer|what|how)"
)


def has_one_answer(
    output: Sequence[str], legend: Sequence[str], notes: Sequence[str], samples: Sequence[Sample]
) -> bool:
    """True if the statement asks for something that only one output can be.

    The arguments are sentences, without those on the error or the case that an output may have.
    """
    claims = [
        *filter(_SEVERAL.search, output),
        *filter(_SEVERAL_IN_A_NOTE.search, notes),
    ]
    lines = [line for each in samples for line in each.answer.splitlines()]
    is_one_token = not any(b" " in each.strip() for each in lines)
    is_one_line = all(each.answer.count(b"\n") <= 1 for each in samples)
    question = [each for each in legend if _ASKS.search(each)][-1:]
    asked = " ".join([*output, *(question if not any(map(_A_VALUE.search, output)) else ())])
    is_a_word = all(line.isalpha() and f"«{line.decode()}»" in asked for line in lines)
    is_a_number = not re.search(rf"\b{_PRINT} an? (?:string|sequence|grid)", asked)
    is_a_value = is_one_token and (is_a_word or (is_a_number and bool(_A_VALUE.search(asked))))
    if not is_a_value or len(output) > 2:
        claims += filter(_SEVERAL_IN_A_LEGEND.search, legend)
    if any(re.search(r"\bany\b", each) or not _TIE_BREAK.search(each) for each in claims):
        return False
    if claims or _IS_DETERMINED.search(" ".join([*output, *question])):
        return True
    if is_a_value and (is_one_line or is_a_word):
        return True
    if any(map(_shows_a_thing, output)):
        return False
    is_each_a_value = any(map(_A_VALUE.search, output)) and len(output) < 4
    if any(map(_ASKS_TO_CONSTRUCT.search, legend)) and not (is_a_value or is_each_a_value):
        return False
    return any(map(_ASKS.search, [*output, *question]))


def _shows_a_thing(sentence: str) -> bool:
    """True for "print a and b such that ...", and not for "the least d such that ..."."""
    found = _SHOWS_A_THING.search(sentence)
    return found is not None and not _A_VALUE.search(sentence[: found.start()])
