"""The files that candycorn has written into a report folder, and a guard for any that changed."""

import hashlib
import json
import os
import shutil
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from harness.archives import REPORT_MARK, demand_inside
from harness.errors import UnusableError
from harness.execution.compile.files import listed_names
from harness.files import replacing, write_file


class Outputs:
    """Writes and removes a report's files, and never one that a person has edited.

    A file's hash goes into a log before the file takes its place. So after a crash too, a file
    whose hash is not in the log is someone else's work.
    """

    def __init__(self, folder: Path) -> None:
        self._folder, self._log = folder, folder / REPORT_MARK / "written.jsonl"
        self._hashes: dict[str, set[str]] = {}
        self._current: dict[str, str] = {}
        self.has_a_log = self._log.exists()
        for line in self._log.read_bytes().splitlines() if self.has_a_log else ():
            with suppress(ValueError, TypeError):  # A crash may have cut the line short.
                name, digest = map(str, json.loads(line))
                self._hashes.setdefault(name, set()).add(digest)

    @property
    def names(self) -> set[str]:
        return set(self._hashes)

    def demand_unedited(self, names: Iterable[str]) -> None:
        """Raise UnusableError if one of these files exists, and is not as candycorn wrote it."""
        if edited := [str(self._folder / name) for name in sorted(names) if self._is_edited(name)]:
            raise UnusableError(
                f"Grading would replace {listed_names(edited)}, which someone has edited. Put your "
                "own marks and comments in a file for --overrides, which every later run keeps. "
                "Then move what was edited out of the report, and grade again."
            )

    def adopt(self, names: Iterable[str], copies: Path) -> list[str]:
        """Take these files as candycorn's own, and keep a copy of each. Returns those found."""
        found = [name for name in names if (self._folder / name).is_file()]
        for name in found:
            demand_inside(self._folder / name, self._folder)
            (copies / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(self._folder / name, copies / name)
        self._rewrite_the_log({name: self._hash_of(name) for name in found})
        return found

    def write(self, name: str, pieces: Iterable[str | bytes]) -> None:
        self.demand_unedited([name])
        digest = hashlib.sha256()
        with replacing(self._folder / name) as file:
            for piece in pieces:
                data = piece.encode(errors="backslashreplace") if isinstance(piece, str) else piece
                digest.update(data)
                file.write(data)
            file.flush()
            self._current[name] = digest.hexdigest()
            if digest.hexdigest() not in self._hashes.setdefault(name, set()):
                self._hashes[name].add(digest.hexdigest())
                with self._log.open("a") as log:
                    log.write("\n" + json.dumps([name, digest.hexdigest()]))

    def remove(self, names: Collection[str]) -> None:
        """Remove these files of an earlier run, and the folders that they leave empty."""
        self.demand_unedited(names)
        for path in (self._folder / name for name in names):
            demand_inside(path, self._folder)
            with suppress(OSError):
                path.unlink()
                os.removedirs(path.parent)

    def remove_the_rest(self) -> None:
        """Remove the files of earlier runs that this run has not written again."""
        self.remove(self.names - self._current.keys())
        self._rewrite_the_log(self._current)

    def _is_edited(self, name: str) -> bool:
        exists = (self._folder / name).is_file()
        return exists and self._hash_of(name) not in self._hashes.get(name, ())

    def _hash_of(self, name: str) -> str:
        try:
            with (self._folder / name).open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        except OSError as error:
            raise UnusableError(f"cannot read {self._folder / name}: {error.strerror}") from error

    def _rewrite_the_log(self, hashes: dict[str, str]) -> None:
        write_file(self._log, "\n".join(map(json.dumps, hashes.items())).encode())
        self._hashes = {name: {digest} for name, digest in hashes.items()}
