"""`candycorn test`."""

import json

import pytest

from tests.support.command import candycorn, found, passed_of, write, write_all

SUM = "print(sum(map(int, input().split())))"
NAMES = [
    ("test/sample-1.in", "test/sample-1.out"),
    ("in1.txt", "out1.txt"),
    ("in1.txt", "ans1.txt"),
    ("input1.txt", "output1.txt"),
    ("A.in1", "A.out1"),
    ("A.INP", "A.OUT"),
    ("Test01/A.INP", "Test01/A.OUT"),
    ("in/1.txt", "out/1.txt"),
    ("input/input00.txt", "output/output00.txt"),
    ("01", "01.a"),
    ("in.1.txt", "out.1.txt"),
    ("input_random_1.txt", "output_random_1.txt"),
    ("tests/1/input.txt", "tests/1/output.txt"),
]


@pytest.mark.parametrize(("given", "answer"), NAMES)
def test_samples_are_found_under_the_names_that_tools_give_them(given, answer):
    write_all("задача", {given: "\ufeff1 2\r\n", answer: "3\r\n\r\n"})
    right, wrong = write("задача/A.py", SUM), write("other/A.py", "print(4)")
    assert passed_of(right) == (1, 1)
    assert candycorn("test", wrong, "задача").status == 1
    rows = candycorn("grade", wrong, "-p", "задача", "--json").rows
    assert [test["verdict"] for test in rows["A.py"]["tests"]] == ["WA"]


def test_cph_keeps_a_file_for_each_solution():
    for name, answer in ("a.py", "3"), ("b.py", "-1"):
        tests = [{"id": 1, "input": "1 2", "output": answer}]
        write(f".cph/.{name}_0a1b.prob", json.dumps({"name": name, "tests": tests}))
    assert candycorn("test", write("a.py", SUM)).status == 0
    assert candycorn("test", write("b.py", SUM)).status == 1


def test_only_its_own_samples_are_taken_from_a_shared_folder():
    write_all(".", {"A.in1": "1 2", "A.out1": "3", "B.in1": "1 2", "B.out1": "2", "A.py": SUM})
    result = candycorn("test", "A.py", "--json")
    assert [test["name"] for test in result.rows["A.py"]["tests"]] == ["A.in1"]
    assert "Passed over B.in1" in result.err


def test_an_input_with_no_answer_has_its_output_shown_and_is_not_accepted():
    result = candycorn("test", write_all(".", {"1.in": "19 23", "sol.py": SUM}) / "sol.py")
    assert "42" in result.out
    assert "No answers were compared" in result.out


def test_a_saved_counterexample_is_run_again():
    files = {"1.in": "1 2", "1.ans": "3", "gen.py": "print(2, 2)", "brute.py": SUM}
    write_all(".", files | {"sol.py": "print(3)", "other.py": "print(3)"})
    assert found("sol.py", "-p", ".")["verdict"] == "WA"
    assert passed_of("sol.py") == (1, 2)
    assert passed_of("other.py") == (1, 1)


def test_the_first_difference_is_shown_with_its_line_and_standard_error():
    write_all(".", {"1.in": "x", "1.ans": "".join(f"case {n} 7\n" for n in range(1, 100))})
    program = "import sys\nfor n in range(1, 100): print('case', n, 7 + (n == 61))\n"
    out = candycorn("test", write("sol.py", program + "print('debug 5', file=sys.stderr)")).out
    assert "61 | case 61 8\n       |         ^\n" in out
    assert "case 20" not in out
    assert "debug 5" in out


def test_a_difference_in_late_decimals_suggests_a_tolerance():
    write_all(".", {"1.in": "x", "1.ans": "0.33333333", "sol.py": "print(1 / 3)"})
    assert "--tolerance 1e-6" in " ".join(candycorn("test", "sol.py").out.split())
    assert candycorn("test", "sol.py", "--tolerance", "1e-6").status == 0


def test_white_space_counts_only_when_asked():
    write_all(".", {"1.in": "x", "1.ans": "1 2\n", "sol.py": "print(1, 2, '')"})
    assert candycorn("test", "sol.py").status == 0
    assert candycorn("test", "sol.py", "--strict-whitespace").status == 1


def test_a_folder_without_samples_says_how_to_name_them():
    result = candycorn("test", write("sol.py", SUM))
    assert (result.status, "such as 1.in with 1.ans" in result.err) == (2, True)


def test_a_compilers_a_out_is_no_answer():
    write_all(".", {"a.in": "1 2", "a.out": b"\x7fELF\2\1\1\0", "a.py": SUM})
    assert (
        candycorn("test", "a.py", "--json").rows["a.py"]["message"] == "No answers were compared."
    )


def test_a_polygon_input_with_no_answer_is_still_run():
    write_all(".", {"01": "1 2", "01.a": "3", "02": "40 2", "sol.py": SUM})
    assert "42" in candycorn("test", "sol.py").out
