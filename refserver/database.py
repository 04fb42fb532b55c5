"""SQLite, PostgreSQL and MariaDB behind one small interface. Queries use `?` for parameters."""

from __future__ import annotations

import os

from refserver.settings import CannotStart

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Row = tuple[Any, ...]


class Database:
    """Commits each statement, except inside `with database:`, which is one transaction."""

    def __init__(self, connection: Any, placeholder: str) -> None:
        self._cursor = connection.cursor()
        self._placeholder = placeholder

    def execute(self, sql: str, *parameters: object) -> None:
        if self._placeholder != "?":
            sql = sql.replace("%", "%%").replace("?", self._placeholder)
        self._cursor.execute(sql, parameters)

    def query(self, sql: str, *parameters: object) -> list[Row]:
        self.execute(sql, *parameters)
        return list(self._cursor.fetchall())

    def __enter__(self) -> None:
        self.execute("BEGIN")

    def __exit__(self, failure: type[BaseException] | None, *_details: object) -> None:
        self.execute("ROLLBACK" if failure else "COMMIT")


def connect(url: str) -> Database:
    scheme, separator, rest = url.partition("://")
    engine = scheme.partition("+")[0] if separator else "sqlite"
    if engine not in ("sqlite", "postgresql", "mysql", "mariadb"):
        raise CannotStart(f"--database takes sqlite, postgresql, mysql or mariadb, not {engine!r}")
    try:
        if engine == "sqlite":
            return _sqlite(_sqlite_path(rest) if separator else url)
        return _postgresql(rest) if engine == "postgresql" else _mariadb(url)
    except Exception as problem:  # The drivers' errors share no other base class.
        raise CannotStart(f"cannot open the {engine} database: {problem}") from None


def _sqlite_path(after_scheme: str) -> str:
    path = after_scheme.removeprefix("/")
    if os.access(path, os.F_OK):
        return path
    from urllib.parse import unquote

    return unquote(path.partition("?")[0])


def _sqlite(path: str) -> Database:
    import sqlite3

    if not os.access(path, os.F_OK):
        raise FileNotFoundError(f"there is no file {path!r}; create it from fixtures/minimal.sql")
    connection = sqlite3.connect(path, isolation_level=None)
    # A commit still survives a killed server; only a power cut could lose it.
    connection.execute("PRAGMA synchronous = OFF")
    return Database(connection, "?")


def _postgresql(after_scheme: str) -> Database:
    import psycopg

    return Database(psycopg.connect(f"postgresql://{after_scheme}", autocommit=True), "%s")


def _mariadb(url: str) -> Database:
    from urllib.parse import parse_qsl, unquote, urlsplit

    import pymysql

    parts = urlsplit(url)
    connection = pymysql.connect(
        host=parts.hostname,
        port=parts.port or 3306,
        user=unquote(parts.username or ""),
        password=unquote(parts.password or ""),
        database=unquote(parts.path.removeprefix("/")),
        unix_socket=dict(parse_qsl(parts.query)).get("unix_socket"),
        autocommit=True,
    )
    return Database(connection, "%s")
