"""Building a whole `Problem`: its format's parts, under the settings, with its checker probed."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from harness.errors import UnusableError
from harness.execution.compile.languages import language_named
from harness.execution.compile.sources import own_source
from harness.files import MIB
from harness.inputs.no_input import NoInput, reads_no_input
from harness.inputs.references import NoReference, ProgramReference
from harness.inputs.validators import (
    FunctionValidator,
    UsersValidator,
)
from harness.judging.test_cases import TestCase
from harness.judging.tools import Tool
from harness.problems.adding_tests import remove_unfinished_tests
from harness.problems.explanations import counted
from harness.problems.loaders import folder, formats
from harness.problems.loaders import statement as statements
from harness.problems.loaders.assignment import drivers_of, with_assignment
from harness.problems.loaders.cph import cph_problem
from harness.problems.loaders.functions import functions_in_use, notes_on_functions, with_functions
from harness.problems.loaders.generators import with_several_generators, with_the_only_program
from harness.problems.loaders.needs import Needs
from harness.problems.loaders.output_checks import with_checking, with_several_answers
from harness.problems.loaders.output_rules import with_output_rules
from harness.problems.loaders.programs import tool_of
from harness.problems.loaders.shrinkers import with_shrinkers
from harness.problems.loaders.stored import (
    has_stored_tests,
    with_stored_answers,
    with_stored_tests,
    with_tests_by_subtask,
)
from harness.problems.location import Location
from harness.problems.part_names import NAMES
from harness.problems.problem import Problem
from harness.problems.samples import given_tests
from harness.problems.saved import saved_counterexamples, with_saved
from harness.problems.settings import SPEC_GENERATOR, Settings, usable_limits
from harness.problems.test_files import DEFAULT_SEED, unanswered_note, with_samples_among
from harness.problems.test_names import NAMES_THAT_WORK

if TYPE_CHECKING:
    from harness.statements.statement import Statement

_REPEATED = ("driver", "file", "generator")
_SUPPLIED_BY = {
    "tests": f"give --tests, or --generator and --reference to make them. {NAMES_THAT_WORK}",
    "reference": "give --reference or --no-reference",
    "generator": "give --generator, --spec or --statement",
    "validator": "give --validator or --spec",
    "solutions": "it needs programs in submissions/VERDICT/",
}


def load_problem(location: Location, settings: Settings, needs: Needs) -> Problem:
    """Load the problem at a location, under the settings, with the parts that a command needs.

    Raises UnusableError if a required part is missing, and names the option that supplies it.
    """
    _refuse_conflicts(location, settings, needs)
    format = formats.format_of(location)
    saved = saved_counterexamples(location) if "samples" in needs and not needs.only_sample else []
    needs = needs.under(settings, drivers_of(settings))
    needs = needs.also("reference", "validator") if saved else needs
    needs = needs.also("validator") if settings.reference_limit and "reference" in needs else needs
    folders = filter(None, [location.folder, settings.tests])
    notes = [note for each in folders for note in remove_unfinished_tests(each)]
    jury = None
    if format is formats.PLAIN:
        if "tests" in needs and not has_stored_tests(location, settings):
            needs = replace(needs, required=(*needs.required, "generator", "reference"))
            needs = needs.also("validator")
        # A function's input is read by the spec, so a valid one is all that it may be given.
        is_called = functions_in_use(location, settings, needs)
        needs = needs.also("validator") if is_called else needs
        jury = functions_in_use(location, settings, needs)
        settings, needs = _with_spec(settings, needs, folder.found_spec, location)
        settings, passed_over = folder.with_found(location, settings, needs)
        notes += *passed_over, *notes_on_functions(location, needs)
    elif format.is_package:
        settings, needs = _with_spec(settings, needs, folder.found_spec_in_package, location)
    is_plain = format is formats.PLAIN
    statement = (
        statements.statement_of(location, settings) if is_plain or settings.statement else None
    )
    if statement and is_plain:
        settings = settings.over(statements.settings_from(statement))
    if jury:
        settings = with_functions(settings, jury, statement)
    if settings.calls:
        settings = settings.over(Settings(compare="values"))

    problem = format.load(location, settings, needs).with_notes(*notes)
    if statement and is_plain:
        problem = statements.with_comparison(problem, statement, settings, needs)
        if "checker" in needs:  # The command judges a solution, under the limits.
            problem = statements.with_note_on_limits(problem, statement, settings)
    problem = _with_limits(problem, settings, needs)
    problem = with_assignment(_with_input_parts(problem, settings, needs), settings)
    problem = with_stored_tests(problem, location, settings, needs)
    if statement and "samples" in needs and not needs.only_sample:
        problem = statements.with_samples(problem, statement)
    if "given" in needs:
        problem = replace(problem, given=_given(problem, location, statement, is_plain))
    if _lacks_a_spec(problem, settings, needs):
        if format.is_package and ("generator" in needs.required or "hardening" in needs):
            statement = statement or statements.statement_in_package(location, problem)
        problem = statements.with_draft(problem, statement, needs) if statement else problem
    if settings.reference_limit and problem.has_answers:
        from harness.problems.loaders.spec import with_reference_limit

        problem = with_reference_limit(problem, settings.reference_limit)
    problem = with_several_generators(problem, settings, needs)
    _demand_parts(problem, location, needs, later=("tests", "samples", "statement"))
    problem = with_stored_answers(problem, location, settings, needs)
    if "checker" in needs:
        problem = with_checking(problem, settings, needs)
        if settings.several_answers:
            refusal = statement.facts.refusal if statement else ""
            problem = with_several_answers(problem, refusal, needs)
        if statement and "tests" not in needs:
            problem = with_output_rules(problem, statement)
    if "tests" in needs and not problem.tests and problem.generator and problem.reference:
        problem = replace(problem, tests=problem.generated_tests(DEFAULT_SEED))
        problem = problem.with_notes("There are no tests, so a suite is generated.")
    if "tests" in needs and problem.tests and is_plain and not needs.is_grading:
        problem = replace(problem, tests=with_samples_among(problem.tests, problem.given))
    if "tests" in needs and problem.has_subtasks_in_spec:
        problem = with_tests_by_subtask(problem, needs)
    lacks_a_jury = "tests" in needs and "jury" not in needs
    if lacks_a_jury and problem.tests and (remark := unanswered_note(problem.tests)):
        problem = problem.with_notes(remark)
    problem = with_saved(problem, saved)
    _demand_parts(problem, location, needs, later=("statement",))
    return replace(
        with_shrinkers(problem, needs),
        statement=problem.statement or statements.for_a_package(statement, location, needs),
        description=_description(problem, location, settings, format, statement),
    )


def _given(
    problem: Problem, location: Location, statement: "Statement | None", is_plain: bool
) -> tuple[TestCase, ...]:
    """The samples, and the other answered tests, that lie in the folder or in the statement."""
    if is_plain:
        stored = given_tests(location)
    else:
        stored = [case for case in problem.tests.cases() if case.is_sample] if problem.tests else []
    samples = (case for case in stored if case.is_sample)
    return *stored, *(statements.new_samples(statement, samples) if statement else ())


def _refuse_conflicts(location: Location, settings: Settings, needs: Needs) -> None:
    if location.is_maze and settings.rules_out_the_maze:
        raise UnusableError("the maze has its own reference, validator and checker")
    makes_mazes = location.is_maze and not settings.generator
    if settings.size and not makes_mazes:
        raise UnusableError("--size is for the built-in maze generator (-p maze)")
    if settings.no_reference and "tests" in needs:
        raise UnusableError("--no-reference is for stress, diff and shrink: tests need answers")
    if (settings.driver or settings.calls) and formats.format_of(location).is_package:
        raise UnusableError("--driver and --calls are for a plain folder; a package has include/")
    single = (each for each in ("tests", "spec", "statement", *NAMES) if each not in _REPEATED)
    parts = [(part, getattr(settings, part)) for part in single]
    parts += [(part, each) for part in _REPEATED for each in getattr(settings, part) or ()]
    for part, value in parts:
        path = getattr(value, "path", value)
        if (
            isinstance(path, Path)
            and not getattr(value, "was_typed", False)
            and location.is_graded(path)
        ):
            raise UnusableError(f"the {part} cannot be {path}, which is among what is graded")


def _with_spec(
    settings: Settings,
    needs: Needs,
    find: Callable[[Location], Path | None],
    location: Location,
) -> tuple[Settings, Needs]:
    """The settings with the problem's spec, if one is needed, and the needs with its validator."""
    if not any(part in needs for part in ("validator", "generator", "solutions")):
        return replace(settings, spec=None), needs
    settings = replace(settings, spec=settings.spec or find(location))
    return settings, needs.also("validator") if settings.spec else needs


