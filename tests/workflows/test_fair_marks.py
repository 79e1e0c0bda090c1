"""`grade` marks the right program of the right student, and keeps secrets."""

import re
from pathlib import Path

import pytest

from tests.support.command import candycorn, contents, write, write_all
from tests.support.problems import SAMPLE, SUM

PRODUCT = "a, b = map(int, input().split()); print(a * b)"
WRONG = "input(); print(0)"


def scores(*arguments):
    result = candycorn("grade", *arguments, "--json")
    assert result.out, result.err
    return {name: row["score"] for name, row in result.rows.items()}


@pytest.mark.parametrize(
    ("files", "score"),
    [
        ({"main.py": WRONG, "brute.py": SUM}, 0),
        ({"hw1.py": WRONG, "brute_force.py": SUM}, 0),
        ({"main.py": WRONG, "old.py": SUM}, None),
        ({"main.py": SUM, "old/a.py": WRONG}, 100),
        ({"brute.py": SUM}, 100),
        ({"new.py": WRONG, "old.py": SUM}, None),
        ({"main.py": "print('Hi')", "hw.py": SUM}, None),
        ({"try_it.py": "import hw\nprint('works')", "hw.py": SUM}, None),
        ({"main.py": "def main(): input()", "old.py": SUM}, None),
        ({"main.py": WRONG, "main (1).py": SUM}, None),
        ({"main.py": WRONG, "hw.py.txt": SUM}, None),
        ({"main.py": WRONG, "answer.txt": SUM}, None),
        ({"main.py": WRONG, "hw.ipynb": "{}"}, None),
        ({"main.py": WRONG, "work.rar": "Rar!"}, None),
        ({"main.py": WRONG, "notes.txt": "It was hard.", "report.pdf": "%PDF"}, 0),
        ({"solution.py": SUM, "demo.py": "import solution\nprint('done')"}, 100),
        ({"P.py": SUM, "greet.py": WRONG}, 100),
        ({"p.py": WRONG, "greet.py": SUM}, None),
        ({"main.py": f"\ufeff{SUM}", "hello.py": "print('Hi')"}, 100),
        ({"main.py": "# Write your code here.", "hw.py": SUM}, 100),
        ({"sum_check.py": SUM, "scratch.py": WRONG}, None),
        ({"run.py": "import sol\nsol.f()", "sol.py": f"int()\ndef f(): {SUM}"}, None),
        ({"test1.py": SUM, "scratch.py": WRONG}, None),
        ({"test1.py": "assert 1 + 2 == 3", "hw.py": SUM}, 100),
        ({"v1/main.py": SUM, "v2/a.py": WRONG}, None),
        ({"main.c": "int main() {}", "hw.c": 'int main() { scanf("%*d"); }'}, None),
    ],
)
def test_passing_the_samples_never_promotes_a_file(files, score):
    write_all("class/ann", files)
    write("class/bob/a.py", SUM)
    row = candycorn("grade", "class", "-p", write_all("p", SAMPLE), "--json").rows["ann"]
    assert row["score"] == score
    assert score is not None or re.search("not clear which file|answer may be in", row["message"])


@pytest.mark.parametrize(("unit", "score"), [("add.c", None), ("add.cpp", 100)])
def test_a_c_file_behind_a_header_of_a_cpp_program_gives_no_score_and_not_zero(unit, score):
    main = '#include <stdio.h>\n#include "add.h"\nint main() { printf("%d", add(1, 2)); }'
    files = {"main.cpp": main, "add.h": "int add(int, int);"}
    write_all("class/ann", files | {unit: "int add(int a, int b) { return a + b; }"})
    write("class/bob/a.py", SUM)
    assert scores("class", "-p", write_all("p", SAMPLE))["ann"] == score


@pytest.mark.parametrize(
    ("name", "score"), [("sum.py", 50), ("hw_sum_v2.py", 50), ("sum/main.py", 50), ("q1.py", None)]
)
def test_among_several_problems_a_brute_force_takes_no_files_place(name, score):
    write_all("sum", SAMPLE)
    write_all("product", {"1.in": "2 3", "1.ans": "6"})
    write_all("class/ann", {name: WRONG, "brute.py": SUM, "product.py": PRODUCT})
    assert scores("class", "-p", "sum", "-p", "product") == {"ann": score}


