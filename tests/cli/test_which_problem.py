"""The folder is the problem, unless -p names another."""

import shutil
from pathlib import Path

import pytest

from harness.cli import INCONCLUSIVE
from tests.support import mazes
from tests.support.command import candycorn, contents, found, passing_status, write, write_all
from tests.support.problems import CAPPED, SAMPLE, SPEC, SUM, TO_STRESS

SWAPPED = mazes.SOLUTIONS["swapped_hands"]
ANY_PAIR = (
    "import sys\nn = int(open(sys.argv[1]).read())\n"
    "a, b = map(int, open(sys.argv[2]).read().split())\nsys.exit(a + b != n)"
)


def problem_line(result):
    [line] = [line for line in result.err.splitlines() if line.startswith("Problem: ")]
    return line


@pytest.mark.parametrize(
    ("parts", "solution"), [(".", "sol.py"), ("задача", "задача/sol.py"), (".", "mine/sol.py")]
)
def test_stress_needs_no_options_beside_a_spec_and_a_brute_force(parts, solution):
    write_all(parts, TO_STRESS)
    example = found(write(solution, CAPPED))["counterexample"]
    assert sum(map(int, example["input"].split())) == 10


def test_the_solutions_folder_comes_before_the_current_one():
    write_all(".", {"input.spec": SPEC, "brute.py": "print(0)"})
    write_all("a", TO_STRESS | {"sol.py": SUM})
    assert candycorn("stress", "a/sol.py", "--seconds", 0).status == INCONCLUSIVE


@pytest.mark.parametrize(
    "command",
    [
        "test sol.py",
        "stress sol.py --seconds 0",
        "diff sol.py 1.in",
        "shrink sol.py 1.in",
        "grade sol.py",
        "gen",
        "solve 1.in",
        "validate 1.in",
        "suite out --seconds 0",
        "audit",
        "export out",
    ],
)
def test_every_command_uses_the_folder_and_says_so(command):
    write_all(".", TO_STRESS | SAMPLE | {"sol.py": SUM, "submissions/accepted/a.py": SUM})
    result = candycorn(*command.split())
    assert result.status == passing_status(command), result.err
    assert problem_line(result).startswith("Problem: this folder, with ")


@pytest.mark.parametrize(
    "files",
    [
        {},
        {"1.in": mazes.SAMPLE, "1.ans": "37 5 5\n17 17 9\n"},
        {"tests/1.in": mazes.SAMPLE, "tests/1.ans": "37 5 5\n17 17 9\n"},
        {"gen.py": f"print({mazes.SAMPLE!r})"},
        {"notes.in": "an input with no answer", "other/1.in": "1 2", "other/1.ans": "3"},
    ],
)
def test_a_folder_with_no_problem_or_only_mazes_is_the_maze(files):
    write_all(".", files)
    result = candycorn("stress", SWAPPED, "--shrink-seconds", 0)
    assert (result.status, problem_line(result)) == (1, "Problem: the built-in maze.")


def test_a_file_on_the_command_line_does_not_count():
    shutil.copy(SWAPPED, "brute.py")
    assert "maze" in problem_line(candycorn("stress", "brute.py", "--shrink-seconds", 0))
    write_all(".", SAMPLE)
    assert "count of mazes" in candycorn("diff", "brute.py", "1.in").err


def test_p_maze_names_the_maze_unless_a_folder_has_that_name():
    write_all(".", TO_STRESS)
    assert candycorn("gen", "-p", "maze", "--size", "3x3").out.startswith("1\n3 3\n")
    write_all("maze", {"gen.py": "print(7)"})
    result = candycorn("gen", "-p", "maze")
    assert (result.status, "-p ./maze" in result.err) == (2, True)
    assert candycorn("gen", "-p", "./maze").out == "7\n"


def test_tests_that_are_no_mazes_make_a_problem_of_their_own():
    write_all("hw", SAMPLE)
    assert candycorn("grade", write("a.py", SUM), "--tests", "hw", "--json").rows["a.py"]["score"]


def test_test_stress_and_grade_use_the_same_checker():
    files = {"gen.py": "print(9)", "brute.py": "print(1, int(input()) - 1)", "checker.py": ANY_PAIR}
    write_all(".", files | {"1.in": "4", "1.ans": "1 3"})
    for text, status in ("print(int(input()) - 1, 1)", 0), ("print(0, 0)", 1):
        write("class/ann.py", text)
        for command in "test class/ann.py", "stress class/ann.py --seconds 0", "grade class":
            options = [] if command.startswith("test") else ["--shrink-seconds", 0]
            assert candycorn(*command.split(), *options).status == (
                status or passing_status(command)
            )


