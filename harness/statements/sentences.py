"""The sentences of a section, each in a regular form for patterns to match.

That form is lowercase, with one wording for each common phrase. A formula that says something
stands in ⟦double brackets⟧, any other formula or number in ⟨angle brackets⟩, and quoted text in
«guillemets».
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from harness.statements.bare_formulas import with_marked_formulas
from harness.statements.blocks import Block, paragraph
from harness.statements.pasted import DOUBT
from harness.statements.tex import RELATION, plain, without_remark

VALUE, FORMULA, QUOTED = r"⟨[^⟨⟩]*⟩", r"⟦[^⟦⟧]*⟧", r"«[^«»]*»"
MARKED = f"{VALUE}|{FORMULA}|{QUOTED}"
NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
LONGEST_SENTENCE = 1500
"""The most characters in a sentence. A longer one is cut up, so that no pattern takes long."""

_WORDINGS = {
    "'": "[\u2018\u2019]",
    " — ": r" ?[—–] ?| --? ",
    "are spaced": r"\b(?:is|are|will be) (?:(?:single )?space[- ]separated\b(?! \w)"
    r"|separated (?:by|with) (?:a |single |one )*(?:white)?spaces?\b)",
    " ": r"\(?(?<!are )\b(?:both )?inclusive(?:ly)?\b\)?|\(and (?:the )?only\)"
    r"|\(?\bwithout (?:the )?(?:quotes|quotation marks)\)?"
    r"|\b(?:single )?space[- ]separated\b|,? \(?separated (?:by|with) (?:a |single |one )*"
    r"(?:white)?spaces?\b\)?|\b(?:respectively|correspondingly|pairwise|mutually)\b|\u200b",
    "binary string": r"\bbit ?string\b",
    "bidirectional": r"\bbi-directional\b|\btwo-way\b",
    "counter-clockwise": r"\b(?:counter|anti)[- ]?clockwise\b",
    "vertices": r"\bvertexes\b",
    "is at most": r"\b(?:does ?n[o']t|do ?n[o']t|will not|won't|never|can ?not|must not|should not)"
    r" exceeds?\b",
    "sum of": r"\bsum of (?:the )?(?:all )?values(?: of)?\b",
    "at most": r"\bnot exceeding\b|\b(?:no|not) (?:more|greater|larger|longer|bigger) tha[nt]\b"
    r"|\b(?:less|smaller) (?:than )?or equal (?:to|than)\b|\bup to\b",
    "at least": r"\b(?:no|not) (?:less|smaller|fewer|shorter) than\b"
    r"|\b(?:greater|larger|more) than or equal to\b",
    "lowercase": r"\blower[- ]case\b|\bsmall(?= (?:and|or|english|latin|letter))",
    "uppercase": r"\bupper[- ]case\b|\b(?:big|large|capital)(?= (?:and|or|english|latin|letter))",
    "letters": r"\b(?:english |latin )?(?:alphabet )?(?:letters?|alphabets)"
    r"(?: (?:of|from) (?:the )?(?:english|latin) alphabet)?\b"
    r"|(?<=case )(?:(?:english|latin) )?(?:alphabet )?(?:characters?|symbols)"
    r"(?: of (?:the )?(?:english|latin) alphabet)?\b",
    "case": r"(?<=lower|upper)case (?:english|latin)\b",
    "lowercase ": r"\b(?:english|latin) lowercase ",
    "uppercase ": r"\b(?:english|latin) uppercase ",
    "characters": r"\bsymbols\b",
    "test case": r"\btest-?case\b|\bset of (?:input|test) data\b|\b(?:input )?data ?set\b",
    "test cases": r"\btest-?cases\b|\bsets of (?:input|test) data\b|\b(?:input )?data ?sets\b",
    "integers": r"\binteger (?:numbers|values)\b",
    "integer": r"\binteger (?:number|value)\b",
    "non-": r"\bnon ?(?=negative|empty|zero|decreasing|increasing)",
    "or": r"\band ?/ ?or\b",
    "there is": r"\bthere's\b",
    "it is guaranteed that": r"\bit(?:'s| is)? (?:also |additionally )?guarant[ei]ed,?(?: that)?,?"
    r"|(?:^|\byou are |^also )guaranteed that|\bit is given that",
}
_QUOTATION = re.compile(
    r"""["“'\u2018]\s?(«[^«»]*»)\s?["”'\u2019]|(?<!\w)["“'\u2018]([^\s"“”'«»]{1,20}?)["”'\u2019]"""
    r"|`([^`]+)`"
)
_FORMULAS_IN_PIECES = {
    r"⟨([^⟨⟩=<>]+) =⟩ ?(?=«)": r"⟨\1⟩ is ",
    r"⟩ ?([<>≤≥≦≠=+*/×·⋅]|<=|>=) ?⟨": r" \1 ",
    r"(?<=[<>=])⟩ ?⟨|⟩ ?⟨(?=[<>=]|!=)": " ",
    r"(?<=[ (])-⟨(?=\d)": "⟨-",
    r"(⟨[^⟨⟩]*(?:min|max) ?\([^⟨⟩()]*)⟩ ?\)": r"\1)⟩",
    r",⟩⟨([^⟨⟩]*)⟩⟨\)": r", \1)",
}
"""Formulas that a statement writes in several pieces, as in ⟨1⟩ ≤ ⟨n⟩."""
_DOTTED_THOUSANDS = re.compile(r"(?<=<= )[1-9]\d{0,2}(?:\.000)+(?!\d)")
_LIST = re.compile(rf"{VALUE}(?:,? ?(?:…,? ?(?:and )?)?{VALUE})+")
_END = re.compile(rf"{MARKED}|\b(?:i\. ?e|e\. ?g|etc)\.|(?P<end>(?<!\.)[.!?]\)?(?= ))")


@dataclass(frozen=True)
class Sentence:
    text: str
    """The sentence in the regular form that patterns match."""
    shown: str
    """The sentence as the statement has it, for a comment in the draft."""
    is_in_doubt: bool = False
    """True if a number in it has two readings, as 200.000 has."""


@dataclass(frozen=True)
class Prose:
    """The sentences of each section of a statement."""

    legend: Sequence[Sentence]
    constraints: Sequence[Sentence]
    input: Sequence[Sentence]
    output: Sequence[Sentence]
    interaction: Sequence[Sentence]
    notes: Sequence[Sentence]
    """The sentences that explain the samples."""


def sentences_of(blocks: Iterable[Block], has_bare_names: bool) -> list[Sentence]:
    """Split paragraphs into sentences. `has_bare_names` is for a statement with
    unmarked formulas.
    """
    found: list[Sentence] = []
    for block in blocks:
        text = _with_plain_formulas(paragraph(block.text).text, has_bare_names)
        found += map(_sentence, _split(text))
    return [each for each in found if re.search(r"\w", each.text)]


def _sentence(text: str) -> Sentence:
    """A sentence, in which a bound such as 200.000 is read as the larger number, and doubted."""
    text, thousands = _DOTTED_THOUSANDS.subn(lambda found: found[0].replace(".", ""), text)
    is_in_doubt, text = DOUBT in text or thousands > 0, text.replace(DOUBT, "")
    shown = _shown(text) + (" (a number here has two readings)" if is_in_doubt else "")
    return Sentence(_regular(text), shown, is_in_doubt)


def _with_plain_formulas(text: str, has_bare_names: bool) -> str:
    text = re.sub("«[«'\"]([^«»]+)[»'\"]»", r"«\1»", text)
    text = _QUOTATION.sub(lambda found: found[1] or f"«{found[2] or found[3]}»", text)
    text = re.sub(r"«⟨([^⟨⟩]*)⟩»", lambda found: f"«{plain(found[1]).strip('«»')}»", text)
    parts = re.split(f"({MARKED})", text)
    for place, part in enumerate(parts):
        if place % 2 == 0:
            parts[place] = with_marked_formulas(part, has_bare_names)
        elif part[0] == "«" and has_bare_names and re.search(r"\w.*(<|=|≤|_)|^«[a-z]»$", part):
            parts[place] = f"⟨{part[1:-1]}⟩"
    text = re.sub(VALUE, lambda found: f"⟨{plain(found[0][1:-1])}⟩", "".join(parts))
    for pieces, joined in _FORMULAS_IN_PIECES.items():
        text = re.sub(pieces, joined, text)
    text = re.sub(VALUE, lambda found: _marked(_respelt(found[0][1:-1])), text)
    return _LIST.sub(_joined_list, re.sub(r"\.\.\.+", "…", text))


def _respelt(formula: str) -> str:
    """A plain formula normalised again, after signs from outside it have been joined to it."""
    return plain(formula.replace("{", r"\{").replace("}", r"\}"))


def _joined_list(found: re.Match[str]) -> str:
    """A list with dots joined into one formula, where each of its names was a formula
    of its own.
    """
    if "…" not in found[0] or found[0].count("⟨") < 2:
        return found[0]
    return "⟨" + re.sub("[⟨⟩]| ?and", "", found[0]) + "⟩"


def _marked(formula: str) -> str:
    """A formula in the brackets of its kind, without the punctuation that TeX has swallowed."""
    after = formula[len(formula.rstrip(".,;: ")) :]
    if not (formula := formula.removesuffix(after)):
        return after
    if formula.count("(") > formula.count(")") and formula.startswith("("):
        return f"({_marked(formula[1:])}{after}"
    if formula.count(")") > formula.count("(") and formula.endswith(")"):
        return f"{_marked(formula[:-1])}){after}"
    if re.fullmatch(rf"{QUOTED}(,? ?{QUOTED})*|…", formula):
        return formula + after
    main, remark = without_remark(formula)
    if main and remark and not re.search(RELATION, main):  # Such as n (1 <= n <= 9).
        return f"⟨{main}⟩ (⟦{remark}⟧){after}"
    if remark and not main:
        return f"(⟦{remark}⟧){after}"
    says_something = re.search(rf"{RELATION}|\\picture", re.sub(r"\[[^]]*\]", "", formula))
    return (f"⟦{formula}⟧" if says_something else f"⟨{formula}⟩") + after


def _split(text: str) -> Iterator[str]:
    ends = [found.end() for found in _END.finditer(text) if found["end"]]
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        for piece in range(start, end, LONGEST_SENTENCE):
            yield text[piece : min(end, piece + LONGEST_SENTENCE)].strip()


def _regular(sentence: str) -> str:
    parts = re.split(f"({MARKED})", sentence)
    for place in range(0, len(parts), 2):
        words = parts[place].lower()
        for wording, pattern in _WORDINGS.items():
            words = re.sub(pattern, wording, words)
        parts[place] = words
    text = re.sub(r"(?<=[\w,])(?=[⟨⟦«])(?!.{0,3}»)|(?<=[⟩⟧»])(?=[a-z]{2}|\()", " ", "".join(parts))
    return re.sub(r" (?=[,)])|,(?= ?,)", "", " ".join(text.split())).strip(" .,;:*-")


def _shown(sentence: str) -> str:
    text = re.sub("[⟨⟩⟦⟧]", "", re.sub('[«»"]', "'", sentence)).replace("\\picture", "(a picture)")
    return "".join(each for each in " ".join(text.split()) if each.isprintable())
