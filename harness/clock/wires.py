"""Reading and waiting on several wires at once."""

import selectors
import time
from collections.abc import Sequence

from harness.clock.protocols import Wire


def drain(wires: Sequence[Wire]) -> None:
    for wire in wires:
        if not wire.closed:
            wire.drain()


def heard(wires: Sequence[Wire]) -> int:
    """A number that grows whenever a wire gets bytes or is closed."""
    return sum(wire.bytes_received + wire.closed for wire in wires)


def wait_for_bytes(wires: Sequence[Wire], seconds: float) -> None:
    descriptors = [wire.fileno() for wire in wires if not wire.closed]
    if not descriptors:
        time.sleep(seconds)
        return
    with selectors.DefaultSelector() as selector:
        for descriptor in descriptors:
            selector.register(descriptor, selectors.EVENT_READ)
        selector.select(seconds)
