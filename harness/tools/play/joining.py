"""A loopback port on which a person's own telnet client joins. It talks to the harness, never to the game."""

import re
import select
import socket
from collections import deque
from contextlib import suppress

from harness.errors import CouldNotTell
from harness.runtime.ports import LOOPBACK
from harness.wire import telnet
from harness.wire.budget import Budget

_REFUSALS = {telnet.WILL: telnet.DONT, telnet.DO: telnet.WONT}
_LINE_END = re.compile(rb"\r[\n\0]?|\n")
_ERASED = re.compile(r"(^|[^\x08\x7f])[\x08\x7f]")
# Any web page can make a browser send a request to a loopback port.
_WEB_REQUEST = re.compile(r"[A-Z]+ \S+ HTTP/\d.*")
_LONGEST_LINE = 8192
_SEND_SECONDS = 5


class ClientPort:
    """It takes one client at a time."""

    def __init__(self, number: int = 0) -> None:
        try:
            self._listener = socket.create_server((LOOPBACK, number))
        except OSError as error:
            raise CouldNotTell(
                f"Cannot listen on port {number}: {error.strerror}. Choose another --port, or leave it out."
            ) from None
        self._listener.setblocking(False)
        self.address = f"{LOOPBACK} {self._listener.getsockname()[1]}"
        self.client: TelnetClient | None = None

    @property
    def sockets(self) -> list[socket.socket]:
        return [self._listener, *([self.client.socket] if self.client and self.client.open else [])]

    def admit(self, encoding: str) -> "TelnetClient | None":
        """One that has just come, if there is room for it."""
        try:
            newcomer = TelnetClient(self._listener.accept()[0], encoding)
        except (BlockingIOError, ConnectionError):
            return None
        if self.client:
            newcomer.close("Another client has joined already.")
            return None
        self.client = newcomer
        return newcomer

    def close(self) -> None:
        if self.client:
            self.client.close("The game is over.")
        self._listener.close()


class TelnetClient:
    def __init__(self, connection: socket.socket, encoding: str) -> None:
        connection.settimeout(_SEND_SECONDS)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket, self._encoding = connection, encoding
        self.open = True
        self.lines: deque[str] = deque()  # typed, and not yet obeyed
        self._budget = Budget()
        self._parser = telnet.Parser(self._budget)
        self._unfinished = b""
        self._after_return = False

    def receive(self) -> None:
        """Never waits."""
        if not (self.open and not self.lines and select.select([self.socket], [], [], 0)[0]):
            return
        try:
            data = self.socket.recv(_LONGEST_LINE)
            self._budget.renew()
            tokens = list(self._parser.feed(data))
        except (OSError, CouldNotTell):
            data, tokens = b"", []
        for token in tokens:
            if isinstance(token, bytes):
                self._take(token)
            elif isinstance(token, telnet.Command) and token.verb in _REFUSALS:
                self._send(bytes([telnet.IAC, _REFUSALS[token.verb], token.option]))
        if any(map(_WEB_REQUEST.fullmatch, self.lines)):
            self.close("This port speaks telnet.")
        elif len(self._unfinished) > _LONGEST_LINE:
            self.close(f"A line may have up to {_LONGEST_LINE:,} bytes.")
        elif not data:
            self.close()

    def _take(self, data: bytes) -> None:
        skip = self._after_return and data[:1] in (b"\n", b"\0")  # The two bytes of a line's end came apart.
        self._after_return = data.endswith(b"\r")
        *lines, self._unfinished = _LINE_END.split(self._unfinished + data[skip:])
        for line in lines:
            text, erased = line.decode(self._encoding, "replace"), 1
            while erased:
                text, erased = _ERASED.subn("", text)
            self.lines.append(text)

    def show(self, raw: str) -> None:
        """The game's own text."""
        self._send(telnet.escape(raw.encode(self._encoding, "replace")))

    def say(self, text: str) -> None:
        self.show(f"\n{text}\n".replace("\n", "\r\n"))

    def _send(self, data: bytes) -> None:
        if self.open and data:
            try:
                self.socket.sendall(data)
            except OSError:  # It has gone, or has stopped reading.
                self.open = False
                self.socket.close()

    def close(self, farewell: str = "") -> None:
        if farewell:
            self.say(farewell)
        self.lines.clear()
        self.open = False
        with suppress(OSError):
            self.socket.shutdown(socket.SHUT_WR)  # Closing on unread input would lose the farewell.
        self.socket.close()
