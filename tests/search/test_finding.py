"""`stress` finds the mistakes that blind inputs miss, and says how much it has compared."""

import shlex
from pathlib import Path

import pytest

from harness.execution.compile.programs import BuildOptions
from harness.inputs.requests import Request, Strategy
from harness.problems.loaders.programs import generator_of
from harness.problems.settings import NamedProgram
from harness.shrinking.state import Recipe
from tests.search.planted import ARRAY, MISTAKES, QUADRATIC_PAIRS, WORST_CASES, pair, spec
from tests.support.command import afresh, candycorn, notes_of, write, write_all
from tests.support.mazes import altered_c
from tests.support.programs import c
from tests.support.sweeps import mostly_long

_UNSHRUNK = "--shrink-seconds", 0, "--json"
_SLOW_PAST_A_THOUSAND = """n, a = int(input()), list(map(int, input().split()))
while n > 1000 and %s: pass
print(sum(a) + (%s))
"""


def stress(*options, solution=None):
    solution = solution or next(Path().glob("sol.*"))
    return candycorn("stress", solution, *_UNSHRUNK, *options).json


@pytest.mark.parametrize("name", ["an infinity of 2^31", "a threshold in the source", "a rare Yes"])
def test_a_wrong_answer_that_blind_inputs_miss_is_found(name):
    write_all(".", MISTAKES[name].files)
    assert stress("--seed", 1, "--seconds", 120)["verdict"] == "WA"


@pytest.mark.long
@pytest.mark.parametrize("name", MISTAKES)
def test_each_mistake_is_found_for_2_of_3_seeds_at_the_default_time(name):
    write_all(".", MISTAKES[name].files)
    print(verdicts := [stress("--seed", seed)["verdict"] for seed in afresh(range(1, 4))])
    assert verdicts.count(MISTAKES[name].verdict) >= 2


@pytest.mark.usefixtures("in_cpu_time")
def test_an_overflow_past_the_reference_is_reported_at_its_line_but_a_hash_is_not():
    program = """#include <stdio.h>
    int main(void) {
        int x, hash = 0, seen[10] = {0}; @ pairs = 0;
        for (scanf("%*d"); scanf("%d", &x) == 1; pairs += seen[x]++)
            hash = hash * 1000003 + x;
        fprintf(stderr, "%d", hash); printf("%lld", (long long)pairs);
    }"""
    too_slow = QUADRATIC_PAIRS.replace("print", "assert n < 300\nprint")
    files = {"input.spec": spec("n\na[n]", "1 <= n <= 70000", "1 <= a <= 9"), "brute.py": too_slow}
    write_all(".", files | {f"{kind}.c": program.replace("@", kind) for kind in ("int", "long")})
    assert stress("--seed", 1, "--seconds", 1.5, solution="long.c")["verdict"] == "AC"
    result = candycorn("stress", "int.c", "--seed", 1, "--seconds", 1.5, "--shrink-seconds", 0)
    assert result.status == 1
    assert "int.c:4: signed integer overflow" in result.out
    again = shlex.split(result.out.rpartition("Try again with: ")[2])
    assert "int.c:4: signed integer overflow" in candycorn(*again[1:]).out


def test_a_constant_in_the_source_is_tried_inside_a_string():
    write_all(".", pair("print(int(input()[2:]) @ 734519)", "<", "<=", "py"))
    write("input.spec", spec("s", 'matches(s, "ID[0-9]{9}")'))
    assert stress("--seed", 1, "--seconds", 60)["counterexample"]["input"] == "ID000734519\n"


@pytest.mark.usefixtures("in_cpu_time")
def test_accepted_says_how_large_the_compared_inputs_were():
    write_all(".", pair("print(@)", "0", "1 - 1", "py"))
    write("gen.py", "import sys\nprint(*range(1 + int(sys.argv[1]) % 7))")
    assert stress("--seconds", 0.4)["largest_compared"] == 7
    assert "has 7 tokens" in candycorn("stress", "sol.py", "--seconds", 0.4).out


