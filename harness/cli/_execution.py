"""The flags that say where scenarios run, and the progress bar."""

import argparse
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from harness.running.jobs import Execute, run_jobs
from harness.running.scenario_run import Job
from harness.running.suite import Suite
from harness.timeline import Timeline

Item = TypeVar("Item")


def add_execution(parser: argparse.ArgumentParser, *, cluster: bool = True) -> None:
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "-j",
        "--jobs",
        type=_job_count,
        default=1,
        metavar="N",
        help="run N scenarios at a time, or with `auto` one for each core (default 1)",
    )
    if cluster:
        where.add_argument(
            "--cluster", metavar="ADDRESS", help="run on the Dask cluster that has this scheduler"
        )
    else:
        parser.set_defaults(cluster=None)


def executor(args: argparse.Namespace) -> Execute:
    """Runs jobs where the flags say, with a progress bar."""

    def execute(suite: Suite, jobs: Sequence[Job]) -> Iterator[tuple[Job, Timeline]]:
        ended = run_jobs(suite, jobs, workers=args.jobs, cluster=args.cluster)
        return progress(ended, len(jobs)) if jobs else ended

    return execute


def _job_count(text: str) -> int:
    if text == "auto":
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f'must be a whole number from 1 up, or auto, not "{text}"')
    return int(text)


def progress(items: Iterable[Item], total: int) -> Iterator[Item]:
    """Shows a bar on a terminal while the items are taken. Print with `say` meanwhile."""
    if not sys.stderr.isatty():
        return iter(items)
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # Its thread would keep workers from being forked.
    return iter(tqdm(items, total=total, unit=" scenarios", leave=False, miniters=1, dynamic_ncols=True))


def say(text: str) -> None:
    """Prints above the progress bar, if there is one."""
    if sys.stderr.isatty():
        from tqdm import tqdm

        tqdm.write(text)
    else:
        print(text)
    sys.stdout.flush()
