from pathlib import Path

import pytest

from tests.support.command import candycorn, write, write_all
from tests.support.mazes import SAMPLE, SOLUTIONS, WRONG
from tests.support.programs import c


@pytest.mark.long
def test_each_survivor_of_a_weak_set_is_broken_by_the_family_that_is_named():
    write("tests/sample.in", SAMPLE)
    result = candycorn("audit", "tests", "--json", "--time-limit", 0.3)
    assert (result.status, len(result.rows)) == (1, len(WRONG))
    assert result.rows["wrong_answer/swapped_hands.py"]["test"] == "sample"
    assert result.rows["wrong_answer/sees_old_exit.cpp"]["family"] == "leftovers"
    lacks = " ".join(result.json["lacks"])
    assert all(gap in lacks for gap in ("40×40", "top to top", "path of 900", "walk of 1900"))

    for family in {row["family"] for row in result.rows.values() if not row["as_expected"]}:
        more = candycorn("gen", "--count", 100, "--seed", 1, "--family", family).out
        write(f"tests/{family}.in", more)
    result = candycorn("audit", "tests", "--time-limit", 0.3)
    assert result.status == 0
    assert f"{len(WRONG)} of {len(WRONG)} get the verdict" in result.out
    assert SOLUTIONS["cap_on_steps"].name in result.out


@pytest.mark.parametrize(
    "part",
    [
        {"input.spec": "a b\nwhere\n  0 <= a, b <= 2*10^9"},
        pytest.param(
            {"validator.py": "a, b = map(int, input().split())\nassert 0 <= min(a, b) <= 2e9"},
            marks=pytest.mark.long,
        ),
    ],
    ids=["a spec", "only tests and a validator"],
)
@pytest.mark.usefixtures("in_cpu_time")
def test_a_mutant_that_passes_every_test_is_reported_only_with_a_proof(part):
    solution = """#include <stdio.h>
int main() {
    long long a, b; /* a < b */
    if (scanf("%lld %lld", &a, &b) < 2) return 9;
    puts(a < b ? "less" : "not less");
}"""
    tests = {"1.in": "1 2\n", "1.ans": "less\n", "2.in": "5 3\n", "2.ans": "not less\n"}
    write_all("p", tests | part | {"submissions/accepted/sol.c": solution})
    result = candycorn("audit", "-p", "p", "--mutants", "--seconds", 2.5, "--json")
    proven = {(m["line"], m["before"], m["after"]): m for m in result.json["mutants"]}
    assert (result.status, (5, "<", "<=") in proven) == (1, True)
    assert not [key for key in proven if key[1] == "9"]
    a, b = proven[5, "<", "<="]["counterexample"]["input"].split()
    assert (a == b, Path(proven[5, "<", "<="]["saved"]).with_suffix(".ans").read_text()) == (
        True,
        "not less\n",
    )


def test_a_thin_margin_of_time_on_either_side_gets_a_warning():
    spin = "import time\nwhile time.process_time() < %s: pass\nprint(1)"
    files = {"accepted/near.py": 0.35, "accepted/far.py": 0, "time_limit_exceeded/near.py": 0.58}
    files |= {"time_limit_exceeded/far.py": 9}
    write_all("p/submissions", {name: spin % seconds for name, seconds in files.items()})
    write_all("p", {"1.in": "1", "1.ans": "1"})
    rows = candycorn("audit", "-p", "p", "--time-limit", 0.25, "--json").rows
    assert all(row["as_expected"] for row in rows.values())
    assert {name for name, row in rows.items() if row["warning"]} == {
        n for n in files if "near" in n
    }


def audited(programs):
    write_all("p/submissions", programs)
    write_all("p", {"1.in": "1", "1.ans": "1"})
    return candycorn("audit", "-p", "p", "--time-limit", 0.3, "--json").rows


def test_endless_printing_is_a_time_out_and_too_much_printing_is_not():
    endless, much = "time_limit_exceeded/endless.py", "time_limit_exceeded/much.py"
    rows = audited({endless: "while True: print('1' * 9999)", much: "print('1' * 10**7)"})
    assert (rows[endless]["verdict"], rows[endless]["as_expected"]) == ("TLE", True)
    assert (rows[much]["verdict"], rows[much]["as_expected"]) == ("OLE", False)


def test_a_second_try_at_building_gets_a_warning_and_hides_no_compile_error():
    cpp = "#include <iostream>\nint main() { std::cout << 1; }"
    rows = audited({"accepted/a.c": cpp, "compiler_error/a.c": cpp})
    assert [(row["verdict"], row["as_expected"]) for row in rows.values()] == [
        ("AC", True),
        ("CE", True),
    ]
    assert "does not build as modern C" in rows["accepted/a.c"]["warning"]


def test_a_wrong_answer_after_a_time_out_is_still_found():
    write_all("p", {"2.in": "2", "2.ans": "2"})
    name = "time_limit_exceeded/a.py"
    row = audited({name: "n = input()\nwhile n == '1': pass\nprint(0)"})[name]
    assert (row["verdict"], row["message"][:7]) == ("TLE", "WA on 2")


@pytest.mark.usefixtures("in_cpu_time")
def test_a_mutants_crash_on_a_large_input_is_saved_with_an_answer():
    solution = """#include <stdio.h>
#include <assert.h>
int a[100000];
int main() { int n; scanf("%d", &n); assert(sizeof a / sizeof *a / n); puts("1"); }"""
    _, small = c('int n; scanf("%d", &n); if (n > 5000) abort(); puts("1")')
    files = {
        "input.spec": "n\nwhere\n  1 <= n <= 10^5",
        "1.in": "1",
        "1.ans": "1",
        "brute.c": small,
    }
    write_all("p", files | {"submissions/accepted/sol.c": solution})
    proven = candycorn("audit", "-p", "p", "--mutants", "--seconds", 4, "--json").json["mutants"]
    [smaller] = [each for each in proven if each["before"] == "100000"][:1]
    assert Path(smaller["saved"]).with_suffix(".ans").read_text() == "1\n"
