"""Copies installed outside the checkout."""

import json
import os
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path

import pytest

from tests.support.command import ROOT, write
from tests.support.mazes import SAMPLE, SOLUTIONS, folder_verdict


def lowest_libraries(pip):
    """Each library at the lowest version that pyproject.toml allows, if this Python has a wheel."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    pins = [each.replace(">=", "==") for each in project["dependencies"]]
    trial = [*pip, "--dry-run", "--no-deps", "--only-binary", ":all:"]
    return [
        pin for pin in pins if not subprocess.run([*trial, pin], capture_output=True).returncode
    ]


def installed(requirement, python=sys.executable, borrows_libraries=False, is_lowest=False):
    subprocess.run([python, "-m", "venv", "--without-pip", "venv"], check=True)
    pip = [python, "-m", "pip", "--python", "venv/bin/python", "install", "--quiet"]
    if borrows_libraries:  # That is quicker. The long tests install them too.
        pip.append("--no-deps")
        [packages] = Path("venv").glob("lib/*/site-packages")
        write(packages / "libraries.pth", sysconfig.get_path("purelib"))
    if is_lowest:
        pip += lowest_libraries(pip)
    subprocess.run([*pip, "--no-compile", requirement], check=True)
    env = os.environ | {"PATH": f"{Path('venv/bin').resolve()}:{os.environ['PATH']}"}
    env.pop("PYTHONDONTWRITEBYTECODE", None)

    def run(*arguments):
        call = ["venv/bin/candycorn", *map(str, arguments), "--json"]
        return json.loads(subprocess.run(call, env=env, stdout=subprocess.PIPE).stdout)

    [solutions] = Path("venv").resolve().glob("lib/*/site-packages/solutions")
    return run, solutions


@pytest.mark.needs("git")
def test_from_a_wheel(wheel):
    run, solutions = installed(wheel, borrows_libraries=True)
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


def check_the_private_names_of_cpython(run):
    """`matches` is parsed by `re._parser`, and the server ends threads and calls exit handlers."""
    ends_late = (
        "import atexit, threading\nseen = []\natexit.register(lambda: print(*seen))\n"
        "threading.Timer(0, lambda: seen.append(input())).start()"
    )
    write("own/input.spec", 's\nwhere\n  matches(s, "[a-c]{2}(x|[0-9]+)")\n  len(s) <= 9')
    write("own/brute.py", "print(input())")
    report = run("stress", write("own/sol.py", ends_late), "--seconds", "2")
    assert (report["verdict"], "false-alarm" in report["note_codes"]) == ("AC", False)


@pytest.mark.long
@pytest.mark.needs("git", "micromamba")
@pytest.mark.parametrize("python", ["python=3.11.0", "python"], ids=["oldest", "newest"])
def test_the_main_jobs_run_with_the_lowest_libraries_that_are_allowed(python, wheel, tmp_path):
    """conda-forge's Pythons also lack parts of `os`."""
    create = ["micromamba", "create", "-y", "-q", "-p", tmp_path / "conda", "-c", "conda-forge"]
    subprocess.run([*create, python, "pip"], check=True)
    run, solutions = installed(wheel, tmp_path / "conda/bin/python", is_lowest=True)
    report = run("stress", solutions / "wrong_answer/swapped_hands.py")
    assert report["counterexample"]["input"].startswith("1\n4 3\n")
    example = ROOT / "examples/max-subarray"
    tools = "--generator", example / "gen.py", "--reference", example / "brute.cpp"
    assert run("stress", example / "sol.cpp", *tools)["counterexample"]["input"].startswith("3\n")
    assert run("stress", ROOT / "examples/best-pair/sol.py")["verdict"] == "WA"
    check_the_private_names_of_cpython(run)
    for page in (ROOT / "tests/statements/pages").glob("*.html"):
        subprocess.run(["venv/bin/candycorn", "learn", page], check=True)
    rows = run("grade", solutions / "accepted", "--report", "out")["submissions"]
    assert [row["verdict"] for row in rows] == ["AC"] * 4


def test_a_python_without_the_optional_parts_of_os_runs_programs():
    start = "import os, harness.cli; del os.memfd_create, os.O_PATH; harness.cli.main()"
    command = [sys.executable, "-c", start, "diff", SOLUTIONS["flat_grid"]]
    assert subprocess.run(command, input=SAMPLE.encode()).returncode == 0


@pytest.mark.long
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_stresses_and_grades_all_of_solutions(source, wheel, snapshot):
    run, solutions = installed(wheel if source == "wheel" else f"git+{snapshot.as_uri()}")
    report = run("stress", solutions / "wrong_answer/first_path_not_shortest.cpp")
    assert report["counterexample"]["input"].startswith("1\n4 4\n")
    rows = run("grade", solutions)["submissions"]
    verdicts = {Path(row["name"]).stem: row["verdict"] for row in rows}
    assert verdicts == {name: folder_verdict(name) for name in SOLUTIONS}
