"""The parts of a Polygon package."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from xml.etree import ElementTree

from harness.errors import UnusableError
from harness.execution.compile.languages import language_named, language_of
from harness.execution.compile.sources import MAX_PROGRAM_BYTES
from harness.execution.run.limits import Limits
from harness.files import MIB, read_file
from harness.inputs.generator import GeneratorCall
from harness.inputs.references import ProgramReference
from harness.inputs.validators import (
    PackageValidators,
    ValidatorCall,
    place_of,
)
from harness.judging.checkers import ProgramChecker
from harness.judging.comparison import Comparison
from harness.judging.interactive import InteractiveRunner
from harness.judging.runners import BatchRunner, Runner
from harness.judging.test_cases import TestGroup
from harness.judging.tools import Tool
from harness.problems.loaders.own_parts import OwnParts
from harness.problems.loaders.polygon.package import Package
from harness.problems.loaders.polygon.tests import generator_calls, read_tests
from harness.problems.loaders.programs import reference_of
from harness.problems.parts.inputs import Inputs
from harness.problems.parts.judging import Judging
from harness.problems.parts.jury import JuryPrograms
from harness.problems.solutions import FOLDER_RULES, KnownSolution, Rule, Skipped
from harness.problems.submission_rules import SubmissionRules, language_code

_TAGS = {
    "main": FOLDER_RULES["accepted"],
    "accepted": FOLDER_RULES["accepted"],
    "rejected": FOLDER_RULES["rejected"],
    "wrong-answer": FOLDER_RULES["wrong_answer"],
    "presentation-error": FOLDER_RULES["wrong_answer"],
    "time-limit-exceeded": FOLDER_RULES["time_limit_exceeded"],
    "memory-limit-exceeded": Rule(("AC", "MLE"), ("MLE",)),
    "time-limit-exceeded-or-accepted": Rule(("AC", "TLE")),
    "time-limit-exceeded-or-memory-limit-exceeded": Rule(("AC", "TLE", "MLE"), ("TLE", "MLE")),
}
_OUTPUT_BYTES = 256 * MIB


@contextmanager
def _reading_problem_xml() -> Iterator[None]:
    """Turn the errors that a damaged problem.xml causes into UnusableError."""
    try:
        yield
    except (ElementTree.ParseError, ValueError, TypeError) as error:
        raise UnusableError(f"problem.xml cannot be read: {error}") from error


class Parts(OwnParts):
    """A Polygon package's parts. Tests and answers that it leaves out are made again."""

    @cached_property
    @_reading_problem_xml()
    def judging(self) -> Judging:
        package = self._package
        seconds = float(package.testset.findtext("time-limit", "")) / 1000
        memory = int(package.testset.findtext("memory-limit", ""))
        checker, interactor = (package.tool(role) for role in ("checker", "interactor"))
        return Judging(
            Limits(seconds, memory, _OUTPUT_BYTES, same_time_for_all=True),
            _runner(package, checker, interactor),
            submission_rules=_submission_rules(package),
            tools=tuple(filter(None, [checker, interactor])),
        )

    @cached_property
    @_reading_problem_xml()
    def inputs(self) -> Inputs:
        package = self._package
        tools = [package.program("validator", e) for e in package.xml.findall("assets//validator")]
        return Inputs(_validators(package, tools) if tools else None, validator_tools=tuple(tools))

    @cached_property
    @_reading_problem_xml()
    def generator_calls(self) -> tuple[GeneratorCall, ...]:
        return tuple(generator_calls(self._package))

    @cached_property
    def reference(self) -> ProgramReference | None:
        source = self.model_solution(self._package.options)
        options = replace(self._package.options, keeps_streams=True)
        return ProgramReference(Tool("reference", source, options)) if source else None

    @cached_property
    @_reading_problem_xml()
    def known_solutions(self) -> JuryPrograms:
        solutions = list(_solutions(self._package))
        return JuryPrograms(
            solutions=tuple(each for each in solutions if isinstance(each, KnownSolution)),
            skipped=tuple(each for each in solutions if isinstance(each, Skipped)),
        )

    @cached_property
    @_reading_problem_xml()
    def stored_tests(self) -> TestGroup:
        package = self._package
        for each in package.judging.findall("testset"):
            if each is not package.testset:
                self.note(f"Passed over the test set {each.get('name')}.")
        answers = (package.test_file("answer", number) for number, _ in package.numbered_tests)
        return read_tests(package, None if all(map(Path.is_file, answers)) else self._answerer())

    def _answerer(self) -> ProgramReference | None:
        """The program that makes missing answers: the settings' reference, or the package's."""
        reference: ProgramReference | None
        if named := self.settings.reference:
            reference = reference_of(named, self.builds.for_tools, self.judging.submission_rules)
        else:
            reference = self.reference
        if reference and isinstance(runner := self.judging.runner, InteractiveRunner):
            return replace(reference, interactive_runner=runner)
        return reference

    @cached_property
    @_reading_problem_xml()
    def _package(self) -> Package:
        assert self.location.folder
        return Package(self.location.folder, self.builds.for_a_package)


def _validators(package: Package, tools: list[Tool]) -> PackageValidators:
    calls, names = {}, {}
    for number, test in package.numbered_tests:
        group = ("--group", test.attrib["group"]) if "group" in test.attrib else ()
        name = package.test_name(number, test)
        calls[name] = ValidatorCall((("--testset", "tests", *group),) * len(tools))
        names[place_of(package.test_file("input", number))] = name
    return PackageValidators(tuple(tools), 0, calls, names)


def _runner(package: Package, checker: Tool | None, interactor: Tool | None) -> Runner:
    is_percent = package.judging.get("treat-points-from-checker-as-percent") == "true"
    scale = 100 if is_percent else None
    check = ProgramChecker(checker, "testlib", full_points=scale) if checker else None
    if interactor:
        talker = ProgramChecker(interactor, "testlib", full_points=scale)
        return InteractiveRunner(talker, checker=check)
    names = (package.judging.get(key) for key in ("input-file", "output-file"))
    files = [None if name in ("", "stdin", "stdout") else name for name in names]
    if any(name and Path(name).name != name for name in files):
        raise UnusableError("problem.xml: an input-file or output-file must be a name alone")
    return BatchRunner(check or Comparison(), files[0], files[1])


def _submission_rules(package: Package) -> SubmissionRules:
    """The rules for submissions, with the resources that are built with each, such
    as a grader.
    """
    included: dict[str, tuple[tuple[str, bytes], ...]] = {}
    for file in package.xml.findall("files/resources/file"):
        if file.find("assets/asset[@name='solution']") is not None:
            path = package.path(file.get("path", ""))
            code = language_code(language_of(path.name) or language_named("cpp"))
            included[code] = (
                *included.get(code, ()),
                (path.name, read_file(path, MAX_PROGRAM_BYTES)),
            )
    return SubmissionRules(included=included, python_module="solution")


def _solutions(package: Package) -> Iterator[KnownSolution | Skipped]:
    elements = package.xml.findall("assets/solutions/solution")
    for element in sorted(elements, key=lambda each: each.get("tag") != "main"):
        tag, file = element.get("tag", ""), element.find("source")
        name = f"{tag}/{Path('' if file is None else file.get('path', '')).name}"
        if tag not in _TAGS:
            yield Skipped(name, f"The tag {tag} states no verdict.")
        elif source := package.source(element):
            yield KnownSolution(name, source, (_TAGS[tag],))
        else:
            yield Skipped(name, "Its language is not installed.")
