"""A round of the search: what a worker is asked to do, and what it reports."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from harness.inputs.parts import Generated, InputSpace, Sizes
from harness.inputs.requests import Strategy
from harness.judging.sanitizer_reports import Diagnosis
from harness.judging.verdicts import TestResult, Verdict
from harness.search.corpus import Parent
from harness.search.signals import Feature
from harness.shrinking.state import Recipe

Targets = Mapping[int, frozenset[Verdict]]
"""The solutions to run, by their numbers, each with the verdicts that do not count as a find."""


@dataclass(frozen=True)
class Round:
    index: int
    """This round's position among all rounds. Of two failures, the earlier round's is reported."""
    strategy: Strategy
    number: int
    """This round's position among the rounds of its strategy."""
    targets: Targets
    parents: tuple[Parent, ...] = ()
    is_heavy: bool = False
    """True if the round's inputs may be huge. No round waits for it, and it does not feed the
    corpus.
    """
    examples: tuple[bytes, ...] = ()
    """Small inputs with one kind of answer, which this round is to carry to the largest size."""


def is_passed_over(result: TestResult, verdicts: Collection[Verdict]) -> bool:
    """True if the result has one of these verdicts, and does not dispute that an answer exists."""
    return result.verdict in verdicts and not (result.check and result.check.disputes_existence)


class Failure(NamedTuple):
    """A confirmed failure."""

    result: TestResult
    recipe: Recipe | None = None
    """The seed and draws from which the failing input was generated."""


@dataclass
class Counts:
    checked: int = 0
    """The number of inputs, or of mazes in them, on which every solution has been judged."""
    test_cases: int = 0
    repeats: int = 0
    too_slow: int = 0
    """The number of inputs for which the reference was too slow."""
    crashed: int = 0
    """The number of large inputs on which the reference crashed."""
    cut_off: int = 0
    """The number of runs of the generator that did not end in time."""
    compared: int = 0
    """The number of inputs that had an answer, or an interactor, to judge by."""
    printed: int = 0
    """The number of compared inputs whose answer was not empty."""
    false_alarms: int = 0
    """The number of failures in a fork server that did not recur in a new process."""

    def add(self, other: "Counts") -> None:
        for name, count in vars(other).items():
            setattr(self, name, getattr(self, name) + count)


@dataclass
class SizesSeen:
    """The greatest value of each size of a spec, in the inputs that a search has used."""

    run: dict[str, int] = field(default_factory=dict)
    """The sizes of the inputs that the solution ran on."""
    compared: dict[str, int] = field(default_factory=dict)
    """The sizes of those whose answers were compared too."""
    is_near_the_limit: bool = False
    """True if the solution ran on an input of at least half the limit on size."""

    def add_input(self, sizes: Sizes, is_compared: bool) -> None:
        _raise_to(self.run, sizes)
        if is_compared:
            _raise_to(self.compared, sizes)

    def add(self, other: "SizesSeen") -> None:
        _raise_to(self.run, other.run)
        _raise_to(self.compared, other.compared)
        self.is_near_the_limit |= other.is_near_the_limit


def _raise_to(greatest: dict[str, int], sizes: Sizes) -> None:
    for name, size in sizes.items():
        if size > greatest.get(name, 0):
            greatest[name] = size


@dataclass
class Report:
    counts: Counts = field(default_factory=Counts)
    inputs: list[int] = field(default_factory=list)
    """The hashes of the inputs that were checked."""
    sizes: SizesSeen = field(default_factory=SizesSeen)
    failures: dict[int, Failure] = field(default_factory=dict)
    """Each solution's confirmed failure, by the solution's number."""
    features: Counter[Feature] = field(default_factory=Counter)
    examples: dict[Feature, Generated] = field(default_factory=dict)
    """The last input that showed each feature, such as a new magnitude of answer."""
    largest_compared: bytes = b""
    """The largest generated input whose answers were compared."""
    most_tokens: int = 0
    """The tokens in the largest packed input, which is too large to be worth sending back."""
    postponed: list[Generated] = field(default_factory=list)
    """Inputs on which the reference was cut off before it had had the problem's time limit."""
    proofs: list[Failure] = field(default_factory=list)
    """The failures that self-checks have shown, while the search goes on for a wrong answer."""
    self_checked: Counter[str] = field(default_factory=Counter)
    """The number of inputs that went through each self-check."""
    remarks: dict[tuple[str, int], Diagnosis] = field(default_factory=dict)
    """The undefined behaviour that is no verdict, by its file and line."""
    crashes_the_reference: bytes = b""
    """A valid input that is not large, and on which the reference has failed."""
    slowest: TestResult | None = None
    too_many: TestResult | None = None
    """A failure on more mazes than the problem allows in one input, which does not count."""
    seconds: float = 0
    is_complete: bool = True
    is_out_of_time: bool = False
    """True if the search's time is up by the worker's clock, which leaves out its waits."""

    def add_sizes(
        self, space: InputSpace | None, made: Generated, text: bytes, is_compared: bool
    ) -> None:
        """Record the sizes of an input that a solution has run on. `text` is its valid form."""
        if space:
            sizes = space.sizes_of(text) if made.sizes is None else made.sizes
            self.sizes.add_input(sizes, is_compared)
            self.sizes.is_near_the_limit |= space.is_near_the_size_limit(text)
