"""What `harden` works on: for each subtask, a problem with that subtask's tests and inputs."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

from harness.errors import UnusableError
from harness.execution.executors import LAUNCHES, Executor
from harness.execution.run import clock
from harness.inputs.generator import ProgramGenerator
from harness.inputs.mixture import Ingredient, Mixture
from harness.inputs.parts import Generator, Reference, Single, Validator
from harness.inputs.references import ProgramReference
from harness.inputs.text_mutation import TextMutator
from harness.judging.test_cases import TestCase, TestGroup
from harness.problems.parts.inputs import Inputs
from harness.problems.problem import Problem
from harness.problems.subtasks import Subtask
from harness.workflows.hardening.suspects import SanitizedSolution
from harness.workflows.jury import Jury

WHOLE = ""
"""The name of the only subtask of a problem that has none."""

_MOST_EXAMPLES, _MOST_EXAMPLE_BYTES, _MOST_BYTES_OF_THE_LARGEST = 30, 50_000, 1_000_000


@dataclass(frozen=True)
class Workload:
    """All that the workers of `harden` share: the problem, its subtasks and the deadline."""

    problem: Problem
    subtasks: dict[str, Problem]
    """A problem for each subtask, by name, whose tests a program must pass to earn its points."""
    deadline: float
    """The end of the run by `clock.wall_time`, on which the machines of a cluster agree."""

    def __getstate__(self) -> dict[str, Any]:
        """The fields alone: another machine makes its own builds."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @cached_property
    def jury(self) -> Jury:
        return Jury(self.problem)

    @cached_property
    def sanitized_solutions(self) -> list[SanitizedSolution]:
        assert self.problem.tests.root
        tests = self.problem.tests.root.distinct_cases()
        return [
            SanitizedSolution(name, judge, tests) for name, judge in self.jury.solutions.items()
        ]

    def seconds_left(self) -> float:
        return self.deadline - clock.wall_time()

    def tests_of(self, subtask: str) -> list[TestCase]:
        tests = self.subtasks[subtask].tests
        return list(tests.cases()) if tests else []

    def as_a_test_of(self, subtask: str, case: TestCase) -> TestCase:
        """The case with the checker arguments, solution arguments and files of the subtask's own
        tests.
        """
        model = self.tests_of(subtask)[-1]
        return replace(
            case,
            checker=model.checker,
            checker_arguments=model.checker_arguments,
            arguments=model.arguments,
            files=model.files,
            hash_seed=0,
        )


def subtask_problems(problem: Problem) -> dict[str, Problem]:
    """A problem for each subtask, by name. One whose limits nothing checks is left out."""
    assert problem.tests.root
    if not problem.inputs.subtasks:
        whole = Subtask(WHOLE, problem.inputs.validator, problem.inputs.bounded_generator)
        return {WHOLE: _narrowed(problem, whole, tuple(problem.tests.cases()))}
    return {
        each.name: _narrowed(problem, each, tuple(_deciding_tests(problem.tests.root, each)))
        for each in problem.inputs.subtasks
        if each.validator
    }


def _deciding_tests(tests: TestGroup, subtask: Subtask) -> Iterator[TestCase]:
    """The tests that a program must pass to earn a subtask's points.

    They are its own, those of the groups that it requires, and those of the groups that are not
    searched because they give the validators the same arguments.
    """
    own = next(group for group in tests.groups if group.name == subtask.name)
    required = (*(own.scoring.requires if own.scoring else ()), *subtask.stands_for)
    for group in *(each for each in tests.walk() if each.name in required), own:
        yield from group.cases()


def _narrowed(problem: Problem, subtask: Subtask, cases: tuple[TestCase, ...]) -> Problem:
    inputs = replace(
        problem.inputs,
        validator=subtask.validator,
        generator=_generator(problem.inputs, subtask, cases),
        guesser=None,
        space=None,
    )
    jury = replace(problem.jury, reference=_for_tests_like(cases[-1], problem.jury.reference))
    tests = TestGroup("", (TestGroup(subtask.name, cases),))
    return replace(problem, inputs=inputs, jury=jury).with_tests(tests)


@dataclass(frozen=True)
class _GroupReference(ProgramReference):
    """A reference whose cases are checked with the arguments of one test group."""

    checker: str = ""
    checker_arguments: tuple[str, ...] | None = None

    def answered(
        self, text: bytes, seconds: float | None = None, executor: Executor = LAUNCHES
    ) -> Single:
        [case] = super().answered(text, seconds, executor)
        own = replace(case, checker=self.checker, checker_arguments=self.checker_arguments)
        return Single([own])


def _for_tests_like(model: TestCase, reference: Reference | None) -> Reference | None:
    if not isinstance(reference, ProgramReference):
        return reference
    return _GroupReference(
        **vars(reference), checker=model.checker, checker_arguments=model.checker_arguments
    )


def _generator(inputs: Inputs, subtask: Subtask, cases: tuple[TestCase, ...]) -> Generator:
    """A generator for a subtask that mixes every source of inputs that the problem has."""
    validator, own = subtask.validator, inputs.generator
    if own and (not validator or inputs.max_units > 1):
        return own
    if not validator:
        raise UnusableError(
            "Nothing says which inputs are valid. Give --spec, --statement, --generator or "
            "--validator; `candycorn learn` drafts a spec from the tests."
        )
    if isinstance(own, ProgramGenerator) and not inputs.validator_tools:
        # It may meet conditions that its spec cannot state.
        return Mixture((Ingredient([own], may_fail=False),), validator) if subtask.name else own
    last_part = subtask.name.rpartition("/")[2]
    calls = [each for each in inputs.generator_calls if each.group == last_part]
    listed = [each.generator for each in calls or inputs.generator_calls]
    from_a_spec = [subtask.generator] if subtask.generator else []
    ingredients = [
        Ingredient([own] if isinstance(own, ProgramGenerator) else [], may_fail=False),
        Ingredient(from_a_spec or list(_learnt(validator, cases))),
        Ingredient(listed),
        Ingredient([] if from_a_spec else [TextMutator(validator)]),
    ]
    return Mixture(tuple(each for each in ingredients if each.generators), validator)


def _learnt(validator: Validator, cases: tuple[TestCase, ...]) -> Iterator[Generator]:
    """The generator of a spec that is learnt from the tests, if one fits them."""
    from harness.spec.generator import SpecGenerator
    from harness.spec.learning import learnt_spec
    from harness.spec.validator import SpecValidator

    texts = sorted({case.input for case in cases}, key=lambda text: (len(text), text))
    small = [text for text in texts if len(text) <= _MOST_EXAMPLE_BYTES]
    largest = [text for text in texts if len(text) <= _MOST_BYTES_OF_THE_LARGEST][-1:]
    examples = small[:: len(small) // _MOST_EXAMPLES + 1]
    if text := learnt_spec([*examples, *largest], relaxed=True):
        yield SpecGenerator(SpecValidator("learnt", text, validator))
