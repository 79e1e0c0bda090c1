"""What a statement says of how outputs are judged: limits, tolerance, case, several answers."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from harness.statements.answers import has_one_answer
from harness.statements.header import Header
from harness.statements.sections import Sample
from harness.statements.sentences import NUMBER_WORDS, Prose, Sentence

_ABOUT_ERROR = re.compile(r"\b(errors?|precision|accuracy|differs?|difference|tolerance)\b|\\?eps")
_SMALL_NUMBER = re.compile(r"(?:(\d)\*)?10\^\(?-(\d\d?)\)?|\b(\d)e-(\d\d?)|\b(0\.0{1,20}\d)\b")
_DIGITS = re.compile(
    rf"(?:at least|precision of|accurate to|accuracy of) (?:⟨(\d\d?)⟩|({'|'.join(NUMBER_WORDS)}))"
    r" (?:correct )?(?:digits|decimal|signs|places)"
)
_ANY_CASE = re.compile(
    r"\b(?:in|with|using) (?:any|arbitrary|either) (?:letters )?(?:case|register|capitalization)"
    r"(?!, (?!for|i\.e|e\.g|upper|lower))|case[- ]insensitive|not case[- ]sensitive"
    r"|(?:each|every|any) letters? in (?:upper|lower)|case (?:of .{0,30})?does ?n[o']t matter"
    r"|(?:either|both) (?:upper|lower)(?:case)? (?:or|and) (?:in )?(?:upper|lower)case"
)
_NO_ANSWER = re.compile(
    r"\b(?:impossible|not possible|no (?:such|solution|answer|way|valid|suitable)"
    r"|there (?:is|are) no"
    r"|(?:does|do) ?n[o']t exist|can ?not|can't|otherwise|unachievable|none)\b"
)
_REFUSAL = re.compile(r"[«⟨](-1|no|impossible|no solution|none|:\()[»⟩]", re.IGNORECASE)
_INTERACTIVE = re.compile(r"\b(?:is an? interactive|(?:problem|task) is interactive)\b")


@dataclass(frozen=True)
class JudgingFacts:
    seconds: float | None = None
    mebibytes: int | None = None
    input_file: str | None = None
    output_file: str | None = None
    absolute_tolerance: float | None = None
    relative_tolerance: float | None = None
    ignores_case: bool = False
    has_several_answers: bool = False
    """True unless the statement shows that only one answer is right."""
    refusal: str = ""
    """The text that a program prints where no answer exists, such as -1."""
    is_interactive: bool = False


def judging_facts(
    header: Header, prose: Prose, samples: Sequence[Sample], has_an_interaction: bool
) -> JudgingFacts:
    of_output = _texts(prose.output)
    texts = of_output + _texts([*prose.legend, *prose.input, *prose.interaction])
    whole = ". ".join(texts)
    has_decimals = any(re.search(rb"\d\.\d", each.answer) for each in samples)
    absolute, relative = _tolerances(texts if has_decimals else of_output)
    allows_an_error = has_decimals and any(map(_ABOUT_ERROR.search, of_output))
    has_unknown_tolerance = allows_an_error and not (absolute or relative)
    return JudgingFacts(
        *header,
        absolute_tolerance=absolute,
        relative_tolerance=relative,
        ignores_case=any(map(_ANY_CASE.search, of_output)),
        has_several_answers=has_unknown_tolerance or _has_several_answers(prose, samples),
        refusal=_refusal(of_output),
        is_interactive=has_an_interaction or bool(_INTERACTIVE.search(whole)),
    )


def _tolerances(sentences: Sequence[str]) -> tuple[float | None, float | None]:
    """The absolute and the relative error that an output may have."""
    for sentence in sentences:
        if _ABOUT_ERROR.search(sentence) and (found := _SMALL_NUMBER.search(sentence)):
            digit, power = found[1] or found[3] or 1, found[2] or found[4]
            error = float(found[5] or f"{digit}e-{power}")
            is_relative = "relative" in sentence or "max(1" in sentence.replace(" ", "")
            is_only_relative = "relative" in sentence and "absolute" not in sentence
            return None if is_only_relative else error, error if is_relative else None
    if found := next(filter(None, map(_DIGITS.search, sentences)), None):
        return float(f"1e-{found[1] or NUMBER_WORDS.index(found[2])}"), None
    return None, None


def _has_several_answers(prose: Prose, samples: Sequence[Sample]) -> bool:

    def is_about_form(sentence: str) -> bool:
        is_about_error = _ABOUT_ERROR.search(sentence) and _SMALL_NUMBER.search(sentence)
        return bool(is_about_error or _ANY_CASE.search(sentence))

    output, legend, notes = (
        [each for each in _texts(part) if not is_about_form(each) or re.search("«.* if ", each)]
        for part in (prose.output, prose.legend, prose.notes)
    )
    if not output:  # The section, if there is one, speaks only of the answer's form.
        output = ["print the answer"]
    return not has_one_answer(output, legend, notes, samples)


def _texts(sentences: Iterable[Sentence]) -> list[str]:
    return [each.text for each in sentences]


def _refusal(output: Sequence[str]) -> str:
    named = (_REFUSAL.search(each) for each in output if _NO_ANSWER.search(each))
    return next((found[1] for found in named if found), "")