def _lacks_a_spec(problem: Problem, settings: Settings, needs: Needs) -> bool:
    """True if a draft spec from the statement would supply a missing generator or validator."""
    if _has_a_valid_function(settings):  # It adds to a spec, and does not stand alone.
        return not settings.spec
    if settings.spec or problem.generator or problem.is_interactive or settings.interactor:
        return False
    if settings.generator and "generator" in needs and SPEC_GENERATOR not in settings.generator:
        return False
    return "generator" in needs or ("validator" in needs and not problem.validator)


def _has_a_valid_function(settings: Settings) -> bool:
    return bool(settings.validator and settings.validator.function)


def _with_limits(problem: Problem, settings: Settings, needs: Needs) -> Problem:
    usable, notes = usable_limits(
        settings.time_limit or problem.limits.cpu_seconds,
        settings.memory_limit or problem.limits.memory_bytes / MIB,
    )
    assert usable.time_limit and usable.memory_limit
    limits = replace(
        problem.limits, cpu_seconds=usable.time_limit, memory_bytes=usable.memory_limit * MIB
    )
    language = language_named(settings.language) if settings.language else None
    problem = problem.with_notes(*notes)
    return replace(problem, limits=limits, build_options=needs.for_solutions, language=language)


def _with_input_parts(problem: Problem, settings: Settings, needs: Needs) -> Problem:
    """The problem with the programs that make, validate and answer inputs, and with its spec."""
    tools: list[Tool] = []
    is_judged_alone = (settings.interactor and not settings.checker) or problem.needs_no_answers
    if settings.generator and "generator" in needs:
        problem = with_the_only_program(problem, settings, needs)
    elif needs.searches and not problem.generator and _plays_without_input(settings):
        problem = replace(problem, generator=NoInput())
    if settings.no_reference or is_judged_alone:
        problem = replace(problem, reference=NoReference())
    elif reference := _reference(problem, settings, needs):
        problem = replace(problem, reference=ProgramReference(reference))
        tools.append(reference)
    if settings.validator and "validator" in needs:
        tool = tool_of("validator", settings.validator, needs.for_tools)
        kind = FunctionValidator if settings.validator.function else UsersValidator
        validator = kind(tool, is_a_filter=bool(settings.spec))
        if "validator" in needs.required:
            validator.demand_strictness()
        problem = replace(problem, validator=validator, unrun_validators=(), subtasks=())
        tools.append(tool)
    may_lack_one = settings.interactor or problem.is_interactive or needs.does_without_a_reference
    if not problem.reference and may_lack_one:
        problem = replace(problem, reference=NoReference())
    if settings.spec:
        from harness.problems.loaders.spec import with_spec_file

        problem = with_spec_file(problem, settings.spec)
    if _has_a_valid_function(settings):
        problem = replace(problem, assumptions=())
    return problem.with_tools(*tools)


