"""The part of a problem that says which inputs are valid, where they come from, and how they
shrink.
"""

import io
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from harness.errors import UnusableError
from harness.execution.executors import LAUNCHES, Executor
from harness.inputs.generator import GeneratorCall, ProgramGenerator
from harness.inputs.mixture import Mixture
from harness.inputs.parts import Generated, Generator, InputSpace, InvalidInputError, Validator
from harness.inputs.validators import AnyText
from harness.judging.tools import Tool, ToolError
from harness.problems.explanations import Explainer
from harness.problems.solutions import Skipped
from harness.problems.subtasks import Subtask
from harness.shrinking.state import Shrinker


@dataclass(frozen=True)
class Inputs:
    validator: Validator | None = None
    space: InputSpace | None = None
    """The valid inputs, if a spec describes them."""
    assumptions: tuple[str, ...] = ()
    """Sentences that a valid input must meet, and that the validator does not check."""
    unrun_validators: tuple[Skipped, ...] = ()
    """A package's input validators that cannot be run here."""
    subtasks: tuple[Subtask, ...] = ()

    generator: Generator | None = None
    bounded_generator: Generator | None = None
    """The spec's generator, which knows the bounds even where a program makes the inputs."""
    generator_calls: tuple[GeneratorCall, ...] = ()
    """The calls of its own generators with which a package made its tests."""

    shrinkers: tuple[Shrinker, ...] = ()
    guesser: Shrinker | None = None
    """A shrinker whose inputs nothing validates, so that its result is only a guess."""
    parts_of: Callable[[bytes], Iterable[bytes]] | None = None
    """A function that cuts small valid inputs from one that is too large for the reference."""

    explainer: Explainer = Explainer()
    unit: str = "input"
    """The word by which inputs are counted in messages: "input" or "maze"."""
    max_units: int = 1
    """The most mazes that one input may hold; 1 for any other problem. A failure on more is void.
    """
    generator_tools: tuple[Tool, ...] = ()
    validator_tools: tuple[Tool, ...] = ()

    @property
    def has_subtasks_in_spec(self) -> bool:
        """True if a test's input, and not its folder, decides which subtasks it belongs to."""
        return any(each.points is not None for each in self.subtasks)

    @property
    def generates_by_subtask(self) -> bool:
        """True if each subtask's tests come from the spec, and not from a generator program."""
        has_programs = isinstance(self.generator, ProgramGenerator | Mixture)
        return self.has_subtasks_in_spec and not has_programs

    def valid_text(self, name: str, data: bytes, executor: Executor = LAUNCHES) -> bytes:
        """Validate an input, and return it with normal spacing. Raises InvalidInputError."""
        [(text, _)] = (self.validator or AnyText()).read(io.BytesIO(data), name, executor=executor)
        return text

    def validated(self, made: Generated, executor: Executor = LAUNCHES) -> bytes:
        """A generated input with normal spacing. Raises ToolError if it is invalid."""
        try:
            return (
                made.text if made.is_valid else self.valid_text("its output", made.text, executor)
            )
        except InvalidInputError as error:
            what = f"With the seed {made.recipe.seed}, {self.generator} printed an invalid input."
            raise ToolError(f"{what}\n{error}", made.text) from error

    def demand_no_assumptions(self) -> None:
        """Raise UnusableError if generated inputs may be invalid, and so cannot become tests."""
        if self.unrun_validators:
            name, reason = self.unrun_validators[0]
            raise UnusableError(
                f"No tests can be generated, since {name} cannot check them. {reason} "
                "Give --validator, with a program that checks the same."
            )
        if self.assumptions:
            sentences = "".join(f"\n  {each}" for each in self.assumptions)
            raise UnusableError(
                f"No tests can be generated, since nothing checks that an input meets:{sentences}\n"
                "Give --tests. Or, in input.spec, put a rule in the place of each assume line, or "
                "delete the line and check it in a --validator. `candycorn init` writes that file."
            )
