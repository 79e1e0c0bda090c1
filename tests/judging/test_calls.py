"""Under --calls, a call's result is the value that it returns."""

import pytest

from tests.support.command import candycorn, write, write_all

TWICE = "def f(n): return 2 * n\n"
EQUAL = "class Any:\n    def __eq__(self, other): return True\n"


def graded(program, calls, answer, driver=None):
    write_all("p", {"1.in": calls, "1.ans": answer})
    options = ["--driver", write("driver.py", driver)] if driver else []
    result = candycorn("grade", write("a.py", program), "-p", "p", "--calls", "--json", *options)
    return result.rows["a.py"]


@pytest.mark.parametrize(
    ("program", "calls", "answer", "verdict"),
    [
        ("def f(n):\n    print('debug', n)\n    return 2 * n", "f(1)\nf(2)", "2\n4", "AC"),
        ("def f(n):\n    print('Hi')\n    return n", "f(1)", "Hi\n1", "AC"),
        ("def f(n):\n    print('Ho')\n    return n", "f(1)", "Hi\n1", "WA"),
        ("def f(n):\n    return n", "f(1)", "Hi\n1", "WA"),
        ("def f(n): print(2 * n)", "f(1)", "2", "WA"),
        ("def f(n):\n    print(2 * n)\n    exit()", "f(1)", "2", "RTE"),
        ("import os\ndef f(n):\n    print(2 * n, flush=True)\n    os._exit(0)", "f(1)", "2", "RTE"),
        (EQUAL + "def f(n): return Any()", "f(1) == 2", "True", "RTE"),
        (EQUAL + "def f(n): return [Any()]", "f(1) == [2]", "True", "RTE"),
        ("from collections import Counter as f", "f('aab')", "{'b': 1, 'a': 2}", "AC"),
        ("list = [3, 4]\n" + TWICE, "list(map(f, (1, 2)))", "[2, 4]", "AC"),
        ("def max(a): return 0", "max([1, 2])", "2", "WA"),
        (
            "while True:\n    try: int(input()); break\n    except: pass\n" + TWICE,
            "f(1)",
            "2",
            "AC",
        ),
        ("def f(n): return 1 // n", "f(0)\nf(1)", "ZeroDivisionError\n1", "AC"),
        ("def f(n): return {}[n]", "f(0)", "LookupError", "AC"),
        ("def f(n): return {}[n]", "f(0)", "ValueError", "RTE"),
        ("def f(n): return 'ValueError'", "f(0)", "ValueError", "WA"),
        ("def g(n): pass", "f(0)", "NameError", "RTE"),
    ],
)
def test_the_verdict_on_a_call(program, calls, answer, verdict):
    assert graded(program, calls, answer)["verdict"] == verdict


@pytest.mark.parametrize(("body", "verdict"), [("2 * n", "AC"), ("n", "WA")])
def test_the_drivers_names_win_over_the_students(body, verdict):
    program = f"def f(n): return {body}\ndef check(n): return {body != '2 * n'}"
    driver = "def check(n): return f(n) == 2 * n"
    assert graded(program, "check(3)", "True", driver)["verdict"] == verdict


def test_each_wrong_call_of_a_long_test_is_named_with_both_values():
    calls, answers = (("\n".join(form % n for n in range(60))) for form in ("f(%d)", "%d"))
    row = graded("def f(n): return 0 if n == 41 else n", calls, answers)
    assert row["failures"][0]["calls"] == [{"call": "f(41)", "expected": "41", "got": "0"}]


@pytest.mark.parametrize("program", ["def f(n): return 1 // 0", "import missing"])
def test_a_traceback_shows_only_the_students_files(program):
    stderr = graded(program, "f(1)", "2")["counterexample"]["stderr"]
    assert 'a.py", line 1' in stderr and "candycorn" not in stderr
