"""The command harden."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import click

from harness import cli
from harness.api.problems import ChosenProblem
from harness.api.workers import workers
from harness.cli import options
from harness.cli.console import note, progress, show
from harness.cli.problem_command import ProblemCommand, Subject
from harness.errors import NothingToRunError, UnusableError
from harness.execution.workers.pool import Workers
from harness.options.of_a_problem import Topic
from harness.problems.explanations import counted
from harness.problems.loaders.additions import Addition, TestStore, added, store_of
from harness.problems.loaders.for_a_test_set import to_harden, to_verify
from harness.problems.problem import Problem
from harness.reports import json_output
from harness.reports.harden import PlacedTest, hardening_lines
from harness.reports.tables import full_name
from harness.reports.test_set_records import HardenResult
from harness.submissions.roster import gather
from harness.workflows.hardening import harden as workflow
from harness.workflows.hardening.candidates import Candidate
from harness.workflows.hardening.results import Hardening
from harness.workflows.hardening.verifying import verify


@click.command(
    cls=ProblemCommand,
    topics=set(Topic),
    idle=["no_reference", "weight"],
    subject=lambda given: Subject(graded=given["paths"]),
    epilog=cli.example("harden", "harden -p package --write", "harden submissions.zip -p sums"),
)
@click.argument("paths", nargs=-1, type=options.PATH, metavar="[SUBMISSION]...")
@options.seconds("The time for all of it.", 120)
@options.flag("--write", "Add the new tests to the problem.")
@options.valued("--seed S", click.IntRange(0), "Another seed tries other inputs.", 1)
@options.encoding
@options.jobs
@options.scheduler
@options.problem
@options.as_json
def harden(
    paths: tuple[Path, ...],
    seconds: float,
    write: bool,
    seed: int,
    encoding: str | None,
    jobs: int | None,
    scheduler: str | None,
    problem: ChosenProblem,
    as_json: bool,
) -> int:
    """Find wrong programs that the tests accept, and the fewest new tests that catch them.

    It tries the submissions, the problem's known solutions, and mutants of its accepted ones.
    """
    loaded = problem.load_for_submissions(to_harden, run_elsewhere=bool(scheduler))
    store = store_of(loaded, problem.location, problem.settings)
    if write and store.obstacle:
        raise UnusableError(f"--write is refused: {store.obstacle}")
    submissions = list(_candidates(loaded, paths, encoding))
    effort = workflow.Effort(seconds, seed)
    hardening = hardened(loaded, submissions, effort, workers(jobs, scheduler=scheduler))
    additions = additions_for(hardening, store)
    tests = placed(additions)
    writes = write and bool(additions) and not (hardening.interrupted or hardening.disputes)
    if not as_json:
        show(hardening_lines(hardening, tests))
    if writes:
        _write(problem, hardening, additions, has_students=bool(submissions))
    elif hardening.disputes:
        note("No test is written while the jury disagrees.")
    elif additions:
        note(f"Nothing is changed. --write adds {counted(len(additions), 'test')} like these.")
    if as_json:
        show([json_output.as_json(HardenResult.of(hardening, tests, writes))])
    return exit_status_of(hardening)


def exit_status_of(hardening: Hardening) -> int:
    if hardening.interrupted:
        return cli.INTERRUPTED
    if hardening.proven or hardening.disagreements or hardening.suspects:
        return cli.WRONG
    return cli.INCONCLUSIVE if hardening.is_inconclusive else cli.RIGHT


def hardened(
    problem: Problem, submissions: Sequence[Candidate], effort: workflow.Effort, pool: Workers
) -> Hardening:
    with progress("Hardening", effort.seconds) as update:
        return workflow.harden(problem, submissions, effort, pool, lambda spent: update(spent, ""))


def additions_for(hardening: Hardening, store: TestStore) -> list[Addition]:
    """The files that the new tests need: a copy for each group, or one where a spec has
    subtasks.
    """
    additions: list[Addition] = []
    for test in hardening.tests:
        catches = test.catches
        if store.problem.inputs.has_subtasks_in_spec:
            catches = {next(iter(catches)): sorted(set().union(*catches.values()))}
        for subtask, names in catches.items():
            additions.append(store.addition(test.cases[subtask], subtask, names, additions))
    return additions


def placed(additions: Sequence[Addition]) -> list[PlacedTest]:
    return [PlacedTest(e.name, e.group, e.case.input, e.catches) for e in additions]


def _candidates(
    problem: Problem, paths: Sequence[Path], encoding: str | None
) -> Iterator[Candidate]:
    taken = Counter(each.name for each in problem.jury.solutions)
    taken.update(
        each.entry for each in (problem.jury.reference.sources if problem.jury.reference else ())
    )
    for submission in gather(paths, encoding):
        name = full_name(submission.student)
        taken[name] += 1
        try:
            source = replace(submission, language=problem.judging.language).program(problem.asked)
        except NothingToRunError as reason:
            note(f"{name} is left out. {reason}")
        else:
            name += f" ({taken[name]})" if taken[name] > 1 else ""
            yield Candidate(name, source, submission.student)


def _write(
    problem: ChosenProblem, hardening: Hardening, additions: list[Addition], has_students: bool
) -> None:
    with added(additions, problem.location, problem.settings):
        catches = {each.name: each.catches for each in additions}
        uncaught = verify(problem.load_for_submissions(to_verify), hardening, catches)
    note(f"Wrote {counted(len(additions), 'test')}:")
    for each in additions:
        note(f"  {each.input_path}")
    proven = len(hardening.proven)
    note(f"Now {proven - len(uncaught)} of {counted(proven, 'proven program')} fail.")
    for name in uncaught:
        note(f"{name} fails only in some runs, and passed this time.")
    if hardening.jury:
        note("The accepted solutions that passed still do.")
    if hardening.suspects:
        note("Read the new tests: if the validator is too loose, they may be invalid.")
    if has_students:
        note("No mark changes until you grade again.")
    if (problem.location.folder or Path()).joinpath("generators/generators.yaml").exists():
        note("List the new tests in generators.yaml, or `bt generate` will remove them.")
