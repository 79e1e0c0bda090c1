"""Keeping a suite within a number of bytes."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from harness.errors import UnusableError
from harness.inputs.parts import Generated, whole
from harness.inputs.requests import Request, Strategy
from harness.judging.test_cases import TestCase
from harness.judging.tools import ToolError
from harness.problems.problem import Problem

_SMALL_SHARE, _SPARE_SHARE, _STAND_INS, _ROUNDS = 0.01, 0.1, 3, 8


def size_of(cases: Iterable[TestCase]) -> int:
    return sum(len(each.input) + len(each.answer) for each in cases)


def those_that_fit(cases: Iterable[TestCase], room: float) -> list[TestCase]:
    """The test cases, in their order, without each that would take the total past `room`."""
    kept = []
    for case in cases:
        if (size := size_of([case])) <= room:
            kept.append(case)
            room -= size
    return kept


def within(problem: Problem, cases: Sequence[TestCase], room: float, seed: int) -> list[TestCase]:
    """The tests cut down to `room` bytes: the small ones, and as many large ones as fit.

    New, smaller tests stand in for the large ones that are left out.
    """
    if size_of(cases) <= room:
        return list(cases)
    small = [each for each in cases if size_of([each]) <= _SMALL_SHARE * room or each.is_sample]
    large = [each for each in cases if each not in small]
    kept = those_that_fit([*small, *large], room)
    if not any(each.has_answer for each in kept):
        raise UnusableError("no test fits in --max-bytes; raise it")
    chosen = [each for each in cases if each in kept]
    spare = room - size_of(kept)
    if spare > _SPARE_SHARE * room and not problem.inputs.generates_by_subtask:
        chosen += _largest_that_fit(problem, spare, seed)
    return chosen


def _largest_that_fit(problem: Problem, room: float, seed: int) -> Iterator[TestCase]:
    """Newly generated tests that each fit in a share of `room` bytes, the largest first."""
    assert problem.inputs.generator
    kinds = {Strategy.LARGEST, Strategy.COSTLY, Strategy.MEDIUM} & {
        *problem.inputs.generator.strategies
    }
    requests = (Request(kind, seed, n) for kind in sorted(kinds) for n in range(1, _ROUNDS + 1))
    made = (each for request in requests for each in problem.inputs.generator.generate(request))
    most = room / _STAND_INS
    fitting = {e.text: e for e in made if isinstance(e, Generated) and len(e.text) <= most}
    for number, text in enumerate(sorted(fitting, key=len, reverse=True)[:_STAND_INS], 1):
        with suppress(ToolError):
            case = whole(problem.answered(fitting[text], problem.judging.seconds_for_a_test))
            if size_of([case]) <= room:
                room -= size_of([case])
                yield replace(case, name=f"large/{number}")
