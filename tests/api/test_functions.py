"""The public functions give what the commands give, as records."""

import shutil
from pathlib import Path

import pytest

import harness
from harness.reports.json_output import plain
from tests.support.command import ROOT, candycorn, contents, write, write_all
from tests.support.problems import CAPPED, SAMPLE, SUM, TO_STRESS

pytestmark = pytest.mark.needs("gcc")


@pytest.mark.parametrize("jobs", [1, 2])
def test_stress_gives_the_keys_and_the_counterexample_of_the_command(jobs):
    write_all("p", TO_STRESS | {"sol.py": CAPPED})
    before = contents(".")
    result = harness.stress(harness.load("p"), "p/sol.py", seconds=300, seed=1, jobs=jobs)
    assert (result.verdict, result.saved, contents(".")) == ("WA", None, before)
    printed = candycorn("stress", "p/sol.py", "--seed", 1, "--seconds", 300, "--json").json
    assert plain(result).keys() == printed.keys()
    assert plain(result.counterexample) == printed["counterexample"]


def test_grade_gives_the_json_of_the_command():
    write_all("p", SAMPLE | {"2.in": "9 9\n", "2.ans": "18\n"})
    write_all("class", {"ann.py": SUM, "bob.py": CAPPED})
    result = harness.grade(harness.load(Path("p")), "class", scoring="by-test", jobs=2)
    assert [(each.name, each.score) for each in result.submissions] == [
        ("ann.py", 100),
        ("bob.py", 50),
    ]
    printed = candycorn("grade", "class", "-p", "p", "--scoring", "by-test", "--json").json
    untimed = [row | {"tests": None} for row in printed["submissions"]]
    assert [row | {"tests": None} for row in plain(result)["submissions"]] == untimed


def test_a_keyword_wins_over_the_settings_and_a_commands_table_applies():
    write_all("p", SAMPLE | {"candycorn.toml": "[grade]\ntolerance = 0.5\nscoring = 'by-test'"})
    near = write("near.py", "print(3.1)")
    verdicts = (
        harness.grade(harness.load("p", **options), near).submissions[0].verdict
        for options in ({}, {"tolerance": 1e-6})
    )
    assert list(verdicts) == ["AC", "WA"]


def test_a_statement_a_zip_and_the_maze_are_problems():
    example = ROOT / "examples/best-pair"
    problem = harness.load(example / "statement.md", reference=example / "brute.py")
    assert harness.stress(problem, example / "sol.py", seconds=300, seed=1).verdict == "WA"
    assert "the reference brute.py" in problem.notes[0]
    packed = harness.load(shutil.make_archive("p", "zip", write_all("p", SAMPLE)))
    assert harness.grade(packed, write("a.py", SUM)).submissions[0].score == 100
    wrong = ROOT / "solutions/wrong_answer/swapped_hands.py"
    assert harness.stress(harness.load("maze"), wrong, seconds=300).verdict == "WA"


@pytest.mark.parametrize(
    ("options", "error", "said"),
    [
        ({"timelimit": 1}, TypeError, "the nearest is time_limit"),
        ({"time_limit": -1}, harness.UnusableError, "time_limit: "),
        ({"reference": "a.py", "no_reference": True}, harness.UnusableError, "contradict"),
    ],
)
def test_a_wrong_option_is_refused_by_name(options, error, said):
    with pytest.raises(error, match=said):
        harness.load(".", **options)


def test_submissions_are_not_graded_by_a_problem_that_lies_among_them():
    write_all("p", SAMPLE | {"a.py": SUM})
    with pytest.raises(harness.UnusableError, match="so is what is to be graded"):
        harness.grade(harness.load("p"), "p")
