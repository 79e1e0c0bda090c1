"""The folder that `suite` writes, with its list of what it wrote, so that it can write it again."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from harness.errors import UnusableError
from harness.files import write_new_folder
from harness.judging.test_cases import TestCase, TestGroup
from harness.problems.test_files import as_files

LIST_NAME, _FORMAT = ".suite.json", 1


Result = dict[str, Any] | None
"""What a run has reported on a suite, as JSON. The list keeps it once every test is written."""


def stored_result(folder: Path) -> Result:
    return _listed(folder / LIST_NAME).get("result")


def write_suite(folder: Path, tests: TestGroup, result: Result = None) -> None:
    files = dict(as_files(tests))
    write_new_folder(folder, [*files.items(), (LIST_NAME, _listing(_digests(files), result))])


class WrittenSuite:
    """A folder of tests, of which some came from `suite` and have not been changed since."""

    def __init__(self, folder: Path) -> None:
        self._folder, listed = folder, _listed(folder / LIST_NAME).get("files", {})
        paths = (each for each in folder.rglob("*") if each.is_file() and each.name != LIST_NAME)
        self._present = {e.relative_to(folder).as_posix(): _digest(e.read_bytes()) for e in paths}
        others = {_stem(name) for name, own in self._present.items() if listed.get(name) != own}
        self._own = {name: own for name, own in self._present.items() if _stem(name) not in others}
        """The digest of each file of those tests, by its name."""

    @property
    def own_files(self) -> set[Path]:
        """The files that `suite` wrote, and that nobody has changed."""
        return {self._folder / name for name in self._own}

    @property
    def kept(self) -> int:
        """The number of the setter's own tests."""
        return sum(name.endswith(".in") for name in self._present.keys() - self._own.keys())

    def without_its_tests(self, cases: Iterable[TestCase]) -> tuple[TestCase, ...]:
        """The samples, and the cases that are not about to be replaced."""
        own = set(self._own.values())
        return tuple(each for each in cases if each.is_sample or _digest(each.input) not in own)

    def replace_with(self, tests: TestGroup, result: Result = None) -> None:
        """Put these tests in the place of the earlier ones, under names that no other file has."""
        others = {name: own for name, own in self._present.items() if name not in self._own}
        taken, inputs = set(map(_stem, others)), {others[e] for e in others if e.endswith(".in")}
        used, names = {case.name for case in tests.cases()}, dict[str, str]()
        for name in sorted(used & taken):
            free = (f"{name.rstrip('0123456789')}{number:02}" for number in count(1))
            names[name] = next(each for each in free if each not in taken and each not in used)
            used.add(names[name])

        def placed(case: TestCase) -> TestCase | None:
            is_new = _digest(case.input) not in inputs
            return replace(case, name=names.get(case.name, case.name)) if is_new else None

        files = {n: e for n, e in as_files(tests.with_cases(placed)) if n not in others}
        # The list comes first and last, so that a run that is cut off leaves no file unlisted.
        (self._folder / LIST_NAME).write_bytes(_listing(self._own | _digests(files)))
        for name in self._own:
            (self._folder / name).unlink()
        for name, data in files.items():
            (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self._folder / name).write_bytes(data)
        (self._folder / LIST_NAME).write_bytes(_listing(_digests(files), result))
        for group in {(self._folder / name).parent for name in self._own} - {self._folder}:
            if not any(group.iterdir()):
                group.rmdir()


def _listed(path: Path) -> dict[str, Any]:
    if not path.exists():
        return {}
    try:
        listing = json.loads(path.read_bytes())
        if listing["format"] == _FORMAT:
            return {**listing, "files": dict(listing["files"])}
    except (ValueError, LookupError, TypeError):
        pass
    raise UnusableError(f"{path} cannot be read. Without it, every test is kept as your own")


def _listing(digests: dict[str, str], result: Result = None) -> bytes:
    listing = {"format": _FORMAT, "files": digests} | ({"result": result} if result else {})
    return json.dumps(listing, indent=1).encode() + b"\n"


def _digests(files: dict[str, bytes]) -> dict[str, str]:
    return {name: _digest(data) for name, data in files.items()}


def _digest(data: bytes) -> str:
    """A hash that is the same for Windows line ends, which a checkout may bring."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:16]


def _stem(name: str) -> str:
    return name.rpartition(".")[0]
