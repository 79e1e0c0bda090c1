"""The command that a contestant runs most: test."""

import sys
from functools import partial
from pathlib import Path

import click

from harness import cli
from harness.api.problems import ChosenProblem
from harness.archives import is_archive
from harness.cli import options
from harness.cli.console import note, show
from harness.cli.exit_status import exit_status
from harness.cli.problem_command import ProblemCommand, Subject
from harness.errors import JudgeError
from harness.execution.compile.compiler import CompileError
from harness.judging.test_cases import TestGroup
from harness.judging.verdicts import Verdict
from harness.options.of_a_problem import Topic, Values
from harness.options.settings_file import programs_in_settings
from harness.problems.loaders.for_a_solution import to_run_samples
from harness.problems.part_names import newest_solution
from harness.reports.json_output import gradebook_json
from harness.reports.tables import grade_details, trial_lines
from harness.submissions.grades import Gradebook, Scoring, Student, SubmissionResult, graded
from harness.workflows.samples import Trial, as_submission, run_samples, sample_tests


def _is_an_input(path: Path | None) -> bool:
    return path is not None and path.is_file() and not is_archive(path.name)


def _named_or_newest(ctx: click.Context, _: click.Parameter, solution: Path | None) -> Path | None:
    if solution or ctx.resilient_parsing:
        return solution
    files = list(Path().iterdir())
    if not (newest := newest_solution(set(files) - programs_in_settings(files))):
        raise click.UsageError("There is no solution in this folder. Name one.")
    note(f"Solution: {newest}.")
    return newest


def _subject(given: Values) -> Subject:
    samples: Path | None = given["samples"]
    if _is_an_input(samples):
        return Subject(given["solution"], named=[samples], runs_any_input=True)
    return Subject(given["solution"], tests=samples, runs_any_input=not samples)


@click.command(
    cls=ProblemCommand,
    topics={Topic.FORMAT, Topic.TESTS, Topic.CHECKING, Topic.RUNNING, Topic.BUILDING},
    idle=["validator", "site_packages"],
    subject=_subject,
    epilog=cli.example(
        "test", "test sol.cpp --watch", "test sol.cpp 1.in", "test sol.cpp samples --tolerance 1e-6"
    ),
)
@click.argument(
    "solution",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    required=False,
    callback=_named_or_newest,
)
@click.argument(
    "samples", type=click.Path(exists=True, path_type=Path), required=False, metavar="[DIR|FILE]"
)
@options.flag("--watch", "Run again whenever the solution or the problem changes.")
@options.sanitize
@options.problem
@options.as_json
def test(
    solution: Path,
    samples: Path | None,
    watch: bool,
    sanitize: bool,
    problem: ChosenProblem,
    as_json: bool,
) -> int:
    """Run SOLUTION on its samples, on those in DIR, or on one FILE, and show each difference.

    Without SOLUTION, run the program in this folder that was changed last.
    """
    if watch:
        from harness.cli.watch import run_on_each_change

        location = problem.location
        run_on_each_change([solution.parent, location.folder, *location.test_folders, samples])
    only_sample = samples if _is_an_input(samples) else None
    trials: list[Trial] = []
    tests = TestGroup("", ())
    try:
        loaded = problem.load(partial(to_run_samples, only=only_sample), sanitize=sanitize)
        tests = sample_tests(loaded.tests)
        judge = problem.own_judge(loaded, solution)
        result = as_submission(loaded, judge, trials := run_samples(loaded, judge))
    except (CompileError, JudgeError) as error:
        verdict = Verdict.CE if isinstance(error, CompileError) else Verdict.JE
        result = SubmissionResult(None, verdict, str(error), file=solution.name)

    grade = graded(Student(solution.name), result, tests, Scoring.BY_TEST)
    book = Gradebook([grade.student], lambda _: grade, (), Scoring.BY_TEST)
    if as_json:
        sys.stdout.writelines(gradebook_json(book))
    elif result.verdict is Verdict.JE:
        note(f"Judge error: {result.message}")
    else:
        show(trial_lines(trials) if trials else grade_details(grade))
    if result.is_rejected_by_grader:
        note(str(result.message))
    if result.cause:
        note(result.cause)
    return exit_status([result.verdict or Verdict.AC])
