"""`stress` says Accepted only with evidence, and says how much it has."""

from pathlib import Path

import pytest

from tests.support.command import candycorn, notes_of, write, write_all
from tests.support.mazes import SOLUTIONS

FILES = {
    "gen.py": "import random\nprint(random.randint(1, 10**9))",
    "ref.py": "print(input())",
    "sol.py": "print(int(input()))",
}


def stressed(*options, seconds=0.4, **files):
    write_all(".", FILES | {f"{name}.py": text for name, text in files.items()})
    tools = "--generator", "gen.py", "--reference", "ref.py"
    return candycorn("stress", "sol.py", *tools, "--seconds", seconds, *options, "--json")


def promises_a_seed(result):
    return f"--seed {result.json['seed']}" in result.err


@pytest.mark.parametrize("solution", ["pass", "print(1)"])
def test_a_reference_that_never_prints_is_a_judge_error(solution):
    report = stressed(ref="pass", sol=solution).json
    assert report["verdict"] == "JE"
    assert "every output of the reference was empty" in report["message"]


def test_an_answer_may_be_empty_on_some_inputs():
    assert stressed(ref="print(*[7] * (int(input()) > 99))", sol="print(7)").json["verdict"] == "WA"


@pytest.mark.parametrize("value", ["7", "int(time.time()) // 9999"])
def test_a_generator_that_repeats_itself_is_noted_and_no_seed_is_promised(value):
    result = stressed(gen=f"import time\nprint({value})")
    assert (result.json["verdict"], result.json["distinct"]) == ("INC", 1)
    assert result.json["checked"] <= 1
    assert "generator-repeats" in result.json["note_codes"]
    assert not promises_a_seed(result)


def test_a_seed_is_promised_only_where_it_decides_the_inputs():
    assert promises_a_seed(stressed(seconds=0))
    assert not promises_a_seed(stressed(seconds=0, gen="import os\nprint(os.urandom(6).hex())"))


def test_few_inputs_and_few_tiny_mazes_are_noted():
    assert stressed(seconds=0).json["note_codes"] == ["few-inputs"]
    result = candycorn("stress", SOLUTIONS["flat_grid"], "-p", "maze", "--seconds", 0, "--json")
    assert result.json["note_codes"] == ["inputs-left-out", "few-inputs"]


def test_full_range_inputs_come_from_the_start():
    report = stressed("--shrink-seconds", 0, seconds=300, sol="print(int(input()) % 2**20)").json
    assert (report["verdict"], report["checked"] <= 8) == ("WA", True)


def test_a_validator_may_print_a_report():
    assert (
        stressed("--validator", write("val.py", "int(input()); print('Invalid values: 0')")).status
        == 0
    )


def test_a_checker_that_forgives_one_file_only_must_have_its_order_declared():
    reads = "import sys\ngot, answer = (open(name).read().split() for name in sys.argv[2:4])\n"
    write("check.py", reads + "exit(got[-1:] != answer)")
    result = stressed("--checker", "check.py", sol="print('It is', input())")
    assert (result.status, "checker-args" in result.err) == (2, True)
    grading = "grade", "sol.py", "-p", write_all("t", {"1.in": "7", "1.ans": "7"})
    for options, status in ([], 2), (["--checker-style", "testlib"], 0):
        assert candycorn(*grading, "--checker", "check.py", *options).status == status


def test_a_checker_of_pairs_needs_no_answers_and_an_odd_number_is_shrunk():
    checker = """#include <stdio.h>
    int main(int count, char **files) {
        int n, a, b;
        fscanf(fopen(files[1], "r"), "%d", &n);
        return fscanf(fopen(files[2], "r"), "%d%d", &a, &b) != 2 || a + b != n;
    }"""
    write_all(".", {"checker.c": checker, "big.in": "205421"})
    write_all(".", {"input.spec": "n\nwhere\n  2 <= n <= 10^9"})
    write("sol.py", "print(half := int(input()) // 2, half)")
    report = candycorn("shrink", "sol.py", "big.in", "-p", ".", "--no-reference", "--json").json
    assert report["counterexample"]["input"] == "3\n"


def test_a_validator_that_rejects_most_of_what_a_spec_gives_is_noted():
    write_all(".", {"input.spec": "n m\nwhere\n  1 <= n, m <= 10^9", "sol.py": "print(1)"})
    # It rejects small and large inputs alike, so the share does not depend on the search's speed.
    write("validator.py", "import zlib\nexit(zlib.crc32(input().encode()) % 31 != 0)")
    options = "-p", ".", "--no-reference", "--seconds", 1, "--seed", 1, "--json"
    assert (
        "--generator" in notes_of(candycorn("stress", "sol.py", *options).json)["inputs-left-out"]
    )


def test_a_checker_that_cannot_reject_gives_no_verdict():
    write("check.py", "print('looks fine')")
    report = stressed("--checker", "check.py", gen="print(77)", sol="print(0)").json
    assert (report["verdict"], "accepts every wrong output" in report["message"]) == ("JE", True)


@pytest.mark.parametrize(("ending", "status"), [("print(int(got != n))", 2), ("exit(got != n)", 4)])
def test_a_checker_that_rejects_only_malformed_outputs_is_refused(ending, status):
    reads = "import sys\nn, got = (open(name).read().strip() for name in sys.argv[1:3])\n"
    write("check.py", f"{reads}if not got.isdigit(): exit(1)\n{ending}")
    assert stressed("--checker", "check.py", gen="print(77)", seconds=0).status == status


@pytest.mark.parametrize(
    ("option", "text"),
    [
        ("--validator", "assert int(input()) < 99"),
        ("--validator", "print('OK' if int(input()) < 99 else 'INVALID')"),
        ("--reference", "assert (n := int(input())) < 99\nprint(n)"),
        (
            "--checker",
            "import sys\nn, got = (int(open(name).read()) for name in sys.argv[1:3])\n"
            "assert n < 99\nexit(n != got)",
        ),
    ],
)
def test_an_input_that_a_tool_refuses_is_shown_and_saved(option, text):
    report = stressed(option, write("tool.py", text), seconds=300).json
    saved = Path(report["saved"]).read_text()
    assert (report["verdict"], int(saved) >= 99) == ("JE", True)
    assert report["message"].endswith(f"The input:\n{saved.strip()}")
