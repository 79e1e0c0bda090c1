"""How much a search shows: its counts, and the reasons to doubt an acceptance."""

from collections.abc import Iterator
from dataclasses import replace

from harness.errors import JudgeError
from harness.inputs.requests import Strategy
from harness.judging.verdicts import TestResult, Verdict
from harness.problems.explanations import counted
from harness.problems.problem import Problem
from harness.search.tally import Tally
from harness.workflows.notes import Note, NoteCode
from harness.workflows.outcomes import Outcome

FIRST_LARGEST_ROUNDS = 3
"""The number of rounds at the bounds that every search should have time for."""

_FEW_INPUTS = 50


def with_counts(outcome: Outcome, problem: Problem, tally: Tally) -> Outcome:
    counts = tally.counts
    is_one_game = problem.is_interactive and tally.distinct.count == 1
    distinct = tally.distinct.count if problem.max_units == 1 and not is_one_game else None
    return replace(
        outcome,
        checked=counts.checked,
        distinct=distinct,
        test_cases=counts.test_cases if distinct and counts.test_cases > counts.checked else None,
        largest_compared=tally.most_tokens() if counts.compared else None,
    )


def demand_evidence(problem: Problem, tally: Tally, seed: int, failure: TestResult | None) -> None:
    """Raise JudgeError if the search has compared nothing that could support its verdict."""
    counts = tally.counts
    if not (counts.checked or failure):
        if counts.too_slow:
            raise JudgeError(
                f"the reference is too slow for all {counted(counts.too_slow, 'input')} that were "
                "tried. Make the generator print smaller ones, or give more --seconds."
            )
        if counts.cut_off:
            raise JudgeError(f"{problem.generator} never ended in time. It may loop for ever.")
        if problem.assumptions:
            raise JudgeError("the reference crashed on every input, so the spec assumes too much.")
        if counts.crashed:
            raise JudgeError("the reference crashed on every input that was tried.")
    is_silent = counts.compared > 0 and not counts.printed
    if failure and is_silent:
        is_silent = failure.verdict is Verdict.WA and not problem.reference_prints(seed)
    if is_silent:
        raise JudgeError(
            "every output of the reference was empty, so no answers were compared. "
            "It must print to standard output, and not to a file."
        )


def nothing_certain(tally: Tally) -> Note:
    """The note on a search that found only outputs that differ."""
    inputs = counted(tally.distinct.count, "input")
    return Note(
        NoteCode.NOTHING_CERTAIN,
        f"On {inputs} it did not crash, and agreed with the reference on whether an answer exists.",
    )


def skipped_inputs(tally: Tally) -> Iterator[Note]:
    counts = tally.counts
    if counts.too_slow:
        share = counts.too_slow / (counts.too_slow + counts.checked)
        inputs = counted(counts.too_slow, "input")
        yield Note(
            NoteCode.REFERENCE_TOO_SLOW,
            f"Skipped {inputs} ({share:.0%}), for which the reference is too slow.",
        )
    if counts.crashed:
        yield Note(
            NoteCode.REFERENCE_CRASHES,
            f"Skipped {counted(counts.crashed, 'large input')}, on which the reference crashes.",
        )


def false_alarms(tally: Tally) -> Iterator[Note]:
    if tally.counts.false_alarms:
        yield Note(
            NoteCode.FALSE_ALARM,
            "A fast run of the solution failed once, and no ordinary launch did. Look for "
            "uninitialised memory, randomness or a race; --sanitize may show it.",
        )


def doubts(problem: Problem, tally: Tally, seed: int) -> Iterator[Note]:
    """Notes on why a search that found no failure may have shown little."""
    assert problem.generator
    counts = tally.counts
    if failure := tally.too_many:
        yield Note(
            NoteCode.TOO_MANY_MAZES,
            f"One input of {counted(failure.case.count, problem.unit)} gave {failure.verdict}. "
            f"That does not count: a judge's file holds at most {problem.max_units}, and at that "
            "size they all pass.",
        )
    yield from skipped_inputs(tally)
    if counts.cut_off:
        yield Note(
            NoteCode.GENERATOR_CUT_OFF,
            f"Stopped {problem.generator} in {counted(counts.cut_off, 'run')} that took far longer "
            "than the others. It may loop for ever on some draws.",
        )
    yield from false_alarms(tally)
    if not counts.compared:
        yield Note(NoteCode.NO_REFERENCE, "There is no reference, so no answers were compared.")
    yield from _too_few(problem, tally, seed)
    has_bounds = Strategy.LARGEST in problem.generator.strategies
    if has_bounds and tally.rounds_ended(Strategy.LARGEST) < FIRST_LARGEST_ROUNDS:
        yield Note(
            NoteCode.INPUTS_LEFT_OUT,
            "There was no time to try all the largest inputs. Give more --seconds.",
        )
    for text in problem.generator.shortfalls(tally.rounds_completed):
        yield Note(NoteCode.INPUTS_LEFT_OUT, text)


def _too_few(problem: Problem, tally: Tally, seed: int) -> Iterator[Note]:
    assert problem.generator
    counts, distinct = tally.counts, tally.distinct.count
    inputs = counted(distinct, "distinct input")
    if counts.repeats > 2 * distinct:
        is_seeded = problem.generator.is_repeatable(seed)
        advice = "Widen" if is_seeded else "Seed it from its argument, not from the clock, or widen"
        yield Note(
            NoteCode.GENERATOR_REPEATS,
            f"The generator repeats itself: it made only {inputs} in "
            f"{counts.repeats + counts.checked:,} runs. {advice} its ranges, if it can.",
        )
    elif distinct and (counts.checked if problem.is_interactive else distinct) < _FEW_INPUTS:
        yield Note(
            NoteCode.FEW_INPUTS,
            f"Only {inputs} could be checked in the time. Give more --seconds, or make the "
            "inputs smaller or the reference faster.",
        )
