"""The command that writes test sets: suite."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import click

from harness import cli
from harness.api import suites
from harness.api.problems import ChosenProblem
from harness.cli import options
from harness.cli.console import note, progress, show
from harness.cli.disagreements import reporting_a_disagreement
from harness.cli.problem_command import ProblemCommand, Subject
from harness.options.of_a_problem import Topic
from harness.problems.explanations import counted
from harness.problems.test_files import DEFAULT_SEED
from harness.reports import json_output
from harness.reports.records import SuiteResult, SuiteStatus
from harness.reports.text import one_line
from harness.workflows.suite import SuiteOrder


@click.command(
    cls=ProblemCommand,
    topics=set(Topic) - {Topic.TESTS, Topic.CLASS},
    idle=["no_reference"],
    subject=lambda given: Subject(has_many_problems=given["each"]),
    epilog=cli.example("suite tests", "suite tests -p maze", "suite --each problems --json"),
)
@click.argument("folder", type=options.PATH, metavar="DIR")
@options.valued("--seed S", click.IntRange(0), "Another seed gives other tests.", DEFAULT_SEED)
@options.seconds(
    "The most time for rare answers and mistakes. 0 gives grade's tests.", suites.SECONDS
)
@options.valued(
    "--max-bytes N", click.IntRange(1), "The most that all inputs and answers may hold."
)
@options.flag("--update", "Replace the tests in DIR that suite wrote, and keep all others.")
@options.flag("--each", "DIR holds a folder for each problem. Write tests/ in each that lacks it.")
@options.jobs
@options.scheduler
@options.problem
@options.flag("--json as_json", "Print one line of JSON for each problem.")
def suite(
    folder: Path,
    seed: int,
    seconds: float,
    max_bytes: int | None,
    update: bool,
    each: bool,
    jobs: int | None,
    scheduler: str | None,
    problem: ChosenProblem,
    as_json: bool,
) -> int:
    """Write a test set into the new folder DIR: NAME.in and NAME.ans, a folder a group."""
    if each:
        from harness.api.many_suites import ManySuites, problem_folders

        job = ManySuites(SuiteOrder(seed, seconds, max_bytes), problem.typed, problem.unconfined)
        results = job.results(folder, update, jobs, scheduler)
        return _report_each(results, len(problem_folders(folder)), as_json)
    if scheduler:
        raise click.UsageError("--scheduler shares out many problems, and so needs --each.")
    with reporting_a_disagreement("Nothing is written.", as_json):
        result = suites.suite(
            problem,
            folder,
            seed=seed,
            seconds=seconds,
            max_bytes=max_bytes,
            update=update,
            jobs=jobs,
            tries_solutions=as_json,
        )
    for remark in result.notes:
        note(remark)
    note(f"Wrote {counted(result.tests, 'test')} to {folder}, with seed {seed}.")
    show([json_output.as_json(result)] if as_json else [])
    return cli.RIGHT


def _report_each(results: Iterable[SuiteResult], total: int, as_json: bool) -> int:
    """Print a line for each problem as it ends. The status is 1 unless all have a suite."""
    counts = Counter[SuiteStatus]()
    with progress("Making tests", total) as update:
        for result in results:
            show([json_output.as_json(result) if as_json else _line(result)])
            counts[result.status] += 1
            update(counts.total(), f"{counts.total():,} of {total:,}")
    note(f"{counts[SuiteStatus.WRITTEN]:,} of {counted(total, 'problem')} have a suite.")
    return cli.RIGHT if counts[SuiteStatus.WRITTEN] == total else cli.WRONG


def _line(result: SuiteResult) -> str:
    if result.status is not SuiteStatus.WRITTEN:
        return one_line(
            f"{result.problem}: {result.status}: {' '.join(str(result.reason).split())}"
        )
    wrong = len(result.caught) + len(result.missed)
    catches = f", which catch {len(result.caught)} of {counted(wrong, 'wrong solution')}"
    return one_line(f"{result.problem}: {counted(result.tests, 'test')}{catches if wrong else ''}")
