"""Loading a problem's reference. The functions differ in how far they look for one."""

from dataclasses import replace

from harness.inputs.parts import Reference
from harness.inputs.references import NoReference, ProgramReference
from harness.judging.tools import Tool
from harness.problems.loaders.files import ProblemFiles
from harness.problems.loaders.programs import reference_of
from harness.problems.problem import Problem
from harness.problems.settings import NamedProgram


def typed_reference(files: ProblemFiles) -> Reference | None:
    """The reference on the command line, for a command that usually needs none."""
    if _has_no_answers(files):
        return NoReference()
    if (program := files.settings.reference) and program.was_typed:
        return _finished(files, _of_a_program(files, program))
    return _finished(files, files.own.built_in.reference)


def any_reference(files: ProblemFiles) -> Reference | None:
    """The reference that the user gives, or else the format's own."""
    return _finished(files, _named_or_own(files, is_required=False))


def reference_or_solution(files: ProblemFiles, is_required: bool = True) -> Reference | None:
    """The reference that the user gives, or the format's own, or else an accepted solution.

    If it `is_required`, two files that could each be the reference are refused.
    """
    reference, options = _named_or_own(files, is_required), files.builds.for_the_reference
    if not reference and (source := files.own.model_solution(options)):
        source = replace(source, own=source.own or bool(files.settings.site_packages))
        reference = ProgramReference(Tool("reference", source, options))
    return _finished(files, reference)


def required_reference(files: ProblemFiles) -> Reference:
    """The result of `reference_or_solution`. Raises MissingPartError if there is none."""
    if not (reference := reference_or_solution(files)):
        raise files.missing("reference")
    return reference


def within_reference_limit(files: ProblemFiles, problem: Problem) -> Problem:
    """The problem under --reference-limit, if that is set and there is a reference to limit."""
    if not (files.settings.reference_limit and problem.jury.has_answers):
        return problem
    from harness.problems.loaders.spec import with_reference_limit  # Slow to import.

    return with_reference_limit(problem, files.settings.reference_limit)


def _has_no_answers(files: ProblemFiles) -> bool:
    return bool(files.settings.no_reference) or files.needs_no_answers


def _named_or_own(files: ProblemFiles, is_required: bool) -> Reference | None:
    if files.jury_file and not files.jury_file.functions:
        files.note(
            f"Passed over {files.jury_file.path.name}. It must define solve, valid or check, and "
            "read no input itself: a function is given the values."
        )
    if _has_no_answers(files):
        return NoReference()
    program = files.program("reference", is_required)
    return _of_a_program(files, program) if program else files.own.reference


def _of_a_program(files: ProblemFiles, program: NamedProgram) -> ProgramReference:
    options = replace(files.builds.for_the_reference, keeps_streams=True)
    return reference_of(program, options, files.own.judging.submission_rules)


def _finished(files: ProblemFiles, reference: Reference | None) -> Reference | None:
    """The reference with the data files that it may open.

    An interactive problem that has no reference gets NoReference.
    """
    if isinstance(reference, ProgramReference):
        return replace(reference, data_files=files.data_files)
    return reference or (NoReference() if files.is_interactive else None)
