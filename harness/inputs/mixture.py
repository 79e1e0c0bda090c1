"""Several generators as one, all under one validator."""

import io
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from harness.errors import UnusableError
from harness.execution.executors import Executor
from harness.execution.run import clock
from harness.inputs.parts import (
    Answering,
    Generated,
    Generator,
    InvalidInputError,
    Validator,
)
from harness.inputs.requests import Request, Strategy
from harness.judging.test_cases import TestGroup
from harness.judging.tools import ToolError

_MOST_INVALID_IN_A_ROUND, _MOST_FRUITLESS_ROUNDS = 4, 2
_SHARE_FOR_HANGS = 0.1
"""The share of the time that may go to waiting for one generator, if others could use it."""


class Ingredient(NamedTuple):
    generators: Sequence[Generator]
    """Generators that share one turn, as the calls of a package's generators do."""
    may_fail: bool = True
    """False for the user's own generator, whose faults are errors."""
    name: str = ""
    """The name of the test group that a suite takes from this ingredient."""


class _Design(NamedTuple):
    generator: Generator
    design: object


@dataclass(frozen=True)
class Mixture(Generator):
    """A generator whose ingredients take turns. One that gives nothing valid soon loses its turn,
    and one that hangs sits out until the others have had their time.

    An ingredient that validates its own inputs must do so by the mixture's validator. With no
    validator, inputs are passed on as they are.
    """

    ingredients: tuple[Ingredient, ...]
    validator: Validator | None = None
    mutates_any_input = True
    _fruitless: Counter[tuple[int, Strategy]] = field(default_factory=Counter, compare=False)
    """Rounds in a row with no valid input, by the id of the generator and the strategy."""
    _resumes_at: dict[int, float] = field(default_factory=lambda: defaultdict(float), compare=False)
    """The time from which a generator that was cut off takes turns again, by its id."""

    @property
    def strategies(self) -> set[Strategy]:
        return {strategy for each in self._generators for strategy in each.strategies}

    @property
    def has_huge_inputs(self) -> bool:
        return any(each.has_huge_inputs for each in self._generators)

    def __str__(self) -> str:
        return " or ".join(dict.fromkeys(map(str, self._generators)))

    def input(self, seed: int) -> Iterable[bytes]:
        return self._generators[seed % len(self._generators)].input(seed)

    def suite(self, seed: int, answered: Answering) -> TestGroup:
        """A group for each ingredient, with the tests of its own suite that no earlier one has."""
        groups, seen = [], set[bytes]()
        for (generator, *_), _, name in self.ingredients:
            new = [
                case for case in generator.suite(seed, answered).cases() if case.input not in seen
            ]
            seen.update(case.input for case in new)
            cases = tuple(
                replace(each, name=f"{name}/{each.name.replace('/', '-')}") for each in new
            )
            groups += [TestGroup(name, cases)] if cases else []
        return TestGroup("", tuple(groups))

    def notes(self) -> list[str]:
        return [note for each in self._generators for note in each.notes()]

    def is_repeatable(self, seed: int) -> bool | None:
        return self._generators[seed % len(self._generators)].is_repeatable(seed)

    def inputs_toward_bound(self, name: str, request: Request) -> Iterator[Generated]:
        return (made for e in self._generators for made in e.inputs_toward_bound(name, request))

    def enlarged(self, examples: Sequence[bytes], request: Request) -> Iterator[Generated]:
        return (made for each in self._generators for made in each.enlarged(examples, request))

    def generate(self, request: Request) -> Iterator[Generated | None]:
        strategy = request.strategy
        able = [
            Ingredient(willing, may_fail)
            for every, may_fail, _ in self.ingredients
            if (willing := [each for each in every if self._may_try(each, strategy)])
        ]
        if not able:
            return
        number, turn = divmod(request.number, len(able))
        generators, may_fail, _ = able[turn]
        generator = request.rng.choice(generators)
        self._fruitless[id(generator), strategy] += 1
        try:
            for made in self._valid_inputs(generator, replace(request, number=number)):
                if made:
                    self._fruitless[id(generator), strategy] = 0
                yield made
        except (ToolError, UnusableError):
            if not may_fail:
                raise
            self._fruitless.update({(id(generator), each): 1 for each in Strategy})

    def mutate(self, parent: Generated, request: Request) -> Generated | None:
        if isinstance(own := parent.design, _Design):
            generator, parent = own.generator, replace(parent, design=own.design)
        else:
            able = (each for each in self._generators if request.strategy in each.strategies)
            if not (mutators := [each for each in able if each.mutates_any_input]):
                return None
            generator = request.rng.choice(mutators)
        with suppress(ToolError):  # A validator may crash on what it rejects.
            child = generator.mutate(parent, request)
            return child and self._validated(generator, child, request.executor)
        return None

    @property
    def _generators(self) -> list[Generator]:
        return [each for ingredient in self.ingredients for each in ingredient.generators]

    def _may_try(self, generator: Generator, strategy: Strategy) -> bool:
        is_fruitless = self._fruitless[id(generator), strategy] >= _MOST_FRUITLESS_ROUNDS
        sits_out = bool(self._generators[1:]) and clock.now() < self._resumes_at[id(generator)]
        return strategy in generator.strategies and not (is_fruitless or sits_out)

    def _valid_inputs(self, generator: Generator, request: Request) -> Iterator[Generated | None]:
        """One round of a generator's valid inputs. It ends with None if a run is cut off."""
        invalid, asked = 0, clock.now()
        for made in generator.generate(request):
            if not isinstance(made, Generated):
                waited = clock.now() - asked
                self._resumes_at[id(generator)] = clock.now() + waited / _SHARE_FOR_HANGS
                self._fruitless[id(generator), request.strategy] = 0
                yield None
                return
            if valid := self._validated(generator, made, request.executor):
                invalid = 0
                yield valid
            elif (invalid := invalid + 1) == _MOST_INVALID_IN_A_ROUND:
                return
            asked = clock.now()

    def _validated(
        self, source: Generator, made: Generated, executor: Executor
    ) -> Generated | None:
        design = _Design(source, made.design) if made.design else None
        if made.is_valid or not self.validator:
            return replace(made, design=design)
        try:
            [(text, _)] = self.validator.read(io.BytesIO(made.text), "it", executor=executor)
        except (InvalidInputError, ToolError):
            return None
        return replace(made, text=text, is_valid=True, design=design)
