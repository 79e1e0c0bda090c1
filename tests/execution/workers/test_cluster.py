"""A real scheduler and real workers, on 127.0.0.1."""

import json
import os
import re
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support.classes import KINDS, grades, verdicts_by_id, write_class
from tests.support.command import ROOT, candycorn, started, wait_until, write, write_all
from tests.support.mazes import SAMPLE, SOLUTIONS
from tests.support.problems import TO_STRESS

NO_DASHBOARD = "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


@pytest.fixture
def dask(tmp_path):
    """Starts a scheduler or a worker, in a folder and with a cache of its own."""
    with ExitStack() as stack:

        def start(name, *arguments, env=None):
            (home := tmp_path / name).mkdir()
            own = {"CANDYCORN_CACHE": str(home / "cache"), "TMPDIR": str(home)}
            process = subprocess.Popen(
                ["dask", *arguments, "--host", "127.0.0.1", *NO_DASHBOARD],
                cwd=home,
                env=os.environ | own | (env or {}),
                stderr=stack.enter_context((home / "log").open("w")),
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield start


def scheduler(dask, *options, env=None):
    dask("scheduler", "scheduler", "--port", "0", "--scheduler-file", "at.json", *options, env=env)
    file = Path("scheduler/at.json")
    wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
    return json.loads(file.read_text())["address"]


@pytest.mark.long
def test_two_workers_of_which_one_is_killed_give_the_grades_of_one_machine(dask):
    address = scheduler(dask)
    doomed, _ = (dask(name, "worker", address, "--no-nanny", "--nthreads", "1") for name in "ab")
    wait_until(lambda: Path("scheduler/log").read_text().count("Register worker") == 2)
    write("tests/a.in", SAMPLE)
    expected = write_class("class.zip", 14, kinds=KINDS[:7])
    arguments = "grade", "class.zip", "--tests", "tests", "--json"
    with started(*arguments, "--scheduler", address, env={"CANDYCORN_CACHE": "unused"}) as client:
        wait_until(lambda: list(Path().glob("a/cache/builds/*/facts.json")))
        assert client.poll() is None
        doomed.kill()
        report = json.loads(client.communicate(timeout=300)[0])
    assert verdicts_by_id(report) == expected
    assert grades(report) == grades(candycorn(*arguments).json)
    assert not Path("unused/builds").exists()


@pytest.mark.long
def test_harden_proves_a_mistake_on_a_cluster(dask):
    address = scheduler(dask)
    dask("a", "worker", address, "--no-nanny", "--nthreads", "2")
    problem = ROOT / "examples/intervals"
    report = candycorn("harden", "-p", problem, "--scheduler", address, "--json").json
    assert "wrong_answer/by_start.py" in [each["name"] for each in report["proven"]]
    assert list(Path("a/cache/builds").iterdir())


@pytest.mark.long
def test_many_suites_are_made_on_a_cluster(dask):
    address = scheduler(dask)
    dask("a", "worker", address, "--no-nanny", "--nthreads", "2")
    for name in "xyz":
        write_all(f"all/{name}", TO_STRESS)
    result = candycorn("suite", "--each", "all", "--seconds", 1, "--scheduler", address)
    assert (result.status, len(list(Path("all").glob("*/tests/.suite.json")))) == (0, 3)
    assert list(Path("a/cache/builds").iterdir())


@pytest.mark.needs("openssl")
@pytest.mark.long
def test_the_tls_set_up_in_the_docs_works_and_workers_confine(dask, tmp_path):
    [script] = re.findall(r"```sh\n(openssl.*?)```", (ROOT / "docs/cluster.md").read_text(), re.S)
    subprocess.run(["sh", "-ec", script], check=True, capture_output=True)
    env = {"DASK_CONFIG": str(tmp_path / "dask.yaml")}
    address = scheduler(dask, "--protocol", "tls", env=env)
    assert address.startswith("tls://127.0.0.1:")
    dask("worker", "worker", address, "--no-nanny", env=env)

    spy = write("spy.py", f"open({str(write('secret', '').resolve())!r})")
    arguments = "grade", SOLUTIONS["flat_grid"], spy, "--scheduler", address, "--json"
    rows = candycorn(*arguments, env=env).rows
    assert rows["flat_grid.c"]["score"] == 100
    assert "PermissionError" in rows["spy.py"]["counterexample"]["stderr"]
    stranger = candycorn(*arguments)
    assert (stranger.status, "cannot reach a Dask scheduler" in stranger.err) == (2, True)
