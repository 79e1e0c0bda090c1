"""What `harden` finds."""

from dataclasses import dataclass, field

from harness.judging.test_cases import TestCase
from harness.workflows.hardening.candidates import Candidate
from harness.workflows.hardening.suspects import Suspect
from harness.workflows.jury import Disagreement
from harness.workflows.outcomes import Outcome


@dataclass(frozen=True)
class Gap:
    """A valid input, with its answer, on which a program that passes the tests has failed."""

    cases: dict[str, TestCase]
    """The input as a test case, for each subtask in which it is valid."""
    method: str | None = None
    """A phrase on how the input was shrunk."""

    @property
    def input(self) -> bytes:
        return next(iter(self.cases.values())).input


@dataclass(frozen=True)
class Proof:
    """A program that passes the tests of some subtasks, and is wrong in them."""

    candidate: Candidate
    outcome: Outcome
    """The program's failure on the smallest input."""
    catches: dict[bytes, frozenset[str]]
    """For each counterexample that the program fails, the subtasks that a test of it would cost it.
    """
    subtasks: frozenset[str]


@dataclass(frozen=True)
class Survivor:
    """A program that passes the tests of some subtasks, and has not been proven wrong in them."""

    candidate: Candidate
    checked: dict[str, int]
    """The number of inputs on which the program was tried, for each of those subtasks."""
    is_suspected: bool = False
    """True for a mutant that failed in a quick run, with no time left to confirm that."""


@dataclass(frozen=True)
class NewTest:
    cases: dict[str, TestCase]
    """The new test case, for each subtask that needs it."""
    catches: dict[str, list[str]]
    """For each subtask that needs this test, the names of the programs that it catches there."""


@dataclass(frozen=True)
class Hardening:
    subtasks: list[str]
    """The names of the subtasks that were searched."""
    proven: list[Proof]
    survivors: list[Survivor]
    """The programs not proven wrong in some subtask, the likeliest to be wrong first."""
    tests: list[NewTest]
    disagreements: list[Disagreement]
    suspects: list[Suspect]
    jury: list[Candidate]
    """The accepted solutions that pass every test."""
    mutants_tried: int
    mutants_untried: int
    notes: list[str] = field(default_factory=list)
    interrupted: bool = False
    is_inconclusive: bool = False
    """True if there were programs to try, and none of them met a new input."""

    @property
    def disputes(self) -> list[Disagreement]:
        """The disagreements about an answer, under which no test is written."""
        return [each for each in self.disagreements if not each.is_only_about_limits]

    @property
    def unproven(self) -> list[Survivor]:
        proven = {each.candidate for each in self.proven}
        return [each for each in self.survivors if each.candidate not in proven]

    def proven_in(self, subtask: str) -> list[Proof]:
        return [each for each in self.proven if subtask in each.subtasks]

    def survivors_in(self, subtask: str) -> list[Survivor]:
        return [each for each in self.survivors if subtask in each.checked]
