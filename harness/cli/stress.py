"""A contestant's commands: stress, diff and shrink."""

import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import click

from harness import cli
from harness.cli import options
from harness.cli.chosen_problem import ChosenProblem, built_together
from harness.cli.console import STANDARD_INPUT, note, progress, read_whole, show
from harness.cli.problem_command import ProblemCommand, Subject
from harness.cli.saved_counterexamples import CounterexampleSaver
from harness.cli.settings_file import Values
from harness.cli.workers import exit_status, workers
from harness.errors import JudgeError
from harness.execution.compile.compiler import CompileError
from harness.execution.compile.languages import language_named
from harness.execution.compile.sources import own_source
from harness.files import MAX_INPUT_BYTES, plain_text, token_count
from harness.judging.test_cases import TestCase
from harness.judging.tools import ToolError
from harness.judging.verdicts import TestResult, Verdict
from harness.problems.explanations import counted
from harness.problems.loaders.needs import Needs, Part
from harness.problems.saved import record_of
from harness.reports.terminal import outcome_lines
from harness.reports.text import printable
from harness.workflows import diff as comparing
from harness.workflows import stress as searching
from harness.workflows.notes import Note, NoteCode
from harness.workflows.outcomes import Outcome
from harness.workflows.slowest import slowest as search_for_the_slowest

_SHRINK_SECONDS = 20
_JUDGING: tuple[Part, ...] = ("validator", "checker")

_TO_SEARCH = Needs(
    ("reference", "generator"), (*_JUDGING, "samples"), searches=True, does_without_a_reference=True
)

_judging = options.together(options.sanitize, options.problem, options.as_json)


def _subject(given: Values) -> Subject:
    if given.get("output"):  # The first argument is then the input.
        return Subject(named=[given["solution"], given["input_name"], given["output"]])
    return Subject(given["solution"], named=[given.get("input_name")])


@click.command(
    cls=ProblemCommand,
    subject=_subject,
    epilog=cli.example("stress sol.cpp", "stress sol.cpp --generator gen.py --reference brute.cpp"),
    context_settings={"allow_extra_args": True},
)
@click.argument("solution", type=options.PATH)
@options.seconds("How long to search.", 10)
@options.flag("--slowest", "Look for the valid input that takes SOLUTION longest.")
@options.size
@options.seed
@options.jobs
@options.shrink_seconds(_SHRINK_SECONDS)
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

    if slowest and not problem.location.is_maze:
        problem = problem.without_a_reference()

    def search() -> Outcome:
        loaded = problem.load(_TO_SEARCH, sanitize=sanitize, forgives_freopen=True)
        assert loaded.generator
        judge = built_together(loaded, solution)
        used_seed, began = (
            options.chosen_seed(seed, loaded.generator.is_repeatable),
            time.monotonic(),
        )
        with progress("Searching", seconds) as update:

            def report(checked: int, has_failed: bool) -> None:
                state = "shrinking" if has_failed else counted(checked, loaded.unit)
                update(time.monotonic() - began, state)

            if slowest:
                return search_for_the_slowest(
                    loaded, judge, used_seed, seconds, workers(jobs), report
                )
            budget = searching.Budget(seconds, shrink_seconds)
            return searching.stress(loaded, judge, used_seed, budget, workers(jobs), report)

    return _report(search, as_json, solution, CounterexampleSaver(save, problem))


