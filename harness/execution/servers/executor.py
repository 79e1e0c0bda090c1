"""The executor that runs programs in servers where it can."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from weakref import WeakSet

from harness.execution.compile.programs import Program
from harness.execution.compile.sources import Source
from harness.execution.executors import LAUNCHES, Order
from harness.execution.run.limits import Limits
from harness.execution.run.runs import Run
from harness.execution.servers.commands import can_be_served
from harness.execution.servers.server import Server

MOST_SERVERS = 24
"""The most servers that run at once. Past it, the least recently used one is closed."""
_LAUNCHES_FIRST = 2


class Servers:
    """The fast executor, for one thread. A copy in another process starts its own servers.

    With `only`, programs from any other source are launched in the ordinary way.
    """

    screens, is_alone = True, False

    def __init__(self, only: Sequence[Source] | None = None) -> None:
        self._only = only
        self._servers: dict[tuple[Path, int], Server | None] = {}
        self._known: set[tuple[Path, int]] = set()
        _executors.add(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Servers, (self._only,)

    def run(
        self,
        program: Program,
        stdin: bytes,
        limits: Limits,
        arguments: Sequence[str] = (),
        *,
        files: dict[str, bytes] | None = None,
        folder: Path | None = None,
    ) -> Run:
        server = self._server_for(program, limits)
        if server and not (files or folder) and (run := server.made_ahead((stdin, (*arguments,)))):
            return program.tidied(run) if run.stderr else run
        if server and (not folder or folder == server.folder):
            allowed = limits.with_allowances(program.source.language)
            if run := server.run(stdin, allowed, arguments, None if folder else files or {}):
                return program.tidied(run) if run.stderr else run
        return LAUNCHES.run(program, stdin, limits, arguments, files=files, folder=folder)

    def run_ahead(self, program: Program, limits: Limits, orders: Sequence[Order]) -> None:
        if server := self._servers.get((program.folder, limits.memory_bytes)):
            server.run_ahead(orders)

    @contextmanager
    def scratch(self, program: Program, limits: Limits) -> Iterator[Path]:
        if server := self._server_for(program, limits):
            try:
                yield server.folder
            finally:
                server.empty_folder()
        else:
            with LAUNCHES.scratch(program, limits) as folder:
                yield folder

    def close(self) -> None:
        """End every server. A later run starts a new one."""
        while self._servers:
            if server := self._servers.popitem()[1]:
                server.close()

    def _server_for(self, program: Program, limits: Limits) -> Server | None:
        servers, key = self._servers, (program.folder, limits.memory_bytes)
        if key in servers:
            server = servers.pop(key)
        else:
            launches = 0 if key in self._known else _LAUNCHES_FIRST
            is_allowed = self._only is None or program.source in self._only
            is_served = is_allowed and can_be_served(program, limits)
            server = Server(program, limits, launches) if is_served else None
            self._known.add(key)
        servers[key] = server
        if server:
            server.use_hash_seed(program.hash_seed)
        if len(servers) > MOST_SERVERS and (least_recent := servers.pop(next(iter(servers)))):
            least_recent.close()
        return server


_executors: WeakSet[Servers] = WeakSet()


def _disown_servers() -> None:
    """Forget the parent's servers in a forked worker, and close its copies of their sockets."""
    for executor in _executors:
        for server in filter(None, executor._servers.values()):
            server.disconnect()
        executor._servers.clear()


os.register_at_fork(after_in_child=_disown_servers)
