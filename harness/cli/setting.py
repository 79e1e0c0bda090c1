"""A problem setter's commands: suite, audit and export."""

import re
from itertools import count
from pathlib import Path
from typing import Any

import click

from harness import cli
from harness.cli import options
from harness.cli.console import note, progress, show
from harness.cli.run_options import RunOptions, workers
from harness.errors import UnusableError
from harness.files import demand_empty, write_new_folder
from harness.judging.verdicts import Verdict
from harness.problems.maze import coverage
from harness.problems.maze.suite import DEFAULT_SEED, answered_by_reference, built_in_suite
from harness.problems.solutions import shipped_solutions
from harness.reports.data import audit_json
from harness.reports.tables import hunt_lines, verification_lines
from harness.workflows import audit as auditing
from harness.workflows.grader import Grader

_new_folder = click.argument("folder", type=options.PATH, metavar="DIR")


@click.command(epilog=cli.example("suite tests"))
@_new_folder
@click.option(
    "--seed",
    type=click.IntRange(0),
    default=DEFAULT_SEED,
    show_default=True,
    metavar="S",
    help="The default gives the tests that `grade` uses.",
)
def suite(folder: Path, seed: int) -> None:
    """Write a test set into the new folder DIR: NAME.in and NAME.ans, a folder a group."""
    demand_empty(folder)
    tests = built_in_suite(seed, answered_by_reference)
    write_new_folder(folder, tests.files())
    written = len(list(tests.tests()))
    note(f"Wrote {written} tests in {len(tests.groups)} groups to {folder}, with seed {seed}.")


@click.command(epilog=cli.example("audit tests", "audit --problem package.zip"))
@click.argument("folder", type=options.PATH, required=False, metavar="[DIR]")
@options.problem
@options.jobs
@options.running
@options.as_json
def audit(
    folder: Path | None, problem: Path | None, jobs: int | None, as_json: bool, **given: Any
) -> int:
    """Run programs with known mistakes on the mazes in DIR, and say which survive.

    Without DIR, audit the built-in suite. With --problem, hold each of a package's submissions to
    the verdict of its folder.
    """
    choices = RunOptions(**given)
    examiner: auditing.Hunt | auditing.Verification
    if problem and folder:
        raise click.UsageError("DIR is for the maze and --problem for a package; give one.")
    if problem:
        build_options, package = choices.untrusted_build_options(), choices.package(problem)
        if not (examples := package.examples):
            raise UnusableError(f"{problem} has no programs in submissions/ to audit")
        examiner, gaps = auditing.Verification(Grader(package.exam, build_options, None)), []
    else:
        exam = choices.maze_exam(folder)
        examples = [each for each in shipped_solutions() if not each.is_accepted]
        examiner = auditing.Hunt(
            Grader(exam, choices.build_options, None), coverage.family_samples()
        )
        gaps = list(coverage.gaps(exam.suite))

    total, done = len(examples), count(1)
    with progress("Auditing", total) as update:
        findings = auditing.audit(
            examiner, examples, workers(jobs, total), lambda: update(next(done), "")
        )
    if as_json:
        show([audit_json(findings, gaps)])
    else:
        show(verification_lines(findings) if problem else hunt_lines(findings, gaps))
    if any(finding.verdict is Verdict.JE for finding in findings):
        return cli.JUDGE_ERROR
    return cli.WRONG if any(finding.objection for finding in findings) else cli.RIGHT


@click.command(epilog=cli.example("export candycorn", "export candycorn --format legacy"))
@_new_folder
@click.option(
    "--format",
    "version",
    type=click.Choice(["2025-09", "legacy"]),
    default="2025-09",
    show_default=True,
    help="BAPCtools takes 2025-09, and problemtools legacy.",
)
def export(folder: Path, version: str) -> None:
    """Write the maze problem into the new folder DIR, as an ICPC package."""
    from harness.problems.loaders.icpc.writing import package_files
    from harness.problems.maze.publication import publication

    demand_empty(folder)
    write_new_folder(folder, package_files(publication(), legacy=version == "legacy"))
    note(f"Wrote a {version} package to {folder}.")
    if not re.fullmatch("[a-z0-9]+", folder.resolve().name):
        note("Judges want a package's folder named in small letters and digits only.")
