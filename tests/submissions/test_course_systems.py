import tarfile
import zipfile

import pytest

from tests.support.classes import write_zip
from tests.support.command import candycorn, contents, write_all

RIGHT, WRONG = "print(input())", "print(input(), 0)"
BB, D2L = "Lab_1_%s_attempt_2026-03-0%d-10-20-30%s", "39706%d-2557369 - %s - Sep 24, 2026 %s/a.py"
DOWNLOADS = {
    "blackboard": (
        {
            BB % ("ann_lee", 1, "_old.py"): WRONG,
            BB % ("ann_lee", 2, "_new.py"): RIGHT,
            BB % ("ann_lee", 2, ".txt"): "Name: Ann Lee (ann_lee)\r\nAssignment: Lab_1\r\n",
            BB % ("bob", 1, "_a.py"): WRONG,
        },
        {("Ann Lee", "ann_lee"): 100, ("bob", "bob"): 0},
    ),
    "brightspace": (
        {
            D2L % (1, "Ann Lee", "1105 AM"): WRONG,
            D2L % (1, "Ann Lee", "1259 PM"): WRONG,
            D2L % (1, "Ann Lee", "105 PM"): RIGHT,
            D2L % (2, "Bob Roy-Li", "926 PM"): WRONG,
            "index.html": "<html>",
        },
        {("Ann Lee", "397061"): 100, ("Bob Roy-Li", "397062"): 0},
    ),
    "gradescope": (
        {
            "assignment_5_export/submission_11/a.py": RIGHT,
            "assignment_5_export/submission_12/a.py": WRONG,
            "assignment_5_export/submission_metadata.yml": "submission_11:\n  :submitters:\n"
            "  - :name: Ann Lee\n    :sid: '007'\n  :created_at: !ruby/object {}\n"
            "submission_12:\n  :submitters:\n  - :name: Bob\n    :sid: 8\n  - :name: Cy\n",
        },
        {("Ann Lee", "007"): 100, ("Bob, Cy", "8"): 0},
    ),
    "github classroom": (
        {
            "lab-1-submissions/lab-1-ann-l/src/a.py": RIGHT,
            "lab-1-submissions/lab-1-bob/a.py": WRONG,
        },
        {("ann-l", None): 100, ("bob", None): 0},
    ),
    "canvas": (
        {
            "team_7_4101_900001_a.py": RIGHT,
            "team_8_LATE_4102_900002_a.py": WRONG,
            "lab1_team_9_4106_900003_a.py": "import b\n" + RIGHT,
            "lab1_team_9_4106_900004_b.py": "x = 1",
            "team_10_4107_link.html": "<a>",
            "leeann_4103_text.html": "<p>",
            "roybob_LATE_4104_link.html": "<a>",
        },
        {("team_7", "4101"): 100, ("team_8", "4102"): 0}
        | {("lab1_team_9", "4106"): 100, ("team_10", "4107"): None}
        | {("leeann", "4103"): None, ("roybob", "4104"): None},
    ),
}


def write_tar(name, files):
    with tarfile.open(f"{name}.tar.gz", "w:gz") as archive:
        archive.add(write_all("inside", files), ".")
    return f"{name}.tar.gz"


def grade(*arguments):
    return candycorn(
        "grade", *arguments, "-p", write_all("t", {"1.in": "5", "1.ans": "5"}), "--json"
    )


@pytest.mark.parametrize("pack", [write_all, write_tar, lambda _, files: write_zip("c.ZIP", files)])
@pytest.mark.parametrize("system", DOWNLOADS)
def test_each_student_gets_one_row_for_the_last_attempt(system, pack):
    files, scores = DOWNLOADS[system]
    rows = grade(pack("class", files)).json["submissions"]
    assert {(row["name"], row["id"]): row["score"] for row in rows} == scores


def test_a_row_says_what_was_handed_in_instead_of_a_program():
    files = DOWNLOADS["canvas"][0] | {"cy_4105_900005_work.RAR": "Rar!"}
    rows = grade(write_zip("c.zip", files)).rows
    assert "typed into the course system" in rows["leeann"]["message"]
    assert "A link was handed in" in rows["roybob"]["message"]
    assert "not a .rar or .7z" in rows["cy"]["message"]


def test_a_rar_beside_a_source_is_named():
    write_all("class", {"ann/work.rar": "Rar!", "ann/starter.py": WRONG, "bob/a.py": RIGHT})
    grade("class", "--report", "out")
    assert b"work.rar cannot be opened" in contents("out")["grades.csv"]


def test_attempts_whose_dates_cannot_be_read_get_no_score():
    name = "%d-25 - %s - %d mai 2026 2126/%s.py"
    files = {name % (1, "Ida", 24, "old"): RIGHT, name % (1, "Ida", 25, "new"): WRONG}
    rows = grade(write_all("class", files | {name % (2, "Hal", 24, "a"): RIGHT})).rows
    assert (rows["Ida"]["score"], rows["Hal"]["score"]) == (None, 100)
    assert "which attempt is the last" in rows["Ida"]["message"]


def write_old_zip(name, files, encoding):
    class Unmarked(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):  # noqa: N802
            return self.filename.encode(encoding), self.flag_bits

    with zipfile.ZipFile(name, "w") as archive:
        for path, text in files.items():
            archive.writestr(Unmarked(path), text)


def test_the_encoding_applies_to_a_students_own_zip():
    write_all("class", {"ann/notes.txt": "", "bob/a.py": RIGHT})
    write_old_zip(
        "class/ann/a.zip", {"主要.py": f"import 工具\n{RIGHT}", "工具.py": "x = 1"}, "gbk"
    )
    grade("class", "--report", "out")
    assert b"--encoding" in contents("out")["grades.csv"]
    assert grade("class", "--encoding", "gbk").rows["ann"]["score"] == 100


@pytest.mark.parametrize(
    ("encoding", "name"), [("gbk", "王伟"), ("big5", "許功蓋"), ("cp437", "Zoë")]
)
def test_names_in_an_old_zip_are_read_in_the_encoding_that_is_given(encoding, name):
    files = {
        f"{each}_{n}_assignsubmission_file/a.py": RIGHT for n, each in enumerate([name, "Bob"])
    }
    write_old_zip("old.zip", files, encoding)
    garbled = grade("old.zip")
    assert ("--encoding" in garbled.err, [row["score"] for row in garbled.rows.values()]) == (
        True,
        [100, 100],
    )
    read = grade("old.zip", "--encoding", encoding)
    assert ("--encoding" in read.err, set(read.rows)) == (False, {name, "Bob"})


def test_a_windows_separator_before_an_x_still_separates():
    files = {f"class\\{name}\\a.py": RIGHT for name in ("ann", "xavier")}
    assert set(grade(write_zip("c.zip", files)).rows) == {"ann", "xavier"}


def test_an_id_cannot_name_a_path_and_a_students_own_report_hides_nothing():
    index = "".join(
        f"s{n}:\n  :submitters:\n  - {{':name': A, ':sid': /../../{n}/x}}\n" for n in "12"
    )
    files = {
        "s1/a.py": RIGHT,
        "s2/a.py": WRONG,
        "s2/.candycorn/x": "",
        "submission_metadata.yml": index,
    }
    rows = grade(write_all("class", files), "--report", "out").json["submissions"]
    assert [row["score"] for row in rows] == [100, 0]
    assert sorted(contents("out/sources")) == ["A-1-x/a.py", "A-2-x/a.py"]
