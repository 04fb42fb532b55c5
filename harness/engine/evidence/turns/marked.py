from dataclasses import replace

from harness.engine.evidence.timings import Timings
from harness.engine.evidence.turns.splitter import Sample, TurnSplitter
from harness.errors import CouldNotTell
from harness.profile import Profile
from harness.timeline import SECOND, Turn, Visit

_ROUNDING = SECOND // 500  # event loops round their waits up to whole milliseconds


class MarkedTurns(TurnSplitter):
    """A turn ends at a marker, unless a command brought that marker."""

    _last_round: int | None = None
    _others_sent = False  # the last command was another player's
    _guessed = False  # the first round came while a command was unanswered

    def __init__(self, visit: Visit, profile: Profile, timings: Timings) -> None:
        super().__init__(visit, profile, timings)
        self._commanded = False  # since the last round
        # Until one round has come, its phase is unknown, and a round may be taken for a reply.
        self._doubts: list[Turn] = []

    def next_round(self) -> int | None:
        return None if self._last_round is None else self._last_round + self._timings.turn

    def on_command(self, now: int, *, own: bool) -> None:
        super().on_command(now, own=own)
        self._others_sent = not own
        self._commanded = self._commanded or self.entered

    def on_outstanding(self) -> None:
        self._commanded = self._commanded or self.entered

    def on_marker(self, now: int) -> None:
        if not self.entered:
            if self._sample:
                self._close(now)
        elif not self._is_round(now):
            self._note_doubt(now)
        else:
            self._on_round(now)
        self._unanswered_at = None

    def _before_reading(self, sample: Sample) -> None:
        """A command stays unanswered until the marker, which may come after the reading."""

    def _is_round(self, now: int) -> bool:
        if self._last_round is not None:
            on_time = self._timings.whole_rounds(now - self._last_round)
            if self._guessed and not on_time and not self._commanded:
                raise CouldNotTell(
                    "A reply came late and was taken for the end of turn 1. Raise turn.reply_seconds."
                )
            just_ended = self._ending is not None and now - self._ending.at <= self._timings.reply
            return on_time or not (self._commanded or just_ended)
        anybodys = self._command_at is not None and now - self._command_at <= self._timings.reply
        return not (self._is_reply(now) or (anybodys and self._others_sent))

    def _on_round(self, now: int) -> None:
        if self._ending:
            self._close(now)
        if self._last_round is None:
            self._split_off_missed_round(now)
        self._guessed = self._last_round is None and self._unanswered_at is not None
        # With a reply on its way, the round's own frame may be the next one.
        crowded = self._awaits_reply(now)
        if self._sample and now - self._sample.at <= self._timings.jitter:
            self._sample = replace(self._sample, reply=False)
        self._last_round = self._round_at = now
        self._commanded, self.rounds = False, self.rounds + 1
        self._end(now, now)
        if self._has_final_reading(now) and not crowded and not self._delay:
            self._close(now)
        self._commanded = self._commanded or crowded

    def _note_doubt(self, now: int) -> None:
        if self._last_round is None and not (self._timings.stepped and self._command_at == now):
            turn, sample = self.current, self._sample
            vitals = sample.vitals if sample and now - sample.at <= self._timings.jitter else {}
            self._doubts.append(
                Turn(1, now, vitals, turn.text, turn.raw, turn.commands[:], turn.log[:], turn.changes[:])
            )

    def _split_off_missed_round(self, now: int) -> None:
        # Replies come this soon after entering, so the usual slack would take them for rounds.
        slack = max(self._timings.jitter, _ROUNDING)
        missed = [
            doubt for doubt in self._doubts if abs(now - self._timings.turn - (doubt.ended_at or 0)) <= slack
        ]
        self._doubts.clear()
        if not missed:
            return
        first, rest = missed[-1], self.current
        rest.number = 2
        rest.text, rest.raw = rest.text[len(first.text) :], rest.raw[len(first.raw) :]
        del (
            rest.commands[: len(first.commands)],
            rest.log[: len(first.log)],
            rest.changes[: len(first.changes)],
        )
        self.visit.turns.insert(1, first)
        self.ended.append(first)

    def _after_close(self, end: int) -> None:
        """The next turn ends when its marker comes."""
