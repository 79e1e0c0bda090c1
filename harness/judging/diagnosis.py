"""Finding why a program failed, from another build of it: with sanitizers, or with no freopen."""

import re
from dataclasses import replace

from harness.execution.compile.builds import build
from harness.execution.compile.compiler import CompileError
from harness.execution.compile.messages import places_in
from harness.judging.judge import Judge
from harness.judging.runners import BatchRunner
from harness.judging.sanitizer_reports import Diagnosis, diagnoses
from harness.judging.sanitizers import Sanitizer
from harness.judging.verdicts import TestResult, Verdict

LEFTOVER_FREOPEN = (
    "It fails because it points standard input or output at a file, with freopen or "
    "sys.stdin = open(...). This problem uses no files: remove that line."
)

_TRACED_TIME_FACTOR = 5


def diagnose(judge: Judge, failure: TestResult) -> Diagnosis | None:
    """The line and the cause of a crash in a compiled language, or None."""
    program = judge.program
    if failure.verdict is Verdict.RTE and program.source.language.traced_build:
        return _from_a_backtrace(judge, failure)
    if failure.verdict is not Verdict.RTE or not program.source.language.sanitize:
        return None
    if judge.sanitizer and (found := next(diagnoses(failure.run.stderr, program.source), None)):
        return found
    try:
        sanitized = build(program.source, replace(program.options, sanitized=True))
    except CompileError:
        return None  # The sanitizers' libraries are not installed.
    crash = Sanitizer(sanitized).failure(judge.runner, failure.case, judge.limits)
    return next(diagnoses(crash.run.stderr, program.source), None) if crash else None


def _from_a_backtrace(judge: Judge, failure: TestResult) -> Diagnosis | None:
    """The program's own line behind a crash that its runtime places in a library."""
    source, options = judge.program.source, judge.program.options
    files, language = dict(source.files), source.language
    if places_in(_without_library_lines(failure.run.stderr), files):
        return None
    reads = (*language.reads, "/proc/self")  # It finds its own debug information there.
    env = language.env | {"RUST_BACKTRACE": "1"}
    traced = replace(language, build=language.traced_build, reads=reads, env=env)
    try:
        program = build(replace(source, language=traced), options)
    except CompileError:
        return None
    run = replace(judge, program=program).once(failure.case, _TRACED_TIME_FACTOR).run
    for name, line in places_in(_without_library_lines(run.stderr), files)[:1]:
        return Diagnosis.at(
            source, name, line, "it panics inside the library, which this line calls"
        )
    return None


def _without_library_lines(stderr: bytes) -> str:
    return re.sub(r"\S*library/\S+", "", stderr.decode(errors="replace"))


def fails_by_freopen(judge: Judge, failure: TestResult) -> bool:
    """True if the program behaves in another way once its standard streams are left alone."""
    program, runner = judge.program, judge.runner
    uses_files = isinstance(runner, BatchRunner) and runner.uses_files
    if not program.reopens_streams or program.options.keeps_streams or uses_files:
        return False
    repaired = build(program.source, replace(program.options, keeps_streams=True))
    other = replace(judge, program=repaired).once(failure.case)
    return (other.verdict, other.run.stdout) != (failure.verdict, failure.run.stdout)
