"""The options that commands share, so that each has one name and one meaning."""

import codecs
from collections.abc import Callable
from pathlib import Path

import click
from click import option

from harness.options import values
from harness.options.declaring import FILE_TO_READ, Command, flag, repeated, together, valued
from harness.options.of_a_problem import of_a_problem

__all__ = ["FILE_TO_READ", "flag", "repeated", "together", "valued"]

PATH = click.Path(path_type=Path)
PATH_OR_WORD = click.Path(readable=False)
"""The type of a path that is kept as typed, since it may be `-` or `maze`."""


def seconds(help: str, default: float) -> Callable[[Command], Command]:
    return valued("--seconds T", values.Amount(0, 10**7), help, default)


def shrink_seconds(default: float, each: str = "") -> Callable[[Command], Command]:
    help = f"The most time to spend on shrinking{each}."
    return valued("--shrink-seconds T", values.Amount(0, 86400), help, default)


def _encoding(name: str) -> str:
    try:
        b"a".decode(name)
    except (LookupError, UnicodeError):
        raise click.BadParameter(f"{name} is no code page; try gbk, big5, cp932 or cp437") from None
    return codecs.lookup(name).name


encoding = valued("--encoding NAME", _encoding, "The code page of the names in an old zip.")
scheduler = option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster.")
size = valued("--size WxH", values.MazeSize(), "Only mazes of this size.")
seed = valued("--seed S", click.IntRange(0), "Makes it repeatable.")
jobs = valued("--jobs -j J", click.IntRange(1, 1024), "Workers; by default one a core.")
save = valued("--save DIR", PATH, "For counterexamples.", "counterexamples")
as_json = flag("--json as_json", "Print one JSON object.")
sanitize = flag("--sanitize", "Run C and C++ on every input under AddressSanitizer and UBSan too.")

_PROBLEM_HELP = "A folder, package or zip, or maze. By default the problem in this folder."
_unconfined = flag("--unconfined", "Run programs with all of your own rights.")
problem = together(
    valued("-p --problem PATH", PATH_OR_WORD, _PROBLEM_HELP), of_a_problem, _unconfined
)
problems = together(
    option(
        "-p",
        "--problem",
        "problems",
        type=PATH_OR_WORD,
        metavar="PATH",
        multiple=True,
        help=f"{_PROBLEM_HELP} May be repeated.",
    ),
    of_a_problem,
    _unconfined,
)
