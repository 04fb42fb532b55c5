"""What every runtime is given, and what it offers."""

import glob
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from harness.profile import Profile, fill

# A death that begins so says nothing about the game.
LOST_CONTAINER = "lost its container"


@dataclass(frozen=True)
class Setup:
    profile: Profile
    workdir: Path
    project: Path
    mounts: tuple[Path, ...]
    port_names: tuple[str, ...]  # "" is the game's own port
    network: str | None

    def local_values(self) -> dict[str, str]:
        """The placeholders for paths, as they are on this machine."""
        folders = {**self.profile.folders, "workdir": self.workdir, "project": self.project}
        python = fill(self.profile.server.python, folders) if self.profile.server.python else sys.executable
        return {"python": python} | {name: str(folder) for name, folder in folders.items()}

    def local_path(self, template: str, values: Mapping[str, str]) -> Path:
        """A path from the profile that the harness itself reads. A relative one is in the project."""
        return self.project / fill(template, {**values, **self.local_values()})

    def log_patterns(self, values: Mapping[str, str]) -> list[str]:
        """log.files, as globs that are absolute or relative to the scratch folder."""
        local = {name: glob.escape(folder) for name, folder in self.local_values().items()}
        return [fill(pattern, {**values, **local, "workdir": "."}) for pattern in self.profile.log.files]


def port_placeholder(name: str) -> str:
    return f"port.{name}" if name else "port"


class Runtime(Protocol):
    values: dict[str, str]  # placeholders as the server sees them; kill() may move a port

    def path(self, path: Path) -> str:
        """A path of this machine as the server sees it."""

    def prepare(self, values: Mapping[str, str]) -> None:
        """Lay out the scratch folder: server.copy, server.prepare, then server.templates."""

    def run(
        self,
        command: Sequence[str],
        values: Mapping[str, str],
        *,
        stdin: str,
        env: Mapping[str, str] | None = None,
    ) -> str:
        """Run a command, already filled, to its end where the server runs. Returns its output."""

    def start(
        self, values: Mapping[str, str], *, env: Mapping[str, str], sidecar: Sequence[str], launcher: str = ""
    ) -> None:
        """Start the server, without waiting for it. May be called again after kill()."""

    def address(self, port_name: str = "") -> tuple[str, int]:
        """Where the harness reaches a port."""

    def read_log(self) -> list[tuple[str, str]]:
        """The source and text of each line written since the last call."""

    def unfinished_log(self) -> list[tuple[str, str]]:
        """The same for the lines that read_log() has met, and that have no end yet."""

    def check_log_size(self) -> None:
        """Raise if the unread log is already past the limit for one turn."""

    def new_turn(self) -> None:
        """Start the count toward the limits on one turn's log again."""

    def ready(self) -> bool:
        """Whether read_log() has met every ready pattern since start()."""

    def death(self) -> str | None:
        """Words to follow "The server". They can come a moment after its sockets close."""

    def terminate(self) -> None:
        """Send SIGTERM, without waiting. The sidecar stays."""

    def running(self) -> bool: ...

    def kill(self) -> None:
        """End every process, daemons and sidecar too, and wait until they are gone."""

    def close(self) -> None: ...
