"""A feature file's lines, and edits that keep every other character."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from harness.gherkin.scenarios import escaped_cell

NOTE = "#> "
_OWN_NOTE = re.compile(rf"\s*{NOTE}turns? \d")
_ESCAPE_OR_PIPE = re.compile(r"\\.|\|")


@dataclass(frozen=True, order=True)
class Place:
    """Characters `start` to `end` of a line. Lines count from 1."""

    line: int
    start: int
    end: int


class Source:
    def __init__(self, text: str) -> None:
        self.text = text
        self._lines = text.splitlines(keepends=True)  # as the reader numbers them

    def line(self, number: int) -> str:
        return self._lines[number - 1].splitlines()[0]

    def at(self, place: Place) -> str:
        return self.line(place.line)[place.start : place.end]

    def cells(self, number: int) -> list[Place]:
        """Each cell of a table's row, without its padding."""
        line, places = self.line(number), []
        for start, end in _fields(line):
            field = line[start:end]
            start += len(field) - len(field.lstrip()) if field.strip() else min(len(field), 1)
            places.append(Place(number, start, start + len(field.strip())))
        return places

    def with_values(self, values: Mapping[Place, str]) -> "Source":
        lines = self._lines[:]
        for place in sorted(values, reverse=True):
            line = lines[place.line - 1]
            replace = _replace_in_cell if line.lstrip().startswith("|") else _replace
            lines[place.line - 1] = replace(line, place.start, place.end, values[place])
        return Source("".join(lines))

    def with_notes(self, notes: Mapping[int, Sequence[str]]) -> "Source":
        """Put comments above lines, in place of any that an earlier call put there."""
        lines = self._lines[:]
        for number in sorted(notes, reverse=True):
            first = end = number - 1
            while first > 0 and lines[first - 1].strip()[:1] in ("", "#"):
                first -= 1
            line = self.line(number)
            indent = line[: len(line) - len(line.lstrip())]
            line_end = self._lines[number - 2][len(self.line(number - 1)) :]  # The last line may have none.
            kept = [above for above in lines[first:end] if not _OWN_NOTE.match(above)]
            lines[first:end] = [*kept, *(f"{indent}{NOTE}{note}{line_end}" for note in notes[number])]
        return Source("".join(lines))


def _fields(line: str) -> list[tuple[int, int]]:
    pipes = (found for found in _ESCAPE_OR_PIPE.finditer(line) if found[0] == "|")
    return [(left.end(), right.start()) for left, right in pairwise(pipes)]


def _replace(line: str, start: int, end: int, value: str) -> str:
    return line[:start] + value + line[end:]


def _replace_in_cell(line: str, start: int, end: int, value: str) -> str:
    """The padding gives way, down to one space on each side, so that the pipes stay where they are."""
    left, right = next(field for field in _fields(line) if field[0] <= start and end <= field[1])
    field = _replace(line[left:right], start - left, end - left, escaped_cell(value))
    width = right - left
    while len(field) > width and field.endswith("  "):
        field = field[:-1]
    while len(field) > width and field.startswith("  "):
        field = field[1:]
    right_aligned = field.startswith("  ") and not field.endswith("  ")
    return _replace(line, left, right, field.rjust(width) if right_aligned else field.ljust(width))
