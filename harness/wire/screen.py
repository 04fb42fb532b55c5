"""What a terminal would show, by pyte, with no I/O."""

import re
from itertools import groupby
from typing import TYPE_CHECKING

from harness.wire.escapes import Stripper

if TYPE_CHECKING:
    from pyte.screens import Char

# pyte draws parts of other codes as text, or raises when one has more parameters than it expects.
_UNDERSTOOD = re.compile(
    r"[\x08\x0b\x0c\r]|\x1b[78DEHMc]|\x1b\[(?:[\d;]*m|\d*(?:;\d*)?[Hfr]|\d*[@A-GLMPSTX`abdeg]|[0-2]?[JK]"
    r"|(?:4|\?(?!(?:.*;)?0*3[;hl])[\d;]+)[hl])",  # Mode 3 would resize the screen.
    re.ASCII,
)
_C1_CONTROL = re.compile(r"[\x80-\x9f]")  # pyte takes some for the start of a code
_ALIASES = {"\x1b[s": "\x1b7", "\x1b[u": "\x1b8"}
_COLOURS = ("black", "red", "green", "brown", "blue", "magenta", "cyan", "white")
_FOREGROUNDS = {
    **{name: str(30 + index) for index, name in enumerate(_COLOURS)},
    **{f"bright{name}": str(90 + index) for index, name in enumerate(_COLOURS)},
}
# pyte has no attribute for faint text, which is how menus grey a row out, so blinking carries it.
_FAINT, _BLINK, _NORMAL, _NO_BLINK = "2", "5", "22", "25"


class Screen:
    def __init__(self, columns: int = 80, rows: int = 25) -> None:
        from harness.wire.emulator import Emulator, Stream

        self._screen = Emulator(columns, rows)
        self._stream = Stream(self._screen)
        self._stripper = Stripper()
        self._undrawn: list[str] = []

    def feed(self, raw: str) -> None:
        """Cheap: drawing is slow, so it waits until somebody looks."""
        self._undrawn.append(raw)

    def lines(self) -> list[str]:
        """Every row, without trailing blanks."""
        return ["".join(cell.data for cell in row).rstrip() for row in self._rows()]

    def styled_lines(self) -> list[str]:
        """Every row, with a colour code wherever the foreground or the intensity changes."""
        return [_styled(row) for row in self._rows()]

    def _rows(self) -> list[list["Char"]]:
        parts = self._stripper.feed("".join(self._undrawn)).parts
        self._undrawn.clear()
        parts[1::2] = map(_for_pyte, parts[1::2])
        self._stream.feed(_C1_CONTROL.sub("", "".join(parts)))
        rows = (self._screen.buffer[number] for number in range(self._screen.lines))
        return [[row[column] for column in range(max(row, default=-1) + 1)] for row in rows]


def _for_pyte(code: str) -> str:
    if not _UNDERSTOOD.fullmatch(code):
        return _ALIASES.get(code, "")
    if not code.endswith("m"):
        return code
    parameters = code[2:-1].split(";")
    if "38" in parameters or "48" in parameters:  # The numbers after these are a colour.
        return code
    replacements = {_FAINT: _BLINK, _BLINK: "", _NO_BLINK: "", _NORMAL: f"{_NORMAL};{_NO_BLINK}"}
    kept = [replacements.get(parameter, parameter or "0") for parameter in parameters]
    return f"\x1b[{';'.join(filter(None, kept))}m" if any(kept) else ""


def _styled(row: list["Char"]) -> str:
    runs = [(style, "".join(cell.data for cell in cells)) for style, cells in groupby(row, _style)]
    return "".join(f"{style}{text}\x1b[0m" if style else text for style, text in runs).rstrip()


def _style(cell: "Char") -> str:
    colour = _FOREGROUNDS.get(cell.fg, "")
    if not colour and re.fullmatch("[0-9a-f]{6}", cell.fg):
        colour = "38;2;" + ";".join(map(str, bytes.fromhex(cell.fg)))
    parameters = ";".join(filter(None, ["1" * cell.bold, colour]))
    return "\x1b[2m" * cell.blink + (f"\x1b[{parameters}m" if parameters else "")
