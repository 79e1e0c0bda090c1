"""Subtasks: parts of a problem that earn points, each with its own limits on the input."""

import io
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from harness.errors import UnusableError
from harness.inputs.parts import Generator, InvalidInputError, Validator
from harness.inputs.validators import PackageValidators, ValidatorCall
from harness.judging.scoring import max_points
from harness.judging.test_cases import GroupScoring, TestCase, TestGroup

NO_SUBTASK = "no subtask"
"""The group, worth nothing, of the tests that meet no subtask's rules."""


@dataclass(frozen=True)
class Subtask:
    name: str
    """The name of the subtask's test group."""
    validator: Validator | None
    """The validator of the inputs that the group may hold. None if nothing checks its limits."""
    generator: Generator | None = None
    points: float | None = None
    """The subtask's points in the spec. None in a package, whose test groups hold the points."""
    stands_for: tuple[str, ...] = ()
    """Other groups with the same validator arguments. A valid input may belong in any of them."""

    subtasks_of: Callable[[bytes], Sequence[str]] | None = None
    """A function that names all of an input's subtasks, sooner than their validators would."""

    def admits(self, text: bytes) -> bool:
        if self.subtasks_of:
            return self.name in self.subtasks_of(text)
        try:
            return bool(self.validator and list(self.validator.read(io.BytesIO(text), self.name)))
        except InvalidInputError:
            return False


def grouped_by_subtask(tests: TestGroup, subtasks: Sequence[Subtask]) -> TestGroup:
    """A scored test set in which each test belongs to every subtask whose rules it meets."""
    by_content: dict[tuple[bytes, bytes], TestCase] = {}
    for case in sorted(tests.cases(), key=lambda case: not case.is_sample):
        by_content.setdefault((case.input, case.answer), case)
    cases, groups = list(by_content.values()), []
    for subtask in subtasks:
        own = tuple(case for case in cases if subtask.admits(case.input))
        if not any(case.has_answer for case in own):
            raise UnusableError(
                f"No test meets the rules of the subtask {subtask.name}, so its points would be "
                "free. Add one; `candycorn suite` writes tests for every subtask."
            )
        groups.append(_all_or_nothing(subtask.name, own, subtask.points or 0))
    placed = {case.name for group in groups for case in group.cases()}
    if others := tuple(case for case in cases if case.name not in placed):
        groups.append(_all_or_nothing(NO_SUBTASK, others, 0))
    return TestGroup("", tuple(groups), scoring=GroupScoring(verdicts="always_accept"))


def _all_or_nothing(name: str, cases: tuple[TestCase, ...], points: float) -> TestGroup:
    return TestGroup(name, cases, points, GroupScoring("pass-fail", range=(0, points)))


def subtasks_of_package(tests: TestGroup, validators: PackageValidators) -> Iterator[Subtask]:
    """A subtask for each of a package's groups that earns points.

    Where several give the validators the same arguments, only the statement tells them apart. The
    one with the most data stands for them all, and the others are not searched.
    """
    if not tests.scoring:
        return
    alike: dict[ValidatorCall, list[TestGroup]] = defaultdict(list)
    for group in (each for each in tests.groups if each.name != "sample" and max_points(each) != 0):
        *_, last = group.cases()
        alike[replace(validators.calls[last.name], files=())].append(group)
    for call, groups in alike.items():
        *others, widest = sorted(groups, key=lambda group: sum(map(len, _inputs(group))))
        yield from (Subtask(each.name, None) for each in others)
        apart = tuple(each.name for each in others if not _inputs(each) <= _inputs(widest))
        own = replace(validators, calls={widest.name: call}, names={})
        yield Subtask(widest.name, own, stands_for=apart)


def _inputs(group: TestGroup) -> set[bytes]:
    return {case.input for case in group.cases()}
