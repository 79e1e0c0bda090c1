import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.support.command import ROOT, candycorn, write
from tests.support.kernels import become_linux_4_14
from tests.support.mazes import SOLUTIONS


@pytest.mark.needs("git")
@pytest.mark.long
@pytest.mark.parametrize("kernel", [None, become_linux_4_14][: 1 if os.geteuid() else 2])
def test_the_scripts_in_the_docs_grade_a_submission(wheel, kernel, monkeypatch):
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)  # As open as the folders on Gradescope are.
        monkeypatch.chdir(folder)
        check_the_scripts(wheel, kernel, Path(folder))


def check_the_scripts(wheel, kernel, tmp_path):
    setup, run = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/gradescope.md").read_text(), re.S)
    write("bin/apt-get", "#!/bin/sh\n").chmod(0o755)  # A test must not change the machine.
    write("bin/python3.11", f'#!/bin/sh\nexec "{sys.executable}" "$@"\n').chmod(0o755)
    write("autograder/source/setup.sh", setup).chmod(0o755)
    write("autograder/run_autograder", run).chmod(0o755)
    write("autograder/submission/maze.py", SOLUTIONS["swapped_hands"].read_bytes())
    shutil.copy(wheel, "autograder/source")
    env = os.environ | {"PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}", "PIP_COMPILE": "0"}
    os.mkdir("autograder/results")
    subprocess.run(["autograder/source/setup.sh"], env=env, check=True)
    env["PATH"] = "/usr/bin:/bin"
    subprocess.run(["autograder/run_autograder"], env=env, preexec_fn=kernel, check=True)

    results = json.loads(Path("autograder/results/results.json").read_text())
    assert (results["output_format"], results["score"]) == ("text", 0)
    assert "your left and right answers are swapped" in results["output"]
    assert sum(test["max_score"] for test in results["tests"]) == 100


def test_a_judge_error_leaves_no_score():
    arguments = "grade", SOLUTIONS["flat_grid"], "--gradescope", "results.json"
    assert candycorn(*arguments).status == 0
    assert json.loads(Path("results.json").read_text())["score"] == 100
    write("broken.toml", '[c]\ntools = ["no-such-compiler"]')
    assert candycorn(*arguments, env={"CANDYCORN_LANGUAGES": "broken.toml"}).status == 3
    assert not Path("results.json").exists()
