"""Turns characters into rows, by the profile's mapping."""

import re
from collections.abc import Mapping

from sqlalchemy import Connection, RowMapping, select

from harness.errors import CouldNotTell
from harness.profile import Profile, fill, state
from harness.seeding.placeholders import Values, character_values, effect_values, item_values
from harness.seeding.plan import Character, Rows
from harness.seeding.sql.schema import KnownTable, Schema
from harness.seeding.sql.sequences import move_sequences_past_ids
from harness.seeding.sql.urls import explained

_REFERENCE = re.compile(r"\{([^{}]+)\.(id|account_id)\}")


def check_mapping(connection: Connection, schema: Schema, section: state.Database) -> None:
    accounts, characters = section.accounts, section.characters
    wanted: list[tuple[str, str, list[str | None]]] = []
    if accounts:
        wanted.append(("accounts", accounts.table, [accounts.id, *accounts.values]))
    if characters:
        columns = [characters.id, characters.name, *characters.values, *characters.fields.values()]
        wanted.append(("characters", characters.table, columns))
    for key, owned in (("effects", section.effects), ("items", section.items)):
        wanted += [(key, owned.table, [*owned.values])] if owned else []
    for key, name, columns in wanted:
        try:
            table = schema.table(connection, name)
            for column in filter(None, columns):
                table.column(column)
        except CouldNotTell as error:
            raise CouldNotTell(f"The profile's [database.{key}] does not fit the schema. {error}") from None


def rows_named(connection: Connection, table: KnownTable, column: str, name: str) -> list[RowMapping]:
    query = select(table.core).where(table.core.c[table.column(column)] == name)
    return list(connection.execute(query).mappings())


def insert_batch(connection: Connection, schema: Schema, batch: Rows, ids: Mapping[str, Values]) -> None:
    table = schema.table(connection, batch.table)
    for number, row in enumerate(batch.rows, start=1):
        with explained(f'add row {number} to "{batch.table}"'):
            table.insert(connection, {column: _with_ids(cell, ids) for column, cell in row.items()})
    move_sequences_past_ids(connection)


def insert_character(
    connection: Connection, schema: Schema, profile: Profile, character: Character, scenario: Values
) -> Values:
    section = profile.database
    if section is None or section.characters is None:
        return {}
    accounts, characters = section.accounts, section.characters
    values = character_values(profile, character, scenario)
    table = schema.table(connection, characters.table)
    if rows_named(connection, table, characters.name, str(values["character"])):
        raise CouldNotTell(f'The fixture has a character "{values["character"]}" already. Pick another name.')
    ids: Values = {}
    if accounts:
        row = _filled(accounts.values, values)
        account_id = schema.table(connection, accounts.table).insert(connection, row, accounts.id)
        if accounts.id:
            ids["account_id"] = account_id
    row = {characters.name: values["character"], **_filled(characters.values, values | ids)}
    # By the table's own spelling, so that a field displaces a constant however each was spelt.
    row = {table.column(column): value for column, value in row.items()}
    for field, value in character.fields.items():
        if field in characters.fields:
            row[table.column(characters.fields[field])] = value
    character_id = table.insert(connection, row, characters.id)
    if characters.id:
        ids["character_id"] = character_id
    for owned, values_of in ((section.effects, effect_values), (section.items, item_values)):
        if owned:
            for each in values_of(profile, character):
                row = _filled(owned.values, values | ids | each)
                schema.table(connection, owned.table).insert(connection, row)
    return ids


def _filled(cells: Mapping[str, state.Value], values: Values) -> Values:
    def fill_cell(cell: state.Value) -> object:
        if not isinstance(cell, str):
            return cell
        if cell.startswith("{") and cell.endswith("}") and cell[1:-1] in values:
            return values[cell[1:-1]]  # A number stays a number.
        return fill(cell, values)

    return {column: fill_cell(cell) for column, cell in cells.items()}


def _with_ids(cell: str | None, ids: Mapping[str, Values]) -> str | None:
    def replace(match: re.Match[str]) -> str:
        name, kind = match.groups()
        if name not in ids:
            return match[0]
        key, section = ("character_id", "characters") if kind == "id" else ("account_id", "accounts")
        if key not in ids[name]:
            raise CouldNotTell(f"{match[0]} needs database.{section}.id in the profile.")
        return str(ids[name][key])

    return None if cell is None else _REFERENCE.sub(replace, cell)
