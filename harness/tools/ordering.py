"""Puts runs back in the order of their jobs, so that no result depends on how many ran at a time."""

from collections.abc import Iterator, Sequence

from harness.running.jobs import Execute
from harness.running.scenario_run import Job
from harness.running.suite import Suite
from harness.timeline import Timeline


def run_in_order(execute: Execute, suite: Suite, jobs: Sequence[Job]) -> Iterator[Timeline]:
    """Take them all: the workers' last hooks run after the last timeline."""
    early: dict[int, Timeline] = {}
    given = 0
    for job, timeline in execute(suite, jobs):
        early[id(job)] = timeline
        while given < len(jobs) and id(jobs[given]) in early:
            yield early.pop(id(jobs[given]))
            given += 1
