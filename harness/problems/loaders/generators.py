"""The generator that the settings name: a program, the spec's own, or several together."""

import re
from collections.abc import Sequence
from dataclasses import replace

from harness.errors import UnusableError
from harness.inputs.mixture import Ingredient, Mixture
from harness.problems.loaders.needs import Needs
from harness.problems.loaders.programs import generator_of
from harness.problems.problem import Problem
from harness.problems.settings import NamedProgram, Settings


def with_the_only_program(problem: Problem, settings: Settings, needs: Needs) -> Problem:
    """The problem with its generator program, if it has exactly one and nothing beside it."""
    if "generator" not in needs or not (program := settings.only_generator):
        return problem
    generator = generator_of(program, needs.for_tools)
    return replace(problem, generator=generator).with_tools(generator.tool)


def with_several_generators(problem: Problem, settings: Settings, needs: Needs) -> Problem:
    """The problem with all the generators that the settings name. Its spec must be loaded."""
    if "generator" not in needs or not settings.generator or settings.only_generator:
        return problem
    programs = [generator_of(each, needs.for_tools) for each in settings.generator_programs]
    names = _group_names(settings.generator_programs)
    ingredients = [Ingredient([e], False, name) for e, name in zip(programs, names, strict=True)]
    if len(programs) < len(settings.generator):
        if not problem.bounded_generator:
            raise UnusableError("--generator spec needs a spec: write input.spec, or give --spec")
        if not programs:
            return problem
        of_subtasks = [(each.generator, each.name) for each in problem.subtasks if each.generator]
        for generator, name in of_subtasks or [(problem.bounded_generator, "spec")]:
            ingredients.append(Ingredient([generator], False, name))
    mixed = replace(problem, generator=Mixture(tuple(ingredients)))
    return mixed.with_tools(*(each.tool for each in programs))


def _group_names(programs: Sequence[NamedProgram]) -> list[str]:
    """A folder name for each program's tests. One that is used again gets a number."""
    stems = [re.sub(r"[^\w-]", "_", each.path.stem) for each in programs]
    return [
        f"{stem}_{stems[: place + 1].count(stem)}" if stems.count(stem) > 1 else stem
        for place, stem in enumerate(stems)
    ]
