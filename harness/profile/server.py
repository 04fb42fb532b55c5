"""The sections on where and how the server runs. docs/runtimes.md describes their keys."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Literal

from harness.errors import did_you_mean
from harness.profile.building import Invalid, require_positive

_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)


@dataclass(frozen=True)
class Process:
    """[server.processes.NAME]"""

    command: tuple[str, ...]
    ready: re.Pattern[str] | None = None
    env: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not self.command:
            raise Invalid("is empty.", "command")
        _require_names(self.env, "env")


@dataclass(frozen=True)
class Server:
    command: tuple[str, ...] = ()
    processes: dict[str, Process] = field(default_factory=dict)
    ready: re.Pattern[str] | None = None
    ports: tuple[str, ...] = ()  # {port.NAME}
    directory: str = "{workdir}"
    python: str | None = None  # what {python} stands for, if not the harness's own
    env: dict[str, str] = field(default_factory=dict)
    copy: dict[str, str] = field(default_factory=dict)  # place in the scratch folder: source
    prepare: tuple[tuple[str, ...], ...] = ()
    prepare_inputs: tuple[str, ...] | None = None  # the copied files that `prepare` depends on, if not all
    after_prepare: tuple[tuple[str, ...], ...] = ()
    templates: dict[str, str] = field(default_factory=dict)  # place in the scratch folder: source
    settings: dict[str, bool | int | float | str] = field(default_factory=dict)  # {setting.NAME}
    stop: tuple[str, ...] = ()  # the processes that get SIGTERM, if not all
    prepare_seconds: float = 300  # of real time, for each one-off command
    start_seconds: float = 60  # of real time
    stop_seconds: float = 10
    watchdog_seconds: float = 10  # of real time, for the server to fall idle
    start_mid_second: bool = False
    one_cpu: bool = False
    snapshot: bool | Literal["ready"] = True
    start_ahead: bool = False  # accepted, and does nothing
    shared: bool = False

    def __post_init__(self) -> None:
        require_positive(self, "prepare_seconds", "start_seconds", "stop_seconds", "watchdog_seconds")
        if self.command and self.processes:
            raise Invalid("cannot stand beside server.command. Make that one of the processes.", "processes")
        for key in ("processes", "ports", "env"):
            _require_names(getattr(self, key), key)
        for name in self.stop:
            if name not in self.processes:
                hint = did_you_mean(name, self.processes)
                raise Invalid(f'names "{name}", which is not in server.processes.{hint}', "stop")
        for key in ("prepare", "after_prepare"):
            for index, command in enumerate(getattr(self, key)):
                if not command:
                    raise Invalid("is empty.", key, index)
        for key in ("copy", "templates"):
            for place in map(PurePosixPath, getattr(self, key)):
                if place.is_absolute() or ".." in place.parts:
                    raise Invalid(f'has the place "{place}", which is outside the scratch folder.', key)


@dataclass(frozen=True)
class Container:
    image: str | tuple[str, ...] | None = None  # of several, the first that is here, or else the last
    build: str | None = None
    dockerfile: str = "Dockerfile"
    base: str | tuple[str, ...] | None = None  # chosen like `image`; the build argument BASE_IMAGE
    build_args: dict[str, str] = field(default_factory=dict)
    command: tuple[str, ...] = ()
    directory: str | None = None
    python: str = "python3"
    port: int = 4000
    env: dict[str, str] = field(default_factory=dict)
    pass_env: tuple[str, ...] = ()
    as_root: bool = False

    def __post_init__(self) -> None:
        if self.image and self.build:
            raise Invalid("cannot stand beside container.image. Keep one of them.", "build")
        _require_port(self.port)
        _require_names(self.env, "env")
        _require_names(self.pass_env, "pass_env")


@dataclass(frozen=True)
class Attach:
    host: str | None = None  # or else MUD_HARNESS_HOST, or else the loopback
    port: int | str | None = None  # or else MUD_HARNESS_PORT

    def __post_init__(self) -> None:
        if isinstance(self.port, int):
            _require_port(self.port)


@dataclass(frozen=True)
class DatabaseContainer:
    """[database.container]"""

    engine: Literal["postgresql", "mariadb"] = "postgresql"
    image: str | tuple[str, ...] | None = None  # or else the engine's public image
    env: dict[str, str] = field(default_factory=dict)
    start_seconds: float = 120

    def __post_init__(self) -> None:
        require_positive(self, "start_seconds")


def _require_names(names: Iterable[str], key: str) -> None:
    for name in names:
        if not _NAME.fullmatch(name):
            raise Invalid(f'has the name "{name}". Use letters, digits and underscores.', key)


def _require_port(port: int) -> None:
    if not 0 < port < 65536:
        raise Invalid(f"must be from 1 to 65535, not {port}.", "port")
