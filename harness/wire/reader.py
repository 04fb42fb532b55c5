"""Turns decoded text into Text events, with readings and markers at their places."""

import re
from collections.abc import Iterable
from enum import IntEnum
from operator import itemgetter

from harness import limits
from harness.profile import Profile
from harness.wire.budget import Budget, too_long
from harness.wire.escapes import Stripper
from harness.wire.events import Event, Marker, Text, VitalsLost, reading_of
from harness.wire.scanner import Scanner
from harness.wire.screen import Screen

_MENTIONS_ESCAPE = re.compile(r"\x1b|\\(?:x1b|033|u001b|U0000001b|N\{ESC(?:APE)?\})", re.IGNORECASE)


class _Sign(IntEnum):
    """What a match means. Matches at the same place count in this order."""

    VITALS = 1
    FRAME_END = 2
    MARKER = 3


_Found = tuple[int, _Sign, re.Match[str]]


class TextReader:
    def __init__(self, profile: Profile, events: list[Event], budget: Budget) -> None:
        vitals, marker = profile.vitals, profile.turn.marker
        self._events = events
        self._budget = budget
        self._stripper = Stripper()
        self._line_length = 0
        self._held_markers = 0  # behind a reading that may end at the same place
        self._screen_pattern = vitals.screen
        self._vitals_shown = False
        self._screen = Screen(profile.connection.columns, profile.connection.rows) if vitals.screen else None
        frame_end = (vitals.frame_end or marker) if vitals.screen else None
        self._go_ahead_ends_frame = frame_end is None
        self._vitals = Scanner(vitals.pattern) if vitals.pattern else None
        self._on_plain = {_Sign.VITALS: self._vitals} if self._vitals else {}
        self._on_raw: dict[_Sign, Scanner] = {}
        for sign, pattern in ((_Sign.FRAME_END, frame_end), (_Sign.MARKER, marker)):
            if pattern:
                scanners = self._on_raw if _MENTIONS_ESCAPE.search(pattern.pattern) else self._on_plain
                scanners[sign] = Scanner(pattern)

    def feed(self, raw: str) -> None:
        start = 0
        for place, sign, match in self._find(self._on_raw, raw) if self._on_raw else ():
            self._strip(raw[start:place])
            self._act(sign, match, may_hold=True)
            start = place
        self._strip(raw[start:])

    @property
    def holding(self) -> bool:
        return any(scanner.holds_match() for scanner in (*self._on_plain.values(), *self._on_raw.values()))

    def flush(self) -> None:
        for sign, scanner in sorted({**self._on_plain, **self._on_raw}.items()):
            for match in scanner.flush():
                self._act(sign, match)
        self._release_markers()

    def go_ahead(self) -> None:
        if self._go_ahead_ends_frame:
            self._read_screen()
        self.flush()
        self._line_length = 0

    def finish(self) -> None:
        self.flush()
        self._add_text("", self._stripper.held)

    def _find(self, scanners: dict[_Sign, Scanner], text: str) -> Iterable[_Found]:
        found = []
        for sign, scanner in scanners.items() if text else ():
            for place, match in scanner.feed(text):
                self._budget.spend_signal()
                found.append((place, sign, match))
        return sorted(found, key=itemgetter(0, 1))

    def _strip(self, raw: str) -> None:
        if not raw:
            return
        text = self._stripper.feed(raw)
        plain_start = raw_start = 0
        for place, sign, match in self._find(self._on_plain, text.plain):
            raw_place = text.raw_offset(place)
            self._add_text(text.plain[plain_start:place], text.raw[raw_start:raw_place])
            self._act(sign, match, may_hold=place == len(text.plain))
            plain_start, raw_start = place, raw_place
        self._add_text(text.plain[plain_start:], text.raw[raw_start:])

    def _add_text(self, plain: str, raw: str) -> None:
        if plain:
            self._release_markers()
            self._measure_lines(plain)
        if raw:
            self._events.append(Text(plain, raw))
            if self._screen:
                self._screen.feed(raw)

    def _measure_lines(self, plain: str) -> None:
        # The session feeds pieces shorter than the limit, so a line within one piece cannot pass it.
        first_end = plain.find("\n")
        self._line_length += len(plain) if first_end < 0 else first_end
        if self._line_length > limits.LINE_LENGTH:
            raise too_long("with no line end or prompt", limits.LINE_LENGTH)
        if first_end >= 0:
            self._line_length = len(plain) - plain.rfind("\n") - 1

    def _act(self, sign: _Sign, match: re.Match[str], *, may_hold: bool = False) -> None:
        self._line_length = 0  # Prompts run into each other without making a line.
        if sign is _Sign.VITALS:
            self._add_reading(match)
        elif sign is _Sign.FRAME_END:
            self._read_screen()
        else:
            self._held_markers += 1
            if not (may_hold and self._vitals and self._vitals.holds_match()):
                self._release_markers()

    def _release_markers(self) -> None:
        while self._held_markers:
            self._held_markers -= 1
            self._events.append(Marker())

    def _read_screen(self) -> None:
        if self._screen and self._screen_pattern:
            self._budget.spend_frame()
            shown = self._add_reading(self._screen_pattern.search("\n".join(self._screen.lines())))
            if self._vitals_shown and not shown:
                self._events.append(VitalsLost("the screen stopped showing the vitals"))
            self._vitals_shown = shown

    def _add_reading(self, match: re.Match[str] | None) -> bool:
        if match and (reading := reading_of(match.groupdict())).values:
            self._events.append(reading)
            return True
        return False
