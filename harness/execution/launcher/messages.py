"""What the harness and the launcher say to each other."""

from __future__ import annotations

import _socket
import marshal
import sys

TYPE_CHECKING = False  # Importing `typing` would make every launch larger and slower.
if TYPE_CHECKING:
    from typing import Any, Literal, TypedDict

    Stop = Literal["cpu", "wall", "memory", "output", "disk", "threads", "stderr"]
    """The limit at which the launcher killed a program."""
    Turn = Literal["shared", "alone", "none"]
    """Whether a run shares the machine with other runs, has it alone, or takes no turn."""

    class Request(TypedDict):
        """A request to run one program. None in its place stops the run that is under way.

        It is sent with descriptors: standard input and output, and any that are to be 3 and 4.
        """

        argv: list[str]
        env: dict[str, str]
        folder: str | None  # Where it runs and may write. None asks for a fresh scratch folder.
        cpu: float
        wall: float
        memory: int
        output: int
        disk: int
        threads: int
        stderr: float
        may_fork: bool
        piped: bool  # Whether the program writes to a pipe, which the launcher copies to the file.
        talks: bool  # Whether its streams are pipes. Its id is then sent before the reply.
        serves: bool  # Whether it is a fork server, which lives long and needs little watching.
        turn: Turn
        landlock: int  # The version to use, or 0 for none.
        changes_user: bool  # Whether it is confined as another user, in the place of Landlock.
        reads: tuple[str, ...]
        lists: tuple[str, ...]
        writes: tuple[str, ...]
        builds: tuple[str, ...]
        seccomp: bytes

    class Reply(TypedDict):
        error: str | None  # Why the program could not be started.
        status: int  # The exit status, or minus the signal.
        stop: Stop | None
        cpu: float
        memory: int
        stderr: bytes
        queued: float  # The seconds for which it waited for its turn.


OWN_PID = 0x7ACECA4D
"""A placeholder in a seccomp filter for the process id, which is known only after the fork."""

_INT, _ORDER = 4, sys.byteorder


def send(channel: _socket.socket, message: Any, descriptors: tuple[int, ...] = ()) -> None:
    body = marshal.dumps(message)
    packed = b"".join(descriptor.to_bytes(_INT, _ORDER) for descriptor in descriptors)
    rights = [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, packed)] if descriptors else []
    data = len(body).to_bytes(_INT, _ORDER) + body
    sent = channel.sendmsg([data], rights)
    if sent < len(data):
        channel.sendall(data[sent:])


def receive(channel: _socket.socket) -> tuple[Any, list[int]]:
    header, rights, _, _ = channel.recvmsg(_INT, _socket.CMSG_SPACE(4 * _INT))
    if not header:
        raise EOFError
    size, body = int.from_bytes(header, _ORDER), b""
    while len(body) < size:
        if not (more := channel.recv(size - len(body))):
            raise EOFError
        body += more
    return marshal.loads(body), [fd for *_, data in rights for fd in memoryview(data).cast("i")]
