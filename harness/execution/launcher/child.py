"""From the fork to the exec: limits and confinement."""

from __future__ import annotations

import os
import resource
import sys

from . import kernel
from .messages import OWN_PID

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .messages import Request

_OPEN_FILES = 256
_STACK_MARGIN = 16 * 2**20  # So that endless recursion meets the memory limit, not a crash.
_SELF = "/proc/self"


def start(request: Request, folder: str, streams: tuple[int, int, int], errors: int) -> int:
    """Fork, and give the child's id. If it cannot start, it writes the reason to `errors`."""
    env = {**request["env"], "HOME": folder, "TMPDIR": folder}
    limits = _resource_limits(request)
    rules = _rules(request, folder) if request["landlock"] else None
    if pid := os.fork():
        if rules:
            rules.close()
        return pid
    try:
        os.setpgid(0, 0)
        os.chdir(folder)
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
        for kind, limit in limits:
            resource.setrlimit(kind, (limit, limit))
        if sys.platform == "linux":
            kernel.die_with_parent()
        if rules:
            _confine(request, rules)
        os.execve(request["argv"][0], request["argv"], env)
    except BaseException as error:
        os.write(errors, f"cannot start {request['argv'][0]}: {error}".encode(errors="replace"))
    finally:
        os._exit(127)


def _resource_limits(request: Request) -> list[tuple[int, int]]:
    """Backstops. The launcher's own watch is finer, and address space is not limited at all."""
    wanted = {
        resource.RLIMIT_CPU: int(min(request["cpu"], 10**6)) + 2,
        resource.RLIMIT_FSIZE: max(request["output"], request["disk"]) + 1,
        resource.RLIMIT_STACK: request["memory"] + _STACK_MARGIN,
        resource.RLIMIT_NOFILE: _OPEN_FILES,
        resource.RLIMIT_CORE: 0,
    }
    ceilings = {kind: resource.getrlimit(kind)[1] for kind in wanted}
    return [
        (kind, limit if ceilings[kind] == resource.RLIM_INFINITY else min(limit, ceilings[kind]))
        for kind, limit in wanted.items()
    ]


def _rules(request: Request, folder: str) -> kernel.Ruleset:
    rules = kernel.Ruleset(request["landlock"])
    for path in request["reads"]:
        if path != _SELF:
            rules.allow(path, kernel.READ)
    for path in request["lists"]:
        rules.allow(path, kernel.LIST)
    # A solution's scratch folder stays flat, so it is quick to measure and to remove.
    access = kernel.WRITE_FOLDERS if request["forks"] else kernel.WRITE_FILES
    for path in folder, "/dev/null", *request["writes"]:
        rules.allow(path, access)
    return rules


def _confine(request: Request, rules: kernel.Ruleset) -> None:
    if _SELF in request["reads"]:
        rules.allow(_SELF, kernel.READ)
    kernel.give_up_privileges()
    rules.enforce()
    placeholder, pid = (number.to_bytes(4, sys.byteorder) for number in (OWN_PID, os.getpid()))
    kernel.load_filter(request["seccomp"].replace(placeholder, pid))
