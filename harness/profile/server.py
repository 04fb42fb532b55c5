"""The sections on where and how the server runs."""

import re
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Server:
    command: tuple[str, ...] = ()
    ready: re.Pattern[str] | None = None
    env: dict[str, str] = field(default_factory=dict)
    settings: dict[str, bool | int | float | str] = field(default_factory=dict)  # {setting.NAME}
    start_seconds: float = 60  # of real time
    stop_seconds: float = 10
    watchdog_seconds: float = 10  # of real time, for the server to fall idle
    shared: bool = False


@dataclass(frozen=True)
class Container:
    image: str | None = None
    build: str | None = None


@dataclass(frozen=True)
class Attach:
    host: str = "127.0.0.1"
    port: int | None = None


@dataclass(frozen=True)
class DatabaseContainer:
    """[database.container]"""

    image: str | None = None
