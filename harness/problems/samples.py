"""One solution's samples, in a folder that may hold other problems too."""

import re
from collections.abc import Iterator
from pathlib import Path

from harness.execution.compile.languages import language_of
from harness.files import read_text_file
from harness.judging.test_cases import TestCase, TestGroup, is_sample_folder
from harness.problems.location import Location, is_test_folder
from harness.problems.saved import SAVED_FOLDER, has_a_record, record_of
from harness.problems.test_names import UNANSWERED, TestFiles, paired
from harness.problems.test_sets import files_among_tests, weights_in

_LABEL = re.compile(r"([a-z])(?![a-z])")


def read_samples(location: Location, declared: Path | None) -> tuple[list[TestCase], list[str]]:
    """One solution's samples, from the declared folder or the problem's, and notes on
    any ignored.
    """
    solution = location.solution
    assert solution
    folder, stem = declared or location.folder or solution.parent, solution.stem.lower()
    is_only_tests = (
        bool(declared or location.name) and folder.resolve() != solution.resolve().parent
    )
    tests = paired(folder, list(_files(folder, stem, is_only_tests or bool(weights_in(folder)))))
    stems = {path.stem.lower() for path in solution.parent.iterdir() if language_of(path.name)}
    others = [test for test in tests if _is_anothers(test.name.lower(), stem, stems | {stem})]
    own = (test for test in tests if test not in others)
    cases = [_case(test) for test in own if declared or not has_a_record(test.input)]
    if not others:
        return cases, []
    more = f" and {len(others) - 1} more" if others[1:] else ""
    return cases, [f"Passed over {others[0].input.name}{more}, named for another problem."]


def given_tests(location: Location) -> list[TestCase]:
    """The answered tests that lie loose in a problem's folder, or in a folder such as sample/."""
    if not location.folder:
        return []
    folders = (each for each in location.test_folders if is_sample_folder(each.name))
    inner = (path for each in folders for path in files_among_tests(each, location.may_use))
    tests = paired(location.folder, [*location.files, *inner])
    return [_case(test) for test in tests if test.answer and not has_a_record(test.input)]


def one_sample(given: Path) -> TestGroup:
    """A test set of just this input, whose answer may lie beside it or in a folder such as out/."""
    given = given.absolute()
    folder = given.parent.parent if is_test_folder(given.parent.name) else given.parent
    tests = paired(folder, list(_files(folder, "", every_subfolder=False)))
    own = next((test for test in tests if test.input == given), TestFiles("", given, None))
    case = _case(own._replace(name=given.stem))
    return TestGroup("", (TestGroup("samples", (case,)),))


def _files(folder: Path, stem: str, every_subfolder: bool) -> Iterator[Path]:
    """The files that may be a solution's samples: in the folder, its test folders, and one named
    `stem`.
    """
    for path in folder.iterdir():
        name = path.name.lower()
        is_wanted = every_subfolder or name == stem or is_test_folder(name)
        if path.is_file():
            yield path
        elif path.is_dir() and is_wanted and name != SAVED_FOLDER and not name.startswith("."):
            yield from files_among_tests(path)


def _is_anothers(name: str, stem: str, stems: set[str]) -> bool:
    """True if a test is named for another source file, as B.in1 is beside A.cpp."""
    for part in name.split("/"):
        owners = [s for s in stems if _starts_with(part, s) and not is_test_folder(s)]
        if owners:
            owner = max(owners, key=len)
            return not (owner == stem or re.match(rf"{re.escape(owner)}[-_. ]", stem))
        if (label := _LABEL.match(part)) and (own := _LABEL.match(stem)):
            return label[1] != own[1]
    return False


def _starts_with(name: str, stem: str) -> bool:
    goes_on = r"\d" if stem[-1:].isdigit() else "[a-z]"
    return re.match(f"{re.escape(stem)}(?!{goes_on})", name) is not None


def _case(test: TestFiles) -> TestCase:
    return TestCase(
        read_text_file(test.input),
        test.read_answer() if test.answer else b"",
        name=test.name,
        has_answer=bool(test.answer),
        is_only_for_limits=test.input.suffix == UNANSWERED,
        hash_seed=record_of(test.input).hash_seed,
    )
