import json
import os
import resource
import shutil
import signal
from dataclasses import asdict
from pathlib import Path

import pytest

from harness.submissions.saved_results import SavedOnDisk
from tests.support.classes import KINDS, grades, write_class
from tests.support.command import candycorn, contents, started, wait_until, write, write_all
from tests.support.mazes import SAMPLE, SOLUTIONS

GRADE = (
    "grade",
    "class.zip",
    "--tests",
    "tests",
    "--json",
    "--shrink-seconds",
    0,
    "--report",
    "out",
)
RUNNABLE = [kind for kind in KINDS if kind[0] in ("AC", "WA", "RTE")]


@pytest.fixture(autouse=True)
def _tests():
    write("tests/a.in", SAMPLE)


def saved():
    return {path: path.stat().st_mtime_ns for path in Path().glob("out/.candycorn/marks/[!.]*")}


@pytest.mark.parametrize(
    "how", [signal.SIGKILL, pytest.param(signal.SIGINT, marks=pytest.mark.long)]
)
def test_killed_half_way_and_run_again_it_gives_the_grades_of_an_unbroken_run(how):
    write_class("class.zip", 12, kinds=RUNNABLE)
    with started(*GRADE, "--jobs", 2) as process:
        wait_until(lambda: len(saved()) >= 3)
        os.killpg(process.pid, how)
    before = saved()
    assert len(before) < 12
    resumed = candycorn(*GRADE)
    assert f"Kept {len(before)} results" in resumed.err
    assert before.items() < saved().items()
    assert grades(resumed.json) == grades(candycorn(*GRADE[:-2]).json)
    assert json.loads(Path("out/results.json").read_text()) == resumed.json


def test_only_what_is_new_or_changed_is_graded_again():
    def newly_graded(*options, **more):
        before = saved()
        assert candycorn(*GRADE, *options, **more).status == 0
        return len(saved().items() - before.items())

    write_class("class.zip", 2, kinds=KINDS[:1])
    assert newly_graded() == 2
    assert newly_graded("--scoring", "by-test") == 0
    write_class("class.zip", 3, kinds=KINDS[:1])
    assert newly_graded() == 1
    assert newly_graded("--time-limit", 2) == 3
    write("other.toml", '[c]\nversion = "-dumpversion"')
    assert newly_graded(env={"CANDYCORN_LANGUAGES": "other.toml"}) == 3
    next(iter(saved())).write_text("{damaged")
    write("tests/b.in", SAMPLE)
    assert newly_graded() == 3


@pytest.mark.parametrize("text", ['{"format_version": 1, "marks": null}', "[]", "null"])
def test_a_saved_result_that_is_damaged_is_made_again(text):
    write_class("class.zip", 1)
    candycorn(*GRADE)
    for path in *saved(), Path("out/.candycorn/report.json"):
        path.write_text(text)
    assert candycorn(*GRADE).rows["Student 0"]["score"] == 100


def test_a_judge_error_is_no_zero_and_is_tried_again():
    write_class("class.zip", 1)
    write("broken.toml", '[c]\ntools = ["no-such-compiler"]')
    result = candycorn(*GRADE, env={"CANDYCORN_LANGUAGES": "broken.toml"})
    assert (result.status, result.rows["Student 0"]["score"]) == (3, None)
    assert '"JE","",' in Path("out/grades.csv").read_text()
    assert candycorn(*GRADE).rows["Student 0"]["score"] == 100


def test_a_write_that_fails_leaves_every_file_whole():
    write_class("class.zip", 2)
    assert candycorn(*GRADE).status == 1
    before = contents("out")
    full = candycorn(
        *GRADE, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (900,) * 2)
    )
    assert (full.status, "cannot write out/" in full.err) == (2, True)
    assert contents("out") == before


def test_a_folder_that_holds_something_else_is_not_overwritten():
    write_class("class.zip", 1)
    write("out/index.html", "my own page")
    assert candycorn(*GRADE).status == 2
    assert contents("out") == {"index.html": b"my own page"}


def test_a_report_from_a_newer_candycorn_is_left_alone():
    write_class("class.zip", 1)
    write("out/.candycorn/report.json", '{"format_version": 99}')
    assert "needs a newer candycorn" in candycorn(*GRADE).err


def test_a_report_inside_the_class_folder_is_no_submission():
    for name in "ann.c", "bob.c":
        shutil.copy(SOLUTIONS["flat_grid"], write(f"class/{name}", ""))
    for _ in range(2):
        result = candycorn("grade", "class", "--tests", "tests", "--report", "class/out", "--json")
        assert list(result.rows) == ["ann.c", "bob.c"]


def holds(new, old):
    """Whether it has all that the old value has, at every depth."""
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    return new == old


def as_format_1(result):
    """A saved result's fields, with its counterexamples under the keys that format 1 gave them."""
    marks = json.loads(json.dumps(asdict(result)))
    examples = {key: each for kind in marks["failures"] for key, each in kind["examples"].items()}
    keys = {
        "all": "counterexample",
        "all-but-secret": "failed_open_test",
        "samples": "failed_sample",
    }
    return marks | {old: examples.get(new) for new, old in keys.items()}


@pytest.mark.parametrize("commit", ["857eef0", "2a1c80e", "8e5870c"])
def test_a_report_folder_of_a_release_opens_whole_and_is_carried_on(commit):
    """Each JSON file holds the report that its commit wrote, with the pages and sources emptied."""
    write_all("out", json.loads(Path(__file__).with_name(f"report_{commit}.json").read_text()))
    earlier = saved()
    for path in earlier:
        stored = json.loads(path.read_text())["marks"]
        for key in "reveals_a_secret", "hidden_crash":  # They only said how to show the rest.
            stored.pop(key, None)
        assert holds(as_format_1(SavedOnDisk(path.parent).get(path.stem)), stored)
    sheet = write("out/grades.csv", "As the teacher left it.").read_text()
    [before, _] = json.loads(Path("out/results.json").read_text())["submissions"]

    write("class/ann.py", SOLUTIONS["swapped_hands"].read_bytes())
    write("tests/a.in", before["counterexample"]["input"])
    again = candycorn("grade", "class", *GRADE[2:])
    assert "Left out of the report: 1 student" in again.err
    assert Path("out/.candycorn/earlier/grades.csv").read_text() == sheet
    assert again.rows["ann.py"].keys() >= before.keys()
    assert grades(again.json) == grades({"submissions": [before]})
    assert len(earlier) == 2 and earlier.items() < saved().items()


def test_a_new_run_removes_the_sources_that_it_wrote_before_and_no_other_file():
    tests = write_all("t", {"1.in": "1", "1.ans": "1"})
    write_all("first", {"ann/old.py": "print(1)", "bob/a.py": "print(1)"})
    candycorn("grade", "first", "-p", tests, "--report", "out")
    write_all("out/sources/ann", {"notes.txt": "Mine."})
    candycorn(
        "grade", write_all("next", {"ann/new.py": "print(1)"}), "-p", tests, "--report", "out"
    )
    assert sorted(contents("out/sources")) == ["ann/new.py", "ann/notes.txt"]
    assert not Path("out/sources/bob").exists()
