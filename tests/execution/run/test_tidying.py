"""However a run ends, no process and no scratch file remains."""

import json
import os
import signal
from contextlib import contextmanager

import pytest

from tests.support.command import candycorn, started, wait_for_file, wait_until, write, write_all
from tests.support.mazes import SAMPLE
from tests.support.processes import processes_using
from tests.support.programs import c

ASLEEP = c('creat("asleep", 0600); sleep(100)')


@pytest.fixture
def scratch(tmp_path):
    (folder := tmp_path / "scratch").mkdir()
    return folder


@contextmanager
def asleep(scratch, *arguments):
    write(*ASLEEP)
    write("other.c", ASLEEP[1] + "\n")
    write("a.in", SAMPLE)
    with started(*arguments, "--time-limit", 100, env={"TMPDIR": str(scratch)}) as process:
        wait_for_file(scratch, "asleep")
        assert processes_using(scratch)
        yield process


def is_tidy(scratch):
    return not processes_using(scratch) and not any(scratch.iterdir())


def test_after_a_limit(scratch):
    arguments = "diff", write(*ASLEEP), "--time-limit", 0.05
    assert candycorn(*arguments, stdin=SAMPLE, env={"TMPDIR": str(scratch)}).status == 1
    assert is_tidy(scratch)


COMMANDS = [
    ("diff", "sol.c", "a.in"),
    ("stress", "sol.c", "--jobs", 2),
    ("grade", "sol.c", "--jobs", 2),
    ("grade", "sol.c", "other.c", "--jobs", 2),
]


@pytest.mark.parametrize("command", COMMANDS, ids=str)
def test_after_ctrl_c(command, scratch):
    with asleep(scratch, *command) as process:
        os.killpg(process.pid, signal.SIGINT)
        _, err = process.communicate(timeout=30)
    assert (process.returncode, "Traceback" in err) == (130, False)
    assert is_tidy(scratch)


@pytest.mark.parametrize("kill", [os.kill, os.killpg])
@pytest.mark.parametrize("command", COMMANDS[::3], ids=str)
def test_after_the_death_of_the_harness(command, kill, scratch):
    with asleep(scratch, *command) as process:
        kill(process.pid, signal.SIGKILL)
    assert wait_until(lambda: is_tidy(scratch), seconds=30)


def test_a_worker_that_is_killed_is_replaced(scratch):
    write_all("t", {"1.in": "1", "1.ans": "42"})
    for name in "abc":
        write(f"class/{name}.c", c(f'creat("asleep", 0600); sleep(1); puts("42") /* {name} */')[1])
    arguments = "grade", "class", "--problem", "t", "--jobs", 2, "--json"
    with started(*arguments, env={"TMPDIR": str(scratch)}) as process:
        wait_for_file(scratch, "asleep")
        mine = {pid for pid, words in processes_using(scratch).items() if " grade " in words}
        os.kill(max(mine - {process.pid}), signal.SIGKILL)
        out, _ = process.communicate(timeout=120)
    assert [row["verdict"] for row in json.loads(out)["submissions"]] == ["AC"] * 3
    assert wait_until(lambda: is_tidy(scratch), seconds=30)


def test_a_launcher_that_dies_is_a_judge_error(scratch):
    with asleep(scratch, "diff", "sol.c", "a.in") as process:
        [launcher] = [pid for pid, words in processes_using(scratch).items() if "launcher" in words]
        os.kill(launcher, signal.SIGKILL)
        _, err = process.communicate(timeout=30)
    assert (process.returncode, "the launcher failed" in err) == (3, True)
    assert wait_until(lambda: is_tidy(scratch), seconds=30)
