"""A whole test set: the generator's tests, balanced in their answers, and then hardened."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from harness.errors import JudgeError
from harness.execution.servers.executor import Servers
from harness.execution.workers.pool import Workers
from harness.inputs.parts import InvalidInputError, whole
from harness.judging.answers import plain_answer
from harness.judging.test_cases import TestCase, TestGroup
from harness.problems.generated_tests import generated_tests
from harness.problems.parts.inputs import Inputs
from harness.problems.problem import Problem
from harness.problems.subtasks import grouped_by_subtask
from harness.search.answers import cases_with_varied_answers
from harness.workflows import evidence
from harness.workflows.evidence import Evidence
from harness.workflows.hardening.harden import Effort, harden
from harness.workflows.hardening.results import Hardening
from harness.workflows.jury import DisagreementError, Jury
from harness.workflows.large_answers import large_tests_of_each_kind
from harness.workflows.suite_size import size_of, those_that_fit, within

_TESTS_BEFORE_HARDENING, _TESTS_OF_A_SUBTASK, _ANSWER_SHARE = 42, 24, 0.2
_FEWEST_TESTS, _MOST_ALIKE, _ROOM_FOR_MISTAKES = 24, 2 / 3, 0.05
_SPARE_KINDS = ("tiny", "random", "small", "answers")
"""The kinds of test that are there for no bound, and so may make room for others."""


Progress = Callable[[float, str], object]
"""A callback that gets the share of the work that is done, and the name of the present step."""


class SuiteOrder(NamedTuple):
    """What kind of suite is wanted."""

    seed: int
    seconds: float
    """The time for rare answers and for mistakes. With none, the generator's tests stay."""
    max_bytes: int | None = None
    """The most that all the inputs and answers may hold."""


class Suite(NamedTuple):
    tests: TestGroup
    evidence: Evidence
    hardening: Hardening | None
    notes: list[str]


def suite(problem: Problem, order: SuiteOrder, workers: Workers, progress: Progress) -> Suite:
    """Make a test set on which the jury agrees. Raises DisagreementError."""
    seed, seconds, room = order.seed, order.seconds, order.max_bytes or math.inf
    jury, hardening, notes = Jury(problem), None, list[str]()
    jury.demand_a_right_reference(problem.tests.given)
    jury.agreed(problem.tests.given)
    progress(0, "generating")
    tests = generated_tests(problem, seed)
    if seconds and problem.inputs.max_units == 1 and problem.jury.has_answers:
        progress(0.25, "looking for rare answers")
        chosen, notes = _chosen(problem, tests, seed, seconds)
        progress(0.4, "asking the jury")
        chosen = within(problem, chosen, (1 - _ROOM_FOR_MISTAKES) * room, seed)
        cases = those_that_fit(_answered(jury.agreed(chosen)), room)
        effort = Effort((1 - _ANSWER_SHARE) * seconds, seed, is_brief=True)
        with_tests = problem.with_tests(_grouped(problem.inputs, cases))

        def trying_mistakes(spent: float) -> None:
            progress(0.5 + 0.5 * spent / effort.seconds, "trying mistakes")

        hardening = harden(with_tests, (), effort, workers, trying_mistakes)
        if hardening.interrupted:
            raise KeyboardInterrupt
        if disputes := hardening.disputes:
            raise DisagreementError(min(disputes, key=lambda each: len(each.input)))
        mistakes = (
            each for each in _mistakes(hardening) if problem.jury.is_within_limit(each.input)
        )
        tests = _grouped(problem.inputs, [*cases, *those_that_fit(mistakes, room - size_of(cases))])
    else:
        agreed = {case.name: case for case in _answered(jury.agreed(tests.cases()))}
        tests = tests.with_cases(lambda case: agreed[case.name])
        if size_of(agreed.values()) > room:
            fitting = jury.agreed(within(problem, list(agreed.values()), room, seed))
            tests = _grouped(problem.inputs, those_that_fit(fitting, room))
        tests = (
            _grouped(problem.inputs, tests.cases())
            if problem.inputs.has_subtasks_in_spec
            else tests
        )
    shown = evidence.of_a_suite(problem, tests.distinct_cases())
    return Suite(tests, shown, hardening, [*_notes_on_samples(problem), *jury.notes, *notes])


def _answered(cases: list[TestCase]) -> list[TestCase]:
    if all(case.is_only_for_limits or case.is_sample for case in cases):
        raise JudgeError("the reference is too slow for every input that was generated")
    return cases


