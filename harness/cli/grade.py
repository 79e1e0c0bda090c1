"""A teacher's command: grade."""

import shlex
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from harness import cli
from harness.api.grading import SHRINK_SECONDS, Grading, name_of
from harness.api.problems import ChosenProblem
from harness.cli import options
from harness.cli.console import demand_replaceable, note, show, write_result
from harness.cli.disagreements import reporting_a_disagreement
from harness.cli.exit_status import exit_status
from harness.cli.problem_command import ProblemCommand, Subject
from harness.errors import AmbiguousError, JudgeError, UnusableError
from harness.judging.verdicts import Verdict
from harness.options.of_a_problem import Topic
from harness.problems.explanations import counted
from harness.problems.loaders.discovery import problem_folders_here
from harness.problems.location import Location
from harness.reports import gradescope as gradescope_format
from harness.reports.json_output import gradebook_json
from harness.reports.privacy import for_the_student, who_sees_what
from harness.reports.tables import grade_sections, grade_table, leniency_lines
from harness.submissions.course_systems import Course
from harness.submissions.failures import Shown
from harness.submissions.grades import Gradebook, Scoring
from harness.submissions.marks import Marking, OnConflict
from harness.submissions.overrides import read_overrides
from harness.submissions.overriding import with_overrides
from harness.submissions.roster import Submission, as_one_submission, gather
from harness.submissions.sheets import Sheet

if TYPE_CHECKING:
    from harness.reports.folder import ReportFolder

Choice = TypeVar("Choice")

_SCORINGS = click.Choice([each.value for each in Scoring])


@click.command(
    cls=ProblemCommand,
    topics=set(Topic),
    idle=["no_reference"],
    subject=lambda given: Subject(graded=given["paths"]),
    epilog=cli.example(
        "grade submissions.zip -p problem --report out",
        "grade submissions.zip -p a -p b --report out --gradebook worksheet.csv",
    ),
)
@click.argument("paths", nargs=-1, required=True, type=options.PATH, metavar="SUBMISSION...")
@options.valued("--report DIR", options.PATH, "Write a gradebook and a page a student; resumable.")
@options.valued(
    "--gradebook FILE", options.FILE_TO_READ, "Fill in this sheet from Moodle or Canvas."
)
@options.valued("--assignment NAME", str, "Its column, if Canvas's sheet has several.")
@options.valued("--overrides FILE", options.FILE_TO_READ, "A CSV that chooses files or sets marks.")
@options.flag("--keep-marks", "Leave a different mark that is already in the sheet.")
@options.flag("--overwrite-marks", "Replace a different mark that is already in the sheet.")
@options.flag("--match-by-id", "Fill in the sheet although its names differ from the download's.")
@options.encoding
@options.valued("--scoring HOW", _SCORINGS, "by-group, by-test or all-or-nothing.", "by-group")
@options.flag("--hide-tests", "Keep the tests' contents from students, except the samples.")
@options.flag("--show-tests", "Show students the secret tests too.")
@options.valued("--gradescope FILE", options.PATH, "Grade one submission into a results.json.")
@options.jobs
@options.scheduler
@options.sanitize
@options.shrink_seconds(SHRINK_SECONDS, " for each submission")
@options.problems
@options.as_json
def grade(
    paths: tuple[Path, ...],
    problems: dict[str, ChosenProblem],
    report: Path | None,
    gradebook: Path | None,
    assignment: str | None,
    overrides: Path | None,
    keep_marks: bool,
    overwrite_marks: bool,
    match_by_id: bool,
    encoding: str | None,
    scoring: str,
    hide_tests: bool,
    show_tests: bool,
    gradescope: Path | None,
    jobs: int | None,
    scheduler: str | None,
    sanitize: bool,
    shrink_seconds: float,
    as_json: bool,
) -> int:
    """Grade source files, a folder of them, a folder a student, or a course system's download."""
    if (gradebook and not report) or (assignment and not gradebook):
        raise click.UsageError("--assignment needs --gradebook, and --gradebook needs --report.")
    shown = _one_of(
        {Shown.SAMPLES: hide_tests, Shown.ALL: show_tests},
        Shown.ALL_BUT_SECRET,
        "--hide-tests and --show-tests",
    )
    choices: dict[OnConflict, bool] = {"keep": keep_marks, "overwrite": overwrite_marks}
    on_conflict: OnConflict = _one_of(choices, "stop", "--keep-marks and --overwrite-marks")
    if gradescope:
        demand_replaceable(gradescope, gradescope_format.SIGNATURE)
    if gradebook and report and gradebook.resolve() == (report / "upload.csv").resolve():
        raise UnusableError(f"{gradebook} would be written over; give a copy of it as --gradebook")
    sheet = Sheet.read(gradebook, assignment) if gradebook else None
    enrolled = sheet.names if sheet and sheet.system == "canvas" else {}
    course = Course(enrolled, tuple(filter(None, problems)))
    submissions = (
        [as_one_submission(paths, encoding)] if gradescope else gather(paths, encoding, course)
    )
    _suggest_an_encoding(submissions)
    names = [name or name_of(chosen.location) for name, chosen in problems.items()]
    if overrides := overrides or _earlier_overrides(report):
        submissions = with_overrides(submissions, read_overrides(overrides, names), sheet)
    marking = Marking.of(sheet, submissions, on_conflict, match_by_id) if sheet else None

    grading = Grading(submissions, Scoring(scoring), shrink_seconds, sanitize, jobs, scheduler)
    is_for_students = bool(report or gradescope)
    with reporting_a_disagreement("Nothing is graded.", as_json):
        judges = grading.judges(
            problems, [report, gradescope, gradebook, overrides], is_for_students
        )
    for judge in judges.values() if is_for_students else ():
        note(who_sees_what(judge.tests, shown))

    with _folder(report).opened() if report else nullcontext() as folder:
        book = grading.gradebook(
            next(iter(problems.values())), judges, folder.saved if folder else {}
        )
        for chosen in problems.values():
            _demand_that_the_maze_is_meant(chosen.location, book, fills_a_sheet=bool(sheet))
        if folder:
            is_moodle = any(each.system == "moodle" for each in submissions)
            lines = folder.write(book, shown, marking, is_moodle, overrides)
            if book.reused:
                note(f"Kept {counted(book.reused, 'result')} from an earlier run.")
            note("\n".join([*lines, *(marking.remarks() if marking else ())]))
        _print(book, as_json, with_details=not folder)
        if gradescope:
            _write_for_gradescope(gradescope, book, shown)
        return exit_status(each.result.verdict for each in book)


