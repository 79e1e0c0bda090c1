"""The inputs of a problem whose interactor reads none, and draws its secret at random."""

from dataclasses import replace

from harness.execution.compile.sources import own_source
from harness.inputs.no_input import (
    NoInput,
    reads_no_input,
    through_interactors_draws,
    with_draws_supplied,
)
from harness.judging.interactive import InteractiveRunner
from harness.problems.loaders.files import ProblemFiles
from harness.problems.problem import Problem


def plays_without_input(files: ProblemFiles) -> bool:
    """True if the user's interactor reads no input, and no spec describes one."""
    interactor = files.interactor
    return bool(interactor and not files.spec_path and reads_no_input(own_source(interactor.path)))


def with_draws_as_input(files: ProblemFiles, problem: Problem) -> Problem:
    """The problem with the random draws of its interactor supplied, recorded and shrunk.

    A problem that has inputs of its own, or a checker after the interactor, is left as it is.
    """
    runner, inputs = problem.judging.runner, problem.inputs
    if not (files.interactor and isinstance(runner, InteractiveRunner)) or runner.checker:
        return problem
    has_own_inputs = inputs.generator and not isinstance(inputs.generator, NoInput)
    if has_own_inputs or inputs.space or not reads_no_input(runner.validator.tool.source):
        return problem
    if not (tool := with_draws_supplied(runner.validator.tool)):
        return problem
    interactor = replace(runner.validator, tool=tool)
    judging = replace(problem.judging, runner=InteractiveRunner(interactor, records_draws=True))
    generator = inputs.generator and NoInput(interactor)
    inputs = replace(inputs, generator=generator, shrinkers=(through_interactors_draws,))
    return replace(problem, judging=judging, inputs=inputs)
