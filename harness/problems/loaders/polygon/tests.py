"""A Polygon package's tests, with their groups and points. Missing files are made."""

import hashlib
import math
import shlex
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

from harness.errors import UnusableError
from harness.execution.workers.pool import ahead, available_cores
from harness.files import cache_folder, read_text_file, write_file
from harness.inputs.generator import GeneratorCall, ProgramGenerator
from harness.inputs.references import ProgramReference
from harness.judging.test_cases import GroupScoring, TestCase, TestGroup
from harness.problems.loaders.polygon.package import Package


def read_tests(package: Package, reference: ProgramReference | None) -> TestGroup:
    """The package's tests. The reference makes each answer that the package leaves out."""
    numbered = package.numbered_tests
    elements = [element for _, element in numbered]
    made = ahead(lambda each: _case(package, reference, *each), numbered, available_cores())
    by_group: dict[str, list[TestCase]] = {}
    for element, case in zip(elements, made, strict=True):
        by_group.setdefault(element.get("group", "tests"), []).append(case)
    if not by_group:
        raise UnusableError("problem.xml lists no tests")
    stated = {each.get("name"): each for each in package.testset.findall("groups/group")}
    is_scored = any(float(each.get("points", 0)) for each in (*elements, *stated.values()))
    for each in package.testset.findall("groups/group/dependencies/dependency"):
        if (name := each.get("group")) not in by_group:
            raise UnusableError(f"problem.xml: a group depends on {name}, which has no tests")
    groups = tuple(
        TestGroup(
            name, tuple(cases), scoring=_scoring(stated.get(name), cases) if is_scored else None
        )
        for name, cases in by_group.items()
    )
    return TestGroup(
        "", groups, scoring=GroupScoring(verdicts="always_accept") if is_scored else None
    )


def generator_calls(package: Package) -> Iterator[GeneratorCall]:
    """The generator call of each generated test. To testlib, one more argument is a
    new seed.
    """
    for _, test in package.numbered_tests:
        name, *arguments = shlex.split(test.get("cmd", "")) or [""]
        if name in package.generators and not test.get("from-file"):
            generator = ProgramGenerator(package.generators[name], tuple(arguments))
            yield GeneratorCall(test.get("group", ""), generator)


def _case(
    package: Package, reference: ProgramReference | None, number: int, test: Element
) -> TestCase:
    given, answer = package.test_file("input", number), package.test_file("answer", number)
    text = read_text_file(given) if given.is_file() else _generated(package, test, given)
    name = package.test_name(number, test)
    case = TestCase(text, b"", name=name, points=float(test.get("points", 0)))
    return replace(
        case, answer=read_text_file(answer) if answer.is_file() else _answer(reference, case)
    )


def _generated(package: Package, test: Element, path: Path) -> bytes:
    name, *arguments = shlex.split(test.get("cmd", "")) or [""]
    if not (tool := package.generators.get(name)):
        raise UnusableError(f"{path} is missing, and no generator that runs here makes it")
    file = test.get("from-file")

    def generate() -> bytes:
        run = tool.run(b"", arguments, files={})
        if run.status or (file and file not in run.files):
            raise tool.failure(run)
        return run.files[file] if file else run.stdout

    return _cached((tool.source, arguments, file), generate)


def _answer(reference: ProgramReference | None, case: TestCase) -> bytes:
    """Make a test's answer: the main solution's output or, if interactive, the interactor's."""
    if not reference:
        raise UnusableError(
            f"{case.name} has no answer, and no accepted solution builds here; give --reference"
        )

    digest = hashlib.sha256(case.input).digest()
    recipe = reference.tool.source, reference.interactive_runner, digest
    return _cached(recipe, lambda: reference.answer(case.input))


def _scoring(group: Element | None, cases: list[TestCase]) -> GroupScoring:
    total = math.fsum(case.points or 0 for case in cases)
    if group is None:
        return GroupScoring(range=(0, total))
    requires = tuple(each.get("group", "") for each in group.findall("dependencies/dependency"))
    if (policy := group.get("points-policy", "each-test")) not in ("each-test", "complete-group"):
        raise UnusableError(f"problem.xml: candycorn does not support the points-policy {policy}")
    if policy == "each-test":
        return GroupScoring(range=(0, total), requires=requires)
    return GroupScoring(
        "pass-fail", range=(0, float(group.get("points", total))), requires=requires
    )


def _cached(recipe: object, make: Callable[[], bytes]) -> bytes:
    path = cache_folder() / "tests" / hashlib.sha256(repr(recipe).encode()).hexdigest()[:32]
    if not path.is_file():
        write_file(path, make())
    return path.read_bytes()
