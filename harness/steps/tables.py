"""Reads the table under a step."""

from collections.abc import Callable
from contextlib import suppress

from harness import names
from harness.engine.rows import NULL
from harness.engine.vital_checks import find_vital
from harness.errors import CouldNotTell
from harness.game import Wanted
from harness.game.game import world_of
from harness.gherkin.grammar import PLACEHOLDER, amount, fill, wanted_in_cell
from harness.gherkin.matching import remembered_for
from harness.profile.units import find_unit
from harness.seeding.plan import find_field
from harness.steps.phrases import Context
from harness.values import Number


def rows(context: Context, *required: str) -> list[dict[str, str]]:
    """Each row by its headings. Those that are `required` get that spelling, however they were typed."""
    if context.table is None or not context.table.rows:
        raise CouldNotTell("This step needs a table under it, with a row of headings and at least one more.")
    spelling = {names.fold(name): name for name in required}
    headings = [spelling.get(names.fold(heading), heading) for heading in context.table.headings]
    for name in required:
        if name not in headings:
            raise CouldNotTell(f'This step\'s table needs a column "{name}".')
    if len(set(map(names.fold, headings))) < len(headings):
        raise CouldNotTell("This step's table has the same column twice.")
    used = PLACEHOLDER.findall(" ".join(cell for row in context.table.rows for cell in row.cells))
    remembered = remembered_for(context.game, used)
    cells = ([fill(cell, remembered) for cell in row.cells] for row in context.table.rows)
    return [dict(zip(headings, row, strict=True)) for row in cells]


def unit_heading(context: Context, usual: str) -> str:
    """The heading that is `usual`, or else the first that is a unit of time."""
    headings = context.table.headings if context.table else []
    if usual not in map(names.fold, headings):
        for heading in headings:
            with suppress(CouldNotTell):
                find_unit(heading, world_of(context.game).setup.profile.timers)
                return str(heading)
    return usual


def timeline(context: Context, unit: str) -> list[tuple[Number, dict[str, Wanted]]]:
    vitals = world_of(context.game).setup.profile.vitals.names
    return [
        (amount(turn), {vital: wanted_in_cell(cell) for vital, cell in cells.items()})
        for turn, cells in _filled_cells(context, unit, lambda heading: find_vital(heading, vitals))
    ]


def characters(context: Context) -> list[tuple[str, dict[str, str]]]:
    profile = world_of(context.game).setup.profile
    return _filled_cells(context, "name", lambda heading: find_field(heading, profile))


def _filled_cells(
    context: Context, key: str, require_known: Callable[[str], object]
) -> list[tuple[str, dict[str, str]]]:
    """Each row's key and its other cells. A column with no cell filled must still be spelt right."""
    keyed = [(row.pop(key), row) for row in rows(context, key)]
    for heading in keyed[0][1]:
        require_known(heading)
    return [(value, {heading: cell for heading, cell in row.items() if cell}) for value, row in keyed]


def database_rows(context: Context) -> list[dict[str, str | None]]:
    return [{column: None if cell == NULL else cell for column, cell in row.items()} for row in rows(context)]
