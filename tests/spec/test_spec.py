import subprocess
import sys
from itertools import islice
from random import Random

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.inputs.parts import InvalidInputError
from harness.inputs.requests import Strategy
from harness.judging.test_cases import TestCase
from harness.spec import passes
from harness.spec.coverage import unreached
from harness.spec.edits import is_valid
from harness.spec.generator import SpecGenerator
from harness.spec.learning import learnt_spec
from harness.spec.validator import SpecValidator
from harness.spec.writing import as_text
from tests.shrinking.spec_classics import ARRAY, CASES, GRAPH, GRID, PARENTS, QUERIES, STRING, TREE
from tests.support.command import candycorn, contents, write, write_all
from tests.support.spec_rules import inputs_of


def spec(layout, *rules):
    return "\n".join([layout, "where", *(f"  {rule}" for rule in rules)])


SPECS = {
    "cases": CASES,
    "graph": GRAPH,
    "queries": QUERIES,
    "parents": PARENTS,
    "tree": TREE,
    "string": STRING,
    "grid": GRID,
    "until": spec('repeat until "0 0":\n  n m\n  a[n*m]', "1 ≤ n, m ≤ 1e2", "abs(a) <= 200_000"),
    "until a line that a row could be": spec(
        'repeat until "0 0":\n  n m\n  a[n]', "0 <= n <= 9, 0 <= m <= 5", "1 <= a <= 5"
    ),
    "a total of 0": spec("n\na[n]", "1 <= n <= 99", "abs(a) <= 9", "sum(a) = 0"),
    "ordered pairs": spec(
        "n m\nrepeat m:\n  u v",
        *("2 <= n <= 60", "0 <= m <= n*(n-1)/2", "1 <= u < v <= n", "distinct(u, v)"),
    ),
    "to the end": spec(
        "repeat until end:\n  k x[k]", "0 <= k <= 9", "1 <= x <= 50", "increasing(x)"
    ),
    "reals": spec(
        "n\nrepeat n:\n  x y", "real(x, 6)", "real(y, 1)", "2 <= n <= 99", "0 < x <= y < 7.5"
    ),
    "dag": spec(
        "n m\nrepeat m:\n  u v", "1 <= n <= 99", "0 <= m <= 200", "1 ≤ u, v ≤ n", "acyclic(u, v)"
    ),
    "points": spec(
        "n\nx[n]\ny[n]", "2 <= n <= 50", "n % 2 = 0", "0 <= x, y <= 9", "x ≠ y", "distinct(x, y)"
    ),
    "totals": spec(
        "t\nrepeat t:\n  n m\n  a[n]\n  s",
        *("1 <= t <= 100", "1 <= n <= m <= 1000", "1 <= a", "sum(a) = m", "sum(n*m) <= 10^6"),
        *('chars(s, "01")', "sum(len(s)) <= 10^4"),
    ),
    "a bound by a total": spec(
        "n q\na[n]\nrepeat q:\n  k", "1 <= n, q <= 50", "1 <= a <= 1000", "1 <= k <= sum(a)"
    ),
    "commands": spec(
        'q\nrepeat q:\n  either:\n    "ADD" k p[k]\n    "ASK" k\n    "POP"',
        *("1 <= q <= 100", "1 <= k <= 8", "permutation(p)"),
    ),
}


def generated(name, seed, strategy=Strategy.VARIED):
    validator = SpecValidator(name, SPECS[name])
    return validator, list(islice(inputs_of(validator, strategy, seed), 12))


@pytest.mark.parametrize("name", SPECS)
@pytest.mark.parametrize(
    "strategy", [each for each in Strategy if not each.is_large and each is not Strategy.COSTLY]
)
@settings(max_examples=2)
@given(seed=st.integers(0, 10**6))
def test_generated_and_shrunk_inputs_are_valid(name, strategy, seed):
    validator, texts = generated(name, seed, strategy)
    assert texts
    for text in texts:
        values, exact = validator.parsed(text, "generated", strict=True)
        assert as_text(values) == exact == text
    values = validator.parsed(min(texts[-2:], key=len), "generated")[0]
    for step in passes.PASSES:
        for candidate in islice(
            step(validator.bounds, values), 3 if len(min(texts[-2:], key=len)) > 2000 else 25
        ):
            if (smaller := candidate()) and is_valid(smaller):
                assert validator.parsed(as_text(smaller), "shrunk", strict=True)[0] == smaller