def _earlier_overrides(report: Path | None) -> Path | None:
    """The overrides file of the report's last run, so that a forgotten option loses no mark."""
    if not (path := _folder(report).overrides if report else None):
        return None
    if not path.is_file():
        raise UnusableError(
            f"The last run used the overrides in {path}, which is gone. Give --overrides with its "
            "new place, or with an empty file."
        )
    note(f"Using the overrides in {path}, as the last run did.")
    return path


def _one_of(flags: dict[Choice, bool], default: Choice, names: str) -> Choice:
    chosen = [choice for choice, is_given in flags.items() if is_given]
    if len(chosen) > 1:
        raise UnusableError(f"{names} contradict each other")
    return chosen[0] if chosen else default


def _demand_that_the_maze_is_meant(
    location: Location, book: Gradebook, fills_a_sheet: bool
) -> None:
    """Raise AmbiguousError if the maze was only the fallback, and its zeros would become marks."""
    if not location.is_maze or location.name:
        return
    if any(test.verdict is Verdict.AC for grade in book for test in grade.result.tests):
        return
    folders = problem_folders_here(location)
    if folders or fills_a_sheet:
        options = " or ".join(f"-p {shlex.quote(str(each))}" for each in folders[:5])
        raise AmbiguousError(
            "No problem was named, and no submission passes any test of the built-in maze, so no "
            f"marks are written. Name the problem: {options or '-p FOLDER'}. For the maze, "
            "give -p maze."
        )


def _suggest_an_encoding(submissions: list[Submission]) -> None:
    if any(member.is_garbled for each in submissions for member in each.members):
        note("Some names in the zip are not in UTF-8. Give their code page, as in --encoding gbk.")


def _folder(path: Path) -> "ReportFolder":
    from harness.reports.folder import ReportFolder

    return ReportFolder(path)


def _print(book: Gradebook, as_json: bool, with_details: bool) -> None:
    if as_json:
        sys.stdout.writelines(gradebook_json(book))
    else:
        show(grade_sections(each for each in book if with_details or each.score is None))
        show(grade_table(book))
        show(leniency_lines(book))


def _write_for_gradescope(path: Path, book: Gradebook, shown: Shown) -> None:
    """Write results.json. After a judge error write none, so that Gradescope gives no zero."""
    [only] = book
    if only.result.verdict is Verdict.JE:
        path.unlink(missing_ok=True)
        raise JudgeError(f"{path} is not written. {only.result.message}")
    results = gradescope_format.gradescope_json(for_the_student(only, shown))
    write_result(path, gradescope_format.SIGNATURE, results)
