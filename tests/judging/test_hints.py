"""Hints that fit any problem: given where the evidence shows them, and nowhere else."""

import pytest

from harness.execution.run.runs import Run
from harness.judging.comparison import Comparison
from harness.judging.hints import Symptoms, general_hint
from harness.judging.runners import BatchRunner
from harness.judging.test_cases import TestCase
from tests.support.command import candycorn, write, write_all
from tests.support.programs import judge


def hint(*pairs):
    runner = BatchRunner(Comparison("exact"))
    cases = ((TestCase(b"", answer.encode()), Run.printing(got.encode())) for answer, got in pairs)
    failures = [runner.judged(*each) for each in cases]
    return general_hint(judge("a.c", "int main() {}"), failures[0], Symptoms(failures), None)


@pytest.mark.parametrize(
    ("pairs", "words"),
    [
        ([("5\n", " \n")], "prints nothing"),
        ([("5\n", "5")], "at the end"),
        ([("min: 1\n", "min:1\n")], "spaces or line breaks"),
        ([("Yes\n", "YES\n")], "upper and lower case"),
        ([("It is 3.\n", "It is: 3\n")], "punctuation"),
        ([("5\n", "Enter 2 numbers: The sum is 5\n"), ("7\n", "The sum is 7\n")], "extra text"),
        ([("5\n", "6\n"), ("2 7\n", "2 8\n")], "one too large"),
        ([("3000000000\n", "-1294967296\n")], "32 bits"),
        ([("2.50\n", "2.5\n"), ("0.33\n", "0.333333\n")], "decimals"),
    ],
)
def test_a_hint_is_given(pairs, words):
    assert words in hint(*pairs)


@pytest.mark.parametrize(
    "pairs",
    [
        [("-3\n", "3\n")],
        [("1.5\n", "15\n")],
        [("1 23\n", "12 3\n")],
        [("3 < 5\n", "3 > 5\n")],
        [(f"{2**40}\n", f"{2**39}\n")],
        [("1\n", "\x1f\n")],
        [("#.#\n", "##.\n")],
        [("0\n", "1\n")],
        [("0\n", "1\n"), ("5\n", "4\n")],
        [("0\n", "1\n"), ("5\n", "9\n")],
        [("2.50\n", "2\n")],
        [("2.50\n", "2.5\n"), ("1.25\n", "9.0\n")],
        [("1\n", "1 2 3\n")],
        [("prime\n", "not prime\n")],
        [("5\n", "Sum: 5\n"), ("7\n", "Sum: 8\n")],
        [("3000000000\n", "-5\n")],
    ],
    ids=str,
)
def test_no_hint_is_given_where_it_could_be_chance(pairs):
    assert hint(*pairs) is None


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.py", "input()\ninput()", "past the end"),
        ("a.py", "try: input(), input()\nexcept EOFError: open('x')", "opens a file"),
        ("a.py", "def f(): f()\nf()", "recursion"),
        ("a.c", "int f(volatile int n) { return f(n) + f(n); }\nint main() { f(1); }", "recursion"),
    ],
)
def test_a_crash_gets_a_hint(name, text, words):
    write_all(".", {"1.in": "1", "1.ans": "1"})
    assert words in candycorn("test", write(name, text), "--json").rows[name]["hint"]


@pytest.mark.parametrize(
    ("name", "text", "told"),
    [
        ("a.py", "import statistics\nstatistics.mean([])", "statistics.StatisticsError, at line 2"),
        ("a.py", "class Odd(Exception): pass\nraise Odd", "Odd, at line 2"),
        pytest.param(
            "a.js", "\nnull.size", "TypeError, at line 2", marks=pytest.mark.needs("node")
        ),
        pytest.param(
            "a.rs",
            "fn main() {\n    let mut a = vec![1];\n    a.swap_remove(a[0] + 1);\n}",
            "at line 3 of a.rs",
            marks=pytest.mark.needs("rustc"),
        ),
    ],
)
def test_a_crash_is_named_with_the_programs_own_line(name, text, told):
    tests = write_all("p", {"1.in": "1", "1.ans": "1"})
    row = candycorn("grade", write(name, text), "-p", tests, "--json").rows[name]
    assert told in row["failures"][0]["message"]


@pytest.mark.parametrize(
    ("program", "answer", "setting"),
    [
        ("print('Give 1 number'); print(input())", "{}", 'compare = "last-line"'),
        ("print('Of 2 ways:', input(), 'it is'); print('Bye')", "{}", 'compare = "contains"'),
        ("print('It is ' + input())", r"is\s+{}", 'compare = "pattern"'),
        ("input(); print(7, 8)", "{}", None),
    ],
)
def test_a_looser_comparison_is_suggested_where_it_would_pass(program, answer, setting):
    for number in "78":
        write_all("p", {f"{number}.in": number, f"{number}.ans": answer.format(number)})
    row = candycorn("grade", write("a.py", program), "-p", "p", "--json").rows["a.py"]
    assert row["forgiven_by"] == setting


def test_the_compilers_warnings_on_unset_variables_and_formats_are_shown():
    write_all(".", {"1.in": "1", "1.ans": "x"})
    text = '#include <stdio.h>\nint main() {\n  int s, unused;\n  printf("%f", s);\n}'
    result = candycorn("test", write("a.c", text), "--json")
    warnings = result.rows["a.c"]["warnings"]
    assert [(each[:6], "uninit" in each) for each in warnings] == [
        ("a.c:4:", False),
        ("a.c:4:", True),
    ]
