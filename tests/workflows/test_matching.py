"""Several problems in one assignment."""

import csv
import signal
from pathlib import Path

import pytest

from tests.support.command import candycorn, started, wait_until, write_all

ANSWERS = {"sum": ("a + b", 7), "product": ("a * b", 12), "max-gap": ("abs(a - b)", 1)}
SOLVES = {name: f"a, b = map(int, input().split())\nprint({e})" for name, (e, _) in ANSWERS.items()}
SUM, PRODUCT, GAP = SOLVES.values()


@pytest.fixture(autouse=True)
def _problems():
    for name, (_, answer) in ANSWERS.items():
        files = {"data/secret/1.in": "3 4", "data/secret/1.ans": str(answer), ".timelimit": "2"}
        write_all(f"week/{name}", files)


def test_files_are_matched_by_name_and_then_by_the_samples():
    students = {
        "named": {"Sum.py": SUM, "hw_product_v2.py": PRODUCT, "MaxGap/main.py": GAP},
        "unnamed": {"1.py": GAP, "2.py": SUM, "3.py": PRODUCT},
        "swapped": {"sum.py": PRODUCT, "product.py": SUM, "max_gap.py": GAP},
        "one wrong": {"x.py": SUM, "y.py": "print(input())", "product.py": PRODUCT},
        "partial": {"sum.py": "import common\n" + SUM, "common.py": "x = 1"}
        | {"README.txt": "I read the numbers with input()."},
        "by chance": {"Sum Lee/1.py": GAP, "Sum Lee/2.py": SUM, "Sum Lee/3.py": PRODUCT},
        "cannot run": {"sum.py": SUM, "product.py.txt": PRODUCT, "notes.pdf": "%PDF"},
        "as text": {"sum.py": SUM, "max_gap.py": GAP, "q2.txt": PRODUCT, "README.txt": "Hello."},
        "unclear": {"sum.py": SUM, "x.py": "print(input())"},
    }
    for name, files in students.items():
        write_all(f"class/{name}", files)
    result = candycorn(
        "grade", "class", "-p", "week", "--language", "python", "--report", "out", "--json"
    )
    scores = {
        name: [*(each["score"] for each in row["problems"].values()), row["score"]]
        for name, row in result.rows.items()
    }
    assert scores == {  # max-gap, product, sum and the total.
        "named": [100, 100, 100, 100],
        "unnamed": [100, 100, 100, 100],
        "swapped": [100, 0, 0, 33.33],
        "one wrong": [None, 100, 100, None],
        "partial": [0, 0, 100, 33.33],
        "by chance": [100, 100, 100, 100],
        "cannot run": [None, None, 100, None],
        "as text": [100, None, 100, None],
        "unclear": [None, None, 100, None],
    }
    assert "Nothing was handed in" in result.rows["partial"]["problems"]["product"]["message"]
    assert "for you to look at: as text; cannot run; one wrong; unclear." in result.err
    [headings, *_] = csv.reader(Path("out/grades.csv").read_text("utf-8-sig").splitlines())
    assert headings[5:9] == ["score", "max-gap", "product", "sum"]
    assert len(list(Path("out/students").iterdir())) == len(students)


def test_tests_and_shared_modules_are_not_taken_for_solutions_and_hide_none():
    program = '#include "sum.h"\nint main() { int a = next(), b = next(); printf("%%d", a %s b); }'
    reader = '#include "sum.h"\nint next() { int n; scanf("%d", &n); return n; }'
    guarded = "def two(): return map(int, input().split())\nif __name__ == '__main__':"
    students = {
        "shared header": {"sum.h": '#include "io.h"\nint next();', "io.h": "#include <stdio.h>"}
        | {"sum.c": reader, "1.c": program % "+", "product.c": program % "*"},
        "named module": {"sum.py": f"{guarded} print(sum(two()))"}
        | {"product.py": "import math, sum\nprint(math.prod(sum.two()))"},
        "unnamed module": {"q1.py": f"{guarded} print(sum(two()))"}
        | {"q2.py": "import math, q1\nprint(math.prod(q1.two()))"},
        "a draft": {"sum/main.py": SUM, "product/main.py": PRODUCT, "draft.py": "print(7)"},
        "a draft and no name": {"sum/main.py": SUM, "2.py": PRODUCT, "draft.py": "print(7)"},
        "a tested module": {"sum.py": "def f(): input()\nif __name__ == '__main__': pass"}
        | {"q1.py": f"import sum\n{SUM}", "product.py": PRODUCT},
        "a stub": {"sum.py": "# Your code.", "q1.py": SUM, "product.py": PRODUCT},
        "a test": {"q1.py": SUM, "sum_test.py": "print(1)", "product.py": PRODUCT},
        "a helper": {"q.py": f"import sum_lib\n{SUM}", "sum_lib.py": "def f(): pass"}
        | {"product.py": PRODUCT},
    }
    for name, files in students.items():
        write_all(f"class/{name}", files)
    result = candycorn("grade", "class", "-pweek/sum", "-pweek/product", "--json")
    assert {name: row["score"] for name, row in result.rows.items()} == dict.fromkeys(students, 100)


def test_a_problem_that_a_stray_file_may_be_for_has_no_score_and_not_a_zero():
    students = {
        "named as tests": {"test_a.py": SUM, "product.py": PRODUCT},
        "in the wrong folder": {"product/main.py": PRODUCT, "product/q1.py": SUM},
        "imported": {"sum.py": "print(7)", "product.py": f"if 0: import sum\n{PRODUCT}"},
        "two pass": {"a.py": SUM, "b.py": "print(7)", "product.py": PRODUCT},
        "as a document": {"sum.pdf": "%PDF", "product.py": PRODUCT},
    }
    for name, files in students.items():
        write_all(f"class/{name}", files)
    result = candycorn("grade", "class", "-pweek/sum", "-pweek/product", "--json")
    scores = {
        name: {problem: each["score"] for problem, each in row["problems"].items()}
        for name, row in result.rows.items()
    }
    assert scores == {name: {"sum": None, "product": 100} for name in students}


def test_folders_that_are_named_one_by_one_are_students():
    folders = [write_all(name, {"sum.py": SUM, "product.py": PRODUCT}) for name in ("ann", "bo")]
    rows = candycorn("grade", *folders, "-pweek/sum", "-pweek/product", "--json").rows
    assert {name: row["score"] for name, row in rows.items()} == {"ann": 100, "bo": 100}


@pytest.mark.parametrize("students", [6, pytest.param(100, marks=pytest.mark.long)])
def test_a_class_resumes_after_it_is_killed(students):
    for n in range(students):
        write_all(f"class/{n}", {f"{name}.py": f"{text} # {n}" for name, text in SOLVES.items()})
    arguments = "grade", "class", *(f"-pweek/{name}" for name in ANSWERS), "--report", "out"
    with started(*arguments, "--jobs", 2) as process:
        wait_until(lambda: len(list(Path("out").glob(".candycorn/marks/*.json"))) > students)
        process.send_signal(signal.SIGKILL)
    result = candycorn(*arguments, "--json")
    assert [row["score"] for row in result.rows.values()] == [100] * students
    assert "from an earlier run" in result.err
