"""The problem that a command line has chosen: loading it, and building a solution for it."""

import shlex
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from harness.cli.console import note
from harness.errors import UnusableError
from harness.execution.compile.flags import environment_flags
from harness.execution.compile.programs import BuildOptions
from harness.execution.compile.sources import own_source
from harness.execution.sandbox.confinement import confines_by_user, is_closed_to_others, obstacle
from harness.files import cache_folder
from harness.judging.judge import Judge
from harness.problems.loaders.assembly import load_problem
from harness.problems.loaders.needs import Needs
from harness.problems.location import Location
from harness.problems.problem import Problem
from harness.problems.self_checks import with_self_checks
from harness.problems.settings import Settings
from harness.problems.solutions import SOLUTIONS


@dataclass(frozen=True)
class ChosenProblem:
    location: Location
    settings: Settings
    settings_file: Path | None
    unconfined: bool
    arguments: tuple[str, ...]
    """The command-line words that described the problem, to repeat in a suggested command."""

    def load(
        self, needs: Needs, *, sanitize: bool = False, forgives_freopen: bool = False
    ) -> Problem:
        """Load the problem to run the user's own programs, unconfined if this machine cannot
        confine.
        """
        for_tools = self._for_tools()
        own = replace(for_tools, sanitized=sanitize, keeps_streams=forgives_freopen)
        return self._loaded(replace(needs, for_tools=for_tools, for_solutions=own))

    def load_for_submissions(
        self,
        needs: Needs,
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
            note("This kernel offers no Landlock, so submissions run as another user.")
        elif is_confined_here and (reason := obstacle()):
            raise UnusableError(
                f"Submissions cannot be confined here: {reason}. "
                "To run them all the same, with all of your own rights, pass --unconfined."
            )
        theirs = BuildOptions(confined=not self.unconfined, sanitized=sanitize)
        return self._loaded(replace(needs, for_tools=self._for_tools(), for_solutions=theirs))

    def without_a_reference(self) -> "ChosenProblem":
        return replace(self, settings=replace(self.settings, reference=None, no_reference=True))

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

    def _loaded(self, needs: Needs) -> Problem:
        problem = load_problem(self.location, self.settings, needs)
        source = f"; settings from {self.settings_file.name}" if self.settings_file else ""
        note(f"Problem: {problem.description}{source}.")
        runs_programs = problem.tools or "checker" in needs
        if needs.for_solutions.confined and not needs.for_tools.confined:
            if problem.tools:
                note("The problem's own programs run unconfined.")
        elif runs_programs and not needs.for_tools.confined:
            note(f"Programs run unconfined: {obstacle() or '--unconfined was given'}.")
        for tool in problem.tools:
            if needs.for_tools.confined and not tool.options.confined:
                note(f"{tool.source.entry} is a script, and so runs unconfined.")
        for line in problem.notes:
            note(line)
        return problem


def own_judge(problem: Problem, solution: Path) -> Judge:
    """Build the user's own solution, print any notes on the build, and return its judge."""
    source, options = own_source(solution, problem.language), problem.build_options
    if options.sanitized and not source.language.sanitize:
        raise UnusableError(f"--sanitize is for C and C++, not {source.language.title}")
    if source.is_script and options.confined:
        note(f"{solution} is a script, and so runs unconfined.")
        options = replace(options, confined=False)
    judge = problem.judge(source, options)
    for line in judge.program.notes():
        note(f"{solution}: {line}")
    return with_self_checks(judge, problem)


def built_together(problem: Problem, solution: Path) -> Judge:
    """Build the solution, the reference and the generator at once. Return the solution's judge."""
    references = [tool for tool in problem.tools if tool.role == "reference"]

    def notes() -> list[str]:
        lines = [line for tool in references for line in tool.notes()]
        return lines + list(problem.generator.notes() if problem.generator else ())

    with ThreadPoolExecutor(1) as beside:
        of_tools = beside.submit(notes)
        judge = own_judge(problem, solution)
        for line in of_tools.result():
            note(line)
    if any(tool.source.text == judge.program.source.text for tool in references):
        note("The reference is the solution itself, so only a crash or a time-out can show.")
    return judge
