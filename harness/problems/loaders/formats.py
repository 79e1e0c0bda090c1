"""The table of formats: how each is recognised, and which loader reads it.

A loader is imported only when its format is met, since imports are most of a short command's time.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module

from harness.errors import UnusableError
from harness.files import MIB, read_file
from harness.problems.loaders.own_parts import OwnParts
from harness.problems.location import Location
from harness.problems.part_names import settings_among
from harness.problems.settings import SETTINGS_FILE

_HOW_TO_DESCRIBE = f"""\
Read as plain tests, it would lose its checker, its limits and its subtasks. Describe it in a \
{SETTINGS_FILE} in that folder, which lifts this refusal. For example:
  tests = "tests"        # a folder for each subtask, and their points in tests/weights.toml
  checker = "check.cpp"  # or: compare = "tokens"
  time-limit = 2
  memory-limit = 256"""


@dataclass(frozen=True)
class Sign:
    """A file whose presence shows a package format, and a pattern that its text must hold."""

    path: str
    pattern: bytes = b""

    def is_in(self, location: Location) -> bool:
        assert location.folder
        path = location.folder / self.path
        if not (path.exists() and location.may_use(path)):
            return False
        with suppress(UnusableError):
            return not self.pattern or bool(re.search(self.pattern, read_file(path, MIB)))
        return False


@dataclass(frozen=True)
class Format:
    title: str
    signs: tuple[Sign, ...] = ()
    """The files that show this format. Any one of them is enough."""
    loader: str | None = None
    """The module that has this format's class `Parts`. None for a format that is refused."""
    is_package: bool = False

    def parts_at(self, location: Location) -> type[OwnParts]:
        """The class that reads this format. Raises UnusableError if candycorn has none."""
        if not self.loader:
            raise UnusableError(
                f"{location} is in the format of {self.title}, which candycorn does not read. "
                + _HOW_TO_DESCRIBE
            )
        parts: type[OwnParts] = import_module(f"harness.problems.{self.loader}").Parts
        return parts


MAZE = Format("the maze", loader="maze.loader")
PLAIN = Format("a plain folder", loader="loaders.folder")
ICPC = Format("ICPC", (Sign("problem.yaml"), Sign("data/secret")), "loaders.icpc.loader", True)
FORMATS = (
    # Hydro comes before ICPC, since it too has a problem.yaml.
    Format(
        "Hydro", (Sign("testdata/config.yaml"), Sign("config.yaml", rb"(?m)^(subtasks|cases):"))
    ),
    ICPC,
    Format("Polygon", (Sign("problem.xml"),), "loaders.polygon.loader", True),
    Format("CMS", (Sign("task.yaml"), Sign("task.yaml.orig"), Sign("gen/GEN"))),
    Format("tps", (Sign("subtasks.json"), Sign("problem.json", rb'"time_limit"'))),
    Format("rime", (Sign("PROBLEM", rb"problem\s*\("), Sign("tests/TESTSET"))),
    Format("DMOJ", (Sign("init.yml"),)),
    Format("sinol", (Sign("config.yml", rb"(?m)^(sinol_\w+|scores|time_limits?):"),)),
    Format("Library Checker", (Sign("info.toml", rb"(?m)^timelimit\b"),)),
    Format("pisek", (Sign("config", rb"(?m)^\[task\]"),)),
    Format("UOJ", (Sign("problem.conf", rb"(?m)^n_tests\b"),)),
)


def declared_format(location: Location) -> Format | None:
    """The format that a file in the folder announces."""
    shown = (each for each in FORMATS if any(sign.is_in(location) for sign in each.signs))
    return next(shown, None) if location.folder else None


def format_of(location: Location) -> Format:
    if location.is_maze:
        return MAZE
    declared = declared_format(location)
    is_described = declared and not declared.loader and settings_among(location.files)
    return PLAIN if is_described or not declared else declared
