"""Divides what one player receives into turns.

docs/turns.md states the rules. A turn's end is known first (from a marker, or from the time). It closes a
little later if its reading is still to come: pushed late, or in answer to a poll.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

from harness.engine.evidence.timings import Timings, nanoseconds
from harness.profile import Profile
from harness.timeline import Turn, Visit
from harness.values import Value


class Sample(NamedTuple):
    vitals: dict[str, Value]
    at: int
    reply: bool  # a command brought it, so it says nothing about the rest of the turn
    at_once: bool  # at that command's own instant, so no timer can have fired since
    polled: bool
    crowded: bool  # a command was outstanding, so it may be a reply from just before the round


@dataclass
class Ending:
    at: int
    closes_at: int
    polled: bool = False
    disturbed_at: int | None = None  # when a command ran, after the end


class TurnSplitter(ABC):
    def __init__(self, visit: Visit, profile: Profile, timings: Timings) -> None:
        self.visit = visit
        self.current = Turn(0)
        visit.turns.append(self.current)
        self.latest: Sample | None = None
        self.entering = False  # set once a reading would be turn 0's
        self.wants_poll = False
        self.expects_replies = False  # somebody's command is outstanding, so a prompt may come at any time
        self.rounds = 0  # how many markers were a round's
        self.stray_markers = 0  # since the last round: those that came unasked, and not at a round's time
        self.phase_lost = False  # a reload has stopped the game's timers for a while, or started them afresh
        self.ended: list[Turn] = []  # closed, and not yet taken by the caller
        self.lost: str | None = None  # why there is no `latest`, though there was one
        self._unread: dict[int, str] = {}  # by turn: why it has no reading
        self.changed_at: dict[str, int] = {}  # by vital
        self.near_misses: dict[int, Sample] = {}  # by turn: a reading that came just after it had closed
        self._timings = timings
        self._vitals = profile.vitals
        self._delay = nanoseconds(profile.vitals.delay_seconds)
        self._closed_at: int | None = None  # when the last turn closed, if no command has followed
        self._round_at: int | None = None
        self._sample: Sample | None = None  # the last one in the current turn
        self._read_unasked = False  # the current turn has had a reading that no command brought
        self._read_idle = False  # the same, and no lagged command can have brought it either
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
        self._command_at, self._closed_at, self.expects_replies = now, None, True
        if own:
            self._unanswered_at = now

    def on_command_running(self, now: int) -> None:
        """A reading that the last turn still waits for would hold what this command does."""
        ending = self._ending
        if ending and ending.disturbed_at is None and now > ending.at + self._timings.jitter:
            late_reading = ending.polled or self._delay
            ending.disturbed_at = now if late_reading and self.entered else None

    def on_lost(self, reason: str) -> None:
        if self.entered:
            self.lost, self.latest, self._sample = reason, None, None

    def is_round(self, now: int) -> bool:
        """Whether what came at `now` came with a round, as far as that is known."""
        return self._round_at is not None and now - self._round_at <= self._timings.jitter // 4

    def is_read_at(self, now: int) -> bool:
        return self.latest is not None and self.latest.at == now

    @property
    def closes_at(self) -> int:
        """When a turn that has ended will have its reading."""
        return self._ending.closes_at if self._ending else 0

    def has_changed_since_the_end(self, vital: str) -> bool:
        """Whether the latest value may already be that of a turn which has ended, and not closed."""
        return self._ending is not None and self.changed_at.get(vital, -1) >= self._ending.at

    @property
    def previous(self) -> Turn:
        return self.visit.turns[self.current.number - 1]

    def has_just_closed(self, now: int) -> bool:
        return self._closed_at is not None and now - self._closed_at <= self._timings.jitter

    def turn_of_text(self, now: int, *, trailing: bool = False) -> Turn:
        """`trailing` text follows a round's prompt at once, as "(resting)" does, and is that round's."""
        if trailing and self.has_just_closed(now):
            return self.previous
        # Where the vitals are in the text, a delay is that of the whole round.
        late_round = self._delay and (self._vitals.pattern or self._vitals.screen)
        if self._ending and now > self._ending.at + self._timings.slack and not late_round:
            return self._following()
        return self.current

    def _following(self) -> Turn:
        if self.visit.turns[-1] is self.current:
            self.visit.turns.append(Turn(self.current.number + 1))
        return self.visit.turns[-1]

    def close_unread(self, reason: str, now: int) -> None:
        self.distrust(reason)
        self._close(now)

    def on_reading(self, vitals: dict[str, Value], now: int, *, polled: bool) -> None:
        if not self.entering:
            return
        if not self.entered and self._sample:
            self._close(now)
        sample = Sample(
            vitals, now, self._is_reply(now), self._command_at == now, polled, self.expects_replies
        )
        self._before_reading(sample)
        for name, value in vitals.items():
            if self.latest is None or self.latest.vitals.get(name) != value:
                self.changed_at[name] = now
        self.latest = self._sample = sample
        self.lost = None
        self._read_unasked |= not sample.reply
        self._read_idle |= not sample.reply and not self.expects_replies
        if not self.entered:
            self._ending = Ending(now, now + self._timings.jitter, polled=True)
        elif self._ending and (self._ending.polled or not self._delay):
            self._ending.closes_at = now

    def on_time(self, now: int) -> None:
        """Called after all that came at `now` has been passed in."""
        ending = self._ending
        if ending is None or now < ending.closes_at:
            return
        if not ending.polled and self._needs_poll(ending.at):
            ending.polled = self.wants_poll = True
            ending.closes_at = now + max(self._timings.reply, self._timings.turn // 2)
        else:
            self._close(now)

    def distrust(self, reason: str, turn: Turn | None = None) -> None:
        """That turn, or the current one, is to have no reading."""
        turn = turn or self.current
        turn.vitals, self._unread[turn.number] = {}, reason

    def why_unread(self, number: int) -> str:
        """Sentences to follow one that says that the turn has no reading."""
        turns = self.visit.turns
        if turns[number].vitals:
            return ""
        if number in self._unread:
            return f" That is because {self._unread[number]}."
        advice = (
            " If the server sends none by itself, set vitals.poll or vitals.only_on_change in the profile."
        )
        last_heard = next((turn.number for turn in reversed(turns) if turn.text or turn.vitals), 0)
        if 0 < last_heard < number and turns[last_heard].vitals:
            return f" The server has sent nothing since turn {last_heard}, so it may hang.{advice}"
        if self._vitals.poll is not None:
            return f' The poll "{self._vitals.poll}" brought none in time.'
        if turns[number].commands and turns[number].text:
            return f" One that closely follows a command is taken for its reply, and does not count.{advice}"
        return advice

    def _is_reply(self, now: int) -> bool:
        return self._awaits_reply(now) or (self._timings.stepped and self._command_at == now)

    def _awaits_reply(self, now: int) -> bool:
        return self._unanswered_at is not None and now - self._unanswered_at <= self._timings.reply

    def _has_final_reading(self, end: int) -> bool:
        sample = self._sample
        if sample is None or sample.at < end - self._timings.jitter:
            return False
        if sample.polled and not (self._ending and self._ending.polled):
            return False  # An earlier poll's reply may have come just before the round.
        return not sample.reply or sample.at >= end

    def _needs_poll(self, end: int) -> bool:
        unsure = self._sample is not None and self._sample.crowded
        return self._vitals.poll is not None and (unsure or not self._has_final_reading(end))

    def _has_fresh_reading(self, end: int) -> bool:
        return self._has_final_reading(end) or (self._read_unasked and self._vitals.poll is None)

    def _end(self, at: int, now: int) -> None:
        read_in_mid_turn = self._read_idle and not self._rounds_end_turns
        if self._delay:
            wait = self._delay + self._timings.jitter
        elif self._has_final_reading(at):
            wait = 0
        elif (
            self._vitals.poll is not None
            or self._vitals.only_on_change
            or read_in_mid_turn
            or not self._vitals.names
        ):
            wait = self._timings.jitter
        else:
            wait = self._timings.slack
        self._ending = Ending(at, max(now, at + wait))

    def _close(self, now: int) -> None:
        assert self._ending is not None
        turn, end = self.current, self._ending.at
        turn.ended_at = end
        disturbed_at = self._ending.disturbed_at
        if self.lost or turn.number in self._unread:
            self.distrust(self.lost or self._unread[turn.number])
        elif self._sample and disturbed_at is not None and self._sample.at >= disturbed_at:
            self.distrust("a command ran between the turn's end and its reading")
        elif self._sample and (turn.number == 0 or self._has_fresh_reading(end)):
            turn.vitals = self._sample.vitals
        elif self.latest and self._vitals.only_on_change:
            turn.vitals = self.latest.vitals
        self._after_close(end)
        self._sample = self._ending = None
        self.wants_poll = self._read_unasked = self._read_idle = False
        self._closed_at = now
        self.current = self._following()
        self.ended.append(turn)

    @abstractmethod
    def _before_reading(self, sample: Sample) -> None: ...

    @abstractmethod
    def _after_close(self, end: int) -> None: ...

    @abstractmethod
    def on_marker(self, now: int) -> None: ...

    @abstractmethod
    def next_round(self) -> int | None:
        """When the current turn is due to end, if that is known."""
