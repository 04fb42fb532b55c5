"""A database's tables and columns, found whatever their letter case."""

import re
from collections.abc import Mapping

from sqlalchemy import BigInteger, Column, Connection, Integer, MetaData, Table, func, inspect, select
from sqlalchemy.engine.interfaces import ReflectedColumn
from sqlalchemy.types import NullType

from harness.errors import CouldNotTell, did_you_mean

_WHOLE_NUMBER = re.compile(r"\s*[-+]?\d+\s*|true|false", re.IGNORECASE)


class KnownTable:
    """Its columns are untyped, so that the database itself reads each value, as it would in a fixture."""

    def __init__(self, schema: str | None, name: str, columns: list[ReflectedColumn], dialect: str) -> None:
        self.name = name
        self._whole_numbers = {column["name"] for column in columns if isinstance(column["type"], Integer)}
        self._generated = next((column["name"] for column in columns if column.get("autoincrement")), None)
        # SQL Server refuses OUTPUT on a table with a trigger. Without it, the id comes from scope_identity().
        self.core = Table(name, MetaData(), schema=schema, implicit_returning=dialect != "mssql")
        for column in columns:
            generated = column["name"] == self._generated
            kind = BigInteger() if generated else NullType()
            self.core.append_column(Column(column["name"], kind, primary_key=generated))
        self._names = [column["name"] for column in columns]
        self._insert = self.core.insert()

    def column(self, name: str) -> str:
        return _match(name, self._names, f'The table "{self.name}" has no column')

    def insert(
        self, connection: Connection, row: Mapping[str, object], id_column: str | None = None
    ) -> object:
        """Returns the row's id. If neither `row` nor the database gives one, it is the highest plus 1."""
        cells = {self.column(name): value for name, value in row.items()}
        key = self.column(id_column) if id_column else None
        if key is not None and key not in cells and key != self._generated:
            if key not in self._whole_numbers:
                raise CouldNotTell(
                    f"{self.name}.{key} is no whole number, so give it a value in the profile."
                )
            cells[key] = (connection.scalar(select(func.max(self.core.c[key]))) or 0) + 1
        for name, value in cells.items():
            # SQLite would store it, and the game would be blamed for what follows.
            if name in self._whole_numbers and isinstance(value, str) and not _WHOLE_NUMBER.fullmatch(value):
                raise CouldNotTell(f'{self.name}.{name} holds whole numbers, and "{value}" is not one.')
        sent = cells
        if connection.dialect.name == "postgresql":  # It converts text to any type, but not 1 to true.
            sent = {name: None if value is None else str(value) for name, value in cells.items()}
        result = connection.execute(self._insert, sent)
        if key is None:
            return None
        return cells[key] if key in cells else next(iter(result.inserted_primary_key or ()), None)


class Schema:
    """Remembers what it has reflected. Databases made from the same fixtures share one."""

    def __init__(self) -> None:
        self._tables: dict[str, KnownTable] = {}

    def table(self, connection: Connection, name: str) -> KnownTable:
        if name not in self._tables:
            self._tables[name] = _reflect(connection, name)
        return self._tables[name]


def _reflect(connection: Connection, name: str) -> KnownTable:
    inspector = inspect(connection)
    schema = None
    # On the other engines a schema is another database.
    if "." in name and connection.dialect.name in ("postgresql", "mssql"):
        prefix, _, name = name.partition(".")
        schema = _match(prefix, inspector.get_schema_names(), "The database has no schema")
    names = inspector.get_table_names(schema) + inspector.get_view_names(schema)
    if not names:
        raise CouldNotTell(
            f'The database has no table "{name}", nor any other. Does the scenario use a fixture?'
        )
    found = _match(name, names, "The database has no table")
    return KnownTable(schema, found, inspector.get_columns(found, schema), connection.dialect.name)


def _match(name: str, names: list[str], missing: str) -> str:
    if name in names:
        return name
    for candidate in names:
        if candidate.casefold() == name.casefold():
            return candidate
    raise CouldNotTell(f'{missing} "{name}".{did_you_mean(name, names)}')
