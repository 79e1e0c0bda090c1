"""A teacher's command: grade."""

import sys
from contextlib import nullcontext
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from harness import cli
from harness.cli import options
from harness.cli.console import demand_replaceable, note, progress, show, write_result
from harness.cli.run_options import RunOptions, exit_status, workers
from harness.errors import JudgeError
from harness.execution.workers.pool import available_cores
from harness.judging.verdicts import Verdict
from harness.problems.explanations import counted
from harness.problems.loaders.needs import Needs
from harness.reports import gradescope as gradescope_format
from harness.reports.data import gradebook_json
from harness.reports.privacy import without_tests
from harness.reports.tables import grade_sections, grade_table
from harness.submissions.grades import Gradebook, Scoring
from harness.submissions.roster import as_one_submission, gather
from harness.workflows import grade as grading
from harness.workflows.grader import Grader

if TYPE_CHECKING:
    from harness.reports.folder import ReportFolder

_SCORINGS = click.Choice([each.value for each in Scoring])


@click.command(epilog=cli.example("grade sol.cpp", "grade submissions.zip --report out"))
@click.argument("paths", nargs=-1, required=True, type=options.PATH, metavar="SUBMISSION...")
@options.valued("--report DIR", options.PATH, "Write a gradebook and a page a student; resumable.")
@options.valued("--scoring HOW", _SCORINGS, "by-group, by-test or all-or-nothing.", "by-group")
@options.flag("--hide-tests", "Keep the tests' contents from students.")
@options.valued("--gradescope FILE", options.PATH, "Grade one submission into a results.json.")
@options.jobs
@click.option("--scheduler", metavar="ADDRESS", help="Grade on this Dask cluster.")
@options.shrink_seconds(3, " for each submission")
@options.language
@options.problem
@options.as_json
def grade(
    paths: tuple[Path, ...],
    report: Path | None,
    scoring: str,
    hide_tests: bool,
    gradescope: Path | None,
    jobs: int | None,
    scheduler: str | None,
    shrink_seconds: float,
    as_json: bool,
    **given: Any,
) -> int:
    """Grade source files, a folder of them, a folder a student, or a Moodle or Canvas zip."""
    run_options = RunOptions.of(given)
    build_options = run_options.untrusted_build_options(elsewhere=bool(scheduler))
    if gradescope:
        demand_replaceable(gradescope, gradescope_format.SIGNATURE)
    found = [as_one_submission(paths)] if gradescope else gather(paths)
    submissions = [replace(each, language=run_options.chosen_language) for each in found]
    needs = Needs(("tests",), ("reference", "validator", "generator", "checker"), is_grading=True)
    problem = run_options.problem(needs)
    jobs = jobs or available_cores()
    spare_cores = 1 if scheduler else max(1, jobs // len(submissions))
    every_test = scoring == Scoring.BY_TEST
    grader = Grader(problem, build_options, shrink_seconds, spare_cores, every_test)

    with _folder(report).opened() if report else nullcontext() as folder:
        total, done = len(submissions), count(1)
        with progress("Grading", total) as update:
            book = grading.grade(
                submissions,
                grader,
                workers(jobs, total, scheduler),
                folder.saved if folder else {},
                Scoring(scoring),
                lambda: update(number := next(done), f"{number} of {total}"),
            )
        if folder:
            _write_report(folder, book, hide_tests)
        _print(book, as_json, with_details=not folder)
        if gradescope:
            _write_for_gradescope(gradescope, book, hide_tests)
        return exit_status(each.result.verdict for each in book)


def _folder(path: Path) -> "ReportFolder":
    from harness.reports.folder import ReportFolder

    return ReportFolder(path)


def _write_report(folder: "ReportFolder", book: Gradebook, hide_tests: bool) -> None:
    absent = folder.write(book, hide_tests=hide_tests)
    if book.reused:
        note(f"Kept {counted(book.reused, 'result')} from an earlier run.")
    if absent:
        note(
            f"Left out of the report: {counted(absent, 'student')} of the last run. Their results "
            "are still saved; name their submissions as well to bring them back."
        )
    note(f"Wrote {folder.path / 'index.html'}, grades.csv, results.json and a page a student.")


def _print(book: Gradebook, as_json: bool, with_details: bool) -> None:
    if as_json:
        sys.stdout.writelines(gradebook_json(book))
    else:
        show(grade_sections(each for each in book if with_details or each.score is None))
        show(grade_table(book))


def _write_for_gradescope(path: Path, book: Gradebook, hide_tests: bool) -> None:
    """With no file, Gradescope reports that the autograder failed, which is not a zero."""
    [only] = book
    if only.result.verdict is Verdict.JE:
        path.unlink(missing_ok=True)
        raise JudgeError(f"{path} is not written. {only.result.message}")
    results = gradescope_format.gradescope_json(without_tests(only) if hide_tests else only)
    write_result(path, gradescope_format.SIGNATURE, results)
