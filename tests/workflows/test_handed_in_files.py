"""The file that students were asked for, and the other files that come with a program."""

import pytest

from tests.support.command import candycorn, write, write_all
from tests.support.problems import SUM

TESTS = {
    f"tests/{name}.{ending}": text
    for name, texts in {"easy/1": ("0 0", "0"), "hard/1": ("1 2", "3")}.items()
    for ending, text in zip(("in", "ans"), texts, strict=True)
}
HALF, NOTHING = "input(); print(0)", "input()"
TWICE = "def add(a, b): return a + b"
USES = "print(add(*map(int, input().split())))"
JAVA = """public class Sum { public static void main(String[] a) {
    var in = new java.util.Scanner(System.in); %s } }"""


def graded(files, *options):
    write_all("class/ann", files)
    write("class/bob/sum.py", SUM)
    return candycorn("grade", "class", "-p", write_all("p", TESTS), "--json", *options).rows["ann"]


def test_each_folder_under_tests_is_a_group():
    row = graded({"a.py": HALF})
    assert (row["score"], len(row["groups"])) == (50, 2)


@pytest.mark.parametrize(
    ("files", "score"),
    [
        ({"week1/Sum.py": SUM, "main.py": NOTHING, "greet.py": NOTHING}, 100),
        ({"sum.py": HALF, "greet.py": NOTHING}, 50),
        ({"sum.py": NOTHING, "hw.py": SUM}, None),
        ({"sum.py": HALF, "sum (1).py": SUM}, None),
        ({"sum.py": NOTHING, "brute.py": SUM, "test_sum.py": "import sum"}, 0),
        ({"a/sum.py": SUM, "b/sum.py": HALF}, None),
        ({"misnamed.py": SUM}, 100),
    ],
)
def test_the_file_that_was_asked_for_is_graded(files, score):
    assert graded(files, "--submission-file", "sum.py")["score"] == score


@pytest.mark.needs("javac")
def test_a_starter_beside_mavens_source_folder_is_passed_over():
    files = {"src/java/Sum.java": JAVA % ""}
    files["src/main/java/Sum.java"] = JAVA % "System.out.println(in.nextInt() + in.nextInt());"
    assert graded(files, "--submission-file", "Sum.java")["score"] == 100


def test_each_of_several_problems_may_ask_for_its_own_file():
    for name in "p", "q":
        write_all(name, TESTS | {"candycorn.toml": f'submission-file = "{name}x1.py"'})
    write_all("class/ann", {"px1.py": SUM, "qx1.py": HALF})
    write_all("class/bob", {"px1.py": SUM})
    rows = candycorn("grade", "class", "-p", "p", "-p", "q", "--json").rows
    assert (rows["ann"]["score"], rows["bob"]["score"]) == (75, 50)


@pytest.mark.parametrize(
    "files",
    [
        {"app/a.py": f"from lib.ops import add\n{USES}", "lib/ops.py": TWICE},
        {"src/a.py": f"from src.ops import add\n{USES}", "src/ops.py": TWICE},
        {"app/a.py": f"from ops import add\n{USES}", "lib/ops.py": f"{TWICE}\nadd(1, 2)"},
        {"a.py": f"exec(open('k.txt').read())\n{USES}", "k.txt": TWICE},
        {"x/src/a.py": f"exec(open('data/k.txt').read())\n{USES}", "x/data/k.txt": TWICE},
        {"a.py": f"exec(open(__file__[:-4] + 'k.txt').read())\n{USES}", "k.txt": TWICE},
        {
            "a.py": f"import os\nif os.path.exists('in.txt'): input = open('in.txt').read\n{SUM}",
            "in.txt": "0 0",
        },
    ],
)
def test_a_program_finds_the_modules_and_data_that_were_handed_in_with_it(files):
    assert graded(files)["score"] == 100


def test_a_data_file_that_cannot_be_reached_gives_no_score():
    row = graded({"src/a.py": f"exec(open('../k.txt').read())\n{USES}", "k.txt": TWICE})
    assert (row["score"], "cannot open k.txt" in row["message"]) == (None, True)


def test_the_teachers_data_file_wins_over_the_students():
    files = {"a.py": f"exec(open('k.txt').read())\n{USES}", "k.txt": "def add(a, b): return 7"}
    assert graded(files, "--file", write("k.txt", TWICE))["score"] == 100


@pytest.mark.needs("javac")
@pytest.mark.parametrize("folder", ["src/main/java/com/school", "Work/src/com/school"])
def test_a_driver_calls_a_java_class_in_any_package(folder):
    driver = (
        JAVA.replace("Sum", "Driver") % "System.out.println(Calc.add(in.nextInt(), in.nextInt()));"
    )
    calc = "package com.school; class Calc { static int add(int a, int b) { return a + b; } }"
    assert (
        graded({f"{folder}/Calc.java": calc}, "--driver", write("Driver.java", driver))["score"]
        == 100
    )
