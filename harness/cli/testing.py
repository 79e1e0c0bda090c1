"""The command that a contestant runs most: test."""

import sys
from pathlib import Path
from typing import Any

import click

from harness import cli
from harness.cli import options
from harness.cli.console import note, show
from harness.cli.run_options import RunOptions, exit_status
from harness.errors import JudgeError
from harness.execution.compile.compiling import CompileError
from harness.judging.verdicts import Verdict
from harness.problems.loaders.needs import Needs
from harness.problems.test_files import is_saved_counterexample
from harness.reports.data import gradebook_json
from harness.reports.tables import grade_details, trial_lines
from harness.submissions.grades import Gradebook, Scoring, Student, SubmissionResult, graded
from harness.workflows.samples import Trial, as_submission, run_samples


@click.command(epilog=cli.example("test sol.cpp", "test sol.cpp samples --tolerance 1e-6"))
@click.argument("solution", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("folder", type=options.PATH, required=False, metavar="[DIR]")
@options.language
@options.sanitize
@options.problem
@options.as_json
def test(solution: Path, folder: Path | None, as_json: bool, **given: Any) -> int:
    """Run SOLUTION on the samples in DIR, or in its own folder, and show each difference."""
    if folder and given["problem"]:
        given["tests"] = folder
    samples = given["problem"] = given["problem"] or folder or solution.parent
    run_options = RunOptions.of(given)
    problem = run_options.problem(Needs(("tests",), ("checker",), solution, samples=samples))
    assert problem.tests
    trials: list[Trial] = []
    try:
        judge = run_options.judge(solution, problem)
        result = as_submission(problem, judge, trials := run_samples(problem, judge))
    except (CompileError, JudgeError) as error:
        verdict = Verdict.CE if isinstance(error, CompileError) else Verdict.JE
        result = SubmissionResult(None, verdict, str(error), file=solution.name)
    grade = graded(Student(solution.name), result, problem.tests, Scoring.BY_TEST)
    book = Gradebook([grade.student], lambda _: grade, (), Scoring.BY_TEST)
    if as_json:
        sys.stdout.writelines(gradebook_json(book))
    else:
        show(trial_lines(trials) if trials else grade_details(grade))
    if result.is_rejected_by_grader:
        note(str(result.message))
    wrong = [each.result.case.name for each in trials if each.result.verdict is Verdict.WA]
    if wrong and all(map(is_saved_counterexample, wrong)):
        note(f"If you have fixed the reference since {wrong[0]} was saved, delete that test.")
    for advice in {problem.runner.advice(each.result) for each in trials} - {None}:
        note(str(advice))
    return exit_status([result.verdict or Verdict.AC])
