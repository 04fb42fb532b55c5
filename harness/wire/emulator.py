"""pyte, corrected where it draws unlike tmux. It is slow to import."""

import copy
import unicodedata
from functools import lru_cache
from typing import Any

import pyte
from pyte.modes import DECAWM, DECOM, IRM, LNM
from pyte.screens import Cursor, Margins
from wcwidth import wcwidth

_JOINER = "\u200d"
_ALTERNATE_SCREEN_AND_CURSOR = 1049
_ALTERNATE_SCREEN = {47, 1047, _ALTERNATE_SCREEN_AND_CURSOR}


@lru_cache(maxsize=4096)
def _width(character: str) -> int:
    """Half a flag and a spacing vowel take one column in a terminal, whatever wcwidth says."""
    narrow = "\U0001f1e6" <= character <= "\U0001f1ff" or unicodedata.category(character) == "Mc"
    return 1 if narrow else wcwidth(character)


class Stream(pyte.Stream):
    csi = pyte.Stream.csi | {"S": "scroll_up", "T": "scroll_down", "b": "repeat", "`": "cursor_to_column"}


class Emulator(pyte.Screen):
    def __init__(self, columns: int, rows: int) -> None:
        super().__init__(columns, rows)
        self.reset()

    def reset(self) -> None:
        super().reset()
        self.margins: Margins = Margins(0, self.lines - 1)
        self.mode.add(LNM)  # Some servers end lines with a bare line feed.
        self._saved = Cursor(0, 0), False
        self._main: tuple[Any, Cursor] | None = None  # while the alternate screen shows
        self._last = ""

    def draw(self, data: str) -> None:
        cursor = self.cursor
        for character in data:
            width = 0 if self._last == _JOINER and not character.isascii() else _width(character)
            self._last = character
            if width == 0 and cursor.x:
                row = self.buffer[cursor.y]
                x = cursor.x - (1 if row[cursor.x - 1].data else 2)
                # Like a terminal's, a cell holds only so much.
                row[x] = row[x]._replace(data=unicodedata.normalize("NFC", row[x].data + character)[:16])
            elif width > 0:
                self._put(character, width)

    def _put(self, character: str, width: int) -> None:
        cursor, wraps = self.cursor, DECAWM in self.mode
        if cursor.x + width > self.columns:
            if not wraps:
                return
            self.linefeed()
        if IRM in self.mode:
            self.insert_characters(width)
        row, x = self.buffer[cursor.y], cursor.x
        # The second half of a wide character is an empty cell. Neither half stays without the other.
        if not row[x].data:
            row[x - 1] = self.default_char
        if not row[x + width].data:
            row[x + width] = self.default_char
        row[x] = cursor.attrs._replace(data=character)
        if width == 2:
            row[x + 1] = cursor.attrs._replace(data="")
        cursor.x = min(x + width, self.columns - (not wraps))

    def repeat(self, count: int) -> None:
        self.draw(self._last * min(count or 1, self.columns - self.cursor.x))

    def save_cursor(self) -> None:
        self._saved = copy.copy(self.cursor), DECOM in self.mode

    def restore_cursor(self) -> None:
        self.cursor = copy.copy(self._saved[0])
        (self.mode.add if self._saved[1] else self.mode.discard)(DECOM)
        self.ensure_hbounds()

    def set_mode(self, *modes: int, **kwargs: Any) -> None:
        if _ALTERNATE_SCREEN.intersection(modes) and not self._main:
            self._main = copy.copy(self.buffer), copy.copy(self.cursor)
            self.buffer.clear()
        super().set_mode(*modes, **kwargs)

    def reset_mode(self, *modes: int, **kwargs: Any) -> None:
        if _ALTERNATE_SCREEN.intersection(modes):
            (self.buffer, cursor), self._main = self._main or (self.buffer, self.cursor), None
            self.cursor = cursor if _ALTERNATE_SCREEN_AND_CURSOR in modes else self.cursor
            self.ensure_hbounds()
        super().reset_mode(*modes, **kwargs)

    def set_margins(self, top: int | None = None, bottom: int | None = None) -> None:
        margins = Margins((top or 1) - 1, min(bottom or self.lines, self.lines) - 1)
        if margins.top < margins.bottom:
            self.margins, self.cursor.x, self.cursor.y = margins, 0, 0

    def index(self) -> None:
        if self.cursor.y == self.margins.bottom:
            super().index()
        else:
            self.cursor.y = min(self.cursor.y + 1, self.lines - 1)

    def reverse_index(self) -> None:
        if self.cursor.y == self.margins.top:
            super().reverse_index()
        else:
            self.cursor.y = max(self.cursor.y - 1, 0)

    def tab(self) -> None:
        if self.cursor.x < self.columns:
            super().tab()

    def insert_characters(self, count: int | None = None) -> None:
        super().insert_characters(count)
        self.buffer[self.cursor.y].pop(self.columns, None)  # pyte keeps a cell beyond the edge.

    def cursor_position(self, line: int | None = None, column: int | None = None) -> None:
        self.cursor_to_line(line)
        self.cursor_to_column(column)

    def cursor_up(self, count: int | None = None) -> None:
        top = self.margins.top if self.cursor.y >= self.margins.top else 0
        self.cursor.y = max(self.cursor.y - (count or 1), top)
        self.ensure_hbounds()

    def cursor_down(self, count: int | None = None) -> None:
        bottom = self.margins.bottom if self.cursor.y <= self.margins.bottom else self.lines - 1
        self.cursor.y = min(self.cursor.y + (count or 1), bottom)
        self.ensure_hbounds()

    def cursor_back(self, count: int | None = None) -> None:
        self.cursor.x = max(self.cursor.x - (count or 1), 0)

    def scroll_up(self, count: int) -> None:
        self._scroll(self.margins.top, count or 1)

    def scroll_down(self, count: int) -> None:
        self._scroll(self.margins.top, -(count or 1))

    def delete_lines(self, count: int | None = None) -> None:
        self._scroll(self.cursor.y, count or 1)

    def insert_lines(self, count: int | None = None) -> None:
        self._scroll(self.cursor.y, -(count or 1))

    def _scroll(self, top: int, up: int) -> None:
        inside = self.margins.top <= top <= self.margins.bottom
        rows = range(top, self.margins.bottom + 1 if inside else self.lines)
        moved = {y - up: self.buffer.pop(y) for y in rows if y in self.buffer}
        self.buffer.update((y, row) for y, row in moved.items() if y in rows)
