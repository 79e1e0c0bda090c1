"""A program's files, held as a value so that they can be hashed and sent to a worker."""

import hashlib
import os
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path

from harness.errors import UnusableError
from harness.execution.compile.languages import EXECUTABLE, Language, language_of, languages
from harness.files import MIB, read_file

MAX_PROGRAM_BYTES = 64 * MIB
_MAX_COMPANIONS, _DEEPEST_PACKAGE = 1000, 20
_PYTHON_IMPORT = re.compile(r"(?m)(?:^|[;:])[ \t]*(?:from ([\w.]+) +)?import +(\([^()]*|[^\n#;]+)")
_COMMENTS_AND_STRINGS = re.compile(
    rb'//[^\n]*|/\*.*?(?:\*/|\Z)|"""(?:\\.|[^\\])*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*+"?|\'\\?.\'',
    re.DOTALL,
)
_BINARY_MAGIC = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


@dataclass(frozen=True)
class Doubt:
    """A reason why a program's failure may not be its author's, such as another program."""

    reason: str
    is_slight: bool = False
    """True if it matters only where the program would score 0."""


@dataclass(frozen=True)
class Source:
    language: Language
    entry: str
    """The file in which the program starts."""
    files: tuple[tuple[str, bytes], ...]
    own: bool = False
    """True for the user's own program, which may import the libraries that the user has installed.
    """
    folder: str = ""
    """The folder of these files within the whole submission."""
    remark: str | None = None
    """A remark for the author on how these files were chosen."""
    doubt: Doubt | None = None
    data_files: tuple[tuple[str, bytes], ...] = ()
    """The names and contents of its author's files that each run finds in its folder."""
    may_fork: bool = False
    """True if the program must start other programs, as a package's `run` script does."""

    def __repr__(self) -> str:
        """The path and a digest of the files. Saved results are keyed by this text."""
        return f"Source({self.path!r}, {self.digest()})"

    @property
    def text(self) -> bytes:
        return dict(self.files)[self.entry]

    @property
    def path(self) -> str:
        return posixpath.join(self.folder, self.entry)

    @property
    def is_script(self) -> bool:
        """True for an executable that starts with `#!` and is in no known language."""
        return self.language == EXECUTABLE and self.text.startswith(b"#!")

    def mentions(self, *words: bytes) -> bool:
        return any(word in data for _, data in self.files for word in words)

    def digest(self) -> str:
        digest = hashlib.sha256(repr((self.language, self.entry)).encode())
        for name, data in *sorted(self.files), *self.data_files:
            digest.update(repr((name, len(data))).encode() + data)
        return digest.hexdigest()

    def units(self) -> list[str]:
        """The files to name to the compiler: those that no other file includes or imports."""
        taken_in = {name for file in self.files for name in imported(self.language, *file)}
        others = [name for name, _ in self.files if name != self.entry and name not in taken_in]
        kind = language_of(self.entry)  # --language may have overridden it.
        return [
            self.entry,
            *(
                name
                for name in others
                if language_of(name) in (self.language, kind) and language_of(name)
            ),
        ]


def bare_code(data: bytes) -> bytes:
    """C or Java source with its comments and string literals taken out."""
    return _COMMENTS_AND_STRINGS.sub(b" ", data)


def imported(language: Language, name: str, data: bytes) -> Iterator[str]:
    """The paths, existing or not, to which this file's includes and imports may refer."""
    text, folder = data.decode("utf-8-sig", "replace"), posixpath.dirname(name)
    wanted = re.findall(language.imports, text) if language.imports else []
    if language.dialect == "python":
        wanted += _python_modules(text, folder)
    endings = ["", *language.extensions]
    if language.dialect == "rust":
        endings.append("/mod.rs")
    for each in wanted:
        path = posixpath.normpath(posixpath.join(folder, each))
        yield from (path + ending for ending in endings)


def _python_modules(text: str, folder: str) -> Iterator[str]:
    """The paths of the modules that Python source imports, and of the packages above them."""
    for package, names in _PYTHON_IMPORT.findall(text):
        for name in re.findall(r"[\w.*]+", names):
            parts = [part for part in f"{package}.{name}".split(".") if part]
            if parts and parts[0] == posixpath.basename(folder):  # One of its own package.
                yield from _with_packages(parts[1:])
            yield from _with_packages(parts)


def _with_packages(parts: list[str]) -> Iterator[str]:
    for path in accumulate(parts[:_DEEPEST_PACKAGE], posixpath.join):
        yield from (f"{path}.py", f"{path}/__init__.py")


def recognise(name: str, data: bytes) -> Language | None:
    """The language of a file, by its extension or else by its `#!` line or binary header."""
    if language := language_of(name):
        return language
    if data.startswith(b"#!"):
        words = {os.path.basename(word) for word in os.fsdecode(data.split(b"\n")[0]).split()}
        return next((each for each in languages().values() if words & {*each.tools}), EXECUTABLE)
    return EXECUTABLE if data.startswith(_BINARY_MAGIC) else None


def scripted_source(files: dict[str, bytes]) -> Source:
    """The source of a package's program that has a `build` or a `run` script."""
    python = languages()["python"]
    start = """/bin/sh -c 'exec "$0" "$@"' """  # The shell runs a script that has no #! line.
    language = replace(
        python,
        name="scripts",
        dialect="",
        build=f"{start} ./build" if "build" in files else "",
        run=start + "{program}/run",
        env={**python.env, "PATH": ".bin:{home}/bin:/usr/local/bin:/usr/bin:/bin"},
        self_test="",
    )
    # Confinement denies chmod, and all that is built is made executable anyway.
    files = files | {".bin/chmod": b"#!/bin/sh\n"}
    entry = "build" if "build" in files else "run"
    return Source(language, entry, tuple(files.items()), may_fork=True)


def own_source(path: Path, language: Language | None = None) -> Source:
    """Read the user's own program, with the local headers or modules that it includes."""
    data = read_file(path, MAX_PROGRAM_BYTES)
    language = language or recognise(path.name, data)
    if not language:
        extensions = ", ".join(each.extensions[0] for each in languages().values())
        raise UnusableError(
            f"{path} is neither an executable nor a source file ({extensions}). "
            "The solution comes before its input, and --language overrides an extension."
        )
    entry = os.path.abspath(path)
    found, queue = {entry: data}, [entry]
    for name in queue:
        for wanted in imported(language, name, found[name]):
            if wanted not in found and os.path.isfile(wanted):
                found[wanted] = read_file(Path(wanted), MAX_PROGRAM_BYTES)
                queue.append(wanted)
        if len(found) > _MAX_COMPANIONS:
            raise UnusableError(f"{path} takes in more than {_MAX_COMPANIONS} files")
    root = os.path.commonpath([os.path.dirname(name) for name in found])
    files = tuple((os.path.relpath(name, root), data) for name, data in found.items())
    return Source(language, files[0][0], files, own=True)
