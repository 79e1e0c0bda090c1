"""What a search or a suite has shown. Its verdict, closing line and JSON all come from this."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from harness.execution.run import clock
from harness.inputs.generator import ProgramGenerator
from harness.inputs.no_input import NoInput
from harness.inputs.parts import InputSpace, InvalidInputError, Sizes
from harness.judging.test_cases import TestCase
from harness.judging.verdicts import Verdict
from harness.problems.explanations import counted
from harness.problems.parts.inputs import Inputs
from harness.problems.problem import Problem
from harness.search.rounds import SizesSeen
from harness.search.tally import Tally
from harness.workflows.notes import Note, NoteCode

ENOUGH_INPUTS = 30
ENOUGH_OF_A_BOUND = 0.5

_SECONDS_TO_COUNT_INPUTS = 0.5


class Reach(NamedTuple):
    """How far the inputs brought one size of the spec, such as n."""

    bound: int
    run: int
    """The greatest value in an input that the solution ran on."""
    compared: int
    """The greatest value in an input whose answers were compared."""


@dataclass(frozen=True)
class Evidence:
    checked: int = 0
    unit: str = "input"
    """The word for what `checked` counts: "input" or "maze"."""
    distinct: int | None = None
    test_cases: int | None = None
    """The number of test cases in all the inputs that were checked, if a spec counts them."""
    has_compared: bool = True
    """True if there were answers to compare with."""
    largest_compared: int | None = None
    """The number of tokens in the largest input whose answers were compared."""
    reached: Mapping[str, Reach] = field(default_factory=dict)
    self_checked: Mapping[str, int] = field(default_factory=dict)
    """The number of inputs that went through each self-check."""
    is_limited: bool = False
    """True if answers were compared only within --reference-limit."""
    is_exhaustive: bool = False
    """True if the few inputs that were checked are all the valid ones."""
    doubts: tuple[Note, ...] = ()
    """The reasons why it means little that nothing failed, each with what to do next."""

    @property
    def verdict(self) -> Verdict:
        """The verdict on a solution that has not failed."""
        return Verdict.INC if self.doubts else Verdict.AC


def of_a_search(problem: Problem, tally: Tally, has_failed: bool) -> Evidence:
    """What a search has shown, and why it may be inconclusive.

    One that found a failure never is.
    """
    counts, space = tally.counts, problem.inputs.space
    # An interactor that reads no input draws a new secret for each run.
    is_counted = problem.inputs.max_units == 1 and not isinstance(problem.inputs.generator, NoInput)
    distinct = tally.distinct.count if is_counted else None
    different = counts.checked if distinct is None else distinct
    is_few = different < ENOUGH_INPUTS and not has_failed
    is_exhaustive = is_few and _has_at_most(space, different)

    doubts = []
    if is_few and not is_exhaustive:
        doubts.append(_few_inputs(problem, tally, different))
    if not has_failed:
        doubts += _range_from_samples(space)
    short = tally.short_of_bounds(space, ENOUGH_OF_A_BOUND)
    if space and short and not (has_failed or is_exhaustive):
        lacked_time = not (set(short) <= tally.out_of_reach or _has_a_program(problem.inputs))
        doubts.append(_out_of_reach(problem, space, tally.sizes.run, short, lacked_time))

    return Evidence(
        counts.checked,
        problem.inputs.unit,
        distinct,
        test_cases=counts.test_cases if distinct and counts.test_cases > counts.checked else None,
        has_compared=counts.compared > 0,
        largest_compared=tally.most_tokens() if counts.compared else None,
        reached=_reached(space, tally.sizes),
        self_checked=dict(tally.self_checked),
        is_limited=problem.jury.reference_limit is not None,
        is_exhaustive=is_exhaustive,
        doubts=tuple(doubts),
    )


def of_a_suite(problem: Problem, cases: Iterable[TestCase]) -> Evidence:
    """The evidence of a generated test set, whose bounds are those within --reference-limit."""
    by_size = sorted(cases, key=lambda case: len(case.input), reverse=True)
    space, sizes = problem.jury.reference_limit or problem.inputs.space, SizesSeen()
    doubts = list(_range_from_samples(space))
    reached = {}
    if space and not any(space.is_near_the_size_limit(case.input) for case in by_size[:1]):
        for case in by_size:
            if sizes.run != space.size_bounds:  # Reading a large test again takes long.
                with suppress(InvalidInputError):  # A sample may be outside --reference-limit.
                    sizes.add_input(space.sizes_of(case.input), case.has_answer)
        reached = _reached(space, sizes)
        if short := space.short_of_bounds(sizes.run, ENOUGH_OF_A_BOUND):
            doubts.append(_out_of_reach(problem, space, sizes.run, short, lacked_time=False))
    return Evidence(len(by_size), distinct=len(by_size), reached=reached, doubts=tuple(doubts))


def _has_a_program(inputs: Inputs) -> bool:
    return isinstance(inputs.generator, ProgramGenerator)


def _has_at_most(space: InputSpace | None, count: int) -> bool:
    with clock.deadline(clock.now() + _SECONDS_TO_COUNT_INPUTS):
        return bool(space and space.has_at_most(count))
    return False


def _reached(space: InputSpace | None, sizes: SizesSeen) -> dict[str, Reach]:
    bounds = space.size_bounds if space else {}
    return {
        name: Reach(bound, sizes.run.get(name, 0), sizes.compared.get(name, 0))
        for name, bound in bounds.items()
    }


def _few_inputs(problem: Problem, tally: Tally, different: int) -> Note:
    counts = tally.counts
    advice = "Give more --seconds."
    if counts.too_slow > different:
        advice = "The reference is too slow for the rest. Give --reference-limit, as in 'n <= 8'."
    elif counts.cut_off > different:
        advice = (
            f"Most runs of {problem.inputs.generator} did not end in time. It may loop for ever."
        )
    elif tally.is_repetitive:
        advice = "The generator makes no others. Widen it"
        advice += (
            "." if problem.inputs.space else ", or write an input.spec to show that none exist."
        )
    elif problem.jury.reference_limit:
        advice = "Give more --seconds, or widen --reference-limit."
    inputs = counted(different, f"distinct {problem.inputs.unit}")
    return Note(
        NoteCode.FEW_INPUTS,
        f"Only {inputs} could be checked, and a verdict takes {ENOUGH_INPUTS}. {advice}",
    )


def _range_from_samples(space: InputSpace | None) -> Iterator[Note]:
    if space and (ranges := space.from_samples):
        yield Note(
            NoteCode.RANGE_FROM_SAMPLES,
            f"The spec takes a range from the samples, so {'; '.join(ranges)}. Write the "
            "statement's ranges in input.spec, and delete its lines about the samples. "
            "`candycorn init` writes that file.",
        )


def _out_of_reach(
    problem: Problem, space: InputSpace, sizes: Sizes, short: list[str], lacked_time: bool
) -> Note:
    phrases = (
        f"{name} reached {sizes.get(name, 0):,} of {space.size_bounds[name]:,}" for name in short
    )
    if lacked_time:
        advice = (
            "The generator made no larger input in time. Give more --seconds, or a --generator."
        )
    elif _has_a_program(problem.inputs):
        advice = (
            f"Make {problem.inputs.generator} print large inputs too, or remove it to use the spec."
        )
    else:
        advice = "The generator cannot reach that bound. Give a --generator beside the spec."
    return Note(
        NoteCode.BOUND_OUT_OF_REACH,
        f"No input came near the bounds: {'; '.join(phrases)}. {advice}",
    )
