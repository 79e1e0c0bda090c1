"""The installed command, run as a user runs it."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from click.testing import CliRunner

from harness import cli
from harness.execution.workers.pool import available_cores
from harness.inputs.python_generators import close_hosts

ROOT = Path(__file__).resolve().parents[2]
COMMAND = str(Path(sys.executable).with_name("candycorn"))

# How far a budget of time goes depends on the machine, and a test's result must not.
UNHURRIED_SHRINKING = ("--shrink-seconds", 300)
UNHURRIED = ("--seconds", 300, *UNHURRIED_SHRINKING)


@dataclass(frozen=True)
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def rows(self):
        """What `grade --json` says, by name."""
        return {row["name"]: row for row in self.json["submissions"]}


def candycorn(*arguments, stdin="", env=None, **options):
    """Run the command to its end. The programs that it runs are always real processes.

    The command itself runs in this process, which saves its start-up, unless it has workers to
    fork, an option of `subprocess.run`, or an `env` that only a new interpreter would heed.
    """
    arguments, env = list(map(str, arguments)), env or {}
    stdin = stdin.encode() if isinstance(stdin, str) else stdin
    has_workers = available_cores() > 1 or not {"-j", "--jobs"}.isdisjoint(arguments)
    if has_workers or options or env.keys() - {"CANDYCORN_LANGUAGES"}:
        result = _in_a_new_process(arguments, stdin, env, options)
    else:
        result = _in_this_process(arguments, stdin, env)
    for sign_of_a_fault in "CANDYCORN_DEBUG", "/harness/", "/site-packages/click/":
        assert sign_of_a_fault not in result.err, result.err
    return result


def _in_a_new_process(arguments, stdin, env, options):
    done = subprocess.run(
        [COMMAND, *arguments],
        input=stdin,
        capture_output=True,
        env=os.environ | env,
        timeout=3000,
        **options,
    )
    return Result(done.returncode, done.stdout.decode(), done.stderr.decode())


def _in_this_process(arguments, stdin, env):
    # Languages are cached by their file's path, which must therefore differ from test to test.
    runner = CliRunner(env={name: os.path.abspath(path) for name, path in env.items()})
    try:
        done = runner.invoke(cli.candycorn, arguments, stdin, catch_exceptions=False)
    finally:
        close_hosts()
    return Result(done.exit_code, done.stdout_bytes.decode(), done.stderr_bytes.decode())


def passing_status(command):
    """The status for a right solution. A search that is given no time cannot accept it."""
    return cli.INCONCLUSIVE if command.startswith("stress") else cli.RIGHT


def found(solution, *options):
    """What `stress` reports on a solution that is wrong, however slow the machine."""
    return candycorn("stress", solution, *UNHURRIED, *options, "--json").json


def notes_of(report):
    """The text of each note on a search, by its code."""
    return dict(zip(report["note_codes"], report["notes"], strict=True))


def passed_of(*arguments):
    """How many tests `candycorn test` passes, and how many it runs."""
    [row] = candycorn("test", *arguments, "--json").rows.values()
    return sum(test["verdict"] == "AC" for test in row["tests"]), len(row["tests"])


def afresh(seeds):
    """Each seed, once the saved counterexamples are gone, since `stress` would run those first."""
    for seed in seeds:
        shutil.rmtree("counterexamples", ignore_errors=True)
        yield seed


@contextmanager
def started(*arguments, env=None):
    """In a process group of its own, as in a terminal. A test that fails does not wait for it."""
    with subprocess.Popen(
        [COMMAND, *map(str, arguments)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | (env or {}),
        text=True,
        start_new_session=True,
        # A shell's background job ignores Ctrl-C, and so would its children.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            yield process
        except BaseException:
            process.kill()
            raise


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (seen := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return seen


def wait_for_file(folder, name):
    """Anywhere below a folder whose parts come and go, which would trip `rglob`."""
    wait_until(lambda: any(name in names for _, _, names in os.walk(folder)))


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def write_all(folder, files):
    for name, content in files.items():
        write(Path(folder, name), content)
    return Path(folder)


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
