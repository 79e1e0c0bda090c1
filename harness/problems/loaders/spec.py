"""What an input spec gives a problem's `Inputs`, and the rules that limit the reference."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from harness.errors import UnusableError
from harness.inputs.limited import LimitedGenerator
from harness.inputs.mixture import Mixture
from harness.inputs.parts import Generator
from harness.problems.parts.inputs import Inputs
from harness.problems.problem import Problem
from harness.problems.subtasks import Subtask
from harness.spec.generator import SpecGenerator
from harness.spec.model import SpecError
from harness.spec.shrinking import parts_of, through_spec
from harness.spec.space import SpecSpace
from harness.spec.validator import SpecValidator


def with_spec_file(inputs: Inputs, path: Path, has_test_groups: bool) -> Inputs:
    validator = SpecValidator.load(path, inputs.validator)
    if validator.of_subtasks and has_test_groups:
        raise UnusableError(
            f"{validator.name} has subtasks, but this problem brings its own test groups. "
            "Remove the subtasks."
        )
    return with_spec(inputs, validator)


def with_spec(inputs: Inputs, validator: SpecValidator) -> Inputs:
    """The inputs with a spec as their validator, their generator and their shrinker."""
    return replace(
        inputs,
        validator=validator,
        generator=SpecGenerator(validator),
        bounded_generator=SpecGenerator(validator),
        space=SpecSpace(validator),
        subtasks=tuple(_subtasks(inputs, validator)),
        assumptions=validator.spec.assumptions,
        shrinkers=(partial(through_spec, validator),),
        parts_of=partial(parts_of, validator),
        explainer=replace(inputs.explainer, gaps=validator.gaps),
    )


def with_reference_limit(problem: Problem, rules: str) -> Problem:
    """The problem with a reference that is given only the inputs that meet these rules."""
    inputs = problem.inputs
    if not isinstance(inputs.validator, SpecValidator):
        raise UnusableError(
            "--reference-limit uses the names in a spec, and the problem has none. Write an "
            "input.spec; `candycorn learn` drafts one from the statement or the tests."
        )

    def within(validator: SpecValidator, where: str = "") -> SpecValidator:
        narrowed = validator.with_rules(rules)
        try:
            assert narrowed.bounds
        except SpecError as error:
            raise UnusableError(f"--reference-limit{where}: {error}") from error
        return narrowed

    def limited(generator: Generator, where: str = "") -> Generator:
        if isinstance(generator, Mixture):
            mixed = (
                each._replace(generators=list(map(limited, each.generators)))
                for each in generator.ingredients
            )
            return replace(generator, ingredients=tuple(mixed))
        if isinstance(generator, SpecGenerator):
            return LimitedGenerator(SpecGenerator(within(generator.validator, where)), generator)
        return generator

    def limited_subtask(subtask: Subtask) -> Subtask:
        where = f", in the subtask {subtask.name}"
        return replace(subtask, generator=subtask.generator and limited(subtask.generator, where))

    jury = replace(problem.jury, reference_limit=SpecSpace(within(inputs.validator)))
    inputs = replace(
        inputs,
        subtasks=tuple(map(limited_subtask, inputs.subtasks)),
        generator=inputs.generator and limited(inputs.generator),
        bounded_generator=inputs.bounded_generator and limited(inputs.bounded_generator),
    )
    return replace(problem, inputs=inputs, jury=jury)


def _subtasks(inputs: Inputs, validator: SpecValidator) -> Iterator[Subtask]:
    """The spec's own subtasks, or else the package's, each with a generator from the spec."""
    for (name, points, _), own in validator.of_subtasks.items():
        yield Subtask(name, own, SpecGenerator(own), points, subtasks_of=validator.subtasks_of)
    for subtask in inputs.subtasks:
        own = replace(validator, program=subtask.validator, is_narrowed=True)
        filtered = replace(subtask, validator=own, generator=SpecGenerator(own))
        yield filtered if subtask.validator else subtask
