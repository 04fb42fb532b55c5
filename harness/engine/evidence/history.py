"""When each text and reading reached one player, for steps that count in something other than turns."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from harness.engine.evidence.turns.splitter import Sample

_LONGEST_MARKER = 1000


class Arrival(NamedTuple):
    at: int
    pieces: int  # how many pieces of text had then come
    sample: Sample | None  # the latest reading, unless the vitals were unknown


class History:
    def __init__(self, pieces: list[str], markers: Mapping[str, re.Pattern[str]]) -> None:
        self.arrivals: list[Arrival] = []
        self.marks: dict[str, list[int]] = {timer: [] for timer in markers}  # when its marker came
        self.before_action = 0  # how many arrivals preceded the last action
        self.action_at = -1
        self.read_at_action = False  # a reading came at that instant, and after the action before it
        self.unread_at_action = False
        self.closed_at: int | None = None
        self._commands_at: list[int] = []  # when anybody's command was sent, or ran late
        self._pieces = pieces
        self._markers = markers
        self._open_line = ""

    def add(self, now: int, text: str, sample: Sample | None) -> None:
        self.arrivals.append(Arrival(now, len(self._pieces), sample))
        if self._markers:
            text = self._open_line + text
            for timer, marker in self._markers.items():
                marks = self.marks[timer]
                is_new = any(match.end() > len(self._open_line) for match in marker.finditer(text))
                marks += [now] if is_new and now not in marks[-1:] else []
            self._open_line = text.rpartition("\n")[2][-_LONGEST_MARKER:]

    def on_action(self, now: int, *, unread: bool) -> None:
        """`unread`: an earlier command may have outdated the latest reading."""
        latest = self.sample_in(len(self.arrivals))
        is_new = latest is not self.sample_in(self.before_action)
        self.unread_at_action = unread
        self.read_at_action = latest is not None and latest.at == now and is_new and not unread
        self.before_action, self.action_at = len(self.arrivals), now
        self.on_command_running(now)

    def on_command_running(self, now: int) -> None:
        self._commands_at.append(now)

    def had_command(self, first: int, last: int) -> bool:
        return any(first <= at <= last for at in self._commands_at)

    def count(self, until: int) -> int:
        """How many arrivals there had been by then."""
        return bisect_right(self.arrivals, until, key=lambda arrival: arrival.at)

    def mark(self, timer: str, after: int) -> int | None:
        """When the timer's marker next came."""
        marks = self.marks[timer]
        index = bisect_right(marks, after)
        return marks[index] if index < len(marks) else None

    def pieces_in(self, count: int) -> int:
        """How many pieces of text that many arrivals brought."""
        return self.arrivals[count - 1].pieces if count else 0

    def text(self, after: int, until: int) -> str:
        return "".join(self._pieces[self.pieces_in(self.count(after)) : self.pieces_in(self.count(until))])

    def sample_in(self, count: int) -> Sample | None:
        """The reading that stood after that many arrivals."""
        return self.arrivals[count - 1].sample if count else None

    def sample_at(self, time: int) -> Sample | None:
        return self.sample_in(self.count(time))

    def samples(self, first: int, until: int) -> Iterator[Sample]:
        """The readings that came by then, after the `first` arrivals."""
        last = self.sample_in(first)
        for index in range(first, self.count(until)):
            if (sample := self.arrivals[index].sample) and sample is not last:
                yield (last := sample)
