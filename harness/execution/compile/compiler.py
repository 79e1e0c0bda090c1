"""Running the compiler."""

import glob
import re
import shlex
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from harness.errors import JudgeError
from harness.execution.compile.dialects import repaired, with_shims
from harness.execution.compile.flags import (
    is_strict,
    makes_warnings_errors,
    names_a_standard,
    paths_in,
)
from harness.execution.compile.languages import arguments, filled
from harness.execution.compile.messages import telling_warnings
from harness.execution.compile.programs import BuildOptions
from harness.execution.compile.sources import Source
from harness.execution.compile.toolchains import Toolchain
from harness.execution.run.limits import Limits
from harness.execution.run.runs import Command, Run, run_command
from harness.execution.sandbox.confinement import UNCONFINED, confinement, confines_by_user
from harness.files import MIB, UTF16_MARKS, cache_folder

_LIMITS = Limits(30, 2048 * MIB, disk_bytes=1024 * MIB, threads=1024, stderr_bytes=16 * MIB)
_FILLS_VARIABLES = "-ftrivial-auto-var-init=pattern"
"""The flag that fills unset variables with garbage on every run. It came with GCC 12."""
_LOW_DISK_BYTES = 32 * MIB
_STOPS = {"memory": "it used too much memory", "stderr": "it printed too much"}
_STOPS |= dict.fromkeys(["cpu", "wall"], "it took too long")


class CompileError(Exception):
    """The source does not build. The message is the compiler's."""


@dataclass(frozen=True)
class Compiled:
    source: Source
    """The source as it was built, with its repairs, shims and driver."""
    folder: Path
    """The folder that holds all that is needed to run the program."""
    note: str | None
    is_legacy: bool
    warnings: tuple[str, ...]


class _Attempt(NamedTuple):
    template: str
    """The build command, with its standard filled in."""
    is_legacy: bool = False


def compile_source(source: Source, tools: Toolchain, options: BuildOptions, work: Path) -> Compiled:
    """Build under `work`: by the newest standard, and failing that in each of the older ways."""
    language = source.language
    if source.text.startswith(UTF16_MARKS):
        raise CompileError(f"{source.entry} is saved as UTF-16; save it as UTF-8.")
    drivers, own_files = options.drivers, dict(source.files)
    if drivers and not drivers.suits(source):
        taken = " or ".join(drivers.languages)
        raise CompileError(f"This problem takes functions in {taken}, not {language.title}.")
    source = drivers.joined(source) if drivers else source
    flags = options.flags if language.dialect == "c" else ()
    warn = shlex.split(language.warn)
    failures = []
    for number, (template, is_legacy) in enumerate(_attempts(tools, options, flags)):
        staged = repaired(source, legacy=is_legacy, keeps_streams=options.keeps_streams)
        shimmed = with_shims(staged, options.keeps_streams, options.ignores_prompts)
        steps = [(shimmed, (*warn, *flags))]
        if makes_warnings_errors(flags):
            # The user's flags alone decide, since our -O2 and our shims bring further warnings.
            steps = [(staged, ("-O0", *flags)), (shimmed, (*flags, "-w"))]
        for step, (files, step_flags) in enumerate(steps):
            place = work / f"{number}.{step}"
            run = _run_compiler(template, files, tools, replace(options, flags=step_flags), place)
            if run and (run.status or run.stop):
                failures.append(_message(run, place / "sources"))
                break
        else:
            note = _legacy_note(language.title, template) if is_legacy else None
            is_apart = "{out}" in template and "{entry}" not in language.run
            warnings = telling_warnings(_message(run, place / "sources") if run else "", own_files)
            built = drivers.started(files) if drivers else files
            folder = place / ("out" if is_apart else "sources")
            return Compiled(built, folder, note, is_legacy, warnings)
        if options.one_try or (run and run.stop):
            break
    if shutil.disk_usage(work).free < _LOW_DISK_BYTES:
        raise JudgeError(f"the disk that holds {tempfile.gettempdir()} is too full to build on")
    raise CompileError(failures[0])


