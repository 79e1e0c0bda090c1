"""The maze as a `Problem`."""

from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from generators.families import FAMILIES
from harness.errors import UnusableError
from harness.execution.compile.sources import Source, own_source
from harness.execution.executors import LAUNCHES, Executor
from harness.execution.run.limits import Limits
from harness.files import MIB
from harness.inputs.parts import Pieces, Reference, whole
from harness.judging.runners import BatchRunner
from harness.judging.test_cases import TestCase
from harness.problems.explanations import Explainer
from harness.problems.loaders.needs import Needs
from harness.problems.location import Location
from harness.problems.maze import coverage, figures, hints, shrinking, suite
from harness.problems.maze.batches import MazeBatch
from harness.problems.maze.generator import MazeGenerator
from harness.problems.maze.outputs import MazeChecker
from harness.problems.maze.text import input_text, read_mazes, trusted_mazes
from harness.problems.problem import PackageStatement, Problem
from harness.problems.settings import Settings
from harness.problems.solutions import FOLDER_RULES, SOLUTIONS, solutions_in

# Answers are short, so even a slow printer that never stops meets the output limit in time.
_LIMITS = Limits(cpu_seconds=1, memory_bytes=128 * MIB, output_bytes=MIB // 4)
_EXPORTED = Path(__file__).with_name("exported")


@dataclass(frozen=True)
class MazeValidator:
    @property
    def sources(self) -> list[Source]:
        return [own_source(_EXPORTED / "validate_input.py")]

    def read(
        self,
        file: BinaryIO,
        name: str,
        strict: bool = False,
        max_units: int = 0,
        executor: Executor = LAUNCHES,
    ) -> Pieces:
        mazes = read_mazes(file, name, strict=strict)
        while some := list(islice(mazes, max_units or None)):
            yield input_text(some), len(some)


@dataclass(frozen=True)
class MazeReference(Reference):
    @property
    def sources(self) -> list[Source]:
        return list(map(own_source, sorted(SOLUTIONS.glob("accepted/*.*"))))

    def answer(self, text: bytes) -> bytes:
        return suite.answered_by_reference(trusted_mazes(text)).answer

    def answered(
        self, text: bytes, seconds: float | None = None, executor: Executor = LAUNCHES
    ) -> MazeBatch:
        return MazeBatch.of(trusted_mazes(text)).spot_checked()

    def stored(self, text: bytes, answer: bytes, name: str, answer_name: str) -> TestCase:
        case = whole(load_maze(Needs(())).read(name, text))
        if not (check := MazeChecker()(case, answer)).accepted:
            raise UnusableError(f"{answer_name} contradicts the reference. {check.message}")
        return case


def load(location: Location, settings: Settings, needs: Needs) -> Problem:
    if location.name and "samples" in needs.required:  # With -p maze, `test` runs the suite.
        needs = needs.also("tests")
    if (family := (settings.family or "mixed").lower()) not in FAMILIES:
        raise UnusableError(f"--family is one of {', '.join(FAMILIES)}, and not {settings.family}")
    generator = MazeGenerator(settings.size, family, settings.count or 1)
    return load_maze(needs, generator)


def load_maze(needs: Needs, generator: MazeGenerator | None = None) -> Problem:
    problem = Problem(
        _LIMITS,
        BatchRunner(MazeChecker()),
        reference=MazeReference(),
        validator=MazeValidator(),
        generator=generator or MazeGenerator(),
        shrinkers=(shrinking.through_mazes,),
        explainer=Explainer(figures.explain, hints.hint, coverage.gaps, coverage.family_samples),
        unit="maze",
        max_units=suite.MAZES_PER_FILE,
    )
    if "tests" in needs:  # Answers that are to be written out come from networkx.
        answer = suite.answered_by_reference if "statement" in needs else suite.screened
        problem = replace(problem, tests=suite.built_in_suite(answer=answer))
    if "solutions" in needs:  # A test set has done its job if a mistake fails in any way.
        wrong = (each for each in solutions_in(SOLUTIONS)[0] if not each.is_accepted)
        solutions = tuple(replace(each, rules=(FOLDER_RULES["rejected"],)) for each in wrong)
        problem = replace(problem, solutions=solutions)
    if "statement" in needs:
        statement = PackageStatement(
            "Children of the Candy Corn",
            (_EXPORTED / "problem.en.tex").read_text(),
            "ACM South Central USA 2006",
            own_source(_EXPORTED / "validate_answer.py"),
            is_pass_fail=True,
        )
        problem = replace(problem, statement=statement)
    return problem
