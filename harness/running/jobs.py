"""Runs many scenarios: in this process, on worker processes, or on a Dask cluster."""

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from importlib.util import find_spec

from harness.errors import CouldNotTell
from harness.gherkin.hooks import Fault
from harness.running.scenario_run import Job
from harness.running.suite import Suite
from harness.running.worker_pool import WorkerPool
from harness.timeline import Timeline

Execute = Callable[[Suite, Sequence[Job]], Iterable[tuple[Job, Timeline]]]


def run_jobs(
    suite: Suite, jobs: Sequence[Job], *, workers: int = 1, cluster: str | None = None
) -> Generator[tuple[Job, Timeline], None, None]:
    """Jobs start in the order given, and each is yielded once, as the same object, when it ends.

    Each call starts its own workers, so hand over many jobs at a time. Closing the generator ends them.
    """
    if not jobs or (cluster is None and min(workers, len(jobs)) == 1):
        suite.expect_jobs(jobs)
        yield from ((job, suite.run(job)) for job in jobs)
        return
    suite.leave_feature()  # Or each forked worker would end it again.
    spec = suite.spec_for(jobs)
    sharing = suite.shares_servers() and any(job.can_share_a_server for job in jobs)
    if cluster is None:
        results = WorkerPool(spec, sharing=sharing, loaded=suite).run(jobs, workers)
    elif find_spec("distributed") is None:
        raise CouldNotTell('--cluster needs Dask. Install it with: pip install "mud-harness[cluster]"')
    else:
        from harness.running.cluster import run_on_cluster

        results = run_on_cluster(cluster, spec, suite.project, jobs, sharing=sharing)
    with closing(results):
        for number, result in results:
            if isinstance(result, Fault):
                suite.faults.append(result)
            else:
                yield jobs[number], suite.lost(jobs[number], result) if isinstance(result, str) else result
