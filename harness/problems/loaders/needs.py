"""What a command asks of a loader."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from harness.execution.compile.drivers import Drivers
from harness.execution.compile.flags import without_strictness
from harness.execution.compile.programs import BuildOptions
from harness.problems.settings import Settings

Part = Literal[
    "tests",
    "samples",
    "given",
    "jury",
    "reference",
    "validator",
    "generator",
    "checker",
    "interactor",
    "solutions",
    "statement",
    "hardening",
]
"""`tests` is the whole test set. `samples` are the tests that lie beside one solution.
`given` are the samples that lie apart from the test set, or in the statement, and `jury` the
accepted solutions.

`hardening` is all that helps to make new tests: a package's scored groups and the calls of its
generators, a draft from its statement, and an accepted solution as the reference."""


@dataclass(frozen=True)
class Needs:
    """The parts of a problem that a command uses. The others are not loaded, so cannot fail."""

    required: tuple[Part, ...]
    optional: tuple[Part, ...] = ()
    for_tools: BuildOptions = BuildOptions()
    for_solutions: BuildOptions = BuildOptions()
    """How solutions are built, as `for_tools` is for tools, before the settings add their flags."""
    judges: bool = True
    """False if no output is judged, so that a checker matters only after an interactor."""
    is_grading: bool = False
    """True if students will see the results."""
    searches: bool = False
    """True if inputs are only run, so that an interactor which reads none needs no generator."""
    does_without_a_reference: bool = False
    """True if a problem that has no reference is to be loaded as under --no-reference."""
    given_input: tuple[str, bytes] | None = None
    """The name and text of an input on the command line. A checker can be probed with it."""
    only_sample: Path | None = None
    """The one input that is wanted of all the samples."""

    def __contains__(self, part: str) -> bool:
        wanted = "checker" if part == "interactor" else part  # Whoever judges needs both.
        return wanted in (*self.required, *self.optional)

    def also(self, *parts: Part) -> "Needs":
        return replace(self, optional=(*self.optional, *parts))

    def under(self, settings: Settings, drivers: Drivers) -> "Needs":
        """These needs with the settings' compiler flags. A flag such as -Werror is for solutions
        alone.
        """
        flags, legacy = settings.compile_flags or (), not settings.no_legacy
        tool_flags = (*without_strictness(flags), *self.for_tools.flags)
        solution_flags = (*flags, *self.for_solutions.flags)
        return replace(
            self,
            for_tools=replace(self.for_tools, flags=tool_flags, legacy=legacy),
            for_solutions=replace(
                self.for_solutions,
                flags=solution_flags,
                legacy=legacy,
                drivers=drivers,
                ignores_prompts=bool(settings.ignore_prompts),
            ),
        )

    def as_a_solution(self, options: BuildOptions) -> BuildOptions:
        """A tool's build options with the solutions' driver and prompt setting, for a reference."""
        own = self.for_solutions
        return replace(options, drivers=own.drivers, ignores_prompts=own.ignores_prompts)
