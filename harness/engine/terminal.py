"""A player's text as a pexpect object. Reading from it moves game time."""

import os
from collections.abc import Callable
from io import StringIO
from typing import TYPE_CHECKING, Any

import pexpect
from pexpect.spawnbase import SpawnBase

from harness import limits
from harness.engine import waiting
from harness.engine.client import Client
from harness.engine.evidence import aliases, nanoseconds
from harness.engine.world import World
from harness.errors import CouldNotTell
from harness.timeline import SECOND

_Spawn = SpawnBase[str] if TYPE_CHECKING else SpawnBase


class Terminal(_Spawn):  # type: ignore[misc,valid-type]
    """Its time-outs are in seconds of game time. It begins at that piece of the record, after `unmatched`."""

    def __init__(self, world: World, client: Client, piece: int, unmatched: str = "") -> None:
        super().__init__(timeout=world.timings.patience / SECOND, encoding="utf-8")
        self.delayafterread = None
        self.closed = False
        self._world, self._client = world, client
        self._deadline = 0
        self._begin_at(piece, unmatched)

    def _begin_at(self, piece: int, unmatched: str = "") -> None:
        self.piece = piece
        self._buffer, self._before = StringIO(), StringIO()
        self._buffer.write(unmatched)
        self._before.write(unmatched)

    def expect_list(self, pattern_list: Any, timeout: float | None = -1, *rest: Any, **options: Any) -> Any:
        self._begin_wait(timeout)
        return super().expect_list(pattern_list, None, *rest, **options)

    def expect_exact(self, pattern_list: Any, timeout: float | None = -1, *rest: Any, **options: Any) -> Any:
        self._begin_wait(timeout)
        return super().expect_exact(pattern_list, None, *rest, **options)

    def _begin_wait(self, timeout: float | None) -> None:
        """pexpect would count real seconds, so it is given no time-out, and the read keeps this one."""
        seconds = self.timeout if timeout == -1 else timeout
        endless = limits.TURNS_PER_STEP * self._world.timings.turn
        self._deadline = self._world.now + (endless if seconds is None else nanoseconds(seconds))

    def read_nonblocking(self, size: int = 1, timeout: float | None = -1) -> str:
        if timeout is not None:
            self._begin_wait(timeout)
        world, client, pieces = self._world, self._client, self._client.record.pieces
        if not waiting.while_open(
            world, client, lambda: len(pieces) > self.piece, self._deadline - world.now
        ):
            self.flag_eof = not client.open
            raise (
                pexpect.TIMEOUT("No more text came.")
                if client.open
                else pexpect.EOF("The connection is closed.")
            )
        text, self.piece = "".join(pieces[self.piece :]), len(pieces)
        return text

    def isalive(self) -> bool:
        return self._client.open


class PlayerTerminal(Terminal):
    """For a project's own steps. As for `I see`, each command begins its text anew."""

    def __init__(self, world: World, client: Client, type_command: Callable[[str], None]) -> None:
        super().__init__(world, client, client.record.first_piece)
        self._type_command = type_command
        self._command = client.record.commands.last

    def _begin_wait(self, timeout: float | None) -> None:
        record = self._client.record
        if record.commands.last is not self._command:
            self._command = record.commands.last
            self._begin_at(record.first_piece)
        self._world.checks.count()
        super()._begin_wait(timeout)

    def read_nonblocking(self, size: int = 1, timeout: float | None = -1) -> str:
        text = aliases.to_scenario(super().read_nonblocking(size, timeout), self._world.lease.aliases)[0]
        self._log(text, "read")
        return text

    def sendline(self, s: str | bytes = "") -> int:
        return self.send(os.fsdecode(s) + "\n")

    def send(self, s: str | bytes) -> int:
        *lines, rest = os.fsdecode(s).replace("\r\n", "\n").split("\n")
        if rest:
            raise CouldNotTell("Only whole lines can be sent. Use sendline.")
        for line in lines:
            self._log(f"{line}\n", "send")
            self._type_command(line)
        return len(s)
