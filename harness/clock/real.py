"""The fallback: the server keeps its own time, and the harness waits."""

import time
from collections.abc import Sequence
from datetime import UTC, datetime

from harness.clock.protocols import Wire
from harness.clock.wires import drain, heard, wait_for_bytes

# The server's timers cannot be seen, so "any wake" is a short wait.
GLANCE_NANOSECONDS = 2_000_000


class RealClock:
    stepped = False

    def __init__(self) -> None:
        self._start = time.monotonic_ns()

    @property
    def now(self) -> int:
        return time.monotonic_ns() - self._start

    def date(self) -> datetime:
        return datetime.now(UTC)

    def settle(self, wires: Sequence[Wire]) -> None:
        drain(wires)

    def advance(self, until: int, wires: Sequence[Wire], *, stop_at_any_wake: bool = False) -> None:
        if stop_at_any_wake:
            until = min(until, self.now + GLANCE_NANOSECONDS)
        before = heard(wires)
        drain(wires)
        while heard(wires) == before and (left := until - self.now) > 0:
            wait_for_bytes(wires, left / 1e9)
            drain(wires)

    def close(self) -> None:
        """There is nothing to release."""
