"""Running a program as an unprivileged user, which is how root confines it without Landlock.

The modes of files then do Landlock's work. The program is lent its own folders for one run, and is
let into its own build through a group that only that build has.
"""

from __future__ import annotations

import os

from .folders import remove_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .kernel import Call
    from .messages import Request

FIRST_ID, IDS = 61184, 4096
"""The user and group ids to choose from, which systemd keeps free for transient users."""

_OPEN_TO_ALL = ("/tmp", "/var/tmp", "/dev/shm", "/dev/mqueue", "/run/lock")
_ROOT_PREFIX = "candycorn-"


class OtherUser:
    def __init__(self, request: Request, folder: str) -> None:
        self._id = FIRST_ID + os.getpid() % IDS
        self._writable = [folder, *request["writes"]]
        places = map(os.path.dirname, request["builds"])
        self._groups = {each: FIRST_ID + int(os.path.basename(each), 16) % IDS for each in places}

    def calls(self) -> list[Call]:
        """The calls with which a child becomes this user, and so loses every capability."""
        nobody = (65534,) * 3
        return [
            (os.setgroups, (list(self._groups.values()),)),
            (os.setresgid, nobody),
            (os.setresuid, (self._id,) * 3),
        ]

    def lend(self, streams: list[int]) -> None:
        """Let this user into the folders of one run, and open its streams as /dev/stdout."""
        for stream in streams:
            if os.readlink(f"/proc/self/fd/{stream}").startswith("pipe:"):
                os.fchown(stream, self._id, -1)
        for place, group in self._groups.items():
            os.chown(place, -1, group)
            os.chmod(place, 0o710)
            _open_the_way_to(place)
        for top in self._writable:
            os.chmod(top, 0o700)
            _open_the_way_to(top)
            for folder, _, names in os.walk(top):
                for path in folder, *(f"{folder}/{name}" for name in names):
                    os.lchown(path, self._id, -1)

    def take_back(self) -> None:
        """Close the run's folders again, and remove what it has left where anyone may write."""
        for top in filter(os.path.isdir, self._writable):
            os.chown(top, 0, -1)
        for folder in filter(os.path.isdir, {*_OPEN_TO_ALL, os.environ.get("TMPDIR", "")}):
            for name in os.listdir(folder):
                try:
                    self._remove_if_own(f"{folder}/{name}")
                except OSError:
                    continue  # It was another's, and has just gone.

    def _remove_if_own(self, path: str) -> None:
        if os.lstat(path).st_uid != self._id:
            return
        if os.path.isdir(path) and not os.path.islink(path):
            remove_folder(path)
        else:
            os.unlink(path)


def _open_the_way_to(path: str) -> None:
    """Let anyone pass through candycorn's own folders above a path, but not list them."""
    root, found, _ = path.rpartition(f"/{_ROOT_PREFIX}")
    while found and len(path := os.path.dirname(path)) > len(root):
        os.chmod(path, 0o711)
