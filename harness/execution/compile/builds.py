"""From a source to a program, through a cache of builds that parallel runs can share."""

import hashlib
import json
import os
import shutil
import stat
import struct
import time
import zlib
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from harness.errors import JudgeError
from harness.execution.compile import precompiled_header
from harness.execution.compile.compiler import Compiled, CompileError, compile_source
from harness.execution.compile.dialects import java_main_class
from harness.execution.compile.flags import headers_digest, is_strict
from harness.execution.compile.languages import Language
from harness.execution.compile.programs import BuildOptions, Program
from harness.execution.compile.sources import Source
from harness.execution.compile.streams import reopens_streams
from harness.execution.compile.toolchains import Toolchain, toolchain_of
from harness.execution.run import clock
from harness.execution.run.launchers import lasting_folder, temporary_folder, warm_up
from harness.execution.run.limits import Limits
from harness.execution.sandbox.confinement import confines_by_user
from harness.files import MIB, cache_folder
from harness.version import __version__

_KEPT_SECONDS = 30 * 24 * 3600


@clock.stopped()
def build(source: Source, options: BuildOptions) -> Program:
    """Build a source, or take it from the cache.

    Raises CompileError if the source is at fault, and JudgeError if the machine is.
    """
    warm_up()
    try:
        program = _cached_build(source, replace(options, keeps_streams=False))
        if options.keeps_streams and program.reopens_streams:
            return replace(_cached_build(source, options), reopens_streams=True)
        return replace(program, options=options)
    except CompileError:
        self_test(source.language, options.confined)
        raise


@cache
def self_test(language: Language, confined: bool) -> None:
    """Raise JudgeError unless the language can build and run a trivial program on this machine."""
    if not language.self_test:
        return
    name = "self_test" + "".join(language.extensions[:1])
    source = Source(language, name, ((name, language.self_test.encode()),))
    try:
        program = _cached_build(source, BuildOptions(confined=confined, legacy=False))
    except CompileError as error:
        raise JudgeError(f"{language.title} cannot build its self-test: {error}") from error
    run = program.run(b"19 23\n", Limits(cpu_seconds=10))
    if run.status or run.stdout.split() != [b"42"]:
        said = run.stderr.decode(errors="replace").strip() or f"status {run.status}"
        raise JudgeError(f"{language.title} fails its self-test: {said}")


def is_built(source: Source, options: BuildOptions) -> bool:
    """True if the cache holds a build of this source, which another process may just have made."""
    return (_place_of(source, replace(options, keeps_streams=False)) / "checksum").exists()


def _place_of(source: Source, options: BuildOptions) -> Path:
    toolchain = toolchain_of(source.language)
    # Confinement is in the key because an unconfined build may have read any file.
    texts = source.digest(), headers_digest(source, options.flags)
    recipe = (__version__, texts, toolchain.tool, toolchain.version)
    key = hashlib.sha256(repr((recipe, replace(options, may_fork=False))).encode()).hexdigest()[:32]
    # Another user cannot reach the cache, which lies in a home folder.
    top = lasting_folder() if _is_for_another_user(options) else cache_folder()
    return top / "builds" / key


def _cached_build(source: Source, options: BuildOptions) -> Program:
    toolchain = toolchain_of(source.language)
    try:
        place = _place_of(source, options)
        if not _is_intact(place):
            _build_into(place, source, toolchain, options)
        os.utime(place)
        facts = json.loads((place / "facts.json").read_bytes())
    except OSError as error:
        raise JudgeError(
            f"cannot build in {error.filename or 'the cache'}: {error.strerror}"
        ) from None
    return Program(source, options, toolchain, place / "program", **facts)


def _is_for_another_user(options: BuildOptions) -> bool:
    return options.confined and confines_by_user()


def _build_into(place: Path, source: Source, toolchain: Toolchain, options: BuildOptions) -> None:
    from filelock import FileLock  # Slow to import, and a cached build does without it.

    _forget_old_builds(place.parent)
    with FileLock(place.with_suffix(".lock")):
        if _is_intact(place):
            return
        shutil.rmtree(place, ignore_errors=True)
        with temporary_folder() as work:
            compiled = _compiled(source, toolchain, options, work)
            partial = place.with_suffix(".partial")
            shutil.rmtree(partial, ignore_errors=True)
            try:
                _keep(compiled, partial)
                partial.rename(place)
            finally:
                shutil.rmtree(partial, ignore_errors=True)


