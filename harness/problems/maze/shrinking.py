"""The search for a simpler failure: fewer mazes first, then simpler ones."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import product, takewhile

from generators.maze import MIN_SIDE, Maze
from generators.sequences import small_pairs
from generators.tiny import TINY_AREA, every_maze, tiny_mazes
from harness.inputs.parts import Trial
from harness.judging.verdicts import Verdict
from harness.problems.maze import passes
from harness.problems.maze.outputs import Output
from harness.problems.maze.rules import first_violation
from harness.problems.maze.text import trusted_mazes
from harness.shrinking.loop import exhaust, halvings
from harness.shrinking.screening import Candidate, Screening

_TINY_AT_FIRST = 64
_MOST_TO_RESHAPE = 4
"""A failure that needs more mazes than this is about their number, not about their shapes."""


def complexity(mazes: Candidate) -> tuple[int, int, list[tuple[int, int, int, str]]]:
    """The one order that says which input is simpler."""
    return len(mazes), sum(maze.area for maze in mazes), [maze.complexity() for maze in mazes]


class Shrinker:
    def __init__(self, trial: Trial) -> None:
        self._trial, self._shares = trial, True
        self._mazes: Candidate = tuple(trusted_mazes(trial.best.case.input))

    def shrink(self) -> None:
        self._drop_mazes()
        if len(self._mazes) > _MOST_TO_RESHAPE:
            self._try([(next(tiny_mazes()),) * len(self._mazes)])
            return
        if len(self._mazes) > 1:
            self._try(_tiny_pairs())
        self._shares = self._fails_among_others()
        if self._try_every_tiny_maze():
            self._trial.method = "the smallest possible"
            return
        if len(self._mazes) == 1:
            self._try(_changing_one(passes.regular_shapes, self._mazes))
        each = [partial(_changing_one, simplify) for simplify in passes.PASSES]
        exhaust([_cutting_all, *each, _flipping_all], lambda: self._mazes, self._try)

    def _drop_mazes(self) -> None:
        failure, screening = self._trial.best, Screening(self._trial)

        def keeps(mazes: Candidate) -> bool:
            fewer = 0 < len(mazes) < len(self._mazes)
            if kept := fewer and self._trial.keep(screening.run(mazes)):
                self._mazes = mazes
            return kept

        if failure.verdict is Verdict.WA:
            for first in Output(failure.case, failure.run.stdout).wrong_mazes()[:1]:
                mazes = self._mazes
                any(keeps(mazes[start : first + 1]) for start in (first, max(first - 1, 0), 0))
        for chunk in halvings((len(self._mazes) + 1) // 2):
            for start in reversed(range(0, len(self._mazes), chunk)):
                keeps(self._mazes[:start] + self._mazes[start + chunk :])

    def _fails_among_others(self) -> bool:
        """A mistake that shows only in a file's first or last maze is missed in a shared launch."""
        failure, around = self._trial.best, (next(tiny_mazes()),)
        if len(self._mazes) > 1:
            return True
        result = Screening(self._trial).run(around + self._mazes + around)
        wrong = Output(result.case, result.run.stdout).wrong_mazes()
        return result.verdict is failure.verdict and (failure.verdict != "WA" or 1 in wrong)

    def _try_every_tiny_maze(self) -> bool:
        """Whether that leaves one maze, and no simpler one fails in the same way."""
        bound, screening = complexity(self._mazes), Screening(self._trial, shares=self._shares)
        simpler = takewhile(lambda one: complexity(one) < bound, zip(tiny_mazes()))
        # Wrong answers point at their mazes. A crash or a hang among many must be bisected.
        at_once = _TINY_AT_FIRST if self._trial.best.verdict is Verdict.WA else 1
        if found := screening.first_failing(enumerate(simpler), at_once):
            self._mazes = found[1]
        is_tiny = len(self._mazes) == 1 and self._mazes[0].area <= TINY_AREA
        return is_tiny and not screening.false_alarms

    def _try(self, candidates: Iterable[Candidate]) -> int | None:
        """Keep the first candidate that is simpler, valid and failing, and give its position."""
        bound = complexity(self._mazes)
        usable = (
            (position, mazes)
            for position, mazes in enumerate(candidates)
            if complexity(mazes) < bound and not any(map(first_violation, mazes))
        )
        if found := Screening(self._trial, shares=self._shares).first_failing(usable):
            position, self._mazes = found
            return position
        return None


def _changing_one(simplify: passes.Pass, mazes: Candidate) -> Iterator[Candidate]:
    for index, maze in enumerate(mazes):
        for simpler in simplify(maze):
            yield (*mazes[:index], simpler, *mazes[index + 1 :])


def _cutting_all(mazes: Candidate) -> Iterator[Candidate]:
    """The same band from every maze, which keeps old cells where they lie beside new ones."""
    for turn in ((lambda maze: maze), Maze.transposed) if len(mazes) > 1 else ():
        turned = list(map(turn, mazes))
        height = min(maze.height for maze in turned)
        for band in halvings(height - MIN_SIDE):
            for first in range(1, height - band):
                cuts = [passes.cut_rows(maze, first, first + band) for maze in turned]
                yield from (tuple(map(turn, cut)) for cut in zip(*cuts, strict=False))


def _flipping_all(mazes: Candidate) -> Iterator[Candidate]:
    images = zip(*(maze.images() for maze in mazes), strict=True)
    return iter(sorted(images, key=complexity))


def _tiny_pairs() -> list[Candidate]:
    smallest = every_maze((3, 3))
    return sorted({*product(smallest, smallest), *small_pairs()}, key=complexity)
