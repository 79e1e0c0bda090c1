"""The one record that describes a problem. A workflow asks it for the parts that it needs."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, product
from typing import NamedTuple

from harness.errors import JudgeError, UnusableError
from harness.execution.compile.compiler import CompileError
from harness.execution.compile.definitions import words_in
from harness.execution.compile.entry_point import Asked
from harness.execution.compile.languages import Language
from harness.execution.compile.programs import BuildOptions
from harness.execution.compile.sources import Source
from harness.execution.executors import LAUNCHES, Executor
from harness.execution.run.limits import Limits
from harness.files import MIB
from harness.inputs import parts
from harness.inputs.generator import GeneratorCall, ProgramGenerator
from harness.inputs.mixture import Mixture
from harness.inputs.parts import Batch, Generated, InvalidInputError, whole
from harness.inputs.reference_budget import ReferenceBudget
from harness.inputs.references import NoReference
from harness.inputs.requests import Request, Strategy
from harness.inputs.validators import (
    AnyText,
)
from harness.judging.comparison import Comparison
from harness.judging.interactive import InteractiveRunner
from harness.judging.judge import Judge
from harness.judging.runners import BatchRunner, Runner
from harness.judging.self_checks.output_rules import OutputRule
from harness.judging.test_cases import TestCase, TestGroup
from harness.judging.test_runs import passes
from harness.judging.tools import OutsideLimitError, Tool, ToolError
from harness.problems.explanations import Explainer
from harness.problems.solutions import KnownSolution, Skipped
from harness.problems.submission_rules import SubmissionRules
from harness.problems.subtasks import Subtask
from harness.shrinking.state import Shrinker

_FIRST_ROUNDS, _FEW_INPUTS = 2, 50
_AN_ANSWER_EXISTS = re.compile(
    r"(?i)\bexists?\b|\bis (?:always )?possible|\bthere is (?:always )?an?\b"
)
_NO_ANSWER = re.compile(rb"(?im)^\s*(?:-1|impossible|no solution)\s*$")


@dataclass(frozen=True)
class PackageStatement:
    """What an exported package says about the problem."""

    title: str
    latex: str
    origin: str | None = None
    answer_validator: Source | None = None
    is_pass_fail: bool = False
    """True if the contest's problem gives no points, whatever weights a class is graded by."""


_BYTES_WITH_CALLS = 10_000


class Margins(NamedTuple):
    """The factors by which a right solution should be below the time limit, and a slow
    one above.
    """

    below: float = 2
    above: float = 1.5


