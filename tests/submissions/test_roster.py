import stat
import zipfile
from pathlib import Path

import pytest

from harness.archives import archive_members
from harness.errors import NothingToRunError, UnusableError
from harness.submissions.grades import Student
from harness.submissions.roster import gather
from tests.support.classes import write_zip
from tests.support.command import write, write_all

MAIN = "int main() {}"


def roster(*paths):
    """Each student's files to build, or the reason why there are none."""

    def program(submission):
        try:
            return sorted(dict(submission.program().files))
        except NothingToRunError as reason:
            return str(reason)

    return {each.student: program(each) for each in gather([Path(path) for path in paths])}


def zipped(files):
    return write_zip("inner.zip", files).read_bytes()


@pytest.mark.parametrize("pack", [write_zip, write_all])
def test_moodle_keeps_names_in_any_script_and_tells_namesakes_apart(pack):
    files = {
        "王 伟_11_assignsubmission_file/迷宫.CPP": MAIN,
        "王 伟_12_assignsubmission_file_/a.c": MAIN,
        "Zoë O'Neil_13_assignsubmission_file_my_maze.py": "pass",
        "Ali_14_assignsubmission_onlinetext/onlinetext.html": "<p>",
        "Ali_14_assignsubmission_file/a.c": MAIN,
        "__MACOSX/王 伟_11_assignsubmission_file/._迷宫.CPP": "\0",
        ".DS_Store": "\0",
    }
    assert roster(pack("class.ZIP" if pack is write_zip else "class", files)) == {
        Student("王 伟", "11"): ["迷宫.CPP"],
        Student("王 伟", "12"): ["a.c"],
        Student("Zoë O'Neil", "13"): ["my_maze.py"],
        Student("Ali", "14"): ["a.c"],
    }


def test_canvas_keeps_ids_and_lateness():
    files = {
        "doejane_101_9001_maze_2_final.cpp": MAIN,
        "roesam_LATE_102_9002_main-1.cpp": '#include "grid.h"\n' + MAIN,
        "roesam_LATE_102_9003_grid-1.h": "",
        "anon_Xy7z_9004_a.c": MAIN,
        "LATE_anon_104_9005_all.zip": zipped({"src/a.c": MAIN}),
    }
    assert roster(write_zip("submissions.zip", files)) == {
        Student("doejane", "101", late=False): ["maze_2_final.cpp"],
        Student("roesam", "102", late=True): ["grid.h", "main.cpp"],
        Student("anon", "Xy7z", late=False): ["a.c"],
        Student("anon", "104", late=True): ["a.c"],
    }


def test_a_folder_of_files_and_a_folder_a_student():
    write_all("files", {"ann.c": MAIN, "bob.py": "pass", "README.md": ""})
    assert roster("files") == {Student("ann.c"): ["ann.c"], Student("bob.py"): ["bob.py"]}
    folders = {"ann/main.py": "import grid", "ann/grid.py": "x = 1", "bob/src/a.c": MAIN}
    expected = {Student("ann"): ["grid.py", "main.py"], Student("bob"): ["a.c"]}
    assert roster(write_all("folders", folders)) == expected
    assert roster(write_zip("a.zip", {f"week 3/{n}": t for n, t in folders.items()})) == expected


def test_a_folder_that_holds_one_program_is_one_submission():
    files = {"main.c": '#include "grid.h"\n' + MAIN, "grid.h": "", "grid.c": '#include "grid.h"'}
    assert roster(write_all("ann", files)) == {Student("ann"): ["grid.c", "grid.h", "main.c"]}


def test_every_student_gets_a_row_that_says_why_nothing_runs():
    files = {
        "ambiguous/a.cpp": MAIN,
        "ambiguous/b.cpp": MAIN + " ",
        "blank/a.cpp": "\n",
        "broken/a.zip": "not a zip",
        "deep/1.zip": zipped({"2.zip": zipped({"3.zip": zipped({"a.c": MAIN})})}),
        "essay/essay.pdf": "%PDF",
        "huge/a.zip": zipped({"a.c": " " * (65 << 20)}),
        "notepad/a.py.txt": "pass",
        "nothing/": "",
        "right/a.c": MAIN,
    }
    rows = {student.name: row for student, row in roster(write_zip("a.zip", files)).items()}
    assert rows == {
        "ambiguous": "It is not clear which file is the program: a.cpp, b.cpp. Keep one.",
        "blank": "a.cpp is empty.",
        "broken": "a.zip cannot be opened as a zip: File is not a zip file",
        "deep": "1.zip/2.zip/3.zip: zips lie more than 2 deep in each other",
        "essay": "No file is in a supported language: essay.pdf.",
        "huge": "the files pass the limit of 64 MiB",
        "notepad": "No file is in a supported language: a.py.txt. Remove the .txt from its name.",
        "nothing": "Nothing was handed in.",
        "right": ["a.c"],
    }


