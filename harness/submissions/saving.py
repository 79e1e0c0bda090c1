"""Marks that outlive a run, a file for each program."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Protocol

from harness.errors import UnusableError
from harness.files import write_file
from harness.submissions.grades import Marks

FORMAT_VERSION = 1
"""Of a report folder. It holds the fields of Marks, so a change to those needs a migration."""


class Saved(Protocol):
    def __contains__(self, key: str) -> bool: ...

    def is_from_earlier(self, key: str) -> bool: ...

    def get(self, key: str) -> Marks: ...

    def put(self, key: str, marks: Marks) -> None: ...


class SavedInMemory:
    def __init__(self) -> None:
        self._marks: dict[str, Marks] = {}

    def __contains__(self, key: str) -> bool:
        return key in self._marks

    def is_from_earlier(self, key: str) -> bool:
        return False

    def get(self, key: str) -> Marks:
        return self._marks[key]

    def put(self, key: str, marks: Marks) -> None:
        self._marks[key] = marks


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

    def get(self, key: str) -> Marks:
        import cattrs  # Only here: it is slow to import.

        path = self._folder / f"{key}.json"
        stored = json.loads(path.read_bytes())
        demand_known_format(path, stored["format_version"])
        return cattrs.structure(stored["marks"], Marks)

    def put(self, key: str, marks: Marks) -> None:
        stored = {"format_version": FORMAT_VERSION, "marks": asdict(marks)}
        write_file(self._folder / f"{key}.json", json.dumps(stored).encode())
        self._new.add(key)


def demand_known_format(path: Path, version: object) -> None:
    if version != FORMAT_VERSION:
        raise UnusableError(f"{path} has format version {version}; it needs a newer candycorn")
