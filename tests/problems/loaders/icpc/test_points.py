"""Scoring is a tree."""

import os

import pytest

from tests.support.classes import write_zip
from tests.support.command import candycorn, contents, write, write_all

LEGACY = "type: scoring\n"
MODERN = "problem_format_version: 2025-09\ntype: scoring\n"
# A test's input is its number, which is also the answer. A solution is wrong on some numbers.
NUMBERS = {"sample/0": 0, "secret/a/1": 1, "secret/a/2": 2, "secret/b/3": 3, "secret/b/4": 4}
TESTS = {f"data/{name}.{end}": f"{n}\n" for name, n in NUMBERS.items() for end in ("in", "ans")}
SUBTASKS = {
    "problem.yaml": LEGACY,
    "data/testdata.yaml": "on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 100",
    "data/secret/testdata.yaml": "grader_flags: accept_if_any_accepted",
    "data/secret/a/testdata.yaml": "on_reject: break\naccept_score: 30\ngrader_flags: min",
    "data/secret/b/testdata.yaml": "accept_score: 35\ngrader_flags: always_accept\nrange: 0 70",
}
GROUPS = {
    "problem.yaml": MODERN,
    "data/secret/a/test_group.yaml": "max_score: 30",
    "data/secret/b/test_group.yaml": "max_score: 70\nscore_aggregation: sum",
}
WRITES = """import sys
if input() != open(sys.argv[2]).read().strip(): sys.exit(43)
open(sys.argv[3] + "%s", "w").write("%s")
sys.exit(42)
"""
HALVES = {"output_validator/v.py": WRITES % ("score_multiplier.txt", "0.5")}
COUNTS = "import sys\nprint('AC', int(sys.argv[1]) * sys.stdin.read().count('AC'))"


def graded(files, wrong, package="p"):
    write_all("p", TESTS | files)
    write("sol.py", f"n = int(input())\nprint(n + (n in {wrong}))")
    result = candycorn("grade", "sol.py", "-p", package, "--time-limit", 2, "--json")
    assert result.out, result.err
    return result.rows["sol.py"]


@pytest.mark.parametrize(
    ("files", "wrong", "points", "most"),
    [
        (SUBTASKS, [0], 100, 100),
        (SUBTASKS, [2, 3], 35, 100),
        (SUBTASKS | {"data/secret/testdata.yaml": "grader_flags: sum"}, [2], 0, 100),
        (SUBTASKS | {"data/secret/testdata.yaml": "grader_flags: max always_accept"}, [], 70, 100),
        (SUBTASKS | {"data/testdata.yaml": "grader_flags: always_accept avg"}, [], 50.5, 50.5),
        ({"problem.yaml": LEGACY, "data/secret/testdata.yaml": "accept_score: 2"}, [], 9, 9),
        (
            {
                "problem.yaml": LEGACY,
                "data/testdata.yaml": "grader_flags: always_accept\nreject_score: 0.25",
            },
            [1],
            3.25,
            5,
        ),
        (
            SUBTASKS
            | {"data/secret/b/testdata.yaml": "grading: custom\ngrader_flags: 7"}
            | {"graders/count.py": COUNTS},
            [4],
            37,
            100,
        ),
        (
            SUBTASKS
            | {"problem.yaml": LEGACY + "validation: custom score"}
            | {"output_validators/v.py": WRITES % ("score.txt", "12.5")},
            [],
            37.5,
            100,
        ),
        (GROUPS, [0, 2, 3], 35, 100),
        (
            GROUPS | {"data/secret/b/test_group.yaml": "max_score: 70\nrequire_pass: secret/a"},
            [1],
            0,
            100,
        ),
        (GROUPS | {"data/secret/test_group.yaml": "require_pass: [sample]"}, [0], 0, 100),
        ({"problem.yaml": MODERN} | HALVES, [], 50, 100),
        ({"problem.yaml": MODERN}, [1], 75, 100),
        (
            GROUPS
            | {"data/secret/a/test_group.yaml": "max_score: 30\nrequire_pass: sample"}
            | {"data/secret/b/test_group.yaml": "max_score: 70\nrequire_pass: secret/a"},
            [0],
            0,
            100,
        ),
    ],
)
def test_points_follow_the_specification(files, wrong, points, most):
    row = graded(files, wrong)
    assert (row["points"], row["max_points"]) == (points, most)
    assert row["score"] == round(100 * points / most, 2)


