"""A kill at any moment of `harden --write` leaves no half of a test."""

import json
import os
import signal
import subprocess
import sys

import pytest

from tests.support.command import candycorn, contents, write, write_all
from tests.support.problems import SAMPLE, SUM

KILLED_AT_A_STEP = """
import os, signal, sys
from pathlib import Path
from harness.problems.adding_tests import adding

steps = [int(sys.argv[1])]
def step(event, _):
    if event in ("open", "os.rename", "os.remove"):
        steps[0] -= 1
        if steps[0] < 0:
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(step)
files = {"2.ans": b"4\\n", "2.in": b"2 2\\n", "3.ans": b"6\\n", "3.in": b"3 3\\n"}
with adding(Path("p"), {Path("p/tests", name): data for name, data in files.items()}):
    pass
"""


def test_the_next_command_finds_the_folder_as_it_was_after_a_kill_at_any_step():
    write("sol.py", SUM)
    before = contents(write_all("p/tests", SAMPLE).parent)
    for step in range(100):
        status = subprocess.run([sys.executable, "-c", KILLED_AT_A_STEP, str(step)]).returncode
        names = os.listdir("p/tests")
        assert all(name[:-2] + "ans" in names for name in names if name[1:] == ".in")
        assert candycorn("grade", "sol.py", "-p", "p").status == 0
        if status != -signal.SIGKILL:
            break
        assert contents("p") == before
    assert (step > 8, len(contents("p"))) == (True, 6)


@pytest.mark.parametrize("name", ["../decoy", "tests/1.in"])
def test_a_journal_removes_nothing_outside_the_folder_and_nothing_that_has_changed(name):
    write_all("p/tests", SAMPLE)
    write("decoy", "")
    empty = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
    write("p/.partial-tests.json", json.dumps({name: empty}))
    assert candycorn("grade", write("sol.py", SUM), "-p", "p").status == 0
    assert (os.path.exists("decoy"), sorted(contents("p"))) == (True, ["tests/1.ans", "tests/1.in"])
