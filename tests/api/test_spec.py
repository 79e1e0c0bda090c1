"""A spec validates, generates and shrinks for a user's own tests."""

import pytest
from hypothesis import find, given, settings

import harness
from tests.support.command import ROOT
from tests.support.spec_rules import spec

ARRAY = "n\na[n]", "1 <= n <= 10^5", "-10^9 <= a <= 10^9"
_QUICK = settings(max_examples=500, derandomize=True, database=None)


def parsed(*lines):
    return harness.Spec.parse(spec(*lines))


def test_values_come_by_name_and_nested_as_in_the_layout():
    layout = 't\ncases t:\n  n x\n  a[n]\nrepeat t:\n  either:\n    "1" s\n    "end"'
    own = parsed(layout, "1 <= t, n, a, x <= 9", "real(x, 1)", 'matches(s, "[a-z]")')
    assert own.validate("2\r\n1 1.5\r\n7\r\n2 2\r\n8 9\r\n1 q\r\nend\r\n") == {
        "t": 2,
        "n": [1, 2],
        "x": [1.5, 2.0],
        "a": [[7], [8, 9]],
        "kind": [1, "end"],
        "s": ["q", None],
    }


def test_a_fault_names_its_place():
    with pytest.raises(harness.InvalidInput, match="input:2:3: "):
        parsed(*ARRAY).validate("2\n1 x\n")
    with pytest.raises(harness.UnusableError, match="spec:4"):
        parsed("n", "1 <= n <= 2", "n <")


def test_a_statement_is_read_from_its_text_or_its_file_and_a_seed_repeats_an_input():
    path = ROOT / "examples/best-pair/statement.md"
    one, other = (harness.Spec.from_statement(each) for each in (path, path.read_text()))
    assert (one.generate(7), one.assumptions) == (other.generate(7), ())
    assert one.validate(one.generate(7), strict=True)["N"] >= 2
    with pytest.raises(harness.UnusableError):
        harness.Spec.from_statement("Once upon a time.")


@pytest.mark.parametrize(
    ("lines", "fails", "least"),
    [
        (ARRAY, lambda v: max(v["a"]) >= 100, {"n": 1, "a": [100]}),
        ((*ARRAY, "increasing(a)"), lambda v: v["n"] > 2, {"n": 3, "a": [0, 1, 2]}),
        (("s", 'chars(s, "a-c")', "1 <= len(s) <= 99"), lambda v: "cb" in v["s"], {"s": "cb"}),
    ],
)
def test_the_strategy_shrinks_to_the_least_failure(lines, fails, least):
    assert find(parsed(*lines).strategy(), fails, settings=_QUICK) == least


TREE = parsed("n\nrepeat n-1:\n  u v", "2 <= n <= 10^5", "tree(n, u, v)")


@given(TREE.strategy(max_size=8))
def test_the_strategy_gives_only_valid_inputs(values):
    edges = "".join(f"{u} {v}\n" for u, v in zip(values["u"], values["v"], strict=True))
    assert TREE.validate(f"{values['n']}\n{edges}") == values and values["n"] <= 10
