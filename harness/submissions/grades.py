"""Results, and the scores that they earn."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from harness.judging.scoring import max_points
from harness.judging.test_cases import TestGroup
from harness.judging.verdicts import TestResult, Verdict
from harness.problems.counterexamples import Counterexample


class Scoring(StrEnum):
    BY_GROUP = "by-group"
    BY_TEST = "by-test"
    ALL_OR_NOTHING = "all-or-nothing"


@dataclass(frozen=True)
class Student:
    name: str
    id: str | None = None
    late: bool = False


@dataclass(frozen=True)
class TestSummary:
    name: str
    group: str
    verdict: Verdict
    cpu_seconds: float
    memory_bytes: int

    @classmethod
    def of(cls, result: TestResult, group: str) -> "TestSummary":
        run = result.run
        return cls(result.case.name, group, result.verdict, run.cpu_seconds, run.memory_bytes)


@dataclass(frozen=True)
class SubmissionResult:
    """What a program did, whoever wrote it and however that is scored."""

    language: str | None
    verdict: Verdict | None
    """Of the first test that it fails. None if there was nothing to run."""
    message: str | None = None
    build_note: str | None = None
    tests: tuple[TestSummary, ...] = ()
    """Those that were run: a group stops at its first TLE, unless each test earns points."""
    counterexample: Counterexample | None = None
    file: str | None = None
    """The entry point that ran."""
    points: dict[str, float] = field(default_factory=dict)
    """On the package's scale: for each group, and for the whole under the empty name."""


@dataclass(frozen=True)
class GroupResult:
    name: str
    passed: int
    tests: int
    score: float
    max_score: float


@dataclass(frozen=True)
class Grade:
    student: Student
    result: SubmissionResult
    groups: tuple[GroupResult, ...]
    score: float | None
    """From 0 to 100. None where a zero would be unjust."""
    remark: str | None
    """On files of this student's that were passed over."""
    points: float | None = None
    max_points: float | None = None

    @property
    def notes(self) -> list[str]:
        """What is worth knowing, whatever the verdict."""
        return list(filter(None, [self.remark, self.result.build_note]))


@dataclass(frozen=True)
class Gradebook:
    """Results are fetched one at a time, so a large class takes no more memory than a small one."""

    students: Sequence[Student]
    result_of: Callable[[int], SubmissionResult]
    remarks: Mapping[int, str | None]
    tests: TestGroup
    scoring: Scoring
    reused: int
    """How many results an earlier run had saved."""

    def __iter__(self) -> Iterator[Grade]:
        for number, student in enumerate(self.students):
            result, remark = self.result_of(number), self.remarks.get(number)
            yield self.graded(student, result, remark)

    def graded(self, student: Student, result: SubmissionResult, remark: str | None) -> Grade:
        most = max_points(self.tests)
        if result.verdict in (None, Verdict.JE):
            return Grade(student, result, (), None, remark, None, most)
        groups = tuple(self._group_results(result))
        score = sum(each.score for each in groups)
        points = result.points.get("", 0) if self.tests.scoring else None
        if most and self.tests.scoring and self.scoring is Scoring.BY_GROUP:
            groups = tuple(self._by_points(result, most, groups))
            score, (least, _) = 100 * (points or 0) / most, self.tests.scoring.range
            if self.tests.scoring.minimises and result.points:
                score = (100 - score) * most / ((most - max(least, 0)) or most)
        return Grade(student, result, groups, round(score, 2), remark, points, most)

    def _by_points(
        self, result: SubmissionResult, most: float, plain: Sequence[GroupResult]
    ) -> Iterator[GroupResult]:
        for group, each in zip(self.tests.groups, plain, strict=True):
            counts = not (
                group.name == "sample" and getattr(self.tests.scoring, "ignore_sample", False)
            )
            points, best = result.points.get(group.name, 0), max_points(group) or 0
            scale = 100 / most * counts
            yield replace(each, score=points * scale, max_score=max(points, best) * scale)

    def _group_results(self, result: SubmissionResult) -> Iterator[GroupResult]:
        sizes = {group.name: len(list(group.cases())) for group in self.tests.groups}
        weights = {group.name: group.weight for group in self.tests.groups}
        weights |= sizes if self.scoring is Scoring.BY_TEST else {}
        for name, size in sizes.items():
            passed = sum(test.group == name and test.verdict is Verdict.AC for test in result.tests)
            share = {
                Scoring.BY_GROUP: passed == size,
                Scoring.BY_TEST: passed / size,
                Scoring.ALL_OR_NOTHING: result.verdict is Verdict.AC,
            }[self.scoring]
            most = 100 * weights[name] / sum(weights.values())
            yield GroupResult(name, passed, size, most * share, most)
