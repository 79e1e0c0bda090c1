"""From the fork to the exec: limits and confinement."""

from __future__ import annotations

import os
import resource
import sys
import time

from . import kernel
from .messages import OWN_PID
from .other_user import OtherUser

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .messages import Request

_OPEN_FILES = 256
_STACK_MARGIN = 16 * 2**20  # So that endless recursion meets the memory limit, not a crash.
_SELF = "/proc/self"
_PLAN_SECONDS = 0.25

_filters: dict[bytes, kernel.Filter] = {}


class Plan:
    """The prepared system calls that start a confined program, reused over many runs.

    After a fork, each page that either side touches must be copied. So the child's calls are
    prepared beforehand, and the parent does as little as it can.
    """

    def __init__(self, request: Request, folder: str) -> None:
        self.request, self.folder = request, folder
        self._rules = _rules(request) if request["landlock"] else None
        self.user = OtherUser(request, folder) if request["changes_user"] else None
        self._calls = _calls(request, folder, self._rules, self.user)
        self._expires = time.monotonic() + _PLAN_SECONDS

    def fits(self, request: Request) -> bool:
        """True if this plan can serve the request. Plans expire, since each run adds Landlock
        rules.
        """
        return time.monotonic() < self._expires and request == self.request

    def start(self, streams: list[int]) -> tuple[int, str]:
        """Fork and start the program. Return its process id, and the error if it could
        not start.
        """
        if self._rules:  # These folders may have been made anew since the last run.
            for build in self.request["builds"]:
                self._rules.allow(build, kernel.READ)
            self._rules.allow(self.folder, _write_access(self.request))
        if self.user:
            self.user.lend(streams)
        calls = [(os.dup2, (each, number)) for number, each in enumerate(streams)] + self._calls
        errors, errors_end = os.pipe()
        if not (pid := kernel.fork()):
            try:
                for function, arguments in calls:
                    if function(*arguments) == -1:
                        raise kernel.last_error()
            except BaseException as error:
                reason = f"cannot start {self.request['argv'][0]}: {error}"
                os.write(errors_end, reason.encode(errors="replace"))
            finally:
                os._exit(127)
        os.close(errors_end)
        said = os.read(errors, 4096)
        os.close(errors)
        return pid, said.decode(errors="replace")


def _calls(
    request: Request, folder: str, rules: kernel.Ruleset | None, user: OtherUser | None
) -> list[kernel.Call]:
    calls: list[kernel.Call] = [(os.setpgid, (0, 0)), (os.chdir, (os.fsencode(folder),))]
    calls += [(resource.setrlimit, each) for each in _resource_limits(request)]
    if user:  # This comes first, since a change of user clears the signal below.
        calls += [*user.calls(), kernel.no_new_privileges()]
    if sys.platform == "linux":
        calls.append(kernel.death_with_parent())
    if rules:
        if not _filters:
            kernel.give_up_privileges()  # Once, for the launcher and so for all its children.
        if _SELF in request["reads"]:
            calls.append((rules.allow, (_SELF, kernel.READ)))
        calls.append(rules.enforcement())
    if rules or user:
        calls += _filter(request["seccomp"]).loading()
    env = {**request["env"], "HOME": folder, "TMPDIR": folder}
    return [*calls, kernel.execution(request["argv"], env)]


def _filter(program: bytes) -> kernel.Filter:
    if program not in _filters:
        _filters[program] = kernel.Filter(program, OWN_PID)
    return _filters[program]


def _resource_limits(request: Request) -> list[tuple[int, tuple[int, int]]]:
    """The program's rlimits. They are only backstops: the launcher's own watch is finer."""
    wanted = {
        resource.RLIMIT_CPU: int(min(request["cpu"], 10**6)) + 2,
        resource.RLIMIT_FSIZE: max(request["output"], request["disk"]) + 1,
        resource.RLIMIT_STACK: request["memory"] + _STACK_MARGIN,
        resource.RLIMIT_NOFILE: _OPEN_FILES,
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_AS: sys.maxsize,
        resource.RLIMIT_DATA: sys.maxsize,
    }
    limits = []
    for kind, limit in wanted.items():
        ceiling = resource.getrlimit(kind)[1]
        soft = limit if ceiling == resource.RLIM_INFINITY else min(limit, ceiling)
        # Programs raise their own stack limit, which gains them nothing: a stack is memory.
        limits.append((kind, (soft, ceiling if kind == resource.RLIMIT_STACK else soft)))
    return limits


def _rules(request: Request) -> kernel.Ruleset:
    rules = kernel.Ruleset(request["landlock"])
    for path in request["reads"]:
        if path != _SELF:
            rules.allow(path, kernel.READ)
    for path in request["lists"]:
        rules.allow(path, kernel.LIST)
    for path in "/dev/null", *request["writes"]:
        rules.allow(path, _write_access(request))
    return rules


def _write_access(request: Request) -> int:
    """The Landlock rights in a writable folder. A solution may make files but no folders."""
    return kernel.WRITE_FOLDERS if request["may_fork"] else kernel.WRITE_FILES
