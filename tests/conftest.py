import gc
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

# As the command does, before NumPy is imported.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

pytest.register_assert_rewrite("tests.support")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_collection_finish():
    # Commands run in this process, and need not search the tests and their modules for garbage.
    gc.freeze()
    gc.set_threshold(50_000)


def pytest_runtest_setup(item):
    tools = [tool for mark in item.iter_markers("needs") for tool in mark.args]
    missing = [tool for tool in tools if not shutil.which(os.environ.get(tool.upper(), tool))]
    if missing:
        pytest.skip(
            f"{item.name} needs {' and '.join(missing)}; `make test-deps` installs the tools"
        )


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"CI allows no skip: {report.longrepr[2]}"
    return report


@pytest.fixture(autouse=True, scope="session")
def _own_cache(tmp_path_factory):
    """A cache for each test process, so that none waits for another's lock. They share builds."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    (shared / "builds").mkdir(exist_ok=True)
    (base / "cache").mkdir()
    (base / "cache/builds").symlink_to(shared / "builds")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CANDYCORN_CACHE", str(base / "cache"))
        patch.setenv("XDG_CONFIG_HOME", str(base / "config"))
        patch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
        patch.delenv("CANDYCORN_LANGUAGES", raising=False)
        patch.delenv("NO_COLOR", raising=False)
        yield


@pytest.fixture(autouse=True)
def _own_core(request):
    """One core for each test process, since a search takes all that it can get.

    A command then has one worker, unless it is given --jobs. The long tests have every core.
    """
    worker = os.environ.get("PYTEST_XDIST_WORKER", "gw0")
    if sys.platform != "linux" or request.node.get_closest_marker("long"):
        yield
        return
    cores = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, [cores[int(worker.removeprefix("gw")) % len(cores)]])
    yield
    os.sched_setaffinity(0, cores)


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def in_cpu_time():
    """For a search that uses all of its --seconds: they are CPU time, however busy the machine."""
    from tests.support.clocks import cpu_clock

    with cpu_clock():
        yield


@pytest.fixture(scope="session")
def snapshot(tmp_path_factory):
    """A git repository of the checkout as it is now."""
    folder = tmp_path_factory.mktemp("snapshot")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost", "-C", str(folder)]
    subprocess.run([*git, "init", "--quiet"], check=True)
    for step in ["add", "--all"], ["commit", "--quiet", "--message", "Snapshot"]:
        subprocess.run([*git, "--work-tree", str(Path(__file__).parents[1]), *step], check=True)
    subprocess.run([*git, "checkout", "--quiet", "."], check=True)
    return folder


@pytest.fixture(scope="session")
def wheel(snapshot, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, f"git+{snapshot.as_uri()}"], cwd=folder, check=True)
    return next(folder.glob("*.whl"))
