"""Checks the game's database and saved characters, once every command has run."""

from collections.abc import Callable, Sequence

from harness.engine import rows, waiting
from harness.engine.evidence import aliases
from harness.engine.wanted import Wanted
from harness.engine.world import World
from harness.errors import Failed
from harness.values import as_value


def _look(world: World, read: Callable[[], waiting.Found]) -> waiting.Found:
    return waiting.look(world, read, absence=False)


def query(world: World, sql: str) -> list[dict[str, object]]:
    return _look(world, lambda: world.database.query(aliases.to_game(sql, world.lease.aliases)))


def expect_query(world: World, sql: str, expected: Sequence[rows.Row]) -> None:
    world.checks.count()
    rows.require_same_rows("The query's result", query(world, sql), expected)


def expect_query_value(world: World, sql: str, wanted: Wanted) -> None:
    found = query(world, sql)
    if len(found) != 1 or len(found[0]) != 1:
        raise Failed(f"The query did not return one value:\n\n{rows.show_rows(found)}")
    world.checks.compare("The query's result", wanted, as_value(rows.cell_text(*found[0].values())))


def expect_rows(world: World, table: str, expected: Sequence[rows.Row]) -> None:
    world.checks.count()
    rows.require_same_rows(f"The table {table}", _look(world, lambda: world.database.rows(table)), expected)


def expect_saved(world: World, name: str, field: str, wanted: Wanted) -> None:
    value = _look(world, lambda: world.server.seeder.saved_field(world.lease.aliases.get(name, name), field))
    world.checks.compare(f'The saved {field} of "{name}"', wanted, as_value(rows.cell_text(value)))
