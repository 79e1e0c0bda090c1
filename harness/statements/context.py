"""What the grammar can ask while it reads one clause: the entities, and what the samples show."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from harness.spec.model import Call
from harness.statements.facts import Claim, IsString, NotUnderstoodError
from harness.statements.names import Names, View
from harness.statements.parsed_samples import ParsedSamples
from harness.statements.sentences import Prose
from harness.statements.terms import Term

if TYPE_CHECKING:
    from harness.spec.model import Expr


_PLANE, _SPACE = frozenset("xy"), frozenset("xyz")


class Form(Enum):
    """The way in which a clause takes its subject's values: one by one, together, or as tuples."""

    EACH = auto()
    TOGETHER = auto()
    """All the values as one collection, as in "all a and b"."""
    TUPLES = auto()
    """The values of one row as a whole, as in "the points"."""
    CHARACTERS = auto()
    """The characters of strings."""


class Subject(NamedTuple):
    """The values that a clause is about."""

    terms: "tuple[Expr, ...]"
    form: Form = Form.EACH
    places: tuple[int, ...] = ()
    """The positions of some characters, counted from 0, or from -1 at the end."""
    goes_on: bool = False
    """True if the characters after those positions are meant too."""

    @property
    def names(self) -> list[str]:
        """The terms as names. Raises NotUnderstoodError if one is anything else."""
        if not self.terms or not all(isinstance(each, str) for each in self.terms):
            raise NotUnderstoodError
        return list(map(str, self.terms))


Predicate = Callable[[Subject], Iterable[Claim]]
"""A function that gives what some words claim of a subject. It may raise NotUnderstoodError."""


def stem(word: str) -> str:
    """A noun in a form that its singular and its plural share."""
    word = {"vertices": "vertex", "vertexes": "vertex", "people": "person"}.get(word, word)
    return re.sub(r"(?:'s|ies|y|es|e|s)$", "", word)


class Entities:
    """The values of an input under one layout, each with its type, its scope and its nouns."""

    def __init__(self, samples: ParsedSamples, prose: Prose) -> None:
        self.samples, self.names, self.prose = samples, samples.names, prose

    @cached_property
    def story(self) -> str:
        """The legend and the Input section as one text."""
        return ". ".join(each.text for each in (*self.prose.legend, *self.prose.input))

    def is_string(self, name: "Expr") -> bool:
        return name in self.names.strings

    def may_be_string(self, name: "Expr") -> bool:
        """True for a string, and for a lone token that counts nothing and has no numeric bound."""
        is_a_token = name in self.samples.tokens and not self.names.fields[str(name)].length
        return self.is_string(name) or (is_a_token and not self._has_a_bound(str(name)))

    def _has_a_bound(self, name: str) -> bool:
        base = re.escape(self.names.fields[name].base)
        other, huge = r"[\w\[\]]+", r"\d+\^\(?(?:\d{3}|[a-z])"
        bounded = rf"<=? (?:{other}, )*{base}(?:\[\w\])?(?:, {other})* <=? (?!{huge})"
        return bool(re.search(bounded, self.story)) and f"|{base}" not in self.story

    def has_many(self, name: str) -> bool:
        """True if the name has several values in one test case."""
        return self.depth_of(name) > 0

    def depth_of(self, name: str) -> int:
        """The number of arrays and loops around a name, within one test case."""
        spec = self.samples.spec
        has_cases = getattr(spec.layout[-1], "has_cases", False)
        return len(spec.path(self.scope_of(name))) - (2 if has_cases else 1)

    def is_grid(self, name: str) -> bool:
        return self.samples.spec.variables[name].is_grid

    def scope_of(self, name: str) -> int:
        return self.samples.spec.variables[name].scope

    def count_of(self, name: str) -> "Expr":
        """The length of the array or the loop that holds a name."""
        return self.samples.spec.scopes[self.scope_of(name)].count

    @cached_property
    def lone_points(self) -> list[tuple[str, ...]]:
        """The names of each point, such as x1 and y1, if no array or loop holds any value."""
        points: dict[object, dict[str, str]] = {}
        for name, field in self.names.fields.items():
            if field.base in ("x", "y", "z"):
                points.setdefault(field.subscripts, {})[field.base] = name
        axes = {frozenset(each) for each in points.values()}
        if any(map(self.has_many, self.names.fields)) or axes not in ({_PLANE}, {_SPACE}):
            return []
        return [tuple(each[axis] for axis in sorted(each)) for each in points.values()]

    def introduced_by(self, sentence: int) -> list[str]:
        return [name for name, each in self.names.fields.items() if each.sentence == sentence >= 0]

    def called(self, noun: str) -> list[list[str]]:
        """The names on each line of many values that the statement describes with
        this noun, last first.
        """
        groups = []
        for number, _ in enumerate(sentences := self.prose.input):
            own = [each for each in self.introduced_by(number) if self.has_many(each)]
            near = [] if self.introduced_by(number - 1) else [number - 1]
            texts = (sentences[n].text for n in (number, *near) if 0 <= n < len(sentences))
            if own and stem(noun) in map(stem, re.findall(r"[a-z']+", " ".join(texts))):
                groups.append(own)
        return groups[::-1]

    def string_called(self, noun: str) -> str | None:
        """The input's only string, if the sentence that introduces it has this noun."""
        if len(self.names.strings) != 1:
            return None
        [name] = self.names.strings
        number = self.names.fields[name].sentence
        is_alone = self.introduced_by(number) == [name]
        words = re.findall(r"[a-z']+", self.prose.input[number].text) if is_alone else []
        return name if stem(noun) in map(stem, words) else None

    def counts_of(self, noun: str) -> str | None:
        """The array that the statement describes as "the numbers of" this noun, if
        there is just one.
        """
        gloss = rf"\b(?:numbers?|amounts?|quantit\w+) of {re.escape(noun)}\b"
        sentences = (n for n, each in enumerate(self.prose.input) if re.search(gloss, each.text))
        match [name for number in sentences for name in self.introduced_by(number)]:
            case [name] if self.has_many(name):
                return name
        return None

    def counter_of(self, noun: str) -> str | None:
        """The single value that the statement describes as "the number of" this noun, or None."""
        for number, sentence in enumerate(self.prose.input):
            own = [
                each for each in self.introduced_by(number) if not self.names.fields[each].length
            ]
            gloss = re.split("—|denoting|representing", sentence.text, maxsplit=1)[-1]
            parts = re.split(r",? and |, ", re.sub(r"\([^()]*\)", "", gloss))
            if len(own) == 1:
                parts = [sentence.text]
            for name, part in zip(own, parts, strict=False) if len(own) == len(parts) else ():
                if "number" in sentence.text and stem(noun) in map(stem, part.split()):
                    return name
        return None


