"""A test set on disk: inputs with their answers, a folder a group."""

import math
import stat
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from harness.archives import MAX_FILES
from harness.errors import JudgeError, UnusableError
from harness.files import MAX_INPUT_BYTES, MIB, read_file, read_text_file, read_toml
from harness.inputs.parts import whole
from harness.judging.comparison import Comparison
from harness.judging.test_cases import TestCase, TestGroup
from harness.problems.problem import Problem
from harness.problems.test_names import TestFiles, cph_cases, paired

DEFAULT_SEED = 3083
MAX_SUITE_BYTES = 2048 * MIB
_WEIGHTS_FILE = "weights.toml"
_LOOSE_GROUP, _SAVED_GROUP = "tests", "counterexamples"
_REFERENCE_SECONDS = 1


def read_tests(folder: Path, problem: Problem) -> Problem:
    """The problem with these tests. Its reference supplies the answers that are missing."""
    grouped: dict[str, list[TestCase]] = {}
    tests, others = _test_files(folder)
    if others:
        more = f" and {len(others) - 1} more" * (len(others) > 1)
        problem = problem.with_notes(
            f"Passed over {others[0]}{more}, beside no .in file of that name."
        )
    if not tests and len(saved := sorted(folder.glob(".cph/*.prob"))) == 1:
        grouped[_LOOSE_GROUP] = [case for case in cph_cases(saved[0]) if case.has_answer]
    for name, given, answer in tests:
        if answer and problem.reference:
            text = read_text_file(given)
            case = problem.reference.stored(text, read_text_file(answer), str(given), str(answer))
        elif is_saved_counterexample(name) and not answer:
            problem = problem.with_notes(f"Passed over {given}, which has no answer.")
            continue
        elif problem.reference:
            case = whole(problem.read(str(given), read_file(given, MAX_INPUT_BYTES)))
        else:
            case = stored_case(given, answer)
        group = name.partition("/")[0] if "/" in name else _LOOSE_GROUP
        grouped.setdefault(group, []).append(replace(case, name=name))
    if not any(grouped.values()):
        raise UnusableError(f"{folder} holds no tests, such as 1.in with 1.ans")
    path = next((each for each in folder.iterdir() if each.name.lower() == _WEIGHTS_FILE), None)
    weights = _weights(path, list(grouped)) if path else dict.fromkeys(grouped, 1.0)
    groups = tuple(TestGroup(name, tuple(grouped[name]), weights[name]) for name in weights)
    problem = problem.with_notes(*_outdated(grouped.get(_SAVED_GROUP, ()), problem))
    return replace(problem, tests=TestGroup("", groups))


def is_saved_counterexample(name: str) -> bool:
    return name.startswith(f"{_SAVED_GROUP}/")


def _outdated(cases: Iterable[TestCase], problem: Problem) -> Iterator[str]:
    """A saved answer may have come from a reference that has been fixed since."""
    checker, until = getattr(problem.runner, "checker", None), time.monotonic() + _REFERENCE_SECONDS
    for case in cases:
        if not (problem.reference and isinstance(checker, Comparison)) or time.monotonic() > until:
            return
        with suppress(JudgeError):
            now = whole(problem.reference.answered(case.input, _REFERENCE_SECONDS))
            if now.has_answer and not checker(case, now.answer).accepted:
                yield f"Warning: the answer of {case.name} is not what the reference now prints."


def stored_case(given: Path, answer: Path | None) -> TestCase:
    if not answer:
        advice = "add one, or give --reference or --interactor"
        raise UnusableError(f"{given} has no .ans or .out file beside it; {advice}")
    return TestCase(read_text_file(given), read_text_file(answer))


def as_files(tests: TestGroup) -> Iterator[tuple[str, bytes]]:
    for case in tests.cases():
        yield from [(f"{case.name}.in", case.input), (f"{case.name}.ans", case.answer)]
    weights = "".join(f"{group.name} = {group.weight:g}\n" for group in tests.groups)
    yield _WEIGHTS_FILE, f"# Each group's share of the score.\n{weights}".encode()


def test_files(folder: Path) -> list[TestFiles]:
    """Each test's name, input and answer, with 2 before 10."""
    return _test_files(folder)[0]


def _test_files(folder: Path) -> tuple[list[TestFiles], list[Path]]:
    """The tests, and the files that were passed over.

    A complete set of .in files stands alone, so that a stray input1.txt changes nobody's score.
    """
    if not folder.is_dir():
        raise UnusableError(f"{folder} is not a folder")
    paths = [path for paths in files_by_folder(folder) for path in paths]
    for path in paths:
        if path.name.lower().endswith((".in.txt", ".ans.txt", ".out.txt")):
            raise UnusableError(f"{path} would be passed over; remove the .txt from its name")
    tests = paired(folder, paths)
    plain = [test for test in tests if test.input.suffix.lower() == ".in"]
    if plain and all(not test.answer or test.answer.parent == test.input.parent for test in plain):
        tests, others = plain, [test.input for test in tests if test.input.suffix.lower() != ".in"]
    else:
        others = []
    if sum(path.stat().st_size for _, *paths in tests for path in paths if path) > MAX_SUITE_BYTES:
        raise UnusableError(f"{folder}: the tests pass the limit of {MAX_SUITE_BYTES // MIB} MiB")
    answers = {test.answer for test in tests}
    return tests, others + [p for p in paths if p.suffix.lower() == ".ans" and p not in answers]


def files_by_folder(top: Path) -> Iterator[list[Path]]:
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
