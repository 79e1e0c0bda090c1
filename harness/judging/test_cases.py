"""Test cases, and the groups that they are scored in."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass

_SAMPLE = re.compile(r"(?i)sample|example")


@dataclass(frozen=True)
class TestCase:
    """An input, in its exact form, with a right answer."""

    input: bytes
    answer: bytes
    count: int = 1
    """How many of the problem's units, such as mazes, the input holds."""
    name: str = ""
    checker_arguments: tuple[str, ...] | None = None
    """In place of the checker's usual ones."""
    has_answer: bool = True


@dataclass(frozen=True)
class TestGroup:
    name: str
    children: "tuple[TestCase | TestGroup, ...]"
    weight: float = 1
    """Its share of the score, beside the other groups of its parent."""

    @property
    def groups(self) -> "list[TestGroup]":
        return [child for child in self.children if isinstance(child, TestGroup)]

    def cases(self) -> Iterator[TestCase]:
        for child in self.children:
            yield from child.cases() if isinstance(child, TestGroup) else [child]

    def samples(self) -> list[TestCase]:
        """The sample tests or, if there are none, the smallest test."""
        samples = [case for case in self.cases() if _SAMPLE.match(case.name)]
        return samples or [min(self.cases(), key=lambda case: len(case.input))]

    def digest(self) -> str:
        """Of the tests and their names. Weights change a score, but never a verdict."""
        digest = hashlib.sha256()
        for case in self.cases():
            digest.update(repr((case.name, len(case.input), case.checker_arguments)).encode())
            digest.update(case.input + case.answer)
        return digest.hexdigest()
