"""Reading candycorn.toml, and keywords in Python. The options' own types check the values."""

import os
from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import click

from harness.archives import demand_inside
from harness.errors import UnusableError
from harness.files import read_toml
from harness.options.of_a_problem import Values, of_a_problem
from harness.options.values import WithPaths
from harness.problems.location import Location
from harness.problems.part_names import settings_among
from harness.problems.settings import SETTINGS_FILE, NamedProgram

Commands = Mapping[str, Callable[[], click.Command]]
"""A function that loads each command, by the name of that command and so of its table."""

_NEVER_IN_SETTINGS = {
    "unconfined": "settings cannot turn confinement off",
    "scheduler": "settings cannot name a scheduler",
    "problem": "the settings are those of the folder that they lie in",
    **dict.fromkeys(["save", "report", "gradescope"], "settings cannot name a place to write to"),
    "watch": "settings cannot keep a command from ending",
    **dict.fromkeys(["write", "each"], "settings cannot allow the problem to be changed"),
    "overwrite-marks": "settings cannot allow marks to be overwritten",
}
"""The options that a settings file may not set, and why. It may come from a stranger."""


def settings_file(location: Location) -> Path | None:
    """The problem's candycorn.toml, if any. Raises UnusableError for a misplaced one."""
    found = settings_among(location.files)
    inner = settings_among(p for folder in location.test_folders for p in location.files_in(folder))
    misnamed = [path for path in found if path.name.lower() != SETTINGS_FILE]
    if unread := [*misnamed, *found[1:], *inner]:
        assert location.folder
        raise UnusableError(
            f"{unread[0]} would be passed over. Keep one, {location.folder / SETTINGS_FILE}"
        )
    return found[0] if found else None


def read_settings(
    path: Path, command: str, commands: Commands | None = None
) -> tuple[Values, Values]:
    """The values at the top of the file, and those in one command's table.

    With `commands`, every table is checked, so that a mistake shows whichever is run first.
    Without, only those keys of the table are read that describe the problem.
    """
    demand_inside(path, path.parent)
    content = read_toml(path)
    tables = {key: value for key, value in content.items() if isinstance(value, dict)}
    top = {key: value for key, value in content.items() if key not in tables}
    reader, known = _Reader(path, commands or {}), _options_of(of_a_problem(click.Command("")))
    if commands:
        read = {
            name: reader.table(name, own, reader.options_of(name)) for name, own in tables.items()
        }
    else:
        own = {key: value for key, value in tables.get(command, {}).items() if key in known}
        read = {command: reader.table(command, own, known)}
    return reader.table("", top, known), read.get(command, {})


def from_keywords(keywords: Mapping[str, object]) -> Values:
    """The values of a problem's options, as a Python call gives them: `time_limit=2`."""
    known, values = _options_of(of_a_problem(click.Command(""))), Values()
    for name, value in keywords.items():
        if not (option := known.get(name.replace("_", "-"))):
            [nearest] = get_close_matches(name.replace("_", "-"), known, 1, 0)
            raise TypeError(f"{name} is no option; the nearest is {nearest.replace('-', '_')}")
        try:
            values |= {} if value is None else {name: _value(option, value, None)}
        except (click.BadParameter, UnusableError) as error:
            raise UnusableError(f"{name}: {getattr(error, 'message', error)}") from error
    return values


def programs_in_settings(files: Iterable[Path]) -> set[Path]:
    """The programs that a settings file among these files names, such as the reference."""
    values = (
        each for path in settings_among(files) for each in read_settings(path, "")[0].values()
    )
    single = (item for each in values for item in (each if isinstance(each, tuple) else [each]))
    return {each.path for each in single if isinstance(each, NamedProgram)}


class _Reader:
    def __init__(self, path: Path, commands: Commands) -> None:
        self._path, self._commands = path, commands

    def options_of(self, name: str) -> dict[str, click.Option]:
        if name not in self._commands:
            [nearest] = get_close_matches(name.lower(), self._commands, 1, 0)
            raise UnusableError(f"{self._path}: [{name}] is no command; the nearest is [{nearest}]")
        if "tests" not in (options := _options_of(self._commands[name]())):
            raise UnusableError(
                f"{self._path}: [{name}] is refused, as that command reads no settings"
            )
        return options

    def table(
        self, name: str, entries: Mapping[str, Any], known: Mapping[str, click.Option]
    ) -> Values:
        place, values = f"{self._path}: [{name}]" if name else f"{self._path}:", {}
        for key, value in entries.items():
            if key in _NEVER_IN_SETTINGS:
                raise UnusableError(f"{place} {key} is refused: {_NEVER_IN_SETTINGS[key]}")
            if key not in known:
                raise UnusableError(
                    f"{place} {key} is no setting; {self._advice(key, known, name)}"
                )
            try:
                values[str(known[key].name)] = _value(known[key], value, self._path.parent)
            except (click.BadParameter, UnusableError) as error:
                raise UnusableError(f"{place} {key}: {getattr(error, 'message', error)}") from error
        return values

    def _advice(self, key: str, known: Mapping[str, click.Option], table: str) -> str:
        others = ((name, load()) for name, load in self._commands.items() if name != table)
        if owner := next((name for name, each in others if key in _options_of(each)), None):
            return f"it belongs under [{owner}]"
        allowed = known.keys() - _NEVER_IN_SETTINGS.keys()
        [nearest] = get_close_matches(key.lower().replace("_", "-"), allowed, 1, 0)
        return f"the nearest is {nearest}"


def _options_of(command: click.Command) -> dict[str, click.Option]:
    """A command's options, by their long names without the dashes in front."""
    found = (each for each in command.params if isinstance(each, click.Option))
    return {max(each.opts, key=len).removeprefix("--"): each for each in found}


def _value(option: click.Option, value: Any, folder: Path | None) -> Any:
    """An option's value. Its paths must lie in `folder`, or are the user's own if that is None."""
    if not option.multiple:
        return _one_value(option, value, folder)
    listed = value if isinstance(value, list | tuple) else [value]
    return tuple(_one_value(option, each, folder) for each in listed)


def _one_value(option: click.Option, value: Any, folder: Path | None) -> Any:
    if option.is_flag:
        if not isinstance(value, bool):
            raise UnusableError("write true or false, with no quotes")
        return value
    is_plain = isinstance(value, str | int | float | os.PathLike) and not isinstance(value, bool)
    if not is_plain or value == "":
        raise UnusableError(f"it takes one value, {option.metavar}: a number, or text in quotes")
    if "\0" in (text := str(value)):
        raise UnusableError("it holds a zero byte")
    if not isinstance(option.type, WithPaths):
        return option.type.convert(text, option, None)
    converted = option.type.relative_to(text, folder)
    for inner in option.type.paths_in(converted) if folder else ():
        if folder and not inner.resolve().is_relative_to(folder.resolve()):
            raise UnusableError(f"{inner} lies outside the folder of the settings")
    return converted
