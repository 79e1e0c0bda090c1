"""What diff, stress and shrink come to."""

from dataclasses import dataclass

from harness.inputs.parts import Examinable
from harness.judging.diagnosis import Diagnosis
from harness.judging.verdicts import TestCase, TestResult, Verdict
from harness.problems.counterexamples import Counterexample

_STDERR_BYTES = 2000


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict | None
    """None if Ctrl-C came before anything was decided."""
    checked: int = 0
    seed: int | None = None
    message: str | None = None
    counterexample: Counterexample | None = None
    case: TestCase | None = None
    """The counterexample's exact bytes."""
    notes: tuple[str, ...] = ()
    interrupted: bool = False
    distinct: int | None = None
    unusable_input: bytes | None = None
    """The input behind a `JE`: it is invalid, or a tool failed on it."""


def failed_outcome(
    problem: Examinable,
    failure: TestResult,
    checked: int,
    *,
    hint: str | None = None,
    diagnosis: Diagnosis | None = None,
    method: str | None = None,
    flaky: bool = False,
) -> Outcome:
    case, run = failure.case, failure.run
    texts = (case.input, case.answer, run.stdout, run.stderr[-_STDERR_BYTES:])
    given, expected, output, stderr = (text.decode(errors="backslashreplace") for text in texts)
    explanation = problem.explain(failure)
    counterexample = Counterexample(
        failure.verdict,
        given,
        expected,
        output,
        stderr,
        explanation,
        hint,
        diagnosis,
        method,
        flaky,
    )
    return Outcome(failure.verdict, checked, None, failure.message, counterexample, case)
