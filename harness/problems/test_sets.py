"""Which of the files under a folder make up a test set."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.archives import REPORT_MARK
from harness.errors import AmbiguousError, UnusableError
from harness.execution.compile.languages import language_of
from harness.files import MIB, UNFINISHED, read_toml
from harness.folders import files_under
from harness.judging.test_cases import has_a_secret_name, is_sample_folder
from harness.problems.location import Location, is_test_folder
from harness.problems.saved import SAVED_FOLDER, has_a_record
from harness.problems.settings import SETTINGS_FILE
from harness.problems.test_names import TestFiles, paired

MAX_SUITE_BYTES = 2048 * MIB
WEIGHTS_FILE = "weights.toml"


@dataclass(frozen=True)
class TestSet:
    folder: Path
    tests: list[TestFiles] = field(default_factory=list)
    """The tests in natural order, in which 2 comes before 10."""
    strays: list[Path] = field(default_factory=list)
    """Files that look like part of a test, and were passed over."""
    is_secret: bool = False
    """True if the folder, or one between it and the problem's own, has a secret name."""
    is_the_problems: bool = False
    """True if the folder is the problem's own, and not one that holds only tests."""
    has_samples_beside: bool = False
    """True for a folder with its own weights, which was found beside a folder of samples."""


def declared_test_set(folder: Path, location: Location) -> TestSet:
    """The tests in a folder that the user has named as the folder of tests."""
    if not folder.is_dir():
        raise UnusableError(f"{folder} is not a folder")
    return _test_set(folder, location, lambda test: test.input.parent == folder)


def found_test_set(location: Location) -> TestSet:
    """The tests found in a problem's folder. Raises AmbiguousError if some may be no part of it."""
    if not (top := location.folder):
        return TestSet(Path())
    found = replace(_test_set(top, location, lambda test: False), is_the_problems=True)
    if weights_in(top):
        return found
    tops = {top / test.name.partition("/")[0] if "/" in test.name else top for test in found.tests}
    for inner in sorted(filter(weights_in, tops)):
        others = tops - {inner}
        if all(each != top and is_sample_folder(each.name) for each in others):
            return replace(declared_test_set(inner, location), has_samples_beside=bool(others))
        raise AmbiguousError(
            f"{inner} is a whole test set, with its own {WEIGHTS_FILE}, and other tests lie beside "
            f'it. Put tests = "{inner.name}" in {SETTINGS_FILE}, or give --tests.'
        )
    _refuse_tests_beside_programs(found)
    return found


def weights_in(folder: Path) -> Path | None:
    return next((path for path in folder.iterdir() if path.name.lower() == WEIGHTS_FILE), None)


def files_among_tests(top: Path, may_use: Callable[[Path], bool] = lambda _: True) -> list[Path]:
    """The files below a folder of tests, without hidden files and earlier reports."""

    def is_wanted(path: Path) -> bool:
        if path.name == UNFINISHED:
            raise UnusableError(f"{path.parent} was left half written; remove it, and make it anew")
        is_hidden = path.name.startswith((".", "__MACOSX"))
        if is_hidden or os.path.isdir(f"{path}/{REPORT_MARK}") or not may_use(path):
            return False
        path.stat()  # A broken link may stand for a test, so it raises OSError.
        return True

    return list(files_under(top, is_wanted))


def _test_set(folder: Path, location: Location, is_wanted: Callable[[TestFiles], bool]) -> TestSet:
    """The tests under a folder. Saved counterexamples count only if wanted or given a weight."""
    paths = files_among_tests(folder, location.may_use)
    for path in paths:
        if path.name.lower().endswith((".in.txt", ".ans.txt", ".out.txt")):
            raise UnusableError(f"{path} would be passed over; remove the .txt from its name")
    every = paired(folder, paths)
    weights = weights_in(folder)
    keeps_saved = weights and SAVED_FOLDER in read_toml(weights)
    tests = [test for test in every if keeps_saved or is_wanted(test) or not _is_saved(test)]
    # A complete set of .in files stands alone, so that a scratch input1.txt is no test.
    plain = [test for test in tests if test.input.suffix.lower() in (".in", ".unanswered")]
    strays = []
    if plain and all(not test.answer or test.answer.parent == test.input.parent for test in plain):
        tests, strays = plain, sorted(set(tests) - set(plain), key=str)
    if whole := next((test for test in strays if test.answer), None):
        raise AmbiguousError(
            f"{whole.input} has an answer, but the other tests end in .in, so it may be a "
            "leftover. Remove it, or name it as the others are."
        )
    files = (path for test in tests for path in (test.input, test.answer) if path)
    if sum(path.stat().st_size for path in files) > MAX_SUITE_BYTES:
        raise UnusableError(f"{folder}: the tests pass the limit of {MAX_SUITE_BYTES // MIB} MiB")
    answers = {test.answer for test in every}
    if orphan := next((p for p in paths if p.suffix.lower() == ".ans" and p not in answers), None):
        raise UnusableError(f"{orphan} has no input beside it; add that, or remove the answer")
    return TestSet(folder, tests, [test.input for test in strays], _is_secret(folder, location))


def _is_secret(folder: Path, location: Location) -> bool:
    place = folder.resolve()
    tops = (each.resolve() for each in (location.folder, Path()) if each)
    top = next((each for each in tops if each in place.parents), place.parent.parent)
    return has_a_secret_name(
        place.name if folder == location.folder else str(place.relative_to(top))
    )


def _is_saved(test: TestFiles) -> bool:
    return SAVED_FOLDER in test.name.split("/")[:-1] or has_a_record(test.input)


def _refuse_tests_beside_programs(found: TestSet) -> None:
    """Raise AmbiguousError for a subfolder with tests and a program, which may be a student's."""
    folders = {
        found.folder / above
        for test in found.tests
        if not is_test_folder(test.name.partition("/")[0])
        for above in test.input.relative_to(found.folder).parents[:-1]
    }
    for folder in sorted(folders):
        if program := next((p for p in sorted(folder.iterdir()) if language_of(p.name)), None):
            raise AmbiguousError(
                f"{folder} holds tests and the program {program.name}, so they may be a student's "
                "own, or another problem's. Name the folder of the real tests with --tests, or "
                f'in {SETTINGS_FILE}: tests = "tests"'
            )
