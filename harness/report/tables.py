"""The table of one vital: turn, value, change and cause."""

from collections import defaultdict
from collections.abc import Container, Sequence

from harness.report.excerpts import excerpt
from harness.report.headlines import expectation, read_in_mid_turn
from harness.report.history import Row, history
from harness.report.words import causes_of, counted, label, one_line
from harness.timeline import Check, Visit

_WIDEST_ALIGNED_CAUSE = 60  # one long cause must not push every mark off the screen


def draw(
    visit: Visit, vital: str, checks: Sequence[Check], *, has_causes: bool, only: Container[int] | None = None
) -> str:
    """`only` holds the turns to show, if not all."""
    marked: dict[int, list[Check]] = defaultdict(list)
    for check in checks:
        if check.vital == vital and (check.when or not check.passed):
            marked[check.turn].append(check)
    every_row = [row for row in history(visit, vital) if not _is_blank(row) or row.turn.number in marked]
    rows = [row for row in every_row if only is None or row.turn.number in only]

    heading = ("turn", label(vital), "change", "cause" if has_causes else "")
    cells = [_cells(row, has_causes) for row in rows]
    widths = [max(map(len, column)) for column in zip(heading, *cells, strict=True)]
    widths[3] = min(widths[3], _WIDEST_ALIGNED_CAUSE)
    indent = " " * (sum(widths[:3]) + 8)

    lines = [_aligned(heading, widths).rstrip()]
    next_turn = 0
    for row, row_cells in zip(rows, cells, strict=True):
        number = row.turn.number
        lines += _gap(number - next_turn, widths[0])
        lines.append(f"{_aligned(row_cells, widths)} {_mark(visit, marked[number])}".rstrip())
        if _needs_excerpt(row, has_causes):
            lines += [indent + line for line in excerpt(visit, row.since, number)]
        next_turn = number + 1
    if every_row:
        lines += _gap(every_row[-1].turn.number + 1 - next_turn, widths[0])
    return "\n".join(lines)


def _is_blank(row: Row) -> bool:
    return row.turn.ended_at is None and row.value is None and not row.causes


def _needs_excerpt(row: Row, has_causes: bool) -> bool:
    return bool(row.unexplained) if has_causes and row.change is not None else row.changed


def _cells(row: Row, has_causes: bool) -> tuple[str, str, str, str]:
    return (
        "now" if row.turn.ended_at is None else str(row.turn.number),
        "-" if row.value is None else one_line(row.value),
        f"{row.change:+}" if row.change else "",
        causes_of(row.causes, row.unexplained) if has_causes else "",
    )


def _aligned(cells: Sequence[str], widths: Sequence[int]) -> str:
    turn, value, change, cause = cells
    numbers = f"  {turn:>{widths[0]}}  {value:>{widths[1]}}  {change:>{widths[2]}} "
    return f"{numbers} {cause:{widths[3]}}" if widths[3] else numbers


def _gap(turns: int, width: int) -> list[str]:
    return [f"  {'...':>{width}}  {counted(turns, 'turn')} not shown"] if turns > 0 else []


def _mark(visit: Visit, checks: Sequence[Check]) -> str:
    marks = []
    for check in checks:
        when = check.when or ("in mid-turn" if read_in_mid_turn(visit, check) else None)
        found = [one_line(f"{check.actual} {when}")] if when else []
        marks.append(", ".join(found + [expectation(check)] * (not check.passed)))
    return "<- " + "; ".join(marks) if marks else ""
