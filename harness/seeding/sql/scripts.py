"""Reads SQL fixtures, and runs them."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from harness import limits
from harness.errors import CouldNotTell
from harness.seeding.confining import confine
from harness.seeding.splitting import BadScript, Statement, split
from harness.seeding.sql.urls import words
from harness.textfiles import read_text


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
                _execute(cursor, statement)
            except (connection.dialect.loaded_dbapi.Error, ValueError) as error:
                first_line = statement.sql.partition("\n")[0][:100]
                raise BadScript(statement.line, f"{words(error)}\n  {first_line}") from None
    except BadScript as error:
        raise CouldNotTell(f"{script.path}:{error.line}: {error}") from None
    if _in_transaction(cursor, script.dialect):
        raise CouldNotTell(
            f"{script.path} ends inside a transaction. Is it cut short, or is a COMMIT missing?"
        )


@lru_cache(maxsize=16)
def _statements(script: Script, other_databases: frozenset[str]) -> list[Statement]:
    return confine(split(read_text(script.path), script.dialect), script.dialect, other_databases)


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
