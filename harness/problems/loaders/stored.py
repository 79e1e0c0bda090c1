"""The tests that lie on disk: a whole test set, or one solution's samples."""

from dataclasses import replace
from pathlib import Path

from harness.errors import AmbiguousError
from harness.judging.test_cases import TestGroup
from harness.problems.loaders.cph import cph_problem
from harness.problems.loaders.formats import PLAIN, format_of
from harness.problems.loaders.needs import Needs
from harness.problems.location import Location
from harness.problems.problem import Problem
from harness.problems.samples import given_tests, one_sample, read_samples
from harness.problems.settings import Settings
from harness.problems.subtasks import NO_SUBTASK, grouped_by_subtask
from harness.problems.test_files import LOOSE_GROUP, read_tests, with_answers, with_samples_among
from harness.problems.test_sets import declared_test_set, found_test_set, weights_in


def has_stored_tests(location: Location, settings: Settings) -> bool:
    return bool(settings.tests or found_test_set(location).tests or cph_problem(location))


def with_stored_tests(
    problem: Problem, location: Location, settings: Settings, needs: Needs
) -> Problem:
    """The problem with its tests from disk. Tests that the settings name replace a package's."""
    is_plain = format_of(location) is PLAIN
    if needs.only_sample:
        return replace(problem, tests=one_sample(needs.only_sample))
    if "samples" in needs and (settings.tests or not problem.tests):
        return _with_samples(problem, location, settings.tests, needs)
    if "tests" not in needs or not (settings.tests or is_plain):
        return problem
    test_set = (
        declared_test_set(settings.tests, location) if settings.tests else found_test_set(location)
    )
    if problem.has_subtasks_in_spec and test_set.tests and (path := weights_in(test_set.folder)):
        raise AmbiguousError(f"Both {path} and the spec's subtasks give points. Remove one.")
    if test_set.tests or settings.tests:
        problem = read_tests(test_set, problem)
        if test_set.has_samples_beside and problem.tests:
            return replace(problem, tests=with_samples_among(problem.tests, given_tests(location)))
        return problem
    cph = cph_problem(location)
    cases = tuple(case for case in cph.cases if case.has_answer) if cph else ()
    return replace(
        problem, tests=TestGroup("", (TestGroup(LOOSE_GROUP, cases),)) if cases else None
    )


def with_stored_answers(
    problem: Problem, location: Location, settings: Settings, needs: Needs
) -> Problem:
    """The problem with the reference's answers to the tests of a plain folder that lack them."""
    if "tests" in needs and (settings.tests or format_of(location) is PLAIN):
        return with_answers(problem, tries_unanswered="jury" in needs)
    return problem


def with_tests_by_subtask(problem: Problem, needs: Needs) -> Problem:
    """The problem with a scored group for each subtask of its spec."""
    if not problem.tests:
        return problem
    tests = grouped_by_subtask(problem.tests, problem.subtasks)
    for case in (c for group in tests.groups if group.name == NO_SUBTASK for c in group.cases()):
        if needs.is_grading:  # An invalid test may be meant to count, so this raises an error.
            problem.valid_text(case.name, case.input)
        problem = problem.with_notes(f"The test {case.name} is in no subtask, and earns nothing.")
    return replace(problem, tests=tests)


def _with_samples(
    problem: Problem, location: Location, folder: Path | None, needs: Needs
) -> Problem:
    if location.is_maze and not folder and "samples" not in needs.required:
        return problem
    cph = cph_problem(location)
    cases, notes = read_samples(location, folder)
    cases += cph.cases if cph and (not folder or folder == location.folder) else ()
    tests = TestGroup("", (TestGroup("samples", tuple(cases)),)) if cases else None
    return replace(problem, tests=tests).with_notes(*notes)
