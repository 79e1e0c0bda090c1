"""On a kernel without Landlock. Every attempt aims at a file that the test has made."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest

from tests.support.command import candycorn, passing_status, write, write_all
from tests.support.kernels import become_linux_4_14
from tests.support.mazes import SAMPLE, SOLUTIONS
from tests.support.problems import SUM, SUM_IN_C

IS_ROOT = os.geteuid() == 0
SYSTEM_TOOLS = {"PATH": "/usr/bin:/bin"}
"""Another user cannot run a Python that lies in root's home folder."""


def on_an_old_kernel(*arguments, **options):
    return candycorn(*arguments, preexec_fn=become_linux_4_14, **options)


@pytest.fixture
def open_folder(monkeypatch):
    """A current folder that other users can reach, as Gradescope's is."""
    folder = Path(tempfile.mkdtemp())
    folder.chmod(0o755)
    monkeypatch.chdir(folder)
    yield folder
    shutil.rmtree(folder)


@pytest.mark.parametrize("command", ["diff", "shrink", "stress --seconds 0"])
def test_the_users_own_code_runs_with_a_note(command):
    result = on_an_old_kernel(*command.split(), SOLUTIONS["flat_grid"], stdin=SAMPLE)
    assert result.status == passing_status(command)
    assert "Programs run unconfined" in result.err


def test_the_doctor_says_what_is_needed():
    assert "needs Linux 5.13" in on_an_old_kernel("doctor", env={"PATH": ""}).out


def test_grade_stops_while_a_submission_could_read_the_answers(open_folder):
    write_all("p", {"1.in": "1 2", "1.ans": "3"})
    grading = "grade", write("s.c", SUM_IN_C), "-p", "p"
    result = on_an_old_kernel(*grading)
    assert (result.status, result.out) == (2, "")
    assert all(each in result.err for each in ("no Landlock", "--unconfined"))
    assert ("chmod o= p s.c" in result.err) == IS_ROOT

    result = on_an_old_kernel(*grading, "--unconfined")
    assert (result.status, "Programs run unconfined" in result.err) == (0, True)


ATTEMPTS = {
    "reads": "open('{top}/p/1.ans').read()",
    "lists": "os.listdir('{top}/p')",
    "peeks": "open('{top}/class/right.py').read()",
    "writes": "open('{top}/results/results.json', 'w')",
    "forks": "os.fork() or os._exit(0)",
    "connects": "socket.socket()",
    "rises": "os.setuid(0)",
}


def check_as_another_user(top):
    attempt = "import os, socket\ntry:\n    {}\nexcept OSError:\n    print(3)"
    programs = {
        f"{name}.py": attempt.format(each.format(top=top)) for name, each in ATTEMPTS.items()
    }
    litter = Path(tempfile.gettempdir(), f"{top.name}-litter")
    programs |= {
        "right.py": SUM,
        "right.c": SUM_IN_C,
        "files.py": "open('f', 'w').write('3')\nopen('/dev/stdout', 'w').write(open('f').read())",
        "litters.py": f"open('{litter}', 'w').close()\nprint(3)",
        "includes.c": SUM_IN_C.replace("a + b", f'\n#include "{top}/p/1.ans"\n'),
    }
    write_all("class", programs)
    write_all("p", {"1.in": "1 2", "1.ans": "3"})
    os.mkdir("results")
    for name in "p", "class", "results":
        os.chmod(name, 0o700)

    def verdicts(*options):
        grading = "grade", "class", "-p", "p", "--json", "--jobs", 2, *options
        rows = on_an_old_kernel(*grading, env=SYSTEM_TOOLS).rows
        return {name: row["verdict"] for name, row in rows.items()}

    assert verdicts() == dict.fromkeys(programs, "AC") | {"includes.c": "CE"}
    assert (os.listdir("results"), litter.exists()) == ([], False)
    unconfined = verdicts("--unconfined")
    litter.unlink()
    assert {unconfined[f"{name}.py"] for name in ATTEMPTS} == {"WA"}


@pytest.mark.needs("gcc")
def test_root_runs_submissions_as_another_user_and_anyone_else_stops(open_folder):
    if IS_ROOT:
        check_as_another_user(open_folder)
    else:
        open_folder.chmod(0o700)
        assert on_an_old_kernel("grade", SOLUTIONS["flat_grid"]).status == 2
