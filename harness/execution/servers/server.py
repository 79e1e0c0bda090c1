"""The harness's end of one server.

A server has files in memory as descriptors 0, 1 and 4 (which it makes 2), and a socket as 3. An
order is the limits on CPU and wall time, the size of its batch (0 for one run), and then the
arguments, each ending in a zero byte. A reply is the wait status, the CPU time, the peak memory in
KiB, flags (its folder holds files; it takes no more orders; the outputs did not fit), and the sizes
of the two outputs. Numbers have 64 bits, and times are in microseconds.

The server for C and C++ also takes batches. For each run, such an order holds the sizes of the
input and of the arguments, and then those. Its reply holds each run's numbers and its two outputs.
A batch ends early once it has used the CPU time of one run, or after a run that has a flag.
"""

import math
import os
import shutil
import signal
import socket
import struct
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from harness.errors import JudgeError
from harness.execution.compile.programs import Program
from harness.execution.executors import Order
from harness.execution.launcher.kernel import memory_file
from harness.execution.run.launchers import give_back, idle_launcher
from harness.execution.run.limits import Limits
from harness.execution.run.runs import Run, files_in, request_for, write_files
from harness.execution.servers.commands import server_command

if TYPE_CHECKING:
    from harness.execution.launcher.messages import Stop

_MOST_RESTARTS = 20
_HAS_FILES, _IS_LAST = 1, 2
_STDERR_BYTES = _MESSAGE_BYTES = 2**16
_ORDER, _ITEM, _REPLY = struct.Struct("3q"), struct.Struct("2q"), struct.Struct("6q")
_QUICK_SECONDS, _BATCH_MICROSECONDS, _MOST_WASTED_RUNS = 0.002, 20_000, 100
TIMER_STOPS: "dict[int, Stop]" = {-signal.SIGPROF: "cpu", -signal.SIGALRM: "wall"}


