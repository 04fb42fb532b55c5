"""One client's socket, as lines in and text out. There is no telnet negotiation."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from socket import socket

LINE_ENDS = b"\r\n\0"
BACKSPACE = 8
ESCAPE = 27  # Dropped, so that nobody can draw on another player's screen by speaking.
LONGEST_LINE = 1024
LARGEST_BACKLOG = 4 * 1024 * 1024


class Connection:
    def __init__(self, client: socket, address: str) -> None:
        self.socket = client
        self.address = address
        self.closing = False
        self.unsent = bytearray()
        self._typed = bytearray()

    @property
    def half_typed(self) -> str:
        return self._typed.decode(errors="replace")

    def read_lines(self) -> list[str]:
        try:
            received = self.socket.recv(4096)
        except BlockingIOError:
            return []
        except OSError:
            received = b""
        if not received:
            self.closing = True
        lines = []
        for byte in received:
            if byte in LINE_ENDS:
                if line := " ".join(self.half_typed.split()):
                    lines.append(line)
                self._typed.clear()
            elif byte == BACKSPACE:
                del self._typed[-1:]
            elif byte != ESCAPE and len(self._typed) < LONGEST_LINE:
                self._typed.append(byte)
        return lines

    def write(self, text: str) -> None:
        self.unsent += text.encode(errors="replace")

    def flush(self) -> None:
        if not self.unsent:
            return
        try:
            del self.unsent[: self.socket.send(self.unsent)]
        except BlockingIOError:
            if len(self.unsent) > LARGEST_BACKLOG:
                self.closing = True
        except OSError:
            self.closing = True
