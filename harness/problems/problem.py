"""Any problem, given a reference solution."""

from contextlib import suppress
from dataclasses import dataclass

from harness.errors import UnusableError
from harness.execution.run.limits import Limits
from harness.inputs.draw_shrinking import DrawShrinker
from harness.inputs.generator import Generator
from harness.inputs.parts import Recipe, Single, Trial
from harness.judging.tools import Tool, ToolError
from harness.judging.verdicts import Check, TestCase
from harness.problems.explanations import explain_as_text
from harness.problems.test_files import input_text
from harness.shrinking.candidates import Candidates
from harness.shrinking.text_passes import shrink_text

_VALID = (0, 42)
_MORE_SEEDS = 600


@dataclass(frozen=True)
class ProgramsProblem:
    reference: Tool
    check: Check
    limits: Limits
    generator: Generator | None = None
    validator: Tool | None = None

    unit = "input"
    most_per_input = 1
    explain = staticmethod(explain_as_text)

    def read(self, name: str, data: bytes) -> Single:
        text = input_text(name, data)
        if not text.strip():
            raise UnusableError(f"{name} is empty")
        if b"\0" in text:
            raise UnusableError(f"{name} is not plain text; save it as UTF-8 or ASCII")
        if self.validator and (run := self.validator.run(text)).status not in _VALID:
            said = (run.stderr or run.stdout)[-1000:].decode(errors="replace").strip()
            raise UnusableError(f"{name}: {self.validator} rejects it. {said}".strip())
        return Single(TestCase(text, self.reference.output(text)))

    def shrink(self, trial: Trial) -> None:
        candidates = Candidates(trial, lambda text: self.read("a candidate", text).case)
        if self.generator and trial.recipe and trial.recipe.drawn:
            shrinker = DrawShrinker(self.generator, trial.recipe, candidates)
            if shrinker.can_replay():
                trial.method = "shrunk through the generator's random draws"
                shrinker.shrink()
                return
        trial.method = "not shrunk, for want of a --validator or a --generator"
        if self.validator:  # First, as a small failure spares running most generated inputs.
            trial.method = "shrunk by editing the text, with the validator's consent"
            shrink_text(candidates)
        if self.generator:
            self._try_more_seeds(self.generator, candidates)

    def hint(self, trial: Trial) -> None:
        return None

    def _try_more_seeds(self, generator: Generator, candidates: Candidates) -> None:
        trial, before = candidates.trial, candidates.best
        if not self.validator:
            trial.method = "the smallest failure of many generated; a --validator would shrink it"
        for seed in range(1, _MORE_SEEDS + 1):
            with suppress(ToolError):
                candidates.improves(generator.generate(Recipe(seed)).text)
        if self.validator and candidates.best != before:
            trial.method = f"the smallest failure of many generated, then {trial.method}"
            shrink_text(candidates)
