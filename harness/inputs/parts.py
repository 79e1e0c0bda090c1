"""The boundary between workflows and problems. A workflow sees an input as bytes."""

from collections.abc import Iterator, Set
from dataclasses import dataclass, field
from typing import Protocol

from harness.errors import UnusableError
from harness.execution.run.limits import Limits
from harness.judging.tools import ToolError
from harness.judging.verdicts import TestCase, TestResult
from harness.problems.explanations import Explanation
from harness.problems.test_files import Suite


class Batch(Protocol):
    """Units, such as mazes, any chunk of which can be packed into one input."""

    def __len__(self) -> int: ...

    def take(self, start: int, count: int, size: float) -> TestCase:
        """From `start`: at most `count` units and about `size` bytes, but at least one unit."""


@dataclass(frozen=True)
class Single:
    """The batch of a problem whose inputs cannot be joined."""

    case: TestCase

    def __len__(self) -> int:
        return 1

    def take(self, start: int, count: int, size: float) -> TestCase:
        return self.case


def whole(batch: Batch) -> TestCase:
    return batch.take(0, len(batch), float("inf"))


Draws = dict[str, list[int]]
"""The draws of one run, in a track for each place in the generator that makes them."""


@dataclass(frozen=True)
class Recipe:
    """How to make one input. Only a Python generator heeds more than the seed."""

    seed: int
    drawn: bool = False
    """Whether `random` gives way to draws, which can be narrowed, recorded and replayed."""
    max_draw: int = 0
    """Draws stay below this, unless it is 0."""
    draws: Draws = field(default_factory=dict)
    """The first draws."""


@dataclass(frozen=True)
class Generated:
    """An input that is yet to be validated and answered."""

    text: bytes
    draws: Draws
    recipe: Recipe
    maker: str


def answered(problem: "Problem", made: Generated) -> Batch:
    try:
        return problem.read("its output", made.text)
    except UnusableError as error:
        what = f"With the seed {made.recipe.seed}, {made.maker} printed an invalid input."
        raise ToolError(f"{what}\n{error}", made.text) from error


class Stream(Protocol):
    """Endless inputs, in numbered chunks that any worker can make from the seed."""

    def schedule(self) -> Iterator[int]:
        """The order of work. Of two failures, the one in the lower number is to be reported."""

    def chunk(self, seed: int, number: int) -> Iterator[Batch | Generated]: ...

    def shortfall(self, completed: Set[int]) -> str | None:
        """What a search that completed only these chunks has left out."""

    def is_repeatable(self, seed: int) -> bool:
        """Whether the seed decides the inputs."""


class Trial(Protocol):
    """A solution that has failed, and a way to run it again. Any run may be the last."""

    best: TestResult
    """The simplest failure so far."""
    recipe: Recipe | None
    """How the first failure was generated."""
    method: str | None
    """How it was shrunk, or how small it is known to be, for the report."""

    def run(self, case: TestCase) -> TestResult: ...

    def check_budget(self) -> None:
        """End the shrinking here if its time is up, as `run` does."""

    def keep(self, result: TestResult) -> bool:
        """Make it the best, if it is the same kind of failure."""


class Examinable(Protocol):
    """What grading needs of a problem."""

    @property
    def limits(self) -> Limits: ...

    def check(self, case: TestCase, output: bytes, /) -> str | None:
        """What is wrong with the output. None if it is right."""

    def shrink(self, trial: Trial) -> None:
        """Look for simpler failures, and hand each to `trial.keep`."""

    def explain(self, failure: TestResult) -> Explanation: ...

    def hint(self, trial: Trial) -> str | None:
        """The mistake behind `trial.best`, if further runs put it beyond doubt."""


class Problem(Examinable, Protocol):
    """A problem that can also answer new inputs, and so can be searched."""

    @property
    def unit(self) -> str:
        """What an input holds, for counting: "maze", or just "input"."""

    @property
    def most_per_input(self) -> int:
        """How many units a judge's file may hold. A failure on more does not count."""

    def read(self, name: str, data: bytes) -> Batch:
        """A user's input, put in its exact form and answered. Raises UnusableError."""


@dataclass(frozen=True)
class Exam:
    problem: Examinable
    suite: Suite
    identity: str
    """Differs whenever something besides the tests, such as the checker, could change a verdict."""
