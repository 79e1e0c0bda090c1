"""Starts a Python program's interpreter once, and forks it for each input, or for a few hundred.

This file runs in the user's interpreter, confined, and never in the harness. server.py has the
protocol. It imports little, since every page of memory makes a fork slower.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import atexit
import gc
import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import TextIO

CONTROL, ERRORS = 3, 4
_WORD = 8
_OWN_DEPTH = 5  # This module, serve, work, run_as_main, exec. A program must recurse as deeply.
_STATELESS = """sys math cmath itertools collections bisect heapq functools operator string re
    typing copy fractions array dataclasses queue time __future__"""
"""The modules in which a program can leave nothing behind that `Traces` would miss."""
_RUNS_A_FORK, _QUICK_SECONDS, _HAS_REPLIED = 500, 0.02, 213


def prepared(path: str) -> CodeType:
    """Compile a Python program, and import the libraries that it names, but not its own modules."""
    with open(path, "rb") as file:
        text = file.read()
    sys.path[0] = folder = os.path.dirname(path)
    standard = getattr(sys, "stdlib_module_names", ())
    for line in text.decode(errors="replace").splitlines():
        for name in imported_in(line):
            package = name.partition(".")[0]
            is_own = any(os.path.exists(f"{folder}/{package}{end}") for end in ("", ".py"))
            # An indented import may never be reached, and a library may be slow to import.
            if not is_own and (package in standard or not line[0].isspace()):
                try:
                    __import__(name)
                except Exception:  # The program meets the same fault, if it gets there.
                    continue
    if os.path.exists(f"{folder}/candycorn_prelude.py"):
        __import__("candycorn_prelude")
    return compile(text, path, "exec", dont_inherit=True)


def imported_in(line: str) -> list[str]:
    """The module names in one line such as `import a.b as c, d` or `from a import b`."""
    keyword, _, rest = line.partition("#")[0].partition(";")[0].strip().partition(" ")
    parts = {"import": rest.split(","), "from": [rest]}.get(keyword, [])
    return [word for part in parts for word in part.split()[:1]]


def reseed_numpy() -> None:
    """Give NumPy's global generator a seed of its own, as a new process would."""
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(int.from_bytes(os.urandom(4), "big"))


def run_as_main(code: CodeType) -> int:
    """Run compiled code as `python program.py` would, with its exit handlers. Return the status."""
    streams = sys.stdout, sys.stderr
    module = sys.modules["__main__"] = type(sys)("__main__")
    module.__file__, status = code.co_filename, 0
    try:
        exec(code, vars(module))
    except SystemExit as leaving:
        status = leaving.code if isinstance(leaving.code, int) else int(leaving.code is not None)
        if isinstance(leaving.code, str):
            print(leaving.code, file=sys.stderr)
    except BaseException as error:
        frames = error.__traceback__ and error.__traceback__.tb_next
        sys.__excepthook__(type(error), error.with_traceback(frames), frames)
        status = 1
    end_as_python_does()
    flush(sys.stdout, sys.stderr, *streams)
    vars(module).clear()  # Closes, and so flushes, the files that it left open.
    flush(sys.stdout, sys.stderr, *streams)
    return status


def end_as_python_does() -> None:
    """Wait for a program's threads, and call its exit handlers. No public name does either."""
    if threading := sys.modules.get("threading"):
        threading._shutdown()
    atexit._run_exitfuncs()


def flush(*streams: TextIO) -> None:
    for stream in streams:
        try:
            stream.flush()
        except (AttributeError, OSError, ValueError):
            continue


def names_in(code: CodeType) -> set[str]:
    inner = (names_in(each) for each in code.co_consts if isinstance(each, type(code)))
    return {name.partition(".")[0] for name in code.co_names}.union(*inner)


class Traces:
    """The state of the interpreter before a run, in the modules that the program names."""

    def __init__(self, modules: set[str]) -> None:
        self._descriptors = [os.dup(stream) for stream in (0, 1, 2)]
        self._streams = sys.stdin, sys.stdout, sys.stderr
        self._own = sys.__stdin__, sys.__stdout__, sys.__stderr__
        self._depth, self._count = sys.getrecursionlimit(), len(sys.modules)
        self._digits = getattr(sys, "get_int_max_str_digits", int)()
        self._modules = [(vars(sys.modules[n]), dict(vars(sys.modules[n]))) for n in modules]

    def open_streams(self) -> None:
        """Give the next run standard streams with nothing in their buffers."""
        for number, (name, old) in enumerate(zip(("stdin", "stdout", "stderr"), self._streams)):  # noqa: B905
            mode, line_end = "w" if number else "r", "\n"
            new = open(number, mode, -1, old.encoding, old.errors, line_end, False)  # noqa: SIM115
            vars(sys).update({name: new, f"__{name}__": new})

    def are_wiped(self) -> bool:
        """Undo what a run usually changes. True if nothing else has changed."""
        sys.stdin, sys.stdout, sys.stderr = self._streams
        vars(sys).update(zip(("__stdin__", "__stdout__", "__stderr__"), self._own))  # noqa: B905
        sys.setrecursionlimit(self._depth)
        getattr(sys, "set_int_max_str_digits", int)(self._digits)
        gc.collect(0)  # A file that the run has opened must not close in the next one.
        for stream, kept in enumerate(self._descriptors):
            os.dup2(kept, stream)
        is_same = all(now == before for now, before in self._modules)
        return is_same and len(sys.modules) == self._count and not sys.gettrace()


