"""Short ways to declare a click option."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from harness.options.values import WithPaths

Command = TypeVar("Command", bound=Callable[..., Any])

FILE_TO_READ = WithPaths()
"""The type of an option whose value is a path, which the settings file may also give."""


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for each in reversed(options):
            command = each(command)
        return command

    return apply


def valued(name: str, kind: Any, help: str, default: Any = None) -> Callable[[Command], Command]:
    """An option that takes a value. `name` holds its flags and its placeholder: "--jobs -j J"."""
    *flags, metavar = name.split()
    return click.option(
        *flags, type=kind, metavar=metavar, help=help, default=default, show_default=True
    )


def repeated(name: str, kind: Any, help: str) -> Callable[[Command], Command]:
    """An option that may be given several times, or as a list in the settings."""
    flag, metavar = name.split()
    return click.option(flag, type=kind, metavar=metavar, help=help, multiple=True)


def flag(name: str, help: str) -> Callable[[Command], Command]:
    return click.option(*name.split(), is_flag=True, help=help)
