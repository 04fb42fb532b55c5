"""Reads the file in which the game writes down what happened, and adds to it where each step began."""

from bisect import bisect_right
from collections import defaultdict
from typing import NamedTuple


class Event(NamedTuple):
    moment: int
    time: int  # milliseconds since the first start
    kind: str
    who: str
    cause: int  # the number of a command, or 0
    text: str


class Truth:
    def __init__(self, path):
        path.write_text("")
        self._file = path.open("a+b", buffering=0)
        self._read = 0
        self._origin = None
        self._by_kind = defaultdict(list)
        self.events = []
        self.times = []  # of each moment

    def mark(self, kind, time, text=""):
        """The game is asleep between two steps, so the mark falls between two of its moments."""
        self.refresh()
        self._add([(time, kind, "", 0, text)])

    def refresh(self):
        self._file.seek(self._read)
        data = self._file.read()
        self._read += len(data)
        for moment in data.decode().split("\n\n")[:-1]:
            rows = [line.split("\t") for line in moment.split("\n")]
            self._origin = self._origin or int(rows[0][0])
            self._add(
                (int(at) - self._origin, kind, who, int(cause), text) for at, kind, who, cause, text in rows
            )

    def _add(self, rows):
        events = [Event(len(self.times), *row) for row in rows]
        self.times.append(events[0].time)
        self.events += events
        for event in events:
            self._by_kind[event.kind].append(event)

    def close(self):
        self.refresh()
        self._file.close()

    def of(self, kind, who=None):
        return [event for event in self._by_kind[kind] if who in (None, event.who)]

    def moment_at(self, time):
        """The last moment up to that time."""
        return bisect_right(self.times, time) - 1

    def texts(self, kind, who, first, last):
        """What the latest event of that kind said, at each moment from `first` to `last`."""
        events = self.of(kind, who)
        earlier = [event.text for event in events if event.moment <= first]
        return earlier[-1:] + list({e.moment: e.text for e in events if first < e.moment <= last}.values())

    def __str__(self):
        return "\n".join(
            f"{e.time / 1000:8.3f} {'' if e.kind == 'step' else '    '}{e.kind} {e.who} {e.text}"
            for e in self.events
        )
