"""Hears a player's connection without the engine, which would believe the profile and type by itself."""

from collections.abc import Callable
from dataclasses import dataclass

from harness.engine.evidence import nanoseconds
from harness.engine.world import World
from harness.errors import Failed
from harness.values import Value
from harness.wire import Marker, Reading, Text


@dataclass(frozen=True)
class Heard:
    """What came at one instant."""

    at: int
    text: str
    vitals: dict[str, Value]
    marker: bool


class Listener:
    """For the player who entered last."""

    def __init__(self, world: World) -> None:
        connection = world.clients[-1].connection
        assert connection is not None
        self.profile, self.timings, self.clock = world.setup.profile, world.timings, world.server.clock
        self.first = Heard(world.now, "", world.timeline.visits[-1].turns[0].vitals, marker=False)
        self.heard = [self.first]
        self._connection = connection
        self._last_lines = world.server.last_lines
        self._sent_at = world.now
        # The rest of the login's output may still come.
        self.listen(self.timings.reply + nanoseconds(self.profile.vitals.delay_seconds))

    @property
    def vitals(self) -> dict[str, Value]:
        return next(heard.vitals for heard in reversed(self.heard) if heard.vitals)

    def send(self, command: str) -> None:
        self._connection.send_line(command)
        self._sent_at = self.clock.now

    def ask(self, command: str, patience: int) -> Heard | None:
        """The first reading that follows a command."""
        self.send(command)
        heard = self.listen(patience, lambda heard: any(each.vitals for each in heard))
        return heard[-1] if heard and heard[-1].vitals else None

    def listen(self, span: int, enough: Callable[[list[Heard]], object] = lambda _: False) -> list[Heard]:
        heard: list[Heard] = []
        limit, keep_alive = self.clock.now + span, self.profile.turn.keep_alive
        while self.clock.now < limit and not enough(heard):
            due = self._sent_at + nanoseconds(keep_alive.seconds) if keep_alive else limit
            if keep_alive and self.clock.now >= due:
                self.ask(keep_alive.send, min(self.timings.reply, nanoseconds(keep_alive.seconds) // 2))
            else:
                self.clock.advance(min(due, limit), [self._connection])
                heard += self._take()
        return heard

    def _take(self) -> list[Heard]:
        if self._connection.closed:
            raise Failed(f"The server closed the connection.{self._last_lines()}")
        self._connection.flush()
        self._connection.new_turn()
        if not (events := self._connection.take()):
            return []
        text = "".join(event.plain for event in events if isinstance(event, Text))
        readings = [event.values for event in events if isinstance(event, Reading)] or [{}]
        self.heard.append(Heard(self.clock.now, text, readings[-1], Marker() in events))
        return self.heard[-1:]