@dataclass(frozen=True)
class Context:
    """One clause that is being read."""

    entities: Entities
    sentence: str
    view: View = View()
    own: Sequence[str] = ()
    """The names that this sentence introduces."""
    topic: Sequence[str] = ()
    """The names that were introduced last, by this sentence or by an earlier one."""
    must_constrain: bool = False
    """True where nothing is a mere description, as in a guarantee."""
    follows_a_constraint: bool = False
    anchor: Subject | None = None
    """For an aside, the values after which it stands."""

    @property
    def names(self) -> Names:
        return self.entities.names

    @property
    def samples(self) -> ParsedSamples:
        return self.entities.samples

    @property
    def focus(self) -> list[str]:
        """The names that a clause may be about: those introduced last or, if there
        are none, all.
        """
        return list(self.topic or self.names.fields)

    def term(self, formula: str) -> "Expr":
        """The spec's expression for a formula with one value. Raises NotUnderstoodError."""
        term = Term.of(formula, self.names, self.view)
        if term.indices or term.is_fraction:
            raise NotUnderstoodError
        return term.expr

    def numbers_of(self, subject: Subject) -> "tuple[Expr, ...]":
        """The subject's terms. Raises NotUnderstoodError unless all are numbers."""
        if subject.form is Form.CHARACTERS or any(map(self.entities.is_string, subject.terms)):
            raise NotUnderstoodError
        return subject.terms

    def as_strings(self, subject: Subject) -> list[Claim]:
        """The claims that the subject's names are strings. Raises NotUnderstoodError."""
        if not all(map(self.entities.may_be_string, subject.names)):
            raise NotUnderstoodError
        return list(map(IsString, subject.names))

    def first_that_holds(self, choices: Iterable[Sequence[Call]]) -> Sequence[Call]:
        """The first rules that the samples meet. Raises NotUnderstoodError if there are none."""
        for choice in choices:
            if self.samples.holds(*choice):
                return choice
        raise NotUnderstoodError
