"""Commands in a folder whose problem is given by its statement."""

import os
import shutil
from pathlib import Path

import pytest

from tests.support.command import ROOT, candycorn, contents, found, write, write_all
from tests.support.statements import printed

RANGE, BRIEF = r"$1 \le N \le 1000$", ("--seconds", 1)
READ = "n = int(input())\n"
ASSUMED = "N is a lucky number."
ASSUMING = {
    "statement.md": printed("N", f"{RANGE}; $N$ is a lucky number.", "7 -> 14"),
    "brute.py": READ + "assert n != 2\nprint(2 * n)",
}
SEVERAL = {
    "statement.md": printed(
        "N",
        RANGE,
        "5 -> 1 4",
        output="Print two positive numbers with that sum, or `-1` if there is no such pair. "
        "If there are several answers, print any.",
    ),
    "brute.py": READ + "print(*([1, n - 1] if n > 1 else [-1]))",
}
OTHER_ANSWER = READ + "print(*([n - 1, 1] if n > 1 else [-1]))"


def test_the_statement_alone_leads_to_a_small_valid_counterexample():
    shutil.copytree(ROOT / "examples/best-pair", "problem")
    result = found("problem/sol.py")
    assert (result["verdict"], result["counterexample"]["assumes"]) == ("WA", [])
    assert sorted(result["counterexample"]["input"].split()) == ["-1", "-1", "0", "3"]


def test_the_statement_gives_the_samples_the_tolerance_and_the_limit_unless_settings_do():
    output = "The absolute error must be at most $10^{-2}$."
    text = printed("N", RANGE, "1 -> 0.333", legend="Time limit: 0.2 seconds.", output=output)
    write_all(".", {"statement.md": text, "sol.py": "print(0.33)", "loop.py": "while True: pass"})
    assert candycorn("test", "sol.py").status == 0
    assert candycorn("test", "sol.py", "--tolerance", "1e-6").status == 1
    assert "0.4 s" in candycorn("test", "loop.py").out


def test_under_an_assume_line_a_difference_is_no_wrong_answer():
    write_all(".", ASSUMING | {"sol.py": READ + "print(2 * n if n < 9 else 0)"})
    result = found("sol.py")
    assert (result["verdict"], result["counterexample"]["assumes"]) == ("DIFF", [ASSUMED])
    assert result["counterexample"]["input"] == "9\n"
    again = candycorn("diff", "sol.py", result["saved"])
    assert (again.status, ASSUMED in again.out, "Wrong answer" in again.out) == (1, True, False)
    assert candycorn("test", "sol.py", "--json").rows["sol.py"]["verdict"] == "DIFF"


def test_under_an_assume_line_a_failing_sample_is_a_wrong_answer():
    write_all(".", ASSUMING | {"sol.py": READ + "print(n)"})
    result = found("sol.py")
    assert (result["verdict"], result["counterexample"]["input"]) == ("WA", "7\n")


@pytest.mark.parametrize("command", ["suite out", "export out", "grade class"])
def test_under_an_assume_line_no_tests_are_generated(command):
    write_all(".", ASSUMING | {"class/a.py": READ + "print(2 * n)"})
    result = candycorn(*command.split())
    assert (result.status, ASSUMED in result.err, Path("out").exists()) == (2, True, False)


def test_grade_uses_the_own_tests_alone_and_does_not_shrink_under_an_assume_line():
    tests = {"tests/1.in": "77\n", "tests/1.ans": "154\n"}
    write_all(".", ASSUMING | tests | {"a.py": READ + "print(n)"})
    row = candycorn("grade", "a.py", "--json").rows["a.py"]
    assert (row["verdict"], len(row["tests"]), row["counterexample"]["input"]) == ("WA", 1, "77\n")


def test_a_draft_that_rejects_a_teachers_test_is_not_used():
    tests = {"tests/1.in": "5000\n", "tests/1.ans": "10000\n", "a.py": READ + "print(2 * n)"}
    write_all(".", tests | {"statement.md": printed("N", RANGE, "1 -> 2")})
    assert candycorn("grade", "a.py", "--json").rows["a.py"]["score"] == 100


