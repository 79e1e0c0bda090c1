from pathlib import Path

import pytest

from tests.support.classes import KINDS, LAYOUTS, verdicts_by_id, write_class, write_zip
from tests.support.command import UNHURRIED_SHRINKING, candycorn, contents, write, write_all
from tests.support.mazes import SAMPLE, SOLUTIONS, altered_c, text_of
from tests.support.tools import needing

SMALL = text_of("#S#/E.#/###")


def test_a_mixed_class_gets_every_verdict_as_expected():
    write("tests/a.in", SAMPLE)
    expected = write_class("class.zip", len(KINDS))
    result = candycorn("grade", "class.zip", "--tests", "tests", "--time-limit", 0.2, "--json")
    assert (result.status, verdicts_by_id(result.json)) == (1, expected)
    for row in result.json["submissions"]:
        assert (row["score"] is None) == (row["verdict"] is None)
        assert bool(row["message"]) == (row["verdict"] != "AC")
        assert bool(row["counterexample"]) == (row["verdict"] in ("WA", "RTE", "TLE"))


@pytest.mark.parametrize(
    ("scoring", "score"), [("by-group", 25), ("by-test", 75), ("all-or-nothing", 0)]
)
def test_scoring(scoring, score):
    tests = {"easy/1.in": SMALL, "easy/2.in": SMALL, "hard/1.in": SMALL, "hard/2.in": SAMPLE}
    write_all("tests", tests | {"weights.toml": "easy = 1\nhard = 3"})
    arguments = SOLUTIONS["swapped_hands"], "--tests", "tests", "--scoring", scoring
    assert candycorn("grade", *arguments, "--json").json["submissions"][0]["score"] == score


def test_a_group_stops_at_its_first_time_out():
    write_all("tests", {"a/1.in": SMALL, "a/2.in": SAMPLE, "a/3.in": SMALL, "b/1.in": SMALL})
    arguments = "--tests", "tests", "--time-limit", 0.1, "--shrink-seconds", 0, "--json"
    row = candycorn("grade", altered_c("if (width == 8) sleep(9);"), *arguments).rows["sol.c"]
    verdicts = [(test["name"], test["verdict"]) for test in row["tests"]]
    assert (verdicts, row["score"]) == ([("a/1", "AC"), ("a/2", "TLE"), ("b/1", "AC")], 50)


def test_by_test_runs_every_test_even_of_a_result_that_was_saved_by_group():
    write_all("tests", {f"{n}.in": SMALL if n else SAMPLE for n in range(10)})
    solution = altered_c("if (width == 8) sleep(9);")
    arguments = "--tests", "tests", "--time-limit", 0.1, "--shrink-seconds", 0, "--report", "out"
    for scoring, score in ("by-group", 0), ("by-test", 90):
        result = candycorn("grade", solution, *arguments, "--scoring", scoring, "--json")
        assert result.rows["sol.c"]["score"] == score


def test_tests_that_would_be_lost_are_refused():
    def refusal():
        result = candycorn("grade", SOLUTIONS["flat_grid"], "--tests", "tests")
        assert result.status == 2
        return result.err

    write_all("tests", {"easy/1.in": SMALL, "weights.toml": "easy = 1\nhard = 9"})
    assert "the group hard has a weight, but no tests" in refusal()
    Path("tests/weights.toml").unlink()
    for target, cause in ("gone", "tests/hard: No such file"), (".", "a link to a folder above"):
        Path("tests/hard").symlink_to(target)
        assert cause in refusal()
        Path("tests/hard").unlink()


DOUBLE = "def double(n): return %d * n\nif __name__ == '__main__': print(double(int(input())))"
JAVA = "public class Main { public static void main(String[] a) { %s } }"
READ = "new java.util.Scanner(System.in).nextInt()"


@pytest.mark.parametrize(
    ("files", "file", "verdict"),
    [
        ({"solution.py": DOUBLE % 2, "test.py": "import solution\nprint(1)"}, "solution.py", "AC"),
        ({"solution.py": DOUBLE % 3, "test.py": "import solution\nprint(2)"}, "solution.py", "WA"),
        ({"a.py": DOUBLE % 2, "visualize.py": "import a\nprint('#')"}, None, None),
        ({"a.py": DOUBLE % 3, "gen.py": "print(2)"}, "a.py", "WA"),
        (
            {"src/go.py": "import a\na.run()", "src/a.py": "def run(): print(3 * int(input()))"},
            "src/go.py",
            "WA",
        ),
        ({"old.py": DOUBLE % 3, "new.py": DOUBLE % 2}, None, None),
        ({"good.py": DOUBLE % 2, "lucky.py": "input(); print(2)"}, None, None),
        needing(
            "Main.java",
            {
                "Main.java": JAVA % f"System.out.println(2 * {READ});",
                "TestMain.java": JAVA.replace("Main", "TestMain") % "org.junit.Missing.run();",
            },
            "Main.java",
            "AC",
        ),
        needing(
            "solution.js",
            {
                "solution.js": "console.log(2 * require('fs').readFileSync(0))",
                "solution.test.js": "require('./solution'); test()",
            },
            "solution.js",
            "AC",
        ),
    ],
)
def test_the_program_that_reads_the_input_is_graded_and_named(files, file, verdict):
    write_all("t", {"1.in": "1", "1.ans": "2", "2.in": "21", "2.ans": "42"})
    write_all("class/ann", files)
    row = candycorn("grade", "class", "--problem", "t", "--json").rows["ann"]
    assert (row["file"], row["verdict"]) == (file, verdict)


