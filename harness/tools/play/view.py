"""What the person at the keyboard is shown."""

import re
from collections.abc import Callable, Iterator, Sequence

from harness.engine.client import Client
from harness.report.excerpts import is_full_screen, news, text_lines
from harness.report.history import Row, history
from harness.report.words import causes_of, counted, label, one_line, printable, shortened
from harness.timeline import Timeline, Turn
from harness.wire import Screen

_MOST_TURNS = 20
_CLEAR_SCREEN = "\x1b[2J"


class View:
    def __init__(
        self,
        timeline: Timeline,
        client: Client,
        vitals: Sequence[str],
        mask: Callable[[str], str],
        colour: bool,
    ) -> None:
        """The first of `vitals`, if the game has any, is shown for each turn."""
        self.client, visit = client, client.record.visit
        self._visit, self._vital, self._mask, self._colour = visit, next(iter(vitals), ""), mask, colour
        self._has_causes, self._rows = self._vital in timeline.explained, timeline.screen[1]
        self._screen = Screen(*timeline.screen)
        self._status_fields = {_without_numbers(line) for line in text_lines(visit.turns[0])}
        self._raw_shown = self._text_shown = self._turns_shown = 0
        self._lines_shown: set[str] = set()  # of the turn that was in progress at the last update

    def update(self) -> tuple[str, str]:
        """What has come since the last call: with a line for each turn that has ended, and as it came."""
        raw, text = self._take()
        output = (
            re.sub(r"\n{3,}", "\n\n", self.screen()) if is_full_screen(raw) else printable(text).strip("\n")
        )
        turns = list(self._ended_turns())
        self._lines_shown = {line.strip() for line in text_lines(self._visit.turns[-1])}
        return "\n".join(filter(None, [output, *turns])), raw

    def recent(self) -> str:
        """As it came, enough to fill a screen."""
        raw = self._mask("".join(turn.raw for turn in self._visit.turns))
        if is_full_screen(raw) and _CLEAR_SCREEN in raw:
            return raw[raw.rindex(_CLEAR_SCREEN) :]
        return "\n".join(raw.split("\n")[-self._rows :])

    def screen(self) -> str:
        lines = self._screen.styled_lines() if self._colour else self._screen.lines()
        return "\n".join(lines).strip("\n")

    def _take(self) -> tuple[str, str]:
        raw = "".join(turn.raw for turn in self._visit.turns)[self._raw_shown :]
        text = "".join(turn.text for turn in self._visit.turns)[self._text_shown :]
        self._raw_shown += len(raw)
        self._text_shown += len(text)
        raw, text = self._mask(raw), self._mask(text)
        self._screen.feed(raw)
        return raw, text

    def _ended_turns(self) -> Iterator[str]:
        if self._turns_shown >= len(self._visit.turns) - 1:
            return
        rows = history(self._visit, self._vital)[self._turns_shown : -1]
        self._turns_shown += len(rows)
        if len(rows) > _MOST_TURNS:
            yield f"-- {counted(len(rows) - _MOST_TURNS, 'turn')} not shown: /table has them"
        for row in rows[-_MOST_TURNS:]:
            yield self._summary(row)
            if row is not rows[-1] and row.turn.number > 0 and is_full_screen(row.turn.raw):
                yield from self._drawn_over(row.turn, self._lines_shown if row is rows[0] else set())

    def _summary(self, row: Row) -> str:
        if not self._vital:
            return f"-- turn {row.turn.number}"
        value = "not read" if row.value is None else one_line(row.value)
        change = f" ({row.change:+})" if row.change else ""
        causes = causes_of(row.causes, row.unexplained) if self._has_causes else ""
        return f"-- turn {row.turn.number}: {label(self._vital)} {value}{change}  {causes}".rstrip()

    def _drawn_over(self, turn: Turn, shown: set[str]) -> Iterator[str]:
        """The messages of a screen that a later turn has replaced."""
        for line in news(self._visit, turn):
            if line not in shown and _without_numbers(line) not in self._status_fields:
                yield f"     {shortened(line)}"


def _without_numbers(line: str) -> str:
    return re.sub(r"-?\d+", "", line).strip()
