"""The command that starts a problem: init."""

from collections import Counter
from pathlib import Path

import click

from harness import cli
from harness.cli import options
from harness.cli.console import note, read_whole
from harness.errors import UnusableError
from harness.files import write_file
from harness.problems import new_problem
from harness.problems.new_problem import NewProblem
from harness.problems.part_names import SPEC_FILE, statements_among
from harness.problems.settings import SETTINGS_FILE, Settings
from harness.statements.statement import MAX_STATEMENT_BYTES, Statement, statements_in

_COMPANION_PORT = 10043
_THEN = (
    "and run `candycorn stress` on your solution. To compare answers too, write a slow but sure "
    "`solve` in jury.py, or a brute.py or brute.cpp."
)


@click.command(
    epilog=cli.example("init sums", "init sums --statement page.html", "init round --listen")
)
@click.argument("folder", type=options.PATH, default=".", metavar="[DIR]")
@options.valued("--statement FILE", str, "Take the samples, limits and spec from it; - is stdin.")
@options.flag("--listen", "Receive a problem or a contest from Competitive Companion.")
@options.valued("--port N", click.IntRange(0, 65535), "To listen on.", _COMPANION_PORT)
@options.flag("--several-answers", "Write a template for a checker too.")
def init(
    folder: Path, statement: str | None, listen: bool, port: int, several_answers: bool
) -> None:
    """Start a problem in DIR, or here: its settings, spec and samples. Nothing is overwritten."""
    if listen and statement:
        raise click.UsageError("Give --statement or --listen, not both.")
    found = statements_among(folder.iterdir()) if folder.is_dir() else []
    if listen:
        _from_companion(folder, port)
    elif statement or found:
        _from_statement(folder, statement or str(found[0]))
    else:
        _start(folder, NewProblem(Settings(several_answers=several_answers)))
        note(f"Next: describe the input in {folder / SPEC_FILE}, {_THEN}")
    if several_answers:
        _write_missing(folder, new_problem.checker_template())


def _from_statement(folder: Path, name: str) -> None:
    statements = statements_in(*read_whole(name, MAX_STATEMENT_BYTES))
    taken: Counter[str] = Counter()
    for title, statement in statements:
        own = new_problem.folder_name(title)
        taken[own] += 1
        own += f"-{taken[own]}" if taken[own] > 1 else ""
        _start_from(folder / own if statements[1:] else folder, statement)
    if statements[1:]:
        note(f"The page holds {len(statements)} problems, and each has a folder in {folder}.")


def _start_from(folder: Path, statement: Statement) -> None:
    if not statement.samples and not statement.facts.is_interactive:
        raise UnusableError(
            f"{statement.name} has no samples under headings such as Sample Input or Examples. "
            "Is it the statement's own page, in English?"
        )
    _start(folder, NewProblem.from_statement(statement))
    if statement.facts.is_interactive:
        note(
            "The problem is interactive. Next: describe the judge's secret in "
            f"{folder / SPEC_FILE}, "
            f"fill in {new_problem.INTERACTOR_TEMPLATE}, and run `candycorn stress`."
        )
        return
    if statement.draft.failure:
        note(f"The constraints are not used: {statement.draft.failure}.")
    if statement.facts.has_several_answers:
        place = f"check in {new_problem.JURY_TEMPLATE}"
        place = place if statement.draft.text else new_problem.CHECKER_TEMPLATE
        note(f"Several answers may be right. To judge them, fill in {place}.")
    note(f"Next: check {folder / SPEC_FILE} against the statement, {_THEN}")


def _from_companion(folder: Path, port: int) -> None:
    from harness.problems.companion import received_problems

    def announce(port: int) -> None:
        note(f"Listening on port {port}. Click Competitive Companion's button in your browser.")

    for problem in received_problems(port, announce):
        # A second problem's samples must not join those of the first.
        has_own_folder = problem.batch.size > 1 or (folder / SETTINGS_FILE).exists()
        own = folder / problem.folder_name if has_own_folder else folder
        _start(own, problem.new_problem())


def _start(folder: Path, problem: NewProblem) -> None:
    _write_missing(folder, problem.files_for(folder))
    for line in problem.notes:
        note(line)


def _write_missing(folder: Path, files: new_problem.Files) -> None:
    for name, data in files.items():
        path = folder / name
        beside = path.parent.iterdir() if path.parent.is_dir() else ()
        if existing := next((p for p in beside if p.name.lower() == path.name.lower()), None):
            note(f"Kept {existing}.")
        else:
            write_file(path, data)
            note(f"Wrote {path}.")
