"""The record that holds a problem's parts, and the few steps that need more than one of them."""

from dataclasses import dataclass, replace
from functools import cached_property

from harness.execution.compile.definitions import words_in
from harness.execution.compile.entry_point import Asked
from harness.execution.executors import LAUNCHES, Executor
from harness.inputs.parts import Batch, Generated, whole
from harness.judging.missing_answers import promises_an_answer, says_there_is_none
from harness.judging.test_cases import TestGroup
from harness.judging.tools import Tool, ToolError
from harness.problems.parts.inputs import Inputs
from harness.problems.parts.judging import Judging
from harness.problems.parts.jury import JuryPrograms
from harness.problems.parts.known_tests import KnownTests
from harness.problems.parts.package_statement import PackageStatement

_BYTES_WITH_CALLS = 10_000


@dataclass(frozen=True)
class Problem:
    """The parts of a problem that one command has loaded. Any other part is left empty."""

    judging: Judging = Judging()
    inputs: Inputs = Inputs()
    jury: JuryPrograms = JuryPrograms()
    tests: KnownTests = KnownTests()
    statement: PackageStatement | None = None

    @property
    def tools(self) -> tuple[Tool, ...]:
        """The problem's own programs, from its generators to its checkers."""
        reference = filter(None, [self.jury.reference_tool])
        inputs = self.inputs
        return *inputs.generator_tools, *reference, *inputs.validator_tools, *self.judging.tools

    @cached_property
    def asked(self) -> Asked:
        """The file name, and the names of functions, that students were asked to hand in."""
        return Asked(self._called_names(), self.judging.submission_rules.file_name)

    @property
    def reference_seconds(self) -> float:
        """The problem's time limit, with the allowance of the reference's language."""
        limits, reference = self.judging.limits, self.jury.reference
        sources = reference.sources if reference else ()
        allowed = (limits.with_allowances(each.language).cpu_seconds for each in sources)
        return max(allowed, default=limits.cpu_seconds)

    def with_tests(self, root: TestGroup | None) -> "Problem":
        return replace(self, tests=replace(self.tests, root=root))

    def read(
        self, name: str, data: bytes, seconds: float | None = None, executor: Executor = LAUNCHES
    ) -> Batch:
        """Validate an input and answer it. Raises InvalidInputError and ToolError."""
        text = self.inputs.valid_text(name, data, executor)
        self.jury.demand_within_limit(text)
        return self._answered_text(text, seconds, executor)

    def answered(
        self, made: Batch | Generated, seconds: float | None = None, executor: Executor = LAUNCHES
    ) -> Batch:
        """Validate a generated input and answer it. Raises ToolError."""
        if not isinstance(made, Generated):
            return made
        text = self.inputs.validated(made, executor)
        if not made.is_within_limit:
            self.jury.demand_within_limit(text)
        return self._answered_text(text, seconds, executor)

    def _answered_text(self, text: bytes, seconds: float | None, executor: Executor) -> Batch:
        """The input with the reference's answer.

        Raises ToolError if that answer is "impossible" or the like, and the spec assumes that one
        exists.
        """
        assert self.jury.reference
        batch = self.jury.reference.answered(text, seconds, executor)
        if any(map(promises_an_answer, self.inputs.assumptions)):
            case = whole(batch)
            if says_there_is_none(case.answer):
                raise ToolError("The reference finds no answer, though one must exist.", case.input)
        return batch

    def _called_names(self) -> frozenset[str]:
        """The names of the functions that the drivers or the tests call.

        Empty for whole programs.
        """
        if not (drivers := self.judging.build_options.drivers):
            return frozenset()
        calls = self.tests.cases() if drivers.evaluates_calls else ()
        words = (words_in(case.input[:_BYTES_WITH_CALLS]) for case in calls)
        return frozenset(drivers.used_names.union(*words))
