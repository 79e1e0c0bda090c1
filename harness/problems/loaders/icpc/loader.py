"""The parts of an ICPC package."""

from dataclasses import dataclass
from functools import cached_property

from harness.errors import UnusableError
from harness.execution.compile.programs import BuildOptions
from harness.execution.compile.sources import Source
from harness.execution.executors import LAUNCHES, Executor
from harness.execution.run.limits import Limits
from harness.files import MIB
from harness.inputs.generator import GeneratorCall
from harness.inputs.references import ProgramReference
from harness.judging.checkers import ProgramChecker
from harness.judging.interactive import InteractiveRunner
from harness.judging.runners import BatchRunner, Runner
from harness.judging.test_cases import TestCase, TestGroup
from harness.judging.tools import Tool
from harness.judging.verdicts import CheckResult
from harness.problems.loaders.icpc import contents, submissions
from harness.problems.loaders.icpc.generation import demand_secret_tests
from harness.problems.loaders.icpc.generators import generator_calls
from harness.problems.loaders.icpc.package import Package
from harness.problems.loaders.icpc.testdata import package_validators, read_tests
from harness.problems.loaders.icpc.time_limit import inferred_time_limit, margins, stated_time_limit
from harness.problems.loaders.icpc.yaml_file import default_validator
from harness.problems.loaders.own_parts import OwnParts, first_that_passes
from harness.problems.loaders.package_files import ignored_files
from harness.problems.parts.inputs import Inputs
from harness.problems.parts.judging import Judging
from harness.problems.parts.jury import JuryPrograms
from harness.problems.submission_rules import SubmissionRules

_DEFAULT_MEMORY_MIB, _DEFAULT_OUTPUT_MIB = 2048, 8  # The specification's "typical" ones.
_JUDGING_FOLDERS = ("data", "data/secret", "include", "output_validator", "output_validators")


@dataclass(frozen=True)
class OutputValidators:
    """The checker of a package: all its output validators must accept, or else the default one."""

    tools: dict[str, Tool]
    arguments: tuple[str, ...]

    def __call__(self, case: TestCase, output: bytes, executor: Executor = LAUNCHES) -> CheckResult:
        arguments = self.arguments if case.checker_arguments is None else case.checker_arguments
        tools = [tool for name, tool in self.tools.items() if case.checker in ("", name)]
        if not tools:
            return default_validator(arguments)(case, output)
        for tool in tools:
            result = ProgramChecker(tool, "icpc", arguments)(case, output, executor)
            if not result.accepted:
                break
        return result


class Parts(OwnParts):
    """An ICPC package's parts, in the legacy format or that of 2025-09."""

    @cached_property
    def judging(self) -> Judging:
        """The package's judging. Its time limit is 0 if none is stated; see `time_limit`."""
        package, tests = self._package, self.stored_tests
        checkers, stated = contents.output_validators(package), package.settings.section("limits")
        limits = Limits(
            self.settings.time_limit or stated_time_limit(package) or 0,
            int(MIB * (stated.number("memory") or _DEFAULT_MEMORY_MIB)),
            int(MIB * (stated.number("output") or _DEFAULT_OUTPUT_MIB)),
            same_time_for_all=True,
        )
        *_, last = tests.cases()
        comparison = default_validator(() if checkers else last.checker_arguments or ())
        return Judging(
            limits,
            _runner(package, checkers, tests),
            comparison,
            submission_rules=self._submission_rules,
            tools=tuple(checkers.values()),
        )

    @cached_property
    def time_limit(self) -> float:
        if stated := self.judging.limits.cpu_seconds:
            return stated
        seconds = inferred_time_limit(
            self._package, self.judging, self.known_solutions, self.stored_tests
        )
        self.note(f"The package states no time limit; its submissions give {seconds:g} s.")
        return seconds

    @cached_property
    def inputs(self) -> Inputs:
        tools, passed_over = contents.input_validators(self._package)
        for name, reason in passed_over:
            self.note(f"Passed over {name}. {reason}")
        return Inputs(
            package_validators(self._package, self.stored_tests, tools) if tools else None,
            unrun_validators=tuple(passed_over),
            validator_tools=tuple(tools.values()),
        )

    @cached_property
    def generator_calls(self) -> tuple[GeneratorCall, ...]:
        return tuple(generator_calls(self._package))

    @cached_property
    def reference(self) -> ProgramReference | None:
        source = self.model_solution(options := self._package.options)
        return ProgramReference(Tool("reference", source, options)) if source else None

    @cached_property
    def known_solutions(self) -> JuryPrograms:
        solutions, skipped = submissions.known_solutions(self._package)
        return JuryPrograms(solutions=solutions, skipped=skipped, margins=margins(self._package))

    @cached_property
    def stored_tests(self) -> TestGroup:
        root = self._package.root
        for path in ignored_files(root):
            self.note(f"The format ignores {path.relative_to(root)}, for its name.")
        return read_tests(self._package, contents.data_files(self._submission_rules))

    @cached_property
    def test_set(self) -> TestGroup:
        demand_secret_tests(self._package)
        return self.stored_tests

    def model_solution(self, options: BuildOptions) -> Source | None:
        """An accepted solution that can serve as the reference, or None.

        With points, one that solves only some groups may count as accepted, so it must pass every
        test.
        """
        solutions, tests = self.known_solutions.solutions, self.stored_tests
        if not tests.scoring:
            return first_that_passes(solutions, self.judging, options)
        timed = self.judging.with_time_limit(self.time_limit)
        return first_that_passes(solutions, timed, options, tests.cases())

    @cached_property
    def _package(self) -> Package:
        location = self.location
        assert location.folder
        if any(location.is_graded(location.folder / name) for name in _JUDGING_FOLDERS):
            raise UnusableError(f"what is graded holds a part of the package {location}")
        return Package.opened(location.folder, self.builds.for_a_package)

    @cached_property
    def _submission_rules(self) -> SubmissionRules:
        return contents.submission_rules(self._package, prefers_pypy=not self.settings.language)


def _runner(package: Package, checkers: dict[str, Tool], tests: TestGroup) -> Runner:
    cases = list(tests.cases())
    for name, arguments in {(case.checker, case.checker_arguments or ()) for case in cases}:
        if name not in ("", "default", *checkers):
            raise UnusableError(f"output_validator_flags names {name}, which is no validator")
        if name == "default" or not checkers:
            default_validator(arguments)  # To refuse an argument that it does not know.
    usual = cases[-1].checker_arguments or ()
    if not package.kinds & {"interactive", "multi-pass"}:
        return BatchRunner(OutputValidators(checkers, usual))
    if len(checkers) != 1:
        raise UnusableError("an interactive or multi-pass problem needs one output validator")
    passes = package.settings.section("limits").number("validation_passes", 2)
    return InteractiveRunner(
        ProgramChecker(next(iter(checkers.values())), "icpc", usual),
        "interactive" in package.kinds,
        int(passes) if "multi-pass" in package.kinds else 1,
    )
