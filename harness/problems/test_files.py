"""A test set, and its form on disk: NAME.in and NAME.ans, a folder a group."""

import codecs
import hashlib
import math
import re
import stat
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from harness.archives import MAX_FILES
from harness.errors import UnusableError
from harness.files import MIB, UTF16_MARKS, read_file, read_toml
from harness.judging.verdicts import TestCase

MAX_INPUT_BYTES = 256 * MIB
MAX_SUITE_BYTES = 2048 * MIB
WEIGHTS_FILE = "weights.toml"
_LOOSE_GROUP = "tests"
_SAMPLE = re.compile(r"(?i)^(?:sample|example)")


@dataclass(frozen=True)
class Test:
    name: str
    case: TestCase


@dataclass(frozen=True)
class Group:
    name: str
    weight: float
    tests: tuple[Test, ...]


@dataclass(frozen=True)
class Suite:
    groups: tuple[Group, ...]

    def tests(self) -> Iterator[Test]:
        for group in self.groups:
            yield from group.tests

    def samples(self) -> list[TestCase]:
        """The sample tests or, if there are none, the smallest test."""
        samples = [test.case for test in self.tests() if _SAMPLE.search(test.name)]
        return samples or [min((test.case for test in self.tests()), key=lambda c: len(c.input))]

    def digest(self) -> str:
        """Of the tests and their grouping. Weights change a score, but never a verdict."""
        digest = hashlib.sha256()
        for group in self.groups:
            for test in group.tests:
                case = test.case
                digest.update(repr((group.name, test.name, len(case.input), case.note)).encode())
                digest.update(case.input)
                digest.update(case.answer)
        return digest.hexdigest()

    def files(self) -> Iterator[tuple[str, bytes]]:
        for test in self.tests():
            yield f"{test.name}.in", test.case.input
            yield f"{test.name}.ans", test.case.answer
        weights = "".join(f"{group.name} = {group.weight:g}\n" for group in self.groups)
        yield WEIGHTS_FILE, f"# Each group's share of the score.\n{weights}".encode()


def read_suite(folder: Path, load: Callable[[Path, Path | None], TestCase]) -> Suite:
    """`load` makes a case of an input file and its answer file, if it has one."""
    grouped: dict[str, list[Test]] = {}
    for name, given, answer in test_files(folder):
        group = name.partition("/")[0] if "/" in name else _LOOSE_GROUP
        grouped.setdefault(group, []).append(Test(name, load(given, answer)))
    path = next((each for each in folder.iterdir() if each.name.lower() == WEIGHTS_FILE), None)
    weights = _weights(path, list(grouped)) if path else dict.fromkeys(grouped, 1.0)
    return Suite(tuple(Group(name, weights[name], tuple(grouped[name])) for name in weights))


def test_files(folder: Path) -> list[tuple[str, Path, Path | None]]:
    """Each test's name, input and answer, with 2 before 10."""
    if not folder.is_dir():
        raise UnusableError(f"{folder} is not a folder")
    tests = []
    for paths in _files_by_folder(folder):
        for path in paths:
            if path.name.lower().endswith((".in.txt", ".ans.txt", ".out.txt")):
                raise UnusableError(f"{path} would be passed over; remove the .txt from its name")
        by_kind = {(path.stem, path.suffix.lower()): path for path in paths}
        for (stem, kind), path in by_kind.items():
            if kind == ".in":
                answer = by_kind.get((stem, ".ans")) or by_kind.get((stem, ".out"))
                tests.append((path.relative_to(folder).with_suffix("").as_posix(), path, answer))
    if not tests:
        raise UnusableError(f"{folder} holds no .in files")
    if sum(path.stat().st_size for _, *paths in tests for path in paths if path) > MAX_SUITE_BYTES:
        raise UnusableError(f"{folder}: the tests pass the limit of {MAX_SUITE_BYTES // MIB} MiB")
    return sorted(tests, key=lambda test: natural_order(test[0]))


def _files_by_folder(top: Path) -> Iterator[list[Path]]:
    """Links are followed. A folder that cannot be read is an error, as its tests would be lost."""
    pending, seen = [(top, frozenset[Path]())], 0
    while pending:
        folder, above = pending.pop()
        if (place := folder.resolve()) in above:
            raise UnusableError(f"{folder} is a link to a folder above it; remove the link")
        paths = [path for path in folder.iterdir() if not path.name.startswith((".", "__MACOSX"))]
        if (seen := seen + len(paths)) > MAX_FILES:
            raise UnusableError(f"{top} holds more than {MAX_FILES:,} files")
        folders = {path for path in paths if stat.S_ISDIR(path.stat().st_mode)}
        pending += [(path, above | {place}) for path in folders]
        yield [path for path in paths if path not in folders]


def natural_order(name: str) -> list[str]:
    return [part.rjust(20, "0") if part.isdigit() else part for part in re.split(r"(\d+)", name)]


def plain_text(name: str, data: bytes) -> bytes:
    """Without the byte-order mark and the line ends that Windows adds."""
    if data.startswith(UTF16_MARKS):
        raise UnusableError(f"{name} is saved as UTF-16; save it as UTF-8 or ASCII")
    return data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")


def input_text(name: str, data: bytes) -> bytes:
    text = plain_text(name, data)
    return text if text.endswith(b"\n") else text + b"\n"


def read_text_file(path: Path) -> bytes:
    return plain_text(str(path), read_file(path, MAX_INPUT_BYTES))


def _weights(path: Path, groups: list[str]) -> dict[str, float]:
    weights = read_toml(path)
    if empty := weights.keys() - set(groups):
        raise UnusableError(f"{path}: the group {min(empty)} has a weight, but no tests")
    for group in groups:
        weight = weights.get(group)
        if not isinstance(weight, int | float) or not 0 <= weight < math.inf:
            raise UnusableError(f"{path}: the group {group} needs a weight, as in {group} = 10")
    if not any(weights[group] for group in groups):
        raise UnusableError(f"{path}: at least one group needs a weight above 0")
    return {group: float(weight) for group, weight in weights.items()}