@dataclass(frozen=True)
class Problem:
    limits: Limits = Limits(cpu_seconds=2, memory_bytes=256 * MIB)
    runner: Runner = BatchRunner()
    comparison: Comparison = Comparison()
    """The format's own way to compare outputs, which settings such as a tolerance adjust."""
    tests: TestGroup | None = None
    output_rules: tuple[OutputRule, ...] = ()
    """What the statement says that every output must be like."""
    saved: tuple[TestCase, ...] = ()
    """The counterexamples that were saved for the solution under test."""
    given: tuple[TestCase, ...] = ()
    """The samples and other answered tests that lie apart from `tests`, or in the statement."""
    reference: parts.Reference | None = None
    reference_limit: parts.InputSpace | None = None
    """The inputs that the reference is given, if that is not all the valid ones."""
    space: parts.InputSpace | None = None
    """The valid inputs, if a spec describes them."""
    validator: parts.Validator | None = None
    generator: parts.Generator | None = None
    bounded_generator: parts.Generator | None = None
    """The spec's generator, which knows the bounds even where a program makes the inputs."""
    assumptions: tuple[str, ...] = ()
    """Sentences that a valid input must meet, and that the validator does not check."""
    unrun_validators: tuple[Skipped, ...] = ()
    """A package's input validators that cannot be run here."""
    subtasks: tuple[Subtask, ...] = ()
    generator_calls: tuple[GeneratorCall, ...] = ()
    """The calls of its own generators with which a package made its tests."""
    shrinkers: tuple[Shrinker, ...] = ()
    guesser: Shrinker | None = None
    """A shrinker whose inputs nothing validates, so that its result is only a guess."""
    parts_of: Callable[[bytes], Iterable[bytes]] | None = None
    """A function that cuts small valid inputs from one that is too large for the reference."""
    solutions: tuple[KnownSolution, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    margins: Margins = Margins()
    submission_rules: SubmissionRules = SubmissionRules()
    explainer: Explainer = Explainer()
    statement: PackageStatement | None = None
    unit: str = "input"
    """The word by which inputs are counted in messages: "input" or "maze"."""
    max_units: int = 1
    """The most mazes that one input may hold; 1 for any other problem. A failure on more is void.
    """
    build_options: BuildOptions = BuildOptions()
    language: Language | None = None
    """The language of solutions, if it overrides their extensions."""
    tools: tuple[Tool, ...] = ()
    """The problem's own programs, such as its generator and its checker."""
    description: str = ""
    """One line that says which problem this is."""
    notes: tuple[str, ...] = ()
    """Notes for the user on what the loader ignored or decided."""

    @property
    def uses_files(self) -> bool:
        return isinstance(self.runner, BatchRunner) and self.runner.uses_files

    @property
    def is_interactive(self) -> bool:
        """True for an interactive or multi-pass problem, where no program gives an answer alone."""
        return not isinstance(self.runner, BatchRunner)

    @cached_property
    def asked(self) -> Asked:
        """What students were asked to hand in."""
        return Asked(self._called_names(), self.submission_rules.file_name)

    def _called_names(self) -> frozenset[str]:
        """The names by which the drivers or the tests may call a submission. Empty for programs."""
        if not (drivers := self.build_options.drivers):
            return frozenset()
        calls = self.tests.cases() if self.tests and drivers.evaluates_calls else ()
        words = (words_in(case.input[:_BYTES_WITH_CALLS]) for case in calls)
        return frozenset(drivers.used_names.union(*words))

    @property
    def needs_no_answers(self) -> bool:
        """True if an interactor decides the verdict alone, with no checker after it."""
        return isinstance(self.runner, InteractiveRunner) and not self.runner.checker

    @property
    def has_answers(self) -> bool:
        """True if the problem has a reference that answers inputs."""
        return bool(self.reference) and not isinstance(self.reference, NoReference)

    @property
    def has_subtasks_in_spec(self) -> bool:
        """True if a test's input, and not its folder, decides which subtasks it belongs to."""
        return any(each.points is not None for each in self.subtasks)

    @property
    def generates_by_subtask(self) -> bool:
        """True if each subtask's tests come from the spec, and not from the user's own
        generator.
        """
        has_programs = isinstance(self.generator, ProgramGenerator | Mixture)
        return self.has_subtasks_in_spec and not has_programs

    @property
    def reference_seconds(self) -> float:
        """The problem's time limit, with the allowance of the reference's language."""
        sources = self.reference.sources if self.reference else ()
        allowed = (self.limits.with_allowances(each.language).cpu_seconds for each in sources)
        return max(allowed, default=self.limits.cpu_seconds)

    @property
    def seconds_for_a_test(self) -> float:
        """The time that the reference gets to answer a generated test."""
        return max(5, 2 * self.limits.cpu_seconds)

    def judge(self, source: Source, options: BuildOptions | None = None) -> Judge:
        """Build a solution and return its judge. Raises CompileError."""
        options = self.submission_rules.limited(options or self.build_options)
        if self.uses_files:  # Its freopen is then no leftover.
            options = replace(options, keeps_streams=False)
        return Judge.of(
            self.submission_rules.admitted(source, options), options, self.runner, self.limits
        )

    def model_solution(self, options: BuildOptions) -> Source | None:
        """An accepted solution to serve as the reference, in C or C++ if possible, or None.

        With points, one that solves only some groups may count as accepted, so it must pass every
        test.
        """
        scored = list(self.tests.cases()) if self.tests and self.tests.scoring else []
        accepted = (each.source for each in self.solutions if each.is_accepted)
        for source in sorted(accepted, key=lambda each: each.language.dialect != "c"):
            with suppress(CompileError, JudgeError):
                if passes(self.judge(source, options), scored):
                    return replace(self.submission_rules, prefers_pypy=False).admitted(
                        source, options
                    )
        return None

    def valid_text(self, name: str, data: bytes, executor: Executor = LAUNCHES) -> bytes:
        """Validate an input, and return it with its spacing normalised. Raises
        InvalidInputError.
        """
        [(text, _)] = (self.validator or AnyText()).read(io.BytesIO(data), name, executor=executor)
        return text

    def read(
        self, name: str, data: bytes, seconds: float | None = None, executor: Executor = LAUNCHES
    ) -> Batch:
        assert self.reference
        text = self.valid_text(name, data, executor)
        self._demand_within_limit(text)
        return self._with_an_answer(self.reference.answered(text, seconds, executor))

    def answered(
        self, made: Batch | Generated, seconds: float | None = None, executor: Executor = LAUNCHES
    ) -> Batch:
        if not isinstance(made, Generated):
            return made
        assert self.reference
        text = self.validated(made, executor)
        if not made.is_within_limit:
            self._demand_within_limit(text)
        return self._with_an_answer(self.reference.answered(text, seconds, executor))

    def _with_an_answer(self, batch: Batch) -> Batch:
        """The batch itself. Raises ToolError if it has no answer, where one is assumed to exist."""
        if any(map(_AN_ANSWER_EXISTS.search, self.assumptions)):
            case = whole(batch)
            if _NO_ANSWER.search(case.answer):
                raise ToolError("The reference finds no answer, though one must exist.", case.input)
        return batch

    def is_within_limit(self, text: bytes) -> bool:
        """True if --reference-limit lets the reference be given this input."""
        return not self.reference_limit or self.reference_limit.admits(text)

    def _demand_within_limit(self, text: bytes) -> None:
        if not self.is_within_limit(text):
            raise OutsideLimitError("the input is outside --reference-limit", text)

    def validated(self, made: Generated, executor: Executor = LAUNCHES) -> bytes:
        """A generated input with its spacing normalised. Raises ToolError if it is invalid."""
        try:
            return (
                made.text if made.is_valid else self.valid_text("its output", made.text, executor)
            )
        except InvalidInputError as error:
            what = f"With the seed {made.recipe.seed}, {self.generator} printed an invalid input."
            raise ToolError(f"{what}\n{error}", made.text) from error

    def demand_no_assumptions(self) -> None:
        """Raise UnusableError if generated inputs may be invalid, and so cannot become tests."""
        if self.unrun_validators:
            name, reason = self.unrun_validators[0]
            raise UnusableError(
                f"No tests can be generated, since {name} cannot check them. {reason} "
                "Give --validator, with a program that checks the same."
            )
        if self.assumptions:
            sentences = "".join(f"\n  {each}" for each in self.assumptions)
            raise UnusableError(
                f"No tests can be generated, since nothing checks that an input meets:{sentences}\n"
                "Give --tests. Or, in input.spec, put a rule in the place of each assume line, or "
                "delete the line and check it in a --validator. `candycorn init` writes that file."
            )

    def generated_cases(self, seed: int, step: int = 1) -> Iterator[TestCase]:
        """The first inputs of a search that the reference answers in time, or one in `step`."""
        assert self.generator
        budget, generator = ReferenceBudget(self.answered), self.generator
        strategies = [s for s in (Strategy.SMALL, Strategy.VARIED) if s in generator.strategies]
        for number, strategy in product(range(_FIRST_ROUNDS), strategies):
            inputs = filter(None, generator.generate(Request(strategy, seed, number)))
            for made in islice(inputs, 0, None, step):
                # Under an assumption the input may be invalid, and the reference may crash.
                with suppress(ToolError if self.assumptions else OutsideLimitError):
                    if batch := budget.answered(made):
                        yield whole(batch)

    def reference_prints(self, seed: int) -> bool:
        """True if the reference is seen to print something on a generated input."""
        cases = islice(self.generated_cases(seed), _FEW_INPUTS) if self.generator else ()
        return any(case.answer.strip() for case in cases)

    def generated_tests(self, seed: int) -> TestGroup:
        """The generator's suite or, in a group for each subtask, the suites of the subtasks."""
        self.demand_no_assumptions()
        if not self.generates_by_subtask:
            return self._suite(seed)
        groups = []
        for subtask in self.subtasks:
            cases = replace(self, generator=subtask.generator)._suite(seed).cases()
            named = (replace(c, name=f"{subtask.name}/{c.name.replace('/', '-')}") for c in cases)
            groups.append(TestGroup(subtask.name, tuple(named)))
        return TestGroup("", tuple(groups))

    def _suite(self, seed: int) -> TestGroup:
        assert self.generator
        budget = ReferenceBudget(self.answered, self.seconds_for_a_test, adapts=False)

        def answered(made: Generated) -> TestCase | None:
            text = self.validated(made)
            if not (made.is_within_limit or self.is_within_limit(text)):
                return None
            batch = budget.answered(replace(made, text=text, is_valid=True, is_within_limit=True))
            return whole(batch) if batch else TestCase.for_limits(text)

        tests = self.generator.suite(seed, answered)
        if not tests.children:
            raise UnusableError(f"{self.generator} made no input within --reference-limit")
        return tests

    def with_tools(self, *tools: Tool) -> "Problem":
        """The problem with these tools, in place of any that had their roles."""
        roles = {tool.role for tool in tools}
        return replace(self, tools=(*(t for t in self.tools if t.role not in roles), *tools))

    def with_notes(self, *notes: str) -> "Problem":
        return replace(self, notes=(*self.notes, *notes))
