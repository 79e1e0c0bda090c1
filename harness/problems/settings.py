"""The settings of a problem: one record, whether they were typed, read from a file or found."""

from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from generators.maze import Size
from harness.errors import UnusableError
from harness.execution.compile.sources import Source
from harness.judging.checkers import Style

SETTINGS_FILE = "candycorn.toml"
LEAST_SECONDS, MOST_SECONDS = 0.01, 3600
LEAST_MEBIBYTES, MOST_MEBIBYTES = 16, 2**20
"""The range of a memory limit. Every run reads as about 8 MiB, the size of the launcher."""

_CHECKER = ("checker", "checker_style", "checker_args")
_COMPARISON = ("compare", "ignore_case", "tolerance")
_RIVALS = [(_CHECKER, _COMPARISON), (("reference",), ("no_reference",))]
"""Pairs of settings that exclude each other. A stronger choice of one drops a weaker of the other.
"""


@dataclass(frozen=True)
class NamedProgram:
    """A generator, reference, validator, checker, interactor or driver."""

    path: Path
    arguments: tuple[str, ...] = ()
    was_typed: bool = False
    """True if the command line names this program. Any other may come from a stranger."""
    was_found: bool = False
    """True if only its file name gives this program its role."""
    function: Source | None = None
    """The program that calls a function in the file, if the part is only that function."""


SPEC_GENERATOR = NamedProgram(Path("spec"))
"""The value of `--generator spec`, which names the spec's own generator."""


@dataclass(frozen=True)
class Settings:
    """A problem's settings, with a field for each option. None means unset, which differs from
    False.
    """

    tests: Path | None = None
    spec: Path | None = None
    statement: Path | None = None
    generator: tuple[NamedProgram, ...] | None = None
    reference: NamedProgram | None = None
    reference_limit: str | None = None
    no_reference: bool | None = None
    validator: NamedProgram | None = None
    checker: NamedProgram | None = None
    checker_style: Style | None = None
    checker_args: tuple[str, ...] | None = None
    interactor: NamedProgram | None = None
    compare: str | None = None
    ignore_case: bool | None = None
    tolerance: float | None = None
    several_answers: bool | None = None
    input_file: str | None = None
    output_file: str | None = None
    driver: tuple[NamedProgram, ...] | None = None
    calls: bool | None = None
    submission_file: str | None = None
    ignore_prompts: bool | None = None
    ignore_exit_status: bool | None = None
    file: tuple[Path, ...] | None = None
    site_packages: bool | None = None
    weight: float | None = None
    time_limit: float | None = None
    memory_limit: int | None = None
    compile_flags: tuple[str, ...] | None = None
    no_legacy: bool | None = None
    language: str | None = None
    size: Size | None = None
    family: str | None = None
    count: int | None = None

    def __post_init__(self) -> None:
        if self.checker and self.has_comparison:
            raise UnusableError("--checker takes the place of --compare, --tolerance and case")
        if self.checker_style and self.checker_args:
            raise UnusableError("--checker-style and --checker-args contradict each other")
        if self.reference and self.no_reference:
            raise UnusableError("--reference and --no-reference contradict each other")
        if self.interactor and (self.has_comparison or self.uses_files):
            raise UnusableError(
                "--interactor takes the place of files and of the built-in comparison"
            )
        for name in filter(None, [self.input_file, self.output_file]):
            if "/" in name or not name.strip("."):
                raise UnusableError(f"{name} must be a file's name alone, such as input.txt")

    @property
    def chosen(self) -> dict[str, Any]:
        """The fields that are set, by name."""
        values = ((each.name, getattr(self, each.name)) for each in fields(self))
        return {name: value for name, value in values if value is not None}

    @property
    def secret_paths(self) -> list[Path]:
        """The paths in these settings that would tell a submission the answers."""
        programs = *self.generator_programs, self.reference, self.checker, self.interactor
        return [*filter(None, [self.tests]), *(each.path for each in programs if each)]

    @property
    def generator_programs(self) -> list[NamedProgram]:
        return [each for each in self.generator or () if each != SPEC_GENERATOR]

    @property
    def only_generator(self) -> NamedProgram | None:
        """The generator program, if there is one and no other generator beside it."""
        programs = self.generator_programs
        return programs[0] if programs and len(self.generator or ()) == 1 else None

    @property
    def has_comparison(self) -> bool:
        return not self.chosen.keys().isdisjoint(_COMPARISON)

    @property
    def says_how_to_check(self) -> bool:
        return self.has_comparison or self.checker is not None

    @property
    def uses_files(self) -> bool:
        return bool(self.input_file or self.output_file)

    @property
    def rules_out_the_maze(self) -> bool:
        """True if these settings give a part, such as a reference, that the maze has for itself."""
        parts = self.reference, self.no_reference, self.validator, self.spec, self.interactor
        is_described = (
            self.reference_limit
            or self.statement
            or self.several_answers
            or self.driver
            or self.calls
        )
        return any(parts) or bool(is_described) or self.says_how_to_check or self.uses_files

    def over(self, weaker: "Settings") -> "Settings":
        """These settings, with the weaker ones where these are silent."""
        own, kept = self.chosen, weaker.chosen
        overruled: list[str] = []
        for one, other in _RIVALS:
            overruled += other if own.keys() & one else ()
            overruled += one if own.keys() & other else ()
        if self.checker_style or self.checker_args or _are_different(self.checker, weaker.checker):
            overruled += "checker_style", "checker_args"
        kept = {name: value for name, value in kept.items() if name not in overruled}
        return replace(self, **{name: kept[name] for name in kept.keys() - own.keys()})


def usable_limits(seconds: float | None, mebibytes: float | None) -> tuple[Settings, list[str]]:
    """A judge's limits as settings that can be measured, with a note on each that had to change."""
    notes = []

    def within(what: str, value: float, least: float, most: float, unit: str) -> float:
        usable = min(max(value, least), most)
        if usable != value:
            change = "raised" if usable > value else "lowered"
            notes.append(
                f"The {what} limit of {value:g} {unit} cannot be measured, so it is {change} to "
                f"{usable:,} {unit}."
            )
        return usable

    time_limit = memory_limit = None
    if seconds and seconds > 0:
        time_limit = within("time", seconds, LEAST_SECONDS, MOST_SECONDS, "s")
    if mebibytes and mebibytes > 0:
        memory_limit = round(within("memory", mebibytes, LEAST_MEBIBYTES, MOST_MEBIBYTES, "MiB"))
    return Settings(time_limit=time_limit, memory_limit=memory_limit), notes


def _are_different(one: NamedProgram | None, other: NamedProgram | None) -> bool:
    return bool(one and other and one.path.resolve() != other.path.resolve())


def note_on_limits(statement: str, kinds: list[str]) -> str:
    """The note that a statement gives no limit of these kinds, "time" and "memory"."""
    defaults = {"time": "2 s", "memory": "256 MiB"}
    return (
        f"No {' or '.join(kinds)} limit was found in {Path(statement).name}, so the default holds: "
        f"{' and '.join(defaults[kind] for kind in kinds)}. "
        f"Set {' and '.join(f'{kind}-limit' for kind in kinds)} in {SETTINGS_FILE}."
    )
