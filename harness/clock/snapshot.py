"""The stepped clock of a template: it freezes the server, and then steps one copy of it after another."""

import os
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
_HEAD = struct.Struct("<qqq")
_SEEDED_SIZE = 128 * 1024
_SIZE = 192 * 1024
_USES = {"a": "looked at", "l": "listed", "o": "open", "w": "open to write"}
_USES |= {"c": "created", "m": "modified", "r": "removed", "p": "called"}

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
    "signalled": "something sent a signal to the pid that the server gives, which is its template's",
    "ended": "one of its processes ended",
}


class NoCopy(CouldNotTell):
    """The message completes "The server cannot be copied, because"."""


class Signalled(NoCopy):
    """The copy has missed a signal."""


class CameToSeededData(Exception):
    """The template must be frozen now."""


class ObservingClock(SteppedClock):
    """Lists what the server and its one-off commands change."""

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._read_up_to: dict[Path, int] = {}

    def launch(self, *, path: Callable[[Path], str], **arguments: Any) -> Launch:
        launch = super().launch(path=path, **arguments)
        launch.env.update(self.observing(path))
        return launch

    def observing(self, path: Callable[[Path], str]) -> dict[str, str]:
        """The environment for that."""
        if not (file := self._folder / "observed").exists():
            _write(file, _HEAD.pack(False, False, True))
        return {_VARIABLE: path(file)}

    def new_uses(self) -> set[tuple[str, str]]:
        """How the processes have used each path since the last call, as they see it."""
        entries: set[str] = set()
        for file in self._folder.glob("*.used"):
            with file.open("rb") as listed:
                listed.seek(self._read_up_to.get(file, 0))
                entries.update(os.fsdecode(listed.read()).split("\0"))
                self._read_up_to[file] = listed.tell()
        return {(_USES[entry[0]], entry[1:]) for entry in entries if entry[:1] in _USES}


class TemplateClock(ObservingClock):
    _frozen_at = 0

    def plan_freeze(self, seeded: Collection[str] | None) -> None:
        """`seeded` are the paths to stop before, as the server sees them. With None it is not stopped."""
        self._seeded = seeded

    def launch(self, *, path: Callable[[Path], str], **arguments: Any) -> Launch:
        launch = super().launch(path=path, **arguments)
        if self._launches == 1:  # A restart is a real boot.
            launch.env.update(self.freezing("server", path))
        return launch

    def freezing(self, part: Part, path: Callable[[Path], str]) -> dict[str, str]:
        """The environment for that."""
        seeded = b"".join(os.fsencode(each) + b"\0" for each in self._seeded or ())
        if len(seeded) >= _SEEDED_SIZE:
            raise NoCopy("seeding writes too many files")
        file = self._folder / f"{self._state_name}.{part}"
        _write(file, _HEAD.pack(part == "command", self._seeded is not None, False) + seeded)
        return {_VARIABLE: path(file)}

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

    def _order(self, request: str) -> str:
        answer = self._ask(request)
        if answer.startswith("refused "):
            _, word, detail = answer.split(" ", 2)
            kind = Signalled if word == "signalled" else NoCopy
            raise kind(_REFUSALS[word].format(detail=detail.partition(" (pid ")[0]))
        return answer

    def _request(self, request: str) -> Idle | Busy:
        report = super()._request(request)
        if isinstance(report, Busy) and report.kind == "wants-freezing":
            raise CameToSeededData
        return report


def _write(file: Path, content: bytes) -> None:
    file.parent.mkdir(exist_ok=True)
    for path, data in ((file, content.ljust(_SIZE, b"\0")), (Path(f"{file}.used"), b"")):
        path.write_bytes(data)
        path.chmod(0o666)  # In a container the server may be another user.
