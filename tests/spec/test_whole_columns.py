"""Positions, empty lines, test cases, and the rules that take all the rows at once."""

import pytest

from harness.spec.model import SpecError
from harness.spec.validator import SpecValidator
from tests.support.command import candycorn, found, write, write_all

ARRAY = "n\na[n]\nwhere\n 1 <= n <= 8\n -9 <= a <= 9\n"
PAIRS = "n\nrepeat n:\n u v\nwhere\n 3 <= n <= 5\n 1 <= u, v <= 2n\n"
TREE = "n\nrepeat n-1:\n u v\nwhere\n 2 <= n <= 8\n tree(n, u, v)\n"
QUERIES = "q\nrepeat q:\n t x\nwhere\n 1 <= q <= 2*10^5\n t in {1, 2}\n 1 <= x <= 10^9\n"
GRID = 'n\nrepeat n as i:\n s\nwhere\n 1 <= n <= 3\n chars(s, "01")\n len(s) = n\n'
MATRIX = "n\nrepeat n:\n a[n]\nwhere\n 1 <= n <= 8\n 0 <= a <= 9\n"
TRIANGLE = "n\nrepeat n-1 as i:\n a[n-i]\nwhere\n 2 <= n <= 16\n 1 <= a <= 10^9\n"

# A spec, a valid input and an invalid one.
RULES = {
    "a triangle": (TRIANGLE, "3|1 2|3", "3|1 2|3 4"),
    "a position": (ARRAY.replace("a[n]", "a[n] as i") + "a <= 2i", "2|2 4", "2|3 4"),
    "an outer position": (TRIANGLE + "a != i", "3|2 2|1", "3|2 2|2"),
    "for": (GRID + 'for j in 1..n: if i + j > n + 1: s[j] = "0"', "2|11|10", "2|11|11"),
    "for, over an array": (ARRAY + "for j in 2..n: a[j] != a[1]", "3|1 2 2", "3|1 2 1"),
    "any": (ARRAY + "any(a % 2 = 1)", "2|2 3", "2|2 4"),
    "min and max": (ARRAY + "min(a) < max(a)", "2|2 3", "2|2 2"),
    "xor": (ARRAY + "xor(a) != 0", "2|1 2", "3|1 2 3"),
    "gcd": (ARRAY + "gcd(a) = 1", "3|6 8 9", "2|6 8"),
    "distinct together": (PAIRS + "distinct(u ++ v)", "3|1 2|3 4|5 6", "3|1 2|3 4|5 1"),
    "a permutation together": (
        "n\nl[n]\nr[n]\nwhere\n 1 <= n <= 50\n permutation(l ++ r)",
        "2|1 4|3 2",
        "2|1 4|3 5",
    ),
    "occurrences": (ARRAY + "occurrences(a) in {0, 2}", "4|1 2 2 1", "3|1 2 2"),
    "a running sum": (ARRAY + "running(a) >= 0", "3|2 -1 -1", "3|1 -2 5"),
    "a queue": (
        QUERIES + "running(t = 1) >= running(t = 2)\nany(t = 2)",
        "2|1 5|2 5",
        "2|2 5|1 5",
    ),
    "degree": (TREE + "degree(u, v) <= 2", "4|1 2|3 2|3 4", "4|1 2|3 2|4 2"),
    "depth": (TREE + "depth(n, u, v) <= 2", "4|1 2|2 3|2 4", "4|1 2|2 3|3 4"),
    "bipartite": (PAIRS + "bipartite(u, v)", "3|1 2|2 3|3 4", "3|1 2|2 3|3 1"),
    "a symmetric matrix": (MATRIX + "symmetric(a)", "2|1 2|2 3", "2|1 2|3 1"),
    "a symmetric grid": (GRID + "symmetric(s)", "2|01|10", "2|01|00"),
    "convex": (PAIRS + "convex(u, v)", "3|1 1|3 1|2 2", "5|3 1|5 5|1 3|6 2|2 6"),
    "collinear": (PAIRS + "no_three_collinear(u, v)", "3|1 1|2 2|3 4", "3|1 1|2 2|4 4"),
    "cases": ('t\ncases t:\n ""\n n\nwhere\n 1 <= t, n <= 9', "2||1||2", "2||1"),
}


def accepts(spec, text):
    return SpecValidator("spec", spec).accepts(text.replace("|", "\n").encode())


@pytest.mark.parametrize("name", RULES)
def test_a_rule_tells_a_valid_input_from_an_invalid_one(name):
    spec, valid, invalid = RULES[name]
    assert (accepts(spec, valid), accepts(spec, invalid)) == (True, False)


@pytest.mark.parametrize("name", RULES)
def test_a_counterexample_is_shrunk_and_meets_the_rule(name):
    spec, valid, _ = RULES[name]
    size = len(valid.replace("|", " ").split())
    count = "import sys; print(min(len(sys.stdin.read().split()), %d))"
    write_all(".", {"input.spec": spec, "brute.py": count % 10**9})
    shrunk = found(write("a.py", count % (size - 1)), "--seed", 1)["counterexample"]["input"]
    assert accepts(spec, shrunk) and len(shrunk.split()) <= size + 4


def test_an_empty_line_is_written():
    write("input.spec", RULES["cases"][0])
    lines = candycorn("gen").out.splitlines()
    assert lines[1::2] == [""] * int(lines[0])


@pytest.mark.parametrize(
    "rule", ["xor(n) = 1", "running(a, a) > 0", "symmetric(a)", "a ++ a = 1", "distinct(a ++ n)"]
)
def test_a_misused_function_is_refused_with_its_line(rule):
    with pytest.raises(SpecError) as raised:
        accepts(ARRAY + rule, "1|1")
    assert raised.value.line == 6


def test_the_new_words_may_still_be_names():
    spec = "cases as\ndepth[cases] for\nwhere\n 1 <= cases, as, depth, for <= 9"
    assert accepts(spec, "2 1|3 4 5")
