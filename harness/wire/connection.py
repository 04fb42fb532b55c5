"""One player's socket. Nothing here waits for the server, whose clock may be standing still."""

import os
import selectors
import socket
import struct
import time
from contextlib import suppress
from typing import TYPE_CHECKING

import pexpect
from pexpect.socket_pexpect import SocketSpawn

from harness import limits
from harness.errors import CouldNotTell, Failed
from harness.profile import Profile
from harness.wire.captures import Packet
from harness.wire.decoder import PIECE, TelnetDecoder
from harness.wire.events import Event, Text

if TYPE_CHECKING:
    from harness.wire.tls import Tls

    _Spawn = SocketSpawn[str]
else:
    _Spawn = SocketSpawn

_CONNECT_SECONDS = 10
_QUICK_ACK: int | None = getattr(socket, "TCP_QUICKACK", None)


class Connection(_Spawn):
    """Gives events through `drain` and `take`. pexpect's `expect` works too, on text not yet taken."""

    def __init__(self, host: str, port: int, profile: Profile, *, record: bool = False) -> None:
        self.recorded: list[Packet] = []  # only the server's side, since ours has passwords
        self._recording_since = time.monotonic() if record else None
        self._session = TelnetDecoder(profile)
        self._tls = _start_tls(host, profile) if profile.connection.tls else None
        super().__init__(_connect(host, port), encoding=profile.connection.encoding)
        self.delayafterread = None
        self.bytes_sent = 0
        self.bytes_received = 0
        self._backlog = bytearray()  # what the socket had no room for
        self._expected = 0  # how many of the waiting events `expect` has seen
        self._transmit(b"")

    def send_line(self, text: str) -> None:
        self.sendline(text)

    def sendline(self, s: str | bytes = "") -> int:
        return self.send(os.fsdecode(s) + "\r\n")

    def send(self, s: str | bytes) -> int:
        if self.closed:
            raise Failed("Cannot send a command: the connection to the server is closed.")
        data = self._session.encode(os.fsdecode(s))
        self._transmit(data)
        return len(data)

    def drain(self) -> None:
        """Read all that has arrived, and answer it."""
        try:
            while not self.closed and self._receive():
                pass
            if self._backlog and not self.closed:
                self._transmit(b"")
        except CouldNotTell:
            # The rest of the stream cannot be understood. The socket waits for `close`, because a reset may
            # kill the server with SIGPIPE, and that would be taken for the cause.
            self.closed = True
            raise

    def take(self) -> list[Event]:
        """The events since the last call, in wire order."""
        self._expected = 0
        return self._session.take()

    @property
    def holding(self) -> bool:
        """Whether `flush` would release anything."""
        return self._session.holding

    def flush(self) -> None:
        """Call when the server has finished writing for now, to release a reading that had an open end."""
        self._session.flush()

    def new_turn(self) -> None:
        """Start the count toward the limits on one turn's output again."""
        self._session.new_turn()

    def allow_renewals(self) -> None:
        """Call when any player types, as that may reload the game, which then offers its options again."""
        self._session.allow_renewals()

    def close(self, *, reset: bool = False) -> None:
        if reset:
            with suppress(OSError):
                self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.socket.close()
        self.child_fd = -1
        self.closed = True

    def isalive(self) -> bool:
        return not self.closed

    def read_nonblocking(self, size: int = 1, timeout: float | None = -1) -> str:
        if len(self._session.events) == self._expected:
            if self.closed:
                self.flag_eof = True
                raise pexpect.EOF("The connection is closed.")
            with selectors.DefaultSelector() as selector:
                selector.register(self.socket, selectors.EVENT_READ)
                if not selector.select(self.timeout if timeout == -1 else timeout):
                    raise pexpect.TIMEOUT("The server sent nothing.")
            self.drain()
        fresh = self._session.events[self._expected :]
        self._expected += len(fresh)
        return "".join(event.plain for event in fresh if isinstance(event, Text))

    def _receive(self) -> bool:
        try:
            data = self.socket.recv(PIECE)
        except BlockingIOError:
            return False
        except OSError:  # a reset
            data = b""
        if data:
            self.bytes_received += len(data)
            if _QUICK_ACK:
                # A server that uses Nagle's algorithm holds its next write until this one is acknowledged.
                self.socket.setsockopt(socket.IPPROTO_TCP, _QUICK_ACK, 1)
            plain = self._tls.decrypt(data) if self._tls else data
            if plain and self._recording_since is not None:
                self.recorded.append(Packet(time.monotonic() - self._recording_since, True, plain))
            self._transmit(self._session.receive(plain))
        if not data or (self._tls and self._tls.ended):
            self._end()
        return True

    def _end(self) -> None:
        self.closed = True
        self._session.finish()
        if self._tls and not self._tls.established:
            raise CouldNotTell(
                "The server closed the connection during the TLS handshake. "
                "If this port speaks plain telnet, set connection.tls = false."
            )

    def _transmit(self, data: bytes) -> None:
        self._backlog += self._tls.encrypt(data) if self._tls else data
        try:
            while self._backlog:
                sent = self.socket.send(self._backlog)
                self.bytes_sent += sent
                del self._backlog[:sent]
        except BlockingIOError:
            if len(self._backlog) > limits.OUTPUT_PER_TURN:
                raise CouldNotTell(
                    f"The server is not reading: more than {limits.OUTPUT_PER_TURN / limits.MIB:g} MiB "
                    "of input is waiting for it, which is the limit."
                ) from None
        except OSError:
            self._backlog.clear()  # The server has gone. The next drain reads its last words, and sees that.


def _start_tls(host: str, profile: Profile) -> "Tls":
    from harness.wire.tls import Tls

    return Tls(host, profile)


def _connect(host: str, port: int) -> socket.socket:
    try:
        connected = socket.create_connection((host, port), _CONNECT_SECONDS)
    except ConnectionRefusedError:
        raise
    except (OSError, UnicodeError, OverflowError) as error:
        raise CouldNotTell(f"Cannot connect to {host}, port {port}: {error}.") from None
    connected.setblocking(False)
    connected.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if _QUICK_ACK:
        connected.setsockopt(socket.IPPROTO_TCP, _QUICK_ACK, 1)
    return connected
