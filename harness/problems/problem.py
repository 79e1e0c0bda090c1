"""The one record that describes a problem. A workflow asks it for the parts that it needs."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from harness.execution.compile.sources import Source
from harness.execution.run.limits import Limits
from harness.files import MIB
from harness.inputs import parts
from harness.inputs.parts import Batch, Generated, InvalidInputError, whole
from harness.inputs.programs import ProgramValidator
from harness.judging.runners import BatchRunner, Runner
from harness.judging.test_cases import TestCase, TestGroup
from harness.judging.tools import ToolError
from harness.problems.explanations import Explainer
from harness.problems.solutions import KnownSolution
from harness.shrinking.state import Shrinker


@dataclass(frozen=True)
class Statement:
    """What an exported package says about the problem."""

    title: str
    latex: str
    origin: str | None = None
    answer_validator: Source | None = None


@dataclass(frozen=True)
class Problem:
    limits: Limits = Limits(cpu_seconds=2, memory_bytes=256 * MIB)
    runner: Runner = BatchRunner()
    tests: TestGroup | None = None
    reference: parts.Reference | None = None
    validator: parts.Validator | None = None
    generator: parts.Generator | None = None
    shrinkers: tuple[Shrinker, ...] = ()
    solutions: tuple[KnownSolution, ...] = ()
    explainer: Explainer = Explainer()
    statement: Statement | None = None
    unit: str = "input"
    """What an input holds, for counting."""
    max_units: int = 1
    """How many units a judge's file may hold. A failure on more does not count."""
    notes: tuple[str, ...] = ()
    """What was found, and what was passed over."""

    def valid_text(self, name: str, data: bytes) -> bytes:
        """An input in its exact form. Raises InvalidInputError."""
        [(text, _)] = (self.validator or ProgramValidator()).read(io.BytesIO(data), name)
        return text

    def read(self, name: str, data: bytes) -> Batch:
        assert self.reference
        return self.reference.answered(self.valid_text(name, data))

    def answered(self, made: Batch | Generated) -> Batch:
        if not isinstance(made, Generated):
            return made
        try:
            return self.read("its output", made.text)
        except InvalidInputError as error:
            what = f"With the seed {made.recipe.seed}, {self.generator} printed an invalid input."
            raise ToolError(f"{what}\n{error}", made.text) from error

    def generated_cases(self, seed: int) -> Iterator[TestCase]:
        """Without end."""
        assert self.generator
        for number in self.generator.schedule():
            yield from map(whole, map(self.answered, self.generator.chunk(seed, number)))

    def generated_tests(self, seed: int) -> TestGroup:
        assert self.generator
        return self.generator.suite(seed, lambda made: whole(self.answered(made)))

    def probed(self, cases: Iterable[TestCase]) -> "Problem":
        """With a checker that has been shown to work on these cases, and only the note on that."""
        runner, note = self.runner.probed(cases)
        return replace(self, runner=runner, notes=(note,) if note else ())

    def with_notes(self, *notes: str) -> "Problem":
        return replace(self, notes=(*self.notes, *notes))
