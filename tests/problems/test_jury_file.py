"""The functions in jury.py are a problem's reference, validator and checker."""

import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from harness.execution.compile.sources import own_source
from harness.problems.jury_file import JuryFile
from harness.spec.choosers import Plan
from harness.spec.model import is_hidden
from harness.spec.reading_code import parameters_of
from harness.spec.sampler import Sampler
from harness.spec.validator import SpecValidator
from harness.spec.writing import as_text
from tests.support.command import ROOT, candycorn, contents, found, write, write_all
from tests.support.spec_rules import RULES, spec

ARRAY = spec("n\na[n]", "1 <= n <= 50", "-9 <= a <= 9")
CASES = spec("t\ncases t:\n  n\n  a[n]", "1 <= t <= 9", "1 <= n <= 9", "0 <= a <= 9")
READS = "input()\na = list(map(int, input().split()))\n"
A_LARGEST = """def check(a, output, answer):
    assert output.int() == answer.int(), "the value is not the largest"
    place = output.int()
    assert 1 <= place <= len(a) and a[place - 1] == max(a)
"""
LAYOUTS = {
    "nested": spec("h w\nrepeat h:\n  a[w]", "1 <= h, w <= 4", "0 <= a <= 9"),
    "a triangle": spec("n\nrepeat n-1 as i:\n  a[n-i]", "2 <= n <= 5", "0 <= a <= 9"),
    "earlier lengths": spec("n\nk[n]\nrepeat n:\n  a[k]", "1 <= n <= 4", "0 <= k, a <= 3"),
    "until": spec('repeat until "0 0":\n  x y', "1 <= x, y <= 9"),
    "text": spec("n\nrepeat n:\n  s", "1 <= n <= 4", "text(s)", 'chars(s, "a b")', "len(s) <= 5"),
    "queries": spec('q\nrepeat q:\n  either:\n    "1" x\n    "2" y z', "1 <= q, x, y, z <= 9"),
    "a real": spec("x", "real(x, 2)", "0 <= x <= 9"),
}


def flat(value):
    return [e for each in value for e in flat(each)] if isinstance(value, list) else [value]


@pytest.mark.parametrize("name", [*LAYOUTS, *RULES])
def test_a_function_is_given_the_values_that_the_spec_reads(name):
    validator = SpecValidator("input.spec", LAYOUTS.get(name) or spec(*RULES[name][0]))
    names = {n: e for n, e in parameters_of(validator.spec).items() if not is_hidden(n)}
    listed = ", ".join(names.values())
    write("jury.py", f"def solve({listed}): return repr([{listed}])")
    program = JuryFile.among([Path("jury.py")]).program("solve", validator.spec)
    values = next(Sampler(validator).valid(Plan(4), Random(1)))
    command = [sys.executable, "-I", "-S", "-c", program.text]
    printed = subprocess.run(command, input=as_text(values), capture_output=True, check=True).stdout
    for own, given in zip(names, eval(printed), strict=True):
        expected = [each for each in values.columns[own] if each is not None]
        kind = (
            type(expected[0])
            if expected and validator.spec.variables[own].decimals is None
            else float
        )
        assert [each for each in flat(given) if each is not None] == list(map(kind, expected))


@pytest.mark.parametrize(
    ("result", "printed"),
    [
        ("sum(a)", "3\n"),
        ("a", "1 2\n"),
        ("['x', 'y z']", "x\ny z\n"),
        ("[[n], a]", "2\n1 2\n"),
        ("(x / 8 for x in a)", "0.125000000000 0.250000000000\n"),
        ("print('own')", "own\n"),
    ],
)
def test_solve_returns_a_value_or_values_or_lines(result, printed):
    write_all(".", {"input.spec": ARRAY, "jury.py": f"def solve(a, n):\n    return {result}\n"})
    assert candycorn("solve", stdin="2\n1 2\n").out == printed


def test_two_lines_and_a_statement_break_a_solution():
    example = ROOT / "examples/best-pair"
    candycorn("init", "--statement", example / "statement.md")
    assert "def solve(N, A):" in Path("jury.py.template").read_text()
    write("jury.py", "def solve(A):\n    return max(x * y for i, x in enumerate(A) for y in A[:i])")
    report = found(write("sol.py", (example / "sol.py").read_text()), "--seed", 1)
    assert (report["verdict"], len(report["counterexample"]["input"].split())) == ("WA", 4)


