"""The parts of a problem that a setter's or a teacher's commands load, to work on its test set."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from harness.errors import UnusableError
from harness.inputs.parts import Reference
from harness.judging.test_cases import TestGroup
from harness.problems.generated_tests import generated_tests
from harness.problems.loaders import inputs, references, stored
from harness.problems.loaders.files import MissingPartError, ProblemFiles
from harness.problems.loaders.inputs import NamedInput
from harness.problems.loaders.interactor_draws import with_draws_as_input
from harness.problems.loaders.judging import JudgingLoader, demand_certain_verdicts
from harness.problems.loaders.references import within_reference_limit
from harness.problems.loaders.shrinkers import with_shrinkers, with_shrinkers_for_students
from harness.problems.loaders.statement import for_a_package
from harness.problems.parts.inputs import Inputs
from harness.problems.parts.jury import JuryPrograms
from harness.problems.parts.known_tests import KnownTests
from harness.problems.problem import Problem
from harness.problems.test_files import (
    DEFAULT_SEED,
    unanswered_note,
    with_answers,
    with_samples_among,
)


def to_make_tests(files: ProblemFiles, with_wrong_solutions: bool) -> Problem:
    """The parts for `suite`: a generator, the jury, and the samples that the jury must pass."""
    judging, own = JudgingLoader(files), files.own
    unprobed, source = judging.unprobed(), inputs.with_a_generator(files)
    solutions = own.known_solutions if with_wrong_solutions else own.accepted_solutions
    jury = replace(solutions, reference=references.required_reference(files))
    tests = KnownTests(own.stored_tests, stored.given(files, own.stored_tests))
    problem = within_reference_limit(files, Problem(unprobed, source, jury, tests))
    return with_shrinkers(with_draws_as_input(files, judging.with_checker(problem)))


def to_grade(files: ProblemFiles) -> Problem:
    """The parts for `grade`. Nothing that they make for a student comes from a secret test."""
    steps = _Steps(files)
    problem = steps.read(
        files.own.accepted_solutions, references.any_reference, inputs.with_any_generator
    )
    problem = steps.completed(_with_given(files, problem), tries_unanswered=True)
    problem = stored.with_tests_by_subtask(files, problem)
    for case in stored.cases_in_no_subtask(problem):  # An invalid one may be meant to count.
        problem.inputs.valid_text(case.name, case.input)
    return with_shrinkers_for_students(problem)


def to_export(files: ProblemFiles) -> Problem:
    """The parts for `export`: all that a package holds."""
    steps, own = _Steps(files, is_for_export=True), files.own
    problem = steps.read(own.known_solutions, references.any_reference, inputs.validation)
    problem = steps.completed(_with_given(files, problem), tries_unanswered=True)
    statement = own.statement or for_a_package(files.statement, files.location)
    return replace(_for_the_setter(files, problem), statement=statement)


def to_audit(files: ProblemFiles) -> Problem:
    """The parts for `audit`: the tests, their validator, and all the known solutions."""
    steps, solutions = _Steps(files), files.own.known_solutions
    if not solutions.solutions:
        raise files.missing("solutions")
    problem = steps.completed(steps.read(solutions, references.typed_reference, inputs.validation))
    return _noting_the_unanswered(files, _for_the_setter(files, problem))


def to_harden(files: ProblemFiles) -> Problem:
    """The parts for `harden`: the tests, the whole jury, and every source of new inputs."""
    steps, reference = _Steps(files), partial(references.reference_or_solution, is_required=False)
    problem = steps.read(files.own.known_solutions, reference, inputs.with_every_source)
    problem = steps.completed(_with_given(files, problem))
    return _noting_the_unanswered(files, _for_the_setter(files, problem))


def to_verify(files: ProblemFiles) -> Problem:
    """The parts with which `harden` reads the test set again, after it has added to it."""
    steps = _Steps(files)
    problem = steps.read(JuryPrograms(), references.any_reference, inputs.validation)
    return _noting_the_unanswered(files, _for_the_setter(files, steps.completed(problem)))


class _Steps:
    """The two steps that give a problem its test set: reading it, and completing it."""

    def __init__(self, files: ProblemFiles, is_for_export: bool = False) -> None:
        if files.settings.no_reference:
            raise UnusableError("--no-reference is for stress, diff and shrink: tests need answers")
        self._files, self._judging = files, JudgingLoader(files)
        has_users_tests = files.is_plain or files.settings.tests
        self._users = stored.UsersTestSet(files) if has_users_tests else None
        self._own: TestGroup | None = None
        if not has_users_tests:
            self._own = files.own.test_set_to_export if is_for_export else files.own.test_set

    def read(
        self,
        solutions: JuryPrograms,
        load_reference: Callable[[ProblemFiles], Reference | None],
        load_inputs: Callable[[ProblemFiles, Iterable[NamedInput]], Inputs],
    ) -> Problem:
        """The problem with its stored tests or, if it has none, with the parts that make some."""
        files, users, judging = self._files, self._users, self._judging.unprobed()
        tests, reference = self._own, None
        if users and not users.exists:
            try:
                source = inputs.with_a_generator(files)
                reference = references.required_reference(files)
            except MissingPartError:
                raise files.missing("tests") from None
        else:
            reference = load_reference(files)
            tests = users.read(reference) if users else tests
            source = load_inputs(files, [(c.name, c.input) for c in KnownTests(tests).cases()])
        if users:
            users.refuse_weights_beside_subtasks(source)
        jury = replace(solutions, reference=reference)
        return within_reference_limit(files, Problem(judging, source, jury, KnownTests(tests)))

    def completed(self, problem: Problem, tries_unanswered: bool = False) -> Problem:
        """The problem with its checker, and with the tests and the answers that were not stored."""
        if self._users:
            problem = with_answers(problem, tries_unanswered)
        problem = self._judging.with_checker(problem)
        demand_certain_verdicts(problem.judging)
        if problem.tests.root:
            return problem
        problem = problem.with_tests(generated_tests(problem, DEFAULT_SEED))
        self._files.note("There are no tests, so a suite is generated.")
        return problem


def _with_given(files: ProblemFiles, problem: Problem) -> Problem:
    given = stored.given(files, problem.tests.root)
    return replace(problem, tests=replace(problem.tests, given=given))


def _for_the_setter(files: ProblemFiles, problem: Problem) -> Problem:
    """The problem with the given samples among its tests, its subtasks' groups, and shrinkers."""
    if files.is_plain and problem.tests.root:
        problem = problem.with_tests(with_samples_among(problem.tests.root, problem.tests.given))
    problem = stored.with_tests_by_subtask(files, problem)
    return with_shrinkers(with_draws_as_input(files, problem))


def _noting_the_unanswered(files: ProblemFiles, problem: Problem) -> Problem:
    if problem.tests.root and (remark := unanswered_note(problem.tests.root)):
        files.note(remark)
    return problem
