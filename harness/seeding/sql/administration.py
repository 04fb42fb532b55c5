"""How each engine lists and drops databases, and shows that a run is alive."""

from contextlib import suppress

from sqlalchemy import Connection, text
from sqlalchemy.exc import DBAPIError

# A run is a number of 56 bits. Its lock lasts as long as its connection, so it ends with the process.
_LOCK = {
    "postgresql": "SELECT pg_advisory_lock({run})",
    "mariadb": "SELECT GET_LOCK('mud_harness_{run}', 10)",
    "mssql": "EXEC sp_getapplock 'mud_harness_{run}', 'Exclusive', 'Session'",
}
_IS_LOCKED = {
    # pg_locks covers all databases, whereas trying the lock would see only the one we are in.
    "postgresql": (
        "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' "
        "AND (classid::bigint << 32 | objid::bigint) = {run}"
    ),
    "mariadb": "SELECT IS_USED_LOCK('mud_harness_{run}')",
    "mssql": "SELECT 1 - APPLOCK_TEST('public', 'mud_harness_{run}', 'Exclusive', 'Session')",
}
_STAY_CONNECTED = {
    "postgresql": "SELECT set_config(name, '0', false) FROM pg_settings WHERE name = 'idle_session_timeout'",
    "mariadb": "SET SESSION wait_timeout = 2147483, lock_wait_timeout = 30",
}
_LIST = {
    "postgresql": "SELECT datname FROM pg_database",
    "mariadb": "SHOW DATABASES",
    "mssql": "SELECT name FROM sys.databases",
}


class Administrator:
    def __init__(self, connection: Connection, dialect: str) -> None:
        self.connection = connection
        self._dialect = dialect

    def lock(self, run: int) -> None:
        if self._dialect in _STAY_CONNECTED:
            self._execute(_STAY_CONNECTED[self._dialect])
        self._execute(_LOCK[self._dialect].format(run=run))

    def is_alive(self, run: int) -> bool:
        return bool(self.connection.scalar(text(_IS_LOCKED[self._dialect].format(run=run))))

    def databases(self) -> list[str]:
        return list(self.connection.scalars(text(_LIST[self._dialect])))

    def create(self, name: str, template: str | None = None) -> None:
        options = ""
        if self._dialect == "postgresql":
            # template0, because a visitor to the default template would make this fail.
            options = f" TEMPLATE {self._quote(template or 'template0')}"
            # A server set up with no locale has no encoding either, and drivers then give a game bytes.
            if self.connection.scalar(text("SHOW server_encoding")) == "SQL_ASCII":
                options += " ENCODING 'UTF8'"
        elif self._dialect == "mariadb":
            options = " CHARACTER SET utf8mb4"
        self._execute(f"CREATE DATABASE {self._quote(name)}{options}")

    def drop(self, name: str) -> None:
        """Sessions that are still in it are ended."""
        quoted = self._quote(name)
        if self._dialect == "mariadb":
            sessions = text("SELECT id FROM information_schema.processlist WHERE BINARY db = :name")
            for session in self.connection.scalars(sessions, {"name": name}).all():
                with suppress(DBAPIError):  # It may have ended by itself.
                    self._execute(f"KILL {session:d}")
        elif self._dialect == "mssql" and name in self.databases():
            self._execute(f"ALTER DATABASE {quoted} SET SINGLE_USER WITH ROLLBACK IMMEDIATE")
        self._execute(f"DROP DATABASE IF EXISTS {quoted}{' WITH (FORCE)' * (self._dialect == 'postgresql')}")

    def _quote(self, name: str) -> str:
        return self.connection.dialect.identifier_preparer.quote_identifier(name)

    def _execute(self, sql: str) -> None:
        self.connection.exec_driver_sql(sql)
