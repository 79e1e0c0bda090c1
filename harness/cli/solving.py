"""A contestant's commands: stress, diff and shrink."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from generators.maze import Size
from harness import cli
from harness.cli import options
from harness.cli.console import STANDARD_INPUT, note, progress, read_whole, show
from harness.cli.run_options import RunOptions, exit_status, workers
from harness.cli.saving import Saving
from harness.errors import JudgeError
from harness.execution.compile.compiling import CompileError
from harness.execution.compile.sources import own_source
from harness.inputs.parts import Problem, whole
from harness.judging.judge import Judge
from harness.judging.tools import ToolError
from harness.judging.verdicts import TestCase, Verdict
from harness.problems.explanations import counted
from harness.problems.test_files import MAX_INPUT_BYTES, plain_text
from harness.reports.terminal import outcome_lines
from harness.reports.text import printable
from harness.workflows import diff as comparing
from harness.workflows import stress as searching
from harness.workflows.outcomes import Outcome

_SHRINK_SECONDS = 20

_judging = options.together(
    options.running, options.language, options.sanitize, options.own_problem, options.as_json
)
_save = click.option(
    "--save",
    type=options.PATH,
    default="counterexamples",
    show_default=True,
    metavar="DIR",
    help="Where a counterexample is saved.",
)


@click.command(
    epilog=cli.example("stress sol.cpp", "stress sol.cpp --generator gen.py --reference brute.cpp"),
    context_settings={"allow_extra_args": True},
)
@click.argument("solution", type=options.PATH)
@click.option(
    "--seconds",
    type=options.Amount(0, 10**7),
    default=10,
    show_default=True,
    metavar="T",
    help="How long to search.",
)
@options.size
@options.seed
@options.jobs
@options.shrink_seconds(_SHRINK_SECONDS)
@_save
@_judging
def stress(
    solution: Path,
    seconds: float,
    size: Size | None,
    seed: int | None,
    jobs: int | None,
    shrink_seconds: float,
    save: Path,
    as_json: bool,
    **given: Any,
) -> int:
    """Search for an input on which SOLUTION fails, small ones first, and shrink it."""
    if extra := click.get_current_context().args:
        raise click.UsageError(
            f"{extra[0]} is one argument too many. Name one solution, a time with --seconds, and "
            "other programs with --generator and --reference. To try an input, use diff or shrink."
        )
    choices = RunOptions(**given)
    problem = choices.problem()
    stream = choices.stream(problem, size)

    def search(judge: Judge) -> Outcome:
        used_seed, began = options.chosen_seed(seed, stream.is_repeatable), time.monotonic()
        with progress("Searching", seconds) as update:

            def report(found: searching.Findings) -> None:
                remark = (
                    "shrinking a failure" if found.failure else counted(found.checked, problem.unit)
                )
                update(time.monotonic() - began, remark)

            return searching.stress(
                problem,
                stream,
                judge,
                workers(jobs),
                seed=used_seed,
                seconds=seconds,
                shrink_seconds=shrink_seconds,
                progress=report,
            )

    outcome = _judged(choices, problem, solution, search)
    return _report(outcome, problem, as_json, Saving(save, solution, choices))


@click.command(
    epilog=cli.example("diff sol.cpp tests/big.in", "diff --output big.out tests/big.in")
)
@click.argument("solution", type=options.PATH, required=False, metavar="SOLUTION")
@click.argument("file", required=False)
@click.option("--output", metavar="FILE", help="Compare this saved output; run nothing.")
@_judging
def diff(
    solution: Path | None, file: str | None, output: str | None, as_json: bool, **given: Any
) -> int:
    """Run SOLUTION on the input in FILE, and compare its output with the reference's.

    With --output, leave SOLUTION out. A missing FILE, or -, is standard input.
    """
    choices = RunOptions(**given)
    problem = choices.problem()
    if output:
        file = file or str(solution or STANDARD_INPUT)
        if file == output == STANDARD_INPUT:
            raise click.UsageError("The input and --output cannot both be standard input.")
        saved = plain_text(*read_whole(output, MAX_INPUT_BYTES))
        outcome = _caught(lambda: comparing.diff_saved(problem, _case(problem, file), saved))
    elif solution:
        outcome = _judged(
            choices,
            problem,
            solution,
            lambda judge: comparing.diff(problem, judge, _case(problem, file)),
        )
    else:
        raise click.UsageError("Name a SOLUTION, or saved output with --output.")
    return _report(outcome, problem, as_json)


@click.command(epilog=cli.example("shrink sol.cpp tests/big.in"))
@click.argument("solution", type=options.PATH)
@click.argument("file", required=False)
@options.shrink_seconds(_SHRINK_SECONDS)
@_save
@_judging
def shrink(
    solution: Path, file: str | None, shrink_seconds: float, save: Path, as_json: bool, **given: Any
) -> int:
    """Shrink the input in FILE, on which SOLUTION fails. FILE itself is left as it is."""
    choices = RunOptions(**given)
    problem = choices.problem()

    def reduce(judge: Judge) -> Outcome:
        case = _case(problem, file)
        with progress("Shrinking", shrink_seconds):
            return comparing.diff(problem, judge, case, shrink_seconds)

    outcome = _judged(choices, problem, solution, reduce)
    if outcome.verdict is Verdict.AC:
        note("The solution is right on this input, so there is nothing to shrink.")
    return _report(outcome, problem, as_json, Saving(save, solution, choices))


def _case(problem: Problem, file: str | None) -> TestCase:
    return whole(problem.read(*read_whole(file or STANDARD_INPUT, MAX_INPUT_BYTES)))


def _judged(
    choices: RunOptions, problem: Problem, solution: Path, work: Callable[[Judge], Outcome]
) -> Outcome:
    def build_and_work() -> Outcome:
        judge = choices.judge(own_source(solution, choices.chosen_language), problem)
        if judge.program.note:
            note(f"{solution}: {judge.program.note}")
        return work(judge)

    return _caught(build_and_work)


def _caught(work: Callable[[], Outcome]) -> Outcome:
    try:
        return work()
    except CompileError as error:
        return Outcome(Verdict.CE, message=str(error))
    except ToolError as error:
        return Outcome(Verdict.JE, message=error.with_input(), unusable_input=error.input)
    except JudgeError as error:
        return Outcome(Verdict.JE, message=str(error))


def _report(outcome: Outcome, problem: Problem, as_json: bool, saving: Saving | None = None) -> int:
    saved = None
    if saving and outcome.case:
        saved = saving.save({".in": outcome.case.input, ".ans": outcome.case.answer})
    elif saving and outcome.unusable_input:
        saved = saving.save({".in": outcome.unusable_input})
    for line in outcome.notes:
        note(line)
    if as_json:
        from harness.reports.data import outcome_json

        show([outcome_json(outcome, saved)])
    elif outcome.verdict is Verdict.JE:
        note(f"Judge error: {outcome.message}" + (f"\nIt is saved as {saved}." if saved else ""))
    else:
        show(outcome_lines(outcome, problem.unit))
        if saving and saved:
            show([printable(f"Saved. Try again with: {saving.command(saved)}")])
    return cli.INTERRUPTED if outcome.interrupted else exit_status([outcome.verdict])
