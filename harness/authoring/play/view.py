"""What the person at the keyboard is shown."""

from collections.abc import Iterator

from harness.report.excerpts import is_full_screen, news
from harness.report.history import history
from harness.report.words import causes_of, counted, label, one_line, printable, shortened
from harness.timeline import Timeline, Visit
from harness.wire import Screen

_MOST_TURNS = 20


class View:
    def __init__(self, timeline: Timeline, visit: Visit, vital: str, *, colour: bool) -> None:
        self._timeline, self._visit, self._vital, self._colour = timeline, visit, vital, colour
        self._screen = Screen(*timeline.screen)
        self._full_screen = False
        self._raw_shown = self._text_shown = self._turns_shown = 0

    def update(self) -> str:
        """What has come since the last call, then a line for each turn that has ended."""
        raw, text = self._take()
        # A full-screen game may answer with a plain line, which still belongs on its screen.
        self._full_screen = self._full_screen or is_full_screen(raw)
        if not raw:
            output = ""
        elif self._full_screen:
            output = self.screen()
        else:
            output = printable(text).strip("\n")
        return "\n".join(filter(None, [output, *self._ended_turns()]))

    def screen(self) -> str:
        lines = self._screen.styled_lines() if self._colour else self._screen.lines()
        return "\n".join(lines).strip("\n")

    def _take(self) -> tuple[str, str]:
        raw = "".join(turn.raw for turn in self._visit.turns)[self._raw_shown :]
        text = "".join(turn.text for turn in self._visit.turns)[self._text_shown :]
        self._raw_shown += len(raw)
        self._text_shown += len(text)
        self._screen.feed(raw)
        return raw, text

    def _ended_turns(self) -> Iterator[str]:
        rows = history(self._visit, self._vital)[self._turns_shown : -1]
        self._turns_shown += len(rows)
        if len(rows) > _MOST_TURNS:
            yield f"-- {counted(len(rows) - _MOST_TURNS, 'turn')} not shown: /table has them"
        for row in rows[-_MOST_TURNS:]:
            value = "not read" if row.value is None else one_line(row.value)
            change = f" ({row.change:+})" if row.change else ""
            causes = causes_of(row.causes, row.unexplained) if self._vital in self._timeline.explained else ""
            yield f"-- turn {row.turn.number}: {label(self._vital)} {value}{change}  {causes}".rstrip()
            if (
                self._full_screen and row is not rows[-1] and row.turn.number > 0
            ):  # Its screen was drawn over.
                yield from (f"     {shortened(line)}" for line in news(self._visit, row.turn))
