"""From a program that the settings name to the tool that runs it."""

from dataclasses import replace

from harness.execution.compile.programs import BuildOptions
from harness.execution.compile.sources import own_source
from harness.inputs.generator import ProgramGenerator
from harness.judging.tools import Tool
from harness.problems.settings import NamedProgram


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