def _compiled(source: Source, toolchain: Toolchain, options: BuildOptions, work: Path) -> Compiled:
    """Compile with the precompiled header if possible. If that fails, a plain build decides."""
    modern = BuildOptions(
        confined=options.confined,
        legacy=False,
        sanitized=options.sanitized,
        outlives_errors=options.outlives_errors,
    )
    fits = not ("-include" in options.flags or is_strict(options.flags))
    if (
        fits
        and not _is_for_another_user(options)
        and (header := _precompiled_header(source, modern))
    ):
        (quick := work / "quick").mkdir()
        with nullcontext() if options.one_try else suppress(CompileError):
            return compile_source(
                source, toolchain, replace(options, legacy=False, header=header), quick
            )
    return compile_source(source, toolchain, options, work)


def _precompiled_header(source: Source, options: BuildOptions) -> Path | None:
    header = precompiled_header.header_worth_having(source)
    try:
        return _cached_build(header, options).folder / header.entry if header else None
    except (CompileError, JudgeError):  # There may be no room for it.
        precompiled_header.give_up()
        return None


def _keep(compiled: Compiled, place: Path) -> None:
    """Store a finished build in the cache folder `place`. Links are not followed."""
    program = place / "program"
    program.mkdir(parents=True)
    place.chmod(0o700)  # This one mode decides who can reach the build.
    static_bytes = 0
    for folder, _, names in os.walk(compiled.folder):
        for path in (Path(folder, name) for name in names):
            if stat.S_ISREG(path.lstat().st_mode):
                copy = program / path.relative_to(compiled.folder)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, copy)
                for each in copy.relative_to(place).parents[:-1]:
                    (place / each).chmod(0o755)
                copy.chmod(0o555)
                static_bytes = max(static_bytes, _static_bytes(copy))
    source = compiled.source
    main = ""
    if source.language.dialect == "java" and not (main := java_main_class(source, program)):
        raise CompileError("No class has the method public static void main(String[] args).")
    facts = {
        "entry": source.entry,
        "main": main,
        "note": compiled.note,
        "is_legacy": compiled.is_legacy,
        "warnings": compiled.warnings,
        "static_bytes": static_bytes,
        "reopens_streams": reopens_streams(source, program),
    }
    (place / "facts.json").write_text(json.dumps(facts))
    (place / "checksum").write_bytes(_checksum(place))


def _is_intact(place: Path) -> bool:
    try:
        return (place / "checksum").read_bytes() == _checksum(place)
    except OSError:
        return False


def _checksum(place: Path) -> bytes:
    """A checksum of a cached build's file names, modes and contents.

    A precompiled header's contents are left out, since the compiler checks those itself.
    """
    checksum = 0
    for path in [place / "facts.json", *sorted((place / "program").rglob("*"))]:
        facts = f"{path.relative_to(place)} {path.stat().st_mode}"
        checksum = zlib.crc32(os.fsencode(facts), checksum)
        if path.is_file() and path.suffix != ".gch":
            checksum = zlib.crc32(path.read_bytes(), checksum)
    return b"%08x" % checksum


def _static_bytes(path: Path) -> int:
    """The size in memory of the segments of a 64-bit ELF file. See elf(5)."""
    with path.open("rb") as file:
        image = file.read(MIB)
    if not image.startswith(b"\x7fELF\x02\x01"):
        return 0
    try:
        table, step, count = struct.unpack_from("<32xQ14xHH", image)
        segments = [struct.unpack_from("<I36xQ", image, table + n * step) for n in range(count)]
    except (struct.error, OverflowError):
        return 0
    return sum(size for kind, size in segments if kind == 1)


@cache
def _forget_old_builds(builds: Path) -> None:
    builds.mkdir(exist_ok=True)
    for entry in os.scandir(builds):
        try:
            if entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
                if entry.is_dir():  # Renamed first, so that half a build is never found.
                    shutil.rmtree(Path(entry).rename(f"{entry.path}.old"))
                else:
                    os.unlink(entry)
        except OSError:
            continue  # Another process got there first.
