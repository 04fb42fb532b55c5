"""How far one player's steps have counted."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from harness.timeline import Turn
from harness.values import Value

# What a check of a vital looks at: the counted turn's reading, the value at the counted point, the present,
# or the present once the player's own commands have run.
Moment = Literal["turn", "point", "now", "answer"]


@dataclass(frozen=True)
class Point:
    """The end of a count that was not in turns."""

    at: int
    name: str  # for people: "after 2 ticks"
    rounding: int = 0  # what comes this much later was due at that time
    drift: int = 0  # what comes this much later again may have been
    delay: int = 0  # how late the vitals come
    doubt: int = 0  # how much later than that they may come
    reading: Mapping[str, Value] | None = None  # where one is what ended the count

    @property
    def end(self) -> int:
        return self.at + self.rounding


class Count:
    def __init__(self, turns: list[Turn]) -> None:
        self.moment: Moment = "turn"
        self.acted = False  # whether anybody has, since the last count
        self.point: Point | None = None  # where the last count ended, if nobody has acted since
        self._turns = turns
        self._turn = 0
        self._passed = -1  # the time of the last action or point
        self._answered_at = -1

    @property
    def turn(self) -> int:
        """Judged by time, since a turn may be known to have ended only after the action that followed it."""
        while self._turn + 1 < len(self._turns):
            ended_at = self._turns[self._turn + 1].ended_at
            if ended_at is None or ended_at > self._passed:
                break
            self._turn += 1
        return self._turn

    @property
    def time(self) -> int:
        """The last instant that has been counted."""
        return max(self._passed, self._turns[self.turn].ended_at or 0)

    @property
    def is_at_a_turns_end(self) -> bool:
        return self.point is None and self.time == self._turns[self.turn].ended_at

    @property
    def is_at_an_answer(self) -> bool:
        return self.time == self._answered_at

    @property
    def looks_at_the_present(self) -> bool:
        return self.moment in ("now", "answer")

    def on_action(self, at: int, *, leaving: bool, answer: bool = False) -> None:
        """A player who is leaving has no present value, so their last turn stays on show."""
        self._answered_at = at if answer and at > self._passed else self._answered_at
        self._passed = max(self._passed, at)
        if not leaving:
            self.acted, self.moment, self.point = True, "answer", None

    def reach(self, turn: int) -> None:
        if turn != self.turn:
            self.acted, self.point = False, None
        self._turn, self.moment = turn, "now" if self.acted else "point" if self.point else "turn"

    def reach_point(self, point: Point) -> None:
        self._passed = max(self._passed, point.end)
        self.acted, self.moment, self.point = False, "point", point
