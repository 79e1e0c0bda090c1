"""One input, one verdict."""

from dataclasses import replace

from harness.execution.run.running import Run
from harness.inputs.parts import Examinable
from harness.judging.judge import Judge
from harness.judging.probes import probed
from harness.judging.verdicts import TestCase, TestResult, Verdict
from harness.workflows.outcomes import Outcome, failed_outcome
from harness.workflows.shrink import shrink_failure


def diff(problem: Examinable, judge: Judge, case: TestCase, shrink_seconds: float = 0) -> Outcome:
    """Run the solution and, given time for it, shrink the input on which it fails."""
    judge = replace(judge, check=probed(judge.check, [case]))
    result = judge.decide(case)
    if not result.failed:
        empty = () if case.answer.strip() else ("The reference printed nothing on this input.",)
        return Outcome(Verdict.AC, case.count, notes=empty)
    return shrink_failure(problem, judge, result, shrink_seconds, result.compared)


def diff_saved(problem: Examinable, case: TestCase, output: bytes) -> Outcome:
    """Compare output that was saved earlier. Nothing is run."""
    complaint = probed(problem.check, [case])(case, output)
    if complaint is None:
        return Outcome(Verdict.AC, case.count)
    failure = TestResult(Verdict.WA, case, Run(0, None, 0, 0, output, b""), complaint)
    return failed_outcome(problem, failure, case.count)
