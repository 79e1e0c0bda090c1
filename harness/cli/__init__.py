"""The command line: parse, call a workflow, print. A command imports only what it uses."""

import gc
import io
import os
import signal
import sys
from importlib import import_module
from typing import NoReturn

import click

from harness.errors import JudgeError, UnusableError
from harness.version import __version__

# Listed here, so that --help loads none of them.
_BY_TASK = {
    "Find a mistake in your solution": {
        "init": ("init", "Start a problem: its settings, its spec and its samples."),
        "test": ("test", "Run your solution on its samples, and show each difference."),
        "stress": ("stress", "Search for the smallest input that breaks a solution."),
        "diff": ("stress", "Run a solution on one input and compare it with the reference."),
        "shrink": ("stress", "Shrink a failing input that you already have."),
    },
    "Make and check tests": {
        "suite": ("suite", "Write a whole test set, for one problem or for many."),
        "audit": ("setters", "Say which known mistakes a test set lets through."),
        "harden": ("harden", "Find wrong programs that pass the tests, and add tests for them."),
        "export": ("setters", "Write the problem as an ICPC package."),
    },
    "Grade a class": {"grade": ("grade", "Grade files, folders or a class's zip.")},
    "Work with inputs": {
        "gen": ("inputs", "Print valid inputs."),
        "solve": ("inputs", "Print the reference's answer."),
        "validate": ("inputs", "Check that inputs are valid."),
        "learn": ("inputs", "Print a draft spec, from a statement or from sample inputs."),
        "show": ("inputs", "Draw mazes with their three routes."),
    },
    "Check this machine": {"doctor": ("doctor", "Say which languages and protections work here.")},
}
COMMANDS = {name: entry for own in _BY_TASK.values() for name, entry in own.items()}
"""The module and the summary of each command, by its name."""
RIGHT, WRONG, UNUSABLE, JUDGE_ERROR, INCONCLUSIVE = range(5)
INTERRUPTED, BROKEN_PIPE = 130, 141

_NEEDS_WSL = (
    "candycorn needs Linux. On Windows, install WSL 2 with `wsl --install`, and then install and "
    "run candycorn inside it."
)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return command_named(cmd_name) if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for task, own in _BY_TASK.items():
            with formatter.section(task):
                formatter.write_dl([(name.ljust(width), job) for name, (_, job) in own.items()])

    def invoke(self, ctx: click.Context) -> NoReturn:
        """Run the chosen command, and turn its result or its exception into an exit status."""
        try:
            status = super().invoke(ctx)
            sys.stdout.flush()
        except (click.ClickException, click.exceptions.Exit):
            raise
        except KeyboardInterrupt:
            status = _fail("Interrupted.", INTERRUPTED)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            status = BROKEN_PIPE
        except UnusableError as error:
            status = _fail(str(error), UNUSABLE)
        except JudgeError as error:
            status = _fail(f"Judge error: {error}", JUDGE_ERROR)
        except OSError as error:
            if error.filename:
                status = _fail(f"{error.filename}: {error.strerror}", UNUSABLE)
            else:
                status = _fail(f"Judge error: {error}", JUDGE_ERROR)
        except Exception as error:
            if os.environ.get("CANDYCORN_DEBUG"):
                raise
            advice = "CANDYCORN_DEBUG=1 shows where"
            status = _fail(f"Judge error: {type(error).__name__}: {error} ({advice})", JUDGE_ERROR)
        ctx.exit(status or RIGHT)


def command_named(name: str) -> click.Command:
    command: click.Command = getattr(import_module(f"{__name__}.{COMMANDS[name][0]}"), name)
    return command


def example(*calls: str) -> str:
    """The "Example:" section that ends a command's help."""
    return "\b\nExample:\n" + "\n".join(f"  candycorn {call}" for call in calls)


@click.group(
    cls=Commands,
    epilog=example("stress sol.cpp"),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="candycorn")
def candycorn() -> None:
    """Test and grade contest solutions, on the problem in this folder or on the built-in maze."""


def main() -> None:
    if sys.platform in ("win32", "cygwin"):
        print(_NEEDS_WSL, file=sys.stderr)
        sys.exit(UNUSABLE)
    # NumPy would start a thread for each core, which costs time and does nothing here.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    gc.set_threshold(200_000)  # Importing makes many objects and no garbage.
    try:
        candycorn(prog_name="candycorn")
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # The work is done, and only tidying is left.
        gc.freeze()  # A last search for garbage would be a tenth of a short command.


def _fail(message: str, status: int) -> int:
    from harness.cli.console import note

    note(message)
    return status
