"""Recorded telnet traffic: one JSON object a line, {"t": seconds, "dir": "in" or "out", "hex": bytes}."""

import json
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from harness.errors import CouldNotTell
from harness.profile import Profile
from harness.textfiles import read_text, write_atomically
from harness.wire.decoder import TelnetDecoder
from harness.wire.events import Event, Marker, Reading

_EXAMPLE = '{"t": 0.5, "dir": "in", "hex": "48503a"}'


@dataclass(frozen=True, slots=True)
class Packet:
    seconds: float
    from_server: bool
    data: bytes


def read_capture(path: Path) -> list[Packet]:
    packets = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        try:
            if line.strip():
                packets.append(_packet(line))
        except ValueError as error:
            raise CouldNotTell(f"{path}:{number}: {error}. A capture's lines look like {_EXAMPLE}.") from None
    return packets


def write_capture(path: Path, packets: Iterable[Packet]) -> None:
    records = (
        {
            "t": round(packet.seconds, 4),
            "dir": "in" if packet.from_server else "out",
            "hex": packet.data.hex(),
        }
        for packet in packets
    )
    write_atomically(path, "".join(json.dumps(record) + "\n" for record in records).encode())


def replay(packets: Iterable[Packet], profile: Profile) -> Iterator[tuple[float, Event]]:
    """What a connection makes of the server's side, each event with the time of its last packet."""
    session = TelnetDecoder(profile)
    quiet = min(profile.turn.reply_seconds, profile.turn.seconds / 4)
    seconds = 0.0
    for packet in packets:
        if session.holding and packet.seconds - seconds >= quiet:
            session.flush()
            yield from ((seconds, event) for event in session.take())
            session.new_turn()
        if packet.from_server:
            seconds = packet.seconds
            session.receive(packet.data)
        events = session.take()
        # A capture does not say where its turns are, so anything that could end one counts.
        if not packet.from_server or any(isinstance(event, Reading | Marker) for event in events):
            session.new_turn()
        yield from ((seconds, event) for event in events)
    session.finish()
    yield from ((seconds, event) for event in session.take())


def _packet(line: str) -> Packet:
    try:
        record = json.loads(line, parse_int=float)
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        raise ValueError("this is not a JSON object")
    seconds, direction = record.get("t"), record.get("dir")
    if not isinstance(seconds, float) or not math.isfinite(seconds):
        raise ValueError('"t" must be a number of seconds')
    if direction not in ("in", "out"):
        raise ValueError('"dir" must be "in" or "out"')
    try:
        return Packet(seconds, direction == "in", bytes.fromhex(record.get("hex", "?")))
    except (TypeError, ValueError):
        raise ValueError('"hex" must be pairs of hexadecimal digits') from None
