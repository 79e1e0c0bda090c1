"""Remarks on a search that do not change its verdict, and the faults that leave it without one."""

from collections.abc import Iterator

from harness.errors import JudgeError
from harness.inputs.requests import Strategy
from harness.judging.verdicts import TestResult, Verdict
from harness.problems.explanations import counted
from harness.problems.generated_tests import reference_prints
from harness.problems.parts.inputs import Inputs
from harness.problems.problem import Problem
from harness.search.closing import FIRST_LARGEST_ROUNDS
from harness.search.tally import Tally
from harness.workflows.notes import Note, NoteCode

_MOST_REMARKS = 2


def demand_a_working_reference(
    problem: Problem, tally: Tally, seed: int, failure: TestResult | None
) -> None:
    """Raise JudgeError if the reference only ever crashed, or printed nothing."""
    counts = tally.counts
    if counts.crashed and not (counts.checked or counts.too_slow or failure):
        if problem.inputs.assumptions:
            raise JudgeError("the reference crashed on every input, so the spec assumes too much.")
        raise JudgeError("the reference crashed on every input that was tried.")
    is_silent = counts.compared > 0 and not counts.printed
    if failure and is_silent:
        is_silent = failure.verdict is Verdict.WA and not reference_prints(problem, seed)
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


def skipped_inputs(inputs: Inputs, tally: Tally) -> Iterator[Note]:
    counts = tally.counts
    if counts.too_slow:
        share = counts.too_slow / (counts.too_slow + counts.checked)
        skipped = counted(counts.too_slow, "input")
        text = f"Skipped {skipped} ({share:.0%}), for which the reference is too slow."
        if inputs.space and share > 0.1:
            text += " --reference-limit, as in 'n <= 8', keeps them within its reach."
        yield Note(NoteCode.REFERENCE_TOO_SLOW, text)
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


def without_a_failure(
    problem: Problem, tally: Tally, seed: int, is_exhaustive: bool
) -> Iterator[Note]:
    """The notes on a search that found no failure."""
    inputs, counts = problem.inputs, tally.counts
    assert inputs.generator
    if failure := tally.too_many:
        yield Note(
            NoteCode.TOO_MANY_MAZES,
            f"One input of {counted(failure.case.count, inputs.unit)} gave {failure.verdict}. "
            f"That does not count: a judge's file holds at most {inputs.max_units}, and at that "
            "size they all pass.",
        )
    yield from skipped_inputs(problem.inputs, tally)
    if counts.cut_off:
        yield Note(
            NoteCode.GENERATOR_CUT_OFF,
            f"Stopped {inputs.generator} in {counted(counts.cut_off, 'run')} that took far longer "
            "than the others. It may loop for ever on some draws.",
        )
    yield from false_alarms(tally)
    if not (problem.jury.has_answers or problem.judging.needs_no_answers):
        yield Note(NoteCode.NO_REFERENCE, "There is no reference, so no answers were compared.")
    for each in list(tally.remarks.values())[:_MOST_REMARKS]:
        yield Note(
            NoteCode.UNDEFINED_BEHAVIOUR,
            f"Undefined behaviour that was not seen to do harm, at {each.file}:{each.line}: "
            f"{each.cause}",
        )
    if tally.is_repetitive and not is_exhaustive:
        different = tally.distinct.count or counts.compared
        is_seeded = inputs.generator.is_repeatable(seed) is not False
        advice = "Widen" if is_seeded else "Seed it from its argument, not from the clock, or widen"
        yield Note(
            NoteCode.GENERATOR_REPEATS,
            f"The generator repeats itself: it made only "
            f"{counted(different, 'distinct input')} in "
            f"{counts.repeats + different:,} runs. {advice} its ranges, if it can.",
        )
    has_bounds = Strategy.LARGEST in inputs.generator.strategies
    if has_bounds and tally.rounds_ended(Strategy.LARGEST) < FIRST_LARGEST_ROUNDS:
        yield Note(
            NoteCode.INPUTS_LEFT_OUT,
            "There was no time to try all the largest inputs. Give more --seconds.",
        )
    for text in inputs.generator.shortfalls(tally.rounds_completed):
        yield Note(NoteCode.INPUTS_LEFT_OUT, text)
