"""The cause of a contestant's failure: a line of the source, unset memory, a compiler's warning."""

from typing import NamedTuple

from harness.judging.crashes import crash_of
from harness.judging.diagnosis import diagnose
from harness.judging.judge import Judge
from harness.judging.sanitizer_reports import Diagnosis
from harness.judging.self_checks.undefined import SanitizersAreSilent
from harness.judging.verdicts import TestResult, Verdict

_BUILDS_DIFFER = (
    "another build of your program prints something else on this input. Look for a variable that "
    "is never set, or for other undefined behaviour."
)


class Cause(NamedTuple):
    diagnosis: Diagnosis | None = None
    hint: str | None = None
    """A hint from how the program runs, which outranks any from its output."""
    warnings: tuple[str, ...] = ()


def cause_of(judge: Judge, failure: TestResult) -> Cause:
    """The cause of a failure. Only a judge with self-checks looks beyond a native crash."""
    if judge.self_checks is None:
        return Cause(diagnose(judge, failure))
    source, warnings = judge.program.source, tuple(judge.program.warnings)
    if failure.diagnosis or failure.verdict not in (Verdict.WA, Verdict.DIFF, Verdict.RTE):
        return Cause(failure.diagnosis, None, warnings)
    for check in judge.self_checks:
        if isinstance(check, SanitizersAreSilent):
            diagnosis, differs = check.cause_of(failure)
            is_news = differs and not (diagnosis or failure.self_check)
            return Cause(diagnosis, _BUILDS_DIFFER if is_news else None, warnings)
    if diagnosis := diagnose(judge, failure):
        return Cause(diagnosis, None, warnings)
    crash = crash_of(failure, source, None)
    if crash and crash.file and crash.line:
        return Cause(Diagnosis.at(source, crash.file, crash.line, crash.kind))
    return Cause(warnings=warnings)
