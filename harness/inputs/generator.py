"""A user's generator: a program that prints an input for a seed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, islice
from typing import NamedTuple

from harness.execution.executors import LAUNCHES, Executor
from harness.execution.run import clock
from harness.execution.run.runs import Run
from harness.inputs import native_generators
from harness.inputs.draw_mutation import mutated_draws
from harness.inputs.generator_budget import GeneratorBudget
from harness.inputs.parts import Answering, Generated, Generator, distinct_tests
from harness.inputs.python_generators import run_hosted
from harness.inputs.requests import Request, Strategy
from harness.judging.test_cases import TestGroup
from harness.judging.tools import Tool, ToolError, TooSlowError
from harness.shrinking.state import Recipe

_FIRST_MAX_DRAWS = (2, 3, 4, 5, 6, 7, 9, 14, 5, 22, 4, 10, 50, 3, 6, 4, 8, 5)
_LATER_MAX_DRAWS = (10, 20, 5, 50, 14, 30, 7, 100)
"""The bounds on narrowed draws, round by round. The narrowest soon give nothing but repeats."""
_LEAST_SECONDS, _LEAST_GUIDED_SECONDS, _MOST_GUIDED_SECONDS = 0.1, 0.02, 3
_TRIES_PER_GROUP, _SECONDS_TO_TRY_THE_SEED = 150, 1
_REMARK = re.compile(rb"(?i)[^\n]{0,80}\b(?:done|generated|wrote|written|saved)\b[^\n]{0,80}")


@dataclass(frozen=True)
class ProgramGenerator(Generator):
    tool: Tool
    arguments: tuple[str, ...] = ()
    takes_a_seed: bool = True
    """False if the arguments are complete, so that only its random draws can vary."""

    def __str__(self) -> str:
        return str(self.tool)

    @cached_property
    def with_draws(self) -> Tool | None:
        """The generator built so that its random draws can be narrowed, recorded and replayed, or
        None.
        """
        if self.tool.source.language.dialect == "c":
            with suppress(ToolError):
                tool = native_generators.instrumented(self.tool)
                return tool if tool.program else None
        return self.tool if self._is_python else None

    def notes(self) -> list[str]:
        notes = (self.with_draws or self.tool).notes()
        if not self.with_draws and self.tool.source.language.dialect == "c":
            notes.append(f"The draws of {self} could not be supplied, so its plain build is used.")
        return notes

    @property
    def strategies(self) -> tuple[Strategy, ...]:
        plain = Strategy.SMALL, Strategy.VARIED
        return (*plain, Strategy.MUTATED) if self.with_draws else plain

    def weight_of(self, strategy: Strategy) -> float:
        """A strategy's share of rounds. Narrow draws soon repeat, and recording for a mutation is
        slow.
        """
        return {Strategy.SMALL: 0.6, Strategy.MUTATED: 0.08}.get(strategy, 1)

    def run(
        self,
        recipe: Recipe,
        executor: Executor = LAUNCHES,
        *,
        record: bool = False,
        reduced: bool = True,
        seconds: float | None = None,
    ) -> Generated:
        """Run the program once. Raises ToolError."""
        seconds = seconds or (
            _MOST_GUIDED_SECONDS if recipe.max_draw else self.tool.limits.cpu_seconds
        )
        arguments = self._arguments_for(recipe.seed)
        if self._is_python:
            run, log = run_hosted(self.tool, recipe, arguments, record, seconds)
        else:
            tool = self.with_draws if recipe.drawn and self.with_draws else self.tool
            stdin = b"" if tool is self.tool else native_generators.recipe_text(recipe, record)
            run = tool.with_time_limit(seconds).run(stdin, arguments, b" ", executor, files={})
            draws = run.files.get(native_generators.DRAWS_FILE, b"")
            log = native_generators.recorded(draws, reduced=reduced) if draws else []
        if run.status:
            error = self.tool.with_time_limit(seconds).failure(run)
            raise type(error)(f"With the arguments {' '.join(arguments)}, {error}")
        made = replace(recipe, draws={place: [] for place, _ in log}) if record else recipe
        for place, value in log:
            made.draws[place].append(value)
        return Generated(self._text(run, recipe), made, tuple(place for place, _ in log))

    def input(self, seed: int) -> list[bytes]:
        """The generator's own output for the seed. If it ignores seeds, we supply its draws."""
        return [self.run(Recipe(seed, not self._follows_seed(seed, drawn=False))).text]

    def generate(self, request: Request) -> Iterator[Generated | None]:
        """One round of inputs from the program.

        Under SMALL, all of its random draws are kept small. Under VARIED, the first few are, or
        none.
        """
        bounds = _FIRST_MAX_DRAWS if request.number < len(_FIRST_MAX_DRAWS) else _LATER_MAX_DRAWS
        max_draw = bounds[request.number % len(bounds)]
        recipes = []
        for index in request.indices:
            seed = request.seed + 2 * index
            if request.strategy is Strategy.SMALL:
                recipes.append(Recipe(seed, True, max_draw))
            elif index % 3 == 2:
                # A generator draws its sizes first, so this gives a few large values.
                recipes.append(Recipe(seed + 1, True, max_draw, narrowed=1 + index // 3 % 3))
            else:
                recipes.append(Recipe(seed + 1, True))
        if (tool := self.with_draws) and not self._is_python:
            orders = [
                (native_generators.recipe_text(each, False), (*self._arguments_for(each.seed),))
                for each in recipes
            ]
            request.executor.run_ahead(tool.program, tool.limits, orders)
        return (self._drawn(each, request.executor) for each in recipes)

    def mutate(self, parent: Generated, request: Request) -> Generated | None:
        recipe: Recipe | None = parent.recipe if parent.recipe.drawn else None
        if recipe and not recipe.draws:
            recorded = self._guided(recipe, request.executor, record=True)
            recipe = recorded.recipe if recorded else None
        if not (recipe and recipe.draws):
            return None
        changed = replace(recipe, draws=mutated_draws(recipe.draws, request.rng))
        return self._guided(changed, request.executor, record=True)

    def is_repeatable(self, seed: int) -> bool | None:
        with clock.deadline(clock.now() + _SECONDS_TO_TRY_THE_SEED):
            return self._follows_seed(seed, drawn=bool(self.with_draws))
        return None

    def suite(self, seed: int, answered: Answering) -> TestGroup:
        seeds = range(seed, seed + _TRIES_PER_GROUP)
        small = (self._small_test(n, 2 + (n - seed) // 2) for n in seeds if self.with_draws)
        random = (self.run(Recipe(n, bool(self.with_draws))) for n in seeds)
        return distinct_tests({"small": small, "random": random}, answered)

    @property
    def _is_python(self) -> bool:
        return self.tool.source.language.dialect == "python"

    def _arguments_for(self, seed: int) -> list[str]:
        arguments = [word.replace("{seed}", str(seed)) for word in self.arguments]
        if self.takes_a_seed and not any("{seed}" in word for word in self.arguments):
            arguments.append(str(seed))
        return arguments

    def _follows_seed(self, seed: int, drawn: bool) -> bool:
        """True if the seed alone decides the output. Other seeds run in between, to
        unmask a clock.
        """
        texts = (self.run(Recipe(each, drawn)).text for each in count(seed))
        first = next(texts)
        differs = any(text != first for text in islice(texts, 8))
        return differs and self.run(Recipe(seed, drawn)).text == first

    def _small_test(self, seed: int, max_draw: int) -> Generated:
        with suppress(ToolError):
            return self.run(Recipe(seed, True, max_draw, seed % 2 * 2))
        return self.run(Recipe(seed, True))

    def _drawn(self, wanted: Recipe, executor: Executor) -> Generated | None:
        """The input for a recipe, or for its bare seed if narrow draws fail. None if cut off."""
        if wanted.max_draw and self.with_draws and (made := self._guided(wanted, executor)):
            return made
        recipe, budget = Recipe(wanted.seed, bool(self.with_draws)), self._budget
        try:
            return self._timed(recipe, budget, executor, record=False)
        except TooSlowError:
            if budget.is_exhausted:
                raise
            return None
        except ToolError:
            return self.run(recipe)  # A fault counts only in a launch.

    def _guided(self, recipe: Recipe, executor: Executor, record: bool = False) -> Generated | None:
        """Run the generator with narrowed or replayed draws. None if it fails, as such draws are
        rare.
        """
        with suppress(ToolError):
            return self._timed(recipe, self._guided_budget, executor, record)
        return None

    def _timed(
        self, recipe: Recipe, budget: GeneratorBudget, executor: Executor, record: bool
    ) -> Generated:
        began, seconds = clock.now(), budget.seconds
        try:
            made = self.run(recipe, executor, record=record, seconds=seconds)
        except TooSlowError:
            budget.note_a_cut_off(seconds)
            raise
        budget.note_an_end(clock.now() - began)
        return made

    @cached_property
    def _budget(self) -> GeneratorBudget:
        return GeneratorBudget(_LEAST_SECONDS, self.tool.limits.cpu_seconds)

    @cached_property
    def _guided_budget(self) -> GeneratorBudget:
        return GeneratorBudget(_LEAST_GUIDED_SECONDS, _MOST_GUIDED_SECONDS)

    def _text(self, run: Run, recipe: Recipe) -> bytes:
        """The input that a run made: its standard output, or else the one file that it wrote."""
        written = [name for name, data in run.files.items() if data.strip() and name[0] != "."]
        inputs = [name for name in written if "in" in name.lower()] or written
        printed = run.stdout.strip()
        if len(inputs) == 1 and (not printed or _REMARK.fullmatch(printed)):
            return run.files[inputs[0]]
        if printed:
            return run.stdout
        what = (
            f"wrote {' and '.join(inputs[:2])}, where one input is needed"
            if inputs
            else "printed nothing"
        )
        raise ToolError(f"With the seed {recipe.seed}, {self} {what}.")


class GeneratorCall(NamedTuple):
    """One of a package's generators, with the arguments that make a test of some group."""

    group: str
    """The last part of the test group's name. Empty if the group is not known."""
    generator: ProgramGenerator
