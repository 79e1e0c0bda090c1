"""The same work, done by the peers. Each has its best case: a C++ reference, and every core."""

import math
import re
import shutil
import subprocess
import time
import uuid
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks import peers
from benchmarks.measuring import OTHER_CPP, Word, run, seconds
from harness.execution.workers.pool import available_cores

GENERATOR = Path(__file__).with_name("plain_generator.py")

_FUZZ_SECONDS = 10
_GENERATORS_YAML = f"""
version: 2026-09
solution: /submissions/accepted/{OTHER_CPP.name}
data:
  sample:
    data: []
  secret:
    data:
      - random: gen.py {{seed}}
"""


def shell_loop_rate(reference: str, solution: str, rounds: int, mazes: int = 1) -> float:
    """Mazes a second."""
    round = f"python3 {GENERATOR} $n {mazes} >in; {reference} <in >ans; {solution} <in | diff ans -"
    return rounds * mazes / seconds("sh", "-ec", f"for n in $(seq {rounds}); do {round}; done")


def oj_rate(generator: str, reference: str, solution: str) -> float:
    """Inputs a second. It goes on until it finds something, so `timeout` ends it."""
    jobs = available_cores()
    command: list[Word] = [*peers.oj(), "generate-input", "-d", "hack", "-j", jobs]
    command += ["--hack-actual", solution, "--hack-expected", reference, generator, jobs]
    log = run("timeout", _FUZZ_SECONDS, *command, status=124)
    return len(re.findall(r"\] \d+-th attempt", log)) / _FUZZ_SECONDS


def oj_test_seconds(solution: str, tests: Path, *options: Word) -> float:
    return seconds(*peers.oj(), "test", "-c", solution, "-t", 1, "-d", tests, *options)


def bt_package(solution: Path, tests: Path | None = None) -> Path:
    """The exported package, with one solution beside the reference, and other tests."""
    package = Path(f"contest-{uuid.uuid4().hex}/maze")
    run("candycorn", "export", package)
    peers.prefer_cpython(package.parent)
    settings = package / "problem.yaml"  # BAPCtools objects to two packages with one uuid.
    settings.write_text(re.sub("uuid: .*", f"uuid: {uuid.uuid4()}", settings.read_text()))
    for part in "submissions", "data":
        shutil.rmtree(package / part)
    (package / "submissions/accepted").mkdir(parents=True)
    for source in solution, OTHER_CPP:
        shutil.copy(source, package / "submissions/accepted")
    if tests:
        shutil.copytree(tests, package / "data/secret")
        for answer in package.glob("data/secret/*.out"):
            answer.rename(answer.with_suffix(".ans"))
    else:
        (package / "generators").mkdir()
        (package / "generators/generators.yaml").write_text(_GENERATORS_YAML)
        shutil.copy(GENERATOR, package / "generators/gen.py")
    return package


def bt_rate(package: Path, solution: Path) -> float:
    """Inputs a second."""
    command: list[Word] = [peers.tool("bt"), "fuzz", "-B", "-j", available_cores()]
    command += ["--time", _FUZZ_SECONDS, f"submissions/accepted/{solution.name}"]
    log = run("sh", "-c", '"$@" 2>&1', "sh", *command, cwd=package)
    return len(set(re.findall(r"(\d+): gen", log))) / _FUZZ_SECONDS


def bt_run_seconds(package: Path, solution: Path) -> float:
    submission = f"submissions/accepted/{solution.name}"
    jobs = available_cores()
    return seconds(peers.tool("bt"), "run", "-B", "-G", "-j", jobs, submission, cwd=package)


def package_checkers(package: Path) -> dict[str, Callable[[], float]]:
    """Each has a copy. BAPCtools reads only the new format, so it upgrades its own."""
    jobs, bt = available_cores(), peers.tool("bt")
    plain, upgraded = (
        Path(shutil.copytree(package, Path(uuid.uuid4().hex, package.name))) for _ in range(2)
    )
    subprocess.run([bt, "upgrade"], cwd=upgraded, stdin=subprocess.DEVNULL, capture_output=True)
    verify: list[Word] = [peers.tool("verifyproblem"), ".", "-p", "submissions", "-j", jobs]
    return {
        "bt run": partial(checking_seconds, upgraded, bt, "run", "-BG", "-j", jobs),
        "verifyproblem": partial(checking_seconds, plain, *verify),
    }


def checking_seconds(package: Path, *command: Word) -> float:
    """Infinite unless it accepts a submission. Its status says little, as each has its warnings."""
    began = time.perf_counter()
    log = run("sh", "-c", '"$@" 2>&1; true', "sh", *command, cwd=package)
    return time.perf_counter() - began if re.search(r"\bAC\b", log) else math.inf


def output(program: str, text: bytes) -> bytes:
    return subprocess.run(program, input=text, capture_output=True).stdout
