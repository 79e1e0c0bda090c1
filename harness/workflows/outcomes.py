"""The outcome of `diff`, `stress` and `shrink`."""

from dataclasses import dataclass
from typing import Any

from harness.judging.test_cases import TestCase
from harness.judging.verdicts import TestResult, Verdict
from harness.problems.counterexamples import Counterexample
from harness.problems.parts.inputs import Inputs
from harness.workflows.evidence import Evidence
from harness.workflows.examples import Example
from harness.workflows.notes import Note

_STDERR_BYTES = 2000
_SANITIZER_BANNER = b"=" * 65 + b"\n=="


@dataclass(frozen=True)
class WorstCase:
    cpu_seconds: float
    time_limit: float
    assumes: tuple[str, ...]
    """The sentences that the input must also meet, and that nothing has checked."""


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict | None
    """The verdict. None if Ctrl-C came before anything was decided."""
    evidence: Evidence = Evidence()
    seed: int | None = None
    message: str | None = None
    counterexample: Counterexample | None = None
    case: TestCase | None = None
    """The counterexample as a test case, with its exact bytes."""
    notes: tuple[Note, ...] = ()
    interrupted: bool = False
    unusable_input: bytes | None = None
    """The input behind a `JE`: it is invalid, or a tool failed on it."""
    also: TestResult | None = None
    """A time-out, or too much memory, that the search went past to find the counterexample."""
    examples: tuple[Example, ...] = ()
    """Inputs with the solution's outputs, to check by hand, if no answers were compared."""
    worst_case: WorstCase | None = None
    """The time that `case` takes, if it is the slowest input of a solution that never failed."""


def failed_outcome(inputs: Inputs, failure: TestResult, **findings: Any) -> Outcome:
    """The outcome for a failure as it is. `findings` are the optional fields of its
    counterexample.
    """
    case, run = failure.case, failure.run
    texts = (case.input, case.answer, run.stdout, _end_of(run.stderr))
    given, expected, got, stderr = (text.decode(errors="backslashreplace") for text in texts)
    explanation = inputs.explainer.explain(failure)
    findings["transcript"], findings["self_check"] = failure.transcript, failure.self_check
    findings.setdefault("diagnosis", failure.diagnosis)
    findings["student_message"] = failure.check and failure.check.student_message
    findings["assumes"] = () if case.is_given else inputs.assumptions
    example = Counterexample(failure.verdict, given, expected, got, stderr, explanation, **findings)
    verdict = Verdict.DIFF if example.assumes else failure.verdict
    return Outcome(verdict, Evidence(unit=inputs.unit), None, failure.message, example, case)


def _end_of(stderr: bytes) -> bytes:
    """The end of what a program wrote to stderr, followed by the start of a sanitizer's report."""
    own, sign, report = stderr.partition(_SANITIZER_BANNER)
    return own[-_STDERR_BYTES:] + sign + report[:_STDERR_BYTES]
