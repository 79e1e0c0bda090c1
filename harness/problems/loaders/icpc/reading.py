"""Opening a folder of tests or an ICPC package, as it lies or in a zip."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from harness.archives import zip_members
from harness.errors import UnusableError
from harness.execution.run.launching import temporary_folder
from harness.execution.run.limits import Limits
from harness.execution.run.programs import BuildOptions
from harness.files import MIB
from harness.inputs.parts import Exam
from harness.judging.checkers import Checker
from harness.judging.probes import probed
from harness.judging.tools import Tool
from harness.judging.verdicts import Check
from harness.problems.loaders.icpc import contents
from harness.problems.loaders.icpc.problem import FixedProblem, stored_case
from harness.problems.loaders.icpc.settings import (
    Settings,
    default_validator,
    refuse_unsupported_problem,
)
from harness.problems.loaders.icpc.testdata import read_tests
from harness.problems.loaders.icpc.timing import measured_time_limit, stated_time_limit
from harness.problems.solutions import KnownSolution
from harness.problems.test_files import read_suite

_DEFAULT_MEMORY_MIB, _DEFAULT_OUTPUT_MIB = 2048, 8  # The specification's "typical" ones.


@dataclass(frozen=True)
class Package:
    exam: Exam
    examples: list[KnownSolution]
    notes: list[str]


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """The problem's own folder. A zip may or may not wrap it in one more."""
    if path.is_dir():
        yield path
        return
    if not path.exists():
        raise UnusableError(f"{path}: no such file or folder")
    with temporary_folder() as folder:
        for member in zip_members(path, str(path)):
            if member.read:
                folder.joinpath(*member.parts[:-1]).mkdir(parents=True, exist_ok=True)
                folder.joinpath(*member.parts).write_bytes(member.read())
            elif member.parts[-1]:
                raise UnusableError(f"{path}: {member.name} is a link; zip the file in its place")
        inside = list(folder.glob("[!.]*"))
        try:
            yield inside[0] if len(inside) == 1 and inside[0].is_dir() else folder
        except UnusableError as error:
            raise UnusableError(str(error).replace(str(folder), str(path))) from error


def is_package(root: Path) -> bool:
    return (root / "problem.yaml").is_file() or (root / "data" / "secret").is_dir()


def read_folder(root: Path, check: Check, limits: Limits) -> Exam:
    suite = read_suite(root, stored_case)
    check = probed(check, (test.case for test in suite.tests()))
    return Exam(FixedProblem(limits, {None: (check,)}), suite, _named(check))


def read_package(
    root: Path, options: BuildOptions, cpu_seconds: float | None, memory_bytes: int | None
) -> Package:
    """A limit that is given here takes the place of the package's."""
    problem = Settings.read(root / "problem.yaml", root)
    refuse_unsupported_problem(problem, root)
    suite = read_tests(root, problem)
    validators = [
        Tool("output validator", each, options)
        for each in contents.output_validators(root, problem)
    ]
    examples, notes = contents.examples(root, problem)

    checks: dict[object, tuple[Check, ...]] = {}
    for arguments in dict.fromkeys(test.case.note for test in suite.tests()):
        assert isinstance(arguments, tuple)
        custom = tuple(Checker(tool, "icpc", arguments) for tool in validators)
        checks[arguments] = custom or (default_validator(arguments),)

    stated = problem.section("limits")
    limits = Limits(
        memory_bytes=memory_bytes or int(MIB * (stated.number("memory") or _DEFAULT_MEMORY_MIB)),
        output_bytes=int(MIB * (stated.number("output") or _DEFAULT_OUTPUT_MIB)),
        same_time_for_all=True,
    )
    if not (cpu_seconds := cpu_seconds or stated_time_limit(root, problem)):
        cpu_seconds = measured_time_limit(problem, examples, suite, limits, options)
        notes.append(
            f"The package states no time limit; its accepted submissions give {cpu_seconds:g} s."
        )
    if all(group.name == "sample" for group in suite.groups):
        notes.append("Warning: the package has no tests in data/secret; only its samples are run.")
    if "scoring" in problem.words("type"):
        notes.append("A group's points are its weight; --scoring says how they are earned.")
    identity = " ".join(tool.source.digest() for tool in validators)
    exam = Exam(FixedProblem(replace(limits, cpu_seconds=cpu_seconds), checks), suite, identity)
    return Package(exam, examples, notes)


def _named(check: Check) -> str:
    return check.tool.source.digest() + check.style if isinstance(check, Checker) else repr(check)
