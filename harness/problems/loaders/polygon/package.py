"""Reading problem.xml, and finding the files and programs that it names."""

from functools import cached_property
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from harness.archives import demand_inside
from harness.errors import UnusableError
from harness.execution.compile.files import is_header
from harness.execution.compile.languages import language_named, language_of
from harness.execution.compile.programs import BuildOptions
from harness.execution.compile.sources import MAX_PROGRAM_BYTES, Source
from harness.files import MIB, read_file
from harness.judging.tools import Tool


class Package:
    """A package's problem.xml, and the files and programs that it names."""

    def __init__(self, root: Path, options: BuildOptions) -> None:
        self._root, self.options = root, options
        self.xml = ElementTree.fromstring(read_file(self.path("problem.xml"), 16 * MIB))
        self.judging = self._one("judging")
        self.testset = self._one("judging/testset[@name='tests']")
        if self.judging.get("run-count", "1") != "1":
            raise UnusableError("problem.xml: candycorn does not support a run-count above 1")

    @property
    def numbered_tests(self) -> list[tuple[int, Element]]:
        """The <test> elements, each with its number."""
        return list(enumerate(self.testset.findall("tests/test"), 1))

    def test_file(self, kind: str, number: int) -> Path:
        return self.path(self.testset.findtext(f"{kind}-path-pattern", "") % number)

    def test_name(self, number: int, test: Element) -> str:
        folder = "sample" if test.get("sample") == "true" else "tests"
        return f"{folder}/{self.test_file('input', number).name}"

    @cached_property
    def generators(self) -> dict[str, Tool]:
        """The package's generators, by the names that a test's command uses."""
        sources = filter(None, map(self.source, self.xml.findall("files/executables/executable")))
        return {Path(each.entry).stem: Tool("generator", each, self.options) for each in sources}

    def tool(self, role: str) -> Tool | None:
        element = self.xml.find(f"assets//{role}")
        return None if element is None else self.program(role, element)

    def program(self, role: str, element: Element) -> Tool:
        if element.find("source") is None:
            raise UnusableError(f"problem.xml names no source for the {role}")
        if not (source := self.source(element)):
            raise UnusableError(f"problem.xml: the {role} is in a language that is not installed")
        return Tool(role, source, self.options)

    def source(self, element: Element) -> Source | None:
        """A program's source, with the headers among the resources, such as testlib.h."""
        if (file := element.find("source")) is None:
            return None
        path, kind = self.path(file.get("path", "")), file.get("type", "")
        if not (language := language_of(path.name)) or kind in ("python.2", "python.pypy2"):
            return None
        resources = (each.get("path", "") for each in self.xml.findall("files/resources/file"))
        headers = [self.path(name) for name in resources if is_header(name) and language.headers]
        files = {each.name: read_file(each, MAX_PROGRAM_BYTES) for each in (*headers, path)}
        return Source(
            language_named("pypy") if "pypy" in kind else language, path.name, tuple(files.items())
        )

    def path(self, name: str) -> Path:
        demand_inside(path := self._root / name, self._root)
        return path

    def _one(self, place: str) -> Element:
        if (element := self.xml.find(place)) is None:
            raise UnusableError(f"problem.xml has no {place}")
        return element