@pytest.mark.parametrize(
    ("solution", "verdict"),
    [
        (OTHER_ANSWER, "DIFF"),
        (READ + "print(*([n - 1, 1] if 1 < n != 40 else [-1]))", "WA"),
        (OTHER_ANSWER + "\nassert n != 40", "RTE"),
    ],
)
def test_with_several_answers_only_a_crash_or_a_refusal_is_certain(solution, verdict):
    write_all(".", SEVERAL | {"sol.py": solution})
    seconds = 1 if verdict == "DIFF" else 300
    result = candycorn("stress", "sol.py", "--seconds", seconds, "--json")
    assert (result.status, result.json["verdict"]) == (1, verdict)


def test_grade_wants_a_checker_for_several_answers_and_the_template_makes_one():
    write_all(".", SEVERAL | {"class/a.py": OTHER_ANSWER, "class/b.py": "print(1, 1)"})
    assert candycorn("init").status == 0
    refused = candycorn("grade", "class")
    assert (refused.status, "--checker" in refused.err) == (2, True)
    rule = (
        "if output != answer and (len(output) != 2 or sum(map(int, output)) != int(given[0])):\n"
        '        reject("the sum is wrong")'
    )
    template = Path("checker.py.template").read_text()
    write(
        "checker.py",
        template.replace('raise NotImplementedError("fill in check() in checker.py")', rule),
    )
    rows = candycorn("grade", "class/a.py", "class/b.py", "--json").rows
    assert (rows["a.py"]["verdict"], rows["b.py"]["verdict"]) == ("AC", "WA")


def test_an_interactive_statement_needs_an_interactor():
    text = printed("N", RANGE, "1 -> 2", legend="This is an interactive task.")
    write_all(".", {"statement.md": text, "sol.py": "print(2)"})
    result = candycorn("test", "sol.py")
    assert (result.status, "--interactor" in result.err) == (2, True)


def test_a_package_with_no_generator_is_searched_from_its_statement():
    statement = r"\section*{Input} The only line contains an integer $n$ ($1 \le n \le 1000$)."
    files = {
        "problem.yaml": "name: Double\n",
        "problem_statement/problem.en.tex": statement,
        "submissions/accepted/a.py": READ + "print(2 * n)",
    }
    for group in "sample", "secret":
        files |= {f"data/{group}/1.in": "1\n", f"data/{group}/1.ans": "2\n"}
    write_all("double", files)
    result = found(write("sol.py", READ + "print(2 * n % 50)"), "-p", "double")
    assert (result["verdict"], result["counterexample"]["input"]) == ("WA", "25\n")


def test_init_takes_a_page_from_a_pipe_and_overwrites_nothing():
    page = (ROOT / "tests/statements/pages/codeforces-served.html").read_bytes()
    write("sums/sample/1.ans", "kept\n")
    assert candycorn("init", "sums", "--statement", "-", stdin=page).status == 0
    files = contents("sums")
    assert (files["sample/2.in"], files["sample/1.ans"]) == (b"3\n1 2 3\n", b"kept\n")
    assert "sample/1.in" not in files
    assert b"\ntime-limit = 1.5 " in files["candycorn.toml"]
    assert candycorn("learn", "sums/statement.html").out.encode() == files["input.spec"]


def test_init_writes_nothing_for_a_page_that_is_no_statement():
    result = candycorn("init", "sums", "--statement", "-", stdin="<html>Please log in.</html>")
    assert (result.status, os.path.exists("sums")) == (2, False)


def test_a_statement_that_gives_no_draft_is_named_as_the_reason_for_no_inputs():
    text = printed("N", RANGE, legend="It has no examples.")
    write_all(".", {"statement.md": text, "sol.py": "print(2)", "brute.py": "print(1)"})
    result = candycorn("stress", "sol.py")
    assert (result.status, "it has no samples" in result.err) == (2, True)
