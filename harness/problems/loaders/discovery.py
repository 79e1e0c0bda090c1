"""Which problem a command is about, when no -p names one."""

import io
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from harness.errors import JudgeError, UnusableError
from harness.execution.compile.languages import language_of
from harness.execution.compile.programs import BuildOptions
from harness.files import MIB
from harness.folders import files_under
from harness.problems.loaders.formats import declared_format
from harness.problems.loaders.programs import generator_of
from harness.problems.location import Location, is_test_folder
from harness.problems.part_names import (
    SPEC_FILE,
    is_a_stress_loop,
    programs_named,
    settings_among,
    statements_among,
)
from harness.problems.settings import NamedProgram, Settings
from harness.problems.test_names import TestFiles, paired
from harness.shrinking.state import Recipe

_DEEPEST_TEST, _MOST_FILES = 3, 20_000
_INPUTS_TRIED, _SEEDS_TRIED, _LARGEST_INPUT = 20, 3, 16 * MIB


def discovered(
    unplaced: Location, typed: Settings, named: Sequence[Path], options: BuildOptions
) -> Location:
    """Find the problem: the solution's folder if it holds one, else the current one, else the maze.

    `named` are the files on the command line, which do not make a folder a problem.
    """
    tests = _Folder(replace(unplaced, folder=typed.tests), ()) if _is_folder(typed.tests) else None
    is_more_than_tests = tests and tests.has_own_parts()
    if tests and is_more_than_tests and not is_test_folder(Path(str(typed.tests)).name):
        return replace(tests.location, name=str(typed.tests))
    found = _first_problem(unplaced, named)
    if found and (typed.rules_out_the_maze or not found.holds_only_mazes(options)):
        return replace(found.location, graded=unplaced.graded)
    inputs = tests.inputs_in([typed.tests]) if tests and typed.tests else []
    if tests and (is_more_than_tests or (inputs and not _has_a_maze(inputs))):
        return tests.location
    if typed.rules_out_the_maze:
        return unplaced
    with suppress(JudgeError):  # A generator that fails is reported when it is used.
        if not all(_prints_mazes(each, options) for each in typed.generator_programs):
            return unplaced
    return replace(unplaced, is_maze=True)


def beside_its_inputs(location: Location) -> Location:
    """The solution's folder in place of the maze, unless its inputs are mazes. `test` uses this."""
    if not (location.is_maze and location.solution) or location.name:
        return location
    beside = replace(location, folder=location.solution.parent, is_maze=False)
    inputs = _Folder(beside, ()).inputs_in(beside.test_folders)
    return location if _has_a_maze(inputs) else beside


def _first_problem(unplaced: Location, named: Sequence[Path]) -> "_Folder | None":
    places = [unplaced.solution.parent, Path()] if unplaced.solution else [Path()]
    for place in filter(_is_folder, places):
        # A folder that is itself graded is looked into, so that the caller can refuse it.
        graded = () if unplaced.is_graded(place) else unplaced.graded
        folder = _Folder(replace(unplaced, folder=place, graded=graded), named)
        if folder.has_own_parts() or folder.answered_tests or folder.generators:
            return folder
    return None


def has_own_parts(location: Location) -> bool:
    """True for a folder with a problem's own parts, such as a spec or a checker, and not just
    tests.
    """
    folder = _Folder(location, ())
    return folder.has_own_parts() or bool(folder.generators)


def problem_folders_here(location: Location) -> list[Path]:
    """The subfolders of the current folder that hold a problem, and are not being graded."""

    def holds_a_problem(path: Path) -> bool:
        with suppress(OSError, UnusableError):
            folder = _Folder(replace(location, folder=path, is_maze=False), ())
            inputs = [test.input for test in folder.answered_tests]
            return folder.has_own_parts() or (bool(inputs) and not _has_a_maze(inputs))
        return False

    def is_or_holds_one(path: Path) -> bool:
        return holds_a_problem(path) or any(map(holds_a_problem, subfolders(path)))

    def subfolders(folder: Path) -> list[Path]:
        return [p for p in sorted(folder.glob("[!.]*")) if p.is_dir() and location.may_use(p)]

    return list(filter(is_or_holds_one, subfolders(Path())))


