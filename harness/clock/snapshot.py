"""The stepped clock of a template: it freezes the server, and then steps one copy of it after another."""

import struct
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any, Literal

from harness.clock.launch import Launch
from harness.clock.ledger import Ledger
from harness.clock.sidecar import Busy, Idle
from harness.clock.stepped import SteppedClock
from harness.errors import CouldNotTell

# These follow native/snapshot.h.
_VARIABLE = "MUD_HARNESS_SNAPSHOT"
_SEEDED_SIZE = 128 * 1024
_SIZE = 192 * 1024
_USES = {"a": "looked at", "l": "listed", "o": "open", "w": "open to write"}

Part = Literal["server", "command"]

_REFUSALS = {
    "children": "{detail} has a child process that cannot be frozen",
    "traced": "{detail} is traced, as Go and static programs are",
    "hidden": "{detail} cannot be inspected, or has too many processes, threads or files",
    "signals": "{detail} cannot be stopped by a signal",
    "open": "it has {detail} open",
    "unix-socket": "it uses a Unix socket with a name",
    "connection": "it is connected to another program",
    "shared-memory": "it shares memory that cannot be put back",
    "dotnet": '.NET maps its code twice unless server.env has DOTNET_EnableWriteXorExecute = "0"',
    "reopen": "a copy could not open {detail} again",
    "revive": "a copy could not be made ({detail})",
    "ended": "one of its processes ended",
}


class NoCopy(CouldNotTell):
    """The message completes "The server cannot be copied, because"."""


class CameToSeededData(Exception):
    """The template must be frozen now."""


class TemplateClock(SteppedClock):
    _frozen_at = 0

    def plan_freeze(self, seeded: Collection[str] | None, path: Callable[[Path], str]) -> None:
        """`seeded` are the paths to stop before, as the server sees them. With None it is not stopped."""
        self._seeded, self._path = seeded, path

    def launch(self, **arguments: Any) -> Launch:
        launch = super().launch(**arguments)
        launch.env.update(self.environment("server"))
        return launch

    def environment(self, part: Part) -> dict[str, str]:
        seeded = b"".join(path.encode(errors="surrogateescape") + b"\0" for path in self._seeded or ())
        if len(seeded) >= _SEEDED_SIZE:
            raise NoCopy("seeding writes too many files")
        is_restart = self._launches > 1  # It is a real boot, on a port that copies have used.
        content = struct.pack("<qqq", part == "command", self._seeded is not None, is_restart) + seeded
        for file, data in (
            (self._file(part), content.ljust(_SIZE, b"\0")),
            (self._file(f"{part}.used"), b""),
        ):
            file.write_bytes(data)
            file.chmod(0o666)  # In a container the server may be another user.
        return {_VARIABLE: self._path(self._file(part))}

    def used(self) -> set[tuple[str, str]]:
        """How the frozen processes have used each path, as they see it."""
        lists = (file.read_bytes() for file in self._folder.glob(f"{self._state_name}.*.used"))
        entries = {entry for each in lists for entry in each.decode(errors="surrogateescape").split("\0")}
        return {(_USES[entry[0]], entry[1:]) for entry in entries if entry}

    def freeze_server(self) -> None:
        self._order("freeze server")
        self._frozen_at = self._now

    def freeze_command(self) -> bool:
        """False while it has yet to come to seeded data."""
        return self._order("freeze command") == "done"

    def run_command(self) -> int | None:
        """Runs a copy of it, and gives its status. While it gives None, call it again."""
        word, _, status = self._order("command").partition(" ")
        return int(status) if word == "ended" else None

    def rewind(self) -> None:
        self._now, self._ledger, self._report, self._has_settled = self._frozen_at, Ledger(), None, False
        self.endings.clear()

    def copy(self) -> None:
        self._order("copy")

    def discard(self) -> None:
        self._order("discard")

    def _file(self, suffix: str) -> Path:
        return self._folder / f"{self._state_name}.{suffix}"

    def _order(self, request: str) -> str:
        answer = self._ask(request)
        if answer.startswith("refused "):
            _, word, detail = answer.split(" ", 2)
            raise NoCopy(_REFUSALS[word].format(detail=detail.partition(" (pid ")[0]))
        return answer

    def _request(self, request: str) -> Idle | Busy:
        report = super()._request(request)
        if isinstance(report, Busy) and report.kind == "wants-freezing":
            raise CameToSeededData
        return report
