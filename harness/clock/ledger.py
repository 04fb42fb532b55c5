"""Decides from byte counts whether anything is still on its way between the players and the server."""

from collections.abc import Sequence

from harness.clock.protocols import Wire
from harness.clock.sidecar import ServerEnd
from harness.clock.wires import drain

# With this much unread, the rest of the input may be held back until the server reads, which can take time.
FULL_RECEIVE_BUFFER = 32 * 1024


class Ledger:
    """A port proxy hides which end belongs to which wire, so they are paired by their counts.

    No end can have received more than its wire sent, or written less than its wire received.
    So if every wire finds an end with equal counts, nothing is in flight on any of them.
    """

    def __init__(self) -> None:
        self._wires: list[Wire] = []
        self._pairs: dict[int, Wire] = {}  # by the end's identity, as of the last balance

    def open_wires(self, wires: Sequence[Wire]) -> list[Wire]:
        """The given wires and any seen earlier, since the server's output to those must be read too."""
        self._wires = [wire for wire in dict.fromkeys([*self._wires, *wires]) if not wire.closed]
        return self._wires

    def lacks_ends(self, ends: Sequence[ServerEnd]) -> bool:
        ours = sum(end.identity in self._pairs for end in ends)
        return ours < sum(not wire.closed for wire in self._wires)

    def balances(self, ends: Sequence[ServerEnd]) -> bool:
        """Reads what the wires have yet to, unless the counts show that there is nothing."""
        if self._pairs_still_agree(ends):
            return True
        drain(self._wires)
        return self._pairs_still_agree(ends) or self._pair_anew(ends)

    def _pairs_still_agree(self, ends: Sequence[ServerEnd]) -> bool:
        for end in ends:
            wire = self._pairs.get(end.identity)
            if wire is None or wire.closed or not _agree(wire, end):
                return False
        return len(ends) == len(self._pairs) == len(self._wires)

    def _pair_anew(self, ends: Sequence[ServerEnd]) -> bool:
        unpaired = sorted(ends, key=lambda end: end.identity not in self._pairs)
        pairs = {}
        for wire in self._wires:
            if wire.closed:
                continue
            end = next((end for end in unpaired if _agree(wire, end)), None)
            if end is None:
                return False
            unpaired.remove(end)
            pairs[end.identity] = wire
        # An end of ours with no wire has yet to see its wire close. Any other end is a stranger's.
        some_closed = any(wire.closed for wire in self._pairs.values())
        if some_closed and any(end.identity in self._pairs for end in unpaired):
            return False
        self._pairs = pairs
        return True


def _agree(wire: Wire, end: ServerEnd) -> bool:
    delivered = end.received == wire.bytes_sent or end.unread >= FULL_RECEIVE_BUFFER
    return delivered and end.written == wire.bytes_received and not end.congested
