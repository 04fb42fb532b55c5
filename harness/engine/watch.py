"""What is watched in every scenario, whatever its steps assert: the log and the invariants."""

import operator
import re
from collections.abc import Callable, Sequence

from harness import names
from harness.engine.rows import show_rows
from harness.engine.session import Session
from harness.errors import CouldNotTell, Failed
from harness.profile import Profile
from harness.profile.watch import COMPARISON, Invariant
from harness.timeline import Change, LogLine, Turn

_OPERATORS = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
_NUMBER = re.compile(r"[+-]?[0-9]+")

Query = Callable[[str], list[dict[str, object]]]


class Watch:
    def __init__(self, profile: Profile) -> None:
        self._invariants = dict(profile.invariants)
        self._unchecked: set[str] = set()
        self.allowed_errors: list[str] = []
        self.crash_allowed = False
        self._profile = profile

    def is_error(self, line: LogLine) -> bool:
        return any(pattern.search(line.text) for pattern in self._profile.log.errors)

    def first_error(self, lines: Sequence[LogLine]) -> LogLine | None:
        for line in filter(self.is_error, lines):
            ignored = any(pattern.search(line.text) for pattern in self._profile.log.ignore)
            if not ignored and not any(text in line.text for text in self.allowed_errors):
                return line
        return None

    def place(self, lines: Sequence[LogLine], session: Session) -> None:
        """File log lines, and the changes that they explain, under the player's current turn."""
        turn = session.turns.current
        turn.log += lines
        for line in lines:
            for name, cause in self._profile.log.causes.items():
                if match := cause.pattern.search(line.text):
                    groups = match.groupdict()
                    character = groups.get("character") or session.character
                    amount = groups["amount"] or ""
                    if character.casefold() == session.character.casefold() and _NUMBER.fullmatch(amount):
                        signed = -int(amount) if cause.loss else int(amount)
                        turn.changes.append(Change(cause.vital, groups.get("cause") or name, signed))
                    break

    def add(self, invariant: Invariant) -> None:
        name = invariant.vitals or invariant.no_rows or ""
        self._invariants[name] = invariant
        self._unchecked.add(name)

    def check_turn(self, turn: Turn, query: Query) -> None:
        for name, invariant in self._invariants.items():
            if breach := self._breach(name, invariant, turn, query):
                raise Failed(f'The invariant "{name}" does not hold on turn {turn.number}: {breach}')

    def check_end(self) -> None:
        for name in self._unchecked:
            raise CouldNotTell(
                f'The invariant "{name}" was never checked: no turn with its values ended after it was added.'
            )

    def _breach(self, name: str, invariant: Invariant, turn: Turn, query: Query) -> str | None:
        if invariant.no_rows is not None:
            self._unchecked.discard(name)
            rows = query(invariant.no_rows)
            return f"its query returned rows.\n\n{show_rows(rows)}" if rows else None
        comparison = COMPARISON.fullmatch(invariant.vitals or "")
        assert comparison is not None
        left, sign, right = comparison.groups()
        first, second = self._operand(left, turn), self._operand(right, turn)
        if first is None or second is None:
            return None
        self._unchecked.discard(name)
        if _OPERATORS[sign](first, second):
            return None
        found = [
            f"{word} is {value}" for word, value in ((left, first), (right, second)) if word != str(value)
        ]
        return " and ".join(found or [f"{left} {sign} {right} is false"]) + "."

    def _operand(self, word: str, turn: Turn) -> int | None:
        if _NUMBER.fullmatch(word):
            return int(word)
        value = turn.vitals.get(names.find(word, self._profile.vitals.names, "vital"))
        if isinstance(value, str):
            raise CouldNotTell(f'An invariant compares {word}, which is "{value}" and not a number.')
        return value
