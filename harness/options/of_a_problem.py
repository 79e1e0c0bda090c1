"""The options that describe a problem, by the task that each is for."""

from collections.abc import Callable
from dataclasses import fields
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Any

import click

from harness.errors import UnusableError
from harness.judging.differences import MODES
from harness.options import values
from harness.options.declaring import FILE_TO_READ, flag, repeated, together, valued
from harness.problems.part_names import NAMES
from harness.problems.settings import (
    LEAST_MEBIBYTES,
    LEAST_SECONDS,
    MOST_MEBIBYTES,
    MOST_SECONDS,
    Settings,
)

Values = dict[str, Any]
"""Option values by parameter name, such as time_limit."""

SETTING_NAMES = {each.name for each in fields(Settings)} | {"case_sensitive", "strict_whitespace"}
"""The parameter names of all the options that become Settings."""


OF_ONE_PROBLEM = ("tests", "driver", "spec", "statement", *NAMES)
"""The options that name one problem's own files, and so cannot be given for several."""


class Topic(StrEnum):
    """A group of options. Its value is its heading in a command's help."""

    FORMAT = "The input's format"
    GENERATING = "Making inputs"
    TESTS = "Stored tests"
    ANSWERS = "Right answers"
    CHECKING = "Checking outputs"
    RUNNING = "Running a solution"
    CLASS = "A class's submissions"
    BUILDING = "Building"


_PROGRAM = values.Program()
_STYLES = click.Choice(["icpc", "testlib", "cms"], case_sensitive=False)
_MODES = click.Choice(MODES, case_sensitive=False)
_SECONDS = values.Amount(LEAST_SECONDS, MOST_SECONDS)
_MEBIBYTES = click.IntRange(LEAST_MEBIBYTES, MOST_MEBIBYTES)

_BY_TOPIC: dict[Topic, list[Callable[[Any], Any]]] = {
    Topic.FORMAT: [
        valued("--statement FILE", FILE_TO_READ, "Gives samples, limits and a draft of the spec."),
        valued(
            "--spec FILE", FILE_TO_READ, "The input's format: it validates, generates, shrinks."
        ),
        valued("--validator PROGRAM", _PROGRAM, "Exits with 0 or 42 on a valid input."),
    ],
    Topic.GENERATING: [
        repeated(
            "--generator COMMAND",
            values.GeneratorCommand(),
            "Prints an input. The seed is {seed}, or comes last. Repeat it for more, or as `spec`.",
        ),
    ],
    Topic.TESTS: [valued("--tests DIR", FILE_TO_READ, "Inputs with their answers.")],
    Topic.ANSWERS: [
        valued("--reference PROGRAM", _PROGRAM, "A right solution, which may be slow."),
        valued("--reference-limit RULES", str, "The inputs that it is given, as in 'n <= 8'."),
        flag("--no-reference", "Compare no answers: look only for mistakes that prove themselves."),
    ],
    Topic.CHECKING: [
        valued("--compare HOW", _MODES, f"One of {', '.join(MODES)}."),
        valued(
            "--tolerance EPSILON", values.Tolerance(), "The absolute or relative error to allow."
        ),
        flag("--several-answers", "Two outputs may differ and both be right."),
        flag("--ignore-case", "Take yes for YES."),
        flag("--case-sensitive", "Tell yes from YES, even in a package that does not."),
        flag("--strict-whitespace", "The same as --compare exact."),
        valued("--checker PROGRAM", _PROGRAM, "Judges an output."),
        valued(
            "--checker-args FILES",
            values.CheckerArguments(),
            "For a checker that exits with 0 or not, as in 'input answer output'.",
        ),
        valued("--checker-style STYLE", _STYLES, "icpc, testlib or cms; found by trying it."),
        valued("--interactor PROGRAM", _PROGRAM, "Talks to the solution, as in ICPC or testlib."),
    ],
    Topic.RUNNING: [
        valued("--time-limit SECONDS", _SECONDS, "CPU time for one input; 2 (maze: 1)."),
        valued("--memory-limit MIB", _MEBIBYTES, "Resident memory; 256 (maze: 128)."),
        valued("--language NAME", str, "Overrides a solution's extension, as in pypy."),
        valued("--input-file NAME", str, "The solution reads this file."),
        valued("--output-file NAME", str, "The solution writes this file."),
        repeated("--file PATH", FILE_TO_READ, "A data file that each run finds in its folder."),
        repeated("--driver FILE", _PROGRAM, "Calls the solution's functions; one a language."),
        flag("--calls", "Python: each line of the input is an expression, whose value is judged."),
        flag("--ignore-prompts", "Leave out what Python's input() prints."),
        flag("--ignore-exit-status", "Judge the output whatever status a program exits with."),
        flag("--site-packages", "Let submissions import the installed Python packages."),
    ],
    Topic.CLASS: [
        valued("--submission-file NAME", str, "The file that students were asked to hand in."),
        repeated("--weight W", values.Amount(0, 10**6), "A problem's share; one for each."),
    ],
    Topic.BUILDING: [
        valued("--compile-flags FLAGS", values.CompileFlags(), "Added to the build of C and C++."),
        flag("--no-legacy", "Do not try a failed build again as older code."),
    ],
}

of_a_problem = together(*(each for options in _BY_TOPIC.values() for each in options))
"""All of these options, any of which may stand at the top of a problem's settings file."""


@cache
def topic_of_each() -> dict[str, Topic]:
    """The topic of each option, by its parameter's name."""
    commands = {topic: together(*own)(click.Command("")) for topic, own in _BY_TOPIC.items()}
    return {str(each.name): topic for topic in commands for each in commands[topic].params}


def settings_from(given: Values, path: Path | None = None) -> Settings:
    """The settings among these values. `path` is the file that they came from, for an error."""
    own = {name: value for name, value in given.items() if name in SETTING_NAMES}
    try:
        own["weight"], *others = own.get("weight") or (None,)
        if others:
            raise UnusableError("a problem has one weight")
        if (is_sensitive := own.pop("case_sensitive", None)) is not None:
            if own.get("ignore_case") == is_sensitive:
                raise UnusableError("--ignore-case and --case-sensitive contradict each other")
            own["ignore_case"] = not is_sensitive
        if own.pop("strict_whitespace", None) and own.setdefault("compare", "exact") != "exact":
            raise UnusableError("--strict-whitespace and --compare contradict each other")
        return Settings(**own)
    except UnusableError as error:
        raise UnusableError(f"{path}: {error}" if path else str(error)) from error
