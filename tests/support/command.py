"""The installed command, run as a user runs it."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMMAND = str(Path(sys.executable).with_name("candycorn"))

# How far a budget of time goes depends on the machine, and a test's result must not.
UNHURRIED_SHRINKING = ("--shrink-seconds", 300)
UNHURRIED = ("--seconds", 300, *UNHURRIED_SHRINKING)
_READ_BY_EACH_COMMAND = {"CANDYCORN_LANGUAGES"}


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
    """Run the command to its end, in a fork of an interpreter that has done the imports.

    It gets a new interpreter under an option of `subprocess.run`, or an `env` that would need one.
    """
    arguments = list(map(str, arguments))
    stdin = stdin.encode() if isinstance(stdin, str) else stdin
    env = env or {}
    if env.keys() <= _READ_BY_EACH_COMMAND and not options:
        result = _forked(arguments, stdin, env)
    else:
        done = subprocess.run(
            [COMMAND, *arguments],
            input=stdin,
            capture_output=True,
            env=os.environ | env,
            timeout=3000,
            **options,
        )
        result = Result(done.returncode, done.stdout.decode(), done.stderr.decode())
    for sign_of_a_fault in "CANDYCORN_DEBUG", "/harness/", "/site-packages/click/":
        assert sign_of_a_fault not in result.err, result.err
    return result


@cache
def _preloaded():
    command = [sys.executable, "-P", Path(__file__).with_name("preloaded.py")]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def _forked(arguments, stdin, env):
    with tempfile.TemporaryDirectory() as folder:
        streams = [write(Path(folder, name), "") for name in ("stdin", "stdout", "stderr")]
        streams[0].write_bytes(stdin)
        request = {
            "arguments": arguments,
            "folder": os.getcwd(),
            "environment": os.environ | env,
            "streams": list(map(str, streams)),
        }
        print(json.dumps(request), file=_preloaded().stdin, flush=True)
        status = int(_preloaded().stdout.readline())
        return Result(status, *(each.read_bytes().decode() for each in streams[1:]))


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
