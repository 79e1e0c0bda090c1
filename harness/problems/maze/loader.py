"""The parts of the built-in problem, the maze."""

from dataclasses import dataclass, replace
from functools import cached_property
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
from harness.judging.test_cases import TestCase, TestGroup
from harness.problems.explanations import Explainer
from harness.problems.loaders.own_parts import BuiltIn, OwnParts
from harness.problems.maze import coverage, figures, hints, shrinking, suite
from harness.problems.maze.batches import MazeBatch
from harness.problems.maze.generator import MazeGenerator
from harness.problems.maze.outputs import MazeChecker
from harness.problems.maze.text import input_text, read_mazes, trusted_mazes
from harness.problems.parts.inputs import Inputs
from harness.problems.parts.judging import Judging
from harness.problems.parts.jury import JuryPrograms
from harness.problems.parts.package_statement import PackageStatement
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
        valid_text = Inputs(MazeValidator()).valid_text(name, text)
        case = whole(self.answered(valid_text))
        if not (check := MazeChecker()(case, answer)).accepted:
            raise UnusableError(f"{answer_name} contradicts the reference. {check.message}")
        return case


class Parts(OwnParts):
    """The maze's parts, all of which come with candycorn."""

    @property
    def judging(self) -> Judging:
        return Judging(_LIMITS, BatchRunner(MazeChecker()))

    @cached_property
    def built_in(self) -> BuiltIn:
        settings = self.settings
        if (family := (settings.family or "mixed").lower()) not in FAMILIES:
            raise UnusableError(
                f"--family is one of {', '.join(FAMILIES)}, and not {settings.family}"
            )
        inputs = Inputs(
            validator=MazeValidator(),
            generator=MazeGenerator(settings.size, family, settings.count or 1),
            shrinkers=(shrinking.through_mazes,),
            explainer=Explainer(
                figures.explain, hints.hint, coverage.gaps, coverage.family_samples
            ),
            unit="maze",
            max_units=suite.MAZES_PER_FILE,
        )
        return BuiltIn(inputs, MazeReference())

    @cached_property
    def known_solutions(self) -> JuryPrograms:
        """The programs with known mistakes. Each of them may fail in any way."""
        wrong = (each for each in solutions_in(SOLUTIONS)[0] if not each.is_accepted)
        rules = (FOLDER_RULES["rejected"],)
        return JuryPrograms(solutions=tuple(replace(each, rules=rules) for each in wrong))

    @property
    def accepted_solutions(self) -> JuryPrograms:
        return JuryPrograms()

    @cached_property
    def test_set(self) -> TestGroup:
        return suite.built_in_suite(answer=suite.screened)

    @cached_property
    def test_set_to_export(self) -> TestGroup:
        """The suite with every answer from networkx, since it is to be written out."""
        return suite.built_in_suite(answer=suite.answered_by_reference)

    @cached_property
    def statement(self) -> PackageStatement:
        return PackageStatement(
            "Children of the Candy Corn",
            (_EXPORTED / "problem.en.tex").read_text(),
            "ACM South Central USA 2006",
            own_source(_EXPORTED / "validate_answer.py"),
            is_pass_fail=True,
        )
