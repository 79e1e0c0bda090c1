"""The notation in which the grammar's rules are written.

| in a pattern | matches |
|---|---|
| `is/are` | one of these words, or phrases |
| `edge~` | edge or edges |
| `AMOUNT` | a phrase by another rule |
| `$AMOUNT`, `low=NUMBER` | the same, and keeps its meaning as `amount` or as `low` |
| `sign=( ... )` | what is in the brackets, and keeps its words as `sign` |
| `( a | b c )`, `[ a ]`, `a*`, `a+` | a choice, an option, and repeats |
"""

import re
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

_PIECE = re.compile(r"[a-z]+=|[()\[\]|*+]|[^\s()\[\]|*+]+")


@dataclass(frozen=True)
class Node:
    kind: str
    """One of: words, phrase, sequence, choice, repeat."""
    parts: tuple["Node", ...] = ()
    words: frozenset[str] = frozenset()
    name: str = ""
    label: str = ""


class Opening(NamedTuple):
    """The tokens with which a pattern can start. Most patterns fail there, and need no trying."""

    words: frozenset[str] = frozenset()
    marks: tuple[str, ...] = ()
    """The beginnings of other such tokens. The empty string stands for any token."""
    may_be_empty: bool = False

    @classmethod
    def any_of(cls, openings: Sequence["Opening"]) -> "Opening":
        return cls(
            frozenset[str]().union(*(each.words for each in openings)),
            tuple({mark for each in openings for mark in each.marks}),
            any(each.may_be_empty for each in openings),
        )

    def allows(self, token: str) -> bool:
        return self.may_be_empty or token in self.words or token.startswith(self.marks)


def parse_pattern(pattern: str) -> Node:
    return _choice(deque(_PIECE.findall(pattern)))


def opening_of(node: Node, of_a_phrase: Callable[[str], Opening]) -> Opening:
    """The opening of a pattern, given a function for that of each phrase that it names."""
    if node.kind == "words":
        return Opening(node.words)
    if node.kind == "phrase":
        return of_a_phrase(node.name)
    openings = []
    for part in node.parts:
        openings.append(opening_of(part, of_a_phrase))
        if node.kind == "sequence" and not openings[-1].may_be_empty:
            return Opening.any_of(openings)._replace(may_be_empty=False)
    whole = Opening.any_of(openings)
    return whole if node.kind == "choice" else whole._replace(may_be_empty=True)


def _choice(pieces: deque[str]) -> Node:
    """Parse a pattern's pieces, up to a closing bracket."""
    options: list[list[Node]] = [[]]
    while pieces and (piece := pieces.popleft()) not in (")", "]"):
        if piece == "|":
            options.append([])
        elif piece in ("*", "+"):
            last = options[-1][-1] if piece == "+" else options[-1].pop()
            options[-1].append(Node("repeat", (last,)))
        else:
            options[-1].append(_item(piece, pieces))
    nodes = [each[0] if len(each) == 1 else Node("sequence", tuple(each)) for each in options]
    return Node("choice", tuple(nodes)) if nodes[1:] else nodes[0]


def _item(piece: str, pieces: deque[str]) -> Node:
    if piece == "(":
        return _choice(pieces)
    if piece == "[":
        return Node("choice", (_choice(pieces), Node("sequence")))
    if re.fullmatch("[a-z]+=", piece):
        is_a_phrase, inner = pieces[0].isupper(), _item(pieces.popleft(), pieces)
        if is_a_phrase:
            return Node("phrase", name=inner.name, label=piece[:-1])
        return Node("sequence", (inner,), label=piece[:-1])
    options = piece.split("/")
    if options[1:] and any(map(str.isupper, options)):
        return Node("choice", tuple(_item(each, pieces) for each in options))
    if piece.isupper():
        name = piece.removeprefix("$")
        return Node("phrase", name=name, label=name.lower() if name != piece else "")
    words = [each.replace("~", ending) for each in options for ending in ("", "s")]
    return Node("words", words=frozenset(words))