def test_valid_turns_an_assumed_sentence_into_a_checked_one_but_its_template_does_not():
    write_all(".", {"input.spec": ARRAY + '\n  assume "The sum is even."'})
    write("sol.py", READS + "print(sum(a) // 2 * 2 if sum(a) < 11 else 0)")
    solve = "def solve(a): return sum(a)\n"
    write("jury.py", solve + "def valid(a):\n    'To do.'\n    ...\n")
    assert candycorn("diff", "sol.py", "--json", stdin="2\n9 3\n").json["verdict"] == "DIFF"
    write("jury.py", solve + "def valid(a): return sum(a) % 2 == 0\n")
    report = found("sol.py", "--seed", 1)
    assert (report["verdict"], report["counterexample"]["expected"]) == ("WA", "12\n")
    assert candycorn("validate", write("odd.in", "1\n1\n")).status == 1


def test_a_crash_of_valid_is_a_judge_error_and_no_rejection():
    write_all(".", {"input.spec": ARRAY, "jury.py": "def valid(a): return 1 / a[0]"})
    result = candycorn("validate", write("zero.in", "1\n0\n"))
    assert result.status == 3 and "ZeroDivisionError" in result.err


@pytest.mark.parametrize(
    ("output", "said"),
    [
        ("7 3\n4 2\n", None),
        ("7 1\n4 1\n", None),
        ("7 1\n3 1\n", "Test case 2: the value is not the largest"),
        ("7 2\n4 1\n", "Test case 1: The assert on line 5 of check fails."),
        ("7 x\n4 1\n", "The output has 'x' in the place of an integer."),
        ("7 1\n4\n", "The output ends too soon."),
        ("7 1\n4 1 0\n", "The output is too long: '0' is extra."),
    ],
)
def test_check_is_called_for_each_test_case_and_may_read_a_part_of_the_answer(output, said):
    solve = "solve = lambda a: (max(a), a.index(max(a)) + 1)\n"
    write_all(".", {"input.spec": CASES, "jury.py": solve + A_LARGEST, "out.txt": output})
    report = candycorn("diff", "--output", "out.txt", "--json", stdin="2\n3\n7 0 7\n2\n4 4\n").json
    assert report["verdict"] == ("WA" if said else "AC")
    assert (said or "") in (report["message"] or "")


@pytest.mark.parametrize(
    ("files", "said"),
    [
        (
            {"jury.py": "def solve(a): return 1", "brute.py": "print(1)"},
            "Both solve in jury.py and",
        ),
        ({"jury.py": "def solve(b): return 1"}, "It may have n, a."),
        ({"jury.py": "\ndef solve(a) return 1"}, "jury.py:2:"),
        ({"jury.py": "def solve(): return input()"}, "Passed over jury.py"),
    ],
)
def test_what_cannot_be_called_is_refused_by_name(files, said):
    write_all(".", files | {"input.spec": ARRAY})
    result = candycorn("solve", stdin="1\n1\n")
    assert result.status == 2 and said in result.err


def test_an_exported_package_has_each_function_as_a_program():
    solve = "def solve(a): return max(a), a.index(max(a)) + 1\n"
    valid = "def valid(a): return a[0] != 5\n"
    write_all("p", {"input.spec": CASES, "jury.py": solve + valid + A_LARGEST})
    write_all("p/sample", {"1.in": "1\n2\n3 3\n", "1.ans": "3 2\n"})
    assert candycorn("suite", "p/tests", "-p", "p", "--seconds", 0, "--max-bytes", 80).status == 0
    assert candycorn("export", "out", "-p", "p").status == 0
    programs = [name for name in contents("out") if name.endswith("jury.py")]
    assert {name.split("/")[0] for name in programs} == {
        *("submissions", "input_validators", "output_validator")
    }
    assert all(own_source(Path("out", each)).files[1:] == () for each in programs)
    assert candycorn("audit", "-p", "out", "--json").json["submissions"][0]["verdict"] == "AC"


def test_gen_prints_only_inputs_that_valid_accepts():
    write_all(".", {"input.spec": ARRAY, "jury.py": "def valid(a): return sum(a) % 2 == 0"})
    lines = candycorn("gen", "--count", 30, "--seed", 1).out.splitlines()
    assert len(lines) == 60 and all(sum(map(int, line.split())) % 2 == 0 for line in lines[1::2])
