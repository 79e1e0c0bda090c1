"""Opening a Polygon package as a problem."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

from harness.errors import UnusableError
from harness.execution.compile.languages import language_named, language_of
from harness.execution.compile.sources import MAX_PROGRAM_BYTES
from harness.execution.run.limits import Limits
from harness.files import MIB, read_file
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
from harness.judging.tools import Tool
from harness.problems.loaders.needs import Needs
from harness.problems.loaders.package_files import package_options
from harness.problems.loaders.polygon.package import Package
from harness.problems.loaders.polygon.tests import generator_calls, read_tests
from harness.problems.loaders.programs import tool_of
from harness.problems.location import Location
from harness.problems.problem import Problem
from harness.problems.settings import Settings
from harness.problems.solutions import FOLDER_RULES, KnownSolution, Rule, Skipped
from harness.problems.submission_rules import SubmissionRules, language_code
from harness.problems.subtasks import subtasks_of_package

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


def load(location: Location, settings: Settings, needs: Needs) -> Problem:
    assert location.folder
    try:
        return _problem(Package(location.folder, package_options(needs)), settings, needs)
    except (ElementTree.ParseError, ValueError, TypeError) as error:
        raise UnusableError(f"problem.xml cannot be read: {error}") from error


def _problem(package: Package, settings: Settings, needs: Needs) -> Problem:
    seconds = float(package.testset.findtext("time-limit", "")) / 1000
    memory = int(package.testset.findtext("memory-limit", ""))
    checker, interactor = (package.tool(role) for role in ("checker", "interactor"))
    elements = package.xml.findall("assets//validator") if "validator" in needs else []
    validators = [package.program("validator", each) for each in elements]
    solutions = list(_solutions(package))
    problem = Problem(
        Limits(seconds, memory, _OUTPUT_BYTES, same_time_for_all=True),
        _runner(package, checker, interactor),
        solutions=tuple(each for each in solutions if isinstance(each, KnownSolution)),
        skipped=tuple(each for each in solutions if isinstance(each, Skipped)),
        submission_rules=_submission_rules(package),
    )
    validator = _validators(package, validators) if validators else None
    problem = replace(problem, validator=validator)
    has_tests = "tests" in needs or "checker" in needs.optional
    lacks_answers = has_tests and not all(
        package.test_file("answer", n).is_file() for n, _ in package.numbered_tests
    )
    if "reference" in needs or lacks_answers:
        problem = _with_reference(package, problem, settings, needs)
    if has_tests:
        problem = replace(problem, tests=read_tests(package, problem))
    if validator and problem.tests and "hardening" in needs and not settings.tests:
        subtasks, calls = subtasks_of_package(problem.tests, validator), generator_calls(package)
        problem = replace(problem, subtasks=tuple(subtasks), generator_calls=tuple(calls))
    others = [
        each.get("name")
        for each in package.judging.findall("testset")
        if each is not package.testset
    ]
    notes = (f"Passed over the test set {name}." for name in others)
    tools = filter(None, [checker, interactor, *validators])
    return problem.with_tools(*tools).with_notes(*notes)


def _with_reference(
    package: Package, problem: Problem, settings: Settings, needs: Needs
) -> Problem:
    """The problem with a reference: the one in the settings, or else an accepted solution."""
    options = replace(package.options, keeps_streams=True)
    if settings.reference:
        tool = tool_of("reference", settings.reference, needs.for_tools)
        tool = replace(tool, source=problem.submission_rules.with_included(tool.source))
    elif source := problem.model_solution(package.options):
        tool = Tool("reference", source, options)
    else:
        return problem
    return replace(problem, reference=ProgramReference(tool)).with_tools(tool)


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
