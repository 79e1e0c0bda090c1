"""Checking an output with a program, in ICPC's convention or in testlib's."""

import os
import re
from dataclasses import dataclass
from typing import Literal

from harness.execution.launching import temporary_folder
from harness.judging.tools import Tool, ToolError
from harness.judging.verdicts import Case

Convention = Literal["icpc", "testlib"]

_RIGHT_AND_WRONG = {"icpc": (42, {43}), "testlib": (0, {1, 2})}
# These runtimes end a crash with a status that testlib reads as a wrong answer.
_CRASH = re.compile(
    rb'Traceback \(most recent call last\)|Exception in thread "|\ngoroutine \d+ \[|\nNode\.js v\d'
)
_MESSAGE_BYTES = 2000


@dataclass(frozen=True)
class Checker:
    tool: Tool
    convention: Convention | None = None
    """None finds it out, by the way in which the checker accepts a right answer."""
    arguments: tuple[str, ...] = ()

    def __call__(self, case: Case, output: bytes) -> str | None:
        return self._check(self.convention or self._found_convention(case), case, output)

    def _found_convention(self, case: Case) -> Convention:
        if self not in _conventions:
            _conventions[self] = self._first_to_accept(case)
        return _conventions[self]

    def _first_to_accept(self, case: Case) -> Convention:
        replies = []
        conventions: list[Convention] = ["icpc", "testlib"]
        for convention in conventions:
            try:
                complaint = self._check(convention, case, case.answer)
            except ToolError as error:
                complaint = str(error)
            if complaint is None:
                return convention
            replies.append(f"Called as {convention} does: {complaint}")
        raise ToolError("\n".join([f"{self.tool} does not accept the right answer.", *replies]))

    def _check(self, convention: Convention, case: Case, output: bytes) -> str | None:
        with temporary_folder() as folder:
            given, answer, got = (folder / name for name in ("input", "answer", "output"))
            feedback = folder / "feedback"
            feedback.mkdir()
            given.write_bytes(case.input)
            answer.write_bytes(case.answer)
            if convention == "icpc":
                names, stdin = [str(given), str(answer), f"{feedback}{os.sep}"], output
            else:
                got.write_bytes(output)
                names, stdin = [str(given), str(got), str(answer)], b""
            run = self.tool.run(stdin, [*names, *self.arguments], folder)
            note = feedback / "judgemessage.txt"
            said = note.read_bytes() if note.is_file() and not note.is_symlink() else b""
        right, wrong = _RIGHT_AND_WRONG[convention]
        if run.status == right:
            return None
        message = (said or run.stderr)[:_MESSAGE_BYTES].decode(errors="replace").strip()
        if run.status not in wrong or (convention == "testlib" and _CRASH.search(run.stderr)):
            raise ToolError(f"{self.tool.failure(run)}\n{message if said else ''}".strip())
        return message or "The checker rejects the output."


_conventions: dict[Checker, Convention] = {}