@pytest.mark.parametrize("name", SPECS)
def test_a_grown_input_is_valid(name, monkeypatch):
    monkeypatch.setattr("harness.spec.generator._GROWN_SIZES", [300])
    validator, texts = generated(name, 1, Strategy.GROWN)
    assert [validator.parsed(text, "grown", strict=True)[1] for text in texts] == texts


@pytest.mark.parametrize("name", SPECS)
def test_a_learnt_spec_accepts_its_examples(name):
    texts = [text for seed in (1, 2, 3) for text in generated(name, seed, Strategy.SMALL)[1]]
    if name in ("commands", "until"):  # No array in an either is learnt, nor a product as a count.
        assert learnt_spec(texts) is None
        return
    learnt = SpecValidator("learnt", learnt_spec(texts))
    assert [learnt.parsed(text, "example")[1] for text in texts] == texts


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("cases", ["repeat t:", "a[n]", "x <= n"]),
        ("graph", ["repeat m:", "connected(n, x, y)", "simple(x, y)"]),
        ("tree", ["repeat n-1:", "tree(n, x, y)"]),
        ("parents", ["a[n-1]", "a <= index(a)"]),
        ("queries", ["either:", '"2"']),
    ],
)
def test_learn_finds_the_layout_and_the_rules(name, lines):
    texts = [text for seed in (1, 2, 3) for text in generated(name, seed, Strategy.SMALL)[1]]
    write_all("samples", {f"{n}.in": text.replace(b"\n", b"\r\n") for n, text in enumerate(texts)})
    draft = candycorn("learn", "samples").out
    assert [line for line in [*lines, "from samples"] if line not in draft] == []


def test_learn_says_when_no_layout_fits():
    result = candycorn(
        "learn", write("1.in", "5 5\n1 2 3\n"), write("2.in", "1\n2 2\n2\n2 5 5 5\n" * 9)
    )
    assert (result.status, "No layout fits" in result.err) == (1, True)


def test_learn_names_an_empty_input_and_does_not_count_it():
    result = candycorn("learn", write("1.in", "5\n"), write("2.in", "\n"))
    assert "Passed over 2.in, which is empty." in result.err
    assert "A draft from 1 input:" in result.err
    alone = candycorn("learn", "2.in")
    assert (alone.status, "every input is empty" in alone.err) == (2, True)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (
            "cases",
            "1\n2 3\n1 2\n",
            "2:3: k is 3 and n is 2, which breaks 1 <= k <= n <= 10^5 (cases:7)",
        ),
        ("cases", "1\n999999999 1\n1\n", "2:1: n is 999999999"),
        ("cases", "1\n2 1\n1  02\n", "3:4: a must be an integer"),
        ("cases", "2\n1 1\n1\n", "4:1: the input ends where n should come"),
        ("cases", "1\n2 1\n7\n", "3:2: the line ends where 1 more of a should come"),
        ("cases", "1\n1 1\n7\n\n8\n", "5:1: the input should have ended"),
        ("graph", "3 3\n1 2 1\n2 3 1\n2 1 1\n", "4:1: 1 2 occurs twice, which breaks simple(u, v)"),
        ("graph", "4 3\n1 2 1\n2 3 1\n3 1 1\n", "4:1: the graph has 2 components"),
        ("tree", "4\n1 2\n2 1\n3 4\n", "3:1: this edge closes a cycle"),
        ("dag", "2 2\n1 2\n2 1\n", "3:1: the graph has a cycle"),
        ("parents", "3\n1 3\n", "2:3: p is 3 and index(p) is 2"),
        ("queries", "2 1\nab\n3 1 2\n", "3:1: a line with '1' or '2' should come here"),
        ("queries", "2 9\nab\n" + "2 1 2\n" * 8 + "2 2 1\n", "11:5: l is 2 and r is 1"),
        (
            "queries",
            "2 9\nab\n" + "1 1 a\n" * 8 + "1 2 A\n",
            "11:5: c must be made of the characters",
        ),
        ("reals", "2\n1 1\n0.1234567 1\n", "3:1: x must be a decimal with at most 6 digits"),
        ("totals", "1\n2 4\n1 2\n0\n", "3:3: sum(a) is 3 and m is 4"),
        ("to the end", "2 5 5\n", "1:5: 5 follows 5"),
        ("until", "1 1\n5\n", "3:1: '0' should come here"),
        ("commands", "1\nADD 2 1 3\n", "2:9: 3 is not from 1 to 2"),
    ],
)
def test_an_invalid_input_gets_its_line_column_and_rule(name, text, message):
    with pytest.raises(InvalidInputError) as error:
        SpecValidator(name, SPECS[name]).parsed(text.encode(), "1.in")
    assert str(error.value).startswith(f"1.in:{message}")


