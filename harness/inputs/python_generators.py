"""Running a Python generator in its long-lived interpreter, which python_host.py provides."""

import json
import math
import os
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from harness.execution.run import clock
from harness.execution.run.launchers import Launcher
from harness.execution.run.runs import Run, request_for
from harness.execution.servers.commands import PYTHON_SERVER
from harness.execution.servers.server import TIMER_STOPS
from harness.judging.tools import Tool, wall_seconds_left
from harness.shrinking.state import Recipe

TAKEOVER_FILE = "candycorn_takeover.py", Path(__file__).with_name("python_takeover.py").read_bytes()

_HOST = "candycorn_python_host.py"


Log = list[tuple[str, int]]
"""Each draw that a generator made, with the call site that made it."""


def run_hosted(
    tool: Tool, recipe: Recipe, arguments: list[str], record: bool, seconds: float
) -> tuple[Run, Log]:
    hosts = _of_the_thread.hosts
    if tool not in hosts:
        hosts[tool] = _Host(tool)
    times = {"cpu": seconds, "wall": min(2 * seconds + 1, wall_seconds_left())}
    order = vars(recipe) | times | {"arguments": arguments, "record": record}
    try:
        run, log = hosts[tool].run(json.dumps(order))
    except BaseException:  # Half-way through an order, it cannot be used again.
        hosts.pop(tool).close()
        raise
    if run.stop == "wall":
        clock.check()
    return run, log


class _Host:
    """One generator's interpreter, which serves all of its runs in this process."""

    def __init__(self, tool: Tool) -> None:
        self._tool = tool
        source = tool.source
        assert tool.program  # A syntax error is to be reported as the generator's own.
        host = Path(__file__).with_name("python_host.py").read_bytes()
        shared = "candycorn_fork_server.py", PYTHON_SERVER.read_bytes()
        files = (*source.files, (_HOST, host), shared, TAKEOVER_FILE)
        hosted = replace(source, entry=_HOST, files=files)
        program = replace(tool, source=hosted).program
        self._folder = bytes(program.folder) + b"/"
        command = program.command(tool.limits, [source.entry])
        request = request_for(command, tool.limits.with_time_scaled(math.inf), None, "none")
        (their_input, orders), (replies, their_output) = os.pipe(), os.pipe()
        self._launcher, request["serves"] = Launcher(), True
        self._launcher.start(request, their_input, their_output)
        os.close(their_input)
        os.close(their_output)
        self._orders, self._replies = os.fdopen(orders, "wb", 0), os.fdopen(replies, "rb")

    def run(self, order: str) -> tuple[Run, Log]:
        with suppress(BrokenPipeError):  # It has died. Reading its replies will say how.
            self._orders.write(order.encode() + b"\n")
        return self._reply()

    def close(self) -> None:
        self._launcher.close()
        self._orders.close()
        self._replies.close()

    def _reply(self) -> tuple[Run, Log]:
        reply: dict[str, Any] = {"log": []}
        while line := self._replies.readline():
            if "status" in (reply := reply | json.loads(line)):
                files = {name: self._replies.read(size) for name, size in reply["sizes"].items()}
                stdout, stderr = files.pop(".out"), files.pop(".err").replace(self._folder, b"")
                status = reply["status"]
                run = Run(status, TIMER_STOPS.get(status), 0, 0, stdout, stderr, files)
                return run, reply["log"]
        last = self._launcher.wait()
        raise self._tool.failure(Run(last["status"], last["stop"], 0, 0, b"", last["stderr"]))


class _OfTheThread(threading.local):
    """The hosts of one thread, since a cluster's worker may run several tasks at once."""

    def __init__(self) -> None:
        self.hosts: dict[Tool, _Host] = {}


_of_the_thread = _OfTheThread()
# A forked worker starts its own.
os.register_at_fork(after_in_child=lambda: _of_the_thread.hosts.clear())


def close_hosts() -> None:
    """End the interpreter of each generator that this thread runs. A later run starts another."""
    while _of_the_thread.hosts:
        _of_the_thread.hosts.popitem()[1].close()
