"""The parts that a problem's format supplies by itself, before any setting replaces one."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from harness.errors import JudgeError
from harness.execution.compile.compiler import CompileError
from harness.execution.compile.programs import BuildOptions
from harness.execution.compile.sources import Source
from harness.inputs.generator import GeneratorCall
from harness.inputs.parts import Reference
from harness.inputs.validators import PackageValidators
from harness.judging.test_cases import TestCase, TestGroup
from harness.judging.test_runs import passes
from harness.problems.loaders.programs import Builds
from harness.problems.location import Location
from harness.problems.parts.inputs import Inputs
from harness.problems.parts.judging import Judging
from harness.problems.parts.jury import JuryPrograms
from harness.problems.parts.package_statement import PackageStatement
from harness.problems.settings import Settings
from harness.problems.solutions import KnownSolution
from harness.problems.subtasks import subtasks_of_package


class BuiltIn(NamedTuple):
    """The inputs and the reference that are candycorn's own code, and so cost nothing to load."""

    inputs: Inputs = Inputs()
    reference: Reference | None = None


@dataclass
class OwnParts:
    """A format that supplies nothing. Each real one overrides what it has, and reads it on first
    use.
    """

    location: Location
    settings: Settings
    builds: Builds
    note: Callable[[str], None]
    """The function that takes a remark for the user, such as on a file that is passed over."""

    @property
    def judging(self) -> Judging:
        return Judging()

    @property
    def time_limit(self) -> float:
        """The CPU seconds that a solution gets. Finding them may mean running programs."""
        return self.judging.limits.cpu_seconds

    @property
    def built_in(self) -> BuiltIn:
        return BuiltIn()

    @property
    def inputs(self) -> Inputs:
        """The format's validators, and its generator if it has one."""
        return self.built_in.inputs

    @property
    def inputs_with_origins(self) -> Inputs:
        """`inputs`, with the subtasks and the generator calls from which the tests were made."""
        inputs = self.inputs
        if not (isinstance(inputs.validator, PackageValidators) and self.stored_tests):
            return inputs
        subtasks = tuple(subtasks_of_package(self.stored_tests, inputs.validator))
        return replace(inputs, subtasks=subtasks, generator_calls=self.generator_calls)

    @property
    def generator_calls(self) -> tuple[GeneratorCall, ...]:
        return ()

    @property
    def reference(self) -> Reference | None:
        return self.built_in.reference

    @property
    def known_solutions(self) -> JuryPrograms:
        """All the solutions, right and wrong. The result holds no reference."""
        return JuryPrograms()

    @property
    def accepted_solutions(self) -> JuryPrograms:
        """At least the accepted solutions. The result holds no reference."""
        return self.known_solutions

    @property
    def stored_tests(self) -> TestGroup | None:
        """The tests that a package holds, even if its secret ones are yet to be generated."""
        return None

    @property
    def test_set(self) -> TestGroup | None:
        """The whole test set. Raises UnusableError if some of it is missing."""
        return self.stored_tests

    @property
    def test_set_to_export(self) -> TestGroup | None:
        return self.test_set

    @property
    def statement(self) -> PackageStatement | None:
        return None

    def model_solution(self, options: BuildOptions) -> Source | None:
        """An accepted solution that can serve as the reference, or None."""
        return first_that_passes(self.accepted_solutions.solutions, self.judging, options)


def first_that_passes(
    solutions: Iterable[KnownSolution],
    judging: Judging,
    options: BuildOptions,
    cases: Iterable[TestCase] = (),
) -> Source | None:
    """The first accepted solution that builds and passes the cases. C and C++ are tried first."""
    cases, accepted = list(cases), (each.source for each in solutions if each.is_accepted)
    for source in sorted(accepted, key=lambda each: each.language.dialect != "c"):
        with suppress(CompileError, JudgeError):
            if passes(judging.judge(source, options), cases):
                rules = replace(judging.submission_rules, prefers_pypy=False)
                return rules.admitted(source, options)
    return None
