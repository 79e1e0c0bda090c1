"""The results of `audit` and `harden`. Their fields are the keys of the JSON, and so a promise."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from harness.judging.sanitizer_reports import Diagnosis
from harness.judging.verdicts import Verdict
from harness.problems.solutions import Skipped
from harness.reports.harden import PlacedTest
from harness.reports.json_output import INLINE
from harness.reports.records import CounterexampleRecord
from harness.submissions.grades import Student
from harness.workflows.audit import Audit, Finding
from harness.workflows.hardening.candidates import Candidate
from harness.workflows.hardening.results import Hardening, Proof, Survivor
from harness.workflows.notes import NoteCode


@dataclass(frozen=True)
class MutantRecord:
    name: str
    file: str
    line: int
    before: str
    after: str


@dataclass(frozen=True)
class ProgramRecord:
    """A submission or a known solution."""

    name: str
    file: str
    student: Student | None


def _record_of(candidate: Candidate) -> MutantRecord | ProgramRecord:
    if mutant := candidate.mutant:
        return MutantRecord(candidate.name, mutant.file, mutant.line, mutant.before, mutant.after)
    return ProgramRecord(candidate.name, candidate.original.path, candidate.student)


@dataclass(frozen=True)
class ProofRecord:
    """A program that passes the tests, with the input that shows it to be wrong."""

    program: MutantRecord | ProgramRecord = field(metadata=INLINE)
    verdict: Verdict | None
    subtasks: tuple[str, ...]
    hint: str | None
    counterexample: CounterexampleRecord | None

    @classmethod
    def of(cls, proof: Proof) -> "ProofRecord":
        example = proof.outcome.counterexample
        return cls(
            _record_of(proof.candidate),
            proof.outcome.verdict,
            tuple(sorted(filter(None, proof.subtasks))),
            example.hint if example else None,
            CounterexampleRecord.of(example),
        )


@dataclass(frozen=True)
class ProvenRecord:
    proof: ProofRecord = field(metadata=INLINE)
    test: str | None
    """The name of the new test that catches the program."""


@dataclass(frozen=True)
class UnprovenRecord:
    program: MutantRecord | ProgramRecord = field(metadata=INLINE)
    checked: int
    suspected: bool
    subtasks: tuple[str, ...]

    @classmethod
    def of(cls, survivor: Survivor) -> "UnprovenRecord":
        checked, subtasks = sum(survivor.checked.values()), tuple(filter(None, survivor.checked))
        return cls(_record_of(survivor.candidate), checked, survivor.is_suspected, subtasks)


@dataclass(frozen=True)
class NewTestRecord:
    name: str
    group: str
    input: str
    catches: tuple[str, ...]


@dataclass(frozen=True)
class DisagreementRecord:
    input: str
    outputs: Mapping[str, str]
    test: str | None


@dataclass(frozen=True)
class SuspectRecord:
    input: str
    solution: str
    diagnosis: Diagnosis = field(metadata=INLINE)


@dataclass(frozen=True)
class CheckedRecord:
    """A program's name, and the number of one subtask's inputs that it was tried on."""

    name: str
    checked: int


@dataclass(frozen=True)
class SubtaskRecord:
    name: str
    proven: tuple[str, ...]
    unproven: tuple[CheckedRecord, ...]

    @classmethod
    def of(cls, name: str, hardening: Hardening) -> "SubtaskRecord":
        proven = (each.candidate.name for each in hardening.proven_in(name))
        survivors = hardening.survivors_in(name)
        unproven = (CheckedRecord(each.candidate.name, each.checked[name]) for each in survivors)
        return cls(name, tuple(proven), tuple(unproven))


@dataclass(frozen=True)
class MutantCounts:
    tried: int
    untried: int


@dataclass(frozen=True)
class HardenResult:
    """The result of `harden`."""

    proven: tuple[ProvenRecord, ...]
    unproven: tuple[UnprovenRecord, ...]
    tests: tuple[NewTestRecord, ...]
    disagreements: tuple[DisagreementRecord, ...]
    suspects: tuple[SuspectRecord, ...]
    inconclusive: tuple[NoteCode, ...]
    subtasks: tuple[SubtaskRecord, ...]
    mutants: MutantCounts
    written: bool
    notes: tuple[str, ...]
    interrupted: bool

    @classmethod
    def of(cls, hardening: Hardening, tests: Sequence[PlacedTest], written: bool) -> "HardenResult":
        def with_its_test(proof: Proof) -> ProvenRecord:
            names = (test.name for test in tests if proof.candidate.name in test.catches)
            return ProvenRecord(ProofRecord.of(proof), next(names, None))

        return cls(
            proven=tuple(map(with_its_test, hardening.proven)),
            unproven=tuple(map(UnprovenRecord.of, hardening.unproven)),
            tests=tuple(
                NewTestRecord(each.name, each.group, _text(each.input), tuple(each.catches))
                for each in tests
            ),
            disagreements=tuple(
                DisagreementRecord(_text(each.input), each.outputs, each.test or None)
                for each in hardening.disagreements
            ),
            suspects=tuple(
                SuspectRecord(_text(each.input), each.solution, each.diagnosis)
                for each in hardening.suspects
            ),
            inconclusive=(NoteCode.FEW_INPUTS,) if hardening.is_inconclusive else (),
            subtasks=tuple(
                SubtaskRecord.of(name, hardening) for name in hardening.subtasks if name
            ),
            mutants=MutantCounts(hardening.mutants_tried, hardening.mutants_untried),
            written=written,
            notes=tuple(hardening.notes),
            interrupted=hardening.interrupted,
        )


@dataclass(frozen=True)
class FindingRecord:
    """How one known solution does on the tests."""

    name: str
    verdict: Verdict
    as_expected: bool
    message: str | None
    test: str | None
    family: str | None
    points: float | None
    cpu_seconds: float | None
    time_limit: float | None
    warning: str | None

    @classmethod
    def of(cls, finding: Finding) -> "FindingRecord":
        return cls(
            name=finding.name,
            verdict=finding.verdict,
            as_expected=finding.objection is None,
            message=finding.objection,
            test=finding.test,
            family=finding.family,
            points=finding.points,
            cpu_seconds=finding.cpu_seconds,
            time_limit=finding.time_limit,
            warning=finding.warning,
        )


@dataclass(frozen=True)
class WrongMutantRecord:
    proof: ProofRecord = field(metadata=INLINE)
    saved: Path | None
    """The file in which the mutant's counterexample was saved."""


@dataclass(frozen=True)
class AuditResult:
    """The result of `audit`."""

    submissions: tuple[FindingRecord, ...]
    lacks: tuple[str, ...]
    skipped: tuple[Skipped, ...]
    invalid_tests: tuple[str, ...]
    mutants: tuple[WrongMutantRecord, ...] | None

    @classmethod
    def of(
        cls, audit: Audit, hardening: Hardening | None, saved: Mapping[Candidate, Path | None]
    ) -> "AuditResult":
        proofs = [each for each in hardening.proven if each.candidate.mutant] if hardening else []
        mutants = (WrongMutantRecord(ProofRecord.of(e), saved.get(e.candidate)) for e in proofs)
        return cls(
            submissions=tuple(map(FindingRecord.of, audit.findings)),
            lacks=tuple(audit.gaps),
            skipped=tuple(audit.skipped),
            invalid_tests=tuple(audit.invalid),
            mutants=tuple(mutants) if hardening else None,
        )


def _text(data: bytes) -> str:
    return data.decode(errors="backslashreplace")
