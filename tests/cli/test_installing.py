"""Copies installed outside the checkout."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.command import write
from tests.support.mazes import SAMPLE, SOLUTIONS, folder_verdict


def installed(requirement):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "venv"], check=True)
    pip = [sys.executable, "-m", "pip", "--python", "venv/bin/python", "install", "--quiet"]
    subprocess.run([*pip, "--no-compile", requirement], check=True)
    env = os.environ | {"PATH": f"{Path('venv/bin').resolve()}:{os.environ['PATH']}"}

    def run(*arguments):
        call = ["venv/bin/candycorn", *map(str, arguments), "--json"]
        return json.loads(subprocess.run(call, env=env, stdout=subprocess.PIPE).stdout)

    [solutions] = Path("venv").resolve().glob("lib/*/site-packages/solutions")
    return run, solutions


def test_from_a_wheel(wheel):
    run, solutions = installed(wheel)
    assert {path.stem for path in solutions.glob("*/*.*")} == set(SOLUTIONS)
    report = run("stress", solutions / "wrong_answer/swapped_hands.py")
    assert report["counterexample"]["input"].startswith("1\n4 3\n")

    for name, code in {
        "imports": f"import sys; sys.path.append({str(solutions.parent)!r}); import harness.errors",
        "reads": f"open({str(solutions / 'accepted/padded_string.py')!r})",
    }.items():
        write(f"class/{name}.py", code)
    write("tests/a.in", SAMPLE)
    rows = run("grade", "class", solutions / "accepted", "--tests", "tests")["submissions"]
    assert [row["verdict"] for row in rows] == ["RTE"] * 2 + ["AC"] * 4


@pytest.mark.long
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_stresses_and_grades_all_of_solutions(source, wheel, snapshot):
    run, solutions = installed(wheel if source == "wheel" else f"git+{snapshot.as_uri()}")
    report = run("stress", solutions / "wrong_answer/first_path_not_shortest.cpp")
    assert report["counterexample"]["input"].startswith("1\n4 4\n")
    rows = run("grade", solutions)["submissions"]
    verdicts = {Path(row["name"]).stem: row["verdict"] for row in rows}
    assert verdicts == {name: folder_verdict(name) for name in SOLUTIONS}