def test_a_program_that_was_passed_over_is_named():
    write_all("t", {"1.in": "1", "1.ans": "2"})
    write_all("class/ann", {"old.py": DOUBLE % 3, "main.py": DOUBLE % 2})
    write_all("class/bo", {"main.py": DOUBLE % 2, "show.py": "print(input())"})
    candycorn("grade", "class", "-p", "t", "--report", "out")
    sheet = Path("out/grades.csv").read_text()
    assert "main.py was graded, and not old.py." in sheet
    assert "main.py was graded, and not show.py." in sheet


def test_a_draft_that_the_program_never_uses_need_not_compile():
    main = '#include <stdio.h>\n#include "f.h"\nint main() { int n; scanf("%d", &n); show(n); }'
    show = '#include <stdio.h>\nvoid show(int n) { printf("%d", 2 * n); }'
    files = {"main.c": main, "f.h": "void show(int);", "f.c": show, "notes.c": "to do"}
    write_all("t", {"1.in": "1", "1.ans": "2"})
    write_all("class/ann", files)
    write_all("class/bo", files | {"f.c": show + " oops"})
    rows = candycorn("grade", "class", "-p", "t", "--json").rows
    assert (rows["ann"]["score"], rows["bo"]["verdict"]) == (100, "CE")
    assert rows["ann"]["message"] == "It builds only without its unused files: notes.c."


def test_the_table_follows_the_counterexample():
    programs = SOLUTIONS["swapped_hands"], SOLUTIONS["flat_grid"]
    out = candycorn("grade", *programs, *UNHURRIED_SHRINKING).out
    assert "Wrong answer on a 4×3 maze (the smallest possible)" in out
    heading, wrong, right = (line.split() for line in out.splitlines()[-5:-2])
    assert heading == ["submission", "language", "verdict", "score", "time", "memory", "file"]
    assert wrong[:4] == ["swapped_hands.py", "python", "WA", "0"]
    assert right[:4] == ["flat_grid.c", "c", "AC", "100"]


def test_a_program_in_several_files_and_in_a_zip_of_its_own():
    head, main = SOLUTIONS["flat_grid"].read_text().split("int main(void)")
    files = {"p/grid.h": head, "p/main.c": f'#include "grid.h"\nint run(void){main}'}
    files["p/start.c"] = "int run(void);\nint main(void) { return run(); }"
    write("class/ann/work.zip", write_zip("work.zip", files).read_bytes())
    assert candycorn("grade", "class", "--json").rows["ann"]["verdict"] == "AC"


def test_a_zip_that_is_passed_over_is_named_in_every_report_of_that_student_alone():
    right = SOLUTIONS["flat_grid"].read_text()
    write_all("class", {"ann/a.c": right, "ann/final.zip": "not a zip", "bob/a.c": right})
    write("tests/a.in", SAMPLE)
    result = candycorn("grade", "class", "--tests", "tests", "--report", "out")
    assert (result.status, result.out.count("see its note")) == (0, 1)
    naming = {name for name, data in contents("out").items() if b"final.zip cannot be" in data}
    assert naming == {"grades.csv", "index.html", "results.json", "students/ann.html"}


@pytest.mark.long
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_class_of_300_gets_every_verdict_as_expected(layout, tmp_path_factory):
    kinds = [*KINDS[:4], *KINDS[:4], *KINDS[:7], *KINDS[:4], *KINDS]
    expected = write_class("class.zip", 300, layout, kinds)
    # The layouts hold the same programs, so all but the first find their marks saved.
    report = tmp_path_factory.getbasetemp() / "class-of-300"
    result = candycorn("grade", "class.zip", "--report", report, "--json")
    assert verdicts_by_id(result.json) == expected
    assert len(list(report.glob("students/*.html"))) == 300


@pytest.mark.parametrize("user", ["test.py", "visualize.py"])
def test_a_file_that_imports_main_never_takes_its_place(user):
    files = {"main.py": "import lib\nlib.run()", "lib.py": "def run(): print(input())"}
    write_all("class/ann", files | {user: "import main\nprint('ok')"})
    tests = write_all("t", {"1.in": "5", "1.ans": "5"})
    row = candycorn("grade", "class", "-p", tests, "--json").rows["ann"]
    assert (row["file"], row["score"]) == ("main.py", 100)
