import pytest

from harness.judging.test_cases import TestCase
from harness.problems.loaders.icpc.settings import default_validator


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
