"""Runs a user's Python generator many times, so that Python starts only once.

This file runs in the user's interpreter, confined, and never in the harness. It reads orders and
writes replies as lines of JSON. When an order says so, every choice that `random` makes becomes one
*draw*: a whole number below some bound, of which 0 is the simplest.
"""

from __future__ import annotations

import json
import os
import random
import signal
import sys
import types
from contextlib import nullcontext

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO

    from harness.execution.servers.fork_server import prepared, reseed_numpy, run_as_main
    from harness.inputs.python_takeover import random_taken_over
else:
    from candycorn_fork_server import prepared, reseed_numpy, run_as_main
    from candycorn_takeover import random_taken_over

_WIDEN_EVERY = 64
_CALLERS = 3
_STREAMS = (".out", ".err")
_ORDERS_A_FORK = 100
_MOST_NARROW_DRAWS = 50_000
_OWN_FILES = __file__, random.__file__, sys.modules[random_taken_over.__module__].__file__


class DrawSource:
    """A generator's source of draws: those that the order gives, and then random ones.

    Each place in the generator that draws has its own track. So when one loop gets shorter, the
    next one still gets its own draws. Random draws stay below `max_draw`, which doubles now and
    then, so a loop that retries does end.
    """

    def __init__(self, order: dict[str, Any]) -> None:
        self.log: list[tuple[str, int]] = []
        self._narrowed = order["narrowed"] or float("inf")
        self._tracks = {place: iter(track) for place, track in order["draws"].items()}
        self._max_draw = order["max_draw"]
        self._records, self._by_chance = order["record"], 0
        self._bits = random.Random(order["seed"]).getrandbits  # Bound before it is replaced.

    def below(self, bound: int, is_size: bool = True) -> int:
        if not self._records:
            return self._fresh(bound, is_size)
        place = place_in_generator()
        given = next(self._tracks.get(place, iter(())), None)
        value = self._fresh(bound, is_size) if given is None else min(given, bound - 1)
        self.log.append((place, value))
        return value

    def _fresh(self, bound: int, is_size: bool) -> int:
        self._by_chance += 1
        if self._max_draw and self._by_chance <= self._narrowed:
            if self._by_chance > _MOST_NARROW_DRAWS:
                os._exit(1)  # Small draws have asked it for something impossible.
            if is_size or self._max_draw == 1:
                bound = min(bound, self._max_draw << self._by_chance // _WIDEN_EVERY)
        return self._bits(bound.bit_length() + 32) % bound


def place_in_generator() -> str:
    """An id for the generator's call that is drawing. It includes the callers, for draws in a
    helper.
    """
    calls: list[str] = []
    frame: types.FrameType | None = sys._getframe()
    while frame and len(calls) < _CALLERS:
        if frame.f_code.co_filename not in _OWN_FILES:
            calls.append(f"{frame.f_lineno}:{frame.f_lasti}")
        frame = frame.f_back
    return " ".join(calls)


class Line:
    """The pipes to the harness, out of the generator's way, and the files that it prints to."""

    def __init__(self) -> None:
        self.orders: BinaryIO = os.fdopen(os.dup(0), "rb")
        self._replies: BinaryIO = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        flags = os.O_RDWR | os.O_CREAT | os.O_APPEND
        self.printed = [os.open(name, flags, 0o600) for name in _STREAMS]

    def send(self, message: dict[str, Any], *payloads: bytes) -> None:
        self._replies.writelines([json.dumps(message).encode() + b"\n", *payloads])
        self._replies.flush()

    def finish(self, status: int) -> None:
        """Send the harness a run's status, output and files, and clear them for the next run."""
        files = {}
        for name, stream in zip(_STREAMS, self.printed):  # noqa: B905
            files[name] = os.pread(stream, os.fstat(stream).st_size, 0)
            if files[name]:
                os.ftruncate(stream, 0)
        for name in filter(os.path.isfile, set(os.listdir()).difference(_STREAMS)):
            with open(name, "rb") as file:
                files[name] = file.read()
            os.unlink(name)
        sizes = {name: len(data) for name, data in files.items()}
        self.send({"status": status, "sizes": sizes}, *files.values())


def take_orders(code: types.CodeType, line: Line, has_state: bool) -> int:
    """Run the generator for each order, until one fails or may have left state in a module."""
    modules = set(sys.modules)
    for orders_left in reversed(range(1 if has_state else _ORDERS_A_FORK)):
        order = json.loads(line.orders.readline())
        signal.setitimer(signal.ITIMER_PROF, order["cpu"])
        signal.setitimer(signal.ITIMER_REAL, order["wall"])
        sys.argv = [code.co_filename, *order["arguments"]]
        for number, file in enumerate(line.printed, 1):
            os.dup2(file, number)
        random.seed(order["seed"])
        reseed_numpy()
        draws = DrawSource(order)
        with random_taken_over(draws) if order["drawn"] else nullcontext():
            sys.stdout, sys.stderr = (os.fdopen(n, "w", -1, "utf-8", closefd=False) for n in (1, 2))
            status = run_as_main(code)
            if sys.__stdout__ and not sys.__stdout__.closed:
                sys.__stdout__.flush()
        for timer in signal.ITIMER_PROF, signal.ITIMER_REAL:
            signal.setitimer(timer, 0)
        if order["record"]:
            line.send({"log": draws.log})
        if status or sys.modules.keys() != modules or not orders_left:
            break
        line.finish(0)
    return status


def serve(path: str) -> None:
    line, before = Line(), set(sys.modules)
    code = prepared(path)
    packages = {name.partition(".")[0] for name in sys.modules.keys() - before}
    uses_a_library = not packages.issubset(getattr(sys, "stdlib_module_names", ()))
    has_state = uses_a_library or "threading" in sys.modules  # That waits for threads only once.
    while True:  # Until the harness is gone, and the launcher ends it.
        if not (pid := os.fork()):
            try:
                os._exit(take_orders(code, line, has_state))
            finally:
                os._exit(1)
        _, status = os.waitpid(pid, 0)
        line.finish(-os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status))


if __name__ == "__main__":
    serve(os.path.join(os.path.dirname(__file__), sys.argv[1]))
