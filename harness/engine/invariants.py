"""What must hold on every turn: the profile's invariants, and those that steps add."""

import operator
from collections.abc import Callable, Mapping

from harness import names
from harness.engine.rows import show_rows
from harness.errors import CouldNotTell, Failed
from harness.profile import Profile
from harness.profile.watch import COMPARISON, Invariant
from harness.timeline import Turn
from harness.values import Number, Value, as_value

_OPERATORS = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


class Invariants:
    def __init__(self, profile: Profile, query: Callable[[str], list[dict[str, object]]]) -> None:
        self.added: dict[str, Invariant] = {}  # by steps
        self._profile = profile
        self._query = query
        self._unchecked: set[str] = set()
        self._gap: str | None = None

    def add(self, invariant: Invariant) -> None:
        name = invariant.vitals or invariant.no_rows or ""
        self.added[name] = invariant
        self._unchecked.add(name)

    def check_turn(self, turn: Turn, player: str, why_unread: Callable[[], str]) -> None:
        for name, invariant in (self._profile.invariants | self.added).items():
            if self._check(name, invariant, turn.vitals, f"on turn {turn.number}"):
                self._unchecked.discard(name)
            elif name in self.added and not self._gap:
                self._gap = (
                    f'The invariant "{name}" could not be checked on turn {turn.number} of "{player}", '
                    f"which has no reading of its values.{why_unread()}"
                )

    def check_last(self, vitals: Mapping[str, Value] | None, *, fresh: bool = False) -> None:
        """On a player's last reading or, with none, on the database. A `fresh` one is not a turn's too."""
        for name, invariant in self.added.items():
            if (invariant.vitals is None) == (vitals is None):
                checked = self._check(name, invariant, vitals or {}, "at the end")
                self._unchecked -= {name} if checked and fresh else set()

    def require_all_checked(self) -> None:
        if self._gap:
            raise CouldNotTell(self._gap)
        for name in self._unchecked:
            raise CouldNotTell(
                f'The invariant "{name}" was never checked: no turn with its values ended after it was added.'
            )

    def _check(self, name: str, invariant: Invariant, vitals: Mapping[str, Value], when: str) -> bool:
        """False if a value is missing."""
        breach = None
        if invariant.no_rows is not None:
            if rows := self._query(invariant.no_rows):
                breach = f"its query returned rows.\n\n{show_rows(rows)}"
        elif comparison := COMPARISON.fullmatch(invariant.vitals or ""):
            left, sign, right = comparison.groups()
            first, second = self._operand(left, vitals), self._operand(right, vitals)
            if first is None or second is None:
                return False
            if not _OPERATORS[sign](first, second):
                found = [f"{word} is {n}" for word, n in ((left, first), (right, second)) if word != str(n)]
                breach = " and ".join(found or [f"{left} {sign} {right} is false"]) + "."
        if breach:
            raise Failed(f'The invariant "{name}" does not hold {when}: {breach}')
        return True

    def _operand(self, word: str, vitals: Mapping[str, Value]) -> Number | None:
        if isinstance(number := as_value(word), Number):
            return number
        value = vitals.get(names.find(word, self._profile.vitals.names, "vital"))
        if isinstance(value, str):
            raise CouldNotTell(f'An invariant compares {word}, which is "{value}" and not a number.')
        return value
