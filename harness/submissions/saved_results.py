"""Results that outlive a run, a file for each program."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from harness.errors import UnusableError
from harness.files import write_file
from harness.submissions.failures import Shown
from harness.submissions.grades import SubmissionResult

FORMAT_VERSION = 2
"""The format version of a report folder. A new field of SubmissionResult needs a default."""


@dataclass(frozen=True)
class SavedOnDisk:
    """A folder of saved results, used like a dict from a key to a SubmissionResult."""

    folder: Path

    def get(self, key: str) -> SubmissionResult | None:
        """The saved result for a key, or None. A damaged file counts as missing."""
        import cattrs  # Only here: it is slow to import.

        try:
            stored = json.loads((path := self.folder / f"{key}.json").read_bytes())
            demand_known_format(path, version := stored["format_version"])
            marks = _from_version_1(stored["marks"]) if version == 1 else stored["marks"]
            return cattrs.structure(marks, SubmissionResult)
        except (OSError, ValueError, TypeError, KeyError, ExceptionGroup):
            return None

    def __setitem__(self, key: str, result: SubmissionResult) -> None:
        stored = {"format_version": FORMAT_VERSION, "marks": asdict(result)}
        write_file(self.folder / f"{key}.json", json.dumps(stored).encode())


def demand_known_format(path: Path, version: object) -> None:
    if version not in range(1, FORMAT_VERSION + 1):
        raise UnusableError(f"{path} has format version {version}; it needs a newer candycorn")


def _from_version_1(marks: dict[str, Any]) -> dict[str, Any]:
    """A result of format 1, whose counterexample may have been shrunk from a secret test."""
    keys = ["counterexample", "failed_open_test", "failed_sample"]
    failures: dict[str, dict[str, Any]] = {}
    for shown, key in zip(reversed(Shown), keys, strict=True):
        if example := dict(marks).get(key):
            first = {"verdict": example["verdict"], "crash": example.get("crash"), "examples": {}}
            failures.setdefault(example["verdict"], first)["examples"][shown] = example
    return marks | {"failures": list(failures.values())}
