"""The part of a problem that holds its tests."""

from collections.abc import Iterator
from dataclasses import dataclass

from harness.judging.test_cases import TestCase, TestGroup


@dataclass(frozen=True)
class KnownTests:
    root: TestGroup | None = None
    """The group that holds all the others: the test set, or the samples of one solution."""
    given: tuple[TestCase, ...] = ()
    """The samples and other answered tests that lie apart from `root`, or in the statement."""
    saved: tuple[TestCase, ...] = ()
    """The counterexamples that were saved for the solution under test."""

    def cases(self) -> Iterator[TestCase]:
        """Each test case below `root`."""
        yield from self.root.cases() if self.root else ()
