"""A parser that finds every reading of a clause, and drops those that mean nothing.

Whether "all points are distinct" has a reading depends on the input's names and on the samples.
So a rule's meaning is worked out as soon as it matches, and may refuse the match.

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
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from harness.spec.model import SpecError
from harness.statements.facts import NotUnderstoodError

if TYPE_CHECKING:
    from harness.statements.context import Context

_PIECE = re.compile(r"[a-z]+=|[()\[\]|*+]|[^\s()\[\]|*+]+")
_READINGS_KEPT = 7
"""The most readings that are kept of the same words."""


class Found:
    """The meanings that a pattern has kept, by their labels."""

    def __init__(self, kept: tuple[tuple[str, Any], ...], words: Sequence[str]) -> None:
        self._kept, self.words = kept, words

    def __getitem__(self, label: str) -> Any:
        """The last meaning under a label, or None."""
        return next((value for each, value in reversed(self._kept) if each == label), None)

    def all(self, label: str) -> list[Any]:
        return [value for each, value in self._kept if each == label]


class Reading(NamedTuple):
    end: int
    cost: int
    """The number of words that were passed over as a mere gloss. The least is the best."""
    value: Any


Action = Callable[[Found, "Context"], Any]
Scanner = Callable[[Sequence[str], int, "Context"], Iterable[Reading]]
_Function = TypeVar("_Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class _Node:
    kind: str
    """One of: words, phrase, sequence, choice, repeat."""
    parts: tuple["_Node", ...] = ()
    words: frozenset[str] = frozenset()
    name: str = ""
    label: str = ""


@dataclass(frozen=True)
class _Rule:
    pattern: str
    action: Action

    @cached_property
    def node(self) -> _Node:
        return _choice(deque(_PIECE.findall(self.pattern)))


class Grammar:
    def __init__(self) -> None:
        self.rules: dict[str, list[_Rule]] = defaultdict(list)
        self.scanners: dict[str, Scanner] = {}

    def rule(self, name: str, *patterns: str) -> Callable[[_Function], _Function]:
        """A decorator for the function that gives the meaning of these patterns for a phrase."""

        def register(action: _Function) -> _Function:
            self.rules[name] += (_Rule(each, action) for each in patterns)
            return action

        return register

    def constant(self, name: str, value: Any, *patterns: str) -> None:
        """Add patterns that always have one meaning."""
        self.rule(name, *patterns)(lambda found, context: value)

    def wording(self, name: str, *patterns: str) -> None:
        """Add patterns for a phrase that has no meaning of its own."""
        self.constant(name, None, *patterns)

    def alias(self, name: str, *patterns: str) -> None:
        """Add patterns whose meaning is that of their phrase with the label `it`."""
        self.rule(name, *patterns)(lambda found, context: found["it"])

    def scanner(self, name: str) -> Callable[[_Function], _Function]:
        """A decorator for a function that reads a phrase straight from the tokens."""

        def register(scanner: _Function) -> _Function:
            self.scanners[name] = scanner
            return scanner

        return register

    def readings(self, name: str, tokens: Sequence[str], context: "Context") -> list[Reading]:
        """Every reading of the first tokens as a phrase: the longest first, then the best."""
        found = _Parse(self, tokens, context).phrase(name, 0)
        return sorted(found, key=lambda each: (-each.end, each.cost))


GRAMMAR = Grammar()


class _Parse:
    """The parsing of one clause. Inside a pattern, a reading's value is what it has kept so far."""

    def __init__(self, grammar: Grammar, tokens: Sequence[str], context: "Context") -> None:
        self._grammar, self._tokens, self._context = grammar, (*tokens, ""), context
        self._known: dict[tuple[str, int], list[Reading]] = {}

    def phrase(self, name: str, start: int) -> list[Reading]:
        if (name, start) not in self._known:
            self._known[name, start] = []  # A phrase cannot start with itself.
            self._known[name, start] = _best(self._readings(name, start))
        return self._known[name, start]

    def _readings(self, name: str, start: int) -> Iterator[Reading]:
        if scanner := self._grammar.scanners.get(name):
            yield from scanner(self._tokens, start, self._context)
            return
        assert self._grammar.rules[name], f"the grammar has no {name}"
        for rule in self._grammar.rules[name]:
            for end, cost, kept in self._matches(rule.node, [Reading(start, 0, ())]):
                try:
                    value = rule.action(Found(kept, self._tokens[start:end]), self._context)
                    yield Reading(end, cost, list(value) if isinstance(value, Iterator) else value)
                except (NotUnderstoodError, SpecError):
                    continue

    def _matches(self, node: _Node, states: list[Reading]) -> list[Reading]:
        if node.label and node.kind != "phrase":
            return [each for state in states for each in self._with_words(node, state)]
        match node.kind:
            case "words":
                return [Reading(e + 1, c, k) for e, c, k in states if self._tokens[e] in node.words]
            case "phrase":
                return _best(
                    Reading(end, cost + more, (*kept, (node.label, value)) if node.label else kept)
                    for start, cost, kept in states
                    for end, more, value in self.phrase(node.name, start)
                )
            case "sequence":
                for part in node.parts:
                    if not (states := self._matches(part, states)):
                        break
                return states
            case "choice":
                return _best(each for part in node.parts for each in self._matches(part, states))
        found = list(states)
        while states:
            start = min(each.end for each in states)
            states = [each for each in self._matches(node.parts[0], states) if each.end > start]
            found += states
        return _best(found)

    def _with_words(self, node: _Node, state: Reading) -> Iterator[Reading]:
        for end, cost, kept in self._matches(node.parts[0], [state]):
            words = " ".join(self._tokens[state.end : end])
            yield Reading(end, cost, (*kept, (node.label, words)))


