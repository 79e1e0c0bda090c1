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

_filters: dict[bytes, kernel.Filter] = {}


def start(request: Request, folder: str, streams: tuple[int, int, int]) -> tuple[int, str]:
    """Give the child's id and, if it could not become the program, the reason."""
    rules = _rules(request, folder) if request["landlock"] else None
    # Each page that either side touches between the fork and the exec must be copied. So the
    # child's calls are prepared here, and the parent only waits.
    calls = _calls(request, folder, streams, rules)
    errors, errors_end = os.pipe()
    if not (pid := kernel.fork()):
        try:
            for function, arguments in calls:
                if function(*arguments) == -1:
                    raise kernel.last_error()
        except BaseException as error:
            os.write(
                errors_end, f"cannot start {request['argv'][0]}: {error}".encode(errors="replace")
            )
        finally:
            os._exit(127)
    os.close(errors_end)
    reason = os.read(errors, 4096)
    os.close(errors)
    if rules:
        rules.close()
    return pid, reason.decode(errors="replace")


def _calls(
    request: Request, folder: str, streams: tuple[int, int, int], rules: kernel.Ruleset | None
) -> list[kernel.Call]:
    calls: list[kernel.Call] = [(os.setpgid, (0, 0)), (os.chdir, (os.fsencode(folder),))]
    calls += [(os.dup2, (stream, number)) for number, stream in enumerate(streams)]
    calls += [
        (resource.setrlimit, (kind, (most, most))) for kind, most in _resource_limits(request)
    ]
    if sys.platform == "linux":
        calls.append(kernel.death_with_parent())
    if rules:
        if _SELF in request["reads"]:
            calls.append((rules.allow, (_SELF, kernel.READ)))
        calls += [rules.enforcement(), *_filter(request["seccomp"]).loading()]
    env = {**request["env"], "HOME": folder, "TMPDIR": folder}
    argv = list(map(os.fsencode, request["argv"]))
    return [*calls, (os.execve, (argv[0], argv, env))]


def _filter(program: bytes) -> kernel.Filter:
    if not _filters:
        kernel.give_up_privileges()  # Once, for the launcher and so for all its children.
    if program not in _filters:
        _filters[program] = kernel.Filter(program, OWN_PID)
    return _filters[program]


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
