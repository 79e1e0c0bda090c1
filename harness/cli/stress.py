"""A contestant's commands: stress, diff and shrink."""

from pathlib import Path

import click

from harness import cli
from harness.api import searching
from harness.api.problems import ChosenProblem
from harness.cli import options
from harness.cli.console import STANDARD_INPUT, note, progress, read_whole, show
from harness.cli.exit_status import exit_status
from harness.cli.problem_command import ProblemCommand, Subject, command_to_repeat
from harness.execution.compile.languages import language_named
from harness.execution.compile.sources import own_source
from harness.files import MAX_INPUT_BYTES, plain_text
from harness.judging.verdicts import Verdict
from harness.options.of_a_problem import Topic, Values
from harness.problems.loaders.inputs import NamedInput
from harness.problems.saved import Record, record_of
from harness.reports.records import SearchResult
from harness.reports.terminal import outcome_lines
from harness.reports.text import printable

_ON_ONE_INPUT = {Topic.FORMAT, Topic.ANSWERS, Topic.CHECKING, Topic.RUNNING, Topic.BUILDING}

_judging = options.together(options.sanitize, options.problem, options.as_json)


def _subject(given: Values) -> Subject:
    if given.get("output"):  # The first argument is then the input.
        return Subject(named=[given["solution"], given["input_name"], given["output"]])
    return Subject(given["solution"], named=[given.get("input_name")])


@click.command(
    cls=ProblemCommand,
    topics={*_ON_ONE_INPUT, Topic.GENERATING, Topic.TESTS},
    subject=_subject,
    epilog=cli.example("stress sol.cpp", "stress sol.cpp --generator gen.py --reference brute.cpp"),
    context_settings={"allow_extra_args": True},
)
@click.argument("solution", type=options.PATH)
@options.seconds("How long to search.", searching.SECONDS)
@options.flag("--slowest", "Look for the valid input that takes SOLUTION longest.")
@options.size
@options.seed
@options.jobs
@options.shrink_seconds(searching.SHRINK_SECONDS)
@options.save
@_judging
def stress(
    solution: Path,
    seconds: float,
    slowest: bool,
    seed: int | None,
    jobs: int | None,
    shrink_seconds: float,
    save: Path,
    sanitize: bool,
    problem: ChosenProblem,
    as_json: bool,
) -> int:
    """Search for an input on which SOLUTION fails, small ones first, and shrink it."""
    if extra := click.get_current_context().args:
        raise click.UsageError(
            f"{extra[0]} is one argument too many. Name one solution, a time with --seconds, and "
            "other programs with --generator and --reference. To try an input, use diff or shrink."
        )

    result = searching.stress(
        problem,
        solution,
        seconds=seconds,
        seed=seed,
        slowest=slowest,
        shrink_seconds=shrink_seconds,
        sanitize=sanitize,
        jobs=jobs,
        save=save,
    )
    return _report(result, as_json, solution)


@click.command(
    cls=ProblemCommand,
    topics=_ON_ONE_INPUT,
    subject=_subject,
    epilog=cli.example("diff sol.cpp tests/big.in", "diff --output big.out tests/big.in"),
)
@click.argument("solution", type=options.PATH, required=False, metavar="SOLUTION")
@click.argument("input_name", type=options.PATH_OR_WORD, metavar="[FILE]", required=False)
@click.option("--output", metavar="FILE", help="Compare this saved output; run nothing.")
@_judging
def diff(
    solution: Path | None,
    input_name: str | None,
    output: str | None,
    sanitize: bool,
    problem: ChosenProblem,
    as_json: bool,
) -> int:
    """Run SOLUTION on the input in FILE, and compare its output with the reference's.

    With --output, leave SOLUTION out. A missing FILE, or -, is standard input.
    """
    if output:
        solution, input_name = None, input_name or str(solution or STANDARD_INPUT)
        if input_name == output == STANDARD_INPUT:
            raise click.UsageError("The input and --output cannot both be standard input.")
    elif not solution:
        raise click.UsageError("Name a SOLUTION, or saved output with --output.")

    if solution:
        given, record = _input_for(problem, solution, input_name)
        result = searching.on_one_input(problem, solution, given, record, sanitize=sanitize)
    else:
        saved = plain_text(*read_whole(str(output), MAX_INPUT_BYTES))
        given = read_whole(str(input_name), MAX_INPUT_BYTES)
        result = searching.on_saved_output(problem, given, saved)
    return _report(result, as_json)


@click.command(
    cls=ProblemCommand,
    topics={*_ON_ONE_INPUT, Topic.GENERATING},
    subject=_subject,
    epilog=cli.example("shrink sol.cpp tests/big.in"),
)
@click.argument("solution", type=options.PATH)
@click.argument("input_name", type=options.PATH_OR_WORD, metavar="[FILE]", required=False)
@options.shrink_seconds(searching.SHRINK_SECONDS)
@options.save
@_judging
def shrink(
    solution: Path,
    input_name: str | None,
    shrink_seconds: float,
    save: Path,
    sanitize: bool,
    problem: ChosenProblem,
    as_json: bool,
) -> int:
    """Shrink the input in FILE, on which SOLUTION fails. FILE itself is left as it is."""

    given, record = _input_for(problem, solution, input_name)
    with progress("Shrinking", shrink_seconds):
        result = searching.on_one_input(
            problem,
            solution,
            given,
            record,
            shrink_seconds=shrink_seconds,
            sanitize=sanitize,
            save=save,
        )
    if result.verdict is Verdict.AC:
        note("The solution is right on this input, so there is nothing to shrink.")
    return _report(result, as_json, solution)


def _input_for(
    problem: ChosenProblem, solution: Path, input_name: str | None
) -> tuple[NamedInput, Record]:
    """The input to run a solution on, and the record that was saved with it."""
    language = problem.settings.language
    # A solution that cannot be used is reported before any wait for standard input.
    own_source(solution, language_named(language) if language else None)
    name = input_name or STANDARD_INPUT
    given = read_whole(name, MAX_INPUT_BYTES)
    return given, Record() if name == STANDARD_INPUT else record_of(Path(name))


def _report(result: SearchResult, as_json: bool, solution: Path = Path()) -> int:
    outcome, saved = result._outcome, result.saved
    for each in outcome.notes:
        note(each.text)
    if as_json:
        from harness.reports import json_output

        show([json_output.as_json(result)])
    elif outcome.verdict is Verdict.JE:
        note(f"Judge error: {outcome.message}" + (f"\nIt is saved as {saved}." if saved else ""))
    else:
        show(outcome_lines(outcome))
        if saved and outcome.case and (example := outcome.counterexample):
            needs_a_reference = outcome.case.has_answer or example.transcript is not None
            command = command_to_repeat(solution, saved, needs_a_reference)
            show([printable(f"Saved. Try again with: {command}")])
        elif saved:
            show([printable(f"Saved as {saved}.")])
    return cli.INTERRUPTED if outcome.interrupted else exit_status([outcome.verdict])
