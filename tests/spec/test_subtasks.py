"""Subtasks in a spec, through each command that knows them."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks import peers
from tests.support.command import ROOT, candycorn, write, write_all
from tests.support.sweeps import mostly_long

SHARED = "n\nwhere\n  1 <= n <= 1000\n"
SPEC = (
    SHARED
    + "subtask small 20:\n  n <= 10\nsubtask even 30:  # Why.\n\n  n % 2 = 0\nsubtask full 50"
)
TESTS = {f"{n}.{ending}": f"{n}\n" for n in (3, 4, 501, 998) for ending in ("in", "ans")}
SOLUTIONS = {
    "accepted/right.py": "print(int(input()))",
    "wrong_answer/small.py": "print(int(input()) % 100)",
    "wrong_answer/even.py": "print(int(input()) // 2 * 2)",
}
POINTS = {"right.py": 100, "small.py": 20, "even.py": 30}


@pytest.fixture
def problem():
    solutions = {f"submissions/{name}": text for name, text in SOLUTIONS.items()}
    return write_all("p", TESTS | solutions | {"input.spec": SPEC})


def points(*arguments):
    rows = candycorn(*arguments, "--json").rows
    return {Path(name).name: row["points"] for name, row in rows.items()}


def test_validate_names_the_subtasks_of_an_input(problem):
    lines = candycorn("validate", "-p", problem, "p/4.in", "p/501.in").out.splitlines()
    assert lines == ["p/4.in: valid, in small, even, full", "p/501.in: valid, in full"]


def test_a_test_counts_in_every_subtask_whose_rules_it_meets(problem):
    write_all("class", {Path(name).name: text for name, text in SOLUTIONS.items()})
    assert points("grade", "class", "-p", problem) == points("audit", "-p", problem) == POINTS


def test_a_generated_suite_reaches_the_bounds_of_each_subtask(problem):
    assert candycorn("suite", "tests", "-p", problem, "--seconds", 0).status == 0
    report = candycorn("audit", "-p", problem, "--tests", "tests", "--json").json
    assert report["lacks"] == []
    assert {Path(row["name"]).name: row["points"] for row in report["submissions"]} == POINTS
    lacks = candycorn("audit", "-p", problem, "--json").json["lacks"]
    assert "an input of the subtask small with n = 10 (input.spec:5)" in lacks


@pytest.mark.usefixtures("in_cpu_time")
def test_harden_takes_away_the_points_that_a_wrong_solution_earns(problem):
    write("p/submissions/wrong_answer/seven.py", "print(int(input()) % 7)")
    assert points("audit", "-p", problem)["seven.py"] == 20
    report = candycorn("harden", "-p", problem, "--write", "--seconds", 2, "--json").json
    assert [(each["name"], each["subtasks"]) for each in report["proven"]] == [
        ("wrong_answer/seven.py", ["small"])
    ]
    assert points("audit", "-p", problem) == POINTS | {"seven.py": 0}


@pytest.mark.parametrize("version", mostly_long(["2025-09", "legacy"], "2025-09"))
def test_an_exported_package_gives_the_same_points_and_checks_each_group(problem, version):
    write(
        "p/statement.md",
        "# Echo & more\n\nPrint $n$, 100% of it.\n\n## Sample input 1\n\n```\n3\n```\n\nEasy.",
    )
    assert candycorn("export", "echo", "-p", problem, "--format", version).status == 0
    assert points("audit", "-p", "echo", "--language", "python") == POINTS
    [statement] = Path("echo").rglob("*.tex")
    assert statement.read_text().split("\n\n") == [
        "\\problemname{Echo \\& more}",
        "Print $n$, 100\\% of it.",
        "\\section*{Notes on the samples}",
        "Easy.\n",
    ]
    [validator] = Path("echo/input_validators").rglob("*.py")
    calls = ([sys.executable, "-I", validator, "--group", group] for group in ("small", "even"))
    assert [subprocess.run(call, input=b"12\n").returncode for call in calls] == [43, 42]
    write_all("echo/data/secret/small", {"x.in": "12\n", "x.ans": "12\n"})
    assert len(candycorn("audit", "-p", "echo", "--json").json["invalid_tests"]) == 1


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"input.spec": SHARED + "subtask a: 20"}, "input.spec:4: write subtask NAME POINTS"),
        ({"input.spec": SHARED + "subtask a 20\n  n < 5"}, "input.spec:5: a subtask's rules"),
        ({"input.spec": SHARED + "subtask a 20:"}, "input.spec:4: indented rules"),
        ({"input.spec": SHARED + "subtask a 1\nsubtask A 2"}, "input.spec:5: the name A is taken"),
        ({"input.spec": SHARED + "subtask a 1:\n  m < 5"}, "input.spec:5:"),
        ({"input.spec": SHARED + 'subtask a 1:\n  assume "x"'}, "cannot assume"),
        ({"input.spec": SHARED + "subtask a 1:\n  n = 77"}, "No test meets the rules"),
        ({"weights.toml": "tests = 1"}, "give points. Remove one"),
        ({"x.in": "1001", "x.ans": "1"}, "x:1:1"),
    ],
)
def test_what_would_make_points_unclear_is_refused(problem, files, cause):
    result = candycorn("grade", write("a.py", ""), "-p", write_all(problem, files))
    assert (result.status, cause in result.err) == (2, True), result.err


def test_a_name_may_be_subtask():
    write("input.spec", "subtask n\nwhere\n  subtask in {1, 2}\n  subtask <= n <= 2")
    assert candycorn("validate", stdin="2 2").out == "<stdin>: valid\n"


@pytest.mark.long
def test_the_peers_accept_the_package_of_the_setters_guide():
    problem = Path(shutil.copytree(ROOT / "examples/pair-sum", "pairs"))
    assert candycorn("suite", problem / "tests", "-p", problem).status == 0
    candycorn("export", "legacy/pairsum", "-p", problem, "--format", "legacy")
    parts = "-p", "config", "data", "graders", "validators", "submissions"
    said = subprocess.check_output(
        [peers.tool("verifyproblem"), "legacy/pairsum", *parts], text=True
    )
    theirs = {name: int(earned) for name, earned in re.findall(r"/(\S+) .* OK: AC \((\d+)\)", said)}
    assert theirs == {"by_map.cpp": 100, "every_pair.py": 20, "two_pointers.py": 30}
    assert theirs == points("audit", "-p", problem)

    candycorn("export", "pairsum", "-p", problem, "--pass-fail")
    peers.prefer_cpython(Path())
    for step in ["validate"], ["run", "--no-generate"]:
        subprocess.run([peers.tool("bt"), *step, "--no-bar"], cwd="pairsum", check=True)
