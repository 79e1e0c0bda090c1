"""What a search asks of a generator."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from random import Random
from typing import Literal

from harness.execution.executors import LAUNCHES, Executor

INPUTS_PER_ROUND = 24

HashTable = Literal["unordered_map", "dict", "set"]


class Strategy(StrEnum):
    """A kind of input. A generator supports some of these, and a search shares its time out."""

    SMALL = "small"
    """A few small values."""
    VARIED = "varied"
    """A few values from their whole ranges, or whatever a generator program prints by itself."""
    MEDIUM = "medium"
    """Tens to thousands of values."""
    PACKED = "packed"
    """Many small test cases in one input."""
    LARGEST = "largest"
    """Inputs at the bounds, or not far below."""
    COSTLY = "costly"
    """Likely worst cases, small enough that many can be timed."""
    MUTATED = "mutated"
    """An input of the corpus, slightly changed."""
    GROWN = "grown"
    """An input of the corpus, made far larger."""

    @property
    def needs_a_parent(self) -> bool:
        return self in (Strategy.MUTATED, Strategy.GROWN)

    @property
    def is_large(self) -> bool:
        """True for inputs that a brute force may be unable to answer."""
        return self in (Strategy.LARGEST, Strategy.GROWN)


@dataclass(frozen=True)
class SourceHints:
    """What the source code of the programs under test suggests about their inputs."""

    numbers: tuple[int, ...] = ()
    words: tuple[str, ...] = ()
    """The short string literals in the programs' source."""
    hash_tables: tuple[HashTable, ...] = ()

    @cached_property
    def printed(self) -> frozenset[bytes]:
        """The words in the programs' string literals, such as Yes, which they may print."""
        return frozenset(word.encode() for word in self.words)


@dataclass(frozen=True)
class Request:
    """A request for one round of inputs. The strategy, the seed and the number decide what they
    are.
    """

    strategy: Strategy
    seed: int
    number: int = 0
    """How many rounds of this strategy came before this one."""
    hints: SourceHints = SourceHints()
    executor: Executor = LAUNCHES

    @cached_property
    def rng(self) -> Random:
        return Random(f"{self.strategy} {self.seed} {self.number}")

    @property
    def indices(self) -> range:
        """The places of this round's inputs among all those of its strategy."""
        return range(self.number * INPUTS_PER_ROUND, (self.number + 1) * INPUTS_PER_ROUND)
