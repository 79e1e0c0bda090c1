"""Where new tests go in a problem's folder or ICPC package, and writing them there."""

import hashlib
import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import NamedTuple

from harness.errors import UnusableError
from harness.inputs.parts import InvalidInputError
from harness.judging.test_cases import TestCase, TestGroup
from harness.judging.tools import ToolError
from harness.problems.adding_tests import adding
from harness.problems.loaders.formats import ICPC, PLAIN, format_of
from harness.problems.location import Location
from harness.problems.problem import Problem
from harness.problems.settings import Settings
from harness.problems.test_files import LOOSE_GROUP
from harness.problems.test_names import UNANSWERED, TestFiles
from harness.problems.test_sets import TestSet, declared_test_set, found_test_set, weights_in

_NAME_PREFIX = "harden-"
_LAST_NUMBER = re.compile(r"\d+(?=\D*$)")


class Addition(NamedTuple):
    """One new test, in one group."""

    name: str
    group: str
    case: TestCase
    catches: list[str]
    files: dict[Path, bytes]
    """The files to write, with the input last, since a test appears with its input.

    Empty if the problem's tests are not files that can be added to.
    """

    @property
    def input_path(self) -> Path:
        return list(self.files)[-1]


@dataclass(frozen=True)
class TestStore:
    """The place where a problem stores its tests. A new test is put beside one, and
    named like it.
    """

    problem: Problem
    stored: dict[str, TestFiles]
    """Each existing test's files, by the test's name."""
    obstacle: str | None = None
    """The reason why no test can be written, if there is one."""
    describes_in_yaml: bool = False
    for_no_sample: TestFiles | None = None
    """The model file names for a new test that would otherwise lie among the samples."""

    def addition(
        self, case: TestCase, subtask: str, catches: list[str], taken: Sequence[Addition]
    ) -> Addition:
        neighbour = self._neighbour(case, subtask)
        if self.obstacle or not neighbour:
            group = neighbour[0] if neighbour else subtask
            return Addition(next(_hashed_names(case)), group, case, catches, {})
        group, model = neighbour
        pattern = self.stored[model.name]
        if model.is_sample and self.for_no_sample:
            pattern, group = self.for_no_sample, subtask or LOOSE_GROUP
        paths = {path for each in taken for path in each.files}
        for name, given, answer in _places_beside(pattern, case):
            files = self._description(given, catches)
            if case.has_answer or self.problem.judging.is_interactive:
                files |= {answer: case.answer, given: case.input}
            else:
                files[given.with_suffix(UNANSWERED)] = case.input
            if not any(os.path.lexists(path) or path in paths for path in (given, *files)):
                return Addition(name, group, case, catches, files)
        raise UnusableError(f"there is no free name for a test beside {model.name}")

    def _neighbour(self, case: TestCase, subtask: str) -> tuple[str, TestCase] | None:
        """The group and test beside which a new test goes: the last whose validator accepts it.

        Tests that earn points and are no samples are preferred.
        """
        assert self.problem.tests.root
        groups = [each for each in self.problem.tests.root.groups if subtask in ("", each.name)]
        tests = [(group, each) for group in groups for each in group.cases()][::-1]
        tests = [each for each in tests if not each[1].is_sample] or tests
        tests = [each for each in tests if self.obstacle or each[1].name in self.stored]
        tests.sort(key=lambda each: (not each[0].weight, not each[1].has_answer))
        firsts: dict[str, tuple[TestGroup, TestCase]] = {}
        for group, model in tests:
            firsts.setdefault(os.path.dirname(model.name), (group, model))
        for group, model in firsts.values():
            with suppress(InvalidInputError, ToolError):
                self.problem.inputs.valid_text(model.name, case.input)
                return group.name, model
        return None

    def _description(self, given: Path, catches: list[str]) -> dict[Path, bytes]:
        text = f"Catches {'; '.join(catches)}"
        if self.describes_in_yaml:
            return {given.with_suffix(".yaml"): f"description: {json.dumps(text)}\n".encode()}
        is_in_a_pair = given.suffix.lower() == ".in"  # Other names leave no room for a third file.
        name = f"{given.stem}.desc" if is_in_a_pair else f".{given.name}.desc"
        return {given.with_name(name): f"{text}\n".encode(errors="replace")}


