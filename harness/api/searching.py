"""A contestant's functions: searching for a counterexample, and shrinking or trying one input."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from harness.api.listener import chosen_seed
from harness.api.problems import AnyPath, ChosenProblem
from harness.api.saving import CounterexampleSaver
from harness.api.workers import workers
from harness.errors import JudgeError
from harness.execution.compile.compiler import CompileError
from harness.files import token_count
from harness.judging.test_cases import TestCase
from harness.judging.tools import ToolError
from harness.judging.verdicts import TestResult, Verdict
from harness.problems.explanations import counted
from harness.problems.loaders.for_a_solution import to_search, to_try_one_input
from harness.problems.loaders.inputs import NamedInput
from harness.problems.saved import Record
from harness.reports.records import SearchResult
from harness.workflows import diff as comparing
from harness.workflows import stress as searching
from harness.workflows.notes import Note, NoteCode
from harness.workflows.outcomes import Outcome
from harness.workflows.slowest import slowest as search_for_the_slowest

SECONDS, SHRINK_SECONDS = 10, 20


def stress(
    problem: ChosenProblem,
    solution: AnyPath,
    *,
    seconds: float = SECONDS,
    seed: int | None = None,
    slowest: bool = False,
    shrink_seconds: float = SHRINK_SECONDS,
    sanitize: bool = False,
    jobs: int | None = None,
    save: AnyPath | None = None,
) -> SearchResult:
    """Search for an input on which a solution fails, and shrink it.

    With `slowest`, search for the input that takes it longest. A counterexample is written to a
    file only if `save` names a folder. Raises UnusableError.
    """
    path = Path(solution)
    chosen = problem.for_command("stress", solution=path)
    if slowest and not chosen.location.is_maze:
        chosen = chosen.without_a_reference()

    def search() -> Outcome:
        loaded = chosen.load(to_search, sanitize=sanitize, forgives_freopen=True)
        assert loaded.inputs.generator
        judge, pool = chosen.built_together(loaded, path), workers(jobs)
        used_seed = chosen_seed(seed, loaded.inputs.generator.is_repeatable, chosen.listener)
        began = time.monotonic()
        with chosen.listener.progress("Searching", seconds) as update:

            def report(checked: int, has_failed: bool) -> None:
                state = "shrinking" if has_failed else counted(checked, loaded.inputs.unit)
                update(time.monotonic() - began, state)

            if slowest:
                return search_for_the_slowest(loaded, judge, used_seed, seconds, pool, report)
            budget = searching.Budget(seconds, shrink_seconds)
            return searching.stress(loaded, judge, used_seed, budget, pool, report)

    return _result(search, chosen, path, save)


def on_one_input(
    problem: ChosenProblem,
    solution: Path,
    given: NamedInput,
    record: Record,
    *,
    shrink_seconds: float = 0,
    sanitize: bool = False,
    save: Path | None = None,
) -> SearchResult:
    """Run a solution on an input and, given seconds for it, shrink a failure."""

    def compare() -> Outcome:
        loader = partial(to_try_one_input, typed=given, shrinks=bool(shrink_seconds))
        loaded = problem.load(loader, sanitize=sanitize, forgives_freopen=True)
        judge = problem.built_together(loaded, solution)
        if shrink_seconds and loaded.inputs.parts_of:
            case = comparing.case_to_shrink(loaded, judge, *given)
        else:
            case = comparing.case_for(loaded, *given)
        return comparing.diff(loaded, judge, record.applied_to(case), shrink_seconds)

    return _result(compare, problem, solution, save)


def on_saved_output(problem: ChosenProblem, given: NamedInput, output: bytes) -> SearchResult:
    """Judge an output that was saved earlier. No solution is run."""

    def compare() -> Outcome:
        loaded = problem.load(partial(to_try_one_input, typed=given))
        return comparing.diff_saved(loaded, comparing.case_for(loaded, *given), output)

    return _result(compare, problem, Path(), None)


def _result(
    work: Callable[[], Outcome], problem: ChosenProblem, solution: Path, save: AnyPath | None
) -> SearchResult:
    """Do the work, turn a fault of a program into its verdict, and save what was found."""
    try:
        outcome = work()
    except CompileError as error:
        outcome = Outcome(Verdict.CE, message=str(error))
    except ToolError as error:
        outcome = Outcome(Verdict.JE, message=error.with_input(), unusable_input=error.input)
    except JudgeError as error:
        outcome = Outcome(Verdict.JE, message=str(error))

    saved, saver = None, CounterexampleSaver(Path(save), problem) if save else None
    if saver and outcome.case and outcome.case.input:  # An empty one repeats nothing.
        saved = saver.save(solution.stem, outcome.case)
    elif saver and outcome.unusable_input:
        saved = saver.save("unusable", TestCase(outcome.unusable_input, b"", has_answer=False))
    if also := outcome.also:
        is_doubtful = bool(outcome.counterexample and outcome.counterexample.assumes)
        where = saver.save(solution.stem, also.case) if saver else None
        outcome = replace(outcome, notes=(*outcome.notes, _also(also, is_doubtful, where)))
    return SearchResult.of(outcome, saved)


def _also(failure: TestResult, is_doubtful: bool, saved: Path | None) -> Note:
    tokens = counted(token_count(failure.case.input), "token")
    doubt = " that may not be valid" if is_doubtful else ""
    where = f", saved as {saved}" if saved else ""
    text = f"It also gets {failure.verdict} on an input of {tokens}{doubt}{where}."
    return Note(NoteCode.ALSO_FAILS, text)