def test_a_graders_rejection_counts_though_every_test_passes():
    files = {"problem.yaml": LEGACY, "data/testdata.yaml": "grading: custom"}
    files |= {"graders/no.py": "print('WA 0')", "submissions/accepted/a.py": "print(input())"}
    row = graded(files, [])
    assert (row["verdict"], row["score"]) == ("WA", 0)
    for command in ("audit",), ("test", "sol.py"):
        result = candycorn(*command, "-p", "p", "--time-limit", 2)
        assert (result.status, "package's grader" in result.out + result.err) == (1, True)
    candycorn("grade", "sol.py", "-p", "p", "--time-limit", 2, "--report", "out")
    assert b"grader rejects it" in contents("out/students")["sol-py.html"]


def test_points_may_be_negative_and_a_score_may_not():
    rules = "grader_flags: always_accept\non_reject: continue\nreject_score: -5"
    row = graded({"problem.yaml": LEGACY, "data/testdata.yaml": rules}, [1, 2])
    assert (row["points"], row["score"]) == (-7, 0)


def test_a_score_in_a_pass_fail_group_is_a_judge_error():
    assert graded(GROUPS | HALVES, [])["verdict"] == "JE"


def test_a_submission_may_be_a_run_script():
    write_all("p", TESTS | GROUPS | {"submissions/accepted/sh/run": "#!/bin/sh\ncat\n"})
    assert candycorn("audit", "-p", "p", "--time-limit", 2, "--json").rows["accepted/sh"][
        "as_expected"
    ]


def test_a_score_out_of_range_is_a_judge_error():
    row = graded(
        {"problem.yaml": MODERN, "output_validator/v.py": WRITES % ("score.txt", "99")}, []
    )
    assert (row["verdict"], row["score"]) == ("JE", None)
    assert "outside 0 to 100" in row["message"]


def test_groups_share_tests_through_links_but_no_link_leaves_the_package():
    write_all("p", TESTS | GROUPS)
    for end in "in", "ans":
        os.symlink(f"../a/1.{end}", f"p/data/secret/b/5.{end}")
    assert graded(GROUPS, [1])["points"] == pytest.approx(70 * 2 / 3)
    assert os.system("tar czf p.tar.gz p") == 0
    assert graded(GROUPS, [1], "p.tar.gz")["points"] == pytest.approx(70 * 2 / 3)
    os.symlink(write("secret.txt", "6\n").resolve(), "p/data/secret/b/6.in")
    assert os.system("tar czf p.tar.gz p") == 0
    for package in "p", "p.tar.gz":
        result = candycorn("grade", "sol.py", "-p", package)
        assert (result.status, "leads out of the package" in result.err) == (2, True)


def test_audit_checks_scores_messages_and_entry_points_and_lists_what_it_skips():
    wrong = "n = int(input())\nprint(n + (n in %s))"
    submissions = {
        "accepted/two/a.py": wrong % [],
        "accepted/two/b.py": wrong % [1],
        "accepted/old.pas": "begin end.",
        "partially_accepted/part.py": wrong % [1],
        "partially_accepted/full.py": wrong % [],
        "partially_accepted/less.py": wrong % [1, 3],
        "wrong_answer/says.py": wrong % [3],
        "compiler_error/no.c": "int main(",
        "mystery/x.py": wrong % [],
        "loose.py": wrong % [],
        "submissions.yaml": "accepted/two: {entrypoint: a.py}\naccepted/typo.py: {score: 5}\n"
        "partially_accepted: {score: [60, 70]}\nwrong_answer: {message: never said}",
    }
    files = {f"submissions/{name}": text for name, text in submissions.items()}
    write_zip("p.zip", contents(write_all("p", TESTS | GROUPS | files)))
    report = candycorn("audit", "-p", "p.zip", "--json")
    assert {name: row["message"] for name, row in report.rows.items()} == {
        "accepted/two": None,
        "compiler_error/no.c": None,
        "partially_accepted/full.py": "it gets full marks",
        "partially_accepted/less.py": "35 points, and not 60 to 70",
        "partially_accepted/part.py": None,
        "wrong_answer/says.py": "the checker never says 'never said'",
    }
    assert [each["name"] for each in report.json["skipped"]] == [
        "accepted/old.pas",
        "accepted/typo.py",
        "loose.py",
        "mystery/x.py",
    ]