def test_a_time_out_on_a_saved_large_input_does_not_hide_a_wrong_answer():
    write_all(".", {"input.spec": ARRAY, "brute.py": _SLOW_PAST_A_THOUSAND % (False, 0)})
    write("sol.py", _SLOW_PAST_A_THOUSAND % (True, "a[:3] == [2, 1, 2]"))
    write_all(".", {"1.in": "9999\n" + "1 " * 9999, "1.ans": "9999\n"})
    report = stress("--seed", 1, "--time-limit", 0.2, "--seconds", 120)
    assert (report["verdict"], "2 1 2" in report["counterexample"]["input"]) == ("WA", True)
    assert "also-fails" in report["note_codes"]
    assert len(list(Path("counterexamples").glob("*.in"))) == 2


@pytest.mark.parametrize("is_shared", [False, True])
@pytest.mark.usefixtures("in_cpu_time")
def test_a_time_out_says_whether_the_reference_shares_it(is_shared):
    write_all(".", {"input.spec": spec("n\na[n]", "1 <= n <= 2000", "1 <= a <= 9")})
    write("brute.py", _SLOW_PAST_A_THOUSAND % (is_shared, "0 * 0"))
    write("sol.py", _SLOW_PAST_A_THOUSAND % (True, 0))
    report = stress("--seed", 1, "--time-limit", 0.1, "--seconds", 1)
    assert report["verdict"] == "TLE"
    assert ("reference-times-out" in report["note_codes"]) == is_shared


def test_a_seed_repeats_a_failure_that_mutation_finds_whatever_the_jobs():
    _, text = c('int a, b, c; scanf("%d%d%d", &a, &b, &c); printf("%d", a + (@))')
    files = pair(text, "0", "c == a * b + 1", "c")
    write_all(".", files | {"input.spec": spec("a b c", "500 <= a, b <= 999", "1 <= c <= 10^6")})
    reports = [stress("--seed", 3, "--seconds", 120, "-j", jobs) for jobs in afresh([1, 3])]
    assert reports[0]["verdict"] == "WA"
    assert reports[0]["counterexample"] == reports[1]["counterexample"]


_GUESSER = """low, high = 1, %d
while high - low > 1:
    print("?", middle := (low + high) // 2, flush=True)
    low, high = (low, middle) if input() == "<" else (middle, high)
print("!", low, flush=True)
"""
_SECRET = """import random
secret = random.randint(1, 8)
while (words := input().split())[0] == "?":
    print("<" if secret < int(words[1]) else ">=", flush=True)
exit(words != ["!", str(secret)])
"""


def test_an_interactor_that_draws_its_own_secret_needs_no_generator():
    write_all(".", {"interactor.py": _SECRET, "sol.py": _GUESSER % 8, "right.py": _GUESSER % 9})
    report = stress("--seconds", 120, "-p", ".")
    assert (report["verdict"], "> ! 7" in report["counterexample"]["transcript"]) == ("WA", True)
    report = stress("--seconds", 0.5, "-p", ".", solution="right.py")
    assert (report["counterexample"], report["checked"] > 1) == (None, True)
    assert report["verdict"] == ("AC" if report["checked"] >= 30 else "INC")


def test_an_interactor_that_reads_its_input_still_needs_a_generator():
    reading = _SECRET.replace("random.randint(1, 8)", "int(open(__import__('sys').argv[1]).read())")
    write_all(".", {"interactor.py": reading, "sol.py": _GUESSER % 9})
    result = candycorn("stress", "sol.py", "-p", ".")
    assert (result.status, "no generator" in result.err) == (2, True)


@pytest.mark.usefixtures("in_cpu_time")
def test_a_generator_that_sometimes_loops_is_cut_off_and_named():
    loops = "import sys\nn = int(sys.argv[1])\nwhile n % 40 == 10: pass\nprint(n)"
    write_all(".", {"gen.py": loops, "brute.py": "print(input())", "sol.py": "print(int(input()))"})
    report = stress("--seed", 1, "--seconds", 1.5)
    assert report["verdict"] == "AC"
    assert "gen.py" in notes_of(report)["generator-cut-off"]


