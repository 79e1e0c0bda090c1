"""The maze problem, with all that a package needs."""

from pathlib import Path

from harness.execution.compile.sources import own_source
from harness.problems.loaders.icpc.writing import Publication
from harness.problems.maze.problem import MazeProblem
from harness.problems.maze.suite import answered_by_reference, built_in_suite
from harness.problems.solutions import shipped_solutions

_FILES = Path(__file__).with_name("exported")


def publication() -> Publication:
    return Publication(
        name="Children of the Candy Corn",
        source="ACM South Central USA 2006",
        statement=(_FILES / "problem.en.tex").read_bytes(),
        limits=MazeProblem().limits,
        suite=built_in_suite(answer=answered_by_reference),
        input_validator=own_source(_FILES / "validate_input.py"),
        answer_validator=own_source(_FILES / "validate_answer.py"),
        examples=shipped_solutions(),
    )
