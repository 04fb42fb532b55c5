"""A job that is a function. It is not in worker.py, which a spawned worker knows as `__main__`."""

from collections.abc import Callable
from dataclasses import dataclass, field

from harness.running.scenario_run import Job
from harness.running.suite import Suite


@dataclass(frozen=True)
class Task(Job):
    """Work that runs its scenario as often as it likes. What it returns is the answer, and is no string."""

    work: Callable[[Suite], object] = field(kw_only=True, compare=False)

    @property
    def can_share_a_server(self) -> bool:
        return False
