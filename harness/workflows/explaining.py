"""Sorting a submission's failures into kinds, and finding a counterexample of each for each reader.

A reader's counterexample is made only from tests that they may see, or from a fresh search. So
no later step has to judge whether it gives a secret test away.
"""

from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field

from harness.errors import JudgeError
from harness.execution.compile.compiler import CompileError
from harness.execution.run import clock
from harness.execution.servers.executor import Servers
from harness.inputs.parts import whole
from harness.judging.crashes import Crash, crash_of
from harness.judging.diagnosis import diagnose
from harness.judging.hints import Symptoms, hint_for_a_secret_test
from harness.judging.judge import Judge
from harness.judging.test_cases import TestCase
from harness.judging.verdicts import TestResult, Verdict
from harness.problems.counterexamples import Counterexample
from harness.problems.problem import Problem
from harness.submissions.failures import FailedTest, Failure, Shown
from harness.workflows.outcomes import failed_outcome
from harness.workflows.shrink import shrink_failure

_MOST_KINDS, _MOST_WRONG_CALLS = 8, 500
_LIMITS = (Verdict.TLE, Verdict.MLE, Verdict.OLE)
"""The verdicts whose message states only the limit."""

_Key = tuple[Verdict, Crash | None]


@dataclass
class _Kind:
    """The failures of one kind that have been seen so far."""

    first: TestResult
    tests: list[FailedTest] = field(default_factory=list)
    smallest: dict[Shown, TestResult] = field(default_factory=dict)
    """The smallest failure among the tests that each choice shows."""

    def add(self, result: TestResult, test: FailedTest) -> None:
        self.tests.append(test)
        for shown in (each for each in Shown if each.covers(test.shown_from)):
            earlier = self.smallest.setdefault(shown, result)
            if len(result.case.input) < len(earlier.case.input):
                self.smallest[shown] = result


class FailureSorter:
    """Collects one program's results on the tests, and then explains each kind of failure."""

    def __init__(self, problem: Problem, judge: Judge) -> None:
        self._problem, self._judge = problem, judge
        self._kinds: dict[_Key, _Kind] = {}
        self._symptoms = {shown: Symptoms() for shown in Shown}
        self._room_for_calls = dict.fromkeys(Shown, _MOST_WRONG_CALLS)

    @property
    def main_failure(self) -> TestResult | None:
        """The smallest failure of the kind that came first."""
        return next((kind.smallest[Shown.ALL] for kind in self._kinds.values()), None)

    @property
    def first_failure(self) -> TestResult | None:
        return next((kind.first for kind in self._kinds.values()), None)

    def add(self, result: TestResult, group: str) -> None:
        if not result.failed:
            return
        case, shown_from = result.case, Shown.needed_for(result.case)
        for shown in (each for each in Shown if each.covers(shown_from)):
            self._symptoms[shown].add(result)
        calls = result.wrong_calls[: self._room_for_calls[shown_from]]
        self._room_for_calls[shown_from] -= len(calls)
        key = self._key(result)
        if key not in self._kinds and len(self._kinds) >= _MOST_KINDS:
            key = next((each for each in self._kinds if each[0] is result.verdict), key)
        kind = self._kinds.setdefault(key, _Kind(result))
        kind.add(result, FailedTest(case.name, group, shown_from, case.hint, calls))

    def explained(self, shrink_seconds: float, fresh: Sequence[TestCase]) -> tuple[Failure, ...]:
        """Each kind of failure, in the order of the tests. Only the first one is shrunk.

        `fresh` are generated test cases, to try if that one shows only on secret tests.
        """
        return tuple(
            self._failure(kind, shrink_seconds, fresh)
            if number == 0
            else self._failure(kind, 0, ())
            for number, kind in enumerate(self._kinds.values())
        )

    def _key(self, result: TestResult) -> _Key:
        return result.verdict, crash_of(result, self._judge.program.source, None)

    def _failure(self, kind: _Kind, seconds: float, fresh: Sequence[TestCase]) -> Failure:
        starts, first = dict(kind.smallest), kind.first
        is_secret = Shown.ALL_BUT_SECRET not in starts
        if is_secret and (found := self._fresh_failure(first, fresh, seconds)):
            starts[Shown.ALL_BUT_SECRET] = found
        examples: dict[Shown, Counterexample] = {}
        for shown, start in starts.items():
            is_new = start is not starts.get(Shown.ALL_BUT_SECRET)
            if shown is Shown.SAMPLES:  # Under --hide-tests, students get no input but a sample.
                examples[shown] = self._example(start, shown, 0)
            elif shown is Shown.ALL_BUT_SECRET or is_new:
                examples[shown] = self._example(start, shown, seconds)
        if examples.get(Shown.SAMPLES) == examples.get(Shown.ALL_BUT_SECRET):
            examples.pop(Shown.ALL_BUT_SECRET, None)
        diagnosis = None
        with suppress(CompileError, JudgeError):
            diagnosis = diagnose(self._judge, first)
        return Failure(
            first.verdict,
            tuple(kind.tests),
            crash_of(first, self._judge.program.source, diagnosis),
            first.message if first.verdict in _LIMITS else None,
            hint_for_a_secret_test(self._judge, first),
            examples,
        )

    def _fresh_failure(
        self, like: TestResult, cases: Sequence[TestCase], seconds: float
    ) -> TestResult | None:
        """The first failure of the same kind on these cases. A time-out ends the search."""
        deadline = clock.now() + seconds
        if like.verdict in _LIMITS:  # Small inputs hardly ever reach a limit.
            return None
        with suppress(JudgeError):
            for result in map(self._judge.once, cases):
                if self._key(result) == self._key(like) and self._has_its_answer(result.case):
                    return result
                if result.verdict is Verdict.TLE or clock.now() > deadline:
                    break
        return None

    def _has_its_answer(self, case: TestCase) -> bool:
        """True if an ordinary launch of the reference gives the answer that a server gave."""
        assert self._problem.jury.reference
        return whole(self._problem.jury.reference.answered(case.input)).answer == case.answer

    def _example(self, start: TestResult, shown: Shown, seconds: float) -> Counterexample:
        problem, symptoms = self._problem, self._symptoms[shown]
        outcome = failed_outcome(problem.inputs, start, test=start.case.name)
        # A server may start processes, so a student's program never gets one.
        servers = Servers(only=[tool.source for tool in problem.tools])
        # The grade stands without a fuller explanation.
        with closing(servers), suppress(CompileError, JudgeError):
            outcome = shrink_failure(
                problem, self._judge, start, seconds, executor=servers, symptoms=symptoms
            )
        if outcome.interrupted:
            raise KeyboardInterrupt
        assert outcome.counterexample
        return outcome.counterexample.clipped()
