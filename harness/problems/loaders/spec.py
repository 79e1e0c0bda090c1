"""The parts that an input spec gives a problem."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from harness.errors import UnusableError
from harness.inputs.limited import LimitedGenerator
from harness.inputs.parts import Generator
from harness.problems.problem import Problem
from harness.problems.subtasks import Subtask
from harness.spec.generator import SpecGenerator
from harness.spec.model import SpecError
from harness.spec.shrinking import parts_of, through_spec
from harness.spec.space import SpecSpace
from harness.spec.validator import SpecValidator


def with_spec_file(problem: Problem, path: Path) -> Problem:
    return with_spec(problem, SpecValidator.load(path, problem.validator))


def with_spec(problem: Problem, validator: SpecValidator) -> Problem:
    """The problem with the spec as its validator, shrinker and, unless it has one, generator."""
    return replace(
        problem,
        validator=validator,
        generator=problem.generator or SpecGenerator(validator),
        bounded_generator=SpecGenerator(validator),
        space=SpecSpace(validator),
        subtasks=tuple(_subtasks(problem, validator)),
        assumptions=validator.spec.assumptions,
        shrinkers=(partial(through_spec, validator),),
        parts_of=partial(parts_of, validator),
        explainer=replace(problem.explainer, gaps=validator.gaps),
    )


def with_reference_limit(problem: Problem, rules: str) -> Problem:
    """The problem with a reference that is given only the inputs that meet these rules."""
    if not isinstance(problem.validator, SpecValidator):
        raise UnusableError(
            "--reference-limit uses the names in a spec, and the problem has none. Write an "
            "input.spec; `candycorn learn` drafts one from the statement or the tests."
        )

    def within(validator: SpecValidator, where: str = "") -> SpecValidator:
        limited = validator.with_rules(rules)
        try:
            assert limited.bounds
        except SpecError as error:
            raise UnusableError(f"--reference-limit{where}: {error}") from error
        return limited

    def limited(generator: Generator | None, where: str = "") -> Generator | None:
        if not isinstance(generator, SpecGenerator):
            return generator
        return LimitedGenerator(SpecGenerator(within(generator.validator, where)), generator)

    return replace(
        problem,
        reference_limit=SpecSpace(within(problem.validator)),
        generator=limited(problem.generator),
        bounded_generator=limited(problem.bounded_generator),
        subtasks=tuple(
            replace(each, generator=limited(each.generator, f", in the subtask {each.name}"))
            for each in problem.subtasks
        ),
    )


def _subtasks(problem: Problem, validator: SpecValidator) -> Iterator[Subtask]:
    """The spec's own subtasks, or else the package's, each with a generator from the spec."""
    if validator.of_subtasks and problem.tests:
        raise UnusableError(
            f"{validator.name} has subtasks, but this problem brings its own test groups. "
            "Remove the subtasks."
        )
    for (name, points, _), own in validator.of_subtasks.items():
        yield Subtask(name, own, SpecGenerator(own), points, subtasks_of=validator.subtasks_of)
    for subtask in problem.subtasks:
        own = replace(validator, program=subtask.validator, is_narrowed=True)
        filtered = replace(subtask, validator=own, generator=SpecGenerator(own))
        yield filtered if subtask.validator else subtask
