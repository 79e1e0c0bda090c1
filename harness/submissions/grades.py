"""Results, and the scores that they earn."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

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
            if result.verdict in (None, Verdict.JE):
                yield Grade(student, result, (), None, remark)
            else:
                groups = tuple(self._group_results(result))
                score = round(sum(each.score for each in groups), 2)
                yield Grade(student, result, groups, score, remark)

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
