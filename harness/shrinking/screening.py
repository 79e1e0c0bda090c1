"""Trying many shrinking candidates in one run, where an input is a sequence of mazes or
the like.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice
from typing import Generic, TypeVar

from harness.judging.test_cases import TestCase
from harness.judging.verdicts import TestResult, Verdict
from harness.shrinking.loop import halvings
from harness.shrinking.state import ShrinkState

T = TypeVar("T")
Numbered = tuple[int, tuple[T, ...]]
"""A shrinking candidate's position, and the mazes of its input."""

_MAX_SIZE, _MAX_FALSE_ALARMS = 60_000, 24


@dataclass
class Screening(Generic[T]):
    """A shrinking search that packs many candidates into one input. The winner must fail alone."""

    state: ShrinkState
    packed: Callable[[Sequence[T]], TestCase]
    size: Callable[[T], int]
    wrong_units: Callable[[TestResult], list[int] | None]
    """A function that gives the positions of the mazes with wrong answers, or None if it cannot
    tell.
    """
    shares: bool = True
    false_alarms: int = 0
    """The number of candidates in the last search that failed among others but not alone."""

    def without_units(self, units: tuple[T, ...]) -> tuple[T, ...]:
        def keeps(fewer: tuple[T, ...]) -> bool:
            nonlocal units
            if kept := 0 < len(fewer) < len(units) and self.state.keep(self._run(fewer)):
                units = fewer
            return kept

        for first in (self._wrong(self.state.best) or [])[:1]:
            any(keeps(units[start : first + 1]) for start in (first, max(first - 1, 0), 0))
        for count in halvings((len(units) + 1) // 2):
            for start in reversed(range(0, len(units), count)):
                keeps(units[:start] + units[start + count :])
        return units

    def share_only_if_it_fails_between(self, unit: T, other: T) -> None:
        """Check that a failing maze also fails between two others, and if not, turn packing off."""
        result = self._run([other, unit, other])
        is_same = result.verdict is self.state.best.verdict
        self.shares = is_same and 1 in (self._wrong(result) or [1])

    def first_failing(self, candidates: Iterable[Numbered[T]], at_first: int) -> Numbered[T] | None:
        self.false_alarms = 0
        for chunk in self._chunks(iter(candidates), at_first):
            if (found := self._search(chunk)) or self.false_alarms > _MAX_FALSE_ALARMS:
                return found
        return None

    def _run(self, units: Sequence[T]) -> TestResult:
        return self.state.run(self.packed(units))

    def _wrong(self, result: TestResult) -> list[int] | None:
        return self.wrong_units(result) if result.verdict is Verdict.WA else None

    def _search(self, chunk: list[Numbered[T]], suspected: bool = False) -> Numbered[T] | None:
        if self.false_alarms > _MAX_FALSE_ALARMS:
            return None
        result = self._run([unit for _, units in chunk for unit in units])
        if len(chunk) == 1:
            self.false_alarms += suspected and not result.failed
            return chunk[0] if self.state.keep(result) else None
        if not result.failed or (result.verdict is Verdict.WA is not self.state.best.verdict):
            return None  # It ran to the end, so none of these fails in the same way.
        if (wrong := self._wrong(result)) is None:
            half = len(chunk) // 2
            return self._search(chunk[:half]) or self._search(chunk[half:], suspected=True)
        places, stops = set(wrong), accumulate(len(units) for _, units in chunk)
        for numbered, stop in zip(chunk, stops, strict=True):
            suspect = places.intersection(range(stop - len(numbered[1]), stop))
            if suspect and self._search([numbered], suspected=True):
                return numbered
        return None

    def _chunks(self, candidates: Iterator[Numbered[T]], most: int) -> Iterator[list[Numbered[T]]]:
        while True:
            chunk, size = [], 0
            for numbered in islice(candidates, most if self.shares else 1):
                chunk.append(numbered)
                if (size := size + sum(map(self.size, numbered[1]))) > _MAX_SIZE:
                    break
            if not chunk:
                return
            yield chunk
            most = min(4 * most, _MAX_SIZE)
