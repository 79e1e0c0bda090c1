"""A problem setter's commands on a finished test set: audit and export."""

import re
from itertools import count
from pathlib import Path

import click

from harness import cli
from harness.api.problems import ChosenProblem
from harness.api.saving import CounterexampleSaver
from harness.api.workers import workers
from harness.cli import options
from harness.cli.console import note, progress, show
from harness.cli.disagreements import reporting_a_disagreement
from harness.cli.harden import additions_for, exit_status_of, hardened, placed
from harness.cli.problem_command import ProblemCommand, Subject
from harness.files import demand_empty, write_new_folder
from harness.judging.verdicts import Verdict
from harness.options.of_a_problem import Topic
from harness.problems.explanations import counted
from harness.problems.loaders.additions import store_of
from harness.problems.loaders.for_a_test_set import to_audit, to_export, to_harden
from harness.problems.test_files import DEFAULT_SEED
from harness.reports import json_output
from harness.reports.harden import hardening_lines
from harness.reports.tables import audit_lines
from harness.reports.test_set_records import AuditResult
from harness.workflows import audit as auditing
from harness.workflows.hardening.harden import Effort
from harness.workflows.jury import with_agreed_tests
from harness.workflows.submission_judge import SubmissionJudge

_FORMATS = click.Choice(["2025-09", "legacy"])
_NOT_IN_A_PACKAGE = ["input_file", "output_file", "file", "driver", "calls"]
_NOT_IN_A_PACKAGE += ["ignore_prompts", "ignore_exit_status", "site_packages"]
_TOPICS = set(Topic) - {Topic.CLASS}


@click.command(
    cls=ProblemCommand,
    topics=_TOPICS,
    idle=["no_reference"],
    subject=lambda given: Subject(tests=given["folder"]),
    epilog=cli.example("audit", "audit -p package.zip", "audit --mutants"),
)
@click.argument("folder", type=options.PATH, required=False, metavar="[DIR]")
@options.flag("--mutants", "Look for small changes to a right solution that the tests miss.")
@options.seconds("The time for all the mutants.", 120)
@options.save
@options.jobs
@options.problem
@options.as_json
def audit(
    folder: Path | None,
    mutants: bool,
    seconds: float,
    save: Path,
    jobs: int | None,
    problem: ChosenProblem,
    as_json: bool,
) -> int:
    """Check that the tests give each known solution the verdict of its folder.

    DIR is the same as --tests DIR. For the maze, the solutions are programs with known mistakes.
    """
    loader = to_harden if mutants else to_audit
    is_maze = problem.location.is_maze  # Its solutions are candycorn's own.
    submission_judge = SubmissionJudge(
        problem.load(loader) if is_maze else problem.load_for_submissions(loader)
    )
    if mutants:
        submission_judge.problem.inputs.demand_no_assumptions()
    total, done = len(submission_judge.problem.jury.solutions), count(1)
    with progress("Auditing", total) as update:
        report = auditing.audit(
            submission_judge, workers(jobs, total), lambda: update(next(done), "")
        )
    hardening, saved = None, {}
    if mutants:
        hardening = hardened(
            submission_judge.problem, (), Effort(seconds, DEFAULT_SEED), workers(jobs)
        )
        saver = CounterexampleSaver(save, problem)
        for proof in hardening.proven:
            if (mutant := proof.candidate.mutant) and (case := proof.outcome.case):
                saved[proof.candidate] = saver.save(f"mutant-line-{mutant.line}", case)
    if as_json:
        show([json_output.as_json(AuditResult.of(report, hardening, saved))])
    else:
        show(audit_lines(report))
    if hardening and not as_json:
        store = store_of(submission_judge.problem, problem.location, problem.settings)
        show(["", *hardening_lines(hardening, placed(additions_for(hardening, store)))])
    if saved:
        note(f"Saved the inputs in {save}. `candycorn harden --write` adds tests to the problem.")
    if hardening and hardening.interrupted:
        return cli.INTERRUPTED
    if any(finding.verdict is Verdict.JE for finding in report.findings):
        return cli.JUDGE_ERROR
    is_wrong = report.invalid or any(each.objection for each in report.findings)
    if is_wrong or saved:
        return cli.WRONG
    return exit_status_of(hardening) if hardening else cli.RIGHT


@click.command(
    cls=ProblemCommand,
    topics=_TOPICS,
    idle=["no_reference", "interactor", *_NOT_IN_A_PACKAGE],
    epilog=cli.example("export ../sums", "export ../sums --format legacy"),
)
@click.argument("folder", type=options.PATH, metavar="DIR")
@options.valued("--format version F", _FORMATS, "Or legacy, which problemtools takes.", "2025-09")
@options.flag("--pass-fail", "Give no points, even if the groups have weights.")
@options.problem
def export(folder: Path, version: str, pass_fail: bool, problem: ChosenProblem) -> None:
    """Write the problem into the new folder DIR, as an ICPC package."""
    from harness.problems.loaders.icpc.export import has_validator_flags, package_files
    from harness.problems.loaders.icpc.exported_tests import ExportedTests, has_weights

    demand_empty(folder)
    with reporting_a_disagreement("Nothing is written."), progress("Checking the tests", 1):
        loaded, remarks = with_agreed_tests(problem.load(to_export), hears_stored_tests=True)
    for remark in remarks:
        note(remark)
    assert loaded.tests.root and loaded.statement
    tests, is_legacy = loaded.tests.root, version == "legacy"
    has_points = has_weights(tests) or loaded.inputs.has_subtasks_in_spec
    is_scored = has_points and not (pass_fail or loaded.statement.is_pass_fail)
    write_new_folder(folder, package_files(loaded, legacy=is_legacy, is_scored=is_scored))
    note(f"Wrote a {version} {'scoring' if is_scored else 'pass-fail'} package to {folder}.")
    if is_scored and not is_legacy:
        note("BAPCtools reads no scoring package; for it, give --pass-fail.")
    if not is_legacy and has_validator_flags(loaded):
        note("DOMjudge ignores this format's tolerance and case; for it, give --format legacy.")
    if not any(case.is_sample for case in tests.cases()):
        shown = ExportedTests(tests, is_scored, is_legacy).shown_as_sample()
        note(f"The test {shown.name} is the sample, since none is named as one.")
    if unanswered := sum(case.is_only_for_limits for case in tests.cases()):
        note(f"Left out {counted(unanswered, 'test')} with no answer, which a package cannot hold.")
    if not loaded.judging.limits.same_time_for_all:
        seconds = loaded.judging.limits.cpu_seconds
        note(f"A package gives every language {seconds:g} s, with no more for Python or Java.")
    if not re.fullmatch("[a-z0-9]+", folder.resolve().name):
        note("Judges want a package's folder named in lowercase letters and digits only.")
