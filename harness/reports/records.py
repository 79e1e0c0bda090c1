"""The results of the public functions. Their fields are the keys of the JSON, and so a promise."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from harness.judging.sanitizer_reports import Diagnosis
from harness.judging.verdicts import Verdict
from harness.problems.counterexamples import Counterexample, Guess
from harness.submissions.failures import Failure
from harness.submissions.grades import Grade, GroupResult, Scoring, TestSummary
from harness.workflows.evidence import Reach
from harness.workflows.examples import Example
from harness.workflows.outcomes import Outcome, WorstCase

FORMAT_VERSION = 1


@dataclass(frozen=True)
class CounterexampleRecord:
    input: str
    expected: str
    output: str
    stderr: str
    method: str | None
    flaky: bool
    crash: Diagnosis | None
    self_check: str | None
    other_output: str | None
    warnings: tuple[str, ...]
    transcript: str | None
    assumes: tuple[str, ...]
    guess: Guess | None

    @classmethod
    def of(cls, example: Counterexample | None) -> "CounterexampleRecord | None":
        if not example:
            return None
        return cls(
            input=example.input,
            expected=example.expected,
            output=example.output,
            stderr=example.stderr,
            method=example.method,
            flaky=example.flaky,
            crash=example.diagnosis,
            self_check=example.self_check or None,
            other_output=next((text for _, text in example.explanation.outputs[1:]), None),
            warnings=example.warnings,
            transcript=example.transcript,
            assumes=example.assumes,
            guess=example.guess,
        )


@dataclass(frozen=True)
class SearchResult:
    """The result of `stress`, `diff` or `shrink`."""

    verdict: Verdict | None
    inconclusive: tuple[str, ...]
    seed: int | None
    checked: int
    distinct: int | None
    test_cases: int | None
    largest_compared: int | None
    reached: Mapping[str, Reach]
    self_checked: Mapping[str, int]
    examples: tuple[Example, ...]
    slowest: WorstCase | None
    message: str | None
    hint: str | None
    counterexample: CounterexampleRecord | None
    saved: Path | None
    notes: tuple[str, ...]
    note_codes: tuple[str, ...]
    interrupted: bool
    _outcome: Outcome = field(repr=False, compare=False)
    """All that is known, for the terminal."""

    @classmethod
    def of(cls, outcome: Outcome, saved: Path | None) -> "SearchResult":
        evidence, example = outcome.evidence, outcome.counterexample
        notes = *outcome.notes, *evidence.doubts
        return cls(
            verdict=outcome.verdict,
            inconclusive=tuple(doubt.code for doubt in evidence.doubts),
            seed=outcome.seed,
            checked=evidence.checked,
            distinct=evidence.distinct,
            test_cases=evidence.test_cases,
            largest_compared=evidence.largest_compared,
            reached=evidence.reached,
            self_checked=evidence.self_checked,
            examples=outcome.examples,
            slowest=outcome.worst_case,
            message=outcome.message or "\n".join(each.text for each in evidence.doubts) or None,
            hint=example.hint if example else None,
            counterexample=CounterexampleRecord.of(example),
            saved=saved,
            notes=tuple(note.text for note in notes),
            note_codes=tuple(note.code for note in notes),
            interrupted=outcome.interrupted,
            _outcome=outcome,
        )


@dataclass(frozen=True)
class CallRecord:
    call: str
    expected: str | None
    got: str | None


@dataclass(frozen=True)
class FailureRecord:
    """One kind of failure of a submission, and the tests that show it."""

    verdict: Verdict
    message: str | None
    tests: tuple[str, ...]
    calls: tuple[CallRecord, ...]

    @classmethod
    def of(cls, failure: Failure) -> "FailureRecord":
        calls = dict.fromkeys(call for test in failure.tests for call in test.wrong_calls)
        names = tuple(test.name for test in failure.tests)
        records = tuple(CallRecord(each.call, each.expected, each.got) for each in calls)
        return cls(failure.verdict, failure.summary, names, records)


@dataclass(frozen=True)
class OverrideRecord:
    file: str | None
    score: float | None
    comment: str | None


@dataclass(frozen=True)
class SubmissionRecord:
    """One student's or one file's grade."""

    name: str
    id: str | None
    late: bool | None
    file: str | None
    language: str | None
    verdict: Verdict | None
    score: float | None
    points: float | None
    max_points: float | None
    message: str | None
    hint: str | None
    counterexample: CounterexampleRecord | None
    failures: tuple[FailureRecord, ...]
    override: OverrideRecord | None
    weight: float | None
    forgiven_by: str | None
    warnings: tuple[str, ...]
    groups: tuple[GroupResult, ...]
    tests: tuple[TestSummary, ...]
    problems: "Mapping[str, SubmissionRecord] | None"

    @classmethod
    def of(cls, grade: Grade) -> "SubmissionRecord":
        result, student, own = grade.result, grade.student, grade.override
        example = result.counterexample
        return cls(
            name=student.name,
            id=student.id,
            late=student.late,
            file=result.file,
            language=result.language,
            verdict=result.verdict,
            score=grade.score,
            points=grade.points,
            max_points=grade.max_points,
            message="\n".join(filter(None, [*grade.notes, result.message])) or None,
            hint=example.hint if example else None,
            counterexample=CounterexampleRecord.of(example),
            failures=tuple(map(FailureRecord.of, result.failures)),
            override=OverrideRecord(own.file, own.score, own.comment) if own else None,
            weight=grade.weight,
            forgiven_by=result.forgiven_by,
            warnings=result.warnings,
            groups=grade.groups,
            tests=result.tests,
            problems={name: cls.of(each) for name, each in grade.problems.items()} or None,
        )


@dataclass(frozen=True)
class GradeResult:
    """The result of `grade`."""

    format_version: int
    scoring: Scoring
    submissions: tuple[SubmissionRecord, ...]

    @classmethod
    def of(cls, scoring: Scoring, submissions: Iterable[SubmissionRecord]) -> "GradeResult":
        return cls(FORMAT_VERSION, scoring, tuple(submissions))


class SuiteStatus(StrEnum):
    WRITTEN = "written"
    UNUSABLE = "unusable"
    """Something is missing or unclear, such as a sentence that the spec only assumes."""
    DISAGREEMENT = "disagreement"
    """The accepted solutions and the samples are not all right."""
    ERROR = "error"
    """A program that the suite relies on has failed, or candycorn has."""


@dataclass(frozen=True)
class SuiteResult:
    """The result of `suite` for one problem."""

    problem: str
    status: SuiteStatus
    reason: str | None = None
    tests: int = 0
    bytes: int = 0
    """The size of all the inputs and answers."""
    accepted: tuple[str, ...] = ()
    """The accepted solutions that pass every test."""
    failed: tuple[str, ...] = ()
    """The accepted solutions that do not, which can only be for time, memory or their build."""
    caught: tuple[str, ...] = ()
    """The other known solutions that fail some test."""
    missed: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
