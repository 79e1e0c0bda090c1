"""The launcher's loop. It owns a temporary folder, and removes it when the harness is gone."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` would bring in `enum`.
import _socket
import fcntl
import os
import sys

from . import messages
from .child import Plan
from .folders import remove_folder
from .turns import Turns
from .watch import PIPE_BYTES, Watch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .messages import Reply

_KEPT_PLANS = 4  # A solution takes turns with its generator, validator and reference.


def serve(root: str, lock: str) -> None:
    """Answer requests on standard input, which is a socket, until it closes."""
    try:
        channel, wakeups, turns = _socket.socket(fileno=0), _take_over_signals(), Turns(lock)
        plans: list[Plan] = []
        while True:
            request, streams = messages.receive(channel)
            if not request:
                continue
            queued = turns.take(request["turn"])
            plan = next((each for each in plans if each.fits(request)), None)
            if not plan:
                plan = Plan(request, request["folder"] or f"{root}/scratch")
                plans = [plan, *plans[: _KEPT_PLANS - 1]]
            reply = _run(plan, streams, channel, wakeups)
            reply["queued"] = queued
            turns.release()
            messages.send(channel, reply)
    except (EOFError, ConnectionError):
        pass
    finally:
        _signal.signal(_signal.SIGTERM, _signal.SIG_IGN)
        if os.path.exists(root):
            remove_folder(root)


def _run(plan: Plan, streams: list[int], channel: _socket.socket, wakeups: int) -> Reply:
    request, folder, (stdin, stdout, *more) = plan.request, plan.folder, streams
    if not request["folder"]:
        os.mkdir(folder, 0o700)
    stderr, stderr_end = os.pipe()
    for descriptor in streams:
        os.set_inheritable(descriptor, False)
    pipe, output_end = _wide_pipe() if request["piped"] else (None, os.dup(stdout))
    pid, error = plan.start([stdin, output_end, stderr_end, *more])
    for descriptor in stdin, output_end, stderr_end, *more:
        os.close(descriptor)
    if request["talks"]:  # The other end must see it when the program closes its output.
        os.dup2(stderr, stdout, inheritable=False)
        messages.send(channel, pid)
    reply = Watch(request, pid, folder, stdout, stderr, pipe).finish(0, wakeups)
    reply["error"] = error or None
    for descriptor in filter(None, (stdout, stderr, pipe)):
        os.close(descriptor)
    if plan.user:
        plan.user.take_back()
    if not request["folder"]:
        remove_folder(folder)
    return reply


def _wide_pipe() -> tuple[int, int]:
    """A pipe with a large buffer. At `process.exit`, Node drops what a pipe has no room for."""
    ends = os.pipe()
    if sys.platform == "linux":
        try:
            fcntl.fcntl(ends[0], fcntl.F_SETPIPE_SZ, PIPE_BYTES)
        except PermissionError:
            return ends  # This user has many pipes already.
    return ends


def _take_over_signals() -> int:
    """Install the launcher's signal handlers. Return a descriptor that is readable when a child
    ends.
    """

    def leave(*_: object) -> None:
        raise EOFError

    # An ignored signal stays ignored in a child, and Python ignores SIGPIPE and SIGXFSZ. A handled
    # one returns to its default, which is what a solution expects.
    for number in range(1, 32):
        if number == _signal.SIGCHLD or _signal.getsignal(number) == _signal.SIG_IGN:
            _signal.signal(number, lambda *_: None)
    _signal.signal(_signal.SIGTERM, leave)
    _signal.pthread_sigmask(_signal.SIG_SETMASK, [])
    wakeups, wakeups_end = os.pipe()
    os.set_blocking(wakeups_end, False)
    _signal.set_wakeup_fd(wakeups_end, warn_on_full_buffer=False)
    return wakeups
