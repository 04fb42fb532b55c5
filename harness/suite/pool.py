"""Runs many scenarios: in this process, on worker processes, or on a Dask cluster."""

from collections.abc import Generator, Sequence
from contextlib import closing
from importlib.util import find_spec

from harness.errors import CouldNotTell
from harness.suite.running.crew import run_on_workers
from harness.suite.running.jobs import Job, Performer, StepText, shares_servers
from harness.suite.running.recipe import Recipe
from harness.suite.suite import Suite
from harness.timeline import Timeline

__all__ = ["Job", "StepText", "run_jobs"]


def run_jobs(
    suite: Suite, jobs: Sequence[Job], *, workers: int = 1, cluster: str | None = None
) -> Generator[tuple[Job, Timeline], None, None]:
    """Jobs start in the order given, and each is yielded once, as the same object, when it ends.

    Each call starts its own workers, so hand over many jobs at a time. Closing the generator ends them.
    """
    performer = Performer(suite)
    sharing = shares_servers(suite) and any(job.can_share_a_server for job in jobs)
    if not jobs or (cluster is None and min(workers, len(jobs)) == 1):
        performer.share_servers(jobs if sharing else [])
        for job in jobs:
            yield job, performer.run(job)
        return
    recipe = Recipe.of(suite, jobs)
    if cluster is None:
        results = run_on_workers(recipe, jobs, workers, sharing=sharing, suite=suite)
    else:
        _require_dask()
        from harness.suite.running.cluster import run_on_cluster

        results = run_on_cluster(cluster, recipe, suite.project, jobs, sharing=sharing)
    with closing(results):
        for number, result in results:
            job = jobs[number]
            yield job, performer.lost(job, result) if isinstance(result, str) else result


def _require_dask() -> None:
    if find_spec("distributed") is None:
        raise CouldNotTell('--cluster needs Dask. Install it with: pip install "mud-harness[cluster]"')
