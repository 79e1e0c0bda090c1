"""Checking an output with a program, in the style of ICPC, testlib or CMS."""

import math
import os
import re
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from harness.execution.run.launching import temporary_folder
from harness.execution.run.running import Run
from harness.judging.test_cases import TestCase
from harness.judging.tools import Tool, ToolError
from harness.judging.verdicts import ACCEPTED, CheckResult, rejected

Style = Literal["icpc", "cms", "testlib"]

_TESTLIB_WRONG, _TESTLIB_FAIL = (1, 2, 4, 8), 3
_TESTLIB_POINTS = re.compile(rb"(?m)^(?:points |partially correct \()(\d+(?:\.\d+)?)")
_CMS_SCORE = re.compile(rb"\s*(\d{1,9}(?:\.\d*)?(?:e-?\d\d?)?)\s*")
_SAYS_WRONG = re.compile(rb"(?i)\s*(?:wa|wrong|incorrect)\b")
# These runtimes end a crash with a status that testlib reads as a wrong answer.
_CRASH = re.compile(
    rb'Traceback \(most recent call last\)|Exception in thread "|\ngoroutine \d+ \[|\nNode\.js v\d'
)
_MESSAGE_BYTES = 2000


class NotACheckerError(ToolError):
    """The program runs, but its verdicts cannot be used."""


class _Reply(NamedTuple):
    points: float
    """0 for a plain rejection, and infinite for a plain acceptance."""
    message: str


@dataclass(frozen=True)
class ProgramChecker:
    tool: Tool
    style: Style
    arguments: tuple[str, ...] = ()

    def __call__(self, case: TestCase, output: bytes) -> CheckResult:
        """Where there is no answer, the output stands in for it."""
        case = case if case.has_answer else replace(case, answer=output)
        points, message = self._reply(case, output)
        if points in (0, math.inf):
            return ACCEPTED if points else rejected(message or "The checker rejects the output.")
        if points >= self._full_points(case, output, points):
            return CheckResult(True, points)
        return CheckResult(False, points, message or f"The checker gives only {points:g}.")

    def _full_points(self, case: TestCase, output: bytes, points: float) -> float:
        """Checkers score out of 1, of 100 or of anything, so the right answer sets the scale."""
        full = points if output == case.answer else self._reply(case, case.answer).points
        return max(full, 1) if self.style == "cms" else full

    def _reply(self, case: TestCase, output: bytes) -> _Reply:
        run, feedback = self._run(case, output)
        message = (feedback or run.stderr or run.stdout)[:_MESSAGE_BYTES]
        is_bad_answer = self.style == "testlib" and run.status == _TESTLIB_FAIL
        points = 0 if is_bad_answer and not case.has_answer else self._points(run)
        if points is None:
            said = feedback[:_MESSAGE_BYTES].decode(errors="replace").strip()
            raise self.tool.failure(run, case.input, said)
        return _Reply(points, message.decode(errors="replace").strip())

    def _points(self, run: Run) -> float | None:
        """None if the run is no verdict in this style."""
        if self.style == "icpc":
            return {42: math.inf, 43: 0}.get(run.status)
        if self.style == "cms":
            score = _CMS_SCORE.fullmatch(run.stdout.lstrip().partition(b"\n")[0])
            return float(score[1]) if score and not run.status else None
        if points := _TESTLIB_POINTS.search(run.stderr):  # Its status may be 0, or anything.
            return float(points[1])
        if not run.status and (_SAYS_WRONG.match(run.stdout) or _SAYS_WRONG.match(run.stderr)):
            raise NotACheckerError(f"{self.tool} says wrong but exits with 0; make it exit with 1.")
        is_wrong = run.status in _TESTLIB_WRONG and not _CRASH.search(run.stderr)
        return 0 if is_wrong else None if run.status else math.inf

    def _run(self, case: TestCase, output: bytes) -> tuple[Run, bytes]:
        with temporary_folder() as folder:
            given, answer, got = (folder / name for name in ("input", "answer", "output"))
            (feedback := folder / "feedback").mkdir()
            given.write_bytes(case.input)
            answer.write_bytes(case.answer)
            if self.style == "icpc":
                names, stdin = [str(given), str(answer), f"{feedback}{os.sep}"], output
            else:
                got.write_bytes(output)
                paths = (given, got, answer) if self.style == "testlib" else (given, answer, got)
                names, stdin = list(map(str, paths)), b""
            run = self.tool.run(stdin, [*names, *self.arguments], case.input, folder=folder)
            note = feedback / "judgemessage.txt"
            return run, note.read_bytes() if note.is_file() and not note.is_symlink() else b""
