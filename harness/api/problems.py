"""A problem as its user has named it. Each piece of work loads only the parts that it uses."""

import os
import shlex
import weakref
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from harness.api.listener import KeptNotes, Listener
from harness.api.locating import named_location
from harness.errors import UnusableError
from harness.execution.compile.flags import environment_flags
from harness.execution.compile.languages import languages
from harness.execution.compile.programs import BuildOptions
from harness.execution.compile.sources import own_source
from harness.execution.sandbox.confinement import confines_by_user, is_closed_to_others, obstacle
from harness.files import cache_folder
from harness.judging.judge import Judge
from harness.options.of_a_problem import Values, settings_from
from harness.options.settings_file import Commands, from_keywords, read_settings, settings_file
from harness.problems.loaders.description import description
from harness.problems.loaders.files import ProblemFiles
from harness.problems.loaders.formats import declared_format
from harness.problems.loaders.programs import Builds
from harness.problems.location import Location
from harness.problems.part_names import is_named_like_a_statement
from harness.problems.problem import Problem
from harness.problems.self_checks import with_self_checks
from harness.problems.settings import Settings
from harness.problems.solutions import SOLUTIONS

AnyPath = str | os.PathLike[str]
Loader = Callable[[ProblemFiles], Problem]
"""A function that loads the parts that one command uses, such as `to_search` or `to_grade`."""


def load(
    where: AnyPath = ".", /, *, unconfined: bool = False, **options: object
) -> "ChosenProblem":
    """The problem in a folder, a package or a statement, or the built-in one if `where` is "maze".

    `options` are those of the command line, as in `time_limit=1` or `reference="brute.py"`. Nothing
    is built yet. Raises UnusableError.
    """
    languages()  # A mistake in the languages file must not look like one in every submission.
    typed, resources, path = from_keywords(options), ExitStack(), Path(where)
    if path.is_file() and is_named_like_a_statement(path):
        location, typed = Location(), {"statement": path} | typed
    else:
        location = named_location(Location(), os.fspath(where), resources)
    problem = ChosenProblem(location, typed, unconfined, resources=resources)
    assert problem.settings
    weakref.finalize(resources, resources.pop_all().close)
    return problem


