"""A scenario's database as a SQLite file."""

import re
import sqlite3
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path

from sqlalchemy import URL, Connection, NullPool, create_engine

from harness.errors import CouldNotTell
from harness.seeding.sql.schema import Schema
from harness.seeding.sql.scripts import Script, run_script

_TEMPLATES_KEPT = 8
_templates: dict[tuple[Script, ...], tuple[bytes, Schema]] = {}
_opening: ContextVar[Path] = ContextVar("opening")


def _open() -> sqlite3.Connection:
    # mode=rw: a file that has gone must not come back empty.
    connection = sqlite3.connect(f"{_opening.get().as_uri()}?mode=rw", uri=True)
    connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
    connection.execute("PRAGMA synchronous = OFF")
    if sqlite3.sqlite_version_info < (3, 50):  # Dumps use it from that version on.
        connection.create_function("unistr", 1, _unistr, deterministic=True)
    return connection


def _unistr(text: str | None) -> str | None:
    def character(escape: re.Match[str]) -> str:
        return "\\" if escape[1] == "\\" else chr(int(escape[1].lstrip("uU+"), 16))

    return text and re.sub(r"\\(\\|U\w{8}|u?\w{4}|\+\w{6}|)", character, text)


# One engine for all files, because compiled statements are cached by engine.
_engine = create_engine("sqlite://", creator=_open, poolclass=NullPool)


class SqliteFile:
    port: int | None = None

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self._ours = False
        self.schema = Schema()

    def create(self, scripts: tuple[Script, ...], *, overwrite: bool) -> None:
        template = _templates.get(scripts)
        try:
            if overwrite:
                self._remove()
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("xb") as file:
                self._ours = True
                file.write(template[0] if template else b"")
            if template is None:
                self.load(scripts)
                if len(_templates) >= _TEMPLATES_KEPT:
                    del _templates[next(iter(_templates))]
                template = _templates[scripts] = (self.path.read_bytes(), self.schema)
        except FileExistsError:
            raise CouldNotTell(
                f"{self.path} exists, and the harness did not create it. Move it away, or set "
                "database.overwrite_existing = true to lose it, or database.prepared = true to use it."
            ) from None
        except OSError as error:
            raise CouldNotTell(f"Cannot write {self.path}: {error.strerror}.") from None
        self.schema = template[1]

    def load(self, scripts: tuple[Script, ...]) -> None:
        for script in scripts:
            with self.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
                run_script(connection, script)

    def connect(self) -> Connection:
        if not self.path.is_file():
            raise CouldNotTell(f"The database {self.path} is not there: it has gone away, or was never made.")
        _opening.set(self.path)
        return _engine.connect()

    def values(self, path: Callable[[Path], str], server_url: str | None) -> dict[str, str]:
        seen = path(self.path)
        return {"url": URL.create("sqlite", database=seen).render_as_string(), "path": seen, "name": seen}

    def close(self) -> None:
        if self._ours:
            self._ours = False
            self._remove()

    def _remove(self) -> None:
        try:
            for suffix in ("", "-journal", "-wal", "-shm"):
                Path(f"{self.path}{suffix}").unlink(missing_ok=True)
        except OSError as error:
            raise CouldNotTell(f"Cannot remove {self.path}: {error.strerror}.") from None
