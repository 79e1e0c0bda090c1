"""The options that commands share, so that each has one name and one meaning."""

import math
import random
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click
from click import option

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
        for each in reversed(options):
            command = each(command)
        return command

    return apply


def valued(name: str, kind: Any, help: str, default: Any = None) -> Callable[[Command], Command]:
    """`name` holds the option's spellings and then its placeholder, as in "--jobs -j J"."""
    *flags, metavar = name.split()
    return option(*flags, type=kind, metavar=metavar, help=help, default=default, show_default=True)


def flag(name: str, help: str) -> Callable[[Command], Command]:
    return option(*name.split(), is_flag=True, help=help)


def shrink_seconds(default: float, each: str = "") -> Callable[[Command], Command]:
    help = f"The most time to spend on shrinking{each}."
    return valued("--shrink-seconds T", Amount(0, 86400), help, default)


_STYLES = click.Choice(["icpc", "testlib", "cms"], case_sensitive=False)

size = option("--size", metavar="WxH", callback=_size, help="Only mazes of this size.")
seed = valued("--seed S", click.IntRange(0), "Makes it repeatable.")
jobs = valued("--jobs -j J", click.IntRange(1, 1024), "Workers; by default one a core.")
save = valued("--save DIR", PATH, "For counterexamples.", "counterexamples")
as_json = flag("--json as_json", "Print one JSON object.")
language = valued("--language NAME", str, "Overrides the extension, as in pypy.")
sanitize = flag("--sanitize", "Run C and C++ under AddressSanitizer and UBSan as well.")
_PROBLEM_HELP = "A folder, package or zip. Options override its parts."
_parts = together(
    valued("--tests DIR", PATH, "Inputs with their answers."),
    valued("--generator COMMAND", str, "Prints an input. The seed is {seed}, or comes last."),
    valued("--reference PROGRAM", PATH, "A right solution, which may be slow."),
    flag("--no-reference", "Look only for crashes, time-outs and what the checker rejects."),
    valued("--validator PROGRAM", PATH, "Exits with 0 or 42 on a valid input."),
    valued("--spec FILE", PATH, "The input's format: it validates, generates and shrinks."),
    valued("--checker PROGRAM", PATH, "Judges an output."),
    valued("--checker-style STYLE", _STYLES, "icpc, testlib or cms; found by trying it."),
    valued("--interactor PROGRAM", PATH, "Talks to the solution, as in ICPC or testlib."),
    valued("--tolerance EPSILON", Amount(0, 1e9), "The absolute or relative error to allow."),
    flag("--case-sensitive", "Tell YES from yes."),
    flag("--strict-whitespace", "Spaces and line ends must match the answer's."),
    valued("--input-file NAME", str, "The solution reads this file."),
    valued("--output-file NAME", str, "The solution writes this file."),
    valued("--time-limit SECONDS", Amount(0.01, 3600), "CPU time for one input; 2 (maze: 1)."),
    valued("--memory-limit MIB", click.IntRange(16, 2**20), "Resident memory; 256 (maze: 128)."),
    valued("--compile-flags FLAGS", str, "Added to the build of C and C++."),
    flag("--no-legacy", "Do not try a failed build again as older code."),
    flag("--unconfined", "Run programs with all of your own rights."),
)
problem = together(valued("-p --problem PATH", PATH, _PROBLEM_HELP), _parts)
problems = together(
    option("-p", "--problem", type=PATH, multiple=True, help=f"{_PROBLEM_HELP} May be repeated."),
    _parts,
)
