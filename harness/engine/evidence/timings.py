"""The lengths of game time that turns are judged by."""

from dataclasses import dataclass

from harness.profile.play import Turn
from harness.timeline import SECOND

ROUNDING = SECOND // 500  # event loops round their waits up to whole milliseconds


def nanoseconds(seconds: float) -> int:
    return round(seconds * SECOND)


def slack_of(length: int, *, stepped: bool) -> int:
    """Even stepped timers drift: servers round their waits up, or sleep anew after each round."""
    return min(length // (50 if stepped else 5), SECOND // 4)


@dataclass(frozen=True)
class Timings:
    stepped: bool
    turn: int
    slack: int  # how far a round may be from where it is due
    jitter: int  # how far apart two things may seem that happened together
    reply: int  # how long a free command's reply may take
    patience: int  # how long to wait for text

    @classmethod
    def of(cls, turn: Turn, seconds: float, *, stepped: bool) -> "Timings":
        length = nanoseconds(seconds)
        slack = slack_of(length, stepped=stepped)
        jitter = 0 if stepped else slack
        reply = max(min(nanoseconds(turn.reply_seconds), length // 4), jitter)
        return cls(stepped, length, slack, jitter, reply, turn.wait_turns * length + slack)

    @property
    def patience_turns(self) -> int:
        return self.patience // self.turn

    def whole_rounds(self, span: int) -> bool:
        rounds = round(span / self.turn)
        return rounds >= 1 and abs(span - rounds * self.turn) <= self.slack
