import pytest

from harness.judging.comparison import Comparison
from harness.judging.test_cases import TestCase
from harness.problems.loaders.icpc.yaml_file import default_validator


@pytest.mark.parametrize(
    ("arguments", "answer", "output", "is_right"),
    [
        ("", "a b\n", " a\r\n\tb", True),
        ("", "YES", "yes", True),
        ("", "1", "1.0", False),
        ("", "1", "01", False),
        ("", "1 2", "1", False),
        ("", "1", "1 2", False),
        ("", "", " \n", True),
        ("case_sensitive", "YES", "yes", False),
        ("space_change_sensitive", "a b\n", "A b\n", True),
        ("space_change_sensitive", "a b\n", "a  b\n", False),
        ("space_change_sensitive", "a b\n", "a b", False),
        ("float_absolute_tolerance 0.1", "1", "1.1", True),
        ("float_absolute_tolerance 0.1", "100", "101", False),
        ("float_relative_tolerance 0.1", "100", "1.1e2", True),
        ("float_relative_tolerance 0.1", "0", "0.01", False),
        ("float_tolerance 0.1", "0 100", "0.01 101", True),
        ("float_tolerance 0.1", "1", "nan", False),
        ("float_tolerance 0.1", "10", "1_0", False),
        ("float_tolerance 0.1", "1", "1e99999999999999999999", False),
        pytest.param("float_tolerance 0.1", "1", "1" * 10**6 + "x", False, id="a million digits"),
        ("float_tolerance 0.1", "word", "WORD", True),
    ],
)
def test_the_default_comparison_of_icpc(arguments, answer, output, is_right):
    check = default_validator(tuple(arguments.split()))
    assert check(TestCase(b"", answer.encode()), output.encode()).accepted == is_right


@pytest.mark.parametrize(
    ("mode", "answer", "output", "is_right"),
    [
        (None, "1 2 \n3\n", "1\n2 3", True),
        (None, "YES", "yes", False),
        (None, "a  b\n", "a b\n", False),
        (None, "a\n\tb\n", "a\nb\n", False),
        (None, " a\n", " a \r\n\n", True),
        ("lines", "a b\nc\n", "a b\t\nc", True),
        ("lines", "a b\nc\n", "a b c\n", False),
        ("lines", "a\nc\n", "a\n\nc\n", False),
        ("lines", "a\n", "\na\n", False),
        pytest.param("lines", "a\nb", "a" + " " * 10**6 + "\nb", True, id="a million spaces"),
        ("exact", "a\n", "a", False),
        ("numbers", "Sum: 3", "The sum is 3.0.", True),
        ("numbers", "3 4", "3-4", True),
        ("numbers", "-3", "x = 3", False),
        ("numbers", "0.5", ".5", True),
        ("numbers", "3", "1: 3", False),
        ("numbers", "YES", "NO", False),
        ("last-line", "8\n", "Give a number:\n8\n\n", True),
        ("last-line", "8\n", "8\nBye\n", False),
        ("last-line", "8\n", "", False),
        ("contains", "Due: 25\nOwed: 0", "Coin? Due:  25\nCoin? Owed: 0.", True),
        ("contains", "Due: 25\nOwed: 0", "Owed: 0\nDue: 25", False),
        ("contains", "5", "15, 50, 1.5, 5.5 or -5", False),
        ("contains", "valid", "invalid", False),
        ("pattern", r"Tax: 100(\.0+)?$", "Value?\r\nTax: 100.0\r\n", True),
        ("pattern", r"\d+", r"\d+", False),
    ],
)
def test_each_way_to_compare(mode, answer, output, is_right):
    assert Comparison(mode)(TestCase(b"", answer.encode()), output.encode()).accepted == is_right
