"""Confirming, with a program built by itself, that it passes the tests and is wrong."""

from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, takewhile

from harness.errors import JudgeError
from harness.execution.compile.compiler import CompileError
from harness.execution.executors import ALONE, Executor
from harness.execution.servers.executor import Servers
from harness.judging.judge import Judge
from harness.judging.test_cases import TestCase
from harness.judging.tools import ToolError
from harness.judging.verdicts import TestResult, Verdict
from harness.workflows.hardening.candidates import Candidate
from harness.workflows.hardening.results import Gap, Proof
from harness.workflows.hardening.screening import passed_subtasks
from harness.workflows.hardening.searching import Suspicion
from harness.workflows.hardening.targets import Workload
from harness.workflows.outcomes import Outcome, failed_outcome
from harness.workflows.shrink import shrink_failure


@dataclass(frozen=True)
class Confirmed:
    passed: frozenset[str]
    """The subtasks whose tests the candidate passes when it is built by itself."""
    proof: Proof | None = None


@dataclass(frozen=True)
class Prove:
    """A worker's task: build a candidate by itself, and confirm that it fails a counterexample."""

    candidate: Candidate
    subtasks: frozenset[str]
    """The subtasks whose tests the candidate passed in the first, quick runs."""
    suspicions: tuple[Suspicion, ...]
    other_gaps: tuple[Gap, ...]
    is_known_to_pass: bool

    @property
    def own_gaps(self) -> list[Gap]:
        return list({gap.input: gap for gap, _ in self.suspicions}.values())

    def run(self, workload: Workload) -> Confirmed:
        with closing(Servers()) as servers, suppress(CompileError, JudgeError):
            judge, passed = self.candidate.judge(workload.problem.judging), self.subtasks
            if not self.is_known_to_pass:  # A server is never the more forgiving.
                passed = passed_subtasks(
                    workload, sorted(passed), partial(judge.once, executor=servers), Counter()
                )
            return Confirmed(passed, self._proof(workload, judge, passed, servers))
        return Confirmed(self.subtasks if self.is_known_to_pass else frozenset())

    def _proof(
        self, workload: Workload, judge: Judge, passed: frozenset[str], executor: Executor
    ) -> Proof | None:
        catches: dict[bytes, frozenset[str]] = {}
        failures: list[tuple[TestResult, Gap]] = []
        has_timed_out_in: set[str] = set()  # One more time-out would take long, and add little.
        in_time = takewhile(lambda _: not failures or workload.seconds_left() > 0, self.other_gaps)
        for gap in chain(self.own_gaps, in_time):
            names = (gap.cases.keys() & passed) - has_timed_out_in
            for case in {gap.cases[name] for name in names}:
                if result := _steady_failure(judge, case, executor):
                    lost = {name for name in names if gap.cases[name] == case}
                    catches[gap.input] = catches.get(gap.input, frozenset()) | lost
                    failures.append((result, gap))
                    has_timed_out_in |= lost if result.verdict is Verdict.TLE else set()
        if failures:
            result, gap = min(failures, key=lambda each: len(each[1].input))
            outcome = self._outcome(workload, judge, result, gap.method)
            return Proof(self.candidate, outcome, catches, frozenset().union(*catches.values()))
        for gap, seen in self.suspicions:
            if seen:
                outcome = failed_outcome(workload.problem.inputs, seen, flaky=True)
                return Proof(self.candidate, outcome, {}, passed.intersection(gap.cases))
        return None

    def _outcome(
        self, workload: Workload, judge: Judge, result: TestResult, method: str | None
    ) -> Outcome:
        """The failure as an outcome to report. Only a person's program gets a diagnosis
        and a hint.
        """
        if self.candidate.mutant:
            return failed_outcome(workload.problem.inputs, result, method=method)
        outcome = shrink_failure(workload.problem, judge, result, seconds=0)
        assert outcome.counterexample
        return replace(outcome, counterexample=replace(outcome.counterexample, method=method))


def _steady_failure(judge: Judge, case: TestCase, executor: Executor) -> TestResult | None:
    """The failure on this case if it shows in two runs, the second in a new process. Else None."""
    with suppress(ToolError):  # A checker that breaks down on an output proves nothing.
        if (first := judge.once(case, executor=executor)).failed:
            is_slow = first.verdict is Verdict.TLE
            result = judge.once(case, executor=ALONE) if is_slow else judge.decide(case)
            return result if result.failed else None
    return None
