"""Saved counterexamples: an input, its answer, and a hidden record of where they came from."""

import hashlib
import json
import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

from harness.errors import UnusableError
from harness.files import MIB, read_file, read_text_file, write_file
from harness.inputs.parts import InvalidInputError, whole
from harness.judging.test_cases import TestCase
from harness.judging.tools import ToolError
from harness.problems.location import MAZE, Location
from harness.problems.problem import Problem

SAVED_FOLDER = "counterexamples"

_FORMAT_VERSION, _LONGEST_STEM, _REFERENCE_SECONDS = 1, 50, 2
_LOOKS_LIKE_A_MAZE = re.compile(rb"\d+\n\d+ \d+\n[#SE]{3,}\n#?[#.SE]+\n")


@dataclass(frozen=True)
class Record:
    """The hidden record beside a saved counterexample: its problem, and its hash seed."""

    problem: str | None = None
    """`maze`, or the problem's folder as a path from the record. None if that is not known."""
    hash_seed: int = 0
    is_self_checked: bool = False
    """True if it took a self-check to show the failure."""

    def applied_to(self, case: TestCase) -> TestCase:
        return replace(case, hash_seed=self.hash_seed, is_self_checked=self.is_self_checked)


def save_case(folder: Path, name: str, case: TestCase, location: Location) -> Path:
    """Save a counterexample under a new name, and return its input's path. Nothing is
    overwritten.
    """
    files = {".in": case.input, ".ans": case.answer} if case.has_answer else {".in": case.input}
    record = Record(_identity(location, folder), case.hash_seed, case.is_self_checked)
    stored = json.dumps({"format_version": _FORMAT_VERSION, **vars(record)}).encode()
    digest = hashlib.sha256(b"\0".join(files.values())).hexdigest()
    # The hash in the name grows until the name is free, or already holds the same.
    for length in range(4, len(digest)):
        given = folder / f"{name[:_LONGEST_STEM]}-{digest[:length]}.in"
        contents = {given.with_suffix(ending): data for ending, data in files.items()}
        is_same = all(path.read_bytes() == contents[path] for path in contents if path.exists())
        if is_same and record_of(given).problem in (None, record.problem):
            for path, data in {_record_path(given): stored, **contents}.items():
                write_file(path, data)
            return given
    raise UnusableError(f"{folder} has no free name for it")


def has_a_record(given: Path) -> bool:
    return _record_path(given).exists()


def record_of(given: Path) -> Record:
    if not has_a_record(given):
        return Record()
    path = _record_path(given)
    try:
        stored = json.loads(read_file(path, MIB))
        hash_seed, is_self_checked = int(stored["hash_seed"]), dict(stored).get("is_self_checked")
        return Record(stored["problem"], hash_seed % 2**32, bool(is_self_checked))
    except (ValueError, TypeError, KeyError, OverflowError) as error:
        raise UnusableError(f"{path} is damaged; delete it") from error


def saved_counterexamples(location: Location) -> list[TestCase]:
    """The inputs that were saved for this solution on this problem."""
    if not (solution := location.solution):
        return []
    own_name = re.compile(rf"{re.escape(solution.stem[:_LONGEST_STEM])}-[0-9a-f]{{4,}}\.in")
    places = Path(), solution.parent, location.folder or Path()
    cases = []
    for folder in dict.fromkeys(place.resolve() / SAVED_FOLDER for place in places):
        for given in sorted(p for p in folder.glob("*.in") if own_name.fullmatch(p.name)):
            text, record = read_text_file(given), record_of(given)
            if _is_of(location, folder, record, text):
                answer = given.with_suffix(".ans")
                case = TestCase(text, b"", name=f"{SAVED_FOLDER}/{given.stem}", has_answer=False)
                if answer.exists():
                    case = replace(case, answer=read_text_file(answer), has_answer=True)
                cases.append(replace(record.applied_to(case), is_answered_by_reference=True))
    return cases


def answered_again(problem: Problem, case: TestCase) -> TestCase | None:
    """A saved counterexample with the reference's present answer. None if it is no longer valid.

    The spec or the reference may have been fixed since, or the folder used for another problem.
    """
    try:
        problem.inputs.valid_text(case.name, case.input)
    except InvalidInputError:
        return None
    if not (problem.jury.reference and case.has_answer):
        return case
    try:
        fresh = whole(problem.read(case.name, case.input, _REFERENCE_SECONDS))
    except ToolError:
        return case
    return replace(case, input=fresh.input, answer=fresh.answer) if fresh.has_answer else case


def _is_of(location: Location, folder: Path, record: Record, text: bytes) -> bool:
    if record.problem is None:  # Its record is lost, or it was put there by hand.
        return location.is_maze == bool(_LOOKS_LIKE_A_MAZE.match(text))
    return record.problem == _identity(location, folder)


def _identity(location: Location, saved_in: Path) -> str:
    if location.is_maze:
        return MAZE
    beside = location.solution.parent if location.solution else Path()
    place = Path(location.name) if location.name else location.folder or beside
    return os.path.join(".", os.path.relpath(place.resolve(), saved_in.resolve()))


def _record_path(given: Path) -> Path:
    return given.with_name(f".{given.stem}.json")
