"""The workers that a call asks for: on this machine's cores, or on a cluster."""

from functools import partial

from harness.execution.workers.pool import Workers, available_cores, local_pool


def workers(jobs: int | None, most: int | None = None, scheduler: str | None = None) -> Workers:
    """The workers of a Dask cluster, or local ones: `jobs` or one a core, and at most `most`."""
    if scheduler:
        from harness.execution.workers.cluster import cluster_pool

        return partial(cluster_pool, scheduler)
    jobs = jobs or available_cores()
    return partial(local_pool, max(1, min(jobs, most or jobs)))
