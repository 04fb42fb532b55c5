"""Database URLs, the drivers behind them, and the wording of their errors."""

import math
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, SQLAlchemyError

from harness.errors import CouldNotTell, did_you_mean

_DIALECTS = {
    "sqlite": "sqlite",
    "postgresql": "postgresql",
    "postgres": "postgresql",
    "mariadb": "mariadb",
    "mysql": "mariadb",
    "mssql": "mssql",
}
# Each dialect is also the name of the extra that installs its driver.
_DRIVERS = {"postgresql": "postgresql+psycopg", "mariadb": "mysql+pymysql", "mssql": "mssql+pymssql"}
_TIMEOUT_ARGUMENTS = {"postgresql": "connect_timeout", "mariadb": "connect_timeout", "mssql": "login_timeout"}
DEFAULT_PORTS = {"postgresql": 5432, "mariadb": 3306, "mssql": 1433}
# Waiting mends none of these. A SQL Server that is starting "does not exist", and then refuses logins.
_LASTING = re.compile(
    r'authentication failed|access denied|login failed(?!.*upgrade mode)|" does not exist|unknown database',
    re.IGNORECASE,
)


def parse(text: str) -> URL:
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        url = None
    # The text is not repeated, since nobody can say where its password is.
    if url is None or "@" in (url.host or ""):
        raise CouldNotTell(
            "The database URL is not of the form postgresql://user:password@host:port/name. "
            "In a password, write @ as %40."
        )
    kind = url.get_backend_name()
    if kind not in _DIALECTS:
        raise CouldNotTell(f'There is no support for "{kind}" databases.{did_you_mean(kind, _DIALECTS)}')
    # The driver would prefer it to the name of the scenario's database.
    if options := sorted(url.query.keys() & {"dbname", "database", "db"}):
        raise CouldNotTell(f"In the database URL, put the name after the /, not in ?{options[0]}=.")
    return url


def dialect_of(url: URL) -> str:
    return _DIALECTS[url.get_backend_name()]


def masked(url: URL) -> str:
    return url.set(query={}).render_as_string(hide_password=True)


def server_engine(url: URL, *, query_seconds: float | None = None, **options: Any) -> Engine:
    """Always with the driver of our extra. One that the URL names is for the game."""
    dialect = dialect_of(url)
    arguments = {
        _TIMEOUT_ARGUMENTS[dialect]: 5,
        **(_query_limit(url, query_seconds) if query_seconds else {}),
    }
    if dialect == "postgresql":  # From a SQL_ASCII database the driver would give bytes.
        arguments["client_encoding"] = "utf8"
    try:
        return create_engine(url.set(drivername=_DRIVERS[dialect]), connect_args=arguments, **options)
    except ImportError:
        raise CouldNotTell(
            f"The driver for {dialect} is not installed. Run: pip install 'mud-harness[{dialect}]'"
        ) from None


def _query_limit(url: URL, seconds: float) -> dict[str, object]:
    """A game that holds a lock while its clock stands still would otherwise block us for ever."""
    match dialect_of(url):
        case "postgresql":
            return {
                "options": f"{url.query.get('options', '')} -c statement_timeout={math.ceil(seconds * 1000)}"
            }
        case "mariadb":
            return {"read_timeout": seconds}
        case _:
            return {"timeout": math.ceil(seconds)}


def connect_patiently(engine: Engine, url: URL, seconds: float) -> Connection:
    deadline = time.monotonic() + seconds
    pause = 0.02
    while True:
        try:
            return engine.connect()
        except DBAPIError as error:
            said = words(error, url)
            if _LASTING.search(said):
                raise CouldNotTell(f"The database at {masked(url)} refused the connection: {said}") from None
            if time.monotonic() >= deadline:
                raise CouldNotTell(
                    f"The database at {masked(url)} did not answer within {seconds:g} s "
                    f"(database.connect_seconds): {said}"
                ) from None
        except TypeError as error:
            raise CouldNotTell(f"The driver does not take an option of the database URL: {error}") from None
        time.sleep(max(0, min(pause, deadline - time.monotonic())))
        pause = min(pause * 2, 1)


def words(error: Exception, url: URL | None = None) -> str:
    """What the database said, without SQLAlchemy's additions."""
    original = getattr(error, "orig", None) or error
    match original.args:
        case (int(), str(message)) if message:
            said = message
        case (int(), bytes(raw)) | ((int(), bytes(raw)),):  # pymssql
            said = raw.decode(errors="replace").strip()
        case _:
            said = str(original).strip()
    for password in (url.password, url.query.get("password")) if url else ():
        # A short one is likelier to be part of a word than to have been echoed.
        if isinstance(password, str) and len(password) > 3:
            said = said.replace(password, "***")
    return said


@contextmanager
def explained(doing: str) -> Iterator[None]:
    try:
        yield
    except (SQLAlchemyError, UnicodeError, OverflowError) as error:
        gone = isinstance(error, DBAPIError) and error.connection_invalidated
        raise CouldNotTell(
            f"Cannot {doing}: {'the database has gone away or hangs: ' * gone}{words(error)}"
        ) from None
