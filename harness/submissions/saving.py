"""Results that outlive a run, a file for each program."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Protocol

from harness.errors import UnusableError
from harness.files import write_file
from harness.submissions.grades import SubmissionResult

FORMAT_VERSION = 1
"""Of a report folder. It holds SubmissionResult, so a new field needs a default."""


class Saved(Protocol):
    def __contains__(self, key: str) -> bool: ...

    def is_from_earlier(self, key: str) -> bool: ...

    def get(self, key: str) -> SubmissionResult: ...

    def put(self, key: str, result: SubmissionResult) -> None: ...


class SavedInMemory:
    def __init__(self) -> None:
        self._results: dict[str, SubmissionResult] = {}

    def __contains__(self, key: str) -> bool:
        return key in self._results

    def is_from_earlier(self, key: str) -> bool:
        return False

    def get(self, key: str) -> SubmissionResult:
        return self._results[key]

    def put(self, key: str, result: SubmissionResult) -> None:
        self._results[key] = result


class SavedOnDisk:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._new: set[str] = set()

    def __contains__(self, key: str) -> bool:
        """A damaged file counts as missing, and is made again."""
        try:
            self.get(key)
        except (OSError, ValueError, TypeError, KeyError, ExceptionGroup):
            return False
        return True

    def is_from_earlier(self, key: str) -> bool:
        return key not in self._new

    def get(self, key: str) -> SubmissionResult:
        import cattrs  # Only here: it is slow to import.

        path = self._folder / f"{key}.json"
        stored = json.loads(path.read_bytes())
        demand_known_format(path, stored["format_version"])
        return cattrs.structure(stored["marks"], SubmissionResult)

    def put(self, key: str, result: SubmissionResult) -> None:
        stored = {"format_version": FORMAT_VERSION, "marks": asdict(result)}
        write_file(self._folder / f"{key}.json", json.dumps(stored).encode())
        self._new.add(key)


def demand_known_format(path: Path, version: object) -> None:
    if version != FORMAT_VERSION:
        raise UnusableError(f"{path} has format version {version}; it needs a newer candycorn")
