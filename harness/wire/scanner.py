"""Finds a pattern in text that arrives in pieces, with the same result wherever the cuts fall."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from harness import limits
from harness.errors import CouldNotTell
from harness.wire.undecided import searches_for

_CONTEXT = 256  # characters kept for ^, \b and lookbehind


class Scanner:
    def __init__(self, pattern: re.Pattern[str]) -> None:
        self._pattern = pattern
        self._search, self._probe = searches_for(pattern)
        self._text = ""
        self._start = 0  # no match that is still to come starts before this

    def feed(self, piece: str) -> Iterator[tuple[int, re.Match[str]]]:
        """The matches that `piece` makes final, each with its place in `piece`.

        That place is the match's end, or just before the later character that it took to decide.
        """
        dropped = max(0, self._start - _CONTEXT)
        self._text = self._text[dropped:] + piece
        self._start -= dropped
        known = len(self._text)
        place = offset = known - len(piece)
        padded = self._text + "\0"
        while (found := self._probe(padded, self._start, known + 1)) and found.end() <= known:
            place = max(place, self._place(padded, found.end()))
            self._move_past(found)
            # The probe's own groups may hold leftovers from its look at the end.
            yield place - offset, self._pattern.match(self._text, found.start()) or found
        self._start = max(self._start, found.start() if found else known)
        if known - self._start > limits.LINE_LENGTH:
            raise CouldNotTell(
                f"The pattern '{self._pattern.pattern}' began to match, and is still undecided after "
                f"{limits.LINE_LENGTH / limits.MIB:g} MiB of output, which is the limit. "
                "Give it a definite end."
            )

    def holds_match(self) -> bool:
        """Whether a match may end at the very end of the text so far, but is not final yet."""
        if self._start >= len(self._text):
            return False
        return "(?=" in self._pattern.pattern or bool(self._as_it_stands())

    def flush(self) -> Iterator[re.Match[str]]:
        """The matches that there are if nothing follows. Half a match is kept, and may yet be completed."""
        while found := self._as_it_stands():
            self._move_past(found)
            yield found

    def _as_it_stands(self) -> re.Match[str] | None:
        known = len(self._text)
        return self._search(self._text, self._start, known) if self._start < known else None

    def _move_past(self, match: re.Match[str]) -> None:
        self._start = max(match.end(), match.start() + 1)

    def _place(self, padded: str, end: int) -> int:
        def decided_by(length: int) -> bool:
            found = self._probe(padded, self._start, length + 1)
            return found is not None and found.end() <= length

        if end + 1 == len(padded) or decided_by(end + 1):
            return end
        return bisect_left(range(len(padded)), True, end + 2, key=decided_by) - 1
