"""Adding test files to a problem, so that a kill at any moment leaves no half of a test.

A test is several files, which cannot appear in one step. So a journal that lists them is written
first, and removed last. A command that finds the journal of a dead run removes what it lists.
"""

import fcntl
import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from harness.errors import UnusableError
from harness.files import MAX_INPUT_BYTES, MIB, PARTIAL_PREFIX, read_file, write_file

_JOURNAL = f"{PARTIAL_PREFIX}tests.json"


@contextmanager
def adding(folder: Path, files: Mapping[Path, bytes]) -> Iterator[None]:
    """Write new files below a folder, in order. They stay only if the `with` block ends well."""
    if taken := next(filter(os.path.lexists, files), None):
        raise UnusableError(f"{taken} has appeared meanwhile, so no test is written")
    digests = {os.path.relpath(path, folder): _digest(data) for path, data in files.items()}
    try:
        journal = (folder / _JOURNAL).open("x")
    except FileExistsError:
        raise UnusableError(f"another run is adding tests to {folder}") from None
    with journal:
        fcntl.lockf(journal, fcntl.LOCK_EX)
        _writing.add(folder.resolve())
        try:
            json.dump(digests, journal)
            journal.flush()
            os.fsync(journal.fileno())
            for path, data in files.items():
                write_file(path, data)
            yield
        except BaseException:
            _remove(folder, digests)
            raise
        finally:
            (folder / _JOURNAL).unlink(missing_ok=True)
            _writing.remove(folder.resolve())


def remove_unfinished_tests(folder: Path) -> list[str]:
    """Undo what a killed run was adding below this folder, and return a note if there was one."""
    path = folder / _JOURNAL
    if not os.path.isfile(path) or folder.resolve() in _writing:
        return []
    with path.open("r+b") as journal:
        try:
            fcntl.lockf(journal, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            return []  # Its run is still at work.
        with suppress(ValueError, TypeError):  # A journal that is cut short preceded every file.
            _remove(folder, dict(json.loads(journal.read(64 * MIB))))
        path.unlink()
    return ["Removed the new tests of a run of `harden --write` that did not finish."]


_writing: set[Path] = set()
"""The folders to which this process is adding. A process's own lock does not keep it out."""


def _remove(folder: Path, digests: Mapping[str, str]) -> None:
    """Remove the listed files, last first, unless one lies outside the folder or has changed."""
    for name, digest in reversed(list(digests.items())):
        path = folder / name
        if not path.parent.resolve().is_relative_to(folder.resolve()):
            continue
        if path.is_file() and _digest(read_file(path, MAX_INPUT_BYTES)) == digest:
            path.unlink()
        for partial in path.parent.glob(f"{PARTIAL_PREFIX}[0-9]*"):
            if partial.is_file():
                partial.unlink()


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
