"""Trying inputs for the shrinkers: each at most once, and kept only if it is simpler."""

from collections.abc import Callable, Iterable

from harness.errors import UnusableError
from harness.inputs.parts import Trial
from harness.judging.tools import ToolError
from harness.judging.verdicts import TestCase
from harness.problems.test_files import input_text


def complexity(text: bytes) -> tuple[int, int, bytes]:
    """The one order that says which input is simpler: tokens, then bytes, then text."""
    return len(text.split()), len(text), text


class Candidates:
    def __init__(self, trial: Trial, answered: Callable[[bytes], TestCase]) -> None:
        self.trial = trial
        self._answered = answered
        self._failing = {hash(self.best): True}

    @property
    def best(self) -> bytes:
        return self.trial.best.case.input

    def fails(self, text: bytes) -> bool:
        """Whether it fails in the same way. If it is also the simplest so far, it is kept."""
        self.trial.check_budget()
        if hash(text) not in self._failing:
            self._failing[hash(text)] = self._run(text)
        return self._failing[hash(text)]

    def improves(self, text: bytes, *, or_ties: bool = False) -> bool:
        """Whether it fails and is simpler or, if ties count, has no more tokens."""
        self.trial.check_budget()
        new, old = complexity(input_text("a candidate", text)), complexity(self.best)
        return (new < old or (or_ties and new[0] == old[0])) and self.fails(text)

    def first_improving(self, texts: Iterable[bytes]) -> int | None:
        return next((place for place, text in enumerate(texts) if self.improves(text)), None)

    def _run(self, text: bytes) -> bool:
        try:
            result = self.trial.run(self._answered(text))
        except (UnusableError, ToolError):
            return False  # It is invalid, or has no answer, and so proves nothing.
        if complexity(result.case.input) < complexity(self.best):
            return self.trial.keep(result)
        return result.verdict is self.trial.best.verdict
