"""The parts of a problem that `gen`, `validate` and `solve` load. They judge no solution."""

from harness.problems.loaders import inputs, references
from harness.problems.loaders.files import ProblemFiles
from harness.problems.parts.jury import JuryPrograms
from harness.problems.problem import Problem


def to_generate(files: ProblemFiles) -> Problem:
    return Problem(inputs=inputs.with_a_generator(files))


def to_validate(files: ProblemFiles) -> Problem:
    if program := inputs.users_validator(files):
        program.demand_strictness()
    if not (validation := inputs.validation(files)).validator:
        raise files.missing("validator")
    return Problem(inputs=validation)


def to_solve(files: ProblemFiles) -> Problem:
    validation = inputs.validation(files)
    return Problem(inputs=validation, jury=JuryPrograms(references.required_reference(files)))