def _best(readings: Iterable[Reading]) -> list[Reading]:
    """The few cheapest readings that end at each place, without repeats."""
    if len(found := list(readings)) < 2:
        return found
    by_end: dict[int, list[Reading]] = {}
    for reading in sorted(found, key=lambda each: each.cost):
        alike = by_end.setdefault(reading.end, [])
        if len(alike) < _READINGS_KEPT and all(each.value != reading.value for each in alike):
            alike.append(reading)
    return [each for alike in by_end.values() for each in alike]


def _choice(pieces: deque[str]) -> _Node:
    """Parse a pattern's pieces, up to a closing bracket."""
    options: list[list[_Node]] = [[]]
    while pieces and (piece := pieces.popleft()) not in (")", "]"):
        if piece == "|":
            options.append([])
        elif piece in ("*", "+"):
            last = options[-1][-1] if piece == "+" else options[-1].pop()
            options[-1].append(_Node("repeat", (last,)))
        else:
            options[-1].append(_item(piece, pieces))
    nodes = [each[0] if len(each) == 1 else _Node("sequence", tuple(each)) for each in options]
    return _Node("choice", tuple(nodes)) if nodes[1:] else nodes[0]


def _item(piece: str, pieces: deque[str]) -> _Node:
    if piece == "(":
        return _choice(pieces)
    if piece == "[":
        return _Node("choice", (_choice(pieces), _Node("sequence")))
    if re.fullmatch("[a-z]+=", piece):
        is_a_phrase, inner = pieces[0].isupper(), _item(pieces.popleft(), pieces)
        if is_a_phrase:
            return _Node("phrase", name=inner.name, label=piece[:-1])
        return _Node("sequence", (inner,), label=piece[:-1])
    options = piece.split("/")
    if options[1:] and any(map(str.isupper, options)):
        return _Node("choice", tuple(_item(each, pieces) for each in options))
    if piece.isupper():
        name = piece.removeprefix("$")
        return _Node("phrase", name=name, label=name.lower() if name != piece else "")
    words = [each.replace("~", ending) for each in options for ending in ("", "s")]
    return _Node("words", words=frozenset(words))
