"""From a program that the settings name to the tool that runs it."""

from dataclasses import replace
from typing import NamedTuple

from harness.execution.compile.drivers import Drivers
from harness.execution.compile.flags import without_strictness
from harness.execution.compile.programs import BuildOptions
from harness.execution.compile.sources import own_source
from harness.inputs.generator import ProgramGenerator
from harness.inputs.references import ProgramReference
from harness.judging.tools import Tool
from harness.problems.settings import NamedProgram, Settings
from harness.problems.submission_rules import SubmissionRules


class Builds(NamedTuple):
    """How the problem's own programs are built, and how solutions are."""

    for_tools: BuildOptions = BuildOptions()
    for_solutions: BuildOptions = BuildOptions()

    def under(self, settings: Settings, drivers: Drivers) -> "Builds":
        """These builds with the settings' compiler flags. Only solutions get -Werror."""
        flags, legacy = settings.compile_flags or (), not settings.no_legacy
        tool_flags = (*without_strictness(flags), *self.for_tools.flags)
        return Builds(
            replace(self.for_tools, flags=tool_flags, legacy=legacy),
            replace(
                self.for_solutions,
                flags=(*flags, *self.for_solutions.flags),
                legacy=legacy,
                drivers=drivers,
                ignores_prompts=bool(settings.ignore_prompts),
            ),
        )

    @property
    def for_the_reference(self) -> BuildOptions:
        """A tool's build options, with the solutions' driver and their treatment of prompts."""
        own = self.for_solutions
        return replace(self.for_tools, drivers=own.drivers, ignores_prompts=own.ignores_prompts)

    @property
    def for_a_package(self) -> BuildOptions:
        """The build options for a package's programs, which get none of the user's own flags."""
        return replace(self.for_tools, flags=(), keeps_streams=False)


def tool_of(role: str, program: NamedProgram, options: BuildOptions) -> Tool:
    """The tool for a named program. Only a shell script typed on the command line runs
    unconfined.
    """
    source = program.function or own_source(program.path)
    if source.is_script and program.was_typed:
        options = replace(options, confined=False)
    return Tool(role, source, options)


def generator_of(program: NamedProgram, options: BuildOptions) -> ProgramGenerator:
    return ProgramGenerator(tool_of("generator", program, options), program.arguments)


def reference_of(
    program: NamedProgram, options: BuildOptions, rules: SubmissionRules
) -> ProgramReference:
    """The reference for a named program, built with the files that a package gives submissions."""
    tool = tool_of("reference", program, options)
    return ProgramReference(replace(tool, source=rules.with_included(tool.source)))