class _Folder:
    """A candidate problem folder, seen through its own files and those in its usual
    test folders.
    """

    def __init__(self, location: Location, named: Sequence[Path]) -> None:
        self.location = location
        self._named = {path.resolve() for path in named}

    def has_own_parts(self) -> bool:
        """True if the folder holds a part that the maze cannot have, such as a spec or
        a reference.
        """
        assert self.location.folder
        files = self._parts()
        roles = "reference", "checker", "interactor"
        programs = (path for part in roles for path in programs_named(part, files))
        return bool(
            declared_format(self.location)
            or settings_among(files)
            or any(path.name.lower() == SPEC_FILE for path in files)
            or statements_among(files)
            or not all(map(is_a_stress_loop, programs))
            or any(self.location.folder.glob(".cph/*.prob"))
        )

    @property
    def generators(self) -> list[Path]:
        return programs_named("generator", self._parts())

    def inputs_in(self, folders: Iterable[Path]) -> list[Path]:
        return [test.input for test in self._tests(folders)]

    @property
    def answered_tests(self) -> list[TestFiles]:
        return [test for test in self._tests(self.location.test_folders) if test.answer]

    def holds_only_mazes(self, options: BuildOptions) -> bool:
        inputs = [test.input for test in self.answered_tests]
        if self.has_own_parts() or (inputs and not _has_a_maze(inputs)):
            return False
        try:
            return all(_prints_mazes(NamedProgram(each), options) for each in self.generators)
        except JudgeError:
            return False

    def _parts(self) -> list[Path]:
        inner = (path for each in self.location.test_folders for path in self._below(each, 1))
        return self._unnamed([*self.location.files, *inner])

    def _tests(self, folders: Iterable[Path]) -> list[TestFiles]:
        assert self.location.folder
        inner = (path for each in folders for path in self._below(each, _DEEPEST_TEST))
        files = {*self.location.files, *islice(inner, _MOST_FILES)}
        return paired(self.location.folder, self._unnamed(files))

    def _below(self, folder: Path, depth: int) -> Iterator[Path]:
        """The files up to `depth` levels below a folder. One that cannot be read shows nothing."""

        def is_wanted(path: Path) -> bool:
            if path.name.startswith("."):
                return False
            is_shallow = len(path.relative_to(folder).parts) < depth
            return os.path.isfile(path) or (is_shallow and self._may_be_a_group(path))

        with suppress(OSError, UnusableError):
            yield from files_under(folder, is_wanted)

    def _may_be_a_group(self, path: Path) -> bool:
        """True for a subfolder that may hold tests. One with programs in it is another problem."""
        if not (os.path.isdir(path) and os.access(path, os.R_OK) and self.location.may_use(path)):
            return False
        return not any(map(language_of, os.listdir(path)))

    def _unnamed(self, files: Iterable[Path]) -> list[Path]:
        names = {path.name for path in self._named}
        unnamed = (p for p in files if p.name not in names or p.resolve() not in self._named)
        return [path for path in unnamed if not self.location.is_graded(path)]


def _is_folder(path: Path | None) -> bool:
    return path is not None and os.path.isdir(path)


def _has_a_maze(inputs: list[Path]) -> bool:
    """True if any of the first inputs is a valid maze file."""
    small = [path for path in inputs[:_INPUTS_TRIED] if path.stat().st_size < _LARGEST_INPUT]
    return any(_is_a_maze_file(path.read_bytes()) for path in small)


def _prints_mazes(program: NamedProgram, options: BuildOptions) -> bool:
    """True if a generator prints valid maze files. Raises JudgeError if it fails."""
    generator = generator_of(program, options)
    recipes = (Recipe(seed, bool(generator.with_draws)) for seed in range(1, _SEEDS_TRIED + 1))
    return any(_is_a_maze_file(generator.run(recipe).text) for recipe in recipes)


def _is_a_maze_file(text: bytes) -> bool:
    if b"#" not in text:
        return False
    from harness.problems.maze.text import read_mazes

    try:
        return bool(list(read_mazes(io.BytesIO(text), "")))
    except UnusableError:
        return False
