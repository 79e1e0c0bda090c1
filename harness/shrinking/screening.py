"""Finding the first of many candidates that fails, in few launches."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, islice

from generators.maze import Maze
from harness.inputs.parts import Trial, whole
from harness.judging.verdicts import TestResult, Verdict
from harness.problems.maze.batches import MazeBatch
from harness.problems.maze.outputs import Output

Candidate = tuple[Maze, ...]
"""The mazes of one input."""
Numbered = tuple[int, Candidate]

_MOST_CELLS = 60_000
_MOST_FALSE_ALARMS = 24


class Screening:
    """Candidates share launches, which grow. The winner must fail in a launch of its own."""

    def __init__(self, trial: Trial, *, shares: bool = True) -> None:
        self._trial, self._shares = trial, shares
        self.false_alarms = 0
        """Candidates that failed among others but not alone, as leftover state makes them."""

    def first_failing(self, candidates: Iterable[Numbered], at_first: int = 1) -> Numbered | None:
        for chunk in _growing_chunks(iter(candidates), at_first, self._shares):
            if found := self._search(chunk):
                return found
            if self.false_alarms > _MOST_FALSE_ALARMS:
                break
        return None

    def run(self, mazes: Iterable[Maze]) -> TestResult:
        return self._trial.run(whole(MazeBatch.of(list(mazes))))

    def _search(self, chunk: list[Numbered], suspected: bool = False) -> Numbered | None:
        if self.false_alarms > _MOST_FALSE_ALARMS:
            return None
        result = self.run(maze for _, candidate in chunk for maze in candidate)
        if len(chunk) == 1:
            self.false_alarms += suspected and not result.failed
            return chunk[0] if self._trial.keep(result) else None
        if not result.failed:
            return None
        if result.verdict is Verdict.WA:
            if self._trial.best.verdict is not Verdict.WA:
                return None  # It ran to the end, so none of these crashes or hangs.
            output = Output(result.case, result.run.stdout)
            if output.is_complete():
                return self._first_of_suspects(chunk, output)
        half = len(chunk) // 2
        return self._search(chunk[:half]) or self._search(chunk[half:], suspected=True)

    def _first_of_suspects(self, chunk: list[Numbered], output: Output) -> Numbered | None:
        wrong = set(output.wrong_mazes())
        stops = accumulate(len(candidate) for _, candidate in chunk)
        for numbered, stop in zip(chunk, stops, strict=True):
            suspect = wrong.intersection(range(stop - len(numbered[1]), stop))
            if suspect and self._search([numbered], suspected=True):
                return numbered
        return None


def _growing_chunks(
    candidates: Iterator[Numbered], most: int, shares: bool
) -> Iterator[list[Numbered]]:
    while True:
        chunk, cells = [], 0
        for numbered in islice(candidates, most if shares else 1):
            chunk.append(numbered)
            cells += sum(maze.area for maze in numbered[1])
            if cells > _MOST_CELLS:
                break
        if not chunk:
            return
        yield chunk
        most = min(4 * most, _MOST_CELLS)