def next_order() -> tuple[float, float] | None:
    """Wait for an order, and set the arguments and streams for it. Return its limits on time."""
    if not (order := os.read(CONTROL, 2**16)):
        return None
    cpu, wall = memoryview(order[: 2 * _WORD]).cast("q")
    sys.argv[1:] = map(os.fsdecode, order[3 * _WORD :].split(b"\0")[:-1])
    for stream in 0, 1, 2:
        os.lseek(stream, 0, os.SEEK_SET)
    return cpu / 1e6, wall / 1e6


def reply(status: int, seconds: float, kibibytes: int) -> None:
    numbers = [status, int(1e6 * seconds), kibibytes, bool(os.listdir())]
    numbers += os.lseek(1, 0, os.SEEK_CUR), os.lseek(2, 0, os.SEEK_CUR)
    os.write(CONTROL, b"".join(each.to_bytes(_WORD, sys.byteorder) for each in numbers))


def set_timers(cpu: float, wall: float) -> None:
    _signal.setitimer(_signal.ITIMER_PROF, cpu)
    _signal.setitimer(_signal.ITIMER_REAL, wall)


def work(
    code: CodeType, limits: tuple[float, float], modules: set[str] | None, importing: float
) -> int:
    """Run the program in this fork, and return its status for the server to report.

    With `modules`, the fork replies by itself, and takes orders while runs are quick and leave no
    trace. A fork costs ten times as much as a small run.
    """
    if modules is None:
        os.close(CONTROL)
        reseed_numpy()
        set_timers(*limits)
        return run_as_main(code) & 255
    traces, resource = Traces(modules), sys.modules["resource"]
    for runs_left in reversed(range(_RUNS_A_FORK)):
        began = time.process_time()
        traces.open_streams()
        set_timers(*limits)
        status = run_as_main(code) & 255
        set_timers(0, 0)
        seconds, is_wiped = time.process_time() - began, traces.are_wiped()
        reply(status << 8, importing + seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
        goes_on = runs_left and is_wiped and seconds < _QUICK_SECONDS and status != 1
        if not (order := goes_on and next_order()):
            break
        limits = order
    return _HAS_REPLIED


def modules_to_watch(code: CodeType) -> set[str] | None:
    """The modules that a program names, if it can run many times in one fork. Otherwise None."""
    names = names_in(code)
    modules = names & sys.modules.keys()
    is_plain = modules <= {*_STATELESS.split()} and not names & {"__import__", "eval", "exec"}
    is_cpython = sys.implementation.name == "cpython"  # PyPy closes a dropped file only later.
    has_a_prelude = "candycorn_prelude" in sys.modules
    return {*modules, "sys", "builtins"} if is_plain and is_cpython and not has_a_prelude else None


def serve(path: str) -> None:
    before = sum(os.times()[:2])
    code = prepared(path)
    importing = sum(os.times()[:2]) - before  # Each run is charged this, as a launch would be.
    flush(sys.stdout)
    if os.lseek(0, 0, os.SEEK_CUR) or os.lseek(1, 0, os.SEEK_CUR):
        return  # A library has used the standard streams, which each run would have to repeat.
    os.dup2(ERRORS, 2)
    os.close(ERRORS)
    sys.setrecursionlimit(sys.getrecursionlimit() + _OWN_DEPTH)
    gc.collect()
    getattr(gc, "freeze", int)()  # PyPy has none.
    sys.argv, modules = [path], modules_to_watch(code)
    while limits := next_order():
        if not (child := os.fork()):
            try:
                os._exit(work(code, limits, modules, importing))
            finally:
                os._exit(1)
        _, status, used = os.wait4(child, 0)
        if modules is None or status != _HAS_REPLIED << 8:
            reply(status, importing + used.ru_utime + used.ru_stime, used.ru_maxrss)


if __name__ == "__main__":
    __import__("resource")  # For os.wait4.
    serve(sys.argv[1])
