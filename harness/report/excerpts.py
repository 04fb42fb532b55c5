"""The few lines of game text and log that are worth showing beside a turn."""

import re
from collections.abc import Sequence

from harness.report.words import counted, shortened
from harness.timeline import Turn, Visit

_LINES_OF_A_KIND = 5
_PLACES_TEXT = re.compile(r"\x1b\[(?![01]?;?[01]?[Hf])\d*;?\d*[Hf]")  # any cursor address but the corner
_NEW_PLACE = re.compile(r"\x1b\[[\d;]*[ABEFGHJdf]|[\r\n]")
_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*\x07?|[ -/]*[0-~])")
_READABLE = re.compile(r"[^\W\d_]{3}|\d")  # a map's cells hold no word and no number


def excerpt(visit: Visit, first: int, last: int) -> list[str]:
    """What was sent, shown and logged from turn `first` to turn `last`."""
    turns = visit.turns[first : last + 1]
    return [
        *_labelled("sent", [command for turn in turns for command in turn.commands]),
        *_labelled("text", [line for turn in turns for line in news(visit, turn)]),
        *_labelled("log", [line.text for turn in turns for line in turn.log]),
    ]


def is_full_screen(raw: str) -> bool:
    return bool(_PLACES_TEXT.search(raw))


def text_lines(turn: Turn) -> list[str]:
    """A turn's text line by line; for a full-screen game, each piece that it placed on the screen."""
    if not is_full_screen(turn.raw):
        return turn.text.split("\n")
    return [_ESCAPE.sub("", piece) for piece in _NEW_PLACE.split(turn.raw)]


def news(visit: Visit, turn: Turn) -> list[str]:
    """A turn's lines; for a full-screen game, the words that were not on the screen before."""
    lines = [line.strip() for line in text_lines(turn) if line.strip()]
    if not is_full_screen(turn.raw):
        return lines
    earlier = (visit.turns[number] for number in reversed(range(turn.number)))
    before = next((other for other in earlier if other.raw), None)
    old = {line.strip() for line in text_lines(before)} if before else set()
    return [line for line in dict.fromkeys(lines) if line not in old and _READABLE.search(line)]


def _labelled(kind: str, lines: Sequence[str]) -> list[str]:
    shown = [shortened(line) for line in lines[:_LINES_OF_A_KIND]]
    if len(lines) > _LINES_OF_A_KIND:
        shown.append(f"... and {counted(len(lines) - _LINES_OF_A_KIND, 'more line')}")
    return [f"{kind + ':':5} {line}".rstrip() for line in shown]
