"""A user's generator: a program that prints an input for a seed."""

import json
import math
import os
import signal
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from harness.execution.run.launching import Launcher
from harness.execution.run.running import Run, request_for
from harness.inputs.parts import Draws, Generated, Recipe
from harness.judging.tools import TOOL_LIMITS, Tool, ToolError

_HOST = "candycorn_python_host.py"
_GUIDED_SECONDS = 3

Ask = Callable[[int, bool], int]
"""Supplies a draw below a bound. The flag says whether a small draw makes for a small input."""


@dataclass(frozen=True)
class Generator:
    tool: Tool

    @property
    def is_python(self) -> bool:
        return self.tool.source.language.dialect == "python"

    def generate(
        self, recipe: Recipe, *, record: bool = False, ask: Ask | None = None
    ) -> Generated:
        if self.is_python:
            run, draws = _host(self.tool, os.getpid()).run(recipe, record, ask)
        else:
            run, draws = self.tool.run(b"", [str(recipe.seed)]), {}
        if run.status:
            raise ToolError(f"With the seed {recipe.seed}, {self.tool.failure(run)}")
        if not run.stdout.strip():
            raise ToolError(f"With the seed {recipe.seed}, {self.tool} printed nothing.")
        return Generated(run.stdout, draws, recipe, str(self.tool))


class _Host:
    """The harness's end of python_host.py, which lives as long as this process."""

    def __init__(self, tool: Tool) -> None:
        self._tool = tool
        source = tool.source
        assert tool.program  # A syntax error is to be reported as the generator's own.
        host = Path(__file__).with_name("python_host.py").read_bytes()
        hosted = replace(source, entry=_HOST, files=(*source.files, (_HOST, host)))
        program = replace(tool, source=hosted).program
        self._folder = bytes(program.folder) + b"/"
        command = program.command(TOOL_LIMITS, [source.entry])
        request = request_for(command, TOOL_LIMITS.with_time_scaled(math.inf), None, "none")
        request["disk"] = TOOL_LIMITS.output_bytes
        (their_input, orders), (replies, their_output) = os.pipe(), os.pipe()
        self._launcher = Launcher()
        self._launcher.start(request, their_input, their_output)
        os.close(their_input)
        os.close(their_output)
        self._orders, self._replies = os.fdopen(orders, "wb", 0), os.fdopen(replies, "rb")

    def run(self, recipe: Recipe, record: bool, ask: Ask | None) -> tuple[Run, Draws]:
        seconds = _GUIDED_SECONDS if recipe.max_draw else int(TOOL_LIMITS.cpu_seconds)
        try:
            self._send(vars(recipe) | {"record": record, "ask": bool(ask), "seconds": seconds})
            return self._converse(ask)
        except BaseException:
            # In mid-conversation, it cannot be used again.
            _host.cache_clear()
            self._launcher.close()
            raise

    def _converse(self, ask: Ask | None) -> tuple[Run, Draws]:
        draws = {}
        while line := self._replies.readline():
            reply = json.loads(line)
            if ask and "bound" in reply:
                self._send(ask(reply["bound"], reply["is_size"]))
            elif "draws" in reply:
                draws = reply["draws"]
            else:
                stdout, stderr = map(self._replies.read, reply["sizes"])
                timed_out = reply["status"] == -signal.SIGALRM
                stderr = stderr.replace(self._folder, b"")
                run = Run(reply["status"], "cpu" if timed_out else None, 0, 0, stdout, stderr)
                return run, draws
        last = self._launcher.wait()
        raise self._tool.failure(Run(last["status"], last["stop"], 0, 0, b"", last["stderr"]))

    def _send(self, message: object) -> None:
        data = memoryview(json.dumps(message).encode() + b"\n")
        try:
            while data:
                data = data[self._orders.write(data) :]
        except BrokenPipeError:
            return  # It has died. Reading its replies will say how.


@cache
def _host(tool: Tool, pid: int) -> _Host:
    """By process id as well, so that a forked worker starts its own."""
    return _Host(tool)