class Server:
    """One program's fork server, which is started on demand and restarted if it dies.

    The first `launches_first` runs get new processes, in case there are too few to repay a server.
    """

    def __init__(self, program: Program, limits: Limits, launches_first: int) -> None:
        self._program, self._limits = program, limits
        self._launches_left, self._restarts, self._argc = launches_first, 0, 0
        self._wall, self._is_quick = 0.0, False
        self._ahead: dict[Order, Run] = {}
        """The runs of the last batch that nobody has asked for yet."""
        self._credit = _MOST_WASTED_RUNS if program.source.language.dialect == "c" else -1
        """Runs that were made ahead and then used add to this, and wasted ones take from it."""
        self._files = [memory_file() for _ in range(3)]
        # The launcher gets ready while the first runs are made in the ordinary way.
        self._launcher, self._has_replied = idle_launcher(), False
        self._control: socket.socket | None = None
        self.folder = self._launcher.root / "served"
        self.folder.mkdir()

    def run_ahead(self, orders: Sequence[Order]) -> None:
        """Run a batch of small inputs now, if that pays. `made_ahead` then gives each run."""
        self._credit -= len(self._ahead)
        self._ahead = {}
        if self._control and self._is_quick and self._credit >= 0:
            try:
                self._run_batch(self._control, orders)
            except (OSError, struct.error):
                self._credit = -1
                self._stop()
                self.empty_folder()
            except BaseException:  # Half-way through an order, it cannot be used again.
                self._restarts = _MOST_RESTARTS + 1
                raise

    def made_ahead(self, order: Order) -> Run | None:
        if run := self._ahead.pop(order, None):
            self._credit += 1
        return run

    def run(
        self, stdin: bytes, limits: Limits, extra: Sequence[str], files: dict[str, bytes] | None
    ) -> Run | None:
        """Run one input in the server. None means that the caller must start a new process for it.

        With `files`, they are written into the server's folder, which is emptied afterwards.
        """
        self._launches_left -= 1
        if self._launches_left >= 0 or self._restarts > _MOST_RESTARTS:
            return None
        try:
            control = self._control or self._start(len(extra))
            return (
                self._run(control, stdin, limits, extra, files)
                if len(extra) == self._argc
                else None
            )
        except (OSError, struct.error, JudgeError):  # It was stopped at a limit, or did not start.
            self._restarts += 1 if self._has_replied else _MOST_RESTARTS // 3
            self._stop()
            if files is not None:
                self.empty_folder()
            return None
        except BaseException:  # Half-way through an order, it cannot be used again.
            self._restarts = _MOST_RESTARTS + 1
            raise

    def use_hash_seed(self, seed: int) -> None:
        """Set PYTHONHASHSEED for later runs. A new seed restarts the server."""
        if seed != self._program.hash_seed:
            self._stop()
            self._program = self._program.with_hash_seed(seed)

    def empty_folder(self) -> None:
        for path in self.folder.iterdir():
            shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()

    def close(self) -> None:
        try:
            self._stop()
            shutil.rmtree(self.folder)
        except (OSError, JudgeError):
            self._launcher.close()
        finally:
            give_back(self._launcher)
            self.disconnect()

    def disconnect(self) -> None:
        if self._control:
            self._control.close()
        for descriptor in self._files:
            os.close(descriptor)

    def _run(
        self,
        control: socket.socket,
        stdin: bytes,
        limits: Limits,
        extra: Sequence[str],
        files: dict[str, bytes] | None,
    ) -> Run:
        given, printed, errors = self._files
        if files:
            write_files(self.folder, files)
        os.ftruncate(given, os.pwrite(given, stdin, 0))
        wall, began = limits.wall_seconds, time.monotonic()
        head = _ORDER.pack(int(1e6 * limits.cpu_seconds) + 1, int(1e6 * wall), 0)
        control.send(head + _packed(extra))
        if wall != self._wall:  # A program may ignore its timers.
            self._wall, patience = wall, struct.pack("2q", math.ceil(2 * wall), 0)
            control.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, patience)
        wait_status, cpu, kibibytes, flags, size, said = _REPLY.unpack(control.recv(_REPLY.size))
        self._is_quick = time.monotonic() - began < _QUICK_SECONDS and not flags
        self._has_replied, status = True, os.waitstatus_to_exitcode(wait_status)
        stdout = os.pread(printed, min(size, limits.output_bytes + 1), 0)
        stderr = os.pread(errors, min(said, _STDERR_BYTES), 0) if said else b""
        left = {}
        if flags & _HAS_FILES and files is not None:
            left = files_in(self.folder)
            self.empty_folder()
        stop = TIMER_STOPS.get(status, "wall" if time.monotonic() - began > wall else None)
        if flags & _IS_LAST:
            self._restarts += _MOST_RESTARTS // 4
            self._stop()
        return Run(status, stop, cpu / 1e6, 1024 * kibibytes, stdout, stderr, left, True)

    def _run_batch(self, control: socket.socket, orders: Sequence[Order]) -> None:
        items, room = [], _MESSAGE_BYTES
        for stdin, extra in orders:
            words = _packed(extra)
            if (room := room - _ITEM.size - len(stdin) - len(words)) < 0:
                break
            items.append(_ITEM.pack(len(stdin), len(words)) + stdin + words)
        if len(items) < 2 or any(len(extra) != self._argc for _, extra in orders):
            return
        head = _ORDER.pack(_BATCH_MICROSECONDS, 5 * _BATCH_MICROSECONDS, len(items))
        control.send(head + b"".join(items))
        replies, start = control.recv(_MESSAGE_BYTES), 0
        for order in orders:
            wait_status, cpu, kibibytes, flags, size, said = _REPLY.unpack_from(replies, start)
            status, start = os.waitstatus_to_exitcode(wait_status), start + _REPLY.size + size
            if flags or status in TIMER_STOPS:  # It will be run again, by itself.
                self._is_quick = False
                self.empty_folder()
                return
            outputs = replies[start - size : start], replies[start : start + said]
            self._ahead[order] = Run(status, None, cpu / 1e6, 1024 * kibibytes, *outputs, {}, True)
            if (start := start + said) == len(replies):
                return

    def _stop(self) -> None:
        if self._control:
            self._control.close()
            self._control = None
            self._launcher.stop()
            self._launcher.wait()

    def _start(self, argc: int) -> socket.socket:
        limits = self._limits.with_allowances(self._program.source.language)
        limits = replace(limits, cpu_seconds=math.inf, output_bytes=limits.disk_bytes)
        command = server_command(self._program, self._limits, argc)
        request = request_for(command, limits, self.folder, "none")
        request["serves"] = True
        for descriptor in self._files:
            os.ftruncate(descriptor, 0)
            os.lseek(descriptor, 0, os.SEEK_SET)
        ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            self._launcher.start(request, *self._files[:2], theirs.fileno(), self._files[2])
        self._control, self._argc, self._wall = ours, argc, 0.0
        return ours


def _packed(arguments: Sequence[str]) -> bytes:
    return b"".join(os.fsencode(word) + b"\0" for word in arguments) if arguments else b""
