"""Finding why a program failed, from another build of it: with sanitizers, or with no freopen."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from harness.execution.compile.builds import build
from harness.execution.compile.compiler import CompileError
from harness.execution.compile.messages import places_in
from harness.execution.compile.sources import Source
from harness.judging.judge import Judge
from harness.judging.runners import BatchRunner
from harness.judging.sanitizers import Sanitizer
from harness.judging.verdicts import TestResult, Verdict

LEFTOVER_FREOPEN = (
    "It fails because it points standard input or output at a file, with freopen or "
    "sys.stdin = open(...). This problem uses no files: remove that line."
)

_TRACED_TIME_FACTOR = 5
_NEXT_REPORT = re.compile(r"(?m)^(?=.*: runtime error: )|^SUMMARY: .*$|^(?=={65}$)")
_CAUSES = {
    r"runtime error: execution reached the end of a value-returning": (
        "a function that should return a value ends without a return"
    ),
    r"runtime error: (.+)": r"\1",
    r"Assertion '__n < this->size\(\)' failed": "an index is out of range",
    r"Assertion [`'](.+)' failed": r"the assertion \1 failed",
    r"throwing an instance of '(.+)'": r"nothing caught the exception \1",
    r"AddressSanitizer: (heap|stack|global)-buffer-\w+flow": r"an index is out of range (\1 array)",
    r"AddressSanitizer: heap-use-after-free": "memory is used after it was freed",
    r"AddressSanitizer: SEGV": "memory is reached through a bad pointer or index",
    r"AddressSanitizer: (?:attempting )?([\w-]+)": r"\1",
}


@dataclass(frozen=True)
class Diagnosis:
    file: str
    line: int
    code: str
    cause: str


def diagnose(judge: Judge, failure: TestResult) -> Diagnosis | None:
    program = judge.program
    if failure.verdict is Verdict.RTE and program.source.language.traced_build:
        return _from_a_backtrace(judge, failure)
    if failure.verdict is not Verdict.RTE or not program.source.language.sanitize:
        return None
    if judge.sanitizer and (
        found := _read(failure.run.stderr.decode(errors="replace"), program.source)
    ):
        return found
    try:
        sanitized = build(program.source, replace(program.options, sanitized=True))
    except CompileError:
        return None  # The sanitizers' libraries are not installed.
    crash = Sanitizer(sanitized).failure(judge.runner, failure.case, judge.limits)
    return _read(crash.run.stderr.decode(errors="replace"), program.source) if crash else None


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
        return _at(files, name, line, "it panics inside the library, which this line calls")
    return None


def _without_library_lines(stderr: bytes) -> str:
    return re.sub(r"\S*library/\S+", "", stderr.decode(errors="replace"))


def diagnoses(stderr: bytes, source: Source) -> Iterator[Diagnosis]:
    """Each error that the sanitizers have reported in a run which went on after the first."""
    reports = _NEXT_REPORT.split(stderr.decode(errors="replace"))
    return filter(None, (_read(each, source) for each in reports))


def fails_by_freopen(judge: Judge, failure: TestResult) -> bool:
    """True if the program behaves in another way once its standard streams are left alone."""
    program, runner = judge.program, judge.runner
    uses_files = isinstance(runner, BatchRunner) and runner.uses_files
    if not program.reopens_streams or program.options.keeps_streams or uses_files:
        return False
    repaired = build(program.source, replace(program.options, keeps_streams=True))
    other = replace(judge, program=repaired).once(failure.case)
    return (other.verdict, other.run.stdout) != (failure.verdict, failure.run.stdout)


def _read(report: str, source: Source) -> Diagnosis | None:
    """The cause, and the first place in the report that lies in the solution's own files."""
    files = dict(source.files)
    names = "|".join(map(re.escape, files))
    place = re.search(rf"(?:^|\s|/sources/|\./)({names}):(\d+)", report)
    found = (m.expand(cause) for sign, cause in _CAUSES.items() if (m := re.search(sign, report)))
    if not place or not (cause := next(found, None)):
        return None
    return _at(files, place[1], int(place[2]), cause)


def _at(files: dict[str, bytes], name: str, line: int, cause: str) -> Diagnosis:
    code = b"".join(files[name].splitlines()[line - 1 : line]).strip()
    return Diagnosis(name, line, code.decode(errors="replace")[:200], cause[:200])
