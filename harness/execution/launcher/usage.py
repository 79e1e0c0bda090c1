"""What a running program has used so far, from /proc. Without /proc it all reads as nothing."""

from __future__ import annotations

import os

_TICK, _PAGE = os.sysconf("SC_CLK_TCK"), os.sysconf("SC_PAGE_SIZE")
_BYTES_A_FILE = 64 * 1024  # An empty file costs the disk something too.


def family(pid: int) -> list[int]:
    """The process and its descendants."""
    members = [pid]
    for member in members:
        for task in _tasks(member):
            members += map(int, _words(f"{task}/children"))
    return members


def cpu_memory_threads(pids: list[int]) -> tuple[float, int, int]:
    ticks = pages = threads = 0
    for pid in pids:
        # The fields are counted from the end of the name, which may itself hold spaces.
        if fields := _text(f"/proc/{pid}/stat").rpartition(b")")[2].split():
            ticks += sum(map(int, fields[11:15]))
            threads += int(fields[17])
            pages += int(fields[21])
    return ticks / _TICK, pages * _PAGE, threads


def seconds_kept_waiting(pid: int) -> float:
    """The longest that any of its threads was ready to run while the processors were taken."""
    waits = [_words(f"{task}/schedstat")[1:2] for task in _tasks(pid)]
    return max((int(wait[0]) for wait in waits if wait), default=0) / 1e9


def disk(pid: int, folder: str) -> int:
    """Bytes in the folder's files or, since a deleted file can be kept open, written at all."""
    stored = 0
    with os.scandir(folder) as entries:
        for entry in entries:
            try:
                stored += max(_BYTES_A_FILE, 512 * entry.stat(follow_symlinks=False).st_blocks)
            except FileNotFoundError:
                continue
    words = _words(f"/proc/{pid}/io")
    counts = dict(zip(words[::2], map(int, words[1::2]), strict=True))
    return max(stored, counts.get(b"write_bytes:", 0) - counts.get(b"cancelled_write_bytes:", 0))


def _tasks(pid: int) -> list[str]:
    try:
        return [f"/proc/{pid}/task/{task}" for task in os.listdir(f"/proc/{pid}/task")]
    except OSError:
        return []


def _words(path: str) -> list[bytes]:
    return _text(path).split()


def _text(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read(4096)
    except OSError:  # The process has just ended.
        return b""
