"""Reads the table under a step."""

from harness import names
from harness.errors import CouldNotTell
from harness.game.rows import NULL
from harness.steps.phrases import Context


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
    return [dict(zip(headings, row.cells, strict=True)) for row in context.table.rows]


def filled(row: dict[str, str]) -> dict[str, str]:
    return {heading: cell for heading, cell in row.items() if cell}


def database_rows(context: Context) -> list[dict[str, str | None]]:
    return [{column: None if cell == NULL else cell for column, cell in row.items()} for row in rows(context)]
