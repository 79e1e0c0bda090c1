"""The kinds of value that options take, on the command line and in a settings file."""

import math
import os
import re
import shlex
from pathlib import Path
from typing import Any

import click

from generators.maze import MAX_SIDE, MIN_SIDE, Size
from harness.errors import UnusableError
from harness.execution.compile.flags import parsed_flags
from harness.problems.settings import SPEC_GENERATOR, NamedProgram

Param = click.Parameter | None
Context = click.Context | None

_CHECKER_FILES = ("input", "output", "answer")


class _Kind(click.ParamType):  # type: ignore[type-arg]
    """A typed alias of click.ParamType, which is generic only in click's later versions."""


class Amount(click.FloatRange):
    name = "number"

    def convert(self, value: Any, param: Param, ctx: Context) -> Any:
        if math.isnan(number := super().convert(value, param, ctx)):
            self.fail(f"{value!r} is not a number.", param, ctx)
        return number

    def _describe_range(self) -> str:
        return f"{self.min:g} to {self.max:g}"


class Tolerance(Amount):
    def __init__(self) -> None:
        super().__init__(0, math.inf)

    def convert(self, value: Any, param: Param, ctx: Context) -> Any:
        if (error := super().convert(value, param, ctx)) >= 1:
            places = round(math.log10(error)) if 100 <= error < 1e20 else 6
            meant = f"For {places} decimal places, write 1e-{places}."
            self.fail(f"an error of {value} would accept almost any number. {meant}", param, ctx)
        return error

    def _describe_range(self) -> str:
        return "below 1"


class MazeSize(_Kind):
    name = "size"

    def convert(self, value: Any, param: Param, ctx: Context) -> Size:
        found = re.fullmatch(r"\s*([0-9]{1,9})\s*[xX×]\s*([0-9]{1,9})\s*", value)
        if not found or not all(MIN_SIDE <= int(side) <= MAX_SIDE for side in found.groups()):
            self.fail(f"write width x height, each from {MIN_SIDE} to {MAX_SIDE}: 12x9", param, ctx)
        return int(found[1]), int(found[2])


class CheckerArguments(_Kind):
    name = "files"

    def convert(self, value: Any, param: Param, ctx: Context) -> tuple[str, ...]:
        words = tuple(value.lower().replace(",", " ").split())
        if "output" not in words or len(words) != len({*words}.intersection(_CHECKER_FILES)):
            advice = "name the output, and the input and the answer if it takes them, in its order"
            self.fail(f"{advice}: 'input answer output'", param, ctx)
        return words


class WithPaths(_Kind):
    """An option type whose value holds paths. In a settings file they are relative to
    its folder.
    """

    name = "path"

    def convert(self, value: Any, param: Param, ctx: Context) -> Any:
        return self.relative_to(value, None)

    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> Any:
        return click.Path().shell_complete(ctx, param, incomplete)

    def relative_to(self, text: str, folder: Path | None) -> Any:
        """Convert `text`, with paths relative to `folder`, or as typed if that is None."""
        return (folder or Path()) / text

    def paths_in(self, value: Any) -> list[Path]:
        return [value]


class Program(WithPaths):
    def relative_to(self, text: str, folder: Path | None) -> NamedProgram:
        return NamedProgram((folder or Path()) / text, was_typed=folder is None)

    def paths_in(self, value: NamedProgram) -> list[Path]:
        return [value.path]


class GeneratorCommand(Program):
    def relative_to(self, text: str, folder: Path | None) -> NamedProgram:
        base = folder or Path()
        if text == "spec" and not (base / text).is_file():
            return SPEC_GENERATOR
        try:
            name, *arguments = [text] if os.path.exists(base / text) else shlex.split(text)
        except ValueError as error:
            raise UnusableError(f"{text}: {error}") from error
        return NamedProgram(base / os.path.expanduser(name), tuple(arguments), folder is None)

    def paths_in(self, value: NamedProgram) -> list[Path]:
        return [] if value == SPEC_GENERATOR else super().paths_in(value)


class CompileFlags(WithPaths):
    def relative_to(self, text: str, folder: Path | None) -> tuple[str, ...]:
        return parsed_flags(text, folder or Path())

    def paths_in(self, value: tuple[str, ...]) -> list[Path]:
        return [Path(word) for word in value if os.path.isabs(word)]
