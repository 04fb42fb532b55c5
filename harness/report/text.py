"""Timelines as text for a terminal. No control character of the game's gets through."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from harness.report.difference import Difference, first_difference
from harness.report.headlines import headlines, last_telling_turn
from harness.report.history import history
from harness.report.tables import draw
from harness.report.words import label, one_line, printable
from harness.timeline import Check, Timeline, Visit

__all__ = ["Difference", "explain", "first_difference", "label", "mismatch", "printable", "table"]

_LONGEST_WHOLE_TABLE = 20
_TURNS_BEFORE = 5
_TURNS_AFTER = 2
_MOST_FAILED_TURNS = 12


def table(visit: Visit, vital: str, explained: Collection[str]) -> str:
    """Every turn of one vital, with failed checks marked. `explained` are the vitals with log patterns."""
    return draw(visit, vital, visit.checks, has_causes=vital in explained)


def mismatch(
    visit: Visit, checks: Sequence[Check], explained: Collection[str], *, named: bool = False
) -> str:
    """Why `checks` failed, then the turns around them. With `named`, it says whose vitals they are."""
    failed = [check for check in checks if not check.passed]
    recorded = {id(check) for check in visit.checks}
    known = [*visit.checks, *(check for check in checks if id(check) not in recorded)]
    owner = f"{one_line(visit.player)}'s " if named else ""
    parts = ["\n".join(headlines(visit, failed, known, owner))]
    # The game runs on after a failure only to find a late value. Otherwise that turn is noise.
    shown = Visit(visit.player, visit.turns[: last_telling_turn(visit, known) + 1])
    for vital in dict.fromkeys(check.vital for check in failed):
        turns = sorted({check.turn for check in failed if check.vital == vital})
        only = _around(turns) if len(shown.turns) > _LONGEST_WHOLE_TABLE else None
        if only and any(check.when for check in failed):  # A timer's last periods may be many turns back.
            only |= {*[row.turn.number for row in history(shown, vital) if row.changed][-_TURNS_BEFORE:]}
        parts.append(draw(shown, vital, known, has_causes=vital in explained, only=only))
    return "\n\n".join(parts)


def explain(timeline: Timeline) -> str:
    """The verdict, then a whole table for each vital that was checked or that changed."""
    verdict = "failed, as a known bug" if timeline.known_bug else timeline.verdict
    place = f" ({timeline.location})" if timeline.location else ""
    parts = [one_line(f"{timeline.name or 'Scenario'}{place}: {verdict}")]
    if timeline.message:
        # A failed check's message goes on to a table, which is shown whole below.
        parts.append(re.split(r"\n\n +turn  ", printable(timeline.message))[0].rstrip())
    logins: Counter[str] = Counter()
    for visit in timeline.visits:
        logins[visit.player] += 1
        if len(timeline.visits) > 1:
            again = f", login {logins[visit.player]}" if logins[visit.player] > 1 else ""
            parts.append(f"{one_line(visit.player)}{again}:")
        tables = [table(visit, vital, timeline.explained) for vital in _telling_vitals(visit)]
        parts += tables or ["No vitals were read."]
    if not timeline.visits:
        parts.append("No player logged on.")
    return "\n\n".join(parts)


def _around(turns: Sequence[int]) -> set[int]:
    return {
        near
        for turn in turns[:_MOST_FAILED_TURNS]
        for near in range(turn - _TURNS_BEFORE, turn + _TURNS_AFTER + 1)
    }


def _telling_vitals(visit: Visit) -> list[str]:
    read = list(dict.fromkeys(vital for turn in visit.turns for vital in turn.vitals))
    moved = [vital for vital in read if any(row.changed or row.causes for row in history(visit, vital))]
    checked = [check.vital for check in visit.checks]
    return list(dict.fromkeys(checked + moved)) or read[:1]
