"""A scenario's database, as the rest of the harness sees it."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from harness.errors import CouldNotTell
from harness.profile import Profile
from harness.seeding.placeholders import Values
from harness.seeding.plan import Plan


class Database(Protocol):
    port: int | None
    ids: dict[str, Values]  # of the characters that were inserted, by name

    def values(self, *, path: Callable[[Path], str], server_url: str | None) -> dict[str, str]:
        """The {database_...} placeholders, as the server sees them."""

    def insert_characters(self, plan: Plan, scenario: Values) -> None: ...

    def insert_rows(self, plan: Plan) -> None: ...

    def query(self, sql: str) -> list[dict[str, object]]: ...

    def rows(self, table: str) -> list[dict[str, object]]: ...

    def saved_field(self, character: str, field: str) -> object: ...

    def can_be_renewed(self) -> bool:
        """Whether it is this server's alone, so that it can be kept while other servers come and go."""

    def renew(self) -> None:
        """As it was created, under the same name. A file is left to whoever puts the scratch folder back."""

    def close(self) -> None:
        """Drop what the harness created."""


def create_database(profile: Profile, plan: Plan, *, workdir: Path, url: str | None) -> Database | None:
    """A fresh database with the plan's fixtures in it, if the profile has a [database]."""
    if profile.database is None:
        if url:
            raise CouldNotTell("A database URL is set, but the profile has no [database] to use it.")
        return None
    from harness.seeding.sql.scenario import ScenarioDatabase

    return ScenarioDatabase(profile, profile.database, plan, workdir=workdir, url=url)


def close_all() -> None:
    """Drop the scratch and template databases of this process, and of no other, its parent included."""
    if "harness.seeding.sql.servers" in sys.modules:
        from harness.seeding.sql.servers import close_servers

        close_servers()