def _plays_without_input(settings: Settings) -> bool:
    interactor = settings.interactor
    return bool(interactor and not settings.spec and reads_no_input(own_source(interactor.path)))


def _reference(problem: Problem, settings: Settings, needs: Needs) -> Tool | None:
    """The reference that the settings name or, if one is required, an accepted solution."""
    if settings.reference and ("reference" in needs or settings.reference.was_typed):
        options = needs.as_a_solution(replace(needs.for_tools, keeps_streams=True))
        tool = tool_of("reference", settings.reference, options)
        return replace(tool, source=problem.submission_rules.with_included(tool.source))
    is_required = "reference" in needs.required or "hardening" in needs
    if is_required and not problem.reference and not problem.is_interactive:
        source = problem.model_solution(options := needs.as_a_solution(needs.for_tools))
        return Tool("reference", source, options) if source else None
    return None


def _demand_parts(
    problem: Problem, location: Location, needs: Needs, later: tuple[str, ...]
) -> None:
    for part in (each for each in needs.required if each not in later):
        if part == "samples":
            if not (problem.tests or problem.saved):
                raise UnusableError(_no_samples(location))
        elif not getattr(problem, part):
            # A test set was asked for, and this part only to generate one.
            is_for_tests = "tests" in needs and part in ("generator", "reference")
            message = _missing("tests" if is_for_tests else part, location)
            raise UnusableError("\n".join([message, *problem.notes]))


def _missing(part: str, location: Location) -> str:
    named = f", or name a file {' or '.join(NAMES[part])}" if part in NAMES else ""
    lines = [f"the problem has no {part}: {_SUPPLIED_BY[part]}{named}"]
    if location.folder:
        lines.append(f"It is the problem in {location}.")
    if not location.name:
        lines.append("For the built-in maze, give -p maze.")
    return "\n".join(lines)


def _no_samples(location: Location) -> str:
    assert location.solution
    folder = location if location.folder else location.solution.parent
    return f"There are no samples for {location.solution.name} in {folder}. {NAMES_THAT_WORK}"


def _description(
    problem: Problem,
    location: Location,
    settings: Settings,
    format: formats.Format,
    statement: "Statement | None",
) -> str:
    """One line that names the problem, and the parts of it that the command uses."""
    parts = [f"the spec {settings.spec.name}"] if settings.spec else []
    parts += [f"the statement {Path(statement.name).name}"] if statement else []
    parts += map(str, problem.tools)
    parts += [f"the driver {each.path.name}" for each in settings.driver or ()]
    if problem.tests:
        parts.append(counted(len(problem.tests.distinct_cases()), "test"))
    if format is formats.PLAIN and (cph := cph_problem(location)) and cph.limits.chosen:
        parts.append("CPH's limits")
    kind = f", a package for {format.title}" if format.is_package else ""
    return f"{location}{kind}" + (f", with {', '.join(parts)}" if parts else "")
