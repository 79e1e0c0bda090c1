"""Loading a plain folder, whose parts are found by their file names unless settings name them."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from harness.archives import demand_inside
from harness.errors import AmbiguousError
from harness.problems.loaders.own_parts import OwnParts
from harness.problems.location import Location
from harness.problems.part_names import (
    is_a_stress_loop,
    programs_named,
    reads_arguments,
    spec_among,
)
from harness.problems.parts.jury import JuryPrograms
from harness.problems.settings import SETTINGS_FILE, NamedProgram, Settings
from harness.problems.solutions import solutions_in

_MAY_LIE_WITH_THE_TESTS = ("generator", "reference")


class Parts(OwnParts):
    """A plain folder's own parts, which are only the solutions in submissions/."""

    @cached_property
    def known_solutions(self) -> JuryPrograms:
        return self._solutions(self.location.may_use)

    @cached_property
    def accepted_solutions(self) -> JuryPrograms:
        return self._solutions(
            lambda path: path.parent.name.lower() == "accepted" and self.location.may_use(path)
        )

    def _solutions(self, is_wanted: Callable[[Path], bool]) -> JuryPrograms:
        if not self.location.folder:
            return JuryPrograms()
        solutions, skipped = solutions_in(self.location.folder / "submissions", is_wanted)
        return JuryPrograms(solutions=solutions, skipped=skipped)


def found_program(
    part: str,
    location: Location,
    settings: Settings,
    is_required: bool,
    note: Callable[[str], None],
) -> NamedProgram | None:
    """The one file that is named for a part. Several are refused if the part is required."""
    paths = _candidates(location, part)
    if part == "checker":
        paths = _real_checkers(paths, settings, note)
    if len(paths) == 1:
        return NamedProgram(paths[0], was_found=True)
    if paths:
        names = " and ".join(path.name for path in paths)
        unclear = f'{names} could each be the {part}. Choose: {part} = "{paths[0].name}"'
        if is_required:
            raise AmbiguousError(f"{unclear} in {SETTINGS_FILE}, or --{part}")
        note(f"Passed over them: {unclear}")
    return None


def found_spec(location: Location) -> Path | None:
    inner = (path for folder in location.test_folders for path in location.files_in(folder))
    return spec_among(location.files) or spec_among(inner)


def found_spec_in_package(location: Location) -> Path | None:
    if (spec := spec_among(location.files)) and location.folder:
        demand_inside(spec, location.folder)
    return spec


def _candidates(location: Location, part: str) -> list[Path]:
    paths = programs_named(part, location.files)
    for folder in location.test_folders if part in _MAY_LIE_WITH_THE_TESTS else ():
        paths = paths or programs_named(part, location.files_in(folder))
    return paths


def _real_checkers(
    paths: list[Path], settings: Settings, note: Callable[[str], None]
) -> list[Path]:
    """The paths that are checkers, and not a contestant's stress loop named check.sh or
    check.py.
    """
    kept = []
    for path in paths:
        if settings.has_comparison:
            note(f"Passed over {path.name}, since the settings choose a comparison.")
        elif reads_arguments(path) or settings.checker_style or settings.checker_args:
            kept.append(path)
        elif is_a_stress_loop(path):
            note(f"Passed over {path.name}, which reads no arguments and so is no checker.")
        else:
            raise AmbiguousError(
                f"{path} reads no arguments, and a checker is given its files as arguments. "
                f'If it is no checker, rename it, or put compare = "tokens" in {SETTINGS_FILE}.'
            )
    return kept
