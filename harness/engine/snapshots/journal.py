"""Notes all that a scenario asks of its server, so that another server can be asked the same.

No step or hook runs twice that way. The journal stands in front of the methods that reach the server, so no
caller can pass it by.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from harness.clock import SteppedClock
from harness.engine.server import Server
from harness.errors import NotPassed
from harness.wire import Connection

_METHODS = {
    "server": "boot stop kill stay_down connect new_log_lines unfinished_log death has_died",
    "clock": "settle advance run_ahead catch_up",
    "database": "query rows",
    "seeder": "saved_field",
    "connection": "send_line drain take flush new_turn allow_renewals close",
}


class _Call(NamedTuple):
    part: object
    method: str
    arguments: tuple[Any, ...]
    keywords: tuple[tuple[str, Any], ...]
    watchdog_seconds: float


class Answer(NamedTuple):
    method: str
    at: int
    value: object  # what it returned, or the kind of error


@dataclass
class Answers:
    """Of one server. A call that gave nothing, and took no game time, is left out."""

    own_words: list[str]  # its ports and folder, which every server has others of
    by_call: dict[int, Answer] = field(default_factory=dict)
    now: int = 0

    def note(self, number: int, method: str, now: int, value: object) -> None:
        is_empty = value is None or value is False or value == [] or isinstance(value, Connection)
        if not is_empty or now != self.now:
            self.by_call[number] = Answer(method, now, None if is_empty else value)
        self.now = now


class Journal:
    def __init__(self, server: Server) -> None:
        assert isinstance(server.clock, SteppedClock)
        self.answers = Answers(server.own_words())
        self._clock, self._parts = server.clock, _parts_of(server)
        self._calls: list[_Call] = []
        self._known: dict[_Call, _Call] = {}  # Most calls are alike, and a scenario may make millions.
        self._connections: dict[int, Connection] = {}  # by the call that made each
        self._followed: list[tuple[object, str]] = []
        self._in_call = False
        for name, part in self._parts.items():
            self._follow(part, name)

    @property
    def has_players(self) -> bool:
        return bool(self._connections)

    def _follow(self, part: object, name: str) -> None:
        for method in _METHODS[name].split():
            setattr(part, method, self._noting(part, method, getattr(part, method)))
            self._followed.append((part, method))

    def _noting(self, part: object, method: str, work: Callable[..., object]) -> Callable[..., object]:
        def noted(*arguments: Any, **keywords: Any) -> object:
            if self._in_call:
                return work(*arguments, **keywords)
            call = _Call(part, method, arguments, tuple(keywords.items()), self._clock.watchdog_seconds)
            number, self._in_call = len(self._calls), True
            self._calls.append(call if arguments else self._known.setdefault(call, call))
            try:
                value = work(*arguments, **keywords)
            except (NotPassed, OSError) as error:
                self.answers.note(number, method, self._clock.now, type(error).__name__)
                raise
            finally:
                self._in_call = False
            self.answers.note(number, method, self._clock.now, value)
            if isinstance(value, Connection):
                self._connections[number] = value
                self._follow(value, "connection")
            return value

        return noted

    def close(self) -> None:
        while self._followed:
            delattr(*self._followed.pop())

    def replay(self, server: Server) -> Answers:
        assert isinstance(server.clock, SteppedClock)
        answers, theirs = Answers(server.own_words()), _parts_of(server)
        parts = {id(part): theirs[name] for name, part in self._parts.items()}
        our_time = 0
        try:
            for number, call in enumerate(self._calls):
                server.clock.watchdog_seconds = call.watchdog_seconds
                try:
                    value = _repeat(call, parts)
                except (NotPassed, OSError) as error:
                    value = type(error).__name__
                answers.note(number, call.method, server.clock.now, value)
                if isinstance(value, Connection):
                    parts[id(self._connections.get(number, value))] = value
                if isinstance(value, Connection) != (number in self._connections):
                    answers.note(number, call.method, server.clock.now, "another outcome")
                    break
                our_time = self.answers.by_call[number].at if number in self.answers.by_call else our_time
                if our_time != server.clock.now:
                    break  # The rest would make no sense.
        finally:
            for part in parts.values():
                if isinstance(part, Connection):
                    with suppress(OSError):
                        part.close()
        return answers


def _parts_of(server: Server) -> dict[str, object]:
    parts = {"server": server, "clock": server.clock, "database": server.database, "seeder": server.seeder}
    return {name: part for name, part in parts.items() if part is not None}


def _repeat(call: _Call, parts: dict[int, object]) -> object:
    arguments = [[parts[id(wire)] for wire in a] if isinstance(a, list) else a for a in call.arguments]
    return getattr(parts[id(call.part)], call.method)(*arguments, **dict(call.keywords))