def test_paths_cannot_climb_out_and_links_are_not_followed(tmp_path):
    secret = write(tmp_path / "secret.c", MAIN)
    link = zipfile.ZipInfo("link/a.c")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    files = {"up/../../../a.c": MAIN, "/rooted/a.c": MAIN, "back\\..\\a.c": MAIN, link: str(secret)}
    a_link = "No file is in a supported language: a.c (a link)."
    assert roster(write_zip("a.zip", files)) == {
        Student("up"): ["a.c"],
        Student("rooted"): ["a.c"],
        Student("back"): ["a.c"],
        Student("link"): a_link,
    }
    Path("class/link").mkdir(parents=True)
    Path("class/link/a.c").symlink_to(secret)
    assert roster("class") == {Student("link"): a_link}


def test_an_archive_past_the_limits_is_refused_unread():
    with zipfile.ZipFile("big.zip", "w") as archive:
        archive.writestr("a.c", MAIN)
        archive.filelist[0].file_size = 5 << 30
    with pytest.raises(UnusableError, match="unpacks to more than 4,096 MiB"):
        roster("big.zip")
    many = write_zip("many.zip", {f"{n}/": "" for n in range(11)})
    with pytest.raises(UnusableError, match="more than 10 files"):
        archive_members(many, many.name, max_files=10)


@pytest.mark.long
def test_a_class_of_more_than_100000_files_is_refused():
    with pytest.raises(UnusableError, match="more than 100,000 files"):
        roster(write_zip("many.zip", {f"{n}/": "" for n in range(100_001)}))


def test_folders_that_are_named_one_by_one_are_students_whatever_they_hold():
    files = {"ann/src/a.c": MAIN, "bob/src/a.c": MAIN, "cy/a.c": MAIN, "cy/b.c": MAIN + " "}
    write_all(".", files | {"dee.zip": "not a zip"})
    Path("Eve_5_assignsubmission_file").mkdir()
    assert roster("ann", "bob", "cy", "dee.zip", "Eve_5_assignsubmission_file") == {
        Student("ann"): ["a.c"],
        Student("bob"): ["a.c"],
        Student("cy"): "It is not clear which file is the program: a.c, b.c. Keep one.",
        Student("dee.zip"): "dee.zip cannot be opened as a zip: File is not a zip file",
        Student("Eve", "5"): "Nothing was handed in.",
    }


def test_late_work_beside_a_class_keeps_its_names():
    files = {"all/ann.c": MAIN, "all/bob.c": MAIN + " ", "late/bob.c": MAIN, "late/cy.pdf": ""}
    write_all(".", files)
    names = [student.name for student in roster("all", "late")]
    assert names == ["ann.c", "all/bob.c", "late/bob.c", "cy.pdf"]


def test_a_readme_beside_the_class_folder_changes_nothing():
    files = {"README.md": "", "class/ann/a.c": MAIN, "class/bob/a.c": MAIN}
    assert list(roster(write_zip("a.zip", files))) == [Student("ann"), Student("bob")]


@pytest.mark.parametrize("pack", [write_zip, write_all])
@pytest.mark.parametrize("form", ["{}_{}_assignsubmission_file/a.c", "{0}_{1}_9{1}_a.c"])
def test_a_download_for_each_section_gives_a_row_for_each_student(pack, form):
    sections = {"A": {"ann": "101", "bo": "102"}, "B": {"cy": "103"}}
    Path("class").mkdir()
    for section, students in sections.items():
        files = {form.format(*each): MAIN for each in students.items()}
        pack(f"class/{section}" + ".zip" * (pack is write_zip), files)
    assert list(roster("class")) == [
        Student(*e, None if "assign" in form else False)
        for s in sections.values()
        for e in s.items()
    ]


def test_files_that_fit_canvas_by_chance_do_not_make_a_student_a_section():
    files = {"main.c": MAIN, "input_1_10_small.txt": "", "input_2_1000_large.txt": ""}
    write_all("class/ann", files)
    write_all("class/bo", files)
    assert roster("class") == {Student("ann"): ["main.c"], Student("bo"): ["main.c"]}


