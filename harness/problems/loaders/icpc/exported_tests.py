"""The data/ folder of an exported package: its tests, and the points of their groups."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from harness.errors import UnusableError
from harness.judging.test_cases import TestCase, TestGroup
from harness.problems.loaders.package_files import valid_name
from harness.problems.subtasks import NO_SUBTASK

_FULL_SCORE = 100


@dataclass(frozen=True)
class ExportedTests:
    """A test set as a package holds it. Tests that have no answer are left out."""

    tests: TestGroup
    is_scored: bool
    is_legacy: bool

    def cases(self) -> dict[str, TestCase]:
        """Each test by its path under data/."""
        named: dict[str, TestCase] = {}
        for group in self.tests.groups:
            for case in (each for each in group.cases() if each.has_answer):
                for name in self._names(group, case):
                    while named.get(name, case) != case:
                        name += "_"
                    named[name] = case
        if all(name.startswith("secret/") for name in named):
            named["sample/1"] = self.shown_as_sample()
        return named

    def settings(self, checker_flags: list[str]) -> Iterator[tuple[str, dict[str, Any]]]:
        """The settings of each folder under data/ that has any."""
        if self.is_legacy:
            yield from self._legacy_settings() if self.is_scored else ()
            return
        shared: dict[str, Any] = {"output_validator_args": checker_flags} if checker_flags else {}
        if shared:
            yield "sample/test_group.yaml", shared
        if secret := shared | ({"max_score": self.total} if self.is_scored else {}):
            yield "secret/test_group.yaml", secret
        for group, points in self._points().items() if self.is_scored else ():
            own = {"max_score": points, **shared}
            if self._has_subtasks:
                own["input_validator_args"] = ["--group", group]
            yield f"secret/{group}/test_group.yaml", own

    @property
    def _has_subtasks(self) -> bool:
        """True if the test set's groups are subtasks, each with points of its own."""
        return self.tests.scoring is not None

    def _names(self, group: TestGroup, case: TestCase) -> Iterator[str]:
        """A test's paths under data/. In a scored package a sample is also a secret test, to earn
        points.
        """
        _, in_a_folder, inner = f"/{case.name}".partition("/sample/")
        if is_sample := case.is_sample:
            inner = inner if in_a_folder else case.name.rpartition("/")[2]
            yield "sample/" + valid_name(inner.replace("/", "-"))
        if self.is_scored and _earns_points(group):
            inner = case.name.removeprefix("tests/").removeprefix(f"{group.name}/")
            inner = inner.replace("/", "-")
            yield f"secret/{self._folder(group)}/{valid_name(inner)}"
        elif not (is_sample or self.is_scored):
            yield "secret/" + valid_name(case.name.removeprefix("secret/"))

    def shown_as_sample(self) -> TestCase:
        """The test that serves as the sample where none lies in sample/."""
        shown = [case for case in self.tests.cases() if case.has_answer and not case.is_secret]
        if not shown:
            raise UnusableError("a package needs a sample, and every test is secret; add a sample/")
        return min(shown, key=lambda case: (not case.is_sample, len(case.input)))

    def _folder(self, group: TestGroup) -> str:
        name = valid_name(group.name)
        return name if name == group.name else f"{name}-{self.tests.groups.index(group) + 1}"

    def _points(self) -> dict[str, float]:
        """Each group's points, by folder. They are whole numbers where possible, as
        2025-09 asks.
        """
        groups = [each for each in self.tests.groups if any(c.has_answer for c in each.cases())]
        groups = [each for each in groups if _earns_points(each)]
        if all(float(group.weight).is_integer() for group in groups):
            return {self._folder(group): int(group.weight) for group in groups}
        if self._has_subtasks:
            return {group.name: group.weight for group in groups}
        total = sum(group.weight for group in groups)
        return {self._folder(g): round(1000 * _FULL_SCORE * g.weight / total) for g in groups}

    @property
    def total(self) -> float:
        return sum(self._points().values())

    def _legacy_settings(self) -> Iterator[tuple[str, dict[str, Any]]]:
        whole = {"on_reject": "continue", "range": f"0 {self.total}"}
        yield "testdata.yaml", whole | {"grader_flags": "ignore_sample"}
        yield (
            "sample/testdata.yaml",
            {"accept_score": 0, "range": "0 0", "grader_flags": "first_error"},
        )
        yield "secret/testdata.yaml", whole | {"grader_flags": "first_error accept_if_any_accepted"}
        for group, points in self._points().items():
            own = {"on_reject": "break", "accept_score": points, "range": f"0 {points}"}
            if self._has_subtasks:
                own["input_validator_flags"] = f"--group {group}"
            yield f"secret/{group}/testdata.yaml", own | {"grader_flags": "min"}


def has_weights(tests: TestGroup) -> bool:
    """True if a test set's groups are given shares of the score, so that it is not pass-fail."""
    groups = list(filter(_earns_points, tests.groups))
    return len(groups) > 1 and any(group.weight != 1 for group in groups)


def _earns_points(group: TestGroup) -> bool:
    is_only_shown = not group.weight and all(case.is_sample for case in group.cases())
    return group.name != NO_SUBTASK and not is_only_shown
