"""Test cases, and the groups that they are scored in."""

import hashlib
import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

_SAMPLE_FOLDER = re.compile(r"(?i)(?:sample|example)s?")
_SAMPLE_FILE = re.compile(r"(?i)(?:sample|example)[-_. ]?(?:in(?:put)?[-_. ]?)?\d*")
_SECRET_WORD = re.compile(r"(?i)secret|hidden|private")


def has_a_secret_name(name: str) -> bool:
    return _SECRET_WORD.search(name) is not None


def is_sample_folder(name: str) -> bool:
    return _SAMPLE_FOLDER.fullmatch(name) is not None


@dataclass(frozen=True)
class TestCase:
    """An input, with its spacing as a judge would have it, and a right answer."""

    input: bytes
    answer: bytes
    count: int = 1
    """The number of mazes in the input. It is 1 for any other problem."""
    name: str = ""
    checker_arguments: tuple[str, ...] | None = None
    """The checker's arguments for this test. None gives its usual ones."""
    has_answer: bool = True
    checker: str = ""
    """The name of the package's output validator for this test. Empty uses them all."""
    arguments: tuple[str, ...] = ()
    """The solution's command-line arguments."""
    files: tuple[tuple[str, bytes], ...] = ()
    """The names and contents of files that the solution finds in its folder."""
    points: float | None = None
    """The points for this test. None gives what its group gives for each."""
    is_answered_by_reference: bool = False
    """True if the answer is what a reference printed, and no person has put it in a test."""
    is_in_secret_folder: bool = False
    """True if a folder above the test, which is no part of `name`, has a secret name."""
    is_only_for_limits: bool = False
    """True if the reference is too slow for this input, so it shows only time, memory and crashes.
    """
    hint: str = ""
    """The teacher's message for a student who fails this test, secret or not."""
    hash_seed: int = 0
    """The PYTHONHASHSEED for a Python solution, which decides the order of a set of strings."""

    is_self_checked: bool = False
    """True if a solution that passes is also put through its judge's self-checks."""

    @classmethod
    def for_limits(cls, text: bytes) -> "TestCase":
        return cls(text, b"", has_answer=False, is_only_for_limits=True)

    @property
    def is_given(self) -> bool:
        """True for one of the problem's own tests, whose input is valid whatever a spec assumes."""
        return bool(self.name) and not self.is_answered_by_reference

    @property
    def is_sample(self) -> bool:
        """True for a test in a folder such as sample/, or with a name such as sample-1."""
        *folders, file = self.name.split("/")
        is_named = any(map(is_sample_folder, folders)) or _SAMPLE_FILE.fullmatch(file)
        return bool(is_named) and not self.is_secret

    @property
    def is_secret(self) -> bool:
        return has_a_secret_name(self.name) or self.is_in_secret_folder


class Score(NamedTuple):
    verdict: str
    points: float


@dataclass(frozen=True)
class GroupScoring:
    """How a group's score comes from those of its test cases and subgroups."""

    aggregation: Literal["sum", "avg", "min", "max", "pass-fail"] = "sum"
    verdicts: Literal["worst_error", "first_error", "always_accept"] = "worst_error"
    accept_if_any_accepted: bool = False
    ignore_sample: bool = False
    breaks: bool = False
    """True if nothing in the group counts after its first rejection."""
    accept_score: float = 1
    reject_score: float = 0
    range: tuple[float, float] = (-math.inf, math.inf)
    requires: tuple[str, ...] = ()
    """The names of the groups that must pass in full for this group to score."""
    grader: Callable[[Sequence[Score]], Score] | None = None
    """The package's own grader, which replaces `aggregation`."""
    minimises: bool = False


@dataclass(frozen=True)
class TestGroup:
    name: str
    children: "tuple[TestCase | TestGroup, ...]"
    weight: float = 1
    """This group's share of the score, beside the other groups of its parent."""

    scoring: GroupScoring | None = None
    """The package's rules for points. Weights then serve only where points have no maximum."""
    is_container: bool = False
    """True if a report shows this group's subgroups in its place."""

    @property
    def groups(self) -> "list[TestGroup]":
        """The test groups that a report shows."""
        found = []
        for child in (each for each in self.children if isinstance(each, TestGroup)):
            if not child.is_container:
                found.append(child)
                continue
            if own := tuple(each for each in child.children if isinstance(each, TestCase)):
                found.append(replace(child, children=own))
            found += child.groups
        return found

    @property
    def is_settled_by_a_failure(self) -> bool:
        """True if, after one failure, the group's later test cases cannot change its score."""
        if not (rule := self.scoring):
            return True
        is_flat = all(isinstance(child, TestCase) for child in self.children)
        needs_all = rule.aggregation in ("min", "pass-fail") and not rule.accept_if_any_accepted
        return is_flat and (rule.breaks or (needs_all and not rule.grader))

    def walk(self) -> "Iterator[TestGroup]":
        yield self
        for child in self.children:
            yield from child.walk() if isinstance(child, TestGroup) else ()

    def cases(self) -> Iterator[TestCase]:
        for child in self.children:
            yield from child.cases() if isinstance(child, TestGroup) else [child]

    def distinct_cases(self) -> list[TestCase]:
        """The test cases, with one that several subtasks share counted once."""
        return list({case.name: case for case in self.cases()}.values())

    def with_cases(self, changed: "Callable[[TestCase], TestCase | None]") -> "TestGroup":
        """This test set with each case changed. None drops a case, and a group left empty goes."""
        children = (
            child.with_cases(changed) if isinstance(child, TestGroup) else changed(child)
            for child in self.children
        )
        kept = (
            each
            for each in children
            if isinstance(each, TestCase) or (isinstance(each, TestGroup) and each.children)
        )
        return replace(self, children=tuple(kept))

    def samples(self) -> list[TestCase]:
        """The sample tests or, if there are none, the smallest test."""
        samples = [case for case in self.cases() if case.is_sample]
        return samples or [min(self.cases(), key=lambda case: len(case.input))]

    def digest(self) -> str:
        """A hash of the tests, their names and their scoring rules. It leaves out the weights."""
        tree = [(g.name, g.scoring, sorted(each.name for each in g.children)) for g in self.walk()]
        digest = hashlib.sha256(repr(sorted(tree, key=lambda group: group[0])).encode())
        for case in self.cases():
            digest.update(repr(replace(case, input=b"%d" % len(case.input), answer=b"")).encode())
            digest.update(case.input + case.answer)
        return digest.hexdigest()