def test_a_generators_draws_are_mutated_towards_a_rare_answer():
    generator = "from random import *\nprint(*(randint(0, 10**9) for _ in range(3)))"
    _, text = c('int a, b, c; scanf("%d%d%d", &a, &b, &c); printf("%d", a > 1e6 && b > 1e6 && @)')
    write_all(".", pair(text, "a + b <= c", "a + b < c", "c") | {"gen.py": generator})
    assert stress("--seed", 1, "--seconds", 120)["verdict"] == "WA"


def test_gen_prints_a_valid_input_at_the_bounds():
    write_all(".", {"input.spec": spec("n k\na[n]", "1 <= n <= 5000", "1 <= k, a <= 10^9")})
    write("gen.py", "print('1 1\\n1')")
    text = candycorn("gen", "--largest").out
    assert text.startswith("5000 1000000000\n")
    assert candycorn("validate", "--strict", stdin=text).status == 0
    assert candycorn("gen", "--largest", "-p", "maze").out.startswith("1\n40 40\n")
    Path("input.spec").unlink()
    assert candycorn("gen", "--largest").status == 2


@pytest.mark.parametrize("name", mostly_long(WORST_CASES, "a hash table"))
def test_slowest_makes_a_worst_case_time_out_on_a_valid_input(name):
    write_all(".", dict(zip(["input.spec", "sol.cpp"], WORST_CASES[name], strict=True)))
    report = stress("--slowest", "--seed", 1, "--seconds", 120, "--time-limit", 0.5)
    assert (report["verdict"], report["counterexample"]["method"]) == ("TLE", None)
    assert candycorn("validate", "--strict", report["saved"]).status == 0


@pytest.mark.usefixtures("in_cpu_time")
def test_slowest_saves_the_costliest_input_of_a_solution_that_is_quick_enough():
    write("sol.py", "n = int(input())\nprint(sum(range(3 * 10**6 if n == 17 else 0)))")
    write("input.spec", spec("n", "1 <= n <= 20"))
    report = stress("--slowest", "--seed", 1, "--seconds", 1)
    assert Path(report["saved"]).read_text() == "17\n"
    assert 0 < report["slowest"]["cpu_seconds"] < report["slowest"]["time_limit"]
    assert report["largest_compared"] is None


def test_a_generator_that_prints_more_mazes_than_a_file_holds_fails_no_right_solution():
    write("gen.py", "print(150)\nprint('3 3\\n#S#\\nE.#\\n###\\n' * 150, end='')")
    solution = altered_c("if (mazes >= 100) abort();")
    options = "-pmaze", "--generator", "gen.py", "--seconds", 0.3
    for more in [], ["--slowest"]:
        report = stress(*options, *more, solution=solution)
        assert (report["counterexample"], report["checked"] > 0) == (None, True)


def test_mutation_never_gives_rand_its_highest_value():
    scaled = 'printf("%d %d\\n", (int)(rand() / (float)RAND_MAX * 9), rand())'
    generator = generator_of(NamedProgram(write("gen.c", c(scaled)[1])), BuildOptions())
    parent, request = generator.run(Recipe(1, drawn=True)), Request(Strategy.MUTATED, 1)
    firsts = {int(generator.mutate(parent, request).text.split()[0]) for _ in range(150)}
    assert len(firsts) > 2 and max(firsts) < 9


def test_a_reference_that_crashes_on_a_tiny_input_is_a_judge_error():
    write_all(".", pair("print(1 // sum(map(int, input().split())) @)", "", "+ 0", "py"))
    write("input.spec", spec("a b c d e f g h", "0 <= a, b, c, d, e, f, g, h <= 9"))
    assert stress("--seed", 1, "--seconds", 120)["verdict"] == "JE"
