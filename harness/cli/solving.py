"""A contestant's commands: stress, diff and shrink."""

import shlex
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from harness import cli
from harness.cli import options
from harness.cli.console import STANDARD_INPUT, note, progress, read_whole, show
from harness.cli.run_options import RunOptions, exit_status, probed, workers
from harness.cli.saving import Saving
from harness.errors import JudgeError
from harness.execution.compile.compiling import CompileError
from harness.files import MAX_INPUT_BYTES, plain_text
from harness.inputs.parts import whole
from harness.judging.test_cases import TestCase
from harness.judging.tools import ToolError
from harness.judging.verdicts import Verdict
from harness.problems.explanations import counted
from harness.problems.loaders.folder import candidates
from harness.problems.loaders.needs import Needs, Part
from harness.problems.problem import Problem
from harness.reports.terminal import outcome_lines
from harness.reports.text import printable
from harness.workflows import diff as comparing
from harness.workflows import stress as searching
from harness.workflows.outcomes import Outcome
from harness.workflows.search import Findings

_SHRINK_SECONDS = 20
_JUDGING: tuple[Part, ...] = ("validator", "checker")

_judging = options.together(options.language, options.sanitize, options.problem, options.as_json)
_save = options.save


@click.command(
    epilog=cli.example(
        "stress sol.cpp -p .", "stress sol.cpp --generator gen.py --reference brute.cpp"
    ),
    context_settings={"allow_extra_args": True},
)
@click.argument("solution", type=options.PATH)
@options.valued("--seconds T", options.Amount(0, 10**7), "How long to search.", 10)
@options.size
@options.seed
@options.jobs
@options.shrink_seconds(_SHRINK_SECONDS)
@_save
@_judging
def stress(
    solution: Path,
    seconds: float,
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
    run_options = RunOptions.of(given)
    loaded = run_options.problem(Needs(("reference", "generator"), _JUDGING, solution))

    if run_options.parts.is_maze and not run_options.parts.generator:
        _suggest_the_folder(solution)

    def search() -> Outcome:
        assert loaded.generator
        judge = run_options.built_together(solution, loaded)
        used_seed = options.chosen_seed(seed, loaded.generator.is_repeatable)
        problem = probed(loaded, loaded.generated_cases(used_seed))
        judge, began = replace(judge, runner=problem.runner), time.monotonic()
        with progress("Searching", seconds) as update:

            def report(found: Findings) -> None:
                checked = counted(found.checked, problem.unit)
                update(time.monotonic() - began, "shrinking" if found.failure else checked)

            budget = searching.Budget(seconds, shrink_seconds)
            return searching.stress(problem, judge, used_seed, budget, workers(jobs), report)

    return _report(search, loaded, as_json, Saving(save, solution, run_options))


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
    if output:
        solution, file = None, file or str(solution or STANDARD_INPUT)
        if file == output == STANDARD_INPUT:
            raise click.UsageError("The input and --output cannot both be standard input.")
    elif not solution:
        raise click.UsageError("Name a SOLUTION, or saved output with --output.")
    run_options = RunOptions.of(given)
    loaded = run_options.problem(Needs(("reference",), _JUDGING, solution))

    def compare() -> Outcome:
        if solution:
            return _on_one_input(run_options, loaded, solution, file)
        saved = plain_text(*read_whole(str(output), MAX_INPUT_BYTES))
        case = _case(loaded, file)
        return comparing.diff_saved(probed(loaded, [case]), case, saved)

    return _report(compare, loaded, as_json)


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
    run_options = RunOptions.of(given)
    problem = run_options.problem(Needs(("reference",), ("generator", *_JUDGING), solution))

    def reduce() -> Outcome:
        with progress("Shrinking", shrink_seconds):
            outcome = _on_one_input(run_options, problem, solution, file, shrink_seconds)
        if outcome.verdict is Verdict.AC:
            note("The solution is right on this input, so there is nothing to shrink.")
        return outcome

    return _report(reduce, problem, as_json, Saving(save, solution, run_options))


def _suggest_the_folder(solution: Path) -> None:
    folder = solution.parent
    has_spec = folder.is_dir() and (folder / "input.spec").exists()
    parts: tuple[Part, ...] = ("generator", "reference")
    if has_spec or (folder.is_dir() and all(candidates(folder, part, solution) for part in parts)):
        option = f"-p {shlex.quote(str(folder))}"
        note(f"This tests the built-in maze. For the problem in its folder, add {option}")


def _on_one_input(
    run_options: RunOptions, problem: Problem, solution: Path, file: str | None, seconds: float = 0
) -> Outcome:
    judge = run_options.built_together(solution, problem)
    if seconds and problem.parts_of:
        problem = probed(problem, problem.generated_cases(1))
        judge, given = replace(judge, runner=problem.runner), file or STANDARD_INPUT
        case = comparing.case_to_shrink(problem, judge, *read_whole(given, MAX_INPUT_BYTES))
    else:
        problem = probed(problem, [case := _case(problem, file)])
    return comparing.diff(problem, replace(judge, runner=problem.runner), case, seconds)


def _case(problem: Problem, file: str | None) -> TestCase:
    return whole(problem.read(*read_whole(file or STANDARD_INPUT, MAX_INPUT_BYTES)))


def _report(
    work: Callable[[], Outcome], problem: Problem, as_json: bool, saving: Saving | None = None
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
    if saving and outcome.case:
        saved = saving.save_case(saving.solution.stem, outcome.case)
    elif saving and outcome.unusable_input:
        saved = saving.save("unusable", {".in": outcome.unusable_input})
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
            has_answer = problem.is_dialogue or bool(outcome.case and outcome.case.has_answer)
            command = saving.command(saved, has_answer)
            show([printable(f"Saved. Try again with: {command}")])
    return cli.INTERRUPTED if outcome.interrupted else exit_status([outcome.verdict])
