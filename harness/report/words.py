"""Small pieces of wording that every text view shares."""

import re
from collections.abc import Sequence

from harness.timeline import Change
from harness.values import Number

ABBREVIATIONS = {"ac", "ap", "hp", "mp", "mv", "sp", "xp"}
# Controls, line separators, direction overrides and lone surrogates: all of them can garble a terminal.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_LINE_WIDTH = 100


def label(vital: str) -> str:
    """A vital's name as people write it: "max_hp" is "max HP"."""
    words = vital.split("_")
    return one_line(" ".join(word.upper() if word.lower() in ABBREVIATIONS else word for word in words))


def printable(text: str) -> str:
    """`text` with its control characters spelled out, except tabs and line feeds."""
    return _UNPRINTABLE.sub(_spelled_out, text)


def one_line(text: object) -> str:
    return printable(str(text)).replace("\n", "\\n").replace("\t", " ")


def shortened(text: str, start: int = 0) -> str:
    """One line's worth of `text`, from `start`."""
    end = start + _LINE_WIDTH
    return ("..." if start else "") + one_line(text[start:end]) + ("..." if len(text) > end else "")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def causes_of(changes: Sequence[Change], unexplained: Number) -> str:
    """As in "heal +1, unexplained +2"."""
    causes = [f"{one_line(change.cause)} {change.amount:+}" for change in changes]
    return ", ".join([*causes, f"unexplained {unexplained:+}"] if unexplained else causes)


def _spelled_out(match: re.Match[str]) -> str:
    code = ord(match[0])
    if 0xDC80 <= code <= 0xDCFF:  # a byte that was not text, kept by surrogateescape
        code -= 0xDC00
    return f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}"
