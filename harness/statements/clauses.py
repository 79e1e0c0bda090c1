"""Cutting a sentence into clauses of tokens: its main clause, and each aside in brackets."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from harness.statements.sentences import MARKED, VALUE

ORDINAL = "№"
"""The first character of a token such as "the ⟨i⟩-th", before the formula."""

_TOKEN = re.compile(rf"{ORDINAL}?(?:{MARKED})|[^\W_]+(?:[-'][^\W_]+)*|\S")
_BARE_NAMES = ("n", "m", "k", "q")
"""Letters that are names even where the statement has not marked them as formulas."""
_SPELLINGS = {
    rf"({VALUE}) ?-? ?(?:th|st|nd|rd)\b": rf"{ORDINAL}\1",
    r"\b([ijk])-?th\b": rf"{ORDINAL}⟨\1⟩",
    r"(?<=[⟩»])(?:'s|-s|s)\b": "",
    r"\bcan(?:'t|not)\b": "can not",
    r"\bwon't\b": "will not",
    r"n't\b": " not",
    r"\bit's\b": "it is",
    r"\b(if|for|where|when) \((⟦[^⟧]*⟧)\)": r"\1 \2",
    r"\bi\. ?e\b\.?": "i.e",
    r"\be\. ?g\b\.?": "for example",
}


class Clause(NamedTuple):
    tokens: tuple[str, ...]
    before: tuple[str, ...] | None = None
    """The tokens before an aside. None for a main clause."""

    @property
    def text(self) -> str:
        text = re.sub(rf"{ORDINAL}(⟨[^⟩]*⟩)", r"\1-th", " ".join(self.tokens))
        return re.sub("[⟨⟩⟦⟧]| (?=[,:;])", "", re.sub("[«»]", "'", text))


def clauses_of(sentence: str) -> list[Clause]:
    """The clauses of a sentence in its regular form. The main one comes first, if it has words."""
    for pattern, spelling in _SPELLINGS.items():
        sentence = re.sub(pattern, spelling, sentence)
    open_clauses: list[list[str]] = [[]]
    asides = []
    for token in _tokens(sentence):
        if token == "(":
            open_clauses.append([])
        elif token == ")" and open_clauses[1:]:
            asides.append(Clause(_trimmed(open_clauses.pop()), tuple(open_clauses[-1])))
        elif token != ")":
            open_clauses[-1].append(token)
    while open_clauses[1:]:
        asides.append(Clause(_trimmed(open_clauses.pop()), tuple(open_clauses[-1])))
    return [each for each in (Clause(_trimmed(open_clauses[0])), *asides) if each.tokens]


def _tokens(sentence: str) -> Iterator[str]:
    for number, part in enumerate(re.split(r"\bi\.e\b", sentence)):
        yield from ["i.e"] if number else ()
        for token in (each for each in _TOKEN.findall(part) if each not in "\"“”'`*"):
            yield f"⟨{token}⟩" if token in _BARE_NAMES else token


def _trimmed(tokens: list[str]) -> tuple[str, ...]:
    """The tokens without the commas that taking out an aside has left over."""
    kept: list[str] = []
    for token in tokens:
        if token in ",—;" and kept[-1:] == [","]:
            kept.pop()
        if kept or token not in ",;.":
            kept.append(token)
    while kept and kept[-1] in ",;.:—!":
        kept.pop()
    return tuple(kept)
