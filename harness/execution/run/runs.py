"""Running a program under limits. A run yields plain facts."""

import os
import stat
import sys
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from harness.errors import JudgeError
from harness.execution.launcher.kernel import memory_file
from harness.execution.run import clock
from harness.execution.run.launchers import borrowed_launcher, temporary_folder
from harness.execution.run.limits import Limits
from harness.execution.sandbox.confinement import Confinement

if TYPE_CHECKING:
    from harness.execution.launcher.messages import Reply, Request, Stop, Turn


@dataclass(frozen=True)
class Command:
    argv: list[str]
    env: dict[str, str]
    confinement: Confinement
    piped: bool = False
    """True to pass the output through a pipe, which opening /dev/stdout cannot truncate."""


@dataclass(frozen=True)
class Run:
    status: int
    """The exit status, or minus the signal that ended it."""
    stop: "Stop | None"
    """The limit at which the launcher killed the program, if it did."""
    cpu_seconds: float
    memory_bytes: int
    stdout: bytes
    stderr: bytes
    """Standard error. Of a long one, only the beginning and the end are kept."""
    files: dict[str, bytes] = field(default_factory=dict)
    """The files that the program left in its folder, if it was run with files."""
    is_screened: bool = False
    """True if a server made the run, so that it decides nothing."""

    @classmethod
    def of(cls, reply: "Reply", stdout: bytes) -> "Run":
        clock.leave_out(reply["queued"])
        if reply["error"]:
            raise JudgeError(reply["error"])
        ending = reply["status"], reply["stop"], reply["cpu"], reply["memory"]
        return cls(*ending, stdout, reply["stderr"])

    @classmethod
    def printing(cls, output: bytes) -> "Run":
        return cls(0, None, 0, 0, output, b"")


def run_command(
    command: Command, stdin: bytes, limits: Limits, folder: Path | None = None, alone: bool = False
) -> Run:
    """Run a command under limits, in `folder` or a fresh one.

    With `alone`, it waits until no other run is under way.
    """
    request = request_for(command, limits, folder, "alone" if alone else "shared")
    with (
        _nameless_file() as input_file,
        _nameless_file() if limits.keeps_output else open(os.devnull, "w+b") as output_file,
    ):
        input_file.write(stdin)
        input_file.seek(0)
        with borrowed_launcher() as launcher:
            launcher.start(request, input_file.fileno(), output_file.fileno())
            reply = launcher.wait()
        output_file.seek(0)
        size = os.fstat(output_file.fileno()).st_size
        return Run.of(reply, output_file.read(min(size, limits.output_bytes + 1)))


def run_with_files(
    command: Command, stdin: bytes, limits: Limits, files: dict[str, bytes], alone: bool = False
) -> Run:
    """Run a command in a fresh folder that holds these files, and collect the files
    that it leaves.
    """
    with temporary_folder() as folder:
        write_files(folder, files)
        room = limits.disk_bytes + sum(map(len, files.values()))
        run = run_command(command, stdin, replace(limits, disk_bytes=room), folder, alone)
        if sum(path.lstat().st_size for path in folder.iterdir()) > room:
            return replace(run, stop="disk")
        return replace(run, files=files_in(folder))


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def files_in(folder: Path) -> dict[str, bytes]:
    """The contents of a folder's regular files, by name. Links are not followed."""
    paths = [path for path in folder.iterdir() if stat.S_ISREG(path.lstat().st_mode)]
    for path in paths:
        path.chmod(0o600)
    return {path.name: path.read_bytes() for path in paths}


def request_for(command: Command, limits: Limits, folder: Path | None, turn: "Turn") -> "Request":
    confinement = command.confinement
    return {
        "argv": command.argv,
        "env": command.env,
        "folder": str(folder) if folder else None,
        "cpu": limits.cpu_seconds,
        "wall": limits.wall_seconds,
        "memory": limits.memory_bytes,
        "output": limits.output_bytes,
        "disk": limits.disk_bytes,
        "threads": limits.threads,
        "stderr": limits.stderr_bytes,
        "may_fork": confinement.may_fork,
        "piped": command.piped,
        "talks": False,
        "serves": False,
        "turn": turn,
        "landlock": confinement.landlock,
        "changes_user": confinement.changes_user,
        "reads": confinement.reads,
        "lists": confinement.lists,
        "writes": confinement.writes,
        "builds": confinement.builds,
        "seccomp": confinement.seccomp,
    }


def _nameless_file() -> BinaryIO:
    """An anonymous file for a program's stream. Unlike a pipe, it never blocks.

    It is in memory where possible, since Landlock lets /dev/stdin reopen such a file.
    """
    if sys.platform == "linux":
        return open(memory_file(), "w+b")
    return tempfile.TemporaryFile()
