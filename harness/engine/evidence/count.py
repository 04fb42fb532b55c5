"""How far one player's steps have counted turns."""

from typing import Literal

from harness.timeline import Turn

# What a check of a vital looks at: the counted turn's reading, the present, or the present once the
# player's own commands have run.
Moment = Literal["turn", "now", "answer"]


class Count:
    def __init__(self, turns: list[Turn]) -> None:
        self.moment: Moment = "turn"
        self.acted = False  # whether anybody has, since the last count
        self._turns = turns
        self._turn = 0
        self._action_at = -1

    @property
    def turn(self) -> int:
        """Judged by time, since a turn may be known to have ended only after the action that followed it."""
        while self._turn + 1 < len(self._turns):
            ended_at = self._turns[self._turn + 1].ended_at
            if ended_at is None or ended_at > self._action_at:
                break
            self._turn += 1
        return self._turn

    def on_action(self, at: int, *, leaving: bool) -> None:
        """A player who is leaving has no present value, so their last turn stays on show."""
        self._action_at = max(self._action_at, at)
        if not leaving:
            self.acted, self.moment = True, "answer"

    def reach(self, turn: int) -> None:
        self.acted = self.acted and turn == self.turn
        self._turn, self.moment = turn, "now" if self.acted else "turn"