def _chosen(
    problem: Problem, tests: TestGroup, seed: int, seconds: float
) -> tuple[list[TestCase], list[str]]:
    """The samples, and generated tests with varied answers. Also notes on answers that are rare."""
    cases, notes = list(_samples(problem)), list[str]()
    if problem.inputs.generates_by_subtask:
        for subtask, group in zip(problem.inputs.subtasks, tests.groups, strict=True):
            inputs = replace(
                problem.inputs, generator=subtask.generator, validator=subtask.validator
            )
            own = replace(problem, inputs=inputs)
            pool = _varied(own, f"{group.name}/answers-", seed, seconds / len(tests.groups))
            chosen = _balanced(list(group.cases()), pool, _TESTS_OF_A_SUBTASK)
            carried = large_tests_of_each_kind(own, chosen, pool, f"{group.name}/largest-", seed)
            cases += *chosen, *carried.cases
            notes += (f"In the subtask {group.name}: {each}" for each in carried.notes)
    else:
        pool = _varied(problem, "answers/", seed, seconds)
        cases = _balanced([*cases, *tests.cases()], pool, _TESTS_BEFORE_HARDENING)
        more, notes = large_tests_of_each_kind(problem, cases, pool, "largest/", seed)
        cases += more
    return [_confirmed(problem, e) if _kind(e) == "answers" else e for e in cases], notes


def _samples(problem: Problem) -> Iterator[TestCase]:
    samples = {each.input: each for each in problem.tests.given if each.is_sample}
    for number, case in enumerate(samples.values(), 1):
        with suppress(InvalidInputError):  # The spec may be narrower than the statement.
            text = problem.inputs.valid_text(case.name, case.input)
            yield TestCase(text, case.answer, name=f"sample/{number}")


def _notes_on_samples(problem: Problem) -> Iterator[str]:
    for case in problem.tests.given:
        try:
            problem.inputs.valid_text(case.name, case.input)
        except InvalidInputError as error:
            yield f"The spec rejects a sample, so the suite lacks it: {error}"


def _varied(problem: Problem, prefix: str, seed: int, seconds: float) -> list[TestCase]:
    """Search for generated tests with varied answers.

    The answers come from a fork server, so `_confirmed` must make them again before they are used.
    """
    with closing(Servers()) as servers:
        cases = cases_with_varied_answers(problem, seed, _ANSWER_SHARE * seconds, servers)
    return [replace(case, name=f"{prefix}{number}") for number, case in enumerate(cases, 1)]


def _confirmed(problem: Problem, case: TestCase) -> TestCase:
    """The test with its answer made again by the reference in a new process, not in a
    fork server.
    """
    return replace(case, answer=whole(problem.read(case.name, case.input)).answer)


def _balanced(cases: list[TestCase], pool: list[TestCase], size: int) -> list[TestCase]:
    """About `size` tests: those that cannot be spared, and then always one with the rarest answer.

    The kinds of test take turns where their answers are as rare.
    """
    inputs = {case.input for case in cases}
    every = [*cases, *(case for case in pool if case.input not in inputs)]
    firsts = {case.name.partition("/")[0]: case for case in reversed(cases) if "-" in case.name}
    kept = [case for case in every if _kind(case) not in _SPARE_KINDS or case in firsts.values()]
    spare = [case for case in every if case not in kept]
    turn = {case: n for _, alike in groupby(spare, _kind) for n, case in enumerate(alike)}
    times = Counter(map(plain_answer, kept))
    while spare and len(kept) < size:
        spare.remove(best := min(spare, key=lambda case: (times[plain_answer(case)], turn[case])))
        times[answer := plain_answer(best)] += 1
        if len(kept) >= _FEWEST_TESTS and times[answer] > _MOST_ALIKE * (len(kept) + 1):
            break
        kept.append(best)
    return [case for case in every if case in kept]


def _kind(case: TestCase) -> str:
    """The KIND in a test's name, which is KIND/NUMBER or, in a subtask, SUBTASK/KIND-NUMBER."""
    folder, _, file = case.name.partition("/")
    return file.rpartition("-")[0] or folder


def _mistakes(hardening: Hardening) -> Iterator[TestCase]:
    for number, test in enumerate(hardening.tests, 1):
        subtask, case = next(iter(test.cases.items()))
        name = f"{subtask}/mistakes-{number}" if subtask else f"mistakes/{number}"
        yield replace(case, name=name, is_only_for_limits=not case.has_answer)


def _grouped(inputs: Inputs, cases: Iterable[TestCase]) -> TestGroup:
    """The tests in groups, numbered without gaps."""
    folders: dict[str, list[TestCase]] = {}
    taken: Counter[str] = Counter()
    for case in cases:
        taken[stem := case.name.rstrip("0123456789")] += 1
        named = replace(case, name=f"{stem}{taken[stem]:02}")
        folders.setdefault(stem.partition("/")[0], []).append(named)
    tests = TestGroup("", tuple(TestGroup(name, tuple(own)) for name, own in folders.items()))
    return grouped_by_subtask(tests, inputs.subtasks) if inputs.has_subtasks_in_spec else tests
