"""Judging calls to a Python submission: each returned value, apart from what the call prints."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from harness.execution.compile.programs import Program
from harness.execution.compile.shims.calls import BETWEEN, END, RECORDS, START
from harness.execution.executors import Executor
from harness.execution.run.limits import Limits
from harness.execution.run.runs import Run
from harness.judging.comparison import Comparison
from harness.judging.differences import Matching
from harness.judging.runners import BatchRunner
from harness.judging.test_cases import TestCase
from harness.judging.verdicts import TestResult, WrongCall

_RECORD = re.compile(f"{START}([^{END}]*){END}".encode())
_MISSING_NAME = re.compile(r'File "the call".*\nNameError: name \'(\w{1,60})\'')
_MOST_WRONG_CALLS, _SHOWN_BYTES = 200, 600


class _Call(NamedTuple):
    """What one line of a test did."""

    line: bytes
    printed: bytes
    results: tuple[bytes, ...]
    """The ways to write its result, the usual one first. A statement has none."""
    traceback: str | None = None
    """The report of the exception that it raised. `results` are then that one's classes."""
    raised: bytes = b""


@dataclass(frozen=True)
class CallsRunner(BatchRunner):
    """The runner under --calls. It writes the calls' results out as the answer writes them.

    What a call prints is a part of that text only where the answer has printed text too.
    """

    def launched(self, program: Program, case: TestCase, limits: Limits, executor: Executor) -> Run:
        with_records = replace(case, arguments=(RECORDS, *case.arguments))
        return super().launched(program, with_records, limits, executor)

    def run(
        self, program: Program, case: TestCase, limits: Limits, executor: Executor
    ) -> TestResult:
        run = self.launched(program, case, limits, executor)
        lines = list(filter(None, map(bytes.strip, case.input.splitlines())))
        calls = list(_calls(lines, run.stdout))
        matching = self.checker if isinstance(self.checker, Comparison) else Matching("values")
        transcript = _Transcript(case, matching, calls)
        is_too_long = len(run.stdout) > limits.output_bytes
        run = run if is_too_long else replace(run, stdout=bytes(transcript.text))
        if (traceback := transcript.unexpected_traceback) and not run.stop:
            run = program.tidied(replace(run, status=1, stderr=run.stderr + traceback.encode()))
        elif len(calls) < len(lines) and not run.status:
            run = replace(run, status=1)  # It has left by os._exit.
        result = self.result_of(program, case, run, limits, executor)
        if not (result.failed and isinstance(self.checker, Comparison)):
            return result
        unfinished = [WrongCall(_shown(line), None, None) for line in lines[len(calls) :][:1]]
        return replace(result, wrong_calls=(*transcript.wrong_calls, *unfinished))


def _calls(lines: list[bytes], output: bytes) -> Iterator[_Call]:
    """Each line that ran to its end, from the records in a run's output."""
    start = 0
    for line, record in zip(lines, _RECORD.finditer(output), strict=False):
        printed, start = output[start : record.start()], record.end()
        match record[1].split(BETWEEN.encode()):
            case [b"raised", name, classes, traceback]:
                report = traceback.decode(errors="replace")
                yield _Call(line, printed, tuple(classes.split()), report, name)
            case [_, *results]:
                yield _Call(line, printed, tuple(results))


class _Transcript:
    """The text of a test's calls, lined up with its answer, and the calls that differ from it."""

    def __init__(self, case: TestCase, matching: Matching, calls: list[_Call]) -> None:
        self._matching, self._has_answer = matching, case.has_answer
        self._expected = _lines(case.answer)
        self._place = 0
        results = sum(len(_lines(call.raised or b"".join(call.results[:1]))) for call in calls)
        self._counts_printed_text = len(self._expected) > results
        self._is_in_step = True
        """False once a wrong call has left it unclear which lines of the answer come next."""
        self.text = bytearray()
        self.wrong_calls: list[WrongCall] = []
        self.unexpected_traceback: str | None = None
        for call in calls:
            self._add(call)

    def _add(self, call: _Call) -> None:
        results = [each + b"\n" for each in call.results]
        if not (results or call.raised):
            results = [b""]
        with_printed = [call.printed + each for each in results if call.printed]
        choices = [*with_printed, *results] if self._counts_printed_text else results
        if self._has_answer:
            text = next(filter(self._comes_next, choices), None)
        else:
            text = None if call.raised else [*with_printed, *results][0]
        if text is None:
            text = b"raises %b\n" % call.raised if call.raised else choices[0]
            self._add_wrong_call(call, text)
            self.unexpected_traceback = self.unexpected_traceback or call.traceback
        self.text += text
        self._place += len(_lines(text))

    def _comes_next(self, text: bytes) -> bool:
        expected = self._expected[self._place : self._place + len(_lines(text))]
        got = _lines(text)
        return expected == got or not self._matching.first_difference(
            *map(b"\n".join, (expected, got))
        )

    def _add_wrong_call(self, call: _Call, text: bytes) -> None:
        if self._is_in_step and len(self.wrong_calls) < _MOST_WRONG_CALLS:
            count = len(_lines(text)) if self._counts_printed_text else 1
            expected = b"\n".join(self._expected[self._place : self._place + count])
            missing = _MISSING_NAME.search(call.traceback or "")
            wrong = WrongCall(
                _shown(call.line), _shown(expected), _shown(text), _shown(call.printed)
            )
            self.wrong_calls.append(replace(wrong, missing_name=missing[1] if missing else None))
        self._is_in_step &= not self._counts_printed_text and len(_lines(text)) == 1


def _lines(text: bytes) -> list[bytes]:
    return [line for line in text.splitlines() if line.strip()]


def _shown(text: bytes) -> str:
    shown = text[:_SHOWN_BYTES].decode(errors="backslashreplace").rstrip("\n")
    return f"{shown} ..." if len(text.rstrip(b"\n")) > _SHOWN_BYTES else shown
