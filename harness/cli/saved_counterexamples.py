"""Saving a counterexample, and writing the command that repeats it."""

import os
import shlex
from dataclasses import dataclass
from pathlib import Path

from harness.cli.chosen_problem import ChosenProblem
from harness.cli.console import note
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
            note(f"The counterexample was not saved: {error}")
            return None

    def command(self, solution: Path, saved: Path, needs_a_reference: bool) -> str:
        words = list(self.problem.arguments)
        if not needs_a_reference and "--no-reference" not in words:  # It could give no answer.
            if "--reference" in words:
                place = words.index("--reference")
                del words[place : place + 2]
            words.append("--no-reference")
        paths = [
            os.path.join(".", p) if str(p).startswith("-") else str(p) for p in (solution, saved)
        ]
        return shlex.join(["candycorn", "diff", *paths, *words])
