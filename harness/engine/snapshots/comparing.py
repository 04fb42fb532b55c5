"""Finds where a copy answered otherwise than a fresh boot."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby, zip_longest

from harness.engine.snapshots.journal import Answer, Answers
from harness.timeline import SECOND, LogLine
from harness.wire import Text

_ADDRESS = r"\b0x[0-9a-f]{6,}\b"
_NUMBER = re.compile(rf"{_ADDRESS}|\d+")
_SHOWN = 120
# These may hold a pid or the real date. What a player gets must repeat, or nothing could be checked.
_MAY_VARY = {"new_log_lines", "unfinished_log", "query", "rows"}
_SUBJECTS = {
    "take": "a player got",
    "new_log_lines": "the log had",
    "unfinished_log": "the log had",
    "query": "the database had",
    "rows": "the database had",
    "saved_field": "the saved value was",
}

_Place = tuple[int, int]  # a call, and an item of its answer


@dataclass(frozen=True)
class Difference:
    text: str
    is_the_copys: bool  # False if two fresh boots differ there too
    may_vary: bool  # It is in the log or the database.


def difference(copy: Answers, fresh: Answers, boot_again: Callable[[], Answers]) -> Difference | None:
    ours, theirs = _items_of(copy, fresh)
    if ours == theirs:
        return None
    ours, theirs, again = _items_of(copy, fresh, boot_again())
    for place in sorted(ours.keys() | theirs.keys()):
        got, first, second = ours.get(place), theirs.get(place), again.get(place)
        answer = fresh.by_call.get(place[0]) or copy.by_call[place[0]]
        if got != first and (first == second or answer.method not in _MAY_VARY):
            text = _describe(answer, got or "", first or "")
            return Difference(text, first == second, answer.method in _MAY_VARY)
    return None


def _items_of(*servers: Answers) -> list[dict[_Place, str]]:
    words = sorted({word for server in servers for word in server.own_words}, key=len, reverse=True)
    own = re.compile("|".join([_ADDRESS, *(rf"(?<!\d){re.escape(word)}(?!\d)" for word in words)]))
    return [
        {
            (number, index): own.sub("#", item)
            for number, answer in server.by_call.items()
            for index, item in enumerate([_time(answer.at), *_items(answer.value)])
        }
        for server in servers
    ]


def _items(value: object) -> Iterator[str]:
    if not isinstance(value, list):
        yield from () if value is None else [str(value)]
    elif isinstance(value[0], LogLine):  # Processes write side by side, so an instant's lines have no order.
        lines = (f"{line.text} ({_time(line.at)})" for line in value)
        yield from sorted(lines, key=lambda line: _NUMBER.sub("", line))
    else:
        for is_text, group in groupby(value, lambda event: isinstance(event, Text)):
            events = list(group)
            yield from ["".join(event.raw for event in events)] if is_text else map(repr, events)


def _time(at: int) -> str:
    return f"at {at / SECOND:.9f}".rstrip("0").rstrip(".") + " s"


def _describe(answer: Answer, got: str, wanted: str) -> str:
    same = next((n for n, (a, b) in enumerate(zip_longest(got, wanted)) if a != b), 0)
    start = max(0, same - _SHOWN // 2)
    got, wanted = (repr(text[start : start + _SHOWN]) if text else "nothing" for text in (got, wanted))
    subject = _SUBJECTS.get(answer.method, "the server's answer was")
    return f"{_time(answer.at)} of game time, {subject} {got} from a copy, and {wanted} from a fresh boot"
