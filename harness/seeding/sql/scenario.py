"""One scenario's database, on any engine."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, select

from harness.errors import CouldNotTell
from harness.profile import Profile, fill, state
from harness.seeding.placeholders import Values, name_in_game
from harness.seeding.plan import Plan, find_field
from harness.seeding.sql.hosted import HostedDatabase
from harness.seeding.sql.inserting import check_mapping, insert_batch, insert_character, rows_named
from harness.seeding.sql.schema import Schema
from harness.seeding.sql.scripts import Script
from harness.seeding.sql.sqlite import SqliteFile
from harness.seeding.sql.urls import dialect_of, explained, parse

_PLACEHOLDERS = ("url", "path", "name", "host", "port", "user", "password")


class ScenarioDatabase:
    def __init__(
        self, profile: Profile, section: state.Database, plan: Plan, *, workdir: Path, url: str | None
    ) -> None:
        self._profile = profile
        self._section = section
        self._workdir = workdir
        if url and section.prepared:
            raise CouldNotTell(
                "A database URL is set, but the server makes its own file (database.prepared)."
            )
        url = url or fill(section.url or "", {**profile.folders, "workdir": workdir})
        address = parse(url) if url else URL.create("sqlite")
        dialect = dialect_of(address)
        self._scripts = tuple(
            Script.at(fixture.script(dialect), dialect) for fixture in plan.fixtures if fixture.kind == "sql"
        )
        with explained("create the scenario's database"):
            self._store = self._create(address, workdir)
        self.port = self._store.port
        self.ids: dict[str, Values] = {}

    def _create(self, url: URL, workdir: Path) -> SqliteFile | HostedDatabase:
        section = self._section
        if dialect_of(url) != "sqlite":
            return HostedDatabase(url, self._scripts, section)
        if url.database == ":memory:":
            raise CouldNotTell("The server cannot reach a database in the harness's memory. Use sqlite://")
        file = SqliteFile(workdir / (url.database or section.file))
        if not section.prepared:
            try:
                file.create(self._scripts, overwrite=section.overwrite_existing)
            except BaseException:
                file.close()
                raise
        return file

    def _require_own_file(self) -> None:
        file = self._workdir / self._section.file
        if file.is_relative_to(self._workdir) and not file.resolve().is_relative_to(self._workdir.resolve()):
            raise CouldNotTell(
                f"database.file would be {file.resolve()}, as a link leads out of the scratch folder. "
                "Scenarios would change that database for good. Bring it in with server.copy."
            )

    def values(self, *, path: Callable[[Path], str], server_url: str | None) -> dict[str, str]:
        values = self._store.values(path, server_url)
        return {f"database_{key}": values.get(key, "") for key in _PLACEHOLDERS}

    def insert_characters(self, plan: Plan, scenario: Values) -> None:
        with explained("seed the database"):
            if self._section.prepared and isinstance(self._store, SqliteFile):
                self._require_own_file()
                self._store.load(self._scripts)  # The file was not there any sooner.
            if self._section.characters is None or not (plan.everybody or self._scripts):
                return
            with self._writing() as connection:
                check_mapping(connection, self._store.schema, self._section)
                for name, character in plan.everybody.items():
                    with explained(f'add the character "{name}"'):
                        self.ids[name] = insert_character(
                            connection, self._store.schema, self._profile, character, scenario
                        )

    def insert_rows(self, plan: Plan) -> None:
        if not plan.rows:
            return
        ids = {name: self.ids.get(name, {}) for name in plan.everybody}
        with explained("seed the database"), self._writing() as connection:
            for batch in plan.rows:
                insert_batch(connection, self._store.schema, batch, ids)

    @contextmanager
    def _writing(self) -> Iterator[Connection]:
        with self._store.connect() as connection:
            if connection.dialect.name == "sqlite":  # as strict as the other engines
                connection.exec_driver_sql("PRAGMA foreign_keys = ON")
            yield connection
            connection.commit()

    def query(self, sql: str) -> list[dict[str, object]]:
        """Whatever the query changes is rolled back."""
        with explained(f'run the query "{sql}"'), self._store.connect() as connection:
            if connection.dialect.name == "sqlite":
                connection.exec_driver_sql("PRAGMA query_only = ON")
            result = connection.exec_driver_sql(sql, execution_options={"no_parameters": True})
            if not result.returns_rows:
                raise CouldNotTell(f'"{sql}" is not a query: it cannot give rows.')
            columns = list(result.keys())
            return [dict(zip(columns, row, strict=True)) for row in result]

    def rows(self, table: str) -> list[dict[str, object]]:
        with explained(f'read the table "{table}"'), self._store.connect() as connection:
            # Reflected anew, because the server may have changed the schema since it started.
            known = Schema().table(connection, table)
            return [dict(row) for row in connection.execute(select(known.core)).mappings()]

    def saved_field(self, character: str, field: str) -> object:
        mapping = self._section.characters
        assert mapping is not None
        column = mapping.fields[find_field(field, self._profile)]
        with explained(f'read the character "{character}"'), self._store.connect() as connection:
            table = self._store.schema.table(connection, mapping.table)
            # One that was made in the game has just the name that was typed.
            for name in (name_in_game(self._profile, character), character):
                if rows := rows_named(connection, table, mapping.name, name):
                    if len(rows) > 1:
                        raise CouldNotTell(f'"{table.name}" has {len(rows)} rows named "{name}".')
                    return rows[0][table.column(column)]
        raise CouldNotTell(f'"{table.name}" has no row for the character "{character}".')

    def can_be_renewed(self) -> bool:
        if isinstance(self._store, SqliteFile):
            return self._store.path.resolve().is_relative_to(self._workdir.resolve())
        return not self._section.overwrite_existing

    def renew(self) -> None:
        self.ids.clear()
        if isinstance(self._store, HostedDatabase):
            with explained("create the scenario's database"):
                self._store.renew(self._scripts, self._section)

    def close(self) -> None:
        self._store.close()
