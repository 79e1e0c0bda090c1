"""A class of mixed submissions, as each course system would hand it over."""

import zipfile
from pathlib import Path

from tests.support.mazes import SOLUTIONS

_RIGHT = SOLUTIONS["flat_grid"].read_text()
KINDS = [
    ("AC", "maze.c", _RIGHT),
    (
        "WA",
        "Maze.C",
        _RIGHT.replace("walk(start, 3), walk(start, 1)", "walk(start, 1), walk(start, 3)"),
    ),
    ("CE", "maze.py", "def (\n"),
    (None, "maze.cpp", ""),
    ("AC", "my maze.py", SOLUTIONS["padded_string"].read_text()),
    ("RTE", "maze.py", "raise ValueError('<b>oops</b>')\n"),
    (None, "essay.pdf", "%PDF-1.4"),
    ("TLE", "maze.c", "int main(void) { for (volatile int spin = 1; spin;); }\n"),
]
LAYOUTS = {
    "moodle": "Student {n}_{id}_assignsubmission_file/{file}",
    "moodle-underscore": "Student {n}_{id}_assignsubmission_file_/{file}",
    "moodle-flat": "Student {n}_{id}_assignsubmission_file_{file}",
    "canvas": "student{n}_{id}_77{n}_{file}",
    "canvas-anonymous": "anon_{id}_77{n}_{file}",
}


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return Path(path)


def write_class(path, students, layout="moodle", kinds=KINDS):
    """Gives each student's verdict by id. No two programs are the same."""
    files, verdicts = {}, {}
    for n in range(students):
        verdict, file, text = kinds[n % len(kinds)]
        signature = f"# {n}\n" if file.endswith(".py") else f"/* {n} */\n"
        files[LAYOUTS[layout].format(n=n, id=1000 + n, file=file)] = text and signature + text
        verdicts[str(1000 + n)] = verdict
    write_zip(path, files)
    return verdicts


def verdicts_by_id(report):
    return {row["id"]: row["verdict"] for row in report["submissions"]}


def grades(report):
    """All but the measurements, which differ from run to run."""
    return [
        (row["name"], row["id"], row["verdict"], row["score"], row["groups"], row["hint"])
        for row in report["submissions"]
    ]
