"""A telnet client with no I/O: bytes go in, and events and replies come out."""

from harness.errors import CouldNotTell
from harness.profile import Profile
from harness.wire import telnet
from harness.wire.budget import Budget
from harness.wire.characters import Characters
from harness.wire.events import Event, GoAhead
from harness.wire.negotiation import GMCP, MSDP, Negotiator
from harness.wire.reader import TextReader
from harness.wire.reported import ReportedVitals, parse_gmcp

PIECE = 64 * 1024  # the most that is handled at once


class TelnetDecoder:
    def __init__(self, profile: Profile) -> None:
        self.events: list[Event] = []  # not yet taken
        self._encoding = profile.connection.encoding
        self._characters = Characters(self._encoding)
        self._budget = Budget()
        self._parser = telnet.Parser(self._budget)
        self._negotiator = Negotiator(profile)
        self._reader = TextReader(profile, self.events, self._budget)
        self._vitals_option = GMCP if profile.vitals.gmcp else MSDP if profile.vitals.msdp else None
        self._reported = ReportedVitals(profile.vitals.gmcp or profile.vitals.msdp, self.events)

    def receive(self, data: bytes) -> bytes:
        """Returns what must be sent in reply."""
        replies = bytearray()
        for start in range(0, len(data), PIECE):
            for token in self._parser.feed(data[start : start + PIECE]):
                if isinstance(token, bytes):
                    self._reported.release()
                    self._reader.feed(self._characters.decode(token))
                elif isinstance(token, telnet.Command):
                    replies += self._command(token)
                else:
                    replies += self._subnegotiation(token)
        return bytes(replies)

    def encode(self, text: str) -> bytes:
        """Returns the bytes for what the player types."""
        self._negotiator.allow_renewals()
        try:
            return telnet.escape(text.encode(self._encoding, "surrogateescape"))
        except UnicodeEncodeError as error:
            raise CouldNotTell(
                f"Cannot send {text[error.start]!r}: {self._encoding} has no such character. "
                "If the server takes another encoding, set connection.encoding in the profile."
            ) from None

    def take(self) -> list[Event]:
        events = self.events.copy()
        self.events.clear()
        return events

    @property
    def holding(self) -> bool:
        return self._reported.holding or self._reader.holding

    def flush(self) -> None:
        """The server has finished writing for now: release any reading that more bytes could have changed."""
        self._reported.release()
        self._reader.flush()

    def finish(self) -> None:
        """The stream has ended."""
        self._reported.release()
        self._reader.feed(self._characters.finish())
        self._reader.finish()

    def new_turn(self) -> None:
        self._budget.renew()
        self.allow_renewals()

    def allow_renewals(self) -> None:
        self._negotiator.allow_renewals()

    def _command(self, command: telnet.Command) -> bytes:
        if command.verb >= telnet.WILL:
            if command.verb == telnet.WONT:
                self._lose(command.option, "the server turned {} off")
            elif command.verb == telnet.WILL and self._negotiator.has_answered(command.verb, command.option):
                self._lose(command.option, "the server started {} anew, as after a copyover")
            return self._negotiator.answer(command.verb, command.option)
        if command.verb in (telnet.GA, telnet.EOR):
            self._reported.release()
            self._reader.go_ahead()
            self.events.append(GoAhead())
        return b""

    def _subnegotiation(self, token: telnet.Subnegotiation) -> bytes:
        if token.payload is None:
            self._lose(token.option, "the server's {} message was cut off")
            return b""
        if token.option == GMCP:
            message = parse_gmcp(token.payload)
            self.events.append(message)
            if self._vitals_option == GMCP:
                self._reported.take(message.package, message.data)
        elif token.option == MSDP == self._vitals_option:
            self._budget.spend_signal(token.payload.count(b"\2"))
            self._reported.take_msdp(token.payload.decode(self._encoding, "replace"))
        return self._negotiator.answer_subnegotiation(token.option, token.payload)

    def _lose(self, option: int, reason: str) -> None:
        if option == self._vitals_option:
            self._reported.lose(reason.format("GMCP" if option == GMCP else "MSDP"))
