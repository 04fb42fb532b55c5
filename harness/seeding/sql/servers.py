"""The databases that this process has on a database server, and those that dead runs left there."""

import atexit
import itertools
import os
import re
import secrets
import threading
from contextlib import suppress

from sqlalchemy import URL, Connection, NullPool
from sqlalchemy.exc import SQLAlchemyError

from harness.errors import CouldNotTell
from harness.seeding.sql.administration import Administrator
from harness.seeding.sql.schema import Schema
from harness.seeding.sql.scripts import Script, run_script
from harness.seeding.sql.sequences import move_sequences_past_ids
from harness.seeding.sql.urls import connect_patiently, dialect_of, server_engine

_SCRATCH_NAME = re.compile(r"mud_harness_([0-9a-f]{14})_\d+")


class Server:
    def __init__(self, url: URL) -> None:
        self._url = url
        self._dialect = dialect_of(url)
        self._engine = server_engine(url, poolclass=NullPool, isolation_level="AUTOCOMMIT")
        self._administrator: Administrator | None = None
        self._run = 0
        self._numbers = itertools.count(1)
        self._created: set[str] = set()
        self._templates: dict[tuple[Script, ...], str] = {}
        self._schemas: dict[tuple[Script, ...], Schema] = {}
        self._lock = threading.RLock()

    def create(
        self, scripts: tuple[Script, ...], patience: float, replacing: str | None
    ) -> tuple[str, Schema]:
        with self._lock:
            administrator = self._connect(patience)
            template = self._template(administrator, scripts) if self._dialect == "postgresql" else None
            if replacing:
                administrator.drop(replacing)
            name = replacing or self._new_name()
            administrator.create(name, template)
            if template is None:
                self._load(administrator, name, scripts)
            return name, self._schemas.setdefault(scripts, Schema())

    def drop(self, name: str) -> None:
        """Never fails: what cannot be dropped now is tried again at the end, and then by the next run."""
        with self._lock, suppress(SQLAlchemyError, CouldNotTell):
            if name in self._created:
                self._connect(patience=0).drop(name)
                self._created.discard(name)

    def close(self) -> None:
        with self._lock:
            with suppress(SQLAlchemyError, CouldNotTell):
                administrator = self._connect(patience=0) if self._created else None
                while administrator and self._created:
                    administrator.drop(self._created.pop())
            self._disconnect()

    def _connect(self, patience: float) -> Administrator:
        # An invalidated connection would come back by itself, without the lock.
        if self._administrator and not self._administrator.connection.invalidated:
            with suppress(SQLAlchemyError):
                self._administrator.connection.exec_driver_sql("SELECT 1").close()
                return self._administrator
        self._disconnect()
        administrator = Administrator(connect_patiently(self._engine, self._url, patience), self._dialect)
        self._run = secrets.randbits(56)
        administrator.lock(self._run)
        self._administrator = administrator
        _drop_abandoned(administrator)
        return administrator

    def _disconnect(self) -> None:
        self._templates.clear()  # Without the lock, any run may drop them.
        if self._administrator:
            self._administrator.connection.invalidate()
            self._administrator = None

    def _new_name(self) -> str:
        name = f"mud_harness_{self._run:014x}_{next(self._numbers)}"
        self._created.add(name)  # before it exists, so that no interrupt comes between the two
        return name

    def _template(self, administrator: Administrator, scripts: tuple[Script, ...]) -> str:
        if scripts not in self._templates:
            name = self._new_name()
            administrator.create(name)
            self._load(administrator, name, scripts)
            self._templates[scripts] = name
        return self._templates[scripts]

    def _load(self, administrator: Administrator, name: str, scripts: tuple[Script, ...]) -> None:
        others = []
        if self._dialect != "postgresql":  # which cannot name another database in a statement
            others = [other for other in administrator.databases() if not _SCRATCH_NAME.fullmatch(other)]
            others = [other for other in others if other not in (name, "information_schema")]
        try:
            for script in scripts:
                with self._connect_to(name) as connection:
                    run_script(connection, script, others)
                if self._dialect == "postgresql":
                    with self._connect_to(name) as connection:
                        move_sequences_past_ids(connection)
        except CouldNotTell:
            self.drop(name)
            raise

    def _connect_to(self, name: str) -> Connection:
        url = self._url.set(database=name)
        return server_engine(url, poolclass=NullPool, isolation_level="AUTOCOMMIT").connect()


def _drop_abandoned(administrator: Administrator) -> None:
    # A run locks before it creates, so one that is listed and then found unlocked is dead.
    for name in administrator.databases():
        if (match := _SCRATCH_NAME.fullmatch(name)) and not administrator.is_alive(int(match[1], 16)):
            with suppress(SQLAlchemyError):  # It may be another user's.
                administrator.drop(name)


# By process, so that a forked worker neither uses nor closes its parent's connections.
_servers: dict[int, dict[URL, Server]] = {}


def server_at(url: URL) -> Server:
    ours = _servers.setdefault(os.getpid(), {})
    if url not in ours:
        ours[url] = Server(url)
    return ours[url]


@atexit.register
def close_servers() -> None:
    ours = _servers.get(os.getpid(), {})
    for url in list(ours):
        ours[url].close()
        del ours[url]
