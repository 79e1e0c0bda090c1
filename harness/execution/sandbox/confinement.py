"""Whether this machine can confine a program, and which files the program may then reach."""

import glob
import os
import re
import stat
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from harness.errors import JudgeError
from harness.execution.launcher.kernel import landlock_version
from harness.execution.launcher.other_user import FIRST_ID, IDS
from harness.execution.sandbox.syscalls import compiled_filter
from harness.files import cache_folder

Paths = Iterable[str]
_INSTALLED_IN = Path(__file__).resolve().parents[3]
_OWN_PACKAGES = ("harness", "solutions")
_TO_CHANGE_USER = 0b1110_1011
"""The capabilities CHOWN, DAC_OVERRIDE, FOWNER, KILL, SETGID and SETUID."""


@dataclass(frozen=True)
class Confinement:
    landlock: int
    seccomp: bytes
    reads: tuple[str, ...]
    lists: tuple[str, ...]
    writes: tuple[str, ...]
    may_fork: bool = True
    builds: tuple[str, ...] = ()
    """The build folders that the program may read. The rest of the cache is hidden."""
    changes_user: bool = False
    """True if the program runs as another user, so that the modes of files say what it reaches."""


UNCONFINED = Confinement(0, b"", (), (), ())


@cache
def obstacle() -> str | None:
    """The reason why this machine cannot confine programs with Landlock. None if it can."""
    if sys.platform != "linux":
        return "confinement needs Linux; use a Linux machine or a virtual one"
    if not landlock_version():
        return (
            "this kernel offers no Landlock; it needs Linux 5.13 or later, "
            "with landlock in the lsm= boot option and not blocked by a container"
        )
    return _seccomp_obstacle()


@cache
def confines_by_user() -> bool:
    """True if there is no Landlock, but this process can run a submission as another user."""
    if sys.platform != "linux" or landlock_version() or os.geteuid() or _seccomp_obstacle():
        return False
    held = re.search(r"CapEff:\s*(\w+)", Path("/proc/self/status").read_text())
    mapped = [line.split() for line in Path("/proc/self/uid_map").read_text().splitlines()]
    has_the_ids = any(int(first) <= FIRST_ID <= int(first) + int(n) - IDS for first, _, n in mapped)
    return bool(held and int(held[1], 16) & _TO_CHANGE_USER == _TO_CHANGE_USER and has_the_ids)


def is_closed_to_others(path: Path) -> bool:
    """True if the modes of a path, or of a folder above it, keep every other user out of it."""
    path = path.resolve()
    existing = (each for each in (path, *path.parents) if each.exists())
    return any(
        not each.stat().st_mode & (stat.S_IXOTH if each.is_dir() else stat.S_IRWXO)
        for each in existing
    )


def _seccomp_obstacle() -> str | None:
    try:
        compiled_filter(may_fork=False)
    except (ImportError, OSError, RuntimeError) as error:
        return f"libseccomp cannot be used ({error}); install the package libseccomp2 or libseccomp"
    return None


def confinement(
    reads: Paths, *, may_fork: bool, packages: Paths = (), writes: Paths = ()
) -> Confinement:
    """The rules for a program that may read the glob patterns `reads` and write to `writes`.

    Python packages installed beneath `reads` are hidden, except for the folders in `packages`.
    candycorn's own solutions are always hidden.
    """
    if confines_by_user():
        seccomp = compiled_filter(may_fork=may_fork)
        return Confinement(0, seccomp, (), (), (*writes,), may_fork, changes_user=True)
    if reason := obstacle():
        raise JudgeError(reason)
    files, folders = _allowed(tuple(reads), tuple(packages), str(cache_folder()))
    seccomp = compiled_filter(may_fork=may_fork)
    return Confinement(landlock_version(), seccomp, files, folders, (*writes,), may_fork)


@cache
def _allowed(
    patterns: Paths, packages: Paths, cache: str
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    roots = {_real(path) for pattern in patterns for path in glob.glob(pattern)}
    secret = {cache}
    secret |= {_real(f"{top}/{own}") for top in (_INSTALLED_IN, *packages) for own in _OWN_PACKAGES}
    hidden = secret | {folder for root in roots for folder in _installed_packages(root)}
    whole: list[str] = []
    opened: list[str] = []
    for root in sorted(roots):
        _allow_around(root, hidden, whole, opened)
    for folder in packages:
        _allow_around(_real(folder), secret, whole, opened)
    return tuple(dict.fromkeys(whole)), tuple(opened)


@cache
def _installed_packages(root: str) -> list[str]:
    """The folders of Python packages in `root` or just below, as in lib/python3/dist-packages.

    A library folder has thousands of entries, which `glob` would take many milliseconds to match.
    """
    names = _names_in(root)
    folders = [root, *(f"{root}/{name}" for name in names if name.startswith("py"))]
    return [
        _real(f"{folder}/{name}")
        for folder in folders
        for name in (names if folder == root else _names_in(folder))
        if name.endswith("-packages")
    ]


def _names_in(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:  # It is a file, or is closed to this user and so to the program.
        return []


def _allow_around(path: str, hidden: set[str], whole: list[str], opened: list[str]) -> None:
    """Add `path` to `whole`, or if something hidden lies beneath it, add its other entries.

    Landlock can only allow, and cannot deny. Each folder that is split goes into `opened`.
    """
    if path in opened or any(f"{path}/".startswith(f"{each}/") for each in hidden):
        return
    if not any(each.startswith(path.rstrip("/") + "/") for each in hidden):
        whole.append(path)
    elif os.path.isdir(path):
        opened.append(path)
        for entry in os.scandir(path):
            target = _real(entry.path) if entry.is_symlink() else entry.path
            if not (entry.is_symlink() and path.startswith(target)):  # Never climb by a link.
                _allow_around(target, hidden, whole, opened)


def _real(path: str) -> str:
    # /proc/self is to mean the program, not the harness.
    return path if path.startswith("/proc/") else os.path.realpath(path)
