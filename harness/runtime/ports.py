"""Loopback ports that no other run will take."""

import random
import socket

from harness.errors import CouldNotTell

LOOPBACK = "127.0.0.1"
# Below the ranges from which Linux and macOS number outgoing connections.
_PORTS = range(20000, 32000)
_CLAIM_OFFSET = len(_PORTS)
_ATTEMPTS = 2000
# The shared generator may be seeded, or forked, alike in every worker.
_random = random.SystemRandom()


class ReservedPort:
    """A free TCP port, claimed by holding the UDP port that corresponds to it.

    Holding the TCP port itself would keep out a server that does not set SO_REUSEADDR.
    Unlike a lock file, the claim ends with the process.
    """

    def __init__(self) -> None:
        self._claim = socket.socket(type=socket.SOCK_DGRAM)
        for _ in range(_ATTEMPTS):
            self.number = _random.choice(_PORTS)
            # Claim first, or another run could claim, use and release it between the two checks.
            if _binds(self._claim, self.number - _CLAIM_OFFSET):
                with socket.socket() as probe:
                    if _binds(probe, self.number):
                        return
                self._claim.close()
                self._claim = socket.socket(type=socket.SOCK_DGRAM)
        self._claim.close()
        raise CouldNotTell(f"No port from {_PORTS[0]} to {_PORTS[-1]} is free on {LOOPBACK}.")

    def is_blocked(self) -> bool:
        """True for a minute after a server that lacks SO_REUSEADDR has closed a connection."""
        with socket.socket() as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            return not _binds(probe, self.number)

    def release(self) -> None:
        self._claim.close()


def _binds(candidate: socket.socket, port: int) -> bool:
    try:
        candidate.bind((LOOPBACK, port))
    except OSError:
        return False
    return True
