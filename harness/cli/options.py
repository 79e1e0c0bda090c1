"""The options that commands share, so that each has one name and one meaning."""

import codecs
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click
from click import option

from harness.cli import values
from harness.cli.console import note
from harness.judging.differences import MODES
from harness.problems.settings import LEAST_MEBIBYTES, LEAST_SECONDS, MOST_MEBIBYTES, MOST_SECONDS

Command = TypeVar("Command", bound=Callable[..., Any])

PATH = click.Path(path_type=Path)
PATH_OR_WORD = click.Path(readable=False)
"""The type of a path that is kept as typed, since it may be `-` or `maze`."""
FILE_TO_READ = values.WithPaths()
"""The type of an option whose value is a path, which the settings file may also give."""


def chosen_seed(seed: int | None, is_repeatable: Callable[[int], bool | None]) -> int:
    used = random.randint(1, 999_999) if seed is None else seed
    repeats = is_repeatable(used)
    if repeats is False:
        note("The seed does not decide what the generator prints, so a seed repeats nothing.")
    elif seed is None:
        note(f"Seed {used}; --seed {used} repeats it." if repeats else f"Seed {used}.")
    return used


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for each in reversed(options):
            command = each(command)
        return command

    return apply


def valued(name: str, kind: Any, help: str, default: Any = None) -> Callable[[Command], Command]:
    """An option that takes a value. `name` holds its flags and its placeholder: "--jobs -j J"."""
    *flags, metavar = name.split()
    return option(*flags, type=kind, metavar=metavar, help=help, default=default, show_default=True)


def repeated(name: str, kind: Any, help: str) -> Callable[[Command], Command]:
    """An option that may be given several times, or as a list in the settings."""
    flag, metavar = name.split()
    return option(flag, type=kind, metavar=metavar, help=help, multiple=True)


def flag(name: str, help: str) -> Callable[[Command], Command]:
    return option(*name.split(), is_flag=True, help=help)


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

_PROGRAM = values.Program()
_STYLES = click.Choice(["icpc", "testlib", "cms"], case_sensitive=False)
_MODES = click.Choice(MODES, case_sensitive=False)
_PROBLEM_HELP = "A folder, package or zip, or maze. By default the problem in this folder."

of_the_problem = together(
    valued("--tests DIR", FILE_TO_READ, "Inputs with their answers."),
    repeated(
        "--generator COMMAND",
        values.GeneratorCommand(),
        "Prints an input. The seed is {seed}, or comes last. Give it again for more, or as `spec`.",
    ),
    valued("--reference PROGRAM", _PROGRAM, "A right solution, which may be slow."),
    valued(
        "--reference-limit RULES", str, "The inputs that the reference is given, as in 'n <= 8'."
    ),
    flag("--no-reference", "Compare no answers: look only for mistakes that prove themselves."),
    valued("--validator PROGRAM", _PROGRAM, "Exits with 0 or 42 on a valid input."),
    valued("--spec FILE", FILE_TO_READ, "The input's format: it validates, generates and shrinks."),
    valued("--statement FILE", FILE_TO_READ, "Gives samples, limits and a draft of the spec."),
    valued("--checker PROGRAM", _PROGRAM, "Judges an output."),
    valued(
        "--checker-args FILES",
        values.CheckerArguments(),
        "For a checker that exits with 0 or not, as in 'input answer output'.",
    ),
    valued("--checker-style STYLE", _STYLES, "icpc, testlib or cms; found by trying it."),
    valued("--interactor PROGRAM", _PROGRAM, "Talks to the solution, as in ICPC or testlib."),
    valued("--compare HOW", _MODES, f"One of {', '.join(MODES)}."),
    valued("--tolerance EPSILON", values.Tolerance(), "The absolute or relative error to allow."),
    flag("--several-answers", "Two outputs may differ and both be right."),
    flag("--ignore-case", "Take yes for YES."),
    flag("--case-sensitive", "Tell yes from YES, even in a package that does not."),
    flag("--strict-whitespace", "The same as --compare exact."),
    valued("--input-file NAME", str, "The solution reads this file."),
    valued("--output-file NAME", str, "The solution writes this file."),
    repeated("--driver FILE", _PROGRAM, "Calls the submission's functions; one for each language."),
    flag("--calls", "Python: each line of the input is an expression, whose value is judged."),
    valued("--submission-file NAME", str, "The file that students were asked to hand in."),
    flag("--ignore-prompts", "Leave out what Python's input() prints."),
    flag("--ignore-exit-status", "Judge the output whatever status a program exits with."),
    repeated("--file PATH", FILE_TO_READ, "A data file that each run finds in its folder."),
    flag("--site-packages", "Let submissions import the installed Python packages."),
    repeated(
        "--weight W", values.Amount(0, 10**6), "A problem's share of the total; one for each."
    ),
    valued(
        "--time-limit SECONDS",
        values.Amount(LEAST_SECONDS, MOST_SECONDS),
        "CPU time for one input; 2 (maze: 1).",
    ),
    valued(
        "--memory-limit MIB",
        click.IntRange(LEAST_MEBIBYTES, MOST_MEBIBYTES),
        "Resident memory; 256 (maze: 128).",
    ),
    valued("--language NAME", str, "Overrides a solution's extension, as in pypy."),
    valued("--compile-flags FLAGS", values.CompileFlags(), "Added to the build of C and C++."),
    flag("--no-legacy", "Do not try a failed build again as older code."),
)
"""The options that describe a problem, and so may stand at the top of its settings file."""

_unconfined = flag("--unconfined", "Run programs with all of your own rights.")
problem = together(
    valued("-p --problem PATH", PATH_OR_WORD, _PROBLEM_HELP), of_the_problem, _unconfined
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
    of_the_problem,
    _unconfined,
)
