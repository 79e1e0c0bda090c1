"""The jury: all that says what is right, which is the stored answers, the reference and every
accepted solution. A generated test is written or used only if they agree on it.
"""

from collections.abc import Collection, Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from harness.errors import JudgeError, UnusableError
from harness.execution.compile.compiler import CompileError
from harness.execution.servers.executor import Servers
from harness.execution.workers.pool import ahead, available_cores
from harness.inputs.references import ProgramReference
from harness.judging.crashes import crash_of
from harness.judging.judge import Judge
from harness.judging.test_cases import TestCase
from harness.judging.tools import Tool
from harness.judging.verdicts import TestResult, Verdict
from harness.problems.explanations import counted
from harness.problems.problem import Problem
from harness.workflows.shrink import shrink_failure
from harness.workflows.stored_tests import failure_of_the_reference

_SHOWN_OUTPUT_BYTES, _SHRINK_SECONDS = 2000, 5
_UNFINISHED = (Verdict.TLE, Verdict.MLE)


@dataclass(frozen=True)
class Disagreement:
    """A valid input on which the members of the jury are not all right."""

    input: bytes
    outputs: dict[str, str]
    """Each member's output, or how it failed, by its name."""
    dissenters: frozenset[str]
    """The names of the accepted solutions that differ from the answer, or that crash."""
    test: str = ""
    """The name of the stored test that this input is, or was shrunk from."""
    is_only_about_limits: bool = False
    """True if the members that finish agree, and the dissenters only pass a limit."""


class DisagreementError(Exception):
    """The jury disagrees on a test, which therefore cannot be written or used."""

    def __init__(self, disagreement: Disagreement) -> None:
        super().__init__("the jury disagrees")
        self.disagreement = disagreement


class Hearing(NamedTuple):
    """A test case, with each accepted solution's result on it, by name."""

    case: TestCase
    results: dict[str, TestResult]
    answerer: str = ""
    """The name of the solution that gave the answer, where the test had none."""

    @property
    def failing(self) -> list[str]:
        return [name for name, result in self.results.items() if result.failed]

    @property
    def disputing(self) -> list[str]:
        """The solutions that fail in another way than by passing a limit of time or memory."""
        return [name for name in self.failing if self.results[name].verdict not in _UNFINISHED]


class Jury:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self.notes: list[str] = []

    @cached_property
    def solutions(self) -> dict[str, Judge]:
        """The judge of each accepted solution, by name. One that cannot be built gets a note."""
        judges = {}
        for each in self._problem.jury.solutions:
            try:
                if each.is_accepted:
                    judges[each.name] = self._problem.judging.judge(each.source)
            except (CompileError, JudgeError) as error:
                reason = str(error).partition("\n")[0]
                self.notes.append(f"{each.name} cannot be built, so it has no say. {reason}")
        return judges

    def hear(self, case: TestCase, excused: Collection[str] = ()) -> Hearing:
        """Run the accepted solutions on a test. If it has no answer, the first to end gives it."""
        results, answerer = {}, ""
        for name, judge in self.solutions.items():
            if name in excused:
                continue
            results[name] = result = judge.decide(case)
            if not (case.has_answer or result.failed or self._problem.judging.is_interactive):
                answer, answerer = result.run.stdout, name
                case = replace(case, answer=answer, has_answer=True, is_only_for_limits=False)
        return Hearing(case, results, answerer)

    def agreed(self, cases: Iterable[TestCase]) -> list[TestCase]:
        """These tests, each with an answer if any member can give one. Raises DisagreementError."""
        cases, agreed, too_slow = list(cases), {}, set[str]()

        def hear(case: TestCase) -> Hearing:
            return self.hear(case, self._reference_names if case.is_answered_by_reference else ())

        by_size = sorted(cases, key=lambda case: len(case.input))
        threads = available_cores() if self.solutions else 1
        for case, hearing in zip(by_size, ahead(hear, by_size, threads), strict=True):
            if hearing.disputing:
                raise DisagreementError(self.shrunk(hearing))
            for name in set(hearing.failing) - too_slow:
                too_slow.add(name)
                self.notes.append(f"{name} gets {hearing.results[name].verdict} on {case.name}.")
            agreed[case] = hearing.case
        return [agreed[case] for case in cases]

    def demand_a_right_reference(self, stored: Iterable[TestCase]) -> None:
        """Raise DisagreementError if the reference differs from the answer to a stored test."""
        if failure := failure_of_the_reference(self._problem, stored, is_strict=True):
            disagreement = self.disagreement(self.hear(failure.case), reference=failure)
            raise DisagreementError(disagreement)

    def shrunk(self, hearing: Hearing) -> Disagreement:
        """The disagreement on the smallest input that can be found, starting from this one."""
        first = self.disagreement(hearing)
        if not hearing.disputing or not (problem := self._to_shrink_with(hearing)):
            return first
        name = hearing.disputing[0]
        judge, failure = self.solutions[name], hearing.results[name]
        with closing(Servers()) as servers:
            outcome = shrink_failure(
                problem, judge, failure, _SHRINK_SECONDS, executor=servers, explains=False
            )
        if outcome.interrupted:
            raise KeyboardInterrupt
        if not outcome.case or outcome.case.input == first.input:
            return first
        is_by_reference = problem.jury.reference is self._problem.jury.reference
        small = self.hear(replace(outcome.case, name="", is_answered_by_reference=is_by_reference))
        return replace(self.disagreement(small), test=first.test) if small.disputing else first

    def _to_shrink_with(self, hearing: Hearing) -> Problem | None:
        """The problem with a reference that gives the disputed answer. None if no program does."""
        problem = self._problem
        if hearing.case.is_answered_by_reference or problem.judging.needs_no_answers:
            return problem
        agreeing = [name for name in hearing.results if name not in hearing.failing]
        if not agreeing or problem.judging.is_interactive or problem.inputs.assumptions:
            return None
        program = self.solutions[agreeing[0]].program
        reference = ProgramReference(Tool("reference", program.source, program.options))
        return replace(
            problem, jury=replace(problem.jury, reference=reference, reference_limit=None)
        )

    def disagreement(self, hearing: Hearing, reference: TestResult | None = None) -> Disagreement:
        """A hearing as a disagreement. `reference` is its result, unless it gave the answer."""
        case, outputs = hearing.case, {}
        is_stored = case.is_given and case.has_answer and not hearing.answerer
        if is_stored:
            outputs[f"the answer to {case.name}"] = _text(case.answer)
        if not self._reference_names and (reference or case.is_answered_by_reference):
            outputs["the reference"] = _text(reference.run.stdout if reference else case.answer)
        for name, judge in self.solutions.items():
            if result := hearing.results.get(name):
                outputs[name] = _output_of(judge, result)
            elif name in self._reference_names:
                outputs[name] = _text(case.answer)
        return Disagreement(
            case.input,
            outputs,
            frozenset(hearing.failing),
            case.name if is_stored else "",
            is_only_about_limits=not (hearing.disputing or reference),
        )

    @cached_property
    def _reference_names(self) -> list[str]:
        """The accepted solutions that are the reference itself."""
        reference = self._problem.jury.reference
        texts = {each.text for each in reference.sources} if reference else set()
        return [
            name for name, judge in self.solutions.items() if judge.program.source.text in texts
        ]


