"""Divides what one player receives into turns. No I/O: it is told what came, and when.

docs/turns.md states the rules. A turn's end is known first (from a marker, or from the time). It closes a
little later if its reading is still to come: pushed late, or in answer to a poll.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

from harness.engine.timings import Timings, nanoseconds
from harness.profile import Profile
from harness.timeline import Turn, Value, Visit


@dataclass(frozen=True)
class Sample:
    vitals: dict[str, Value]
    at: int
    reply: bool  # a command brought it, so it says nothing about the rest of the turn


@dataclass
class Ending:
    at: int
    closes_at: int
    polled: bool = False


class TurnKeeper(ABC):
    def __init__(
        self, visit: Visit, profile: Profile, timings: Timings, on_close: Callable[[Turn], None]
    ) -> None:
        self.visit = visit
        self.current = Turn(0)
        visit.turns.append(self.current)
        self.latest: Sample | None = None
        self.entering = False  # set once a reading would be turn 0's
        self.wants_poll = False
        self.overtaken: set[int] = set()
        self.near_misses: dict[int, Sample] = {}  # by turn: a reading that came just after it had closed
        self.others_acted = False  # in this turn, since this player's last command
        self._timings = timings
        self._vitals = profile.vitals
        self._delay = nanoseconds(profile.vitals.delay_seconds)
        self._on_close = on_close
        self._sample: Sample | None = None  # the last one in the current turn
        self._read_unasked = False  # the current turn has had a reading that no command brought
        self._rounds_end_turns = True  # so a reading in mid-turn is not the round's
        self._ending: Ending | None = None
        self._unanswered_at: int | None = None  # this player's last command, until a prompt follows it
        self._command_at: int | None = None  # anybody's last command

    @property
    def entered(self) -> bool:
        return self.current.number > 0

    @property
    def due(self) -> int | None:
        """When `on_time` next has something to do."""
        return self._ending.closes_at if self._ending else None

    def on_command(self, now: int, *, own: bool) -> None:
        self._command_at = now
        self.others_acted = self.entered and not own
        if own:
            self._unanswered_at = now

    def on_reading(self, vitals: dict[str, Value], now: int) -> None:
        if not self.entering:
            return
        if not self.entered and self._sample:
            self._close()
        sample = Sample(vitals, now, self._is_reply(now))
        self._before_reading(sample)
        self.latest = self._sample = sample
        self._read_unasked |= not sample.reply
        if not self.entered:
            self._ending = Ending(now, now + self._timings.jitter, polled=True)
        elif self._ending and (self._ending.polled or not self._delay):
            self._ending.closes_at = now

    def on_time(self, now: int) -> None:
        """Called after all that came at `now` has been passed in."""
        ending = self._ending
        if ending is None or now < ending.closes_at:
            return
        if self._vitals.poll is not None and not ending.polled and not self._has_final_reading(ending.at):
            ending.polled = self.wants_poll = True
            ending.closes_at = now + max(self._timings.reply, self._timings.turn // 2)
        else:
            self._close()

    def overtake(self) -> None:
        """The last turn ended while a command meant for it was held back, so its reading proves nothing."""
        turn = self.visit.turns[-2]
        turn.vitals = {}
        self.overtaken.add(turn.number)

    def _is_reply(self, now: int) -> bool:
        return self._awaits_reply(now) or (self._timings.stepped and self._command_at == now)

    def _awaits_reply(self, now: int) -> bool:
        return self._unanswered_at is not None and now - self._unanswered_at <= self._timings.reply

    def _has_final_reading(self, end: int) -> bool:
        sample = self._sample
        if sample is None or sample.at < end - self._timings.jitter:
            return False
        return not sample.reply or sample.at >= end

    def _has_fresh_reading(self, end: int) -> bool:
        return self._has_final_reading(end) or (self._read_unasked and self._vitals.poll is None)

    def _end(self, at: int, now: int) -> None:
        read_in_mid_turn = self._read_unasked and not self._rounds_end_turns
        if self._delay:
            wait = self._delay + self._timings.jitter
        elif self._has_final_reading(at):
            wait = 0
        elif self._vitals.poll is not None or self._vitals.only_on_change or read_in_mid_turn:
            wait = self._timings.jitter
        else:
            wait = self._timings.slack
        self._ending = Ending(at, max(now, at + wait))

    def _close(self) -> None:
        assert self._ending is not None
        turn, end = self.current, self._ending.at
        turn.ended_at = end
        if self._sample and (turn.number == 0 or self._has_fresh_reading(end)):
            turn.vitals = self._sample.vitals
        elif self.latest and self._vitals.only_on_change:
            turn.vitals = self.latest.vitals
        self._after_close(end)
        self._sample = self._ending = None
        self.others_acted = self._read_unasked = False
        self.current = Turn(turn.number + 1)
        self.visit.turns.append(self.current)
        self._on_close(turn)

    @abstractmethod
    def _before_reading(self, sample: Sample) -> None: ...

    @abstractmethod
    def _after_close(self, end: int) -> None: ...

    @abstractmethod
    def on_marker(self, now: int) -> None: ...

    @abstractmethod
    def next_round(self) -> int | None:
        """When the current turn is due to end, if that is known."""
