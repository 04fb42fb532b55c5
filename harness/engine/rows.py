"""Compares and shows database rows."""

from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal

from harness import names
from harness.errors import Failed

NULL = "NULL"
_MOST_SHOWN = 20

Row = Mapping[str, object]


def cell_text(value: object) -> str:
    """The same text for the same value, whichever engine stored it."""
    if value is None:
        return NULL
    if isinstance(value, bool) or (isinstance(value, float | Decimal) and value % 1 == 0):
        return str(int(value))
    return str(value)


def show_rows(rows: Sequence[Row]) -> str:
    if not rows:
        return "  (no rows)"
    lines = [list(rows[0]), *([cell_text(value) for value in row.values()] for row in rows[:_MOST_SHOWN])]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    table = ["  | " + " | ".join(map(str.ljust, line, widths)) + " |" for line in lines]
    if len(rows) > _MOST_SHOWN:
        table.append(f"  ... and {len(rows) - _MOST_SHOWN} more")
    return "\n".join(table)


def require_same_rows(source: str, found: Sequence[Row], expected: Sequence[Row]) -> None:
    """The same rows in any order, judged by the columns that `expected` names."""
    if found and expected:
        columns = [names.find(column, found[0], "column") for column in expected[0]]
        found = [{column: row[column] for column in columns} for row in found]
    if _tally(found) != _tally(expected):
        raise Failed(f"{source} has these rows:\n\n{show_rows(found)}\n\nExpected:\n\n{show_rows(expected)}")


def _tally(rows: Sequence[Row]) -> Counter[tuple[str, ...]]:
    return Counter(tuple(map(cell_text, row.values())) for row in rows)
