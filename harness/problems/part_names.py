"""Finding a problem's programs and its spec by the names of their files."""

import re
from collections.abc import Iterable
from pathlib import Path

from harness.execution.compile.languages import language_of
from harness.execution.compile.sources import own_source, recognise
from harness.files import MIB, read_file
from harness.problems.settings import SETTINGS_FILE

NAMES = {
    "generator": ("gen", "generator", "generate"),
    "reference": ("brute", "naive", "slow", "reference"),
    "validator": ("validator",),
    "checker": ("checker", "check"),
    "interactor": ("interactor",),
}
SPEC_FILE = "input.spec"

_STATEMENT = re.compile(r"statement\.(?:md|markdown|html?|tex|txt)")
_MORE_THAN_COMMENTS = re.compile(rb"(?m)^(?:\xef\xbb\xbf)?+[ \t]*[^#\s]")


def programs_named(part: str, files: Iterable[Path]) -> list[Path]:
    """The programs named for a part, such as gen.py for the generator. A source wins over its
    binary.
    """
    named = [path for path in sorted(files) if path.stem.lower() in NAMES[part]]
    sources = [path for path in named if language_of(path.name)]
    stems = {path.stem.lower() for path in sources}
    others = [path for path in named if path.stem.lower() not in stems and _is_executable(path)]
    return sources + others


def reads_arguments(path: Path) -> bool:
    """True unless the program's source shows that it never reads its command-line arguments."""
    source = own_source(path)
    pattern = r"\$\{?[1-9@*#]|getopts" if source.is_script else source.language.arguments
    return any(re.search(pattern.encode(), data) for _, data in source.files)


def is_a_stress_loop(path: Path) -> bool:
    """True for a contestant's check.sh or check.py, which reads no arguments and is no checker."""
    return path.stem.lower() == "check" and not reads_arguments(path)


def spec_among(files: Iterable[Path]) -> Path | None:
    """The input.spec among these files, or None. One with only comments, as from
    `init`, is none.
    """
    spec = next((path for path in files if path.name.lower() == SPEC_FILE), None)
    return spec if spec and _MORE_THAN_COMMENTS.search(read_file(spec, MIB)) else None


def newest_solution(files: Iterable[Path]) -> Path | None:
    """The program that was changed last, leaving out those named like a generator or a checker."""
    parts = {"jury", *(name for names in NAMES.values() for name in names)}
    programs = (path for path in files if language_of(path.name) and not path.name.startswith("."))
    solutions = (path for path in programs if path.stem.lower() not in parts and path.is_file())
    return max(solutions, key=lambda path: path.stat().st_mtime_ns, default=None)


def statements_among(files: Iterable[Path]) -> list[Path]:
    return sorted(path for path in files if _STATEMENT.fullmatch(path.name.lower()))


def is_named_like_a_statement(path: Path) -> bool:
    """True for an HTML, Markdown, LaTeX or PDF file, and for statement.txt."""
    is_a_document = path.suffix.lower() in (".md", ".markdown", ".html", ".htm", ".tex", ".pdf")
    return is_a_document or bool(statements_among([path]))


def settings_among(files: Iterable[Path]) -> list[Path]:
    """The settings file, under any name that is meant for it, such as Candycorn.toml.txt."""
    names = SETTINGS_FILE, f"{SETTINGS_FILE}.txt", f".{SETTINGS_FILE}"
    return sorted(path for path in files if path.name.lower() in names)


def _is_executable(path: Path) -> bool:
    if path.suffix.lower() == ".o":
        return False
    with path.open("rb") as file:
        return recognise(path.name, file.read(200)) is not None
