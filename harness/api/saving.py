"""Saving a counterexample, where a failure to do so must not hide the result."""

from dataclasses import dataclass
from pathlib import Path

from harness.api.problems import ChosenProblem
from harness.errors import UnusableError
from harness.judging.test_cases import TestCase
from harness.problems.saved import save_case


@dataclass(frozen=True)
class CounterexampleSaver:
    folder: Path
    problem: ChosenProblem

    def save(self, name: str, case: TestCase) -> Path | None:
        try:
            return save_case(self.folder, name, case, self.problem.location)
        except (UnusableError, OSError) as error:
            self.problem.listener.note(f"The counterexample was not saved: {error}")
            return None
