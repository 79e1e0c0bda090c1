"""Building a submission that is only functions or classes, with a driver that calls them."""

import codecs
import posixpath
import re
from dataclasses import dataclass, field, replace

from harness.execution.compile.definitions import defined_names, words_in
from harness.execution.compile.languages import language_of
from harness.execution.compile.sources import Source, bare_code
from harness.execution.compile.streams import SHIMS

SOLUTION = "solution"
"""The name by which a driver imports or includes the submission."""

_PYTHON_START, _PYTHON_CALLS, _STAGED = (
    "candycorn_start.py",
    "candycorn_calls.py",
    "candycorn_driver",
)
_JAVA_PACKAGE = re.compile(rb"\bpackage\s+([\w.]+)\s*;")
_INCLUDES_THE_SOLUTION = re.compile(rb'(?m)^[ \t]*#[ \t]*include[ \t]*"solution\.(?:c|cc|cpp)".*')
_WITH_ITS_MAIN_RENAMED = b"""#pragma GCC diagnostic ignored "-Wreturn-type"
#define main candycorn_own_main
#include "%b"
#undef main"""


@dataclass(frozen=True)
class Drivers:
    """A problem's drivers, at most one for each language."""

    sources: tuple[Source, ...] = field(default=(), hash=False)
    evaluates_calls: bool = False
    """True under --calls, where each input line is a Python expression and a driver only sets up.
    """

    def __bool__(self) -> bool:
        return bool(self.sources) or self.evaluates_calls

    @property
    def languages(self) -> list[str]:
        return ["Python"] if self.evaluates_calls else [e.language.title for e in self.sources]

    @property
    def used_names(self) -> set[str]:
        """The names that the drivers use and do not define, among them the submission's."""
        return {
            name
            for each in self.sources
            for name in words_in(each.text) - defined_names(each.language, each.text)
        }

    def suits(self, source: Source) -> bool:
        is_python = source.language.dialect == "python"
        return is_python if self.evaluates_calls else self._for(source) is not None

    def joined(self, source: Source) -> Source:
        """The submission with the driver's files added. Pass the built source to `started` to run
        it.
        """
        driver = self._for(source)
        files = dict(source.files)
        entry = self._own_entry(source, driver)
        for name in (each for each in list(files) if each != entry and _is_a_copy(each, driver)):
            del files[name]
        folder, ending = posixpath.dirname(entry), posixpath.splitext(entry)[1]
        own = posixpath.basename(entry)
        added = {name: data for name, data in (driver.files if driver else ()) if name != own}
        text = driver.text if driver else b""
        added.pop(driver.entry if driver else "", None)
        staged = _STAGED + ending
        match source.language.dialect:
            case "python":
                staged = f"{_STAGED}.py"
                added[_PYTHON_START] = _python_start(own, self.evaluates_calls)
                if self.evaluates_calls:
                    added[_PYTHON_CALLS] = (SHIMS / "calls.py").read_bytes()
            case "java" if driver:  # Its name says which class to start.
                staged = posixpath.basename(driver.entry)
                text = _among_the_packages(text, files, entry)
            case "c" if _INCLUDES_THE_SOLUTION.search(text):
                included = _WITH_ITS_MAIN_RENAMED % own.encode(errors="surrogateescape")
                text = _INCLUDES_THE_SOLUTION.sub(lambda _: included, text)
            case "c":
                files = {name: _with_a_weak_main(data) for name, data in files.items()}
        if driver and source.language.dialect == "c":  # Messages then name the teacher's file.
            name = re.sub(r"[^\w.-]", "_", posixpath.basename(driver.entry), flags=re.ASCII)
            text = b'#line 1 "%b"\n%b' % (name.encode(), text.removeprefix(codecs.BOM_UTF8))
        files |= {posixpath.join(folder, name): data for name, data in added.items()}
        files[staged := posixpath.join(folder, staged)] = text
        # Python is checked for syntax errors by its entry, which so stays the submission's.
        is_python = source.language.dialect == "python"
        return replace(source, entry=entry if is_python else staged, files=tuple(files.items()))

    def started(self, built: Source) -> Source:
        if built.language.dialect != "python":
            return built
        return replace(built, entry=posixpath.join(posixpath.dirname(built.entry), _PYTHON_START))

    def _own_entry(self, source: Source, driver: Source | None) -> str:
        """The submission's file that holds its functions, and is no copy of the driver."""
        dialect = source.language.dialect
        languages = ((name, language_of(name)) for name, _ in source.files)
        own = [name for name, each in languages if each and each.dialect == dialect]
        own = [name for name in own if not _is_a_copy(name, driver)] or [source.entry]
        return source.entry if source.entry in own else own[0]

    def _for(self, source: Source) -> Source | None:
        """The driver in the submission's language, or else one that can serve it, as C
        serves C++.
        """
        language = source.language
        kindred = [each for each in self.sources if each.language.dialect == language.dialect]
        same = (each for each in kindred if each.language.name == language.name)
        return next(same, next((e for e in kindred if e.language.name != "cpp"), None))


def _is_a_copy(name: str, driver: Source | None) -> bool:
    return driver is not None and posixpath.basename(name) == posixpath.basename(driver.entry)


def _python_start(solution: str, evaluates_calls: bool) -> bytes:
    call = f"\nrun({solution!a}, {_STAGED + '.py'!a}, {evaluates_calls})\n"
    return (SHIMS / "start.py").read_bytes() + call.encode()


def _among_the_packages(driver: bytes, files: dict[str, bytes], entry: str) -> bytes:
    """A Java driver moved into the submission's package, with its other packages imported."""

    def package_of(data: bytes) -> bytes | None:
        found = _JAVA_PACKAGE.search(bare_code(data))
        return found[1] if found else None

    packages = sorted(set(filter(None, map(package_of, files.values()))))
    imports = b"".join(b"import %b.*; " % each for each in packages)
    if package_of(driver):
        return _JAVA_PACKAGE.sub(lambda line: line[0] + imports, driver, count=1)
    own = package_of(files[entry])
    start = b"package %b; " % own if own else b""
    return (
        start + imports + driver.removeprefix(codecs.BOM_UTF8)
    )  # On one line, to keep the numbers.


def _with_a_weak_main(data: bytes) -> bytes:
    """C source whose `main` is marked weak, so that the linker takes the driver's."""
    has_main = re.search(rb"\bmain\s*\(", bare_code(data))
    return data + b"\n#pragma weak main\n" if has_main else data
