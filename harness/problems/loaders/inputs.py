"""Loading a problem's `Inputs`: its validator, its spec and its generators.

A draft from the statement is the spec only where nothing else supplies what the command wants.
"""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from harness.inputs.parts import InvalidInputError
from harness.inputs.validators import FunctionValidator, UsersValidator
from harness.problems.loaders.files import ProblemFiles
from harness.problems.loaders.generators import with_generators
from harness.problems.loaders.programs import tool_of
from harness.problems.loaders.statement import statement_in_package
from harness.problems.parts.inputs import Inputs
from harness.problems.settings import SPEC_GENERATOR, NamedProgram

if TYPE_CHECKING:
    from harness.statements.statement import Statement

NamedInput = tuple[str, bytes]
"""An input, after the name by which a message is to call it."""


def validation(files: ProblemFiles, known: Iterable[NamedInput] = ()) -> Inputs:
    """The parts that check an input. A draft that rejects one of the `known` inputs is not used."""
    inputs = _with_declared(files, files.own.inputs)
    if _may_use_a_draft(files, wants_one=not inputs.validator):
        return _with_draft(files, inputs, files.statement, known)
    return inputs


def with_any_generator(files: ProblemFiles, known: Iterable[NamedInput] = ()) -> Inputs:
    """The parts that check an input, and a generator if the problem has one."""
    programs = files.generators(is_required=False)
    inputs = _with_declared(files, files.own.inputs)
    if _may_use_a_draft(files, wants_one=_wants_a_specs_generator(inputs, programs)):
        inputs = _with_draft(files, inputs, files.statement, known)
    return with_generators(inputs, programs, files.builds.for_tools)


def with_a_generator(files: ProblemFiles) -> Inputs:
    """The parts that check an input, and a generator. Raises MissingPartError if there is none."""
    programs = files.generators(is_required=True)
    inputs = _for_new_inputs(files, files.own.inputs, programs, known=())
    if not inputs.generator:
        raise files.missing("generator")
    return inputs


def with_every_source(files: ProblemFiles, known: Iterable[NamedInput]) -> Inputs:
    """All that helps to make new tests, a package's subtasks and generator calls included."""
    own = files.own.inputs if files.settings.tests else files.own.inputs_with_origins
    return _for_new_inputs(files, own, files.generators(is_required=False), known)


def users_validator(files: ProblemFiles) -> UsersValidator | None:
    """The validator that the settings, a file's name or jury.py gives, in place of the format's."""
    if not (program := files.validator):
        return None
    kind = FunctionValidator if program.function else UsersValidator
    tool = tool_of("validator", program, files.builds.for_tools)
    return kind(tool, is_a_filter=bool(files.spec_path))


def _for_new_inputs(
    files: ProblemFiles,
    own: Inputs,
    programs: tuple[NamedProgram, ...],
    known: Iterable[NamedInput],
) -> Inputs:
    """The parts that check and generate inputs, for a command that must make new ones.

    A package that needs a spec for that gets the draft from its own statement.
    """
    inputs = _with_declared(files, own)
    if _may_use_a_draft(files, wants_one=_wants_a_specs_generator(inputs, programs)):
        statement = files.statement
        if files.format.is_package and not statement:
            statement = statement_in_package(files.location, files.own.stored_tests)
        inputs = _with_draft(files, inputs, statement, known)
    return with_generators(inputs, programs, files.builds.for_tools)


def _with_declared(files: ProblemFiles, inputs: Inputs) -> Inputs:
    """A format's own inputs under the user's validator and spec."""
    if validator := users_validator(files):
        inputs = replace(
            inputs,
            validator=validator,
            validator_tools=(validator.tool,),
            unrun_validators=(),
            subtasks=(),
        )
    if not files.spec_path:
        return inputs
    from harness.problems.loaders.spec import with_spec_file  # Slow to import.

    inputs = with_spec_file(inputs, files.spec_path, files.format.is_package)
    return replace(inputs, assumptions=()) if isinstance(validator, FunctionValidator) else inputs


def _wants_a_specs_generator(inputs: Inputs, programs: tuple[NamedProgram, ...]) -> bool:
    return not inputs.generator and (not programs or SPEC_GENERATOR in programs)


def _may_use_a_draft(files: ProblemFiles, wants_one: bool) -> bool:
    if files.spec_path:
        return False
    if files.validator and files.validator.function:  # It adds to a spec, and cannot stand alone.
        return True
    return wants_one and not files.is_interactive


def _with_draft(
    files: ProblemFiles, inputs: Inputs, statement: "Statement | None", known: Iterable[NamedInput]
) -> Inputs:
    """The inputs with the statement's draft as their spec, unless it rejects a known input."""
    if not statement:
        return inputs
    from harness.problems.loaders.spec import with_spec
    from harness.spec.validator import SpecValidator

    draft = statement.draft
    files.used["statement"] = name = Path(statement.name).name
    if draft.failure:
        instead = " Its spec is learnt from its samples alone." if draft.text else ""
        files.note(f"The constraints in {name} are not used: {draft.failure}.{instead}")
    if not draft.text:
        return inputs
    validator = SpecValidator(f"the draft from {name}", draft.text)
    try:
        for own_name, data in known:
            validator.parsed(data, own_name, is_compact=True)
    except InvalidInputError as error:
        files.note(f"The constraints in {name} are not used, since {error}.")
        return inputs
    drafted = with_spec(inputs, replace(validator, program=inputs.validator))
    # A validator program has the last word on what the draft could not state.
    return replace(drafted, assumptions=()) if inputs.validator else drafted
