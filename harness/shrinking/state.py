"""The state of shrinking: the best failure, the budget, and the inputs already tried."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from harness.errors import UnusableError
from harness.execution.executors import ALONE, LAUNCHES, Executor
from harness.execution.run import clock
from harness.files import input_text
from harness.judging.judge import Judge
from harness.judging.test_cases import TestCase
from harness.judging.tools import ToolError
from harness.judging.verdicts import TestResult, Verdict

# In multiples of the time limit. A hang shows under a short limit. What is merely slow must be
# shrunk under a long one, with a margin, so that the result fails every time.
SHORT, _LONG = 0.2, 1.25
_CONFIRM_WHEN_SMALLER_BY, _LARGE_BYTES = 8, 5000

Draws = dict[str, list[int]]
"""A generator's random choices, with a list (a track) for each call site that makes them."""
Shrinker = Callable[["ShrinkState"], Iterator[str]]
"""A function that looks for simpler failures. It yields its method's name, unless it does not
apply.
"""


@dataclass(frozen=True)
class Recipe:
    """The seed and the draws from which a generator makes one input."""

    seed: int
    drawn: bool = False
    """True if candycorn supplies the generator's random choices. Otherwise only the seed counts."""
    max_draw: int = 0
    """An upper bound on fresh draws, which keeps the input small. 0 means no bound."""
    narrowed: int = 0
    """The number of first draws to which `max_draw` applies. 0 means all of them."""
    draws: Draws = field(default_factory=dict)
    """The draws to replay. Any further ones are random."""


def complexity(text: bytes) -> tuple[int, int, bytes]:
    """The sort key that says which text is simpler: fewer tokens, fewer bytes, then the text."""
    return len(text.split()), len(text), text


class ShrinkState:
    """The smallest failure found so far. `run` raises OutOfTime once the budget is spent."""

    def __init__(
        self,
        judge: Judge,
        failure: TestResult,
        answered: Callable[[bytes, Executor], TestCase],
        recipe: Recipe | None = None,
        seconds: float = math.inf,
        executor: Executor = LAUNCHES,
    ) -> None:
        self.executor = executor
        self.first = self.best = self.confirmed = failure
        """The original failure. `best` is the smallest so far, and `confirmed` the smallest
        confirmed.
        """
        self.recipe = recipe
        """The seed and draws that generated the failure, before it was edited."""
        self._judge, self._answered, self.deadline = judge, answered, clock.now() + seconds
        self.seconds = seconds
        self._failing = {hash(self.text): True}
        self._assumes_a_hang = failure.verdict is Verdict.TLE
        # Enough to fail in, and little enough that a candidate which hangs costs little.
        needed = 0 if self._assumes_a_hang else 4 * failure.run.cpu_seconds / judge.cpu_limit
        self._time_factor = min(1, max(SHORT, needed))

    @property
    def text(self) -> bytes:
        return self.best.case.input

    @property
    def is_merely_slow(self) -> bool:
        """True for a time-out that has been seen not to be a hang, so that only large inputs can
        fail.
        """
        return self.best.verdict is Verdict.TLE and not self._assumes_a_hang

    @contextmanager
    def in_launches(self) -> Iterator[None]:
        """A context in which every candidate runs in a new process, and none in a fork server."""
        before, self.executor = self.executor, LAUNCHES
        try:
            yield
        finally:
            self.executor = before

    def check_budget(self) -> None:
        if clock.now() > self.deadline:
            raise clock.OutOfTime

    def run(self, case: TestCase) -> TestResult:
        self.check_budget()
        return self._judge.once(case, self._time_factor, self.executor)

    def keep(self, result: TestResult) -> bool:
        """Make this result the best if it has the same verdict, and return True if it does."""
        if result.verdict is not self.best.verdict:
            return False
        if result.self_check and not self.best.self_check:  # It would be the weaker proof.
            return False
        size, confirmed_size = len(result.case.input), len(self.confirmed.case.input)
        # If the last candidate is not confirmed, shrinking falls back to one of these.
        is_unsure = self._assumes_a_hang or (
            self.executor.screens and confirmed_size > _LARGE_BYTES
        )
        if is_unsure and size * _CONFIRM_WHEN_SMALLER_BY <= confirmed_size:
            return self._keep_if_confirmed(result.case)
        if result.verdict is not Verdict.TLE and not self.executor.screens:
            self.confirmed = result
        self.best = result
        return True

    def improves(self, text: bytes, *, or_ties: bool = False) -> bool:
        """True if the input fails in the same way and is simpler or, with `or_ties`, has as many
        tokens.
        """
        self.check_budget()
        new, old = complexity(input_text("a candidate", text)), complexity(self.text)
        if or_ties and new[0] == old[0]:
            return self.fails(text)
        return new < old and self.fails(text) and complexity(self.text) < old

    def fails(self, text: bytes) -> bool:
        """True if the input is valid and fails in the same way. The simplest such input is kept."""
        self.check_budget()
        if hash(text) not in self._failing:
            self._failing[hash(text)] = self._try(text)
        return self._failing[hash(text)]

    def settle(self) -> bool:
        """Repeat the best failure in a new process. If it passes, go back to the last confirmed
        one.
        """
        if self.best is self.confirmed or self._keep_if_confirmed(self.best.case):
            return True
        self.best, self._failing = self.confirmed, {}
        return False

    def _try(self, text: bytes) -> bool:
        try:
            result = self.run(self._answered(text, self.executor))
        except (UnusableError, ToolError):
            return False  # It is invalid, or has no answer, and so proves nothing.
        if complexity(result.case.input) < complexity(self.text):
            return self.keep(result)
        return result.verdict is self.best.verdict

    def _keep_if_confirmed(self, case: TestCase) -> bool:
        is_slow = self.best.verdict is Verdict.TLE
        try:
            case = replace(self._answered(case.input, LAUNCHES), name=case.name)
            full = self._judge.once(case, executor=ALONE if is_slow else LAUNCHES)
        except (UnusableError, ToolError):
            return False
        if full.verdict is not self.best.verdict:
            self._assumes_a_hang, self._time_factor = False, _LONG if is_slow else self._time_factor
            return False
        self.best = self.confirmed = full
        return True
