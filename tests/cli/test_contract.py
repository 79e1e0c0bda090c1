import os
import pty
import re
import subprocess
import sys
from contextlib import suppress

import pytest

import harness
from harness.cli import COMMANDS
from tests.support.command import COMMAND, ROOT, candycorn, write, write_all
from tests.support.mazes import SAMPLE, SOLUTIONS

RIGHT = SOLUTIONS["flat_grid"]


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_every_help_ends_with_an_example(command):
    result = candycorn(*command.split(), "--help")
    assert result.status == 0
    assert "Example:" in result.out
    assert "candycorn " + command in result.out.splitlines()[-1]


def test_help_loads_no_heavy_library():
    loaded = candycorn("--help", env={"PYTHONPROFILEIMPORTTIME": "1"}).err
    assert "click" in loaded
    assert not any(name in loaded for name in ("numpy", "networkx", "rich", "hypothesis"))


def test_every_public_name_is_documented_and_can_be_imported():
    page = (ROOT / "docs/python.md").read_text()
    for name in harness.__all__:
        assert getattr(harness, name) and re.search(rf"`(harness\.)?{name}\b", page), name


def test_help_is_grouped_by_task_and_shows_only_the_options_that_have_an_effect():
    assert "Make and check tests:\n  suite" in candycorn("--help").out
    of_gen, of_grade = (candycorn(each, "--help").out for each in ("gen", "grade"))
    assert "--generator" in of_gen and "--tolerance" not in of_gen and "--weight" not in of_gen
    assert "Checking outputs:\n  --compare" in of_grade and "--weight" in of_grade
    assert candycorn("gen", "--seed", 1, "--time-limit", 3).status == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("solve missing.in", "missing.in: No such file"),
        ("solve .", "Is a directory"),
        ("solve empty.in", "the file is empty"),
        ("show empty.in", "the file is empty"),
        ("validate missing.in", "missing.in: No such file"),
        ("gen --size 41x3", "from 3 to 40"),
        ("gen --size 9x9 --family tiny", "has no maze of size 9x9"),
        ("diff", "Name a SOLUTION"),
        ("diff missing.cpp", "missing.cpp: No such file"),
        ("diff empty.in", "neither an executable nor a source file"),
        ("diff s.py empty.in", "the file is empty"),
        ("stress s.py gen.py brute.py", "other programs with --generator and --reference"),
        ("validate notepad", "2.in.txt would be passed over"),
        ("stress s.py --language cobol", "no language is called cobol"),
        ("stress s.py --time-limit nan", "not a number"),
        ("stress s.py --sanitize", "is for C and C++"),
        ("stress s.py --reference s.py", "has no generator: give --generator"),
        ("diff s.py s.py --checker s.py", "has no reference: give --reference"),
        ("grade missing.zip", "no such file"),
        ("grade s.py --tests missing", "is not a folder"),
        ("grade s.py --problem empty.in", "cannot be opened as a zip"),
        ("diff s.py s.py", "for a problem other than the maze, give --reference"),
        (
            "gen -p notepad",
            "give --generator, --spec or --statement, or name a file gen or generator",
        ),
        ("solve -p notepad s.py", "give --reference"),
        ("validate -p notepad s.py", "give --validator"),
        ("grade s.py --reference s.py", "give --tests, or --generator and --reference"),
        ("audit --checker s.py", "programs in submissions/VERDICT/"),
        ("gen --generator s.py --size 5x5", "is for the built-in maze generator"),
        ("diff --output wide/1.out", "wide/1.out is saved as UTF-16"),
        ("grade s.py --problem wide", "wide/1.out is saved as UTF-16"),
        ("grade s.py --problem notepad", "2.in.txt would be passed over"),
        ("export .", "already holds something"),
    ],
)
def test_a_wrong_call_ends_with_status_2_and_the_cause(arguments, message):
    write("empty.in", "")
    write("s.py", "pass")
    write_all("wide", {"1.in": "1", "1.out": "1".encode("utf-16")})
    write_all("notepad", {"1.in": "1", "1.out": "1", "2.in.txt": "2"})
    result = candycorn(*arguments.split())
    assert (result.status, result.out) == (2, "")
    assert message in result.err


@pytest.mark.parametrize("names", [["a.in", "b.in"], ["."]])
def test_validate_reports_on_each_file(names):
    write_all(".", {"a.in": SAMPLE, "a.ans": "", "b.in": SAMPLE.replace("S.", "..")})
    result = candycorn("validate", *names)
    assert result.status == 1
    assert result.out == "a.in: valid, 2 mazes\nb.in:12:1: maze 2 has no S; it needs exactly one\n"


def test_a_seed_that_was_not_given_is_printed_and_fixes_the_bytes():
    first = candycorn("gen", "--count", 50)
    assert candycorn("gen", "--count", 50, "--seed", first.err.split()[-3]).out == first.out
    assert candycorn("validate", "--strict", stdin=first.out).status == 0
    assert (
        candycorn("solve", stdin=first.out).out == candycorn("solve", "--fast", stdin=first.out).out
    )


def test_gen_streams_and_ends_quietly_when_its_reader_leaves():
    pipeline = f"{COMMAND} gen --count {10**9} --seed 1 | head -n 1"
    done = subprocess.run(pipeline, shell=True, capture_output=True, timeout=60)
    assert (done.stdout, done.stderr) == (b"1000000000\n", b"Problem: the built-in maze.\n")


def on_a_terminal(*arguments, **env):
    ours, theirs = pty.openpty()
    env = os.environ | {"TERM": "xterm"} | env
    seen = b""
    with subprocess.Popen([COMMAND, *arguments], stdout=theirs, stderr=theirs, env=env):
        os.close(theirs)
        with suppress(OSError):
            while more := os.read(ours, 4096):
                seen += more
    os.close(ours)
    return seen.decode(sys.getdefaultencoding())


def test_colour_and_progress_appear_only_on_a_terminal():
    arguments = "stress", str(RIGHT), "--seconds", "0.2"
    green = "\x1b[32m"
    assert all(sign in on_a_terminal(*arguments) for sign in (green, "Searching"))
    assert green not in on_a_terminal(*arguments, NO_COLOR="1")
    piped = candycorn(*arguments)
    assert not any(sign in piped.out + piped.err for sign in ("\x1b", "Searching"))
    assert "Grading" in on_a_terminal("grade", str(RIGHT))
