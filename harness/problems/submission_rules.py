"""A problem's rules for submissions: the languages and size allowed, and the files that it adds."""

import posixpath
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.errors import JudgeError
from harness.execution.compile.builds import build
from harness.execution.compile.compiler import CompileError
from harness.execution.compile.languages import Language, language_named, language_of
from harness.execution.compile.programs import BuildOptions
from harness.execution.compile.sources import Source, imported
from harness.execution.compile.toolchains import toolchain_of

Files = tuple[tuple[str, bytes], ...]

_WITH_A_LIBRARY = {"python3": "python3numpy", "c": "cgmp", "cpp": "cppgmp", "java": "javaalgs4"}


@dataclass(frozen=True)
class SubmissionRules:
    """A problem's rules for a submission's source, and the files that are built with it."""

    languages: tuple[str, ...] = ()
    """Allowed language codes. Empty allows all."""
    code_bytes: int | None = None
    included: Mapping[str, Files] = field(default_factory=dict)
    """The files to add to a submission, by language code or `default`."""
    prefers_pypy: bool = False
    build_seconds: float | None = None
    build_bytes: int | None = None
    """The compiler's memory limit, as `build_seconds` is its time limit, if the package states one.
    """
    python_module: str | None = None
    """The name by which the package's Python grader imports a submission."""
    file_name: str | None = None
    """The file that students were asked to hand in."""
    allows_packages: bool = False
    """True if a submission may import the Python packages that are installed."""

    def limited(self, options: BuildOptions) -> BuildOptions:
        return replace(options, seconds=self.build_seconds, memory_bytes=self.build_bytes)

    def admitted(self, source: Source, options: BuildOptions) -> Source:
        """The source as it is to be built. Raises CompileError if the problem does not
        accept it.
        """
        code = self._code_for(source)
        if self.languages and code not in self.languages:
            allowed = ", ".join(self.languages)
            raise CompileError(f"This problem takes only {allowed}, not {source.language.title}.")
        size = sum(len(data) for _, data in source.files)
        if self.code_bytes and size > self.code_bytes:
            raise CompileError(f"The code has {size:,} bytes; the limit is {self.code_bytes:,}.")
        source = replace(self.with_included(source), own=source.own or self.allows_packages)
        if "python3numpy" in self.languages and source.mentions(b"numpy"):
            return _with_numpy(source)
        if self.prefers_pypy and source.language.name == "python":
            # CPython takes its place where it is missing, or is too old for the source.
            with suppress(JudgeError, CompileError):
                return build(replace(source, language=language_named("pypy")), options).source
        return source

    def with_included(self, source: Source) -> Source:
        code = self._code_for(source)
        included = self.included.get(code) or self.included.get("default", ())
        if self.python_module and code == "python3" and included:
            source = _renamed(source, f"{self.python_module}.py")
        return _with_files(source, included)

    def _code_for(self, source: Source) -> str:
        """The package's code for the source's language. python3numpy also serves plain Python."""
        code = language_code(source.language)
        with_library = _WITH_A_LIBRARY.get(code)
        return (
            with_library if with_library in self.languages and code not in self.languages else code
        )


def language_code(language: Language) -> str:
    """The language's name in the ICPC package format, such as python3."""
    return "python3" if language.dialect == "python" else language.name


def _with_numpy(source: Source) -> Source:
    if not any(Path(each, "numpy").is_dir() for each in toolchain_of(source.language).packages):
        raise JudgeError("the problem allows NumPy, which the python3 on PATH does not have")
    return replace(source, own=True)


def _renamed(source: Source, name: str) -> Source:
    entry = posixpath.join(posixpath.dirname(source.entry), name)
    files = {path: data for path, data in source.files if path != source.entry}
    return replace(source, entry=entry, files=tuple((files | {entry: source.text}).items()))


def _with_files(source: Source, included: Files) -> Source:
    """The source with the included files. A driver among them becomes the entry point."""
    folder, language = posixpath.dirname(source.entry), source.language
    added = {posixpath.join(folder, name): data for name, data in included}
    drivers = [
        name
        for name, data in added.items()
        if not language.entry and getattr(language_of(name), "dialect", None) == language.dialect
        if posixpath.basename(name).startswith(("main.", "__main__."))
        or source.entry in imported(language, name, data)
    ]
    files = tuple((dict(source.files) | added).items())
    return replace(source, files=files, entry=drivers[0] if drivers else source.entry)
