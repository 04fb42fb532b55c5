"""One player's connection, and its record."""

from harness.engine.evidence import Record
from harness.errors import CouldNotTell
from harness.wire import Connection, Event


class Client:
    def __init__(self, connection: Connection | None, record: Record, values: dict[str, str]) -> None:
        """`values` fill the placeholders of the login dialogues. Lint's clients have no connection."""
        self.connection = connection
        self.record = record
        self.values = values
        self.name = record.visit.player
        self.in_game = False  # the step that enters the game has run
        self.left = False  # a step ended the connection: a log-off, a drop or a stop of the server
        self.hung_up = False  # the harness closed it, and the server had not
        self.dialogue_text = ""  # what the last dialogue read and did not match
        self.dialogue_piece = 0  # where in the record it stopped reading
        self.held_since: int | None = None  # when a reading with an open end came

    @property
    def open(self) -> bool:
        return self.record.open and not (self.connection and self.connection.closed)

    def take(self, now: int, *, flush: bool) -> tuple[list[Event], int]:
        """What has come, and when. With `flush`, a reading that might have got another digit counts."""
        assert self.connection is not None
        events, at = self.connection.take(), now
        if not events and flush and self.held_since is not None:
            self.connection.flush()
            events, at = self.connection.take(), self.held_since
            self.held_since = None
        elif events or self.held_since is None:
            self.held_since = now if self.connection.holding else None
        return events, at

    def require_no_question(self, poll: str) -> None:
        if question := self.record.own.question:
            raise CouldNotTell(
                f'The game is asking "{question}", and would take the poll "{poll}" for the answer. '
                "Answer it first."
            )
