"""The objective of `stress --slowest`, and its tester: the input that costs a solution most."""

import math
from dataclasses import dataclass

from harness.execution.executors import LAUNCHES, Executor
from harness.execution.run import clock
from harness.inputs.parts import Batch, Generated
from harness.inputs.requests import Strategy
from harness.judging.judge import Judge
from harness.judging.test_cases import TestCase
from harness.judging.verdicts import TestResult, Verdict
from harness.problems.problem import Problem
from harness.search import signals
from harness.search.rounds import Failure, Report, Round, Targets
from harness.search.schedule import Share
from harness.search.signals import Feature
from harness.search.testers import recurrence
from harness.search.worker import Tester

_MOST_PARENT_BYTES, _MOST_REMEMBERED = 200_000, 2**14


class Slowest:
    """The objective that climbs on inputs that are quick to time, and grows the costliest to the
    bounds.
    """

    def __init__(self) -> None:
        self.shares = {
            Strategy.COSTLY: Share(3),
            Strategy.MUTATED: Share(3),
            Strategy.VARIED: Share(0.5),
            Strategy.GROWN: Share(2, time=0.32),
            Strategy.LARGEST: Share(1, time=0.16),
        }
        self.slowest: TestResult | None = None
        self.failure: Failure | None = None
        """A time-out, or any other failure that takes no answer to tell."""

    def targets(self) -> Targets:
        return {} if self.failure else {0: frozenset()}

    def add(self, round: Round, report: Report) -> None:
        self.failure = self.failure or report.failures.get(0)
        self.slowest = _slower(self.slowest, report.slowest)

    def needs(self, round: Round) -> bool:
        return not self.failure


@dataclass
class CostTester(Tester):
    """The tester that times a solution on valid inputs. No reference runs."""

    problem: Problem
    judge: Judge
    executor: Executor

    def __post_init__(self) -> None:
        self._features: dict[int, tuple[Feature, ...]] = {}

    def test(self, made: Generated | Batch, round: Round, report: Report) -> tuple[Feature, ...]:
        text = self._text_of(made)
        if hash(text) not in self._features:
            if len(self._features) >= _MOST_REMEMBERED:
                self._features.clear()
            self._features[hash(text)] = self._timed(text, report)
            if isinstance(made, Generated):
                report.add_sizes(self.problem.inputs.space, made, text, is_compared=False)
        return self._features[hash(text)]

    def _text_of(self, made: Generated | Batch) -> bytes:
        """The input's bytes, with no more mazes than the problem allows in one input."""
        problem = self.problem
        if isinstance(made, Generated) and problem.inputs.max_units == 1:
            return problem.inputs.validated(made, self.executor)
        return problem.answered(made).take(0, problem.inputs.max_units, math.inf).input

    @clock.no_deadline()  # A failure that is seen must be confirmed.
    def _timed(self, text: bytes, report: Report) -> tuple[Feature, ...]:
        judge, is_parent = self.judge, len(text) <= _MOST_PARENT_BYTES
        case = TestCase(text, b"", has_answer=False)
        result = judge.once(case, executor=self.executor if is_parent else LAUNCHES)
        if result.failed and not result.run.is_screened:
            result = judge.confirmed(result)
        elif result.verdict is Verdict.TLE:
            result = judge.decide(case)
        elif result.failed and not (result := recurrence(judge, case, report)).failed:
            self.executor = LAUNCHES  # Servers and launches differ on this program.
        report.counts.checked += 1
        report.inputs.append(hash(text))
        if result.failed:
            report.failures[0] = Failure(result)
        report.slowest = _slower(report.slowest, result)
        return tuple(signals.cost_features(result.run.cpu_seconds)) if is_parent else ()


def _slower(one: TestResult | None, other: TestResult | None) -> TestResult | None:
    return max(filter(None, [one, other]), key=lambda each: each.run.cpu_seconds, default=None)
