"""Further builds of a C or C++ solution, in which undefined behaviour has other effects."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from harness.errors import JudgeError
from harness.execution.compile.builds import build, is_built
from harness.execution.compile.compiler import CompileError
from harness.execution.compile.programs import BuildOptions, Program
from harness.execution.compile.sources import Source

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


@contextmanager
def built_beside(source: Source, options: BuildOptions) -> Iterator[Callable[[], None]]:
    """A context during which a thread makes a solution's other builds, for the cache to keep.

    It gives a function that drops the builds that have not begun, so that nothing waits for them.
    """
    beside = ThreadPoolExecutor(1)
    for kind in (OtherBuild.sanitized, OtherBuild.filled) if source.language.sanitize else ():
        beside.submit(lambda other: other.program, kind(source, options))
    try:
        yield lambda: beside.shutdown(wait=False, cancel_futures=True)
    finally:
        beside.shutdown(cancel_futures=True)
