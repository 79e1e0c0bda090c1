"""What the commands that run programs share: their workers, and their exit status."""

from collections.abc import Iterable
from functools import partial

from harness import cli
from harness.execution.workers.pool import Workers, available_cores, local_pool
from harness.judging.verdicts import Verdict


def workers(jobs: int | None, most: int | None = None, scheduler: str | None = None) -> Workers:
    if scheduler:
        from harness.execution.workers.cluster import cluster_pool

        return partial(cluster_pool, scheduler)
    jobs = jobs or available_cores()
    return partial(local_pool, min(jobs, most or jobs))


def exit_status(verdicts: Iterable[Verdict | None]) -> int:
    seen = set(verdicts)
    if Verdict.JE in seen:
        return cli.JUDGE_ERROR
    if seen - {Verdict.AC, Verdict.INC}:
        return cli.WRONG
    return cli.INCONCLUSIVE if Verdict.INC in seen else cli.RIGHT
