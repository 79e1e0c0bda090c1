"""The parts of a problem that make, validate and answer inputs. A workflow sees only bytes."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import BinaryIO, ClassVar, NamedTuple, Protocol

from harness.errors import UnusableError
from harness.execution.compile.sources import Source
from harness.execution.executors import LAUNCHES, Executor
from harness.inputs.requests import Request, Strategy
from harness.judging.test_cases import TestCase, TestGroup
from harness.shrinking.state import Recipe

_TESTS_PER_GROUP = 15


Sizes = Mapping[str, int]
"""The greatest value, or for a string the greatest length, of each name that is a size."""


class InvalidInputError(UnusableError):
    """An input breaks the problem's rules. The message starts with the file's name."""


class Batch(Protocol):
    """Independent cases with their answers, such as mazes, any run of which can make one input."""

    def __len__(self) -> int: ...

    def take(self, start: int, count: int, size: float) -> TestCase:
        """One input made of the cases from `start`: at most `count`, about `size` bytes, at least
        one.
        """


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
    """How to make this input again. It holds the draws, if they were recorded."""
    order: tuple[str, ...] = ()
    """The call site of each recorded draw, in the order in which the draws were made."""
    is_largest: bool = False
    """True if the solution is to run on this input even if the reference cannot answer it."""
    is_valid: bool = False
    """True if this input has been validated already."""
    is_within_limit: bool = False
    """True if this input was drawn within --reference-limit."""
    sizes: Sizes | None = None
    """The input's sizes, if the generator knows them."""
    test_cases: int = 1
    """The number of test cases in this input, if that is known."""
    design: object = None
    """The data that the generator needs to make the same shape at another size."""


class LargestInput(NamedTuple):
    """A generator's best try at an input at the bounds."""

    chunks: Iterable[bytes]
    shortfalls: Sequence[str] = ()
    """A phrase on each size that it had to leave below its bound."""


Pieces = Iterator[tuple[bytes, int]]
"""Valid inputs with their spacing normalised, each with the number of mazes in it, or else 1."""
Answering = Callable[[Generated], TestCase | None]
"""A function that makes a test case of a generated input. None leaves the input out."""


def distinct_tests(groups: Mapping[str, Iterable[Generated]], answered: Answering) -> TestGroup:
    """A test set with the first few inputs of each group, answered and named, and no
    input twice.
    """
    seen: dict[bytes, Generated] = {}
    filled = []
    for group, inputs in groups.items():
        new = (made for made in inputs if seen.setdefault(made.text, made) is made)
        cases = enumerate(islice(filter(None, map(answered, new)), _TESTS_PER_GROUP), 1)
        if named := tuple(replace(case, name=f"{group}/{number:02}") for number, case in cases):
            filled.append(TestGroup(group, named))
    return TestGroup("", tuple(filled))


class Validator(Protocol):
    @property
    def sources(self) -> Sequence[Source]:
        """The source of programs that validate in the same way, for an exported package."""

    def read(
        self,
        file: BinaryIO,
        name: str,
        strict: bool = False,
        max_units: int = 0,
        executor: Executor = LAUNCHES,
    ) -> Pieces:
        """Validate a file, and yield its text: whole, or in pieces of at most `max_units` mazes.

        Raises InvalidInputError.
        """


class InputSpace(Protocol):
    """All the inputs that a spec allows, against which a search or a suite is measured."""

    @property
    def size_bounds(self) -> Sizes: ...

    @property
    def from_samples(self) -> Sequence[str]:
        """A phrase on each range that only the samples gave, such as "1 to 3 were tried for n"."""

    @property
    def has_cases(self) -> bool:
        """True if an input is a count of independent test cases, and then those."""

    def admits(self, text: bytes) -> bool: ...

    def cases_in(self, text: bytes) -> Sequence[bytes]:
        """Each test case of an input as an input of its own. Empty unless all those are valid."""

    def number_in(self, name: str, text: bytes) -> int | None:
        """The value of a name that occurs once in an input. None if there is no such number."""

    def sizes_of(self, text: bytes) -> Sizes:
        """The sizes of a valid input."""

    def short_of_bounds(self, sizes: Sizes, share: float) -> list[str]:
        """The names whose sizes are below this share of what they may be."""

    def is_near_the_size_limit(self, text: bytes) -> bool:
        """True if an input has at least half of the most tokens or characters that are generated.

        candycorn sets that limit itself, however much the spec allows.
        """

    def has_at_most(self, count: int) -> bool:
        """True if it can be shown that no more than so many inputs are valid."""


class Reference(Protocol):
    @property
    def sources(self) -> Sequence[Source]:
        """The source of programs that give the same answers, for an exported package."""

    def answer(self, text: bytes) -> bytes: ...

    def answered(
        self, text: bytes, seconds: float | None = None, executor: Executor = LAUNCHES
    ) -> Batch:
        """Answer an input, by a fast path if there is one. Raises TooSlowError after `seconds`."""

    def answer_ahead(self, inputs: Sequence[bytes], executor: Executor) -> None:
        """Announce inputs that will be asked for next, so that they may run as one batch."""
        return

    def stored(self, text: bytes, answer: bytes, name: str, answer_name: str) -> TestCase:
        """The test case of an input and answer file, which are checked where that is quick and
        certain.
        """


class Generator(Protocol):
    """A source of inputs: a spec, a generator program, the maze, or the tests themselves."""

    mutates_any_input: ClassVar[bool] = False
    """True if `mutate` takes any valid input, and not only one that it has generated."""

    @property
    def strategies(self) -> Collection[Strategy]:
        """The kinds of input that this generator can make."""

    @property
    def has_huge_inputs(self) -> bool:
        """True if one of its largest inputs may take as long as thousands of small ones."""
        return False

    def weight_of(self, strategy: Strategy) -> float:
        """A factor on the number of rounds that a search gives to one of its strategies."""
        return 1

    def input(self, seed: int) -> Iterable[bytes]:
        """The input for a seed, as chunks of bytes."""

    def largest_input(self, seed: int) -> LargestInput:
        raise UnusableError(f"--largest needs a spec or a statement; {self} states no bounds")

    def inputs_toward_bound(self, name: str, request: Request) -> Iterator[Generated]:
        """A few inputs, each made to bring one name of the spec to its upper bound."""
        return iter(())

    def enlarged(self, examples: Sequence[bytes], request: Request) -> Iterator[Generated]:
        """Large inputs that are like some small ones, in the hope that their answers are too."""
        return iter(())

    def of_family(self, name: str) -> "Generator":
        raise UnusableError(f"--family needs a spec with families; {self} has none")

    def generate(self, request: Request) -> Iterator[Batch | Generated | None]:
        """The inputs of one round, which any worker can make. None is a run that was cut off."""

    def mutate(self, parent: Generated, request: Request) -> Generated | None:
        """A slightly changed copy of the parent input, or None if none is found."""
        return None

    def suite(self, seed: int, answered: Answering) -> TestGroup: ...

    def notes(self) -> Sequence[str]:
        """Build the generator if it needs that, and return notes for the user."""
        return ()

    def shortfalls(self, rounds_completed: Callable[[Strategy], int]) -> Iterable[str]:
        """Notes on the kinds of input that a search with so few rounds has left out."""
        return ()

    def is_repeatable(self, seed: int) -> bool | None:
        """True if the same seed always gives the same inputs. None if it is too slow to tell."""
        return True
