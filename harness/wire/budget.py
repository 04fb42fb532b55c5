"""How much one player may be sent in one turn."""

from harness import limits
from harness.errors import CouldNotTell

_SIGNALS_PER_FRAME = 50  # Rendering the screen costs far more than a prompt does.


def too_long(what: str, limit: int) -> CouldNotTell:
    return CouldNotTell(
        f"The server sent more than {limit / limits.MIB:g} MiB {what}, which is the limit. "
        "Look in its log for a loop, and check that this is its telnet port."
    )


class Budget:
    def __init__(self) -> None:
        self.renew()

    def renew(self) -> None:
        self._received = self._inflated = self._signals = 0

    def spend_received(self, size: int) -> None:
        self._received += size
        if self._received > limits.OUTPUT_PER_TURN:
            raise too_long("in one turn", limits.OUTPUT_PER_TURN)

    def spend_inflated(self, size: int) -> None:
        self._inflated += size
        if self._inflated > limits.OUTPUT_PER_TURN:
            raise too_long("in one turn, after decompression", limits.OUTPUT_PER_TURN)

    def spend_frame(self) -> None:
        self.spend_signal(_SIGNALS_PER_FRAME)

    def spend_signal(self, count: int = 1) -> None:
        self._signals += count
        if self._signals > limits.SIGNALS_PER_TURN:
            raise CouldNotTell(
                f"The server sent more than {limits.SIGNALS_PER_TURN:,} prompts and telnet commands in one "
                "turn, which is the limit. Look in its log for a loop."
            )
