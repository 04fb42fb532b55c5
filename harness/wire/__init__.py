"""From a socket's bytes to events: text, readings of vitals, turn markers. docs/wire.md has the rules."""

from harness.wire.captures import Packet, read_capture, replay, write_capture
from harness.wire.connection import Connection
from harness.wire.decoder import TelnetDecoder
from harness.wire.events import Event, Gmcp, GoAhead, Marker, Reading, Text, VitalsLost
from harness.wire.screen import Screen

__all__ = [
    "Connection",
    "Event",
    "Gmcp",
    "GoAhead",
    "Marker",
    "Packet",
    "Reading",
    "Screen",
    "TelnetDecoder",
    "Text",
    "VitalsLost",
    "read_capture",
    "replay",
    "write_capture",
]
