"""Carrying each kind of answer, such as YES, from the small tests of a suite to a large one."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from harness.inputs.parts import whole
from harness.inputs.requests import Request, Strategy
from harness.judging.test_cases import TestCase
from harness.judging.tools import ToolError
from harness.problems.problem import Problem
from harness.search.hints import hints_from
from harness.search.signals import answer_kind

_LEAST_LARGE_BYTES, _LARGE_SHARE, _MOST_KINDS, _TRIES, _MOST_EXAMPLES = 4000, 0.1, 4, 6, 40


class Carried(NamedTuple):
    cases: list[TestCase]
    notes: list[str]
    """A note on each kind of answer that no large test has."""


def large_tests_of_each_kind(
    problem: Problem, tests: Sequence[TestCase], small: Sequence[TestCase], name: str, seed: int
) -> Carried:
    """A large test for each kind of answer that only small ones have. `name` is its prefix."""
    assert problem.inputs.generator and problem.jury.reference
    words = hints_from((), problem.jury.reference.sources).printed
    answered = [case for case in tests if case.has_answer]
    least = max([_LEAST_LARGE_BYTES, *(_LARGE_SHARE * len(case.input) for case in answered)])
    of_large = {answer_kind(case.answer, words) for case in answered if len(case.input) >= least}
    examples = defaultdict(list)
    for case in sorted(small, key=lambda each: -len(each.input)):
        examples[answer_kind(case.answer, words)].append(case.input)
    carried = Carried([], [])
    if not of_large or None in of_large or len(examples) > _MOST_KINDS:
        return carried
    for kind in sorted(each for each in examples.keys() - of_large if each is not None):
        request, own = Request(Strategy.GROWN, seed), examples[kind]
        inputs = problem.inputs.generator.enlarged(own[:: -(-len(own) // _MOST_EXAMPLES)], request)
        for made in (each for each in islice(inputs, _TRIES) if len(each.text) >= least):
            with suppress(ToolError):
                case = whole(problem.answered(made, problem.judging.seconds_for_a_test))
                if answer_kind(case.answer, words) == kind:
                    carried.cases.append(replace(case, name=f"{name}{len(carried.cases) + 1}"))
                    break
        else:
            carried.notes.append(_lopsided(kind, of_large))
    return carried


def _lopsided(kind: str, of_large: set[str | None]) -> str:
    others = " or ".join(sorted(filter(None, of_large)))
    lack = (
        f"no large test has the answer {kind}" if kind else f"every large test's answer is {others}"
    )
    return (
        f"The large tests are lopsided: {lack}, although small ones differ. If large inputs can "
        "too, add a `family` to the spec, with the rules that make it so."
    )
