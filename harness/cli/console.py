"""Results go to standard output, notes and progress to standard error."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

import click

from harness.errors import UnusableError
from harness.files import read_at_most, write_file
from harness.reports.text import printable

STANDARD_INPUT = "-"


def show(lines: Iterable[str]) -> None:
    """Print lines to standard output, in colour only on a terminal and without NO_COLOR."""
    for line in lines:
        click.echo(line, color=False if os.environ.get("NO_COLOR") else None)


def note(text: str) -> None:
    click.echo(printable(text), err=True)


@contextmanager
def progress(title: str, total: float) -> Iterator[Callable[[float, str], None]]:
    """Show a progress bar on a terminal. Yields a function that takes the work done and
    a remark.
    """
    if not sys.stderr.isatty():
        yield lambda done, remark: None
        return
    import rich.console
    from rich.progress import BarColumn, Progress, TextColumn

    # Drawn on each update, without rich's own thread, which must not be there when workers fork.
    columns = TextColumn(title), BarColumn(), TextColumn("{task.description}")
    with Progress(
        *columns, console=rich.console.Console(stderr=True), transient=True, auto_refresh=False
    ) as bar:
        task = bar.add_task("", total=total)
        yield lambda done, text: bar.update(task, completed=done, description=text, refresh=True)


class Console:
    """The listener of the command line, which shows notes and progress on standard error."""

    note, progress = staticmethod(note), staticmethod(progress)


def label(name: str) -> str:
    return "<stdin>" if name == STANDARD_INPUT else name


def opened(name: str) -> AbstractContextManager[BinaryIO]:
    """Open the named file for reading bytes. The name `-` is standard input."""
    if name == STANDARD_INPUT and sys.stdin.isatty():
        note("Reading from the terminal; end with Ctrl-D.")
    return nullcontext(sys.stdin.buffer) if name == STANDARD_INPUT else open(name, "rb")


def read_whole(name: str, limit: int) -> tuple[str, bytes]:
    with opened(name) as file:
        return label(name), read_at_most(file, limit, label(name))


def demand_replaceable(path: Path, signature: str) -> None:
    """Raise UnusableError if the file exists and does not start with our own signature."""
    if path.exists():
        with path.open("rb") as file:
            if file.read(len(signature)) not in (b"", signature.encode()):
                raise UnusableError(f"{path} already holds something else; name another file")


def write_result(path: Path, signature: str, text: str) -> None:
    demand_replaceable(path, signature)
    write_file(path, text.encode())
    note(f"Wrote {path}.")
