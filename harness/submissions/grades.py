"""Results, and the scores that they earn."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from harness.execution.compile.sources import Source
from harness.judging.behaviour import Behaviour
from harness.judging.scoring import Earned, deciding_failure, group_scores, max_points
from harness.judging.test_cases import TestGroup
from harness.judging.verdicts import TestResult, Verdict
from harness.problems.counterexamples import Counterexample
from harness.submissions.failures import Failure
from harness.submissions.overrides import Override


class Scoring(StrEnum):
    BY_GROUP = "by-group"
    BY_TEST = "by-test"
    ALL_OR_NOTHING = "all-or-nothing"


@dataclass(frozen=True)
class Student:
    name: str
    id: str | None = None
    late: bool | None = None
    """True if the work was handed in late. None where the download does not say."""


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
    """The results of one program on the tests, whoever wrote it and however it is scored."""

    language: str | None
    verdict: Verdict | None
    """The verdict of the first test that the program fails. None if there was nothing to run."""
    message: str | None = None
    build_note: str | None = None
    tests: tuple[TestSummary, ...] = ()
    """The tests that were run. A group stops at its first TLE, unless each test earns points."""
    failures: tuple[Failure, ...] = ()
    """Each kind of failure, in the order of the tests."""
    file: str | None = None
    """The path of the entry point that ran."""
    points: dict[str, float] = field(default_factory=dict)
    """The points on the package's scale, by group, with the total under the empty name."""
    cause: str | None = None
    """A sentence on why the program fails, where a second build or a lenient setting shows that."""
    forgiven_by: str | None = None
    """The lines of settings under which the program would pass every test."""
    warnings: tuple[str, ...] = ()
    """The compiler's warnings on unset variables, formats and missing returns."""
    behaviour: Behaviour | None = None

    @property
    def counterexample(self) -> Counterexample | None:
        return next(filter(None, (failure.example for failure in self.failures)), None)

    @property
    def passed(self) -> int:
        return sum(test.verdict is Verdict.AC for test in self.tests)

    @property
    def is_rejected_by_grader(self) -> bool:
        """True if the program passes every test, and yet the package's own grader rejects it."""
        verdicts = {test.verdict for test in self.tests}
        return verdicts == {Verdict.AC} and self.verdict not in (None, Verdict.AC)

    def with_points(self, tests: TestGroup, earned: Mapping[str, Earned]) -> "SubmissionResult":
        """This result with the points that its test cases earn. Unchanged if the problem gives
        none.
        """
        if not tests.scoring:
            return self
        scores = group_scores(tests, earned)
        if (whole := Verdict(scores[""].verdict)) is Verdict.AC:
            scored = replace(self, points={name: round(s.points, 6) for name, s in scores.items()})
            verdicts = {name: each.verdict for name, each in earned.items()}
            if failed := deciding_failure(tests, verdicts, scores):
                return replace(scored, verdict=verdicts[failed])
            return replace(scored, verdict=whole, message=None)
        message = "It passes every test, but the package's grader rejects it."
        return replace(self, verdict=whole, message=message) if self.verdict is Verdict.AC else self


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
    """The score from 0 to 100. None where a zero would be unjust, as after a judge error."""
    remark: str | None = None
    """A remark on files or attempts of this student's that were not graded."""
    points: float | None = None
    max_points: float | None = None
    source: Source | None = None
    problems: "Mapping[str, Grade]" = field(default_factory=dict)
    """The grade for each problem, if there are several. Each is then one of the groups."""
    weight: float | None = None
    """This problem's share of the total, from 0 to 100, if there are several."""
    override: Override | None = None

    def overridden(self, override: Override | None) -> "Grade":
        """This grade with the teacher's word on it."""
        if not override:
            return self
        score = self.score if override.score is None else override.score
        return replace(self, score=score, override=override)

    @property
    def parts(self) -> "Mapping[str, Grade]":
        """The grade for each problem by its name. A lone problem has the empty name."""
        return self.problems or {"": self}

    @property
    def standing(self) -> str:
        """The verdict in words, or why there is none."""
        if self.result.verdict:
            return self.result.verdict.meaning
        if self.problems:
            has_run = any(each.result.verdict for each in self.problems.values())
            return "Incomplete" if has_run else "Nothing to run"
        if self.override and self.override.score is not None:
            return "Marked by hand"
        return "Nothing to run" if self.score is None else "Not handed in"

    @property
    def notes(self) -> list[str]:
        """The remarks that a teacher should see, whatever the verdict."""
        notes = [self.override_note, self.remark, self.result.build_note, self.result.cause]
        return list(filter(None, notes))

    @property
    def override_note(self) -> str | None:
        return self.override.sentence if self.override else None

    @property
    def override_notes(self) -> list[str]:
        """A sentence for each override, of the whole work or of one of its problems."""
        parts = (f"{name}: {e.override_note}" for name, e in self.problems.items() if e.override)
        return [*filter(None, [self.override_note]), *parts]