def store_of(problem: Problem, location: Location, settings: Settings) -> TestStore:
    assert problem.tests.root
    format, folder = format_of(location), location.folder
    if folder and location.name and not Path(location.name).is_dir():
        return TestStore(problem, {}, "the problem is an archive; unpack it first")
    if settings.tests or format is PLAIN:
        test_set = (
            declared_test_set(settings.tests, location)
            if settings.tests
            else found_test_set(location)
        )
        return _of_a_folder(problem, test_set)
    if format is ICPC and folder:
        return _of_a_package(problem, problem.tests.root, folder)
    return TestStore(problem, {}, "tests can be added only to a plain folder or an ICPC package")


def _of_a_folder(problem: Problem, test_set: TestSet) -> TestStore:
    if not test_set.tests:
        return TestStore(problem, {}, "the tests are no files; `candycorn suite` writes some")
    stored, first = {each.name: each for each in test_set.tests}, test_set.tests[0]
    if "/" not in first.name or first.input.suffix != ".in" or weights_in(test_set.folder):
        return TestStore(problem, stored)
    given = test_set.folder / LOOSE_GROUP / "1.in"
    pattern = TestFiles(f"{LOOSE_GROUP}/1", given, given.with_suffix(".ans"))
    return TestStore(problem, stored, for_no_sample=pattern)


def _of_a_package(problem: Problem, tests: TestGroup, root: Path) -> TestStore:
    from harness.problems.loaders.icpc.package import Package

    is_legacy = Package.opened(root, problem.judging.build_options).is_legacy
    paths = {case.name: root / "data" / f"{case.name}.in" for case in tests.cases()}
    stored = {name: TestFiles(name, path, path.with_suffix(".ans")) for name, path in paths.items()}
    summed = (g for g in tests.groups if g.scoring and g.scoring.aggregation == "sum")
    obstacle = None
    if is_legacy and (group := next((each for each in summed if each.name != "sample"), None)):
        obstacle = f"each test of {group.name} earns points, so a new one would change the total"
    if unclear := next((each for each in problem.inputs.subtasks if each.stands_for), None):
        obstacle = (
            f"{unclear.name} and {unclear.stands_for[0]} give the validators the same arguments, "
            "so nothing says in which a new test belongs. Give each group its own"
        )
    if tests.scoring and not problem.inputs.subtasks:
        obstacle = "the package's own validators must say in which group a new test belongs"
    return TestStore(problem, stored, obstacle, describes_in_yaml=not is_legacy)


def _hashed_names(case: TestCase) -> Iterator[str]:
    digest = hashlib.sha256(case.input).hexdigest()
    return (f"{_NAME_PREFIX}{digest[:length]}" for length in range(4, len(digest)))


def _places_beside(model: TestFiles, case: TestCase) -> Iterator[tuple[str, Path, Path]]:
    """Possible names for a new test, in the style of `model`, each with its input and
    answer paths.
    """
    answer = model.answer or model.input.with_suffix(".ans")
    if model.input.suffix.lower() in (".in", UNANSWERED):
        for stem in _hashed_names(case):
            name = os.path.join(os.path.dirname(model.name), stem)
            yield name, model.input.with_name(f"{stem}.in"), answer.with_name(stem + answer.suffix)
    elif not _LAST_NUMBER.search(model.input.name if "_" in model.input.stem else model.name):
        for number in count(1):
            given, renamed = (
                each.with_stem(f"{each.stem}{number}") for each in (model.input, answer)
            )
            yield re.sub(r"(\.\w+)?$", rf"{number}\1", model.name, count=1), given, renamed
    else:
        for number in count(int(_LAST_NUMBER.findall(model.name)[0]) + 1):
            name, *paths = (
                _LAST_NUMBER.sub(lambda old: f"{number:0{len(old[0])}}", str(each))  # noqa: B023
                for each in (model.name, model.input, answer)
            )
            yield name, Path(paths[0]), Path(paths[1])


def added(
    additions: Sequence[Addition], location: Location, settings: Settings
) -> AbstractContextManager[None]:
    """Write the new tests, and remove them again if the `with` block raises an exception."""
    if unplaced := next((each for each in additions if not each.files), None):
        raise UnusableError(f"no test group accepts {unplaced.name}, so no test is written")
    files = {path: data for each in additions for path, data in each.files.items()}
    place = additions[0].input_path.resolve()
    folders = list(filter(None, [location.folder, settings.tests]))
    folder = next((each for each in folders if place.is_relative_to(each.resolve())), folders[-1])
    return adding(folder, files)
