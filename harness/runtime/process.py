"""The server as processes of this machine."""

import os
import sys
import sysconfig
from collections.abc import Mapping, Sequence
from pathlib import Path

from harness.errors import CouldNotTell
from harness.profile.server import Process
from harness.runtime.interface import Setup, port_placeholder
from harness.runtime.logs import Line
from harness.runtime.managed import ONLY_PROCESS, ManagedRuntime
from harness.runtime.ports import LOOPBACK, ReservedPort
from harness.runtime.process_supervisor import ProcessSupervisor, take_supervisor
from harness.runtime.supervisor import Supervisor


class ProcessRuntime(ManagedRuntime):
    def __init__(self, setup: Setup) -> None:
        server = setup.profile.server
        if not server.command and not server.processes:
            raise CouldNotTell(
                "The profile has no server.command, so there is nothing to start. "
                "Add one, or use runtime=attach for a server that is already running."
            )
        self._ports: dict[str, ReservedPort] = {}
        self._must_watch = False
        processes = server.processes or {ONLY_PROCESS: Process(server.command)}
        super().__init__(setup, processes, server.directory, {})
        self.values = {"host": LOOPBACK, **setup.local_values()}
        self._supervisor = take_supervisor()  # A new one starts while the database is seeded.
        for name in setup.port_names:
            self._reserve(name)

    def path(self, path: Path) -> str:
        return str(path.absolute())

    def _inherited(self) -> Mapping[str, str]:
        return os.environ

    def local_path(self, seen: str) -> str:
        return seen

    def address(self, port_name: str = "") -> tuple[str, int]:
        return LOOPBACK, self._ports[port_name].number

    def start(
        self, values: Mapping[str, str], *, env: Mapping[str, str], sidecar: Sequence[str], launcher: str = ""
    ) -> None:
        super().start(values, env=env, sidecar=sidecar, launcher=launcher)
        self._must_watch = not sidecar  # The stepped clock's sidecar sees behind wrappers itself.

    def ancestor(self) -> int | None:
        """The process from which all of the server's descend."""
        return self._supervisor.pid if isinstance(self._supervisor, ProcessSupervisor) else None

    def read_log(self) -> list[Line]:
        lines = super().read_log()
        if self._must_watch and self.ready() and isinstance(self._supervisor, ProcessSupervisor):
            self._must_watch = False
            self._supervisor.watch_members()
        return lines

    def kill(self) -> None:
        had_started = self._started
        super().kill()
        for name, port in self._ports.items():
            if had_started and port.is_blocked():
                self._reserve(name)
                port.release()

    def close(self) -> None:
        super().close()
        for port in self._ports.values():
            port.release()

    def _reserve(self, name: str) -> None:
        self._ports[name] = ReservedPort()
        self.values[port_placeholder(name)] = str(self._ports[name].number)

    def _new_supervisor(self) -> Supervisor:
        return take_supervisor()

    def _installation(self) -> object:
        packages = Path(sysconfig.get_path("purelib"))
        return sys.executable, sorted(path.name for path in packages.glob("*.dist-info"))

    def _twin(self, setup: Setup) -> ManagedRuntime:
        return ProcessRuntime(setup)
