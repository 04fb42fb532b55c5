"""Dates what a server logs, and keeps it until the scenario takes it."""

from collections.abc import Callable, Sequence

from harness.clock import Clock
from harness.runtime import Runtime
from harness.timeline import LogLine


class LogFeed:
    def __init__(
        self, runtime: Runtime, clock: Clock, turn: int, on_lines: Callable[[Sequence[LogLine]], None]
    ) -> None:
        self._runtime, self._clock, self._turn, self._on_lines = runtime, clock, turn, on_lines
        self._unread: list[LogLine] = []
        self._undated: list[tuple[str, str]] = []
        self._turn_ends = 0

    def take(self) -> list[LogLine]:
        self.collect()
        if self._clock.now >= self._turn_ends:
            self._runtime.new_turn()
            self._turn_ends = self._clock.now + self._turn
        lines, self._unread = self._unread, []
        return lines

    def collect(self) -> None:
        read, self._undated = self._undated + self._runtime.read_log(), []
        if read:
            now = self._clock.now
            lines = [LogLine(now, source, text) for source, text in read]
            self._unread += lines
            self._on_lines(lines)

    def collect_undated(self) -> None:
        """For when the clock may have moved, and not yet said so."""
        self._undated += self._runtime.read_log()

    def bookmark(self) -> Callable[[], None]:
        """The result forgets all that happens from now on."""
        unread = self._unread.copy()

        def rewind() -> None:
            self._unread, self._undated, self._turn_ends = unread.copy(), [], 0

        return rewind