def test_one_student_among_others_cannot_pose_as_several():
    posing = {f"cy/{who}_assignsubmission_file/a.c": MAIN for who in ("ann_1", "bo_2")}
    write_all("class", {"ann/a.c": MAIN, "bo/a.c": MAIN} | posing)
    assert list(roster("class")) == [Student("ann"), Student("bo"), Student("cy")]


def test_canvas_takes_the_last_of_two_attempts_and_drops_a_uuid():
    uuid = "0a1b2c3d-0000-4000-8000-123456789012"
    files = {"doe_7_1_old.c": MAIN, "doe_LATE_7_5_new.c": MAIN + " ", "roe_8_2_a.py": "import b"}
    files |= {"poe_LATE_9_4_old.c": MAIN, "poe_9_6_new.c": MAIN + " "}
    write_all("class", files | {f"roe_8_3_b-{uuid}.py": "x = 1"})
    assert roster("class") == {
        Student("doe", "7", late=True): ["new.c"],
        Student("poe", "9", late=False): ["new.c"],
        Student("roe", "8", late=False): ["a.py", "b.py"],
    }


def test_students_whose_names_look_hidden_are_kept():
    files = {".NET Ned/a.c": MAIN, "bob~/a.c": MAIN, "cy/a.c": MAIN, "cy/.old/a.c": MAIN + " "}
    clutter = {".git/hooks/a.py": "", ".gitignore": "", ".cache/x": "", "cy/a.c~": ""}
    expected = {Student(name): ["a.c"] for name in (".NET Ned", "bob~", "cy")}
    assert roster(write_all("class", files | clutter)) == expected
    assert roster(write_zip("class.zip", files | clutter)) == expected


def test_canvas_keeps_a_number_that_is_part_of_a_files_name():
    files = {"doe_7_1_main-2.cpp": '#include "lab-3.h"\n' + MAIN, "doe_7_2_lab-3.h": ""}
    assert roster(write_all("class", files)) == {
        Student("doe", "7", late=False): ["lab-3.h", "main.cpp"]
    }


def test_3000_python_files_from_one_student_are_each_read_once():
    files = {f"ann/m{n}.py": f"import m{n + 1}\nprint({n})" for n in range(3000)}
    assert len(roster(write_zip("class.zip", files | {"bob/a.c": MAIN}))[Student("ann")]) == 3000


@pytest.mark.parametrize(
    "names",
    [
        "hw_1_2024_ann.c hw_1_2024_bob.c",
        "cs101_2026_1001_ann.c cs101_2026_1002_bob.c",
        "math_101_1001_ann.c math_101_1002_bob.c",
        "cs101_2026_1001_ann.c cs101_2026_1002_bob.c cs102_2026_1003_cy.c",
        "cs101_2026_1001_ann.c cs101_2026_1002_bob.pdf",
    ],
)
def test_a_teachers_naming_scheme_is_not_taken_for_canvas(names):
    files = dict.fromkeys(names.split(), MAIN)
    assert list(roster(write_all("class", files))) == list(map(Student, files))


@pytest.mark.parametrize(
    ("files", "program"),
    [
        ({"maze.py": "input()", "test_maze.py": "import maze"}, ["maze.py"]),
        ({"stack.py": "def push(): pass", "stack_test.py": "import stack\nf()"}, ["stack.py"]),
        ({"g.py": "x = 1", "a_test.py": "import g\ninput()"}, ["a_test.py", "g.py"]),
        ({"a.py": "import b\nb.f()", "b.py": "M = 7\ndef f(): input()"}, ["a.py", "b.py"]),
        ({"a.py": "input()", "unused.py": "def f(): pass"}, ["a.py", "unused.py"]),
        ({"a.c": MAIN, "test_a.c": MAIN + " "}, ["a.c"]),
        ({"a.c": MAIN, "tests.zip": "not a zip"}, ["a.c"]),
        ({"m.py": "import sys, grid as g", "grid.py": "x = 1"}, ["grid.py", "m.py"]),
        (
            {"m.py": "from lib.a import f", "lib/a.py": "from lib import b", "lib/b.py": "x = 1"},
            ["lib/a.py", "lib/b.py", "m.py"],
        ),
    ],
)
def test_the_program_is_found_among_what_else_a_student_hands_in(files, program):
    write_all("class/ann", files)
    assert roster("class") == {Student("ann"): program}


def test_a_project_beside_a_zip_of_itself_is_built_once():
    files = {"p/main.c": MAIN, "p/grid.c": "int f;"}
    write_all("class/ann", files | {"p.zip": zipped(files)})
    assert roster("class") == {Student("ann"): ["grid.c", "main.c"]}
