"""A server that someone else runs. It is never started, signalled or written to."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from harness.errors import CouldNotTell
from harness.profile import fill
from harness.runtime.interface import Setup
from harness.runtime.logs import Line, Logs
from harness.runtime.ports import LOOPBACK


class AttachRuntime:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._logs: Logs | None = None
        attach, local = setup.profile.attach, setup.local_values()
        host = fill(attach.host, local) if attach.host else os.environ.get("MUD_HARNESS_HOST") or LOOPBACK
        port = fill(str(attach.port), local) if attach.port else os.environ.get("MUD_HARNESS_PORT")
        if not port:
            raise CouldNotTell(
                "runtime=attach needs the server's port. Set MUD_HARNESS_PORT, or attach.port in the profile."
            )
        if not (port.isdecimal() and 0 < int(port) < 65536):
            origin = "attach.port" if attach.port else "MUD_HARNESS_PORT"
            raise CouldNotTell(f'{origin} must be a number from 1 to 65535, not "{port}".')
        self.values = {**local, "host": host, "port": port}

    def path(self, path: Path) -> str:
        return str(path.absolute())

    def prepare(self, values: Mapping[str, str]) -> None:
        """The server has its own folder and config."""

    def run(
        self,
        command: Sequence[str],
        values: Mapping[str, str],
        *,
        stdin: str,
        env: Mapping[str, str] | None = None,
    ) -> str:
        raise CouldNotTell(
            f"runtime=attach cannot run {command[0]} beside a server that it did not start. "
            "Use characters that exist there, or another runtime."
        )

    def start(
        self, values: Mapping[str, str], *, env: Mapping[str, str], sidecar: Sequence[str], launcher: str = ""
    ) -> None:
        if sidecar:
            raise CouldNotTell("A server that is already running cannot be stepped. Use clock=real.")
        if not self._logs:
            self._logs = Logs(self._setup.workdir, self._setup.log_patterns({**values, **self.values}))
            self._logs.skip_the_past()

    def address(self, port_name: str = "") -> tuple[str, int]:
        if port_name:
            raise CouldNotTell(f'runtime=attach knows only the game\'s port, and not "{port_name}".')
        return self.values["host"], int(self.values["port"])

    def read_log(self) -> list[Line]:
        return self._logs.read() if self._logs else []

    def unfinished_log(self) -> list[Line]:
        return self._logs.unfinished() if self._logs else []

    def check_log_size(self) -> None:
        if self._logs:
            self._logs.check_size()

    def new_turn(self) -> None:
        if self._logs:
            self._logs.new_turn()

    def ready(self) -> bool:
        return True

    def death(self) -> str | None:
        return None

    def terminate(self) -> None:
        """It is not ours to stop."""

    def running(self) -> bool:
        """No process of ours is, so nothing waits for one to stop."""
        return False

    def kill(self) -> None:
        """It is not ours to kill."""

    def close(self) -> None:
        if self._logs:
            self._logs.close()
