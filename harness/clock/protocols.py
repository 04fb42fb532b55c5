"""What a clock offers, and what it needs of a player's connection."""

from collections.abc import Sequence
from datetime import datetime
from typing import Protocol


class Wire(Protocol):
    """A player's connection. The counts are of raw bytes on the socket."""

    @property
    def bytes_sent(self) -> int: ...

    @property
    def bytes_received(self) -> int: ...

    @property
    def closed(self) -> bool: ...

    def fileno(self) -> int: ...

    def drain(self) -> None:
        """Read all that has arrived, without blocking. It may send replies."""


class Clock(Protocol):
    stepped: bool

    @property
    def now(self) -> int:
        """Nanoseconds of game time since the scenario began."""

    def date(self) -> datetime:
        """The server's date now, in UTC."""

    def settle(self, wires: Sequence[Wire]) -> None:
        """Let the server handle what was sent, and drain what it wrote, without moving time."""

    def advance(self, until: int, wires: Sequence[Wire], *, stop_at_any_wake: bool = False) -> None:
        """Move time toward `until`, inclusive, stopping at the first instant at which a wire hears anything.

        With `stop_at_any_wake`, stop also after the first instant at which any of the server's timers fired.
        """

    def close(self) -> None: ...
