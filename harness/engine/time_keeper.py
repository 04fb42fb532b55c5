"""Asks the server's clock to move. While players only wait, game time may run ahead of the server."""

from collections.abc import Callable
from functools import partial

from harness.clock import SteppedClock
from harness.engine.server import Server
from harness.wire import Connection

Request = Callable[[list[Connection]], None]


class TimeKeeper:
    def __init__(self, server: Server, ask: Callable[[Request], None]) -> None:
        """`ask` makes a request of the clock, with the open connections."""
        self.may_run_ahead = False
        self._server, self._ask = server, ask
        self._is_undisturbed = False  # nothing has reached the server since the clock last found it idle

    def move(self, until: int | None) -> None:
        """With None, the server only finishes what it is doing."""
        clock = self._server.clock
        if until is None:
            self._ask(clock.settle)
        elif not (self._is_undisturbed and isinstance(clock, SteppedClock) and clock.run_ahead(until)):
            self._ask(partial(clock.advance, max(until, clock.now)))
            self._is_undisturbed = self.may_run_ahead

    def catch_up(self) -> bool:
        """Before anything reaches the server. Returns whether it was behind."""
        clock, self._is_undisturbed = self._server.clock, False
        if not (self._server.up and isinstance(clock, SteppedClock) and clock.is_ahead):
            return False
        self._ask(clock.catch_up)
        return True
