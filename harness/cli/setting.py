"""A problem setter's commands: suite, audit and export."""

import re
from itertools import count
from pathlib import Path
from typing import Any

import click

from harness import cli
from harness.cli import options
from harness.cli.console import note, progress, show
from harness.cli.run_options import RunOptions, noted, workers
from harness.cli.saving import Saving
from harness.files import demand_empty, write_new_folder
from harness.judging.test_cases import is_sample
from harness.judging.verdicts import Verdict
from harness.problems.explanations import counted
from harness.problems.loaders.needs import Needs
from harness.problems.test_files import DEFAULT_SEED, as_files
from harness.reports.data import audit_json
from harness.reports.tables import audit_lines, mutation_lines
from harness.workflows import audit as auditing
from harness.workflows.grader import Grader
from harness.workflows.mutation import Mutator

_FORMATS = click.Choice(["2025-09", "legacy"])
_TO_MAKE_TESTS = Needs(("generator", "reference"), ("validator", "checker"))
_TO_EXPORT = Needs(("tests", "statement"), ("reference", "validator", "checker", "solutions"))
_TO_AUDIT = Needs(("solutions", "tests"), ("checker",))
_TO_MUTATE = Needs(("tests",), ("solutions", "checker", "reference", "validator", "generator"))
_new_folder = click.argument("folder", type=options.PATH, metavar="DIR")


@click.command(epilog=cli.example("suite tests", "suite tests -p ."))
@_new_folder
@options.valued(
    "--seed S", click.IntRange(0), "The default gives the tests of grade.", DEFAULT_SEED
)
@options.problem
def suite(folder: Path, seed: int, **given: Any) -> None:
    """Write a test set into the new folder DIR: NAME.in and NAME.ans, a folder a group."""
    demand_empty(folder)
    problem = RunOptions.of(given).problem(_TO_MAKE_TESTS)
    tests = noted(problem.with_generated_tests(seed)).tests
    assert tests
    write_new_folder(folder, as_files(tests))
    written = counted(len(list(tests.cases())), "test")
    note(f"Wrote {written} to {folder}, with seed {seed}.")


@click.command(epilog=cli.example("audit tests", "audit -p package.zip", "audit -p . --mutants"))
@click.argument("folder", type=options.PATH, required=False, metavar="[DIR]")
@options.flag("--mutants", "Look for small changes to a right solution that the tests miss.")
@options.valued("--seconds T", options.Amount(0, 10**7), "The time for all the mutants.", 120)
@options.save
@options.jobs
@options.language
@options.problem
@options.as_json
def audit(
    folder: Path | None,
    mutants: bool,
    seconds: float,
    save: Path,
    jobs: int | None,
    as_json: bool,
    **given: Any,
) -> int:
    """Check that the tests give each known solution the verdict of its folder.

    DIR is the same as --tests DIR. For the maze, the solutions are programs with known mistakes.
    """
    run_options = RunOptions.of(given | {"tests": folder or given["tests"]})
    build_options = run_options.untrusted_build_options() if given["problem"] else None
    problem = run_options.problem(_TO_MUTATE if mutants else _TO_AUDIT)
    grader = Grader(problem, build_options or run_options.build_options)
    mutator = Mutator.of(grader, seconds) if mutants else None
    total, done = len(problem.solutions), count(1)
    with progress("Auditing", total) as update:
        report = auditing.audit(grader, workers(jobs, total), lambda: update(next(done), ""))
    mutation, saved = None, []
    if mutator:
        with progress("Mutating", seconds) as update:
            mutation = mutator.run(workers(jobs), lambda spent: update(spent, ""))
        saving = Saving(save, Path(), run_options)
        cases = ((mutant, outcome.case) for mutant, outcome in mutation.wrong if outcome.case)
        saved = [saving.save_case(f"mutant-line-{each.line}", case) for each, case in cases]
    if as_json:
        show([audit_json(report, mutation, saved)])
    else:
        show([*audit_lines(report), *(mutation_lines(mutation, saved) if mutation else ())])
    if any(finding.verdict is Verdict.JE for finding in report.findings):
        return cli.JUDGE_ERROR
    is_wrong = any(each.objection for each in report.findings) or (mutation and mutation.wrong)
    return cli.WRONG if is_wrong else cli.RIGHT


@click.command(epilog=cli.example("export candycorn", "export mine -p . --format legacy"))
@_new_folder
@options.valued("--format version F", _FORMATS, "Or legacy, which problemtools takes.", "2025-09")
@options.problem
def export(folder: Path, version: str, **given: Any) -> None:
    """Write the problem into the new folder DIR, as an ICPC package."""
    from harness.problems.loaders.icpc.writing import package_files

    demand_empty(folder)
    run_options = RunOptions.of(given)
    problem = run_options.problem(_TO_EXPORT)
    files = package_files(problem, run_options.build_options, legacy=version == "legacy")
    write_new_folder(folder, files)
    note(f"Wrote a {version} package to {folder}.")
    assert problem.tests
    if not is_sample((shown := problem.tests.samples()[0]).name):
        note(f"The test {shown.name} is the sample, since none is named as one.")
    if len({group.weight for group in problem.tests.groups}) > 1:
        note("The package is pass-fail: it keeps the groups, but not their weights.")
    if not problem.limits.same_time_for_all:
        seconds = problem.limits.cpu_seconds
        note(f"A package gives every language {seconds:g} s, with no more for Python or Java.")
    if not re.fullmatch("[a-z0-9]+", folder.resolve().name):
        note("Judges want a package's folder named in lowercase letters and digits only.")
