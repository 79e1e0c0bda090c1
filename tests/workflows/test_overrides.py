"""The teacher's word is an input, and an output that the teacher has edited is left alone."""

import csv
from pathlib import Path

import pytest

from tests.support.command import candycorn, contents, write, write_all
from tests.support.problems import SAMPLE, SUM

WRONG = "input(); print(0)"
ANN, BOB = "class/Ann Lee_1_assignsubmission_file", "class/Bob Ray_2_assignsubmission_file"
SHEET = (
    "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments\n"
    "Participant 1,Ann Lee,,,20.00,-,\nParticipant 2,Bob Ray,,,20.00,-,\n"
    "Participant 3,Cy Wu,,,20.00,-,\n"
)


@pytest.fixture(autouse=True)
def _a_class():
    write_all(ANN, {"main.py": WRONG, "old/hw.py": SUM, "next.py.txt": SUM})
    write_all(BOB, {"hw.py": WRONG})
    write_all("p", SAMPLE)
    write("sheet.csv", SHEET)


def grade(overrides=None, *options):
    given = ["--overrides", write("marks.csv", overrides)] if overrides is not None else []
    problems = options or ("-p", "p")
    sheet = "--report", "out", "--gradebook", "sheet.csv"
    return candycorn("grade", "class", *problems, *sheet, "--json", *given)


def uploaded():
    rows = list(csv.reader(Path("out/upload.csv").read_text("utf-8-sig").splitlines()))[1:]
    return [row[3] for row in rows], [row[-1] for row in rows]


@pytest.mark.parametrize("file", ["hw.py", "old\\HW.py", "next.py.txt", f"{ANN}/old/hw.py"])
def test_an_override_chooses_a_file(file):
    assert grade().rows["Ann Lee"]["score"] is None
    row = grade(f"student,file\nAnn Lee,{file}\n").rows["Ann Lee"]
    assert (row["score"], row["override"]["file"]) == (100, file)


def test_a_chosen_file_that_fails_gets_its_mark():
    assert grade("student,file\n1,main.py\n").rows["Ann Lee"]["score"] == 0


@pytest.mark.parametrize(
    "text",
    [
        "student,score,comment\nBob Ray,60,Seen in person\n",
        "\ufeffStudent;Problem;Score;Comment\r\n\r\nbob  ray;p;12/20;Seen in person\r\n;;;\r\n",
        "comment,score,student\nSeen in person,60%,2\n",
    ],
)
def test_a_mark_and_its_comment_reach_every_output_and_survive_a_rerun(text):
    grade(text)
    assert "marks.csv" in grade().err
    marks, comments = uploaded()
    assert marks == ["", "12.00", ""]
    files = "grades.csv", "index.html", "students/Bob-Ray-2.html", "results.json"
    for shown in comments[1], *(Path("out", name).read_text() for name in files):
        assert "Seen in person" in shown


def test_a_late_resubmission_is_graded_even_for_a_student_who_is_only_in_the_sheet():
    write_all("late", {"bob.py": SUM, "cy/main.py": "import lib", "cy/lib.py": SUM})
    grade("student,file\nBob Ray,late/bob.py\nCy Wu,late/cy\n")
    assert uploaded()[0] == ["", "20.00", "20.00"]


def test_among_several_problems_an_override_is_for_one_or_for_the_total():
    write_all("q", SAMPLE)
    text = "student,problem,file,score\nAnn Lee,p,hw.py,\nAnn Lee,q,,50\nBob Ray,,,10\n"
    rows = grade(text, "-p", "p", "-p", "q").rows
    assert (rows["Ann Lee"]["score"], rows["Bob Ray"]["score"]) == (75, 10)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("name,mark\nBob Ray,1\n", "first row names the columns"),
        ("student,score\nBobby,1\n", "row 2: no student is called Bobby"),
        ("student,score\nBob Ray,120\n", "120 is no score"),
        ("student,score\nBob Ray,-1\n", "-1 is no score"),
        ("student,score\nBob Ray,7,5\n", "no heading"),
        ("student,score\nBob Ray,1\n2,2\n", "row 3 is for the same work"),
        ("student,problem,score\nBob Ray,q,1\n", "no problem is called q"),
        ("student,file\nBob Ray,other.py\n", "There is: hw.py"),
    ],
)
def test_a_row_that_cannot_be_used_is_refused_before_anything_is_graded(text, said):
    result = grade(text)
    assert (result.status, said in result.err) == (2, True), result.err
    assert not list(Path().glob("out/.candycorn/marks/*"))


def test_overrides_that_have_gone_stop_a_rerun_until_the_teacher_says_so():
    grade("student,score\nBob Ray,60\n")
    Path("marks.csv").unlink()
    assert grade().status == 2
    assert grade("").rows["Bob Ray"]["score"] == 0


def test_no_output_that_was_edited_is_overwritten_or_removed():
    grade()
    outputs = [name for name in contents("out") if not name.startswith(".candycorn")]
    assert {"upload.csv", "feedback.zip", "grades.csv", "sources/Bob-Ray-2/hw.py"} < {*outputs}
    for path in (Path("out", name) for name in outputs):
        written = path.read_bytes()
        path.write_bytes(written + b"12")
        before = contents("out")
        result = candycorn("grade", ANN, "-p", "p", "--report", "out")
        assert (result.status, "--overrides" in result.err) == (2, True)
        assert str(path) in result.err and contents("out") == before
        path.write_bytes(written)
    assert grade().status == 1
