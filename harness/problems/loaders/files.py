"""A problem's files, each read when a part first needs it.

So a file that a command does not use cannot make it slow, or make it fail.
"""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from harness.errors import UnusableError
from harness.execution.compile.sources import MAX_PROGRAM_BYTES
from harness.files import read_file
from harness.problems.adding_tests import remove_unfinished_tests
from harness.problems.jury_file import JuryFile
from harness.problems.loaders import folder, formats, functions
from harness.problems.loaders.assignment import drivers_of
from harness.problems.loaders.programs import Builds
from harness.problems.loaders.statement import statement_of
from harness.problems.location import Location
from harness.problems.part_names import NAMES
from harness.problems.settings import NamedProgram, Settings
from harness.problems.test_names import NAMES_THAT_WORK

if TYPE_CHECKING:
    from harness.spec.model import Spec
    from harness.statements.statement import Statement

_REPEATED = ("driver", "file", "generator")
_SUPPLIED_BY = {
    "tests": f"give --tests, or --generator and --reference to make them. {NAMES_THAT_WORK}",
    "reference": "give --reference or --no-reference",
    "generator": "give --generator, --spec or --statement",
    "validator": "give --validator or --spec",
    "solutions": "it needs programs in submissions/VERDICT/",
}


class MissingPartError(UnusableError):
    """A problem lacks a part that the command cannot do without."""


class ProblemFiles:
    """The files at a location, and what the settings say of them. Raises UnusableError."""

    def __init__(self, location: Location, settings: Settings, builds: Builds) -> None:
        _refuse_conflicts(location, settings)
        self.location, self.settings = location, settings
        self.format = formats.format_of(location)
        self.builds = builds.under(settings, drivers_of(settings))
        self.notes: list[str] = []
        """The remarks for the user on what loading has ignored or decided."""
        self.used: dict[str, str] = {}
        """The name of the "spec" and of the "statement", once each has been read."""
        for each in filter(None, [location.folder, settings.tests]):
            self.notes += remove_unfinished_tests(each)
        self.own = self.format.parts_at(location)(location, settings, self.builds, self.note)
        """The parts that the format supplies by itself."""

    @property
    def is_plain(self) -> bool:
        """True for a plain folder, the only format whose parts are found by their file names."""
        return self.format is formats.PLAIN

    @cached_property
    def statement(self) -> "Statement | None":
        if not (self.is_plain or self.settings.statement):
            return None
        if statement := statement_of(self.location, self.settings):
            self.used["statement"] = Path(statement.name).name
        return statement

    @cached_property
    def spec_path(self) -> Path | None:
        if self.location.is_maze:
            return None
        find = folder.found_spec if self.is_plain else folder.found_spec_in_package
        if path := self.settings.spec or find(self.location):
            self.used["spec"] = path.name
        return path

    @cached_property
    def data_files(self) -> tuple[tuple[str, bytes], ...]:
        """The name and the contents of each --file."""
        paths = self.settings.file or ()
        contents = {path.name: read_file(path, MAX_PROGRAM_BYTES) for path in paths}
        if len(contents) < len(paths):
            raise UnusableError("two of the data files have one name")
        return tuple(contents.items())

    @cached_property
    def jury_file(self) -> JuryFile | None:
        return JuryFile.among(self.location.files) if self.is_plain else None

    @cached_property
    def checker(self) -> NamedProgram | None:
        return self.program("checker")

    @cached_property
    def interactor(self) -> NamedProgram | None:
        return self.program("interactor")

    @cached_property
    def validator(self) -> NamedProgram | None:
        return self.program("validator")

    @property
    def is_interactive(self) -> bool:
        return bool(self.interactor) or self.own.judging.is_interactive

    @property
    def needs_no_answers(self) -> bool:
        """True if an interactor decides the verdict alone, with no checker after it."""
        return bool(self.interactor and not self.checker) or self.own.judging.needs_no_answers

    def program(self, part: str, is_required: bool = True) -> NamedProgram | None:
        """The program for a part: a function in jury.py, a setting, or a file with its name.

        If several files have such a name, AmbiguousError is raised, or a note is made where the
        part is not required.
        """
        if self.jury_file and functions.gives(self.jury_file, part, self.location, self.settings):
            return functions.program_for(self.jury_file, part, self._spec_for_functions)
        named: NamedProgram | None = getattr(self.settings, part)
        return named or self._found(part, is_required)

    def generators(self, is_required: bool) -> tuple[NamedProgram, ...]:
        """The generators that the settings name, or else the file that is named as one."""
        return self.settings.generator or (*filter(None, [self._found("generator", is_required)]),)

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def missing(self, part: str) -> MissingPartError:
        """The error for a part that the problem lacks, which says how to supply it."""
        named = f", or name a file {' or '.join(NAMES[part])}" if part in NAMES else ""
        lines = [f"the problem has no {part}: {_SUPPLIED_BY[part]}{named}"]
        if self.location.folder:
            lines.append(f"It is the problem in {self.location}.")
        if not self.location.name:
            lines.append("For the built-in maze, give -p maze.")
        return MissingPartError("\n".join([*lines, *self.notes]))

    def _found(self, part: str, is_required: bool) -> NamedProgram | None:
        if not self.is_plain:
            return None
        return folder.found_program(part, self.location, self.settings, is_required, self.note)

    @cached_property
    def _spec_for_functions(self) -> "Spec":
        from harness.spec.validator import SpecValidator  # Slow to import.

        if self.spec_path:
            return SpecValidator.load(self.spec_path, None).spec
        if self.statement and self.statement.draft.text:
            return SpecValidator(self.statement.name, self.statement.draft.text).spec
        assert self.jury_file
        raise UnusableError(
            f"The functions in {self.jury_file.path} take the names in a spec, and the problem has "
            "none. Write an input.spec, or put the statement beside it."
        )


def _refuse_conflicts(location: Location, settings: Settings) -> None:
    if location.is_maze and settings.rules_out_the_maze:
        raise UnusableError("the maze has its own reference, validator and checker")
    makes_mazes = location.is_maze and not settings.generator
    if settings.size and not makes_mazes:
        raise UnusableError("--size is for the built-in maze generator (-p maze)")
    if (settings.driver or settings.calls) and formats.format_of(location).is_package:
        raise UnusableError("--driver and --calls are for a plain folder; a package has include/")
    single = (each for each in ("tests", "spec", "statement", *NAMES) if each not in _REPEATED)
    parts = [(part, getattr(settings, part)) for part in single]
    parts += [(part, each) for part in _REPEATED for each in getattr(settings, part) or ()]
    for part, value in parts:
        path = getattr(value, "path", value)
        if (
            isinstance(path, Path)
            and not getattr(value, "was_typed", False)
            and location.is_graded(path)
        ):
            raise UnusableError(f"the {part} cannot be {path}, which is among what is graded")
