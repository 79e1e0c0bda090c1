"""`stress` does not say Accepted of a program that a judge would fail."""

from pathlib import Path

import pytest

from harness.cli import INCONCLUSIVE
from tests.support.command import candycorn, found, notes_of, write, write_all
from tests.support.problems import CAPPED, SAMPLE, SPEC, SUM, TO_STRESS
from tests.support.programs import c

UP_TO = "n\nwhere\n  1 <= n <= %s\n"
ECHO = 'int n; scanf("%%d", &n); %s; printf("%%d\\n", n)'


def test_a_sample_runs_first_and_is_shrunk():
    spec = "a b c\nwhere\n  0 <= a, b, c <= 10^6"
    brute = "a, b, c = map(int, input().split()); print(c == 777123)"
    write_all(".", {"input.spec": spec, "brute.py": brute, "sol.py": "print(False)"})
    write_all("sample", {"1.in": "840 84 777123", "1.ans": "True"})
    assert found("sol.py")["counterexample"]["input"] == "0 0 777123\n"


def test_a_saved_counterexample_runs_first():
    write_all(".", TO_STRESS | {"sol.py": CAPPED})
    saved = Path(found("sol.py")["saved"]).stem
    report = found("sol.py", "--generator", write("small.py", "print(1, 1)"))
    assert (report["verdict"], saved in notes_of(report)["fails-a-test"]) == ("WA", True)


def test_a_reference_that_fails_a_sample_is_a_judge_error():
    write_all(".", {"input.spec": SPEC, "brute.py": CAPPED, "sol.py": SUM})
    write_all("test", {"sample-1.in": "7 7", "sample-1.out": "14"})
    report = found("sol.py")
    assert report["verdict"] == "JE"
    assert "brute.py fails the sample test/sample-1" in report["message"]


def test_a_sample_that_is_beyond_the_brute_force_is_not_held_against_it():
    write_all(".", {"input.spec": SPEC, "brute.py": f"{SUM[:-1]} % 1000)", "sol.py": SUM})
    write_all(".", {"1.in": "999 999", "1.ans": "1998"})
    assert candycorn("stress", "sol.py", "--seconds", 0).status == INCONCLUSIVE


def test_a_program_that_fails_once_in_a_hundred_runs_is_flaky():
    rare = "unsigned r; getrandom(&r, sizeof r, 0); n += r % 100 == 0"
    write(*c(ECHO % rare, "#include <sys/random.h>"))
    write_all(".", {"input.spec": UP_TO % "10^9", "brute.c": c(ECHO % "")[1]})
    report = found("sol.c", "--shrink-seconds", 0)
    assert (report["verdict"], report["checked"] < 2500) == ("WA", True)


@pytest.mark.usefixtures("in_cpu_time")
def test_a_failure_that_only_the_screen_shows_gives_no_verdict():
    is_served = "for (struct link_map *each = _r_debug.r_map; each; each = each->l_next) "
    is_served += 'n += !!strstr(each->l_name, "server")'
    write("sol.c", "#include <link.h>\n" + c(ECHO % is_served)[1])
    write_all(".", {"input.spec": UP_TO % 8, "brute.c": c(ECHO % "")[1]})
    report = candycorn("stress", "sol.c", "--seconds", 2, "--json").json
    assert (report["verdict"], report["distinct"]) == ("AC", 8)
    assert "false-alarm" in report["note_codes"]


def test_an_array_that_is_not_initialised_is_not_zero_in_the_screen():
    write(*c('volatile int a[3000]; int n; scanf("%d", &n); puts(a[n - 1] ? "set" : "zero")'))
    write_all(".", {"input.spec": UP_TO % 3000, "brute.py": "print('zero')"})
    assert found("sol.c", "--shrink-seconds", 0)["verdict"] == "WA"


FINALISER = """n = int(input())
class Late:
    def __del__(self):
        if n == 37: print("bye")
late = Late(); late.itself = late
print(n)"""


@pytest.mark.parametrize(
    ("name", "text", "verdict"),
    [(*c(ECHO % "if (n == 37) usleep(1200000)"), "TLE"), ("sol.py", FINALISER, "WA")],
)
def test_the_screen_forgives_neither_a_sleep_nor_a_finaliser(name, text, verdict):
    write_all(".", {"input.spec": UP_TO % 60, "brute.c": c(ECHO % "")[1], name: text})
    report = found(name, "--time-limit", 0.15, "--shrink-seconds", 0)
    assert (report["verdict"], report["counterexample"]["input"]) == (verdict, "37\n")


@pytest.mark.parametrize("letters", ["ab", "01", "LR"])
def test_the_order_of_a_set_is_varied_and_the_saved_failure_repeats(letters):
    write("input.spec", f's\nwhere\n  chars(s, "{letters}")\n  1 <= len(s) <= 10')
    write("brute.py", "print(*sorted(set(input())))")
    write("sol.py", "print(*set(input()))")
    report = found("sol.py", "--seed", 1)
    assert (report["verdict"], report["counterexample"]["flaky"]) == ("WA", False)
    assert candycorn("diff", "sol.py", report["saved"]).status == 1
    assert candycorn("test", "sol.py").status == 1


def test_the_reference_gets_the_time_limit_at_the_bounds():
    slow = "import time\nn = int(input())\nwhile n == 10**9 and time.process_time() < 1.3: pass\n"
    write_all(".", {"input.spec": UP_TO % "10^9", "brute.py": slow + "print(n)"})
    write("sol.py", "print(int(input()) % 10**9)")
    options = "--seconds", 3, "--seed", 3  # This seed first meets 10^9 as a small input.
    report = candycorn("stress", "sol.py", *options, "--shrink-seconds", 0, "--json").json
    assert (report["verdict"], report["counterexample"]["input"]) == ("WA", "1000000000\n")


@pytest.mark.parametrize("crash", ["1 / 0", "import sys\nprint(1 // (int(sys.argv[1]) < 9), 1)"])
def test_a_generator_that_crashes_makes_an_audit_of_mutants_a_judge_error(crash):
    right = "a, b = map(int, input().split())\nprint(a + b if a < 100 else 0)"
    write_all(".", SAMPLE | {"gen.py": crash, "submissions/accepted/a.py": right})
    result = candycorn("audit", "--mutants", "--seconds", 8)
    assert (result.status, "gen.py failed" in result.err) == (3, True)
