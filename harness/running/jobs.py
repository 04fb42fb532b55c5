"""Runs many scenarios: in this process, on worker processes, or on a Dask cluster."""

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from importlib.util import find_spec
from types import ModuleType
from typing import Any, TypeVar

from harness.errors import CouldNotTell
from harness.gherkin.hooks import Fault
from harness.running.scenario_run import Job
from harness.running.suite import Suite
from harness.running.task import Task
from harness.running.worker_pool import WorkerPool
from harness.timeline import Timeline

Execute = Callable[[Suite, Sequence[Job]], Iterable[tuple[Job, Timeline]]]
Result = TypeVar("Result")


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
    with closing(_elsewhere(suite, jobs, workers, cluster)) as results:
        for number, result in results:
            yield jobs[number], suite.lost(jobs[number], result) if isinstance(result, str) else result


def run_tasks(
    suite: Suite,
    location: str,
    tasks: Sequence[Callable[[Suite], Result]],
    *,
    workers: int = 1,
    cluster: str | None = None,
) -> list[Result]:
    """Each is pickled, and called with a suite that has that scenario. The results keep their order."""
    if not tasks or (cluster is None and min(workers, len(tasks)) == 1):
        return [task(suite) for task in tasks]
    found: dict[int, Any] = {}
    with closing(_elsewhere(suite, [Task(location, work=t) for t in tasks], workers, cluster)) as results:
        for number, result in results:
            if isinstance(result, str):
                raise CouldNotTell(result)
            found[number] = result
    return [found[number] for number in range(len(tasks))]


def width(workers: int, cluster: str | None) -> int:
    """How many jobs run at a time."""
    return workers if cluster is None else int(_cluster().threads_at(cluster))


def _elsewhere(
    suite: Suite, jobs: Sequence[Job], workers: int, cluster: str | None
) -> Generator[tuple[int, Timeline | str], None, None]:
    suite.leave_feature()  # Or each forked worker would end it again.
    spec = suite.spec_for(jobs)
    sharing = suite.shares_servers() and any(job.can_share_a_server for job in jobs)
    if cluster is None:
        results = WorkerPool(spec, sharing=sharing, loaded=suite).run(jobs, workers)
    else:
        results = _cluster().run_on_cluster(cluster, spec, suite.project, jobs, sharing=sharing)
    with closing(results):
        for number, result in results:
            if isinstance(result, Fault):
                suite.faults.append(result)
            else:
                yield number, result


def _cluster() -> ModuleType:
    if find_spec("distributed") is None:
        raise CouldNotTell('--cluster needs Dask. Install it with: pip install "mud-harness[cluster]"')
    from harness.running import cluster

    return cluster
