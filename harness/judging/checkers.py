"""Checking an output with a program, in the style of ICPC, testlib or CMS, or by its status."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from harness.execution.executors import LAUNCHES, Executor
from harness.execution.run.launchers import temporary_folder
from harness.execution.run.runs import Run
from harness.judging.test_cases import TestCase
from harness.judging.tools import Tool, ToolError
from harness.judging.verdicts import ACCEPTED, CheckResult

Style = Literal["icpc", "cms", "testlib", "status"]
"""A checker's protocol. In the style `status`, any exit status but 0 rejects."""

OUTPUT_FIRST, ANSWER_FIRST = ("input", "output", "answer"), ("input", "answer", "output")

_USUAL_ORDERS = {"icpc": ("input", "answer", "feedback/"), "cms": ANSWER_FIRST}
_TESTLIB_WRONG, _TESTLIB_FAIL = (1, 2, 4, 8), 3
_TESTLIB_POINTS = re.compile(rb"(?m)^(?:points |partially correct \()(\d+(?:\.\d+)?)")
_CMS_SCORE = re.compile(rb"\s*(\d{1,9}(?:\.\d*)?(?:e-?\d\d?)?)\s*")
# These runtimes end a crash with a status that testlib reads as a wrong answer.
_CRASH = re.compile(
    rb'Traceback \(most recent call last\)|Exception in thread "|\ngoroutine \d+ \[|\nNode\.js v\d'
)
_MESSAGE_BYTES = 2000
_SCORES = ("score.txt", "score_multiplier.txt")


@dataclass(frozen=True)
class ProgramChecker:
    tool: Tool
    style: Style
    arguments: tuple[str, ...] = ()
    order: tuple[str, ...] = ()
    """The order of the checker's file arguments, where it is not that of its style."""
    full_points: float | None = None
    """The score for a right output, where the package states that."""

    @property
    def file_order(self) -> tuple[str, ...]:
        return self.order or _USUAL_ORDERS.get(self.style, OUTPUT_FIRST)

    def __call__(self, case: TestCase, output: bytes, executor: Executor = LAUNCHES) -> CheckResult:
        """Run the checker on an output.

        A test with no answer gives it the output as the answer too.
        """
        case = case if case.has_answer else replace(case, answer=output)
        check = self._checked(case, output, executor)
        if self.style == "icpc" or not check.score:
            return check
        if self.full_points:
            share = min(check.score / self.full_points, 1)
            return ACCEPTED if share == 1 else CheckResult(False, None, check.message, share=share)
        # Checkers score out of 1, of 100 or of anything, so the right answer sets the scale.
        right = check if output == case.answer else self._checked(case, case.answer, executor)
        if not right.accepted:
            raise ToolError(f"{self.tool} gives points, but none for the answer.", case.input)
        message = check.message or f"The checker gives only {check.score:g}."
        if not right.score and case.points and "partially correct (" in message:
            return CheckResult(False, None, message, share=min(check.score / 100, 1))
        full = right.score or case.points or math.inf
        full = max(full, 1) if self.style == "cms" else full
        if check.score > full and not right.score:
            raise ToolError(f"{self.tool} gives {check.score:g} of {full:g} points.", case.input)
        if check.score >= full:
            return ACCEPTED
        return CheckResult(False, None, message, share=check.score / full)

    def prepared(self, folder: Path, case: TestCase, output: bytes = b"") -> list[str]:
        """Write the input, answer and output into the folder, and return the checker's
        arguments.
        """
        given, answer, got = (folder / name for name in ("input", "answer", "output"))
        (folder / "feedback").mkdir(exist_ok=True)
        for path, data in (given, case.input), (answer, case.answer), (got, output):
            path.unlink(missing_ok=True)
            path.write_bytes(data)
        own = self.arguments if case.checker_arguments is None else case.checker_arguments
        return [*(f"{folder}/{name}" for name in self.file_order), *own]

    def run(self, case: TestCase, output: bytes) -> Run:
        with temporary_folder() as folder:
            return self._run_in(folder, case, output, LAUNCHES)

    def verdict(self, run: Run, folder: Path, case: TestCase) -> CheckResult:
        """Read the verdict from the checker's run and its feedback files. Raises ToolError if it
        gave none.
        """
        said = _text(left_in(folder, "feedback/judgemessage.txt"))
        is_bad_answer = self.style == "testlib" and run.status == _TESTLIB_FAIL
        points = 0 if is_bad_answer and not case.has_answer else self._points(run)
        if points is None or run.stop:
            raise self.tool.failure(run, case.input, said)
        message = said or _text(run.stderr or run.stdout)
        rejects = f"The {self.tool.role} rejects the output."
        if self.style != "icpc":
            score = points if 0 < points < math.inf else None
            shown = message or (None if points else rejects)
            return CheckResult(points > 0, score, shown if points < math.inf else None)
        told = _text(left_in(folder, "feedback/teammessage.txt"))
        shown = "\n".join(filter(None, dict.fromkeys([message, told]))) or (
            None if points else rejects
        )
        score, share = (self._number(folder, name, case) if points else None for name in _SCORES)
        if None not in (score, share):
            raise ToolError(f"{self.tool} wrote both {' and '.join(_SCORES)}.", case.input)
        return CheckResult(points > 0, score, shown, None, share, told or rejects)

    def _checked(self, case: TestCase, output: bytes, executor: Executor) -> CheckResult:
        with executor.scratch(self.tool.program, self.tool.limits) as folder:
            return self.verdict(self._run_in(folder, case, output, executor), folder, case)

    def _run_in(self, folder: Path, case: TestCase, output: bytes, executor: Executor) -> Run:
        stdin, file = (output, b"") if self.style == "icpc" else (b"", output)
        arguments = self.prepared(folder, case, file)
        return self.tool.run(stdin, arguments, case.input, executor, folder=folder)

    def _number(self, folder: Path, name: str, case: TestCase) -> float | None:
        if (data := left_in(folder, f"feedback/{name}")) is None:
            return None
        with suppress(ValueError):
            if math.isfinite(number := float(data)):
                return number
        raise ToolError(f"{self.tool} wrote {_text(data)[:40]!r} in {name}.", case.input)

    def _points(self, run: Run) -> float | None:
        """The checker's score: 0 for a rejection, infinite for a plain acceptance, None for no
        verdict.
        """
        if self.style == "icpc":
            return {42: math.inf, 43: 0}.get(run.status)
        if self.style == "cms":
            score = _CMS_SCORE.fullmatch(run.stdout.lstrip().partition(b"\n")[0])
            return float(score[1]) if score and not run.status else None
        if self.style == "status":
            return math.inf if not run.status else None if _CRASH.search(run.stderr) else 0
        points = _TESTLIB_POINTS.search(run.stderr)  # Its status may be 0, or anything.
        if points and (run.status not in _TESTLIB_WRONG or points[0].startswith(b"partially")):
            return float(points[1])
        is_wrong = run.status in _TESTLIB_WRONG and not _CRASH.search(run.stderr)
        return 0 if is_wrong else None if run.status else math.inf


def left_in(folder: Path, name: str) -> bytes | None:
    """The contents of a file that a program wrote, or None if it is missing or is a link."""
    path = folder / name
    return path.read_bytes() if path.is_file() and path.resolve() == path else None


def _text(data: bytes | None) -> str:
    return (data or b"")[:_MESSAGE_BYTES].decode(errors="replace").strip()
