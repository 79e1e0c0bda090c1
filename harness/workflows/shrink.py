"""From a failure to a counterexample: small, confirmed and explained."""

import math
from dataclasses import replace

from harness.execution.run import clock
from harness.inputs.parts import Examinable, Recipe
from harness.judging.diagnosis import diagnose
from harness.judging.judge import Judge
from harness.judging.verdicts import TestResult, Verdict
from harness.shrinking.state import SHORT, OutOfTime, ShrinkState
from harness.workflows.outcomes import Outcome, failed_outcome

_REPEATS = 4


def shrink_failure(
    problem: Examinable,
    judge: Judge,
    failure: TestResult,
    seconds: float,
    checked: int,
    recipe: Recipe | None = None,
) -> Outcome:
    """With no seconds to shrink in, the failure is only explained. Ctrl-C keeps the best so far."""
    trial = ShrinkState(judge, failure, recipe)
    try:
        flaky = not _repeats(trial, 1)
        if seconds and not flaky:
            trial.deadline = clock.now() + seconds
            finished = _shrink(problem, judge, trial)
            trial.deadline = math.inf
            if not finished:
                trial.method = _with(trial.method, "shrinking ran out of time")
            flaky = not _repeats(trial, _REPEATS)
        trial.time_factor = SHORT if failure.verdict is Verdict.TLE else 1
        hint = None if flaky else problem.hint(trial)
        diagnosis = diagnose(judge, trial.best)
    except KeyboardInterrupt:
        so_far = _with(trial.method if trial.best is trial.confirmed else None, "interrupted")
        outcome = failed_outcome(problem, trial.confirmed, checked, method=so_far)
        return replace(outcome, interrupted=True)
    method = None if flaky else trial.method
    return failed_outcome(
        problem, trial.best, checked, hint=hint, diagnosis=diagnosis, method=method, flaky=flaky
    )


def _shrink(problem: Examinable, judge: Judge, trial: ShrinkState) -> bool:
    """Whether it came to its end in time."""
    failure = trial.best
    # Enough to fail in, and little enough that a candidate which hangs costs little.
    needed = 0 if failure.verdict is Verdict.TLE else 4 * failure.run.cpu_seconds / judge.cpu_limit
    trial.time_factor = min(1, max(SHORT, needed))
    finished = _search(problem, trial)
    if not trial.settle():
        finished = _search(problem, trial)
        trial.settle()
    trial.time_factor = 1
    return finished


def _search(problem: Examinable, trial: ShrinkState) -> bool:
    try:
        problem.shrink(trial)
    except OutOfTime:
        return False
    return True


def _repeats(trial: ShrinkState, times: int) -> bool:
    """A time limit has been confirmed already, in a run that had the machine to itself."""
    best = trial.best
    return best.verdict is Verdict.TLE or all(
        trial.run(best.case).verdict is best.verdict for _ in range(times)
    )


def _with(method: str | None, remark: str) -> str:
    return f"{method}; {remark}" if method else remark
