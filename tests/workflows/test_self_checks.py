"""`stress` proves a mistake with no reference, and accuses no right program."""

import json
import shlex

import pytest

from harness.statements.statement import Statement
from tests.support.command import candycorn, found, notes_of, started, write, write_all
from tests.support.programs import c
from tests.support.spec_rules import spec

pytestmark = pytest.mark.needs("gcc")

ARRAY = spec("n\na[n]", "1 <= n <= 8", "1 <= a <= 10^9")
CASES = spec("t\ncases t:\n  n\n  a[n]", "1 <= t <= 20", "1 <= n <= 9", "1 <= a <= 9")
READS = 'int n; scanf("%d", &n); for (int i = 0; i < n; i++) scanf("%d", &a[i]);\n'
LONG_SUM = 'long s = 0; for (int i = 0; i < n; i++) s += a[i]; printf("%ld\\n", s)'
RIGHT = c(READS + LONG_SUM, "int a[100];")[1]
MISTAKES = {
    "an index past the end": (c(READS + LONG_SUM, "int a[7];"), "RTE", "sanitizers", "a[i]"),
    "an overflow": (
        c(READS + LONG_SUM.replace("long", "int").replace("%ld", "%d"), "int a[100];"),
        *("RTE", "sanitizers", "s += a[i]"),
    ),
    "an unset variable": (
        c(READS + 'int m; for (; n--;) if (a[n] > m) m = a[n]; printf("%d", m)', "int a[100];"),
        *("WA", "builds", None),
    ),
}
STATEMENT = """# Title
Count something.
## Input
The only line contains an integer $n$ ($1 \\le n \\le 1000$).
## Output
%s
## Example
```input1
4
```
```output1
%s
```
"""


def searched(solution, seconds=0.6):
    return candycorn("stress", solution, "--seconds", seconds, "--seed", 1, "--json").json


@pytest.mark.parametrize("name", MISTAKES)
def test_undefined_behaviour_is_found_and_fails_again_until_it_is_fixed(name):
    program, verdict, check, code = MISTAKES[name]
    write_all(".", {"input.spec": ARRAY, "sol.c": program[1]})
    example = (report := found("sol.c", "--seed", 1))["counterexample"]
    assert (report["verdict"], example["self_check"]) == (verdict, check)
    assert (
        code in example["crash"]["code"] if code else example["other_output"] != example["output"]
    )
    again = candycorn("stress", "sol.c").out.rpartition("Try again with: ")[2]
    assert candycorn(*shlex.split(again)[1:]).status == candycorn("test", "sol.c").status == 1
    write("sol.c", RIGHT)
    assert candycorn(*shlex.split(again)[1:]).status == candycorn("test", "sol.c").status == 0


def test_a_read_past_the_end_is_found_beside_a_reference_that_it_agrees_with():
    peeks = c(READS + "volatile int next = a[n];" + LONG_SUM, "int a[8];")[1]
    write_all(".", {"input.spec": ARRAY, "sol.c": peeks, "brute.c": RIGHT})
    write_all(".", {"1.in": "8\n" + "1 " * 8, "1.ans": "8\n"})
    example = searched("sol.c")["counterexample"]
    assert "a[n]" in example["crash"]["code"] and example["input"].startswith("8\n")


@pytest.mark.parametrize(
    "body",
    [
        'int h = 0; for (; n--;) h = h * 131 + a[n]; printf("%d", h & 0)',
        'srand(time(0) + clock()); printf("%d", rand())',
        'int x = 1 << 31; printf("%d", n + !x)',
    ],
)
def test_a_hash_and_chance_and_harmless_behaviour_are_no_failure(body):
    write_all(".", {"input.spec": ARRAY, "sol.c": c(READS + body, "int a[100];")[1]})
    report = searched("sol.c")
    assert report["counterexample"] is None and report["self_checked"]["sanitizers"] > 0
    assert ("undefined-behaviour" in notes_of(report)) == ("<<" in body)


def test_under_an_assumed_sentence_the_verdict_is_diff():
    write_all(
        ".", {"input.spec": ARRAY + '\n  assume "Few."', "sol.c": MISTAKES["an overflow"][0][1]}
    )
    assert searched("sol.c")["verdict"] == "DIFF"


COUNTS_DISTINCT = """seen = set()
for case in range(1, int(input()) + 1):
    input()
    %s
    seen |= set(input().split())
    print(%s len(seen))
"""


