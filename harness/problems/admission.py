"""What a package asks of a submission's source, and what it adds to it."""

import posixpath
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from harness.errors import JudgeError
from harness.execution.compile.building import build
from harness.execution.compile.compiling import CompileError
from harness.execution.compile.languages import Language, language_named, language_of
from harness.execution.compile.sources import Source, imported
from harness.execution.run.programs import BuildOptions

Files = tuple[tuple[str, bytes], ...]


@dataclass(frozen=True)
class Admission:
    languages: tuple[str, ...] = ()
    """The codes of those that are allowed, unless all are."""
    code_bytes: int | None = None
    included: Mapping[str, Files] = field(default_factory=dict)
    """By a language's code, or `default`."""
    prefers_pypy: bool = False

    def admitted(self, source: Source, options: BuildOptions) -> Source:
        """The source to build. Raises CompileError if the problem does not take it."""
        code = language_code(source.language)
        if self.languages and code not in self.languages:
            allowed = ", ".join(self.languages)
            raise CompileError(f"This problem takes only {allowed}, not {source.language.title}.")
        size = sum(len(data) for _, data in source.files)
        if self.code_bytes and size > self.code_bytes:
            raise CompileError(f"The code has {size:,} bytes; the limit is {self.code_bytes:,}.")
        source = _with_files(source, self.included.get(code) or self.included.get("default", ()))
        if self.prefers_pypy and source.language.name == "python":
            # CPython takes its place where it is missing, or is too old for the source.
            with suppress(JudgeError, CompileError):
                return build(replace(source, language=language_named("pypy")), options).source
        return source


def language_code(language: Language) -> str:
    """As the ICPC package format names it."""
    return "python3" if language.dialect == "python" else language.name


def _with_files(source: Source, included: Files) -> Source:
    """An included driver becomes the entry point."""
    folder, language = posixpath.dirname(source.entry), source.language
    added = {posixpath.join(folder, name): data for name, data in included}
    drivers = [
        name
        for name, data in added.items()
        if not language.entry and getattr(language_of(name), "dialect", None) == language.dialect
        if posixpath.basename(name).startswith("main.")
        or source.entry in imported(language, name, data)
    ]
    files = tuple((dict(source.files) | added).items())
    return replace(source, files=files, entry=drivers[0] if drivers else source.entry)
