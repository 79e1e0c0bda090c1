"""Where a problem lies, and which of the files there may be taken for its parts."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from harness.archives import unpack
from harness.errors import UnusableError
from harness.execution.run.launchers import temporary_folder

MAZE = "maze"

_TEST_FOLDER = re.compile(
    r"(?:tests?(?:[-_]?cases?)?|samples?|examples?|secret|data|(?:in|out)(?:put)?s?|ans(?:wers?)?)"
    r"[-_\d]*"
)


@dataclass(frozen=True)
class Location:
    """Where a problem lies. It has no folder if it is the maze, or if options give all
    its parts.
    """

    folder: Path | None = None
    is_maze: bool = False
    name: str = ""
    """The folder or the archive as the user typed it. Empty if the folder was found."""
    solution: Path | None = None
    """The user's own program under test."""
    graded: tuple[Path, ...] = ()
    """The paths that hold submissions."""

    def __str__(self) -> str:
        if self.is_maze:
            return "the built-in maze"
        if not self.folder:
            return "the options alone"
        return "this folder" if self.folder == Path() else self.name or str(self.folder)

    def may_use(self, path: Path) -> bool:
        """True if a path may be a part of the problem: it is not under test, and in no
        submission.
        """
        return self._real_solution != self._real(path) and not self.is_graded(path)

    def is_graded(self, path: Path) -> bool:
        """True for a path inside a submission, and for a link that lies in one or leads to one."""
        if not self.graded:
            return False
        places = self._real(path), self._real_folder(os.path.dirname(path))
        return any(os.path.join(each, "").startswith(self._graded_prefixes) for each in places)

    @cached_property
    def files(self) -> list[Path]:
        """The files directly in the problem's folder that may be its parts."""
        return self.files_in(self.folder) if self.folder else []

    def files_in(self, folder: Path) -> list[Path]:
        return [path for path in folder.iterdir() if os.path.isfile(path) and self.may_use(path)]

    @property
    def test_folders(self) -> list[Path]:
        """The subfolders with a usual name for tests, such as sample/."""
        paths = sorted(self.folder.iterdir()) if self.folder else []
        named = (path for path in paths if is_test_folder(path.name))
        return [path for path in named if os.path.isdir(path) and self.may_use(path)]

    def _real(self, path: Path) -> str:
        """A path with its links resolved. A folder of thousands of tests is resolved only once."""
        folder, name = os.path.split(path)
        if name in ("", ".", "..") or os.path.islink(path):
            return os.path.realpath(path)
        return os.path.join(self._real_folder(folder), name)

    @cached_property
    def _real_folder(self) -> Callable[[str], str]:
        return cache(os.path.realpath)

    @cached_property
    def _real_solution(self) -> str | None:
        return os.path.realpath(self.solution) if self.solution else None

    @cached_property
    def _graded_prefixes(self) -> tuple[str, ...]:
        return tuple(os.path.join(os.path.realpath(path), "") for path in self.graded)


def is_test_folder(name: str) -> bool:
    return _TEST_FOLDER.fullmatch(name.lower()) is not None


@contextmanager
def opened_problem(path: Path) -> Iterator[Path]:
    """A context that gives the problem's folder. An archive is unpacked into a temporary one."""
    if path.is_dir():
        yield path
        return
    if not path.exists():
        raise UnusableError(f"{path}: no such file or folder")
    with temporary_folder() as temporary:
        unpack(path, folder := temporary / path.stem)
        inside = list(folder.glob("[!.]*"))
        try:
            yield inside[0] if len(inside) == 1 and inside[0].is_dir() else folder
        except UnusableError as error:
            raise UnusableError(str(error).replace(str(folder), str(path))) from error
