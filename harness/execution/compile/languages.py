"""Languages are data: the built-in ones in languages.toml, overlaid with the user's."""

import os
import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import Any

import platformdirs

from harness.errors import UnusableError
from harness.files import read_toml

_DIALECTS = ("c", "go", "java", "javascript", "python", "rust")
_PLACEHOLDERS = (
    *("tool", "home", "entry", "sources", "out", "shared", "program", "main", "packages"),
    *("memory_mib", "heap_mib", "stack_kib", "standard"),
)
_PARSERS: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(["entry", "arguments", "imports", "out_of_memory"], re.compile),
    **dict.fromkeys(["locate", "version", "knows_standard", "build", "sanitize"], shlex.split),
    **dict.fromkeys(["run", "traced_build"], shlex.split),
}
"""For each key that holds a regular expression or a command, the function that parses it."""


@dataclass(frozen=True)
class Language:
    """One table of languages.toml. docs/languages.md explains each key."""

    name: str
    title: str = ""
    extensions: tuple[str, ...] = ()
    headers: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()
    install: str = ""
    locate: str = ""
    located: str = "{found}"
    version: str = "--version"
    build: str = ""
    standards: tuple[str, ...] = ()
    knows_standard: str = ""
    legacy: tuple[str, ...] = ()
    sanitize: str = ""
    traced_build: str = ""
    warn: str = ""
    build_seconds: float = 30.0
    run: str = "{program}/program"
    reads: tuple[str, ...] = ()
    build_reads: tuple[str, ...] = ()
    env: dict[str, str] = field(default_factory=dict, hash=False)
    dialect: str = ""
    entry: str = ""
    arguments: str = ""
    imports: str = ""
    out_of_memory: str = ""
    time_factor: float = 1.0
    extra_memory_mib: int = 0
    self_test: str = ""


EXECUTABLE = Language(
    "executable",
    title="an executable",
    run="{program}/{entry}",
    reads=("/bin", "/usr/bin", "/usr/local/lib"),
    out_of_memory=r"std::bad_alloc|memory allocation of \d+ bytes failed",
)


def user_languages_file() -> Path:
    chosen = os.environ.get("CANDYCORN_LANGUAGES")
    return Path(chosen) if chosen else platformdirs.user_config_path("candycorn") / "languages.toml"


def languages() -> dict[str, Language]:
    return _languages(user_languages_file())


def language_named(name: str) -> Language:
    known = {**languages(), EXECUTABLE.name: EXECUTABLE}
    for language in known.values():
        if name.lower() in (language.name, language.title.lower()):
            return language
    raise UnusableError(f"no language is called {name}; choose from {', '.join(known)}")


def language_of(file_name: str) -> Language | None:
    """The language of a file name's extension, in any case. A user's language wins over ours."""
    extension = PurePosixPath(file_name).suffix.lower()
    claims = (each for each in reversed(languages().values()) if extension in each.extensions)
    return next(claims, None)


def filled(template: str, values: dict[str, str]) -> str:
    """The template with each known `{name}` replaced. A value is never read as a template."""
    return re.sub(r"\{(\w+)\}", lambda match: values.get(match[1], match[0]), template)


def arguments(template: str, values: dict[str, str], sources: Sequence[str] = ()) -> list[str]:
    """Split a language's command and then fill in its placeholders, so no name needs quoting."""
    words = (sources if w == "{sources}" else [filled(w, values)] for w in shlex.split(template))
    return list(chain.from_iterable(words))


@cache
def _languages(user_file: Path) -> dict[str, Language]:
    built_in = read_toml(Path(__file__).with_suffix(".toml"))
    has_own = "CANDYCORN_LANGUAGES" in os.environ or user_file.exists()
    own = read_toml(user_file) if has_own else {}
    tables = dict(built_in)
    for name, table in own.items():
        if not isinstance(table, dict):
            raise UnusableError(f"{user_file}: {name} must be a table, such as [cpp]")
        if "name" in table:
            raise UnusableError(f"{user_file}: [{name}] has the unknown key name; use title")
        tables[name] = tables.pop(name, {}) | table  # The user's come last, and so win.

    found = {}
    for name, table in tables.items():
        model = str(table.get("like", name))
        if model not in tables:
            raise UnusableError(f"{user_file}: [{name}] is like {model}, which is no language")
        keys: dict[str, Any] = {"title": name} | tables[model] | table | {"name": name}
        keys.pop("like", None)
        if name in own or model in own:
            found[name] = _checked_language(keys, f"{user_file}: [{name}]")
        else:
            keys |= {key: tuple(value) for key, value in keys.items() if isinstance(value, list)}
            found[name] = Language(**keys)
    return found


def _checked_language(keys: dict[str, Any], where: str) -> Language:
    """A language from the user's file. Raises UnusableError for a key that cannot be used."""
    import cattrs  # Only here: it is slow to import.

    def strictly(*types: type) -> Callable[[Any, Any], Any]:
        def structure(value: Any, _: Any) -> Any:
            if type(value) not in types:
                raise TypeError
            return value

        return structure

    converter = cattrs.Converter(forbid_extra_keys=True)
    converter.register_structure_hook(str, strictly(str))
    converter.register_structure_hook(int, strictly(int))
    converter.register_structure_hook(float, strictly(int, float))
    converter.register_structure_hook_func(
        lambda kind: kind == tuple[str, ...],
        lambda value, _: tuple(converter.structure(strictly(list)(value, list), list[str])),
    )
    try:
        language = converter.structure(keys, Language)
    except cattrs.BaseValidationError as error:
        raise UnusableError(f"{where}: {cattrs.transform_error(error, path='')[0]}") from error
    if fault := next(_faults(language), None):
        raise UnusableError(f"{where} {fault}")
    return language


def _faults(language: Language) -> Iterator[str]:
    """The values of a language that have the right type, and still cannot be used."""
    if not language.extensions:
        yield "is no built-in language; give extensions"
    if not all(re.fullmatch(r"\.[^A-Z]+", each) for each in language.extensions):
        yield 'extensions must be lowercase and start with a dot, as in [".cpp"]'
    if language.dialect not in ("", *_DIALECTS):
        yield f"dialect must be one of {', '.join(_DIALECTS)}"
    if min(language.build_seconds, language.time_factor, language.extra_memory_mib) < 0:
        yield "has a negative number"
    for key in "build", "run":
        for name in set(re.findall(r"\{([a-z_]+)\}", getattr(language, key))) - {*_PLACEHOLDERS}:
            yield f"{key} has {{{name}}}, which is none of {', '.join(_PLACEHOLDERS)}"
    for key, parse in _PARSERS.items():
        try:
            parse(getattr(language, key))
        except (re.error, ValueError) as error:
            yield f"{key} cannot be read: {error}"
