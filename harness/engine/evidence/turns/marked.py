from harness.engine.evidence.timings import ROUNDING, Timings
from harness.engine.evidence.turns.splitter import Sample, TurnSplitter
from harness.errors import CouldNotTell
from harness.profile import Profile
from harness.timeline import Turn, Visit


class MarkedTurns(TurnSplitter):
    """A turn ends at a marker, unless a command brought that marker."""

    _last_round: int | None = None
    _marks_replies = False  # it has come with the login or a reply, as a prompt does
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
        self._commanded = self._commanded or self.entered

    def on_marker(self, now: int) -> None:
        at_once = self._timings.stepped and self._command_at == now
        self._marks_replies |= at_once or not self.entered
        self._commanded |= self.expects_replies and self.entered
        if not self.entered:
            if self._sample:
                self._close(now)
        elif not self._is_round(now):
            self._note_doubt(now)
            self.stray_markers += now - (self._command_at or 0) > self._timings.turn
        else:
            self._on_round(now)
        self._unanswered_at = None

    def _before_reading(self, sample: Sample) -> None:
        """A command stays unanswered until the marker, which may come after the reading."""

    def _is_round(self, now: int) -> bool:
        if self._last_round is not None and not self.phase_lost:
            on_time = self._timings.whole_rounds(now - self._last_round)
            if on_time and self._timings.stepped and self._marks_replies and self._is_reply(now):
                # A round may drift late, but it is not early, and it does not come because of a command.
                turn = self._timings.turn
                late = (now - self._last_round + turn // 2) % turn - turn // 2
                on_time = late >= -ROUNDING and (late <= ROUNDING or self._command_at != now)
            if self._guessed and not on_time and not self._commanded:
                raise CouldNotTell(
                    "A reply came late and was taken for the end of turn 1. Raise turn.reply_seconds."
                )
            just_ended = self._ending is not None and now - self._ending.at <= self._timings.reply
            return on_time or not (self._commanded or just_ended)
        recent = self._command_at is not None and now - self._command_at <= self._timings.reply
        return not (self._marks_replies and (self._is_reply(now) or (recent and self.expects_replies)))

    def _on_round(self, now: int) -> None:
        if self._ending:
            self._close(now)
        if self._last_round is None:
            self._split_off_missed_rounds(now)
        self._guessed = self._last_round is None and self._unanswered_at is not None
        # With a reply on its way, the round's own frame may be the next one.
        crowded = self._marks_replies and self._awaits_reply(now)
        if self._sample and now - self._sample.at <= self._timings.jitter:
            self._sample = self._sample._replace(reply=False)
        self._last_round = self._round_at = now
        self.phase_lost, self.stray_markers = False, 0
        self._commanded, self.rounds = False, self.rounds + 1
        self._end(now, now)
        if self._has_final_reading(now) and not (crowded or self._delay or self._needs_poll(now)):
            self._close(now)
        self._commanded = self._commanded or crowded

    def _note_doubt(self, now: int) -> None:
        if self._last_round is None and not (self._timings.stepped and self._command_at == now):
            turn, sample = self.current, self._sample
            vitals = sample.vitals if sample and now - sample.at <= self._timings.jitter else {}
            self._doubts.append(
                Turn(1, now, vitals, turn.text, turn.raw, turn.commands[:], turn.log[:], turn.changes[:])
            )
            self._doubts[-1].sent_after = turn.sent_after[:]

    def _split_off_missed_rounds(self, now: int) -> None:
        # Replies come this soon after entering, so the usual slack would take them for rounds.
        slack = max(self._timings.jitter, ROUNDING)
        missed: list[Turn] = []
        for doubt in reversed(self._doubts):
            if abs(now - (len(missed) + 1) * self._timings.turn - (doubt.ended_at or 0)) <= slack:
                missed.append(doubt)
        self._doubts.clear()
        rest = self.current
        for turn in missed:  # The latest first. Each holds all since turn 0, and loses what came before it.
            rest.text, rest.raw = rest.text[len(turn.text) :], rest.raw[len(turn.raw) :]
            rest.sent_after = [max(0, at - len(turn.text)) for at in rest.sent_after[len(turn.commands) :]]
            del (
                rest.commands[: len(turn.commands)],
                rest.log[: len(turn.log)],
                rest.changes[: len(turn.changes)],
            )
            rest = turn
        self.visit.turns[1:1] = missed[::-1]
        self.ended += missed[::-1]
        for number, turn in enumerate(self.visit.turns):
            turn.number = number

    def _after_close(self, end: int) -> None:
        """The next turn ends when its marker comes."""
