"""Finding where a problem lies, from its name or from the files that a call mentions."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from harness.errors import AmbiguousError
from harness.execution.compile.programs import BuildOptions
from harness.execution.sandbox.confinement import obstacle
from harness.options.of_a_problem import Values, settings_from
from harness.problems.loaders.discovery import discovered
from harness.problems.location import MAZE, Location, opened_problem
from harness.problems.settings import NamedProgram


def named_location(unplaced: Location, name: str, resources: ExitStack) -> Location:
    """The maze, a folder or an archive. An archive stays unpacked until `resources` closes."""
    if name != MAZE:
        folder = resources.enter_context(opened_problem(Path(name)))
        return replace(unplaced, folder=folder, name=name)
    if Path(MAZE).is_dir():
        raise AmbiguousError(
            "-p maze names the built-in maze, and there is a folder of that name here. For the "
            "folder, give -p ./maze. For the built-in one, rename the folder or work elsewhere."
        )
    return replace(unplaced, is_maze=True, name=name)


def found_location(
    unplaced: Location, typed: Values, named: Sequence[str | Path | None], unconfined: bool
) -> Location:
    """Find the problem for a call that has no -p.

    The files that the call has `named`, such as the solution, do not make their folder a problem.
    """
    settings = settings_from(typed | {"weight": ()})
    programs = (each.path for each in vars(settings).values() if isinstance(each, NamedProgram))
    drivers = (each.path for each in settings.driver or ())
    files = *named, *programs, *drivers, settings.spec, settings.statement
    options = BuildOptions(not (unconfined or obstacle()), keeps_streams=True)
    options = replace(options, flags=settings.compile_flags or ())
    return discovered(unplaced, settings, [Path(each) for each in files if each], options)


def demand_apart_from_submissions(location: Location) -> None:
    if location.folder and location.is_graded(location.folder):
        raise AmbiguousError(
            f"The problem is in {location}, and so is what is to be graded: a student's own "
            "tests or settings would count. Keep the submissions in a folder of their own, "
            "and name that; or name the problem with -p."
        )