def _attempts(tools: Toolchain, options: BuildOptions, flags: Sequence[str]) -> Iterator[_Attempt]:
    """The build commands to try in turn: each standard from the newest, and then as legacy code.

    Flags that name a standard or make warnings errors rule out the older ways.
    """
    language = tools.language
    if "{standard}" not in language.build:
        yield _Attempt(language.build)
    else:
        only_one = options.header or names_a_standard(flags)
        for standard in islice(tools.standards(), 1 if only_one else None):
            yield _Attempt(filled(language.build, {"standard": standard}))
    if options.legacy and not is_strict(flags):
        yield from (_Attempt(template, is_legacy=True) for template in language.legacy)


def _run_compiler(
    template: str, source: Source, tools: Toolchain, options: BuildOptions, place: Path
) -> Run | None:
    """Write the files into `place`, and build them there. None if the language has no build."""
    sources, out = place / "sources", place / "out"
    for folder in place, sources, out:  # Not their parents, which Ctrl-C may just have removed.
        folder.mkdir()
    for name, data in source.files:
        (sources / name).parent.mkdir(parents=True, exist_ok=True)
        (sources / name).write_bytes(data)
        (sources / name).chmod(0o700)
    if not template:
        return None
    limits = replace(
        _LIMITS,
        cpu_seconds=options.seconds or source.language.build_seconds,
        memory_bytes=options.memory_bytes or _LIMITS.memory_bytes,
    )
    return run_command(_command(template, source, tools, options, out), b"", limits, folder=sources)


def _command(
    line: str, source: Source, tools: Toolchain, options: BuildOptions, out: Path
) -> Command:
    language = source.language
    # A name such as -o.cpp or @list.cpp must not be read as an option.
    names = [f"./{name}" if name[0] in "-@" else name for name in source.units()]
    values = {"tool": tools.tool, "home": tools.home, "out": "../out", "entry": names[0]}
    values |= {"memory_mib": str(_LIMITS.memory_bytes // MIB), "packages": ""}
    writes = [str(out)]
    if any("{shared}" in value for value in language.env.values()):
        can_share = not (options.confined and confines_by_user())
        shared = (cache_folder() if can_share else out.parent) / "shared" / language.name
        shared.mkdir(parents=True, exist_ok=True)
        values["shared"] = str(shared)
        writes.append(str(shared))
    argv = arguments(line, values, names)
    flags = options.flags
    argv += flags
    for folder in {
        Path(name).parent for name, _ in source.files if name.endswith(language.headers)
    }:
        argv += "-idirafter", f"./{folder}"  # As in src/ beside include/.
    if options.sanitized:
        argv += shlex.split(language.sanitize)
        argv += ["-fsanitize-recover=undefined"] if options.outlives_errors else []
        argv += [_FILLS_VARIABLES] if tools.knows(_FILLS_VARIABLES) else []
    allowed = UNCONFINED
    if options.confined:
        reads = [*tools.build_reads(), *(glob.escape(str(path)) for path in paths_in(flags))]
        allowed = confinement(reads, may_fork=True, writes=writes)
    if header := options.header:
        argv += "-include", str(header)
        allowed = replace(allowed, builds=(str(header.parent),))
    return Command(argv, tools.environment(values), allowed)


def _message(run: Run, sources: Path) -> str:
    said = (run.stdout[:MIB] + run.stderr).replace(bytes(sources) + b"/", b"")
    text = said.decode(errors="replace").strip()
    if run.stop:
        return f"The compiler was stopped: {_STOPS.get(run.stop, 'it wrote too much')}.\n{text}"
    return text or f"The compiler ended with status {run.status} and no message."


def _legacy_note(title: str, template: str) -> str:
    flags = " ".join(re.findall(r"-std=\S+|-include \S+", template)) or "older settings"
    return f"It does not build as modern {title}, so it was built with {flags}."
