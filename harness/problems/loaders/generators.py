"""The generator that the settings name: a program, the spec's own, or several together."""

import re
from collections.abc import Sequence
from dataclasses import replace

from harness.errors import UnusableError
from harness.execution.compile.programs import BuildOptions
from harness.inputs.mixture import Ingredient, Mixture
from harness.problems.loaders.programs import generator_of
from harness.problems.parts.inputs import Inputs
from harness.problems.settings import SPEC_GENERATOR, NamedProgram


def with_generators(inputs: Inputs, named: Sequence[NamedProgram], options: BuildOptions) -> Inputs:
    """The inputs with these generators in place of their own. A spec must be loaded by now."""
    programs = [each for each in named if each != SPEC_GENERATOR]
    takes_the_spec = len(programs) < len(named)
    if takes_the_spec and not inputs.bounded_generator:
        raise UnusableError("--generator spec needs a spec: write input.spec, or give --spec")
    if not programs:
        return inputs
    generators = [generator_of(each, options) for each in programs]
    inputs = replace(inputs, generator_tools=tuple(each.tool for each in generators))
    if len(named) == 1:
        return replace(inputs, generator=generators[0])
    names = _group_names(programs)
    ingredients = [Ingredient([e], False, name) for e, name in zip(generators, names, strict=True)]
    if takes_the_spec and inputs.bounded_generator:
        of_subtasks = [(each.generator, each.name) for each in inputs.subtasks if each.generator]
        for generator, name in of_subtasks or [(inputs.bounded_generator, "spec")]:
            ingredients.append(Ingredient([generator], False, name))
    return replace(inputs, generator=Mixture(tuple(ingredients)))


def _group_names(programs: Sequence[NamedProgram]) -> list[str]:
    """A folder name for each program's tests. One that is used again gets a number."""
    stems = [re.sub(r"[^\w-]", "_", each.path.stem) for each in programs]
    return [
        f"{stem}_{stems[: place + 1].count(stem)}" if stems.count(stem) > 1 else stem
        for place, stem in enumerate(stems)
    ]
