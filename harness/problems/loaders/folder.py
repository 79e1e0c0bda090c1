"""Loading a plain folder, whose parts are found by their file names unless settings name them."""

from pathlib import Path
from typing import Any

from harness.archives import demand_inside
from harness.errors import AmbiguousError
from harness.problems.loaders.cph import cph_problem
from harness.problems.loaders.needs import Needs
from harness.problems.location import Location
from harness.problems.part_names import (
    NAMES,
    is_a_stress_loop,
    programs_named,
    reads_arguments,
    spec_among,
)
from harness.problems.problem import Problem
from harness.problems.settings import SETTINGS_FILE, NamedProgram, Settings
from harness.problems.solutions import solutions_in

_MAY_LIE_WITH_THE_TESTS = ("generator", "reference")


def load(location: Location, settings: Settings, needs: Needs) -> Problem:
    """Load a plain folder's known solutions. Its other parts come from `with_found`."""
    lacks_a_reference = "reference" in needs.required and not settings.reference
    wants_all = "solutions" in needs or lacks_a_reference
    if not location.folder or not (wants_all or "jury" in needs):
        return Problem()

    def is_wanted(path: Path) -> bool:
        return (wants_all or path.parent.name.lower() == "accepted") and location.may_use(path)

    solutions, skipped = solutions_in(location.folder / "submissions", is_wanted)
    return Problem(solutions=solutions, skipped=skipped)


def with_found(location: Location, settings: Settings, needs: Needs) -> tuple[Settings, list[str]]:
    """The settings, filled in from the files found by name and from CPH, and notes on files
    ignored.
    """
    found: dict[str, Any] = {}
    notes: list[str] = []
    for part in (each for each in NAMES if each in needs and not getattr(settings, each)):
        paths = _candidates(location, part)
        if part == "checker":
            paths = _real_checkers(paths, settings, notes)
        if part == "reference" and settings.no_reference:
            continue
        if len(paths) == 1:
            program = NamedProgram(paths[0], was_found=True)
            found[part] = (program,) if part == "generator" else program
        elif paths:
            names = " and ".join(path.name for path in paths)
            unclear = f'{names} could each be the {part}. Choose: {part} = "{paths[0].name}"'
            if part in needs.required or part in ("checker", "interactor", "validator"):
                raise AmbiguousError(f"{unclear} in {SETTINGS_FILE}, or --{part}")
            notes.append(f"Passed over them: {unclear}")
    settings = settings.over(Settings(**found))
    if cph := cph_problem(location):
        if "checker" in needs:
            cph.demand_supported(settings)
        settings = settings.over(cph.limits)
    return settings, notes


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


def _real_checkers(paths: list[Path], settings: Settings, notes: list[str]) -> list[Path]:
    """The paths that are checkers, and not a contestant's stress loop named check.sh or
    check.py.
    """
    kept = []
    for path in paths:
        if settings.has_comparison:
            notes.append(f"Passed over {path.name}, since the settings choose a comparison.")
        elif reads_arguments(path) or settings.checker_style or settings.checker_args:
            kept.append(path)
        elif is_a_stress_loop(path):
            notes.append(f"Passed over {path.name}, which reads no arguments and so is no checker.")
        else:
            raise AmbiguousError(
                f"{path} reads no arguments, and a checker is given its files as arguments. "
                f'If it is no checker, rename it, or put compare = "tokens" in {SETTINGS_FILE}.'
            )
    return kept