@click.command(
    cls=ProblemCommand,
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

    def compare() -> Outcome:
        if solution:
            return _on_one_input(problem, solution, input_name, sanitize)
        saved = plain_text(*read_whole(str(output), MAX_INPUT_BYTES))
        given = read_whole(str(input_name), MAX_INPUT_BYTES)
        loaded = problem.load(Needs(("reference",), _JUDGING, given_input=given))
        return comparing.diff_saved(loaded, comparing.case_for(loaded, *given), saved)

    return _report(compare, as_json)


@click.command(
    cls=ProblemCommand, subject=_subject, epilog=cli.example("shrink sol.cpp tests/big.in")
)
@click.argument("solution", type=options.PATH)
@click.argument("input_name", type=options.PATH_OR_WORD, metavar="[FILE]", required=False)
@options.shrink_seconds(_SHRINK_SECONDS)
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

    def reduce() -> Outcome:
        with progress("Shrinking", shrink_seconds):
            outcome = _on_one_input(problem, solution, input_name, sanitize, shrink_seconds)
        if outcome.verdict is Verdict.AC:
            note("The solution is right on this input, so there is nothing to shrink.")
        return outcome

    return _report(reduce, as_json, solution, CounterexampleSaver(save, problem))


def _on_one_input(
    chosen: ChosenProblem,
    solution: Path,
    input_name: str | None,
    sanitize: bool,
    seconds: float = 0,
) -> Outcome:
    """Run the solution on the input and, given seconds for it, shrink a failure."""
    language = chosen.settings.language
    # A solution that cannot be used is reported before any wait for standard input.
    own_source(solution, language_named(language) if language else None)
    given = read_whole(input_name or STANDARD_INPUT, MAX_INPUT_BYTES)
    optional: tuple[Part, ...] = (*_JUDGING, "generator") if seconds else _JUDGING
    needs = Needs(("reference",), optional, given_input=given)
    problem = chosen.load(needs, sanitize=sanitize, forgives_freopen=True)
    judge = built_together(problem, solution)
    if seconds and problem.parts_of:
        case = comparing.case_to_shrink(problem, judge, *given)
    else:
        case = comparing.case_for(problem, *given)
    if input_name and input_name != STANDARD_INPUT:
        case = record_of(Path(input_name)).applied_to(case)
    return comparing.diff(problem, judge, case, seconds)


def _also(
    failure: TestResult, is_doubtful: bool, solution: Path, saver: CounterexampleSaver
) -> str:
    """Save a second failure, and give the note on it."""
    tokens = counted(token_count(failure.case.input), "token")
    saved = saver.save(solution.stem, failure.case)
    where = f", saved as {saved}" if saved else ""
    doubt = " that may not be valid" if is_doubtful else ""
    return f"It also gets {failure.verdict} on an input of {tokens}{doubt}{where}."


def _report(
    work: Callable[[], Outcome],
    as_json: bool,
    solution: Path = Path(),
    saver: CounterexampleSaver | None = None,
) -> int:
    try:
        outcome = work()
    except CompileError as error:
        outcome = Outcome(Verdict.CE, message=str(error))
    except ToolError as error:
        outcome = Outcome(Verdict.JE, message=error.with_input(), unusable_input=error.input)
    except JudgeError as error:
        outcome = Outcome(Verdict.JE, message=str(error))

    saved = None
    if saver and outcome.case and outcome.case.input:  # An empty one repeats nothing.
        saved = saver.save(solution.stem, outcome.case)
    elif saver and outcome.unusable_input:
        saved = saver.save("unusable", TestCase(outcome.unusable_input, b"", has_answer=False))
    if saver and outcome.also:
        is_doubtful = bool(outcome.counterexample and outcome.counterexample.assumes)
        also = _also(outcome.also, is_doubtful, solution, saver)
        outcome = replace(outcome, notes=(*outcome.notes, Note(NoteCode.ALSO_FAILS, also)))
    for each in outcome.notes:
        note(each.text)
    if as_json:
        from harness.reports.json_output import outcome_json

        show([outcome_json(outcome, saved)])
    elif outcome.verdict is Verdict.JE:
        note(f"Judge error: {outcome.message}" + (f"\nIt is saved as {saved}." if saved else ""))
    else:
        show(outcome_lines(outcome))
        if saver and saved and outcome.case and (example := outcome.counterexample):
            needs_a_reference = outcome.case.has_answer or example.transcript is not None
            command = saver.command(solution, saved, needs_a_reference)
            show([printable(f"Saved. Try again with: {command}")])
        elif saved:
            show([printable(f"Saved as {saved}.")])
    return cli.INTERRUPTED if outcome.interrupted else exit_status([outcome.verdict])
