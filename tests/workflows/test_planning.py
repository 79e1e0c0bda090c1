"""A setter steers a suite with families and generators, and can make it again."""

from pathlib import Path

import pytest

from tests.support.command import candycorn, contents, write, write_all
from tests.support.programs import c
from tests.support.spec_rules import spec

pytestmark = pytest.mark.needs("gcc")

READS = (
    'int n, a; long s = 0; for (int i = scanf("%d", &n) - 1; i < n; i++) scanf("%d", &a), s += a;'
)
SUM = c(READS + 'printf("%ld\\n", s)')[1]
DEGREES = spec("n\nd[n]", "2 <= n <= 5000", "1 <= d <= n-1")
FAMILY = "\nfamily of_a_tree:\n  sum(d) = 2n-2\n"


def answers_by_size(folder="tests"):
    inputs = Path(folder).rglob("*.in")
    return [(int(p.read_text().split()[0]), p.with_suffix(".ans").read_text()) for p in inputs]


def test_a_family_is_in_the_suite_at_the_largest_size_and_makes_no_input_invalid():
    write_all(".", {"input.spec": DEGREES + FAMILY, "brute.c": SUM, "other.txt": "3\n2 2 2\n"})
    assert candycorn("suite", "tests", "--seconds", 0).status == 0
    own = answers_by_size("tests/of_a_tree")
    assert all(int(answer) == 2 * n - 2 for n, answer in own)
    assert min(own)[0] < 10 and max(own)[0] == 5000
    assert candycorn("validate", "other.txt").status == 0
    n, *degrees = map(int, candycorn("gen", "--family", "of_a_tree", "--largest").out.split())
    assert (n, sum(degrees)) == (5000, 9998)
    assert "Its families are of_a_tree" in candycorn("gen", "--family", "star").err


def test_a_rare_answer_reaches_the_largest_size():
    is_a_tree = c(READS + 'puts(s == 2 * n - 2 ? "YES" : "NO")')[1]
    write_all(".", {"input.spec": DEGREES, "brute.c": is_a_tree})
    assert "lopsided" not in candycorn("suite", "tests", "--seconds", 2).err
    assert max(n for n, answer in answers_by_size() if answer == "YES\n") > 2500


def test_large_tests_that_lack_an_answer_are_called_lopsided():
    write_all(".", {"input.spec": DEGREES, "brute.c": c(READS + 'puts(n < 5 ? "YES" : "NO")')[1]})
    said = candycorn("suite", "tests", "--seconds", 1).err
    assert "no large test has the answer YES" in said and "`family`" in said


def test_several_generators_and_the_spec_feed_one_suite():
    ones = "import random\nn = random.randint(2, 99)\nprint(n)\nprint(*[%s] * n)"
    files = {"low.py": ones % "1", "high.py": ones % "n - 1", "input.spec": DEGREES, "brute.c": SUM}
    write_all(".", files)
    generators = "--generator", "low.py", "--generator", "high.py", "--generator", "spec"
    assert candycorn("suite", "tests", *generators, "--seconds", 0).status == 0
    sums = {name: answers_by_size(f"tests/{name}") for name in ("low", "high", "spec")}
    assert {int(total) // n for n, total in sums["low"]} == {1}
    assert {int(total) - n * (n - 1) for n, total in sums["high"]} == {0}
    assert max(sums["spec"])[0] == 5000


def test_an_update_replaces_what_suite_wrote_and_keeps_the_setters_own_tests():
    write_all(".", {"input.spec": DEGREES.replace("5000", "50"), "brute.c": SUM})
    candycorn("suite", "tests", "--seconds", 0)
    own = {"mine/1.in": b"2\n1 1\n", "mine/1.ans": b"2\n"}
    own |= {"random/01.in": b"3\n1 1 2\n", "random/01.ans": b"4\n"}  # An edited test is one too.
    write_all("tests", own)
    write("input.spec", DEGREES.replace("5000", "20"))
    assert candycorn("suite", "tests", "--seconds", 0).status == 2
    result = candycorn("suite", "tests", "--seconds", 0, "--update")
    assert "Kept 2 tests of your own" in result.err
    assert own.items() <= contents("tests").items()
    assert max(answers_by_size())[0] == 20