def with_agreed_tests(problem: Problem, *, hears_stored_tests: bool) -> tuple[Problem, list[str]]:
    """The problem with its tests as the jury has agreed them, and notes. Raises DisagreementError.

    Tests with stored answers are taken as they are, unless `hears_stored_tests` is set.
    """
    assert problem.tests.root
    cases, jury = problem.tests.root.distinct_cases(), Jury(problem)
    computed = [c for c in cases if c.is_answered_by_reference or c.is_only_for_limits]
    if problem.inputs.max_units > 1 or not (computed or hears_stored_tests):
        return problem, []
    stored = [case for case in cases if case.is_given and case.has_answer]
    jury.demand_a_right_reference([*problem.tests.given, *stored])
    heard = {case.name: case for case in jury.agreed(cases if hears_stored_tests else computed)}
    tests = problem.tests.root.with_cases(lambda case: heard.get(case.name, case))
    return problem.with_tests(tests), jury.notes


def demand_answers(problem: Problem) -> tuple[Problem, list[str]]:
    """The problem with an answer to every test, as a mark needs, and notes. Raises UnusableError.

    A test with no answer is left out if --reference-limit excludes it.
    """
    assert problem.tests.root
    unanswered = [case for case in problem.tests.root.distinct_cases() if case.is_only_for_limits]
    if not unanswered:
        return problem, []
    within = [case for case in unanswered if problem.jury.is_within_limit(case.input)]
    tests = problem.tests.root.with_cases(lambda case: None if case.is_only_for_limits else case)
    lost_groups = len(tests.groups) < len(problem.tests.root.groups)
    if within or not tests.children or (tests.scoring and lost_groups):
        cause = (
            "the reference cannot give one" if problem.jury.has_answers else "there is no reference"
        )
        named = within or unanswered
        raise UnusableError(
            f"{counted(len(named), 'test')}, such as {named[0].name}, "
            f"would pass any output: there is no answer, and {cause}. Do one of these:\n"
            "  give a faster --reference, or put a fast solution in submissions/accepted/\n"
            "  give --reference-limit, as in 'n <= 1000', to leave out the larger tests\n"
            "  store each answer, as NAME.in and NAME.ans"
        )
    left_out = counted(len(unanswered), "test")
    return problem.with_tests(tests), [f"Left out {left_out} outside --reference-limit."]


def _output_of(judge: Judge, result: TestResult) -> str:
    """A solution's output or, in brackets, the way in which it crashed or passed a limit."""
    if not result.crashed:
        return _text(result.run.stdout)
    verdict, crash = result.verdict.meaning.lower(), crash_of(result, judge.program.source, None)
    return f"({verdict}: {crash})" if crash else f"({verdict})"


def _text(output: bytes) -> str:
    return output[:_SHOWN_OUTPUT_BYTES].decode(errors="backslashreplace")