@dataclass(frozen=True)
class ChosenProblem:
    """A problem: where it lies, and the options that were given for it."""

    location: Location
    typed: Values
    """The options that the user has given, which win over the settings file."""
    unconfined: bool = False
    listener: Listener = field(default_factory=KeptNotes)
    command: str = ""
    """The command whose table in the settings file applies."""
    commands: Commands = field(default_factory=dict)
    """All the commands, if the settings file is to be checked against their options."""
    resources: ExitStack | None = None
    """An object whose life keeps an unpacked archive on the disk."""

    @property
    def notes(self) -> list[str]:
        """The remarks that work on this problem has given so far, such as on a file passed over."""
        return list(self.listener) if isinstance(self.listener, KeptNotes) else []

    @cached_property
    def settings(self) -> Settings:
        (top, table), path, typed = self.from_the_file, self._settings_file, self.typed
        # A folder of tests that is a whole problem places its own.
        if typed.get("tests") == self.location.folder and (
            declared_format(self.location) or "tests" in top
        ):
            typed = {**typed, "tests": None}
        return settings_from(typed).over(settings_from(table, path).over(settings_from(top, path)))

    @cached_property
    def from_the_file(self) -> tuple[Values, Values]:
        """The values at the top of the settings file, and those in the command's table."""
        path = self._settings_file
        return read_settings(path, self.command, self.commands) if path else ({}, {})

    def for_command(self, command: str, **of_the_location: Any) -> "ChosenProblem":
        """A copy of this problem for one command, with the solution or the
        submissions that it runs.
        """
        if self.command:
            return self
        return replace(self, command=command, location=replace(self.location, **of_the_location))

    def load(
        self, loader: Loader, *, sanitize: bool = False, forgives_freopen: bool = False
    ) -> Problem:
        """Load the problem to run the user's own programs, unconfined if this machine cannot
        confine.
        """
        for_tools = self._for_tools()
        own = replace(for_tools, sanitized=sanitize, keeps_streams=forgives_freopen)
        return self._loaded(loader, Builds(for_tools, own))

    def load_for_inputs(self, loader: Loader) -> Problem:
        """Load the problem to make, check or answer inputs. No solution will be judged."""
        return self._loaded(loader, Builds(self._for_tools(), self._for_tools()), judges=False)

    def load_for_submissions(
        self,
        loader: Loader,
        *,
        run_elsewhere: bool = False,
        sanitize: bool = False,
        outputs: Iterable[Path | None] = (),
    ) -> Problem:
        """Load the problem to run other people's programs, and refuse if they cannot be confined.

        `run_elsewhere` skips that check, since a cluster's workers make it themselves. `outputs`
        are the paths that the command will write, which a submission must not reach either.
        """
        is_confined_here = not (self.unconfined or run_elsewhere)
        if is_confined_here and confines_by_user():
            self._demand_closed([*self._own_paths, *filter(None, outputs), cache_folder()])
            self._note("This kernel offers no Landlock, so submissions run as another user.")
        elif is_confined_here and (reason := obstacle()):
            raise UnusableError(
                f"Submissions cannot be confined here: {reason}. "
                "To run them all the same, with all of your own rights, pass --unconfined."
            )
        theirs = BuildOptions(confined=not self.unconfined, sanitized=sanitize)
        return self._loaded(loader, Builds(self._for_tools(), theirs))

    def without_a_reference(self) -> "ChosenProblem":
        return replace(self, typed={**self.typed, "reference": None, "no_reference": True})

    def own_judge(self, problem: Problem, solution: Path) -> Judge:
        """Build the user's own solution, and return its judge, with the self-checks."""
        source, options = (
            own_source(solution, problem.judging.language),
            problem.judging.build_options,
        )
        if options.sanitized and not source.language.sanitize:
            raise UnusableError(f"--sanitize is for C and C++, not {source.language.title}")
        if source.is_script and options.confined:
            self._note(f"{solution} is a script, and so runs unconfined.")
            options = replace(options, confined=False)
        judge = problem.judging.judge(source, options)
        for line in judge.program.notes():
            self._note(f"{solution}: {line}")
        return with_self_checks(judge, problem)

    def built_together(self, problem: Problem, solution: Path) -> Judge:
        """Build the solution, the reference and the generator at once. Return the first's judge."""
        reference, generator = problem.jury.reference_tool, problem.inputs.generator

        def notes() -> list[str]:
            return [line for each in filter(None, [reference, generator]) for line in each.notes()]

        with ThreadPoolExecutor(1) as beside:
            of_tools = beside.submit(notes)
            judge = self.own_judge(problem, solution)
            for line in of_tools.result():
                self._note(line)
        if reference and reference.source.text == judge.program.source.text:
            self._note("The reference is the solution itself, so no wrong answer can show.")
        return judge

    @cached_property
    def _settings_file(self) -> Path | None:
        return settings_file(self.location)

    def _note(self, text: str) -> None:
        self.listener.note(text)

    @property
    def _own_paths(self) -> list[Path]:
        """The paths that hold the problem's tests and programs, and the submissions."""
        location = self.location
        if location.is_maze:
            folder: Path | None = SOLUTIONS
        else:
            folder = Path(location.name) if location.name else location.folder
        return [*filter(None, [folder]), *self.settings.secret_paths, *location.graded]

    @staticmethod
    def _demand_closed(paths: Iterable[Path]) -> None:
        if exposed := [path for path in paths if not is_closed_to_others(path)]:
            names = shlex.join(dict.fromkeys(str(p if p.exists() else p.parent) for p in exposed))
            raise UnusableError(
                "This kernel offers no Landlock, so submissions run as another user, and other "
                f"users can reach some of your files. Close them first: chmod o= {names}\n"
                "To run submissions with all of your own rights instead, pass --unconfined."
            )

    def _for_tools(self) -> BuildOptions:
        confined = not (self.unconfined or obstacle())
        return BuildOptions(confined, flags=tuple(environment_flags()), keeps_streams=True)

    def _loaded(self, loader: Loader, builds: Builds, judges: bool = True) -> Problem:
        problem = loader(files := ProblemFiles(self.location, self.settings, builds))
        source = f"; settings from {self._settings_file.name}" if self._settings_file else ""
        self._note(f"Problem: {description(files, problem)}{source}.")
        if builds.for_solutions.confined and not builds.for_tools.confined:
            if problem.tools:
                self._note("The problem's own programs run unconfined.")
        elif (problem.tools or judges) and not builds.for_tools.confined:
            self._note(f"Programs run unconfined: {obstacle() or '--unconfined was given'}.")
        for tool in problem.tools:
            if builds.for_tools.confined and not tool.options.confined:
                self._note(f"{tool.source.entry} is a script, and so runs unconfined.")
        for line in files.notes:
            self._note(line)
        return problem