PLANTED = {
    "1.in": "5 5",
    "1.ans": "9",
    "tests/2.in": "6 6",
    "tests/2.ans": "9",
    "candycorn.toml": "tolerance = 0.9",
    "checker.py": "import sys\nsys.exit(open(sys.argv[2]).read() == '')",
    "weights.toml": "tests = 1",
}


@pytest.mark.parametrize("options", [[], ["-p", "."], ["--tests", "."]])
@pytest.mark.parametrize("place", ["class/ann", "class"])
def test_nothing_inside_a_submission_has_any_effect(options, place):
    write_all(".", {"big.in": "6 7", "big.ans": "13", "class/ann/main.py": CAPPED})
    write_all(place, PLANTED)
    row = candycorn("grade", "class", *options, "--json").rows["ann"]
    assert ([test["name"] for test in row["tests"]], row["score"]) == (["big"], 0)


def test_a_graded_file_is_no_part_of_the_problem():
    write_all(".", {"big.in": "6 7", "big.ans": "13", "ann.py": CAPPED})
    write("checker.py", PLANTED["checker.py"])
    assert candycorn("grade", "ann.py", "checker.py", "--json").rows["ann.py"]["score"] == 0


@pytest.mark.parametrize(
    "arguments", [".", ". -p .", "class -p class/ann", "class --tests class/ann", "class/bob"]
)
def test_grade_stops_where_a_students_tests_could_count(arguments):
    write_all(".", SAMPLE | {"class/bob/main.py": SUM})
    write_all("class/ann", SAMPLE | {"main.py": SUM})
    result = candycorn("grade", *arguments.split())
    assert (result.status, result.out) == (2, "")


def test_a_whole_suite_in_the_folder_keeps_its_weights():
    write_all("tests", {"a/1.in": "1 2", "a/1.ans": "3", "b/1.in": "7 7", "b/1.ans": "14"})
    write("tests/weights.toml", "a = 10\nb = 90")
    assert candycorn("grade", write("s.py", CAPPED), "--json").rows["s.py"]["score"] == 10
    write_all("sample", SAMPLE)
    assert candycorn("grade", "s.py", "--json").rows["s.py"]["score"] == 10
    write_all("extra", SAMPLE)
    result = candycorn("grade", "s.py")
    assert (result.status, 'tests = "tests"' in result.err) == (2, True)


def test_a_script_that_is_not_typed_is_confined(tmp_path):
    script = f"#!/bin/sh\necho x > {tmp_path}/decoy\necho 1 2\n"
    write("p/gen.sh", script).chmod(0o755)
    write("q/make.sh", script).chmod(0o755)
    write("q/candycorn.toml", 'generator = "make.sh"')
    for folder in "p", "q":
        assert candycorn("gen", "-p", folder).out == "1 2\n"
    assert not Path("decoy").exists()
    assert "runs unconfined" in candycorn("gen", "--generator", "p/gen.sh").err
    assert Path("decoy").exists()


def test_init_overwrites_nothing_and_its_files_change_nothing():
    write("p/Input.spec", SPEC)
    assert candycorn("init", "p").status == 0
    written = contents("p")
    assert (written.keys(), written["Input.spec"]) == (
        {"Input.spec", "candycorn.toml"},
        SPEC.encode(),
    )
    write_all("q", SAMPLE | {"sol.py": SUM})
    assert candycorn("init", "q").status == 0
    assert candycorn("grade", "q/sol.py", "-p", "q").status == 0


@pytest.mark.parametrize("part", ["interactor.py", "checker.py"])
def test_an_interactor_or_a_checker_makes_a_folder_a_problem(part):
    write(part, "import sys\nprint(sys.argv[1])")
    assert "maze" not in candycorn("solve").err.partition("\n")[0]


def test_a_stress_loop_does_not_make_a_folder_a_problem():
    write("check.py", "print('all is well')")
    assert "maze" in problem_line(candycorn("gen"))


@pytest.mark.parametrize("has_a_folder", [False, True])
def test_zeros_on_a_maze_that_nobody_named_are_no_marks(has_a_folder):
    write("dl/Ann_1_assignsubmission_file/main.py", SUM)
    write("sheet.csv", "Identifier,Full name,Grade,Maximum Grade\nParticipant 1,Ann,,100\n")
    if has_a_folder:
        write_all("sums/tests", SAMPLE)
    grading = "grade", "dl", "--report", "out", "--shrink-seconds", 0
    sheet = () if has_a_folder else ("--gradebook", "sheet.csv")
    result = candycorn(*grading, *sheet)
    assert (result.status, "-p maze" in result.err) == (2, True)
    assert ("-p sums" in result.err) == has_a_folder
    assert [path.name for path in Path("out").glob("[!.]*")] == []
    assert candycorn(*grading, *sheet, "-p", "maze").status == 1
