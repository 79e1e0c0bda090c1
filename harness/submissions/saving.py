"""Marks that outlive a run, a file for each program."""

import json
from dataclasses import asdict, fields
from pathlib import Path
from types import UnionType
from typing import Any, Protocol, get_args, get_origin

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
        except (OSError, ValueError, TypeError, KeyError):
            return False
        return True

    def is_from_earlier(self, key: str) -> bool:
        return key not in self._new

    def get(self, key: str) -> Marks:
        path = self._folder / f"{key}.json"
        stored = json.loads(path.read_bytes())
        demand_known_format(path, stored["format_version"])
        marks: Marks = _rebuilt(Marks, stored["marks"])
        return marks

    def put(self, key: str, marks: Marks) -> None:
        stored = {"format_version": FORMAT_VERSION, "marks": asdict(marks)}
        write_file(self._folder / f"{key}.json", json.dumps(stored).encode())
        self._new.add(key)


def demand_known_format(path: Path, version: object) -> None:
    if version != FORMAT_VERSION:
        raise UnusableError(f"{path} has format version {version}; it needs a newer candycorn")


def _rebuilt(kind: Any, plain: Any) -> Any:
    """The reverse of `asdict`, for dataclasses, tuples of one type, and optional values."""
    if plain is None:
        return None
    if get_origin(kind) is UnionType:
        return _rebuilt(get_args(kind)[0], plain)
    if get_origin(kind) is tuple:
        return tuple(_rebuilt(get_args(kind)[0], item) for item in plain)
    if isinstance(plain, dict):
        types = {field.name: field.type for field in fields(kind)}
        return kind(**{name: _rebuilt(types[name], value) for name, value in plain.items()})
    return kind(plain)
