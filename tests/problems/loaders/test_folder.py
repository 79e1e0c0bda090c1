"""Every command on a plain folder, and on a package."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.classes import write_zip
from tests.support.command import UNHURRIED_SHRINKING, candycorn, contents, found, write, write_all

SUM = "input()\nprint(sum(%s(int(word)) for word in input().split()))"
FOLDER = {
    "Gen.py": "import random, sys\nrandom.seed(sys.argv[1])\nn = random.randint(1, 30)\n"
    "print(n)\nprint(*(random.randint(-99, 99) for _ in range(n)))",
    "brute.c": '#include <stdio.h>\nint main() { int s = 0, a; scanf("%*d");'
    'while (scanf("%d", &a) == 1) s += a; printf("%d\\n", s); }',
    "validator.c": '#include <stdio.h>\nint main() { int n = 0, a, read = 0; scanf("%d", &n);'
    'while (scanf("%d", &a) == 1) read++; return n < 1 || read != n || !feof(stdin); }',
    "submissions/accepted/sum.py": SUM % "",
    "submissions/wrong_answer/absolute.py": SUM % "abs",
}
TESTS = {"1.in": "2\n1 2\n", "1.ans": "3\n", "2.in": "4\n50 60 -70 80\n", "2.ans": "120\n"}
WRONG = "p/submissions/wrong_answer/absolute.py"
NEAR = "import sys\ngot, answer = (float(open(sys.argv[n]).read()) for n in (%d, %d))\n%s"
CHECKERS = {
    "testlib": NEAR % (2, 3, "exit(abs(got - answer) > 0.6)"),
    "cms": NEAR % (3, 2, "print(1.0 if abs(got - answer) < 0.6 else 0.25)"),
}


@pytest.fixture(autouse=True)
def _folder():
    write_all("p", FOLDER | TESTS)


def verdicts(*arguments):
    result = candycorn("grade", "p/submissions", *arguments, "--json")
    assert result.out, result.err
    return {Path(name).stem: row["verdict"] for name, row in result.rows.items()}


def test_stress_diff_and_shrink_find_the_parts_and_say_so():
    assert found(WRONG, "-p", "p")["counterexample"]["input"] == "1\n-1\n"
    result = candycorn("diff", WRONG, "p/2.in", "-p", "p")
    assert (result.status, result.err) == (
        1,
        "Problem: p, with the reference brute.c, the validator validator.c.\n",
    )
    report = candycorn("shrink", WRONG, "p/2.in", "-p", "p", "--json", *UNHURRIED_SHRINKING).json
    assert report["counterexample"]["input"] == "1\n-1\n"


def test_gen_solve_and_validate():
    text = candycorn("gen", "-p", "p", "--seed", 3).out
    assert text == subprocess.check_output([sys.executable, "p/Gen.py", "3"], text=True)
    assert int(candycorn("solve", "-p", "p", stdin=text).out) == sum(map(int, text.split()[1:]))
    assert candycorn("validate", "-p", "p", "p").out == "p/1.in: valid\np/2.in: valid\n"
    assert candycorn("validate", "-p", "p", stdin="3\n1\n").status == 1


def test_a_suite_is_distinct_valid_and_answered_and_is_used_where_there_are_no_tests():
    assert candycorn("suite", "out", "-p", "p", "--seconds", 0).status == 0
    inputs = [data for name, data in contents("out").items() if name.endswith(".in")]
    assert len(set(inputs)) == len(inputs) >= 20
    assert candycorn("validate", "--strict", "-p", "p", "out").status == 0
    for name in TESTS:
        Path("p", name).unlink()
    expected = {"sum": "AC", "absolute": "WA"}
    assert verdicts("-p", "out") == verdicts("-p", "p", "--shrink-seconds", 0) == expected


def test_grade_shrinks_with_the_folders_reference_unless_that_is_wrong():
    def counterexample():
        [row] = candycorn("grade", WRONG, "-p", "p", "--json", *UNHURRIED_SHRINKING).rows.values()
        return row["counterexample"]["input"]

    assert counterexample() == "1\n-1\n"
    write("p/brute.c", FOLDER["brute.c"].replace("s = 0", "s = 1"))
    assert counterexample() == TESTS["2.in"]


def test_audit_checks_each_program_against_its_folder():
    assert candycorn("audit", "-p", write_zip("p.zip", FOLDER | TESTS)).status == 0
    write("p/submissions/accepted/first.py", "input(); print(input().split()[0])")
    rows = candycorn("audit", "-p", "p", "--jobs", 2, "--json").rows
    assert [name for name in rows if not rows[name]["as_expected"]] == ["accepted/first.py"]
    write("p/submissions/correct/a.py", "pass")
    assert "correct is none of accepted" in candycorn("audit", "-p", "p").err


@pytest.mark.parametrize("version", ["2025-09", pytest.param("legacy", marks=pytest.mark.long)])
@pytest.mark.parametrize("checking", ["--tolerance", *CHECKERS])
def test_an_exported_package_gives_the_same_verdicts_and_serves_stress(checking, version):
    write("p/submissions/accepted/near.py", SUM.replace("sum(", "0.5 + sum(") % "")
    options = (
        ["--tolerance", 0.6]
        if checking == "--tolerance"
        else ["--checker", write("near.py", CHECKERS[checking])]
    )
    assert candycorn("export", "out", "-p", "p", "--format", version, *options).status == 0
    expected = {"sum": "AC", "near": "AC", "absolute": "WA"}
    assert verdicts("-p", "out", "--shrink-seconds", 0) == expected
    assert candycorn("validate", "-p", "out", "p").status == 0
    assert candycorn("validate", "-p", "out", stdin="3\n1\n").status == 1
    if checking == "--tolerance":
        example = found(WRONG, "-p", "out", "--generator", "p/Gen.py")["counterexample"]
        assert example["input"] == "1\n-1\n"


def test_the_solution_is_no_candidate_and_a_source_wins_over_its_binary():
    shutil.copy("/bin/true", "p/brute")
    shutil.copy(WRONG, "p/naive.py")
    assert found("p/naive.py", "-p", "p", "--shrink-seconds", 0)["verdict"] == "WA"
    result = candycorn("stress", WRONG, "-p", "p")
    assert (result.status, "brute.c and naive.py could each be" in result.err) == (2, True)
    assert verdicts("-p", "p") == {"sum": "AC", "absolute": "WA"}
    assert "is the solution itself" in candycorn("diff", WRONG, "p/1.in", "--reference", WRONG).err


@pytest.mark.parametrize("loop", ["import os\nwhile True: os.system('./gen > in')", "print('OK')"])
def test_a_check_file_that_is_a_stress_loop_is_passed_over_and_listed(loop):
    write("p/check.py", loop)
    result = candycorn("diff", WRONG, "p/2.in", "-p", "p")
    assert (result.status, "Passed over check.py" in result.err) == (1, True)


def test_a_checker_that_is_found_by_name_may_be_slow_and_may_not_only_print_its_verdict():
    near = write("near.py", SUM.replace("sum(", "0.5 + sum(") % "")
    slow = "import sys, time\nif len({open(f).read() for f in sys.argv[2:4]}) == 1:\n"
    write("p/checker.py", f"{slow}  while time.process_time() < 2.2: pass\n{CHECKERS['testlib']}")
    assert candycorn("diff", near, "p/2.in", "-p", "p").status == 0
    reads = "import sys\ngot, answer = (open(name).read() for name in sys.argv[2:4])\n"
    write("p/checker.py", reads + "print('AC' if got == answer else 'WA')")
    result = candycorn("diff", near, "p/2.in", "-p", "p")
    assert (result.status, "must exit with 1" in result.err) == (2, True)
