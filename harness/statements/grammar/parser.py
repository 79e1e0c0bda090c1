"""A parser that finds every reading of a clause, and drops those that mean nothing.

Whether "all points are distinct" has a reading depends on the input's names and on the samples.
So a rule's meaning is worked out as soon as it matches, and may refuse the match.
The rules are written in the notation of patterns.py.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from harness.spec.model import SpecError
from harness.statements.facts import NotUnderstoodError
from harness.statements.grammar.patterns import Node, Opening, opening_of, parse_pattern

if TYPE_CHECKING:
    from harness.statements.context import Context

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
class _Rule:
    pattern: str
    action: Action

    @cached_property
    def node(self) -> Node:
        return parse_pattern(self.pattern)

    @cached_property
    def opening(self) -> Opening:
        return opening_of(self.node, GRAMMAR.opening)


class Grammar:
    def __init__(self) -> None:
        self.rules: dict[str, list[_Rule]] = defaultdict(list)
        self.scanners: dict[str, Scanner] = {}
        self._openings: dict[str, Opening] = {}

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

    def scanner(self, name: str, mark: str = "") -> Callable[[_Function], _Function]:
        """A decorator for a function that reads a phrase of one or more tokens by itself.

        It is called only where the first of those tokens starts with `mark`.
        """

        def register(scanner: _Function) -> _Function:
            self.scanners[name], self._openings[name] = scanner, Opening(marks=(mark,))
            return scanner

        return register

    def opening(self, name: str) -> Opening:
        """The tokens with which a phrase can start. No phrase may start with itself."""
        if name not in self._openings:
            assert self.rules[name], f"the grammar has no {name}"
            self._openings[name] = Opening.any_of([each.opening for each in self.rules[name]])
        return self._openings[name]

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
            is_possible = self._grammar.opening(name).allows(self._tokens[start])
            self._known[name, start] = _best(self._readings(name, start)) if is_possible else []
        return self._known[name, start]

    def _readings(self, name: str, start: int) -> Iterator[Reading]:
        if scanner := self._grammar.scanners.get(name):
            yield from scanner(self._tokens, start, self._context)
            return
        for rule in self._grammar.rules[name]:
            if not rule.opening.allows(self._tokens[start]):
                continue
            for end, cost, kept in self._matches(rule.node, [Reading(start, 0, ())]):
                try:
                    value = rule.action(Found(kept, self._tokens[start:end]), self._context)
                    yield Reading(end, cost, list(value) if isinstance(value, Iterator) else value)
                except (NotUnderstoodError, SpecError):
                    continue

    def _matches(self, node: Node, states: list[Reading]) -> list[Reading]:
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

    def _with_words(self, node: Node, state: Reading) -> Iterator[Reading]:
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
