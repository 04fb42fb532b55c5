"""Telnet's framing (RFC 854) and MCCP2 compression, with no I/O."""

import re
import zlib
from collections.abc import Generator, Iterator
from dataclasses import dataclass

from harness import limits
from harness.errors import CouldNotTell
from harness.wire.budget import Budget, too_long

EOR, SE, GA, SB, WILL, WONT, DO, DONT, IAC = 239, 240, 249, 250, 251, 252, 253, 254, 255
MCCP2 = 86

_DOUBLED_IACS = re.compile(rb"(?:\xff\xff[^\xff]*)*")
_INFLATE_STEP = 64 * 1024


@dataclass(frozen=True, slots=True)
class Command:
    verb: int
    option: int = 0  # of WILL, WONT, DO and DONT


@dataclass(frozen=True, slots=True)
class Subnegotiation:
    option: int
    payload: bytes | None  # None if another command cut it off


Token = bytes | Command | Subnegotiation


def escape(data: bytes) -> bytes:
    return data.replace(b"\xff", b"\xff\xff")


def subnegotiation(option: int, payload: bytes) -> bytes:
    return bytes([IAC, SB, option]) + escape(payload) + bytes([IAC, SE])


class Parser:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._unfinished = b""  # the start of a command
        self._inside: bytearray | None = None  # an open subnegotiation: its option, then its payload
        self._inflater: zlib._Decompress | None = None

    def feed(self, data: bytes) -> Iterator[Token]:
        self._budget.spend_received(len(data))
        while data:
            data = yield from self._inflate(self._inflater, data) if self._inflater else self._parse(data)

    def _inflate(self, inflater: "zlib._Decompress", data: bytes) -> Generator[Token, None, bytes]:
        """Returns the bytes that follow the end of the compressed stream."""
        while True:
            try:
                inflated = inflater.decompress(data, _INFLATE_STEP)
            except zlib.error as error:
                raise CouldNotTell(f"The server's compressed output (MCCP2) is corrupt: {error}.") from None
            self._budget.spend_inflated(len(inflated))
            yield from self._parse(inflated)
            if inflater.eof:
                self._inflater = None
                return inflater.unused_data
            data = inflater.unconsumed_tail
            if not data and len(inflated) < _INFLATE_STEP:
                return b""

    def _parse(self, data: bytes) -> Generator[Token, None, bytes]:
        """Returns the bytes that follow the start of a compressed stream."""
        data, self._unfinished = self._unfinished + data, b""
        position = 0
        while True:
            end = _next_command(data, position)
            if content := data[position:end].replace(b"\xff\xff", b"\xff"):
                if self._inside is None:
                    yield content
                else:
                    self._collect(self._inside, content)
            position = end + (3 if end + 1 < len(data) and data[end + 1] >= WILL else 2)
            if position > len(data):
                self._unfinished = data[end:]
                return b""
            self._budget.spend_signal()
            verb = data[end + 1]
            # Any command ends a subnegotiation, so that a lost SE cannot swallow all later text.
            inside, self._inside = self._inside, bytearray() if verb == SB else None
            if verb == SE and inside:
                if inside[0] == MCCP2 and not self._inflater:
                    self._inflater = zlib.decompressobj()
                    return data[position:]
                yield Subnegotiation(inside[0], bytes(inside[1:]))
            elif inside:
                yield Subnegotiation(inside[0], None)
            if verb not in (SB, SE):
                yield Command(*data[end + 1 : position])

    @staticmethod
    def _collect(inside: bytearray, content: bytes) -> None:
        inside += content
        if len(inside) - 1 > limits.SUBNEGOTIATION_LENGTH:
            raise too_long(f"in one telnet subnegotiation (option {inside[0]})", limits.SUBNEGOTIATION_LENGTH)


def _next_command(data: bytes, position: int) -> int:
    first = data.find(IAC, position)
    match = _DOUBLED_IACS.match(data, first) if first >= 0 else None
    return match.end() if match else len(data)
