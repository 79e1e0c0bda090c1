"""A built program."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from harness.execution.compile.drivers import Drivers
from harness.execution.compile.languages import arguments
from harness.execution.compile.sources import Source
from harness.execution.compile.toolchains import Toolchain
from harness.execution.run.limits import Limits
from harness.execution.run.runs import Command, Run, run_command, run_with_files
from harness.execution.sandbox.confinement import UNCONFINED, Confinement, confinement
from harness.files import MIB

_YOUNG_HEAP_MIB = 48  # So that one array in the old part of Java's heap may take all the memory.
_KEPT_STREAMS = (
    "A leftover freopen, or sys.stdin = open(...), is ignored here. A judge would run it, "
    "as `candycorn test` does."
)
_MAY_USE_A_SET = re.compile(rb"\b(?:(?:frozen)?set|hash|keys|items)\b|[^f][\s(=,]\{[^:{}]+\}")
_OWN_FRAME = re.compile(rb'(?m)^  File "(?:[^"\n]*/)?candycorn_\w+\.py".*\n(?:    .*\n)*')
_SANITIZER_ENV = {
    "ASAN_OPTIONS": "detect_leaks=0:handle_abort=1:handle_sigill=1:allocator_may_return_null=1",
    "UBSAN_OPTIONS": "print_stacktrace=1",
}


@dataclass(frozen=True)
class BuildOptions:
    confined: bool = True
    legacy: bool = True
    """True if a failed build is tried again as older code."""
    one_try: bool = False
    """True to try only the first build command, as for a mutant, which may well not build."""
    sanitized: bool = False
    outlives_errors: bool = False
    """True if a sanitized build reports undefined behaviour and goes on, where it would stop."""
    may_fork: bool = False
    """True if the program may start processes, as a user's generator may."""
    header: Path | None = None
    """A precompiled header to include first."""
    flags: tuple[str, ...] = ()
    """Extra compiler flags for C and C++."""
    seconds: float | None = None
    memory_bytes: int | None = None
    """The compiler's memory limit, and `seconds` its time limit. None gives the usual one."""
    keeps_streams: bool = False
    """True to make a leftover `freopen` or `sys.stdin = open(...)` do nothing."""
    ignores_prompts: bool = False
    """True to make Python's `input` print no prompt."""
    drivers: Drivers = Drivers()


@dataclass(frozen=True)
class Program:
    source: Source
    options: BuildOptions
    toolchain: Toolchain
    folder: Path
    entry: str
    main: str
    """The class to start, in Java."""
    note: str | None
    """What the user should know about how it was built."""
    static_bytes: int
    """The memory that the executable's static data takes before the program starts."""
    reopens_streams: bool
    """True if the source as written redirects a standard stream to a file."""
    is_legacy: bool = False
    """True if the source builds only as older code."""
    warnings: Sequence[str] = field(default=(), hash=False)
    """The compiler's warnings that often show a mistake, such as an unset variable."""
    hash_seed: int = 0
    """The PYTHONHASHSEED of a Python program's runs."""
    _commands: dict[int, Command] = field(default_factory=dict, compare=False, repr=False)
    """A cache of the command that starts the program, by memory limit."""

    def run(
        self,
        stdin: bytes,
        limits: Limits,
        extra: Sequence[str] = (),
        *,
        files: dict[str, bytes] | None = None,
        folder: Path | None = None,
        alone: bool = False,
    ) -> Run:
        """Launch the program under the limits and its language's allowances.

        `extra` are its arguments. It runs in `folder`, or else in a new one that holds `files`.
        """
        allowed, command = limits.with_allowances(self.source.language), self.command(limits, extra)
        if files is None:
            return self.tidied(run_command(command, stdin, allowed, folder, alone))
        return self.tidied(run_with_files(command, stdin, allowed, files, alone))

    def tidied(self, run: Run) -> Run:
        """The run with the build's folder, and candycorn's own files, taken out of its messages."""
        stderr = run.stderr.replace(bytes(self.folder) + b"/", b"")
        return replace(run, stderr=_OWN_FRAME.sub(b"", stderr))

    def notes(self) -> list[str]:
        is_changed = self.reopens_streams and self.options.keeps_streams
        return list(filter(None, [self.note, _KEPT_STREAMS if is_changed else None]))

    def command(self, limits: Limits, extra: Sequence[str] = ()) -> Command:
        if not (plain := self._commands.get(limits.memory_bytes)):
            plain = self._commands[limits.memory_bytes] = self._command(limits.memory_bytes)
        if self.hash_seed:
            plain = replace(plain, env=plain.env | {"PYTHONHASHSEED": str(self.hash_seed)})
        return replace(plain, argv=[*plain.argv, *extra]) if extra else plain

    def with_hash_seed(self, seed: int) -> "Program":
        return self if seed == self.hash_seed else replace(self, hash_seed=seed)

    @cached_property
    def depends_on_hash_seed(self) -> bool:
        """True for Python that may use a set, whose order changes from one launch to the next."""
        is_python = self.source.language.dialect == "python"
        return is_python and any(_MAY_USE_A_SET.search(data) for _, data in self.source.files)

    def _command(self, memory_bytes: int) -> Command:
        values = {
            "tool": self.toolchain.tool,
            "home": self.toolchain.home,
            "packages": ":".join(self._packages),
            "program": str(self.folder),
            "entry": self.entry,
            "main": self.main,
            "memory_mib": str(memory_bytes // MIB),
            "heap_mib": str(memory_bytes // MIB + _YOUNG_HEAP_MIB),
            "stack_kib": str(min(memory_bytes, 1024 * MIB) // 1024),
        }
        env = self.toolchain.environment(values) | (
            _SANITIZER_ENV if self.options.sanitized else {}
        )
        argv = arguments(self.source.language.run, values)
        piped = self.source.mentions(b"/dev/stdout", b"/dev/fd/1", b"/proc/self/fd/1")
        return Command(argv, env, self._confinement(), piped)

    @property
    def _packages(self) -> tuple[str, ...]:
        return self.toolchain.packages if self.source.own else ()

    def _confinement(self) -> Confinement:
        if not self.options.confined:
            return UNCONFINED
        may_fork = self.options.may_fork or self.source.may_fork
        reads = self.toolchain.run_reads() + (["/bin", "/usr/bin"] if may_fork else [])
        if self.options.sanitized:
            reads.append("/proc/self")
        allowed = confinement(reads, may_fork=may_fork, packages=self._packages)
        return replace(allowed, builds=(str(self.folder),))
