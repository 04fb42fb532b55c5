"""Repeating timers on the monotonic clock."""

from __future__ import annotations

from time import monotonic_ns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class Timer:
    def __init__(self, period_ns: int, action: Callable[[], None]) -> None:
        self.period_ns = period_ns
        self.action = action
        self.deadline = monotonic_ns() + period_ns


class Timers:
    def __init__(self) -> None:
        self._running: list[Timer] = []

    def every(self, period_ns: int, action: Callable[[], None]) -> Timer:
        timer = Timer(period_ns, action)
        self._running.append(timer)
        return timer

    def cancel(self, timer: Timer) -> None:
        self._running.remove(timer)

    def seconds_to_wait(self) -> float | None:
        if not self._running:
            return None
        nanoseconds = self._next().deadline - monotonic_ns()
        if nanoseconds <= 0:
            return 0
        # select() rounds up to microseconds. Aiming just short keeps float error from adding one.
        return max(nanoseconds - 1, 1) / 1e9

    def run_due(self) -> None:
        now = monotonic_ns()
        while self._running and (timer := self._next()).deadline <= now:
            timer.deadline += timer.period_ns  # From the deadline, not from now, so rounds do not drift.
            timer.action()

    def _next(self) -> Timer:
        return min(self._running, key=lambda timer: timer.deadline)
