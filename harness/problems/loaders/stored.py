"""Loading the tests that lie on disk: a whole test set, or one solution's samples."""

from harness.errors import AmbiguousError
from harness.inputs.parts import Reference
from harness.judging.test_cases import TestCase, TestGroup
from harness.problems.loaders import statement as statements
from harness.problems.loaders.cph import cph_problem
from harness.problems.loaders.files import ProblemFiles
from harness.problems.parts.inputs import Inputs
from harness.problems.problem import Problem
from harness.problems.samples import given_tests, read_samples
from harness.problems.subtasks import NO_SUBTASK, grouped_by_subtask
from harness.problems.test_files import LOOSE_GROUP, note_on_strays, read_tests, with_samples_among
from harness.problems.test_sets import TestSet, declared_test_set, found_test_set, weights_in


def samples(files: ProblemFiles) -> TestGroup | None:
    """The tests to try one solution on: those beside it or in its package, and the statement's."""
    location, folder = files.location, files.settings.tests
    if folder or not (tests := files.own.stored_tests):
        cases, notes = read_samples(location, folder)
        if (cph := cph_problem(location)) and folder in (None, location.folder):
            cases += cph.cases
        tests = TestGroup("", (TestGroup("samples", tuple(cases)),)) if cases else None
        for each in notes:
            files.note(each)
    return statements.with_samples(tests, files.statement) if files.statement else tests


def given(files: ProblemFiles, tests: TestGroup | None) -> tuple[TestCase, ...]:
    """The samples, and the other answered tests, that lie in the folder or in the statement."""
    if files.is_plain:
        stored = given_tests(files.location)
    else:
        stored = [case for case in tests.cases() if case.is_sample] if tests else []
    shown = (case for case in stored if case.is_sample)
    return *stored, *(statements.new_samples(files.statement, shown) if files.statement else ())


class UsersTestSet:
    """The test set that the settings name or that a plain folder holds, in place of a format's."""

    def __init__(self, files: ProblemFiles) -> None:
        self._files, named = files, files.settings.tests
        self._on_disk: TestSet | None = None
        if named:
            self._on_disk = declared_test_set(named, files.location)
        elif (found := found_test_set(files.location)).tests:
            self._on_disk = found

    @property
    def exists(self) -> bool:
        return bool(self._on_disk or self._from_cph())

    def read(self, reference: Reference | None) -> TestGroup | None:
        """The tests. Only a problem with a reference may have one that lacks an answer."""
        if not (test_set := self._on_disk):
            return self._from_cph()
        tests = read_tests(test_set, reference)
        if test_set.strays:
            self._files.note(note_on_strays(test_set))
        if test_set.has_samples_beside:
            return with_samples_among(tests, given_tests(self._files.location))
        return tests

    def refuse_weights_beside_subtasks(self, inputs: Inputs) -> None:
        test_set = self._on_disk
        if inputs.has_subtasks_in_spec and test_set and (path := weights_in(test_set.folder)):
            raise AmbiguousError(f"Both {path} and the spec's subtasks give points. Remove one.")

    def _from_cph(self) -> TestGroup | None:
        cph = cph_problem(self._files.location)
        cases = tuple(case for case in cph.cases if case.has_answer) if cph else ()
        return TestGroup("", (TestGroup(LOOSE_GROUP, cases),)) if cases else None


def with_tests_by_subtask(files: ProblemFiles, problem: Problem) -> Problem:
    """The problem with a scored group for each subtask of its spec, if the spec has any."""
    if not (problem.tests.root and problem.inputs.has_subtasks_in_spec):
        return problem
    problem = problem.with_tests(grouped_by_subtask(problem.tests.root, problem.inputs.subtasks))
    for case in cases_in_no_subtask(problem):
        files.note(f"The test {case.name} is in no subtask, and earns nothing.")
    return problem


def cases_in_no_subtask(problem: Problem) -> list[TestCase]:
    tests = problem.tests.root
    groups = tests.groups if tests and problem.inputs.has_subtasks_in_spec else ()
    return [case for group in groups if group.name == NO_SUBTASK for case in group.cases()]
