"""Runs jobs on Dask, in batches. Dask places them, and repeats those of a worker that it loses."""

import logging
import math
import sys
import time
import uuid
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import closing, contextmanager
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import distributed

from harness.errors import CouldNotTell
from harness.running.archive import ProjectArchive, pack, unpacked
from harness.running.scenario_run import Job
from harness.running.suite import SuiteSpec
from harness.running.worker_pool import Answer, Answers, WorkerPool
from harness.timeline import Timeline

_CONNECT_SECONDS = 5
_SECONDS_WITHOUT_WORKERS = 60
_BATCHES_PER_THREAD = 4  # More even out the load, and each costs the start of a process.
_LARGEST_BATCH = 100

dask: Any = distributed  # Few of its functions are annotated.


def run_on_cluster(
    address: str, spec: SuiteSpec, project: Path, jobs: Sequence[Job], *, sharing: bool
) -> Answers:
    archive = pack(spec, project)
    with _connected(address) as client:
        threads = _first_workers(client, address)
        _require_same_harness(client)
        # Every batch boots its own shared server.
        wanted = threads if sharing else max(threads * _BATCHES_PER_THREAD, len(jobs) / _LARGEST_BATCH)
        count = min(math.ceil(wanted), len(jobs))
        numbered = list(enumerate(jobs))
        name = uuid.uuid4().hex
        with warnings.catch_warnings(action="ignore"):  # about the size
            # A task's result, unlike scattered data, is made again if the worker that held it is lost.
            sent = client.submit(_hold, archive, key=f"project-{name}")
        batches = {}
        for index in range(count):
            batch = _Batch(numbered[index::count], sharing)
            batches[client.submit(batch.run, sent, key=f"scenarios-{name}-{index}", priority=-index)] = batch
        while batches:
            for future in _next_done(client, address, list(batches)):
                yield from _results(future, batches.pop(future))
                future.release()


def threads_at(address: str) -> int:
    with _connected(address) as client:
        return _first_workers(client, address)


class _Batch:
    def __init__(self, jobs: list[tuple[int, Job]], sharing: bool) -> None:
        self.numbers = [number for number, _ in jobs]
        self._jobs = [job for _, job in jobs]
        self._sharing = sharing

    def run(self, archive: ProjectArchive) -> list[Answer]:
        """On a Dask worker. behave's registry and signals need a process of their own."""
        results: list[Answer] = []
        with unpacked(archive) as root:
            spec = replace(archive.spec, folder=root / archive.spec.folder.relative_to(archive.root))
            coming = WorkerPool(spec, sharing=self._sharing).run(self._jobs, 1, _require_wanted)
            with closing(coming):
                for index, result in coming:
                    if isinstance(result, Timeline):
                        result.message = result.message.replace(str(root), str(archive.root))
                    results.append((self.numbers[index], result))
        return results


def _hold(archive: ProjectArchive) -> ProjectArchive:
    return archive


def _require_wanted() -> None:
    """Dask does not interrupt a task whose client has gone."""
    worker = dask.get_worker()
    if worker.state.tasks[worker.get_current_task()].state == "cancelled":
        raise CouldNotTell("The run was interrupted.")


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)  # It logs tracebacks of what is reported here.
    try:
        dask.comm.get_address_host_port(address)  # A client that fails on this cannot be closed.
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError, ImportError) as error:
        raise CouldNotTell(
            f"Cannot reach a Dask scheduler at {address}: {error}. "
            "Give the address that `dask scheduler` prints, such as tcp://HOST:8786."
        ) from None
    try:
        yield client
    except (OSError, CancelledError, dask.client.ClosedClientError):
        raise CouldNotTell(f"The connection to the Dask scheduler at {address} was lost.") from None
    finally:
        client.close()


def _first_workers(client: Any, address: str) -> int:
    if not client.nthreads():
        print(f"Waiting for a worker to join {address}.", file=sys.stderr, flush=True)
    return _await_workers(client, address)


def _await_workers(client: Any, address: str) -> int:
    """Returns how many scenarios they can run at a time."""
    limit = time.monotonic() + _SECONDS_WITHOUT_WORKERS
    while True:
        if client.status != "running":
            raise ConnectionError
        if threads := sum(client.nthreads().values()):
            return int(threads)
        if time.monotonic() > limit:
            raise CouldNotTell(
                f"The Dask scheduler at {address} has had no worker for {_SECONDS_WITHOUT_WORKERS} seconds. "
                f"Start one with: dask worker {address}"
            )
        time.sleep(0.2)


def _require_same_harness(client: Any) -> None:
    ours = version("mud-harness")
    for worker, theirs in client.run(version, "mud-harness", on_error="return").items():
        if theirs != ours and not isinstance(theirs, OSError):  # One that has just gone does no harm.
            found = f"mud-harness {theirs}" if isinstance(theirs, str) else "no mud-harness"
            raise CouldNotTell(f"The Dask worker {worker} has {found}. Install version {ours} there.")


def _next_done(client: Any, address: str, futures: list[Any]) -> list[Any]:
    while True:
        for _ in range(40):
            if done := [future for future in futures if future.done()]:
                return done
            time.sleep(0.05)
        _await_workers(client, address)


def _results(future: Any, batch: _Batch) -> list[Answer]:
    try:
        return list(future.result())
    except dask.KilledWorker:
        why = "Dask gave up on the batch with this scenario: several of its workers died while they ran it."
        return [(number, why) for number in batch.numbers]
    except (CouldNotTell, CancelledError):
        raise
    except Exception as error:
        raise CouldNotTell(f"The cluster could not run the scenarios: {error!r}") from None
