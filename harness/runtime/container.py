"""The server in a container: one for each scenario, which its restarts and one-off commands share."""

import os
import platform
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from docker.types import Mount

from harness.errors import CouldNotTell
from harness.profile.server import Process
from harness.runtime import engine, images
from harness.runtime.interface import Setup, port_placeholder
from harness.runtime.managed import ONLY_PROCESS, ManagedRuntime
from harness.runtime.ports import LOOPBACK
from harness.runtime.shell import Shell
from harness.runtime.supervisor import Supervisor

_ROOT = "/harness"
_WORKDIR = f"{_ROOT}/workdir"
_FIRST_EXTRA_PORT = 14001
_DOCKER_ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}


class ContainerRuntime(ManagedRuntime):
    def __init__(self, setup: Setup) -> None:
        section, server = setup.profile.container, setup.profile.server
        self._image = images.server_image(setup)
        directory = section.directory or server.directory
        if server.processes and not section.command:
            processes = server.processes
        elif command := section.command or server.command:
            processes = {ONLY_PROCESS: Process(command)}
        else:
            process, own_directory = _own_command(self._image)
            processes, directory = {ONLY_PROCESS: process}, section.directory or own_directory
        passed = {name: f"{{env.{name}}}" for name in section.pass_env if name in os.environ}
        super().__init__(setup, processes, directory, {**section.env, **passed})
        self._container: engine.Started | None = None
        self._mounts = _mounts(setup)
        spare = (port for port in range(_FIRST_EXTRA_PORT, 65536) if port != section.port)
        self._ports = {name: next(spare) if name else section.port for name in setup.port_names}
        folders = {**setup.profile.folders, "workdir": setup.workdir, "project": setup.project}
        self.values = {
            "host": "0.0.0.0",
            "python": section.python,
            **{name: self.path(folder) for name, folder in folders.items()},
            **{port_placeholder(name): str(port) for name, port in self._ports.items()},
        }

    def path(self, path: Path) -> str:
        real = path.resolve()
        for folder, inside in self._mounts.items():
            if real.is_relative_to(folder):
                return str(inside / real.relative_to(folder))
        raise CouldNotTell(f"The server's container cannot see {path}. Move it into the project's folder.")

    def local_path(self, seen: str) -> str | None:
        for folder, inside in self._mounts.items():
            if f"{seen}/".startswith(f"{inside}/"):
                return f"{folder}{seen.removeprefix(str(inside))}"
        return None

    def sources(self, values: Mapping[str, str]) -> str:
        return super().sources(values) + str(images.describe(images.server_image(self._setup))["Id"])

    def address(self, port_name: str = "") -> tuple[str, int]:
        self._supervisor = self._supervisor or self._new_supervisor()
        assert self._container
        return LOOPBACK, self._container.published[self._ports[port_name]]

    def start(
        self, values: Mapping[str, str], *, env: Mapping[str, str], sidecar: Sequence[str], launcher: str = ""
    ) -> None:
        ours = _DOCKER_ARCHITECTURES.get(platform.machine(), platform.machine())
        if sidecar and (theirs := images.describe(self._image)["Architecture"]) != ours:
            raise CouldNotTell(
                f"The image {self._image} is for {theirs}, and the stepped clock was built for {ours}. "
                f"Use an image for {ours}, or clock=real."
            )
        super().start(values, env=env, sidecar=sidecar, launcher=launcher)

    def _complete(self, values: Mapping[str, str]) -> dict[str, str]:
        if values.get("database_host") in ("localhost", LOOPBACK, "::1"):
            raise CouldNotTell(
                f"The database is on this machine's loopback ({values['database_host']}), which a server in "
                "a container cannot reach. Use [database.container], or runtime=process, or a database URL "
                "with an address that both can reach."
            )
        return super()._complete(values)

    def _new_supervisor(self) -> Supervisor:
        # What the server writes must belong to this user, or it could not be removed.
        us = "0:0" if engine.is_rootless() else f"{os.getuid()}:{os.getgid()}"
        as_root = self._setup.profile.container.as_root
        self._container = engine.Started(
            self._image,
            list(self._ports.values()),
            env={},
            network=self._setup.network,
            entrypoint=["/bin/sh"],
            command=["-s"],
            stdin_open=True,
            init=True,
            user="0:0" if as_root else us,
            healthcheck={"test": ["NONE"]},  # Its probes would be connections that no step made.
            # SELinux would deny it the mounts, and a label on them would change the user's files.
            security_opt=["label=disable"],
            mounts=[
                Mount(str(inside), str(folder), type="bind", read_only=inside != Path(_WORKDIR))
                for folder, inside in self._mounts.items()
            ],
        )
        try:
            return Shell(self._container, self._image, f"chown -hR {us} {_WORKDIR}" if as_root else ":")
        except BaseException:
            self._container.remove()
            raise

    def _installation(self) -> object:
        return images.describe(self._image)["Id"]

    def _twin(self, setup: Setup) -> ManagedRuntime:
        return ContainerRuntime(setup)


def _mounts(setup: Setup) -> dict[Path, Path]:
    """Folders of this machine, and where the container has them. One inside another needs no mount."""
    mounts = {setup.workdir.resolve(): Path(_WORKDIR)}
    extra = {f"mount{number}": folder for number, folder in enumerate(setup.mounts, 1)}
    for name, folder in {"project": setup.project, **setup.profile.folders, **extra}.items():
        if not any(folder.resolve().is_relative_to(mounted) for mounted in mounts):
            mounts[folder.resolve()] = Path(_ROOT, name)
    return mounts


def _own_command(image: str) -> tuple[Process, str]:
    """What `docker run` would start, and in which folder."""
    config = images.describe(image)["Config"]
    words = [*(config.get("Entrypoint") or ()), *(config.get("Cmd") or ())]
    if not words:
        raise CouldNotTell(f"The image {image} has no command of its own. Set container.command.")
    return Process(tuple(map(_literal, words))), _literal(config.get("WorkingDir") or "/")


def _literal(text: str) -> str:
    return re.sub(r"(?<!\$)\{[A-Za-z_][\w.]*\}", r"{\g<0>}", text)