@dataclass(frozen=True)
class Gradebook:
    """A class's grades, loaded one at a time so that a large class takes no more memory."""

    students: Sequence[Student]
    grade_of: Callable[[int], Grade]
    groups: Sequence[str]
    scoring: Scoring
    reused: int = 0
    """The number of results that were taken from an earlier run."""
    tests: Mapping[str, TestGroup] = field(default_factory=dict)
    """Each problem's tests, by the problem's name. A lone problem has the empty name."""

    def __iter__(self) -> Iterator[Grade]:
        return map(self.grade_of, range(len(self.students)))

    @classmethod
    def of_several(
        cls,
        books: "Mapping[str, Gradebook]",
        weights: Mapping[str, float],
        overrides: Sequence[Override | None],
    ) -> "Gradebook":
        """The gradebook of several problems. `overrides` are those of each student's total."""

        def grade_of(number: int) -> Grade:
            parts = {name: book.grade_of(number) for name, book in books.items()}
            return _total(parts, weights).overridden(overrides[number])

        first, reused = next(iter(books.values())), sum(book.reused for book in books.values())
        tests = {name: book.tests[""] for name, book in books.items()}
        return cls(first.students, grade_of, list(books), first.scoring, reused, tests)


def graded(student: Student, result: SubmissionResult, tests: TestGroup, scoring: Scoring) -> Grade:
    most, rule = max_points(tests), tests.scoring
    if result.verdict in (None, Verdict.JE):
        return Grade(student, result, (), None, max_points=most)
    groups = tuple(_group_results(result, tests, scoring))
    score, points = sum(each.score for each in groups), result.points.get("", 0) if rule else None
    if most and rule and scoring is Scoring.BY_GROUP:
        groups, score = (
            tuple(_by_points(result, tests, 100 / most, groups)),
            100 * (points or 0) / most,
        )
        if rule.minimises and result.points:
            score = (100 - score) * most / ((most - max(rule.range[0], 0)) or most)
    if result.is_rejected_by_grader and scoring is Scoring.BY_GROUP:
        groups, score = tuple(replace(each, score=0) for each in groups), 0
    return Grade(student, result, groups, round(max(score, 0), 2), None, points, most)


def _group_results(
    result: SubmissionResult, tests: TestGroup, scoring: Scoring
) -> Iterator[GroupResult]:
    sizes = {group.name: len(list(group.cases())) for group in tests.groups}
    weights = {group.name: group.weight for group in tests.groups}
    weights |= sizes if scoring is Scoring.BY_TEST else {}
    passing = [test for test in result.tests if test.verdict is Verdict.AC]
    for name, size in sizes.items():
        passed = sum(test.group == name for test in passing)
        share = {
            Scoring.BY_GROUP: passed == size,
            Scoring.BY_TEST: passed / size,
            Scoring.ALL_OR_NOTHING: result.verdict is Verdict.AC,
        }[scoring]
        most = 100 * weights[name] / sum(weights.values())
        yield GroupResult(name, passed, size, most * share, most)


def _by_points(
    result: SubmissionResult, tests: TestGroup, scale: float, plain: Sequence[GroupResult]
) -> Iterator[GroupResult]:
    for group, each in zip(tests.groups, plain, strict=True):
        points, best = result.points.get(group.name, 0), max_points(group) or 0
        if group.name == "sample" and tests.scoring and tests.scoring.ignore_sample:
            points = best = 0
        yield replace(each, score=points * scale, max_score=max(points, best) * scale)


def _total(problems: Mapping[str, Grade], weights: Mapping[str, float]) -> Grade:
    """The overall grade for several problems: the weighted mean, or no score if one has none."""
    shares = {name: weights[name] / sum(weights.values()) for name in problems}
    grades = list(problems.values())
    unscored = [name for name, grade in problems.items() if grade.score is None]
    faults = [name for name in problems if problems[name].result.verdict is Verdict.JE]
    failed = [name for name in problems if problems[name].result.verdict is not Verdict.AC]
    result = SubmissionResult(None, Verdict.AC)
    for name in [*faults, *unscored, *failed][:1]:
        verdict, message = problems[name].result.verdict, problems[name].result.message
        result = SubmissionResult(None, verdict, f"{name}: {message or verdict}")
    groups = tuple(
        GroupResult(
            name,
            sum(each.passed for each in grade.groups),
            sum(each.tests for each in grade.groups),
            grade.score * shares[name],
            100 * shares[name],
        )
        for name, grade in problems.items()
        if grade.score is not None
    )
    score = None if unscored else round(sum(each.score for each in groups), 2)
    problems = {name: replace(each, weight=100 * shares[name]) for name, each in problems.items()}
    return Grade(grades[0].student, result, groups, score, grades[0].remark, problems=problems)
