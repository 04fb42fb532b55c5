"""Turns a phrase such as `I wait "{turns:Count}" turns` into a regular expression and converters.

Outside quotes it forgives what word processors do: letter case, odd spaces, curly quotes. Inside quotes,
text is taken as typed.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from harness.engine.wanted import Wanted, at_least, at_most, between
from harness.errors import CouldNotTell, did_you_mean
from harness.names import WORD
from harness.values import Number, as_value

QUOTES = '"\u201c\u201d\u201e\u00ab\u00bb'
APOSTROPHE = "['\u2018\u2019\u02bc\u00b4]"
_BLANKS = r"\s\u200b\u2060\ufeff"
SPACE = f"[{_BLANKS}]++"
_Q, _NOT_Q = f"[{QUOTES}]", f"[^{QUOTES}]"
_QUOTED = f"{_Q}{_NOT_Q}*+{_Q}"
# Text may hold quotes, but only where they cannot be the end of one value and the start of another, as in
# "a" or "b", which no server would send and `I do not see` would pass. So a pair opens after a space or a
# bracket and closes before no word, and a lone quote has text straight after it.
_NO_GAP = rf"(?![{_BLANKS},]|[;/|&+]\s*+{_Q})"
_PAIR = rf"(?<![^\s(=:,\[{{{QUOTES}]){_Q}{_NO_GAP}{_NOT_Q}*+{_Q}(?!\w)"
_TEXT = rf"(?:{_NOT_Q}|{_PAIR})*(?:{_Q}{_NO_GAP}{_NOT_Q}+)?"
_WORDS_UP_TO_A_QUOTE = rf"\w(?:[{_BLANKS}]*+[^{_BLANKS}{QUOTES}])*?"
_FIELD = re.compile(r"\{(\w+):(\w+)\}")
PLACEHOLDER = re.compile(rf"\{{({WORD})\}}")
_WORDS = {"turns": "turns?", "times": "times?", "rows": "rows?", "a": "an?", "greyed": "gr[ea]yed"}


def number(text: str) -> Number:
    if isinstance(value := as_value(text), str):
        raise CouldNotTell(f'"{text}" is not a number.')
    return value


def whole_number(text: str) -> int:
    if not isinstance(value := as_value(text), int):
        raise CouldNotTell(f'"{text}" is not a whole number.')
    return value


def count(text: str) -> int:
    if (value := whole_number(text)) < 0:
        raise CouldNotTell(f'"{text}" is a count, so it cannot be negative.')
    return value


def amount(text: str) -> Number:
    if (value := number(text)) < 0:
        raise CouldNotTell(f'"{text}" is a count, so it cannot be negative.')
    return value


def pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text, re.MULTILINE)
    except re.error as error:
        raise CouldNotTell(f'"{text}" is not a regular expression: {error}.') from None


def wanted(text: str) -> Wanted:
    """Reads `"16"`, `at least "16"`, `at most "16"` and `between "10" and "16"`."""
    if text[0] in QUOTES:
        return Wanted.of(text[1:-1])
    return wanted_in_cell(re.sub(_Q, " ", text).strip())


def wanted_in_cell(text: str) -> Wanted:
    """The same, without quotes."""
    match re.sub(SPACE, " ", text).lower().split():
        case ["at", "least", least]:
            return at_least(number(least))
        case ["at", "most", most]:
            return at_most(number(most))
        case ["between", least, "and", most]:
            return between(number(least), number(most))
    return Wanted.of(text)


def _name(text: str) -> str:
    return " ".join(text.strip(QUOTES).split())


def _sought(text: str) -> str | re.Pattern[str]:
    value = re.split(_Q, text, maxsplit=1)[1][:-1]
    return value if text[0] in QUOTES else pattern(value)


def _pace(text: str) -> str | None:
    return re.split(SPACE, text)[-1] or None


def _tries(text: str) -> int | None:
    return count(re.split(_Q, text)[1]) if text else None


@dataclass(frozen=True)
class Unfilled:
    """A value with a {name} in it, which can be read only once it is known what has been remembered."""

    text: str
    convert: Callable[[str], object]

    def filled(self, remembered: Mapping[str, str]) -> object:
        if self.convert is _sought and self.text[0] in QUOTES:
            return fill(self.text[1:-1], remembered)
        if self.convert in (pattern, _sought):
            remembered = {name: re.escape(value) for name, value in remembered.items()}
        return self.convert(fill(self.text, remembered))


def fill(text: str, values: Mapping[str, str]) -> str:
    """Braces around any other word stay."""
    return PLACEHOLDER.sub(lambda match: values.get(match[1], match[0]), text)


def read(text: str, convert: Callable[[str], object]) -> object:
    return Unfilled(text, convert) if convert is not str and PLACEHOLDER.search(text) else convert(text)


@dataclass(frozen=True)
class _Type:
    regex: str
    convert: Callable[[str], object]
    shown: str = "%s"  # in the manual, with the field's name


_TYPES = {
    "Text": _Type(_TEXT, str),
    "Pattern": _Type(_TEXT, pattern),
    "Int": _Type(f"{_NOT_Q}*", whole_number),
    "Count": _Type(f"{_NOT_Q}*", count),
    "Name": _Type(f"{_QUOTED}|{_WORDS_UP_TO_A_QUOTE}", _name),
    "Wanted": _Type(
        rf"(?:at{SPACE}(?:least|most){SPACE}|between{SPACE}{_QUOTED}{SPACE}and{SPACE})?{_QUOTED}",
        wanted,
        '"%s"',
    ),
    # The rest are for the library's own phrases.
    "Amount": _Type(f"{_NOT_Q}*", amount),
    "Turns": _Type(WORD, str, "turns"),
    "Turn": _Type(WORD, str, "turn"),
    "Sought": _Type(f"(?:the{SPACE}pattern{SPACE})?{_Q}{_TEXT}{_Q}", _sought, '"%s"'),
    "Pace": _Type(f"(?:{SPACE}each{SPACE}{WORD})?", _pace, " [each turn]"),
    "Tries": _Type(
        f"(?:,?{SPACE}at{SPACE}most{SPACE}{_QUOTED}{SPACE}times?)?", _tries, ' [at most "%s" times]'
    ),
}


def parse(phrase: str) -> tuple[str, dict[str, Callable[[str], object]]]:
    parts, converters, position = [], {}, 0
    for field in _FIELD.finditer(phrase):
        name, kind = field.groups()
        if kind not in _TYPES:
            raise ValueError(f"{phrase!r} has the unknown type {kind}.{did_you_mean(kind, _TYPES)}")
        parts += [_literal(phrase[position : field.start()]), f"(?P<{name}>{_TYPES[kind].regex})"]
        converters[name] = _TYPES[kind].convert
        position = field.end()
    if re.search(r"\{\w*\}", phrase):
        raise ValueError(f"Each field of {phrase!r} needs a type, as in {{name:Text}}.")
    parts.append(_literal(phrase[position:]))
    return "".join(parts), converters


def readable(phrase: str) -> str:
    """`I wait "TURNS" turns`"""
    return _FIELD.sub(
        lambda field: _TYPES.get(field[2], _TYPES["Text"]).shown.replace("%s", field[1].upper()), phrase
    )


def is_one_value(text: str) -> bool:
    """Whether `text`, put in quotes, could not be read as two values with words between them."""
    return not any(quote in text for quote in QUOTES) or re.fullmatch(_TEXT, text) is not None


def tidied(text: str) -> str:
    """A step with plain quotes, and with plain spaces and apostrophes outside them."""
    parts = re.split(_Q, text)
    parts[::2] = [re.sub(APOSTROPHE, "'", re.sub(SPACE, " ", part)) for part in parts[::2]]
    return '"'.join(parts)


def _literal(text: str) -> str:
    marks = {'"': _Q, "'": APOSTROPHE, " ": SPACE, ":": ":?"}
    tokens = re.findall(r"\w+|.", text)
    return "".join(marks.get(token) or _WORDS.get(token) or re.escape(token) for token in tokens)