def test_files_as_people_save_them_are_valid_unless_strict():
    write("Input.SPEC", "\ufeff" + CASES.replace("  ", "\t").replace("\n", "\r\n\r\n"))
    write("1.in", "\ufeff1\r\n\r\n2  1 \r\n5 -5")
    assert candycorn("validate", "-p", ".", "1.in").status == 0
    assert candycorn("validate", "-p", ".", "1.in", "--strict").out.startswith(
        "1.in:1:1: in the exact"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (spec("n", "1 <= m <= 5"), "3: m is not in the layout, which has n"),
        (spec("n\na[n]", "1 <= n <= 5", "a <= 9"), "2: a needs a lower bound"),
        (spec("n k", "1 <= n <= 5", "n < k", "k <= 1"), "no input can meet"),
        (spec("a[n]\nn"), "1: n is not declared above this line"),
        (spec("n\nn"), "2: n is declared already, on line 1"),
        (spec("n\nrepeat n\n  x"), "2: the line is not complete"),
        (spec("n", "1 <= n <= 200,000"), "3:17: write a large number as 200000"),
        (spec("n", "1 <= n <= 9^9^9"), "too large a power"),
        (spec("n", '__import__("os") <= n'), "__import__ is none of min"),
        (spec("s", "len(s) <= 5"), "s needs chars"),
        (
            spec("n m\na[n]\nb[m]", "a <= b"),
            "5: a and b lie in arrays or blocks of different lengths",
        ),
        (spec("either:\n  x\n  y"), "1: its lines must differ in a fixed word"),
        ("", "1: a spec starts with the layout"),
    ],
)
def test_a_mistake_in_a_spec_gets_its_line_and_an_explanation(text, message):
    result = candycorn("gen", "--spec", write("my.spec", text))
    assert (result.status, result.err.startswith("my.spec:")) == (2, True)
    assert message in result.err


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (
            {"input.spec": spec("n", "1 <= n <= 99", "n * n % 4 = 2")},
            "n * n % 4 = 2 (input.spec:4)",
        ),
        ({"input.spec": ARRAY, "validator.c": "int main() { return 1; }"}, "validator.c"),
    ],
)
def test_a_filter_that_rejects_everything_is_named(files, cause):
    result = candycorn("gen", "-p", write_all(".", files))
    assert (result.status, cause in result.err) == (2, True)


@pytest.mark.parametrize("name", [name for name in SPECS if name not in ("until", "reals")])
def test_a_suite_reaches_every_bound(name):
    validator = SpecValidator(name, SPECS[name].replace("10^5", "10^3").replace("10^4", "10^2"))
    tests = SpecGenerator(validator).suite(
        Random(name).randrange(99), lambda made: TestCase(made.text, b"")
    )
    inputs = (validator.parsed(case.input, case.name)[0] for case in tests.cases())
    assert list(map(str, unreached(validator.spec, inputs))) == []


