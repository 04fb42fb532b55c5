"""The harness's end of the conversation that native/sidecar/main.c describes."""

import socket
import time
from collections.abc import Callable
from typing import NamedTuple

from harness.errors import CouldNotTell

PATIENCE_SECONDS = 0.05
# The sidecar answers every 50 ms whatever the server does, so a much longer silence is its own.
LONGEST_SILENCE_SECONDS = 20.0


class Refusal(CouldNotTell):
    """The stepped clock cannot follow this server."""


class ServerEnd(NamedTuple):
    """The server's end of one connection to the game port."""

    identity: int
    received: int
    written: int
    unread: int
    congested: int


class Idle(NamedTuple):
    now: int
    fired: bool
    next_due: int
    orderly_exits: int  # how many of the server's processes have ended well
    ends: list[ServerEnd]


class Busy(NamedTuple):
    now: int
    fired: bool
    kind: str
    port: int
    detail: str
    process: str


class Ending(NamedTuple):
    """The death of one of the server's processes, which a wrapper may have outlived."""

    status: int | None  # negative for a signal
    name: str  # empty if it is not known

    @classmethod
    def of(cls, report: Busy) -> "Ending":
        return cls(None if report.detail == "unknown" else int(report.detail), report.process)


def parse_report(line: str) -> Idle | Busy:
    word, now, fired, rest = line.split(" ", 3)
    if word == "idle":
        next_due, orderly_exits, *each_end = rest.split()
        ends = [ServerEnd(*map(int, end.split(","))) for end in each_end]
        return Idle(int(now), fired == "1", int(next_due), int(orderly_exits), ends)
    kind, port, detail, process = rest.split(" ", 3)
    return Busy(int(now), fired == "1", kind, int(port), detail, process)


class Sidecar:
    def __init__(self, host: str, port: int, on_wait: Callable[[], None]) -> None:
        self._on_wait = on_wait
        self._unanswered = False
        self._buffer = b""
        self._socket = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
        try:
            self._socket.settimeout(1)
            self._socket.connect((host, port))
            self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._socket.settimeout(PATIENCE_SECONDS)
        except OSError:
            self.close()
            raise

    def ask(self, request: str) -> str:
        """Raises OSError if the sidecar is gone."""
        if self._unanswered:
            self._read_line()  # of a request that an exception cut short
        self._socket.sendall(f"{request}\n".encode())
        self._unanswered = True
        return self._read_line()

    def _read_line(self) -> str:
        deadline = time.monotonic() + LONGEST_SILENCE_SECONDS
        while not self._buffer.endswith(b"\n"):
            try:
                data = self._socket.recv(65536)
            except TimeoutError:
                self._on_wait()
                if time.monotonic() > deadline:
                    raise TimeoutError("it stopped answering") from None
                continue
            if not data:
                raise ConnectionError("it closed the connection")
            self._buffer += data
        line, self._buffer, self._unanswered = self._buffer[:-1], b"", False
        return line.decode(errors="replace")

    def close(self) -> None:
        self._socket.close()


def greet(host: str, port: int, name: str, *, seconds: float, on_wait: Callable[[], None]) -> Sidecar:
    """Connects, retrying while the sidecar starts. A port proxy accepts and then closes until it has."""
    started = time.monotonic()
    while True:
        try:
            return _greet_once(host, port, name, on_wait)
        except OSError as error:
            waited = time.monotonic() - started
            on_wait()
            if waited > seconds:
                raise CouldNotTell(
                    f"The clock's sidecar did not answer at {host}:{port} within {seconds:g} s ({error}). "
                    "See the server's output for its last words, or use clock=real."
                ) from None
            time.sleep(min(0.0002 + waited / 8, 0.02))


def _greet_once(host: str, port: int, name: str, on_wait: Callable[[], None]) -> Sidecar:
    sidecar = Sidecar(host, port, on_wait)
    try:
        word, _, missing = sidecar.ask(f"hello {name}").partition(" ")
        if word == "refused":
            raise Refusal(
                f"The stepped clock needs a kernel with {missing}, which this one lacks. Use clock=real."
            )
        if word != "ready":
            raise ConnectionError("another program has its port")
    except BaseException:
        sidecar.close()
        raise
    return sidecar
