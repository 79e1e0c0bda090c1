"""The search for the valid input on which a solution is slowest."""

from contextlib import closing
from dataclasses import replace

from harness.execution.executors import ALONE
from harness.execution.servers.executor import Servers
from harness.execution.workers.pool import Workers
from harness.judging.judge import Judge
from harness.problems.problem import Problem
from harness.search.closing import run_to_the_end
from harness.search.setup import search_for_the_slowest
from harness.search.slowest import Slowest
from harness.workflows import evidence
from harness.workflows.outcomes import Outcome, WorstCase
from harness.workflows.search_notes import false_alarms
from harness.workflows.shrink import shrink_failure
from harness.workflows.stress import Progress


def slowest(
    problem: Problem, judge: Judge, seed: int, seconds: float, workers: Workers, progress: Progress
) -> Outcome:
    """Search for the slowest valid input. Return a failure, not shrunk, or else the worst case."""
    objective, is_interrupted = Slowest(), False
    with closing(Servers()) as servers:
        search = search_for_the_slowest(problem, judge, objective, seed, seconds, servers)
        try:
            run_to_the_end(
                search,
                problem,
                workers,
                lambda: progress(search.tally.counts.checked, False),
                has_failed=lambda: objective.failure,
            )
        except KeyboardInterrupt:
            is_interrupted = True
    result = objective.failure.result if objective.failure else None
    if objective.slowest and not result:
        result = judge.once(objective.slowest.case, executor=ALONE)
    has_failed = bool(result and result.failed)
    of_inputs = replace(problem, inputs=replace(problem.inputs, max_units=1, unit="input"))
    shown = evidence.of_a_search(of_inputs, search.tally, has_failed or is_interrupted)
    if not result:
        outcome = Outcome(None if is_interrupted else shown.verdict)
    elif has_failed:
        outcome = shrink_failure(problem, judge, result, seconds=0)
    else:
        worst = WorstCase(result.run.cpu_seconds, judge.cpu_limit, problem.inputs.assumptions)
        notes = tuple(false_alarms(search.tally))
        outcome = Outcome(shown.verdict, case=result.case, notes=notes, worst_case=worst)
    is_interrupted |= outcome.interrupted
    return replace(outcome, evidence=shown, seed=seed, interrupted=is_interrupted)
