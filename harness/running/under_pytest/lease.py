"""A lease whose servers do not see which test is running.

pytest keeps that in the environment, and a template serves only the environment that it booted in.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from harness.engine.provider import ServerLease
from harness.engine.server import Server
from harness.engine.setup import Setup
from harness.engine.snapshots.policy import Comparison
from harness.timeline import Timeline

_VARIABLE = "PYTEST_CURRENT_TEST"


class NamelessLease(ServerLease):
    def take(self, setup: Setup) -> Server:
        with _name_hidden():
            return super().take(setup)

    def compare(self, timeline: Timeline) -> Comparison:
        with _name_hidden():
            return super().compare(timeline)


@contextmanager
def _name_hidden() -> Iterator[None]:
    name = os.environ.pop(_VARIABLE, None)
    try:
        yield
    finally:
        if name is not None:
            os.environ[_VARIABLE] = name
