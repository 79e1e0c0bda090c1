"""Further builds of a C or C++ solution, in which undefined behaviour has other effects."""

from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from harness.errors import JudgeError
from harness.execution.compile.builds import build, is_built
from harness.execution.compile.compiler import CompileError
from harness.execution.compile.programs import BuildOptions, Program
from harness.execution.compile.sources import Source
from harness.execution.workers.pool import in_the_background

_FILL = Path(__file__).with_name("fill.c")


@dataclass(frozen=True)
class OtherBuild:
    """One such build, which is made when it is first needed."""

    title: str
    """A phrase that says how it was built, for a heading over its output."""
    source: Source
    options: BuildOptions

    @classmethod
    def sanitized(cls, source: Source, options: BuildOptions) -> "OtherBuild":
        """The build with sanitizers, in which an unset number is negative."""
        own = replace(options, sanitized=True, outlives_errors=True)
        return cls("with sanitizers", source, own)

    @classmethod
    def filled(cls, source: Source, options: BuildOptions) -> "OtherBuild":
        """The build without optimisation, in which an unset number is large and positive."""
        fill = f"candycorn_fill{Path(source.entry).suffix}", _FILL.read_bytes()
        own = replace(options, sanitized=False, flags=(*options.flags, "-O0", "-Wl,--wrap=main"))
        return cls("at -O0", replace(source, files=(*source.files, fill)), own)

    @cached_property
    def program(self) -> Program | None:
        """The built program. None if it does not build, as where a library is not installed."""
        with suppress(CompileError, JudgeError):
            return build(self.source, self.options)
        return None

    @property
    def is_ready(self) -> bool:
        """True if asking for the program takes no time."""
        return "program" in vars(self) or is_built(self.source, self.options)


def built_beside(source: Source, options: BuildOptions) -> AbstractContextManager[None]:
    """A context during which another process puts a solution's other builds into the cache."""
    kinds = (OtherBuild.sanitized, OtherBuild.filled) if source.language.sanitize else ()
    missing = [each for each in (kind(source, options) for kind in kinds) if not each.is_ready]
    return in_the_background(partial(_programs_of, missing)) if missing else nullcontext()


def _programs_of(builds: list[OtherBuild]) -> list[Program | None]:
    return [each.program for each in builds]
