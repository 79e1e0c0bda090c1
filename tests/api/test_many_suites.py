"""`suite --each` makes a suite for each problem, whatever goes wrong with the others."""

import json
from pathlib import Path

import pytest

import harness
from tests.support.command import candycorn, contents, started, wait_for_file, write_all
from tests.support.problems import SPEC, SUM_IN_C
from tests.support.spec_rules import spec

pytestmark = pytest.mark.needs("gcc")

RIGHT = {"input.spec": SPEC, "submissions/accepted/sum.c": SUM_IN_C}
OFF_BY_ONE = SUM_IN_C.replace("a + b", "a + b + (a > 1)")
PROBLEMS = {
    "good": RIGHT
    | {"submissions/wrong_answer/off.c": OFF_BY_ONE, "submissions/wrong_answer/same.c": SUM_IN_C},
    "assumes": RIGHT | {"input.spec": SPEC + '  assume "It is nice."\n'},
    "disputed": RIGHT | {"submissions/accepted/z.c": OFF_BY_ONE},
    "crashes": {"input.spec": SPEC, "brute.py": "1 / 0"},
    "broken": {"input.spec": "a b\nwhere\n  a <"},
    "empty": {"notes.txt": ""},
    "several": RIGHT | {"candycorn.toml": "several-answers = true"},
}


def lines_of(*options):
    result = candycorn("suite", "--each", "all", "--seconds", 0, "--json", *options)
    return result.status, {row["problem"]: row for row in map(json.loads, result.out.splitlines())}


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_problem_gets_a_suite_or_a_reason(jobs):
    for name, files in PROBLEMS.items():
        write_all(f"all/{name}", files)
    status, rows = lines_of("--jobs", jobs)
    assert status == 1 and {name: row["status"] for name, row in rows.items()} == {
        "good": "written",
        "disputed": "disagreement",
        "crashes": "error",
        **dict.fromkeys(["assumes", "broken", "empty", "several"], "unusable"),
    }
    good, written = rows["good"], contents("all/good/tests")
    assert (good["accepted"], good["caught"], good["missed"]) == (
        *(["accepted/sum.c"], ["wrong_answer/off.c"], ["wrong_answer/same.c"]),
    )
    assert good["bytes"] == sum(len(written[e]) for e in written if e.endswith((".in", ".ans")))
    assert good["tests"] == sum(name.endswith(".in") for name in written)
    assert "It is nice." in rows["assumes"]["reason"]
    assert "Give a --checker" in rows["several"]["reason"]
    assert rows["broken"]["reason"].startswith("input.spec:3")
    assert [path.parent.name for path in Path("all").glob("*/tests")] == ["good"]


@pytest.mark.parametrize("command", ["suite", "stress", "grade"])
def test_an_accepted_solution_that_imports_a_package_is_a_reference_under_the_option(command):
    adds = "import attrs\nprint(sum(map(int, input().split())))"
    write_all(
        "p", {"input.spec": "a b\nwhere\n  1 <= a, b <= 2", "submissions/accepted/a.py": adds}
    )
    write_all(".", {"sol.c": SUM_IN_C})
    given = {"suite": ["tests", "--seconds", 0], "stress": ["sol.c", "--seconds", 1]}
    call = command, *given.get(command, ["sol.c"]), "-p", "p"
    refused = candycorn(*call)
    assert "No module named 'attrs'" in refused.out + refused.err
    assert candycorn(*call, "--site-packages").status == 0


def test_an_accepted_solution_whose_time_out_does_not_recur_still_gives_a_suite():
    slow_in_a_server = (
        "import os\na, b = map(int, input().split())\n"
        "while a == 2 and os.getpid() != os.getpgrp(): pass\nprint(a + b)"
    )
    nine_inputs = "a b\nwhere\n  1 <= a, b <= 3"
    write_all("p", {"input.spec": nine_inputs, "submissions/accepted/a.py": slow_in_a_server})
    result = harness.suite(harness.load("p", time_limit=0.1), "tests", seconds=0.5, jobs=1)
    assert (result.status, result.accepted) == ("written", ("accepted/a.py",))
    assert any("so it has no mutants" in each for each in result.notes)


def test_the_reason_names_the_crash_of_an_accepted_solution():
    sample = {"1.in": "1 2", "1.ans": "3", "submissions/accepted/z.py": "\nimport attrs"}
    write_all("all/p", RIGHT | sample)
    _, rows = lines_of()
    assert "(run-time error: ModuleNotFoundError, at line 2 of z.py)" in rows["p"]["reason"]


def test_a_run_that_was_killed_goes_on_where_it_was_and_keeps_the_users_tests():
    slow = {"brute.py": "import time\ntime.sleep(0.02)\nprint(sum(map(int, input().split())))"}
    write_all("all/a", RIGHT)
    write_all("all/b", {"input.spec": SPEC, "tests/own.in": "4 4\n", "tests/own.ans": "8\n"} | slow)
    with started("suite", "--each", "all", "--seconds", 0, "--jobs", 1) as process:
        wait_for_file("all/a/tests", ".suite.json")
        process.kill()
    made_at = Path("all/a/tests/.suite.json").stat().st_mtime_ns
    status, rows = lines_of()
    assert (status, Path("all/a/tests/.suite.json").stat().st_mtime_ns) == (0, made_at)
    assert rows["a"]["accepted"] == ["accepted/sum.c"] and rows["b"]["tests"] > 20
    assert contents("all/b/tests")["own.ans"] == b"8\n"


@pytest.mark.parametrize("seconds", [0, 1])
def test_a_suite_stays_within_its_bytes_and_still_has_large_tests(seconds):
    text = spec("n\na[n]", "1 <= n <= 50000", "1 <= a <= 10^9")
    write_all("p", {"input.spec": text, "submissions/accepted/sum.c": SUM_IN_C})
    result = harness.suite(harness.load("p"), "tests", seconds=seconds, max_bytes=60_000)
    sizes = [
        len(data) for name, data in contents("tests").items() if name.endswith((".in", ".ans"))
    ]
    assert 5000 < max(sizes) < sum(sizes) == result.bytes <= 60_000
    assert any("n reached" in note for note in result.notes)
