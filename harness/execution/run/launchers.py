"""The harness's end of the launcher."""

import atexit
import os
import select
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from harness.errors import JudgeError
from harness.execution.launcher import messages
from harness.files import cache_folder

if TYPE_CHECKING:
    from harness.execution.launcher.messages import Reply, Request

_WAKING_MILLISECONDS = 250
_BOOT = """
import os, sys
sys.path.append(sys.argv[1])
from launcher.server import serve
serve(os.environ["LAUNCHER_ROOT"], sys.argv[2])
"""


class Launcher:
    """One launcher process, which runs one program at a time."""

    def __init__(self) -> None:
        lock = cache_folder() / f"machine-{socket.gethostname()}.lock"
        self.root = Path(tempfile.gettempdir()).resolve() / f"candycorn-{os.urandom(8).hex()}"
        self.is_busy = False
        """True from a request until its reply has been read."""
        self._channel, theirs = socket.socketpair()
        with theirs, _changing:
            self._process = subprocess.Popen(
                [sys.executable, "-I", "-S", "-c", _BOOT, Path(__file__).parents[1], lock],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                env=os.environ | {"LAUNCHER_ROOT": str(self.root)},  # Other users see arguments.
                start_new_session=True,  # It must outlive Ctrl-C to tidy up.
            )
            self.root.mkdir(0o700)  # Only now is there a process to remove it if this is killed.
            _live.add(self)

    def start(self, request: "Request", *descriptors: int) -> None:
        self.is_busy = True
        try:
            messages.send(self._channel, request, descriptors)
        except OSError as error:
            raise self._death() from error

    def started(self) -> int:
        """Wait until an interactive program has started, and return its process id."""
        return int(self._next_message())

    def wait(self) -> "Reply":
        reply: Reply = self._next_message()
        self.is_busy = False
        return reply

    def stop(self) -> None:
        """Ask the launcher to kill the running program. `wait` still returns its reply."""
        messages.send(self._channel, None)

    def fileno(self) -> int:
        """A descriptor for `select`, which turns readable when a run ends."""
        return self._channel.fileno()

    def close(self) -> str:
        """End the launcher and its program, remove its files, and return its last line
        of stderr.
        """
        with _changing:
            if self not in _live:
                return ""
            _live.remove(self)
            self._channel.close()
            with suppress(OSError):  # It may be too young to do that when it is ended.
                self.root.rmdir()
            self._process.terminate()
            _, last_words = self._process.communicate()
            shutil.rmtree(self.root, ignore_errors=True)
        return last_words.decode(errors="replace").strip().rpartition("\n")[2]

    def _next_message(self) -> Any:
        try:
            self._wait_for_a_message()
            return messages.receive(self._channel)[0]
        except (EOFError, OSError) as error:
            raise self._death() from error

    def _wait_for_a_message(self) -> None:
        # A Ctrl-C that comes just before a blocking call does not end it, so wake now and then.
        poll = select.poll()
        while self._channel.fileno() >= 0:
            poll.register(self._channel, select.POLLIN)
            if poll.poll(_WAKING_MILLISECONDS):
                return

    def _death(self) -> JudgeError:
        cause = self.close() or f"it ended with status {self._process.returncode}"
        return JudgeError(f"the launcher failed: {cause}")


_live: set[Launcher] = set()
_idle: list[Launcher] = []
_changing = threading.RLock()
"""The lock held while a launcher starts or ends, so that no thread exits with either half done."""


def idle_launcher() -> Launcher:
    """A launcher that runs nothing, or a new one. Its taker must close it or give it back."""
    try:
        return _idle.pop()
    except IndexError:
        return Launcher()


def give_back(launcher: Launcher) -> None:
    """Keep a launcher for later runs, or close it if it is in mid-run."""
    if launcher.is_busy:
        launcher.close()
    elif launcher in _live:
        _idle.append(launcher)


@contextmanager
def borrowed_launcher() -> Iterator[Launcher]:
    launcher = idle_launcher()
    try:
        yield launcher
    finally:
        give_back(launcher)


def warm_up() -> None:
    """Start a launcher now, so that it is ready by the first run."""
    with borrowed_launcher():
        return


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """A temporary folder that a launcher removes, even if the harness is killed."""
    with borrowed_launcher() as launcher:
        root = launcher.root
    with tempfile.TemporaryDirectory(dir=root, ignore_cleanup_errors=True) as folder:
        yield Path(folder)


_keepers: list[Launcher] = []


def lasting_folder() -> Path:
    """A temporary folder that stays until the command ends. Its forked workers share it."""
    if not (_keepers and _keepers[-1].root.exists()):
        _keepers.append(Launcher())
    return _keepers[-1].root


@atexit.register
def close_launchers() -> None:
    _idle.clear()
    for launcher in list(_live):
        launcher.close()


def close_launchers_and_exit() -> NoReturn:
    """End this process from any of its threads, and leave no program or scratch file behind."""
    with _changing:
        close_launchers()
        os._exit(0)


def _disown_launchers() -> None:
    """Forget the parent's launchers in a forked worker, and close its copies of their sockets."""
    global _changing
    _changing = threading.RLock()
    for launcher in _live:
        launcher._channel.close()
    _live.clear()
    _idle.clear()


os.register_at_fork(after_in_child=_disown_launchers)