def test_audit_lists_the_bounds_that_tests_miss_and_export_writes_a_validator():
    total = "input()\nprint(sum(map(int, input().split())))"
    files = {"input.spec": ARRAY.replace("10^5", "50"), "1.in": "1\n5 \n", "1.ans": "5\n"}
    write_all("p", files | {"brute.py": total, "submissions/accepted/sum.py": total})
    lacks = candycorn("audit", "-p", "p", "--json").json["lacks"]
    assert [each.split(" (")[0] for each in lacks] == [
        f"an input with {bound}" for bound in ("n = 50", "a = -1000000000", "a = 1000000000")
    ]
    candycorn("suite", "tests", "-p", "p", "--seconds", 0)
    assert {name.split("/")[0] for name in contents("tests")} == {
        *("tiny", "edge-values", "random", "largest", "weights.toml", ".suite.json")
    }
    assert candycorn("audit", "tests", "-p", "p", "--json").json["lacks"] == []
    candycorn("export", "out", "-p", "p")
    command = [sys.executable, "-I", "-S", "out/input_validators/validator/spec.py"]
    texts = contents("out")["data/secret/1.in"], b"2\n5\n", b"1\n5 \n"
    assert [subprocess.run(command, input=text).returncode for text in texts] == [42, 43, 43]


def largest(text):
    suite = SpecGenerator(SpecValidator("s", text)).suite(1, lambda made: TestCase(made.text, b""))
    return [case.input for case in suite.cases() if case.name.startswith("largest/")]


def test_the_largest_tests_have_all_the_distinct_pairs_that_are_allowed():
    rules = "1 <= n <= 9000", "abs(x) + abs(y) <= 1000", "distinct(x, y)"
    *full, even, odd = (int(e.split()[0]) for e in largest(spec("n\nrepeat n:\n  x y", *rules)))
    assert (set(full), even, odd) == ({9000}, 6750, 6751)
    assert any(each.startswith(b"60 1770\n") for each in largest(SPECS["ordered pairs"]))


def test_one_of_the_largest_tests_gives_a_whole_total_to_one_grid():
    layout = "t\nrepeat t:\n  n m\n  repeat n:\n    row"
    rules = "1 <= t, n, m <= 100", "sum(n*m) <= 2000", 'chars(row, "#.")', "len(row) = m"
    assert any(each.startswith(b"1\n100 20\n") for each in largest(spec(layout, *rules)))


@pytest.mark.parametrize("seed", range(3))
def test_the_first_largest_inputs_have_many_values_and_a_long_path(seed):
    def first_largest(layout, *rules):
        validator = SpecValidator("s", spec(layout, *rules))
        return [next(inputs_of(validator, Strategy.LARGEST, seed, n)).split() for n in range(4)]

    varied, *_ = first_largest("n\na[n]", "1 <= n <= 2000", "1 <= a <= 10^9")
    assert len(set(varied)) > 1990
    cases = first_largest("t\nrepeat t:\n  n\n  a[n]", "1 <= t, n, a <= 99", "sum(n) <= 999")
    assert [each[0] for each in cases] == [b"1", b"1", b"1", b"99"]
    _, parents, *_ = first_largest("n\np[n-1]", "2 <= n <= 500", "1 <= p <= index(p)")
    assert list(map(int, parents)) == [500, *range(1, 500)]
    rules = "2 <= n <= 500", "n-1 <= m <= 990", "1 <= u, v <= n", "1 <= w <= 99"
    _, (_, _, *edges), *_ = first_largest("n m\nrepeat m:\n  u v w", *rules, "connected(n, u, v)")
    assert networkx.diameter(networkx.Graph(zip(edges[::3], edges[1::3], strict=True))) >= 249
    assert set(edges[2::3]) == {b"99"}


@pytest.mark.parametrize("low", [1, -1000])
def test_an_input_of_one_integer_takes_every_value(low):
    validator = SpecValidator("s", spec("n", f"{low} <= n <= {low + 999}"))
    inputs = {int(text) for n in range(42) for text in inputs_of(validator, Strategy.SMALL, 1, n)}
    assert inputs == set(range(low, low + 1000))


def test_a_comma_beside_a_number_parts_two_rules():
    validator = SpecValidator("s", spec("n k m", "1 <= k <= n, 1 <= n <= 3, 1 <= m <= 5"))
    assert validator.bounds.ranges == {"n": [1, 3], "k": [1, 3], "m": [1, 5]}
