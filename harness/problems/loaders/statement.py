"""Finding a problem's statement, and taking its settings, its samples and its title from it."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from harness.archives import demand_inside
from harness.errors import AmbiguousError
from harness.judging.comparison import Comparison
from harness.judging.test_cases import TestCase, TestGroup
from harness.problems.location import Location
from harness.problems.part_names import statements_among
from harness.problems.parts.package_statement import PackageStatement
from harness.problems.samples import given_tests
from harness.problems.settings import SETTINGS_FILE, Settings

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


def statement_in_package(location: Location, tests: TestGroup | None) -> "Statement | None":
    """A package's own statement, with the package's samples."""
    assert location.folder
    paths = (location.folder / each for each in _IN_A_PACKAGE)
    if not (path := next(filter(Path.is_file, paths), None)):
        return None
    from harness.statements.sections import Sample
    from harness.statements.statement import Statement

    demand_inside(path, location.folder)
    cases = (case for case in tests.cases() if case.is_sample) if tests else ()
    return Statement.load(path, tuple(Sample(case.input, case.answer) for case in cases))


def for_a_package(statement: "Statement | None", location: Location) -> PackageStatement:
    """The statement in LaTeX, for `export`. A problem that has none is titled after its folder."""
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


def comparison_from(statement: "Statement") -> Comparison:
    facts = statement.facts
    return Comparison(
        ignore_case=facts.ignores_case,
        absolute_tolerance=facts.absolute_tolerance,
        relative_tolerance=facts.relative_tolerance,
    )


def new_samples(statement: "Statement", stored: Iterable[TestCase]) -> tuple[TestCase, ...]:
    """The statement's samples that no stored test holds already."""
    known = [case.input.split() for case in stored if len(case.input) < len(statement.text)]
    return tuple(
        TestCase(sample.input, sample.answer, name=f"statement/sample-{number}")
        for number, sample in enumerate(statement.samples, 1)
        if sample.input.split() not in known and not statement.facts.is_interactive
    )


def with_samples(tests: TestGroup | None, statement: "Statement") -> TestGroup | None:
    """The tests, with a group for those of the statement's samples that they lack."""
    root = tests or TestGroup("", ())
    if not (cases := new_samples(statement, root.cases())):
        return tests
    return replace(root, children=(*root.children, TestGroup("statement", cases)))
