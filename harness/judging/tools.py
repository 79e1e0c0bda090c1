"""The programs that judging relies on: generators, references, validators and checkers."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property
from typing import Any

from harness.errors import JudgeError
from harness.execution.compile.builds import build
from harness.execution.compile.compiler import CompileError
from harness.execution.compile.programs import BuildOptions, Program
from harness.execution.compile.sources import Source
from harness.execution.executors import LAUNCHES, Executor
from harness.execution.run import clock
from harness.execution.run.limits import Limits
from harness.execution.run.runs import Run
from harness.files import MIB
from harness.judging.faults import fault_of

_LIMITS = Limits(30, 2048 * MIB, 256 * MIB, True, disk_bytes=1024 * MIB, threads=1024)
_SHOWN_STDERR, _SHOWN_INPUT, _WALL_STEP = 2000, 400, 0.25
# How the C library, the shell and Python's subprocess report a denied call or a missing file.
_DENIAL = re.compile(
    "Function not implemented|Permission denied|No such file|: not found|preexec_fn|status 12[67]"
)
_CONFINED = (
    "It ran confined, in an empty folder: it cannot read or run the files beside it, use the "
    "network, or call setsid. A generator need only print one input; the reference answers it."
)


class ToolError(JudgeError):
    """A tool crashed, hung or did not build."""

    def __init__(self, message: str, input: bytes = b"") -> None:
        super().__init__(message)
        self.input = input
        """The problem's input on which the tool failed."""

    def with_input(self) -> str:
        text = self.input[:_SHOWN_INPUT].decode(errors="replace").rstrip()
        cut = " ..." if len(self.input) > _SHOWN_INPUT else ""
        return f"{self}\nThe input:\n{text}{cut}" if self.input else str(self)


class TooSlowError(ToolError):
    """A tool ran out of time."""


class OutsideLimitError(ToolError):
    """An input breaks --reference-limit, so the reference is not asked."""


@dataclass(frozen=True)
class Tool:
    """A generator, reference, validator or checker. It is built at its first run, on
    any machine.
    """

    role: str
    source: Source
    options: BuildOptions
    limits: Limits = _LIMITS
    shown: Source | None = None
    """The user's own source, if `source` wraps it in a program of candycorn's."""

    def __str__(self) -> str:
        return f"the {self.role} {(self.shown or self.source).entry}"

    @cached_property
    def program(self) -> Program:
        return _built(self.role, self.source, self.options)

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def notes(self) -> list[str]:
        return [f"{self.source.entry}: {note}" for note in self.program.notes()]

    def with_time_limit(self, seconds: float) -> "Tool":
        if seconds not in self._by_time_limit:
            limits = replace(self.limits, cpu_seconds=seconds)
            self._by_time_limit[seconds] = replace(self, limits=limits)
        return self._by_time_limit[seconds]

    @cached_property
    def _by_time_limit(self) -> "dict[float, Tool]":
        """This tool's copies under other time limits, which a search asks for at every input."""
        return {}

    def _with_wall_limit(self, seconds: float) -> Limits:
        if seconds not in self._by_wall_limit:
            self._by_wall_limit[seconds] = replace(self.limits, most_wall_seconds=seconds)
        return self._by_wall_limit[seconds]

    @cached_property
    def _by_wall_limit(self) -> dict[float, Limits]:
        return {}

    def run(
        self,
        stdin: bytes,
        extra: Sequence[str] = (),
        about: bytes = b"",
        executor: Executor = LAUNCHES,
        **where: Any,
    ) -> Run:
        """Run the tool, and return the run whatever its exit status. Raises ToolError if it is
        killed, and OutOfTime if the deadline comes first.
        """
        program, limits = self.program, self.limits
        if (wall := wall_seconds_left()) < limits.wall_seconds:
            limits = self._with_wall_limit(wall)
        run = executor.run(program, stdin, limits, extra, **where)
        if run.stop == "wall" and limits is not self.limits:
            clock.check()
        if run.stop or run.status < 0:
            raise self.failure(run, (about or stdin) if (about or stdin).strip() else b"")
        return run

    def output(
        self, stdin: bytes, extra: Sequence[str] = (), executor: Executor = LAUNCHES, **where: Any
    ) -> bytes:
        run = self.run(stdin, extra, executor=executor, **where)
        if run.status:
            raise self.failure(run, stdin)
        return run.stdout

    def failure(self, run: Run, input: bytes = b"", more: str = "") -> ToolError:
        _, how = fault_of(self.program, run, self.limits) or (None, "It ended with exit status 0.")
        said = run.stderr[-_SHOWN_STDERR:].decode(errors="replace").strip()
        kind = TooSlowError if run.stop in ("cpu", "wall") else ToolError
        is_denied = self.options.confined and _DENIAL.search(said)
        lines = [f"{self} failed. {how}", said, more, _CONFINED if is_denied else ""]
        return kind("\n".join(filter(None, lines)), input)


def wall_seconds_left() -> float:
    """The wall time that takes a tool's run just past the deadline. Raises OutOfTime after it.

    It moves in steps, since the launcher prepares each new set of limits afresh.
    """
    if (left := clock.seconds_left()) < 0:
        raise clock.OutOfTime
    return left if left == math.inf else (left // _WALL_STEP + 1) * _WALL_STEP


@cache
def _built(role: str, source: Source, options: BuildOptions) -> Program:
    try:
        return build(source, replace(options, legacy=True, may_fork=True))
    except CompileError as error:
        raise ToolError(f"the {role} {source.entry} does not build.\n{error}") from error
