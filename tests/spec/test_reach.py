"""Rules compose: the largest input of a spec is valid and at its bounds, or that is reported."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.errors import UnusableError
from harness.spec.generator import SpecGenerator
from harness.spec.model import SpecError
from harness.spec.validator import SpecValidator
from tests.support.command import candycorn, write
from tests.support.spec_rules import spec

ARRAY = "n\na[n]", "1 <= n <= 3000"
VALUES = *ARRAY, "1 <= a <= 10^9"
PAIRS = "n\nrepeat n:\n  l r", "1 <= n <= 3000"
TREE = "n\nrepeat n-1:\n  u v", "2 <= n <= 3000", "tree(n, u, v)"
GRAPH = (
    "n m\nrepeat m:\n  u v",
    "2 <= n <= 2000",
    "1 <= m <= 3000",
    "1 <= u, v <= n",
    "simple(u, v)",
)
POINTS = "n\nrepeat n:\n  x y", "3 <= n <= 300", "-10^9 <= x, y <= 10^9"
STRING = "n\ns", "1 <= n <= 3000", "len(s) = n"

REACHABLE = {
    "distinct and odd": (*VALUES, "distinct(a)", "a % 2 = 1"),
    "distinct primes": (*VALUES, "distinct(a)", "prime(a)"),
    "a permutation that moves little": (*ARRAY, "permutation(a)", "abs(a - index(a)) <= 2"),
    "distinct ends": (*PAIRS, "1 <= l < r <= 2n", "distinct(l)", "distinct(r)"),
    "a matching": (*PAIRS, "l < r", "permutation(l ++ r)"),
    "summaries": (*VALUES, "any(a % 2 = 1)", "min(a) < max(a)", "xor(a) != 0", "gcd(a) = 1"),
    "a common divisor": (*VALUES, "gcd(a) = 6", "distinct(a)"),
    "pairs of equal values": (*VALUES, "occurrences(a) in {0, 2}"),
    "a balanced walk": (*ARRAY, "a in {-1, 1}", "running(a) >= 0", "sum(a) = 0"),
    "degrees of a tree": (*ARRAY, "1 <= a <= n-1", "sum(a) = 2n-2"),
    "a shallow binary tree": (*TREE, "degree(u, v) <= 3", "depth(n, u, v) <= 20"),
    "bipartite and connected": (*GRAPH, "bipartite(u, v)", "connected(n, u, v)"),
    "a convex polygon": (*POINTS, "convex(x, y)"),
    "general position": (*POINTS, "no_three_collinear(x, y)"),
    "a palindrome": (*STRING, 'chars(s, "a-z")', "for j in 1..n: s[j] = s[n+1-j]"),
    "one line for each t": ("t\nrepeat t:\n  a b", "1 <= t <= 3000", "1 <= a, b <= 10^9"),
}
RULES = [
    *("distinct(a)", "a % 2 = 1", "a % 3 != 0", "prime(a)", "sorted(a)", "increasing(a)"),
    *("sum(a) = 3n", "sum(a) <= 10^6", "abs(a - prev(a)) <= 2", "a != index(a)", "a[1] = 1"),
    *("count(a = 1) <= 1", "xor(a) != 0", "gcd(a) = 1", "occurrences(a) <= 2", "any(a = 2)"),
    *("distinct(l)", "l < r", "distinct(l, r)", "(l, r) != (1, 2)", "prev(r) < l"),
    "distinct(l ++ r)",
]


def largest(text, seed=1):
    validator = SpecValidator("input.spec", text)
    chunks, shortfalls = SpecGenerator(validator).largest_input(seed)
    made = b"".join(chunks)
    assert validator.accepts(made)
    return validator.sizes_of(made), validator.bounds.size_bounds, shortfalls


@pytest.mark.parametrize("name", REACHABLE)
def test_the_largest_input_is_at_the_bounds(name):
    sizes, bounds, shortfalls = largest(spec(*REACHABLE[name]))
    assert (sizes, shortfalls) == (bounds, [])
    assert max(sizes.values()) in (300, 3000)


@settings(max_examples=30)
@given(
    st.lists(st.sampled_from(RULES), unique=True, max_size=4),
    st.sampled_from(["2n", "10^4", "10^9"]),
    st.integers(0, 99),
)
def test_any_rules_give_the_bound_or_a_refusal_or_a_reported_shortfall(rules, width, seed):
    layout = "n\na[n]\nrepeat n:\n  l r"
    text = spec(layout, "1 <= n <= 200", f"1 <= a, l, r <= {width}", *rules)
    try:
        sizes, bounds, shortfalls = largest(text, seed)
    except (SpecError, UnusableError) as refusal:
        assert rules, refusal
    else:
        assert (sizes["n"] >= 0.9 * bounds["n"]) == (not shortfalls)


def test_the_size_that_the_rules_leave_is_the_bound():
    sizes, bounds, _ = largest(spec(*ARRAY, "1 <= a <= 100", "distinct(a)", "prime(a)"))
    assert sizes == bounds == {"n": 25}


def test_gen_prints_as_many_inputs_of_any_problem_as_are_asked_for():
    write("input.spec", spec("a", "1 <= a <= 10^9"))
    assert len(candycorn("gen", "--count", 5, "--seed", 1).out.split()) == 5
