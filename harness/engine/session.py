"""One connection: files what arrives under turns and replies, and sends what the turns call for."""

from harness import limits
from harness.engine.reply import EchoFilter, Reply, extend
from harness.engine.setup import Setup
from harness.engine.timings import Timings, nanoseconds
from harness.engine.turns import MarkedTurns, TimedTurns
from harness.timeline import Turn, Visit
from harness.wire import Connection, Event, Gmcp, GoAhead, Marker, Reading, Text

_EXCERPT = 600


class Session:
    def __init__(
        self, connection: Connection, visit: Visit, character: str, setup: Setup, timings: Timings, now: int
    ) -> None:
        self.connection = connection
        self.visit = visit
        self.character = character
        self.reply = Reply(sent_at=now)
        self.aside = Reply()  # the reply to a command of the harness's own
        self.unmatched: str | None = ""  # what a dialogue has not yet consumed; None outside dialogues
        self.gmcp: dict[str, object] = {}
        self.leaving = False  # the connection is expected to close
        self.ended_turns: list[Turn] = []  # not yet looked at by the stage
        keeper = MarkedTurns if setup.profile.turn.marker else TimedTurns
        self.turns = keeper(visit, setup.profile, timings, self._closed)
        self._profile = setup.profile
        self._secrets = setup.secrets
        self._timings = timings
        self._echo = EchoFilter()
        self._last_sent_at = now
        self._queue_full_until = -1  # a turn
        self._now = now
        self._held_since: int | None = None  # when a reading with an open end came
        self._just_ended: int | None = None  # when the last turn closed, if no command has followed

    @property
    def open(self) -> bool:
        return not self.connection.closed

    @property
    def due(self) -> int | None:
        """When `on_time` next has something to do."""
        if not self.open:
            return None
        if self._held_since is not None:
            return self._held_since + self._timings.reply
        times = [time for time in (self.turns.due, self._keep_alive_at()) if time is not None]
        return min(times, default=None)

    def send(self, command: str, now: int, *, aside: bool = False) -> None:
        """An aside, such as a poll, leaves `reply` to go on collecting for the player's own last command."""
        self._hear(self._echo.release(), now, self.turns.current)
        self.connection.send_line(command)
        self._echo = EchoFilter(command)
        self._last_sent_at = now
        self.aside = Reply(command, now)
        if not aside:
            if self.reply.seems_queued(self._timings.reply) and self.turns.entered:
                self._queue_full_until = self.reply.last_turn
            last_turn = max(self.turns.current.number, self._queue_full_until + 1)
            self.reply = Reply(command, now, last_turn)
            self.turns.current.commands.append(self._secrets.mask(command))

    def note_command(self, now: int, *, own: bool) -> None:
        """Somebody has sent a command, which may bring this player output."""
        self.turns.on_command(now, own=own)
        self._just_ended = None

    def take_in(self, now: int) -> None:
        self._now = now
        if events := self.connection.take():
            self._held_since = None
            self._file(events, now)
        elif self._held_since is not None and now >= self._held_since + self._timings.reply:
            # A reading that might have got another digit counts once the server has fallen quiet.
            self.connection.flush()
            self._file(self.connection.take(), self._held_since)
            self._held_since = None
            return
        if self._held_since is None and self.connection.holding:
            self._held_since = now

    def _file(self, events: list[Event], at: int) -> None:
        prompts = [index for index, event in enumerate(events) if isinstance(event, Reading | Marker)]
        last_prompt = max(prompts, default=-1)
        for index, event in enumerate(events):
            if isinstance(event, Text):
                turn = self._turn_of_trailing_text() if index > last_prompt else self.turns.current
                extend(turn, "raw", event.raw)
                self.reply.raw.append(event.raw)
                self._hear(self._echo.feed(event.plain), at, turn)
            elif isinstance(event, Gmcp):
                self.gmcp[event.package] = _merged(self.gmcp.get(event.package), event.data)
            else:
                self._on_prompt(event, at)

    def _turn_of_trailing_text(self) -> Turn:
        """What follows a round's prompt at once, such as "(resting)", is still that round's."""
        if self._just_ended is not None and self._now - self._just_ended <= self._timings.jitter:
            return self.visit.turns[-2]
        return self.turns.current

    def on_time(self, now: int) -> str | None:
        """Returns a command that is due: a poll or a keep-alive."""
        if self._held_since is not None:
            return None
        self.turns.on_time(now)
        if self.turns.wants_poll:
            self.turns.wants_poll = False
            return self._profile.vitals.poll
        keep_alive, due = self._profile.turn.keep_alive, self._keep_alive_at()
        return keep_alive.send if keep_alive and due is not None and now >= due else None

    def excerpt(self, text: str | None = None) -> str:
        """A paragraph that shows the end of `text`, or of what came since the last command."""
        shown = self._secrets.mask(self.reply.text if text is None else text)[-_EXCERPT * 4 :]
        lines = [" ".join(line.split()) for line in shown.splitlines()]
        printable = "\n".join(f"  {''.join(filter(str.isprintable, line))}" for line in lines if line)
        if not printable:
            return "\n\nThe server sent no text."
        if len(printable) > _EXCERPT:
            printable = "  ..." + printable[-_EXCERPT:]
        return f"\n\nThe server sent:\n{printable}"

    def close(self, *, reset: bool = False) -> None:
        self.leaving = True
        self.connection.close(reset=reset)

    def _keep_alive_at(self) -> int | None:
        keep_alive = self._profile.turn.keep_alive
        if keep_alive is None or not self.turns.entered or self.leaving:
            return None
        return self._last_sent_at + nanoseconds(keep_alive.seconds)

    def _hear(self, text: str, now: int, turn: Turn) -> None:
        if not text:
            return
        extend(turn, "text", text)
        self.reply.add(text, now)
        self.aside.add(text, now)
        if self.unmatched is not None:
            self.unmatched = (self.unmatched + text)[-limits.LINE_LENGTH :]

    def _on_prompt(self, event: Reading | Marker | GoAhead, now: int) -> None:
        self.reply.prompted = self.aside.prompted = True
        self.reply.begin(now)
        if isinstance(event, Reading):
            self.reply.read = self.aside.read = True
            self.turns.on_reading(event.values, now)
        elif isinstance(event, Marker):
            self.turns.on_marker(now)

    def _closed(self, turn: Turn) -> None:
        self.connection.new_turn()
        self._just_ended = self._now
        self.ended_turns.append(turn)


def _merged(old: object, new: object) -> object:
    """Servers often send only the keys that changed."""
    return old | new if isinstance(old, dict) and isinstance(new, dict) else new
