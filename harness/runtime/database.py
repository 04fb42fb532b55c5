"""A database server in a container, one for the whole run."""

import os
import socket
import struct
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

from harness.errors import CouldNotTell
from harness.profile import Profile
from harness.profile.server import DatabaseContainer as Section
from harness.runtime.ports import LOOPBACK

if TYPE_CHECKING:
    from harness.runtime.engine import Started

_ALIAS = "database"


@dataclass(frozen=True)
class DatabaseContainer:
    url: str  # for the harness, and for a server on this machine
    server_url: str  # for a container on `network`
    network: str


@dataclass(frozen=True)
class _Engine:
    image: str
    port: int
    url: str
    password_variable: str
    greeting: bytes  # what makes it say something


_POSTGRESQL_TLS_REQUEST = struct.pack("!II", 8, 80877103)
_ENGINES = {
    "postgresql": _Engine(
        "postgres:16",
        5432,
        "postgresql+psycopg://postgres:{password}@{address}/postgres",
        "POSTGRES_PASSWORD",
        _POSTGRESQL_TLS_REQUEST,
    ),
    "mariadb": _Engine(
        "mariadb:11", 3306, "mariadb+pymysql://root:{password}@{address}/mysql", "MARIADB_ROOT_PASSWORD", b""
    ),
}
# Forked workers inherit this, and so share their parent's database.
_started: dict[str, tuple[str, DatabaseContainer]] = {}  # by section, with the container's name


def database_container(profile: Profile) -> DatabaseContainer:
    """The run's database. One that has died is replaced."""
    from harness.runtime import engine  # Docker's libraries are slow to import.

    section = profile.database.container if profile.database else None
    if section is None:
        raise CouldNotTell("The profile has no [database.container].")
    key = repr(section)
    if key not in _started or not engine.is_running(_started[key][0]):
        _started[key] = _start(section)
    return _started[key][1]


def _start(section: Section) -> tuple[str, DatabaseContainer]:
    from harness.runtime import engine, images

    kind, password = _ENGINES[section.engine], os.urandom(12).hex()
    image = images.choose(section.image or kind.image, "database.container.image")
    network = engine.PrivateNetwork()
    env = {**section.env, kind.password_variable: password}
    container = engine.Started(image, [kind.port], env=env, network=network.name, alias=_ALIAS)
    try:
        _await_answer(container, kind, section.start_seconds)
    except CouldNotTell:
        container.remove()
        network.remove()
        raise
    return container.name, DatabaseContainer(
        url=kind.url.format(password=password, address=f"{LOOPBACK}:{container.published[kind.port]}"),
        server_url=kind.url.format(password=password, address=f"{_ALIAS}:{kind.port}"),
        network=network.name,
    )


def _await_answer(container: "Started", kind: _Engine, seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not (kind.port in container.published and _answers(container.published[kind.port], kind.greeting)):
        problem = container.ending()
        if not problem and time.monotonic() > deadline:
            problem = f"did not answer within {seconds:g} s (database.container.start_seconds)"
        if problem:
            raise CouldNotTell(f"The database container {problem}. Its last lines:\n{container.last_lines()}")
        time.sleep(0.05)


def _answers(port: int, greeting: bytes) -> bool:
    """Docker accepts a connection whether or not anything listens inside."""
    try:
        with socket.create_connection((LOOPBACK, port), timeout=1) as connection:
            connection.sendall(greeting)
            return bool(connection.recv(1))
    except OSError:
        return False