def test_a_class_one_level_down_is_not_one_student():
    write_all("hw1/submissions", {"ann/a.py": WRONG, "bob/b.py": WRONG, "cy/main.py": SUM})
    result = candycorn("grade", "hw1", "-p", write_all("p", SAMPLE))
    assert (result.status, "grade hw1/submissions" in result.err) == (2, True)


@pytest.mark.parametrize(("hard", "name"), [("5 5", "easy.py"), ("1 2\n", "q1.py")])
def test_a_folder_of_plain_problems_is_not_one_problem(hard, name):
    write_all("hw/easy", SAMPLE)
    write_all("hw/hard", {"1.in": hard, "1.ans": "25"})
    write(f"class/bob/{name}", SUM)
    result = candycorn("grade", "class", "-p", "hw")
    assert (result.status, "-p hw/easy -p hw/hard" in result.err) == (2, True)
    write("hw/candycorn.toml", 'tests = "."')
    assert scores("class", "-p", "hw") == {"bob": 50}


def test_folders_with_parts_of_their_own_are_problems():
    write_all("hw/sum/sample", SAMPLE)
    write_all("hw/product", {"1.in": "2 3", "1.ans": "6", "brute.py": PRODUCT})
    write_all("class", {"ann/sum.py": SUM, "ann/product.py": PRODUCT, "bob/sum.py": SUM})
    assert scores("class", "-p", "hw") == {"ann": 100, "bob": 50}


def test_canvas_keeps_a_problems_number_and_a_lone_student_whole():
    write_all("lab-1", {"1.in": "2 2", "1.ans": "4"})
    write_all("lab-2", {"1.in": "2 2", "1.ans": "4", "2.in": "3 5", "2.ans": "15"})
    labs = "-p", "lab-1", "-p", "lab-2"
    write_all("all", {"ann_101_9001_lab-2.py": PRODUCT, "dee_104_9005_lab-2-1.py": PRODUCT})
    rows = candycorn("grade", "all", *labs, "--json").rows.values()
    assert [row["problems"]["lab-2"]["score"] for row in rows] == [100, 100]
    write_all("one", {"cy_103_9003_lab1.py": SUM, "cy_103_9004_lab2.py": PRODUCT})
    assert scores("one", *labs) == {"cy": 100}
    write_all("unclear", {"cy_103_9003_a.py": SUM, "cy_103_9004_b.py": PRODUCT})
    assert candycorn("grade", "unclear", *labs).status == 2


def what_students_get(*options):
    candycorn("grade", "class", *options, "--report", "out")
    candycorn("grade", "class/a.py", *options, "--gradescope", "r.json")
    return b"".join(contents("out/students").values()).decode(), Path("r.json").read_text()


@pytest.mark.parametrize(
    ("name", "options", "is_shown"),
    [
        ("secret/1", [], False),
        ("tests/Hidden/1", [], False),
        ("private_3", [], False),
        ("secret/1", ["--show-tests"], True),
        ("easy/1", [], True),
        ("easy/1", ["--hide-tests"], False),
        ("sample_mean_02", ["--hide-tests"], False),
        ("examples_hidden/1", ["--hide-tests"], False),
        ("test/sample-2", ["--hide-tests"], True),
    ],
)
def test_which_tests_students_see(name, options, is_shown):
    write_all("p", {"sample/1.in": "1", "sample/1.ans": "1"})
    write_all("p", {f"{name}.in": "7654321", f"{name}.ans": "1234567"})
    write("class/a.py", "import sys\nprint(input(), file=sys.stderr); print(1)")
    for text in what_students_get("-p", "p", *options):
        assert ("7654321" in text, "1234567" in text) == (is_shown, is_shown)


def test_the_folder_of_the_tests_may_itself_be_the_secret_one_and_the_teacher_is_told():
    write_all("hidden", {"1.in": "7654321", "1.ans": "0"})
    write("class/a.py", "print(1)")
    assert "7654321" not in "".join(what_students_get("--tests", "hidden"))
    said = candycorn("grade", "class", "--tests", "hidden", "--report", "out").err
    assert "Students can see none" in said
