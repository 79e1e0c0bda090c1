import hashlib

import pytest

from harness.problems.loaders.files import ProblemFiles
from harness.problems.loaders.for_a_test_set import to_verify
from harness.problems.loaders.programs import Builds
from harness.problems.location import Location
from harness.problems.maze.coverage import gaps
from harness.problems.maze.suite import built_in_suite
from harness.problems.settings import Settings
from harness.problems.test_files import as_files
from tests.support.command import candycorn, contents, write
from tests.support.mazes import SAMPLE, SAMPLE_ANSWER, SOLUTIONS

HASHES = {
    "sample/statement": "b26ac642884c",
    "small/1-every-smallest": "ce4eda032c24",
    "small/2-tiny": "e0b16785d0c0",
    "small/3-up-to-7": "1e3856f7c9fc",
    "small/4-up-to-12": "a7bfecfd3e9c",
    "textures/1-perfect": "ed5ec41b6038",
    "textures/2-loops": "8e4d7821d6e4",
    "textures/3-open": "ea36049a144f",
    "textures/4-noise": "1d5e5e63269c",
    "edges/1-sizes-and-sides": "461449b9ab6b",
    "edges/2-corners": "777e2249e272",
    "edges/3-corners-40x40": "8a5e126f3c55",
    "edges/4-close-doors": "f0cf1a6836ef",
    "sequences/1-small-pairs": "7fbe6bcf54b0",
    "sequences/2-large-pairs": "f161b4a49a82",
    "extremes/1-long-path": "6537e705ad58",
    "extremes/2-long-walk": "9efbf65e965f",
    "extremes/3-full-search": "1e33c67c0bf7",
    "extremes/4-wide-queue": "77e5aa947615",
}


def users_suite(folder):
    files = ProblemFiles(Location(is_maze=True), Settings(tests=folder), Builds())
    return to_verify(files).tests.root


def test_the_suite_never_changes_unseen():
    assert {
        test.name: hashlib.sha256(test.input + test.answer).hexdigest()[:12]
        for test in built_in_suite().cases()
    } == HASHES


@pytest.mark.parametrize("seed", [3083, 1, 2])
def test_a_suite_is_small_and_lacks_nothing(seed):
    suite = built_in_suite(seed)
    assert 2 * len(list(suite.cases())) <= 40
    assert max(test.count for test in suite.cases()) <= 100
    assert list(gaps(suite)) == []


def test_the_written_suite_is_strictly_valid_and_is_the_one_that_grade_uses(tmp_path):
    assert candycorn("suite", "tests").status == 0
    assert candycorn("validate", "--strict", *tmp_path.glob("tests/*/*.in")).status == 0
    written = contents("tests")
    assert written.pop(".suite.json") and written == dict(as_files(built_in_suite()))
    assert users_suite(tmp_path / "tests") == built_in_suite()


def test_a_suite_is_not_written_over_anything():
    write("tests/mine.in", "precious")
    assert candycorn("suite", "tests").status == 2
    assert contents("tests") == {"mine.in": b"precious"}


def test_a_users_answers_may_be_ans_or_out_or_missing(tmp_path):
    for name in "a.in", "b.IN", "c.in":
        write(f"t/{name}", "\ufeff" + SAMPLE.replace("\n", "\r\n"))
    write("t/a.ans", "\ufeff" + SAMPLE_ANSWER.replace("\n", "\r\n"))
    write("t/b.OUT", SAMPLE_ANSWER)
    cases = [(t.input, t.answer) for t in users_suite(tmp_path / "t").cases()]
    assert cases == [(SAMPLE.encode(), SAMPLE_ANSWER.encode())] * 3


def test_an_answer_that_contradicts_the_reference_is_an_error_that_names_the_file():
    write("t/a.in", SAMPLE)
    write("t/a.ans", "37 5 5\n17 17 8\n")
    result = candycorn("grade", SOLUTIONS["flat_grid"], "--tests", "t")
    assert result.status == 2
    assert "t/a.ans contradicts the reference. Maze 2 differs in shortest" in result.err
