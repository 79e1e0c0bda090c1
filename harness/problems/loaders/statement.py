"""The parts that a statement gives a problem. It supplies only what nothing else has."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from harness.archives import demand_inside
from harness.errors import AmbiguousError, UnusableError
from harness.inputs.parts import InvalidInputError
from harness.judging.comparison import Comparison
from harness.judging.runners import BatchRunner
from harness.judging.test_cases import TestCase, TestGroup
from harness.problems.loaders.needs import Needs
from harness.problems.location import Location
from harness.problems.part_names import statements_among
from harness.problems.problem import PackageStatement, Problem
from harness.problems.samples import given_tests
from harness.problems.settings import SETTINGS_FILE, Settings, note_on_limits

if TYPE_CHECKING:
    from harness.statements.statement import Statement

_IN_A_PACKAGE = [
    f"{folder}/problem{language}{suffix}"
    for folder in ("statement", "problem_statement", "statements/english")
    for language in (".en", "")
    for suffix in (".tex", ".md")
]


def statement_of(location: Location, settings: Settings) -> "Statement | None":
    """The statement that the settings name, or that lies in a plain folder."""
    paths = [settings.statement] if settings.statement else statements_among(location.files)
    if not paths:
        return None
    first, *others = (statement_at(path, location) for path in paths)
    if any((each.facts, each.samples) != (first.facts, first.samples) for each in others):
        raise AmbiguousError(
            f"{' and '.join(path.name for path in paths)} do not say the same. Choose: "
            f'statement = "{paths[0].name}" in {SETTINGS_FILE}, or --statement'
        )
    return first


def statement_at(path: Path, location: Location) -> "Statement":
    """The statement in a file. If it prints no samples, it gets those in the problem's folder."""
    from harness.statements.sections import Sample
    from harness.statements.statement import Statement  # Slow to import.

    if (statement := Statement.load(path)).samples or not location.folder:
        return statement
    samples = (case for case in given_tests(location) if case.is_sample and case.has_answer)
    return Statement.load(path, tuple(Sample(case.input, case.answer) for case in samples))


def statement_in_package(location: Location, problem: Problem) -> "Statement | None":
    """A package's own statement, with the package's samples."""
    assert location.folder
    paths = (location.folder / each for each in _IN_A_PACKAGE)
    if not (path := next(filter(Path.is_file, paths), None)):
        return None
    from harness.statements.sections import Sample
    from harness.statements.statement import Statement

    demand_inside(path, location.folder)
    cases = (case for case in problem.tests.cases() if case.is_sample) if problem.tests else ()
    return Statement.load(path, tuple(Sample(case.input, case.answer) for case in cases))


def for_a_package(
    statement: "Statement | None", location: Location, needs: Needs
) -> PackageStatement | None:
    """The statement in LaTeX, for `export`. A problem that has none is titled after its folder."""
    if "statement" not in needs:
        return None
    from harness.statements.latex import as_latex, title_of

    name = location.folder.resolve().name if location.folder else ""
    title = re.sub(r"[\W_]+", " ", name).strip() or "Problem"
    if statement and (own := re.search(r"\\problemname\{(.*)\}", statement.text)):
        return PackageStatement(own[1], statement.text)
    blocks = statement.blocks if statement else []
    if stated := title_of(blocks):
        title, blocks = stated, blocks[1:]
    return PackageStatement(title, as_latex(title, blocks))


def settings_from(statement: "Statement") -> Settings:
    facts = statement.facts
    return Settings(
        time_limit=facts.seconds,
        memory_limit=facts.mebibytes,
        input_file=facts.input_file,
        output_file=facts.output_file,
        several_answers=facts.has_several_answers or None,
    )


def with_note_on_limits(problem: Problem, statement: "Statement", given: Settings) -> Problem:
    """The problem with a note on each limit that neither the statement nor a setting gives."""
    is_set = {"time": given.time_limit, "memory": given.memory_limit}
    missing = [kind for kind in statement.missing_limits if not is_set[kind]]
    return problem.with_notes(note_on_limits(statement.name, missing)) if missing else problem


def with_comparison(
    problem: Problem, statement: "Statement", settings: Settings, needs: Needs
) -> Problem:
    """The problem with the statement's tolerance and case, which settings may still adjust."""
    facts = statement.facts
    if facts.is_interactive and "interactor" in needs and not settings.interactor:
        raise UnusableError(
            f"{statement.name} says that the problem is interactive. Give --interactor, or name "
            "a file interactor.py or interactor.cpp."
        )
    comparison = Comparison(
        ignore_case=facts.ignores_case,
        absolute_tolerance=facts.absolute_tolerance,
        relative_tolerance=facts.relative_tolerance,
    )
    return replace(problem, comparison=comparison, runner=BatchRunner(comparison))


def new_samples(statement: "Statement", stored: Iterable[TestCase]) -> tuple[TestCase, ...]:
    """The statement's samples that no stored test holds already."""
    known = [case.input.split() for case in stored if len(case.input) < len(statement.text)]
    return tuple(
        TestCase(sample.input, sample.answer, name=f"statement/sample-{number}")
        for number, sample in enumerate(statement.samples, 1)
        if sample.input.split() not in known and not statement.facts.is_interactive
    )


def with_samples(problem: Problem, statement: "Statement") -> Problem:
    """The problem with the statement's samples among its tests."""
    tests = problem.tests or TestGroup("", ())
    if not (cases := new_samples(statement, tests.cases())):
        return problem
    children = *tests.children, TestGroup("statement", cases)
    return replace(problem, tests=replace(tests, children=children))


def with_draft(problem: Problem, statement: "Statement", needs: Needs) -> Problem:
    """The problem with the statement's draft as its spec, unless that rejects the user's inputs."""
    from harness.problems.loaders.spec import with_spec
    from harness.spec.validator import SpecValidator

    draft, name = statement.draft, Path(statement.name).name
    if draft.failure:
        instead = " Its spec is learnt from its samples alone." if draft.text else ""
        problem = problem.with_notes(
            f"The constraints in {name} are not used: {draft.failure}.{instead}"
        )
    if not draft.text:
        return problem
    validator = SpecValidator(f"the draft from {name}", draft.text)
    tests = problem.tests.cases() if problem.tests and "tests" in needs else ()
    inputs = [(case.name, case.input) for case in tests]
    try:
        for own_name, data in [*inputs, *filter(None, [needs.given_input])]:
            validator.parsed(data, own_name, is_compact=True)
    except InvalidInputError as error:
        return problem.with_notes(f"The constraints in {name} are not used, since {error}.")
    drafted = with_spec(problem, replace(validator, program=problem.validator))
    # A validator program has the last word on what the draft could not state.
    return replace(drafted, assumptions=()) if problem.validator else drafted
