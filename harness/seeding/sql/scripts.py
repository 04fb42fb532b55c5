"""Reads SQL fixtures, and runs them."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from harness import limits
from harness.errors import CouldNotTell
from harness.seeding.confining import confine
from harness.seeding.splitting import BadScript, Statement, rewrite, split
from harness.seeding.sql.urls import words
from harness.textfiles import read_text

# What a pg_dump says of its source's roles, disks and version. It holds only if this server has them too.
_OF_THE_SOURCE = re.compile(
    r"(?:GRANT|REVOKE|ALTER DEFAULT PRIVILEGES|CREATE POLICY|COMMENT ON (?:EXTENSION|POLICY)"
    r"|SET (?:SESSION AUTHORIZATION|transaction_timeout|default_tablespace))\b",
    re.IGNORECASE,
)
_NOT_ON_THIS_SERVER = {"42704", "22023", "42501"}  # no such object, no such value, no right
_NO_ENCODING = re.compile(r"SET client_encoding = 'SQL_ASCII'", re.IGNORECASE)
_UNKNOWN_COLLATION = 1273
# MySQL 8 and MariaDB 11 have these by default. The stand-ins are in every version of both.
_NEWER_COLLATION = r"\b(?P<set>utf8mb[34])_(?:0900|uca1400)_"
_STAND_INS = {r"a[is]_ci\b": r"\g<set>_unicode_520_ci", r"(?:a[is]_cs|bin)\b": r"\g<set>_bin"}


@dataclass(frozen=True)
class Script:
    """One version of a file. It is the key of every cache, so a changed fixture misses them all."""

    path: Path
    dialect: str
    version: tuple[int, ...]

    @classmethod
    def at(cls, path: Path, dialect: str) -> "Script":
        try:
            status = path.stat()
        except OSError as error:
            raise CouldNotTell(f"Cannot read {path}: {error.strerror}.") from None
        if status.st_size > limits.FIXTURE_SIZE:
            raise CouldNotTell(
                f"{path} is over the limit of {limits.FIXTURE_SIZE // limits.MIB} MiB for a fixture. "
                "Dump only the rows that the scenarios need."
            )
        # File times are coarse, so a small file is compared by content as well.
        content = hash(read_text(path)) if status.st_size < 64 * 1024 else 0
        return cls(
            path, dialect, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns, content)
        )


def run_script(connection: Connection, script: Script, other_databases: Collection[str] = ()) -> None:
    """`connection` is in autocommit, and is not used again: a dump changes its session's settings."""
    # The driver's own cursor, given no parameters, reads nothing in the text as one.
    cursor: Any = connection.connection.cursor()
    try:
        for statement in _statements(script, frozenset(other_databases)):
            try:
                _execute_adapted(cursor, statement, script.dialect)
            except (connection.dialect.loaded_dbapi.Error, ValueError) as error:
                first_line = statement.sql.partition("\n")[0][:100].rstrip()
                raise BadScript(statement.line, f"{words(error)}\n  {first_line}") from None
    except BadScript as error:
        raise CouldNotTell(f"{script.path}:{error.line}: {error}") from None
    if _in_transaction(cursor, script.dialect):
        raise CouldNotTell(
            f"{script.path} ends inside a transaction. Is it cut short, or is a COMMIT missing?"
        )


@lru_cache(maxsize=16)
def _statements(script: Script, other_databases: frozenset[str]) -> list[Statement]:
    text = read_text(script.path, keep_returns=True)
    return confine(split(text, script.dialect), script.dialect, other_databases)


def _execute_adapted(cursor: Any, statement: Statement, dialect: str) -> None:
    if dialect == "postgresql" and _OF_THE_SOURCE.match(statement.outline):
        try:
            with cursor.connection.transaction():  # a savepoint, if the script has begun one
                _execute(cursor, statement)
        except cursor.connection.Error as error:
            if error.sqlstate not in _NOT_ON_THIS_SERVER:
                raise
    elif dialect == "mariadb":
        try:
            _execute(cursor, statement)
        except cursor.connection.Error as error:
            if error.args[:1] != (_UNKNOWN_COLLATION,):
                raise
            for ending, stand_in in _STAND_INS.items():
                statement = rewrite(statement, dialect, _NEWER_COLLATION + ending, stand_in)
            _execute(cursor, statement)
    elif not _NO_ENCODING.match(statement.sql):  # The driver would then send nothing but ASCII.
        _execute(cursor, statement)


def _execute(cursor: Any, statement: Statement) -> None:
    if "\0" in statement.sql:  # Some drivers would stop reading there.
        raise ValueError("The statement holds a zero byte. Dump binary values as hex.")
    if statement.copy_data is None:
        cursor.execute(statement.sql)
    else:
        with cursor.copy(statement.sql) as copy:
            copy.write(statement.copy_data)


def _in_transaction(cursor: Any, dialect: str) -> bool:
    if dialect == "sqlite":
        return bool(cursor.connection.in_transaction)
    if dialect == "postgresql":
        return bool(cursor.connection.info.transaction_status)
    if dialect == "mariadb":
        return bool(cursor.connection.server_status & 1)  # SERVER_STATUS_IN_TRANS
    cursor.execute("SELECT @@TRANCOUNT")
    return bool(cursor.fetchone()[0])
