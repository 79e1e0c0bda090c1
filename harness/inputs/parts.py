"""The parts of a problem that make, validate and answer inputs. A workflow sees only bytes."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from typing import BinaryIO, Protocol

from harness.errors import UnusableError
from harness.execution.compile.sources import Source
from harness.judging.test_cases import TestCase, TestGroup
from harness.shrinking.state import Recipe


class InvalidInputError(UnusableError):
    """The message starts with the file's name."""


class Batch(Protocol):
    """Answered units, such as mazes, any run of which can be packed into one input."""

    def __len__(self) -> int: ...

    def take(self, start: int, count: int, size: float) -> TestCase:
        """From `start`: at most `count` units and about `size` bytes, but at least one unit."""


class Single(tuple[TestCase]):
    """The batch of a problem whose inputs cannot be joined."""

    def take(self, start: int, count: int, size: float) -> TestCase:
        return self[0]


def whole(batch: Batch) -> TestCase:
    return batch.take(0, len(batch), float("inf"))


@dataclass(frozen=True)
class Generated:
    """An input that is yet to be validated and answered."""

    text: bytes
    recipe: Recipe
    """With the draws that were made, if they were recorded."""


Pieces = Iterator[tuple[bytes, int]]
"""Inputs in their exact form, each with its count of units."""
Answering = Callable[[Generated], TestCase]


class Validator(Protocol):
    @property
    def source(self) -> Source:
        """A program that does the same, to export."""

    def read(self, file: BinaryIO, name: str, strict: bool = False, max_units: int = 0) -> Pieces:
        """In one piece, or in pieces of `max_units`. Raises InvalidInputError."""


class Reference(Protocol):
    @property
    def sources(self) -> Sequence[Source]:
        """Programs that do the same, to export."""

    def answer(self, text: bytes) -> bytes: ...

    def answered(self, text: bytes) -> Batch:
        """By a fast path, if it has one."""

    def stored(self, text: bytes, answer: bytes, name: str, answer_name: str) -> TestCase:
        """A test from two files, which are checked if that is quick and certain."""


class Generator(Protocol):
    def input(self, seed: int) -> Iterable[bytes]:
        """One input, in pieces."""

    def schedule(self) -> Iterator[int]:
        """The order of the chunks. Of two failures, the one in the lower chunk is reported."""

    def chunk(self, seed: int, number: int) -> Iterator[Batch | Generated]:
        """A share of a search, which any worker can make from the seed."""

    def shortfall(self, completed: Set[int]) -> str | None:
        """What a search that completed only these chunks has left out."""

    def is_repeatable(self, seed: int) -> bool:
        """Whether the seed decides the inputs."""

    def suite(self, seed: int, answered: Answering) -> TestGroup: ...
