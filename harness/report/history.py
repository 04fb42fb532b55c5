"""One vital through a visit: its value on each turn, and what accounts for each change."""

from dataclasses import dataclass

from harness.timeline import Change, Turn, Visit
from harness.values import Number, Value, added


@dataclass(slots=True)
class Row:
    turn: Turn
    value: Value | None  # None if the turn had no reading
    causes: list[Change]
    since: int  # the first turn after the previous reading
    changed: bool = False
    change: Number | None = None  # None for text, and where there is nothing to compare
    unexplained: Number = 0


def history(visit: Visit, vital: str) -> list[Row]:
    """A row for each turn. Causes on turns with no reading count toward the next reading."""
    rows = []
    previous: Value | None = None
    since = 0
    accounted: Number = 0
    for turn in visit.turns:
        causes = [change for change in turn.changes if change.vital == vital]
        accounted += sum(cause.amount for cause in causes)
        row = Row(turn, turn.vitals.get(vital), causes, since)
        rows.append(row)
        if row.value is None:
            continue
        row.changed = previous is not None and row.value != previous
        if isinstance(row.value, Number) and isinstance(previous, Number):
            row.change = added(row.value, -previous)
            row.unexplained = added(row.change, -accounted)
        previous, since, accounted = row.value, turn.number + 1, 0
    return rows


def reading(visit: Visit, vital: str, turn: int) -> Value | None:
    return visit.turns[turn].vitals.get(vital) if 0 <= turn < len(visit.turns) else None


def in_progress(visit: Visit, turn: int) -> bool:
    return turn >= len(visit.turns) or visit.turns[turn].ended_at is None
