"""Opening an ICPC package."""

from dataclasses import dataclass, replace
from pathlib import Path

from harness.execution.run.limits import Limits
from harness.files import MIB
from harness.inputs.programs import ProgramReference, ProgramValidator
from harness.judging.checkers import ProgramChecker
from harness.judging.runners import BatchRunner
from harness.judging.test_cases import TestCase
from harness.judging.tools import Tool
from harness.judging.verdicts import ACCEPTED, Checker, CheckResult
from harness.problems.loaders.icpc import contents
from harness.problems.loaders.icpc.settings import Settings, default_validator, refuse_unsupported
from harness.problems.loaders.icpc.testdata import read_tests
from harness.problems.loaders.icpc.timing import measured_time_limit, stated_time_limit
from harness.problems.loaders.needs import Needs
from harness.problems.problem import Problem

_DEFAULT_MEMORY_MIB, _DEFAULT_OUTPUT_MIB = 2048, 8  # The specification's "typical" ones.


@dataclass(frozen=True)
class OutputValidators:
    """All of a package's must accept. With none, the default one decides."""

    tools: tuple[Tool, ...]
    arguments: tuple[str, ...]

    def __call__(self, case: TestCase, output: bytes) -> CheckResult:
        arguments = self.arguments if case.checker_arguments is None else case.checker_arguments
        checkers: list[Checker] = [ProgramChecker(tool, "icpc", arguments) for tool in self.tools]
        results = (check(case, output) for check in checkers or [default_validator(arguments)])
        return next((result for result in results if not result.accepted), ACCEPTED)


def load_package(root: Path, needs: Needs, time_limit: float | None) -> Problem:
    settings = Settings.read(root / "problem.yaml", root)
    options = replace(needs.build_options, flags=(), keeps_streams=False)
    refuse_unsupported(settings, root)
    tests = read_tests(root, settings)
    solutions, notes = contents.solutions(root, settings)
    sources = contents.output_validators(root, settings)
    checkers = tuple(Tool("output validator", each, options) for each in sources)
    arguments = [case.checker_arguments or () for case in tests.cases()]
    for each in () if checkers else set(arguments):
        default_validator(each)  # To refuse an argument that it does not know.

    stated = settings.section("limits")
    limits = Limits(
        time_limit or stated_time_limit(root, settings) or 0,
        int(MIB * (stated.number("memory") or _DEFAULT_MEMORY_MIB)),
        int(MIB * (stated.number("output") or _DEFAULT_OUTPUT_MIB)),
        same_time_for_all=True,
    )
    runner = BatchRunner(OutputValidators(checkers, arguments[-1]))
    problem = Problem(limits, runner, tests, solutions=solutions)
    if not limits.cpu_seconds and "checker" in needs.optional:
        seconds = measured_time_limit(settings, problem, options)
        problem = replace(problem, limits=replace(limits, cpu_seconds=seconds))
        notes += [f"The package states no time limit; its accepted submissions give {seconds:g} s."]
    if all(group.name == "sample" for group in tests.groups):
        notes.append("Warning: the package has no tests in data/secret; only its samples are run.")

    # C and C++ first, as they are the quickest to run on many small inputs.
    accepted = [each.source for each in solutions if each.is_accepted]
    accepted.sort(key=lambda source: source.language.dialect != "c")
    tools = []
    if accepted and "reference" in needs:
        tools += [Tool("reference", accepted[0], options)]
        problem = replace(problem, reference=ProgramReference(tools[0]))
    sources, skipped = contents.input_validators(root, settings)
    if validators := tuple(Tool("validator", each, options) for each in sources):
        problem = replace(problem, validator=ProgramValidator(validators, (), (42,)))
    found = ", ".join(map(str, [*tools, *validators, *checkers]))
    return problem.with_notes(*[f"Found {found}."] * bool(found), *skipped, *notes)