@pytest.mark.parametrize("label", ["", "f'Case #{case}:',", "case,"])
def test_state_between_test_cases_is_found_in_any_language(label):
    write_all(".", {"input.spec": CASES, "right.py": COUNTS_DISTINCT % ("seen.clear()", label)})
    assert searched("right.py")["counterexample"] is None
    example = found(write("sol.py", COUNTS_DISTINCT % ("", label)), "--seed", 1)["counterexample"]
    assert example["self_check"] == "cases" and example["input"].startswith("2\n")


def test_outputs_may_depend_on_earlier_cases_where_several_answers_are_right():
    write_all(".", {"input.spec": CASES, "sol.py": COUNTS_DISTINCT % ("", "")})
    write("candycorn.toml", "several-answers = true")
    assert searched("sol.py")["counterexample"] is None


@pytest.mark.parametrize(
    ("asked", "sample", "program", "said"),
    [
        (
            'Print "YES" if it is even, and "NO" otherwise.',
            "YES",
            "'YES' if n < 7 else 'No'",
            "'No'",
        ),
        ("Print the number of ways.", "3", "7 - n", "'-1', where the statement asks for a count"),
        ("Print the sum modulo $10007$.", "4", "n + n // 99 * 9999", "a remainder modulo 10007"),
        ("Print a single integer.", "4", "n if n < 7 else ''", "It prints nothing"),
        ("Print $n$ integers.", "1 1 1 1", "*[1] * min(n, 6)", "6 values, where the statement"),
    ],
)
def test_an_output_that_the_statement_rules_out_is_wrong(asked, sample, program, said):
    write("statement.md", STATEMENT % (asked, sample))
    report = found(write("sol.py", f"n = int(input())\nprint({program})"), "--seed", 1)
    assert (report["verdict"], report["counterexample"]["self_check"]) == ("WA", "output")
    assert said in report["message"]


@pytest.mark.parametrize(
    ("asked", "sample"),
    [
        ("Print the name of the winner.", "Ann"),
        (
            'Print "NO" if there is no way. Otherwise print "YES", and on the next line the way.',
            "NO",
        ),
        ("Print the divisors that are odd, separated by spaces.", "1"),
        ('Print the cell, for example "a1".', "a1"),
    ],
)
def test_nothing_is_ruled_out_where_the_statement_leaves_room(asked, sample):
    form = Statement("statement.md", (STATEMENT % (asked, sample)).encode()).output_form
    assert not (form.is_one_value or form.is_a_count or form.counted_by)
    assert form.words is None or sample == "1"


def test_where_nothing_fails_five_varied_outputs_are_shown_to_check_by_hand():
    write_all(".", {"input.spec": ARRAY, "sol.c": RIGHT})
    report = searched("sol.c", 1)
    assert len({each["output"] for each in report["examples"]}) == 5
    assert all(
        int(e["output"]) == sum(map(int, e["input"].split()[1:])) for e in report["examples"]
    )
    said = candycorn("stress", "sol.c", "--seconds", 1).out
    assert "no answers were compared" in said and "Check these by hand" in said


def test_a_cause_outranks_a_hint_from_the_output():
    unset = c('int n; scanf("%d", &n); int m; printf("%d", n + (m < -9))')[1]
    overflows = c('int n; scanf("%d", &n);\nprintf("%ld", (long)(n * n))')[1]
    files = {"1.in": "99999", "1.ans": "9999800001", "unset.c": unset, "overflows.c": overflows}
    write_all(".", files)
    said = candycorn("test", "unset.c").out
    assert "is used uninitialized" in said and "a variable that is never set" in said
    [row] = candycorn("test", "overflows.c", "--json").rows.values()
    assert "n * n" in row["counterexample"]["crash"]["code"] and row["hint"] is None


def test_the_line_of_a_crash_in_python_is_named():
    write_all(".", {"input.spec": ARRAY, "sol.py": "input()\nprint(input().split()[1])\n"})
    crash = found("sol.py", "--seed", 1)["counterexample"]["crash"]
    assert (crash["line"], crash["cause"]) == (2, "IndexError")


@pytest.mark.needs("g++")
def test_workers_that_start_during_the_other_builds_do_not_wait_for_ever(tmp_path):
    body = "int main() { long a, b; std::cin >> a >> b; std::cout << a + b; }"
    write("sol.cpp", f"#include <iostream>\n{body} // In no cache: {tmp_path}\n")
    write("input.spec", "a b\nwhere\n  1 <= a, b <= 10^9\n")
    write("brute.py", "print(sum(map(int, input().split())))")
    with started("stress", "sol.cpp", "--jobs", 2, "--seconds", 2, "--json") as process:
        out, _ = process.communicate(timeout=120)
    assert json.loads(out)["verdict"] == "AC"
