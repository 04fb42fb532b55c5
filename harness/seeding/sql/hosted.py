"""A scenario's database on a database server."""

import os
from collections.abc import Callable
from pathlib import Path

from sqlalchemy import URL, Connection, Engine

from harness.errors import CouldNotTell
from harness.profile import state
from harness.seeding.sql.schema import Schema
from harness.seeding.sql.scripts import Script
from harness.seeding.sql.servers import server_at
from harness.seeding.sql.urls import DEFAULT_PORTS, dialect_of, parse, server_engine

_SYSTEM_DATABASES = {"postgres", "template0", "template1", "mysql", "sys", "master", "model", "msdb"}


class HostedDatabase:
    def __init__(self, url: URL, scripts: tuple[Script, ...], section: state.Database) -> None:
        dialect, overwrite = dialect_of(url), section.overwrite_existing
        if overwrite and (not url.database or url.database in _SYSTEM_DATABASES):
            raise CouldNotTell("database.overwrite_existing needs a URL that names the game's own database.")
        self._server = server_at(_administration_url(url, overwrite))
        self._name, schema = self._server.create(
            scripts, section.connect_seconds, url.database if overwrite else None
        )
        self._url = url.set(database=self._name)
        self._engine: Engine = server_engine(
            self._url, query_seconds=section.query_seconds, pool_pre_ping=True
        )
        self._process = os.getpid()
        self.schema: Schema = schema
        self.port: int | None = url.port or DEFAULT_PORTS[dialect]

    def connect(self) -> Connection:
        return self._engine.connect()

    def renew(self, scripts: tuple[Script, ...], section: state.Database) -> None:
        self._engine.dispose()
        self._server.create(scripts, section.connect_seconds, self._name)

    def values(self, path: Callable[[Path], str], server_url: str | None) -> dict[str, str]:
        url = parse(server_url).set(database=self._name) if server_url else self._url
        return {
            "url": url.render_as_string(hide_password=False),
            "name": self._name,
            "host": url.host or "localhost",
            "port": str(url.port or DEFAULT_PORTS[dialect_of(url)]),
            "user": url.username or "",
            "password": url.password or "",
        }

    def close(self) -> None:
        if os.getpid() == self._process:
            self._engine.dispose()
            self._server.drop(self._name)


def _administration_url(url: URL, overwrite: bool) -> URL:
    """Where to be while creating and dropping databases."""
    match dialect_of(url):
        case "postgresql":
            return url.set(database="postgres") if overwrite or not url.database else url
        case "mssql":
            return url.set(database="master")  # Its locks are seen only within one database.
        case _:
            return url.set(database="")
