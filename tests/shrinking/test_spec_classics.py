"""`stress` reaches the least size from only a spec and a brute force."""

import random
from pathlib import Path

import pytest

from tests.shrinking.spec_classics import ARRAY, PLANTED, QUADRATIC
from tests.support.command import (
    UNHURRIED,
    UNHURRIED_SHRINKING,
    afresh,
    candycorn,
    found,
    write,
    write_all,
)

BEST_SUM = PLANTED["a sum restarts at each negative"]


def size_reached(name, seed, *options):
    report = candycorn("stress", "sol.cpp", "--seed", seed, "--json", *options).json
    return report["counterexample"] and PLANTED[name].size(report["counterexample"]["input"])


@pytest.mark.parametrize("name", ["infinity is a legal value"])
def test_the_least_size_is_reached(name):
    write_all(".", PLANTED[name].files)
    assert size_reached(name, 1, "-p", ".", *UNHURRIED) == PLANTED[name].least


def test_an_overflowing_sum_is_shrunk_to_fewer_larger_values():
    write_all(
        ".", PLANTED["an overflow behind an average"].files | {"in": "5\n" + "450000000 " * 5}
    )
    report = candycorn("shrink", "sol.cpp", "in", "--json", *UNHURRIED_SHRINKING).json
    assert report["counterexample"]["input"].startswith("3\n")


@pytest.mark.long
@pytest.mark.parametrize("name", PLANTED)
def test_it_is_so_for_9_of_10_seeds_at_the_default_time(name):
    write_all(".", PLANTED[name].files)
    sizes = [size_reached(name, seed, "-p", ".") for seed in afresh(range(1, 11))]
    print(f"{name}: least {PLANTED[name].least}, found {sizes}")
    assert sizes.count(PLANTED[name].least) >= 9


@pytest.mark.long
def test_a_quadratic_solution_is_exposed_by_the_largest_input():
    write_all(".", QUADRATIC.files)
    budget = "--seconds", 20, "--shrink-seconds", 20  # After a time-out, both are used in full.
    report = found("sol.cpp", "-p", ".", "--seed", 1, "--time-limit", 0.3, *budget)
    assert report["verdict"] == "TLE"
    assert int(report["counterexample"]["input"].split()[0]) > 10_000


@pytest.mark.long
def test_it_is_exposed_for_9_of_10_seeds_at_the_default_time_and_limit():
    write_all(".", QUADRATIC.files)
    options = "-p", ".", "--shrink-seconds", 0, "--json"
    reports = [
        candycorn("stress", "sol.cpp", *options, "--seed", n).json for n in afresh(range(1, 11))
    ]
    print(verdicts := [each["verdict"] for each in reports])
    assert verdicts.count("TLE") >= 9


@pytest.mark.parametrize("is_brute_slow", [False, pytest.param(True, marks=pytest.mark.long)])
def test_100000_numbers_are_shrunk_with_no_generator(is_brute_slow):
    write_all(".", BEST_SUM.files)
    if is_brute_slow:
        write(
            "brute.cpp",
            BEST_SUM.files["brute.cpp"].replace("ll sum", "while (n > 500) rand(); ll sum"),
        )
    rng = random.Random(1)
    write("big.in", "100000\n" + " ".join(str(rng.randint(-(10**9), 10**9)) for _ in range(10**5)))
    report = candycorn(
        "shrink", "sol.cpp", "big.in", "-p", ".", "--json", *UNHURRIED_SHRINKING
    ).json
    assert len(report["counterexample"]["input"].split()) == BEST_SUM.least


@pytest.mark.long
def test_a_large_graph_that_cannot_be_cut_gives_way_to_a_small_path():
    rules = "2 <= n <= 10^5", "n-1 <= m <= 2*10^5", "1 <= u, v <= n", "connected(n, u, v)"
    write("input.spec", "\n  ".join(["n m\nrepeat m:\n  u v\nwhere", *rules]))
    farthest = """n, m = map(int, input().split())
near, distance, queue = [[] for _ in range(n + 1)], {1: 0}, [1]
for u, v in (map(int, input().split()) for _ in range(m)):
    near[u].append(v), near[v].append(u)
for u in queue:
    queue += (new := {v: distance[u] + 1 for v in near[u] if v not in distance})
    distance |= new
print(max(distance.values()) %s)"""
    write_all(".", {"brute.py": farthest % "", "sol.py": farthest % "% 9 + (n == 20000)"})
    write("big.in", "20000 19999\n" + "".join(f"1 {n + 1}\n" for n in range(1, 20000)))
    report = candycorn("shrink", "sol.py", "big.in", "-p", ".", "--json", *UNHURRIED_SHRINKING).json
    assert report["counterexample"]["input"].startswith("10 9\n")


def test_a_generator_that_fixes_n_gives_a_guess_and_a_spec_makes_it_certain():
    generator = "from random import *\nprint(40)\nprint(*(randint(-99, 99) for _ in range(40)))"
    write_all(".", BEST_SUM.files | {"gen.py": generator})
    Path("input.spec").rename("other.spec")
    parts = "--generator", "gen.py", "--reference", "brute.cpp", "--seed", 1
    example = found("sol.cpp", *parts)["counterexample"]
    assert (len(example["input"].split()), len(example["guess"]["input"].split())) == (41, 4)
    example = found("sol.cpp", *parts, "--spec", "other.spec")["counterexample"]
    assert (len(example["input"].split()), example["guess"]) == (4, None)


@pytest.mark.parametrize(
    ("part", "tokens"),
    [
        ({"input.spec": ARRAY}, 4),
        ({"validator.py": "assert int(input()) == len(input().split()) >= 5"}, 6),
        ({}, 31),
    ],
)
def test_a_student_gets_the_smallest_failing_test_shrunk_if_it_can_be_validated(part, tokens):
    tests = {}
    for name, n in ("1", 3000), ("2", 30):
        numbers = [5, -1, 5, -100, 0, -3] * (n // 6)
        tests |= {f"{name}.in": f"{n}\n{' '.join(map(str, numbers))}\n", f"{name}.ans": "9\n"}
    write_all("problem", tests | part | {"brute.cpp": BEST_SUM.files["brute.cpp"]})
    write("sol.cpp", BEST_SUM.files["sol.cpp"])
    row = candycorn("grade", "sol.cpp", "-p", "problem", "--json", *UNHURRIED_SHRINKING).rows[
        "sol.cpp"
    ]
    assert len(row["counterexample"]["input"].split()) == tokens
    assert row["counterexample"]["guess"] is None
