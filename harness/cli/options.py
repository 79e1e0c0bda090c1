"""The options that commands share, so that each has one name and one meaning."""

import math
import random
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from generators.maze import MAX_SIDE, MIN_SIDE, Size
from harness.cli.console import note

Command = TypeVar("Command", bound=Callable[..., Any])

PATH = click.Path(path_type=Path)


class Amount(click.FloatRange):
    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if math.isnan(number := super().convert(value, param, ctx)):
            self.fail(f"{value!r} is not a number.", param, ctx)
        return number

    def _describe_range(self) -> str:
        return f"{self.min:g} to {self.max:g}"


def _size(ctx: click.Context, param: click.Parameter, value: str | None) -> Size | None:
    if value is None:
        return None
    found = re.fullmatch(r"\s*([0-9]{1,9})\s*[xX×]\s*([0-9]{1,9})\s*", value)
    if not found or not all(MIN_SIDE <= int(side) <= MAX_SIDE for side in found.groups()):
        raise click.BadParameter(f"write width x height, each from {MIN_SIDE} to {MAX_SIDE}: 12x9")
    return int(found[1]), int(found[2])


def chosen_seed(seed: int | None, is_repeatable: Callable[[int], bool] = lambda _: True) -> int:
    used = random.randint(1, 999_999) if seed is None else seed
    if not is_repeatable(used):
        note("The seed does not decide what the generator prints, so a seed repeats nothing.")
    elif seed is None:
        note(f"Seed {used}; --seed {used} repeats it.")
    return used


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


def shrink_seconds(default: float, each: str = "") -> Callable[[Command], Command]:
    return click.option(
        "--shrink-seconds",
        type=Amount(0, 86400),
        default=default,
        show_default=True,
        metavar="T",
        help=f"The most time to spend on shrinking{each}.",
    )


size = click.option("--size", metavar="WxH", callback=_size, help="Only mazes of this size.")
seed = click.option("--seed", type=click.IntRange(0), metavar="S", help="Makes it repeatable.")
jobs = click.option(
    "--jobs",
    "-j",
    type=click.IntRange(1, 1024),
    metavar="J",
    help="Workers; by default one a core.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")

running = together(
    click.option(
        "--time-limit",
        type=Amount(0.01, 3600),
        metavar="SECONDS",
        help="CPU time for one input; 1 for the maze. Slow languages get more.",
    ),
    click.option(
        "--memory-limit",
        type=click.IntRange(16, 2**20),
        metavar="MIB",
        help="Resident memory; 128 for the maze.",
    ),
    click.option(
        "--no-legacy", is_flag=True, help="Do not try a failed build again as older code."
    ),
    click.option("--unconfined", is_flag=True, help="Run programs with all of your own rights."),
)
language = click.option("--language", metavar="NAME", help="Overrides the extension, as in pypy.")
sanitize = click.option(
    "--sanitize", is_flag=True, help="Run C and C++ under AddressSanitizer and UBSan as well."
)
checking = together(
    click.option("--checker", type=PATH, metavar="PROGRAM", help="Judges outputs."),
    click.option(
        "--checker-style",
        type=click.Choice(["icpc", "testlib", "cms"], case_sensitive=False),
        help="How the checker is called; found by trying it.",
    ),
    click.option(
        "--tolerance",
        type=Amount(0, 1e9),
        metavar="EPSILON",
        help="Accept numbers within this absolute or relative error.",
    ),
    click.option("--case-sensitive", is_flag=True, help="Tell YES from yes."),
)
own_problem = together(
    click.option(
        "--generator", type=PATH, metavar="PROGRAM", help="Prints an input, given a seed."
    ),
    click.option(
        "--reference", type=PATH, metavar="PROGRAM", help="A right solution: for any other problem."
    ),
    click.option(
        "--validator", type=PATH, metavar="PROGRAM", help="Exits with 0 or 42 on a valid input."
    ),
    checking,
)
problem = click.option(
    "--problem",
    type=PATH,
    metavar="PATH",
    help="Another problem: an ICPC package, or .in files with their answers. A folder or a zip.",
)
