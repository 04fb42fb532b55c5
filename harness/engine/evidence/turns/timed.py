from harness.engine.evidence.turns.splitter import Ending, Sample, TurnSplitter
from harness.errors import CouldNotTell


class TimedTurns(TurnSplitter):
    """A turn is `turn.seconds` long."""

    _ends_at: int | None = None
    _last_unasked_at: int | None = None  # the last reading that no command brought

    @property
    def due(self) -> int | None:
        return self._ending.closes_at if self._ending else self._ends_at

    def next_round(self) -> int | None:
        return self._ends_at

    def is_round(self, now: int) -> bool:
        return super().is_round(now) or (self._ends_at is not None and now >= self._ends_at)

    def on_marker(self, now: int) -> None:
        """A profile without a marker brings none."""

    def on_time(self, now: int) -> None:
        while (due := self.due) is not None and now >= due:
            if self._ending is None:
                self._end(due, now)
            super().on_time(now)

    def _is_reply(self, now: int) -> bool:
        """A round may come while a queued command is unanswered. It is known by its time."""
        last = self._last_unasked_at
        on_time = last is not None and self._timings.whole_rounds(now - last)
        at_once = self._command_at is not None and now - self._command_at <= self._timings.jitter
        return super()._is_reply(now) and (at_once or not on_time)

    def _before_reading(self, sample: Sample) -> None:
        self._unanswered_at = None
        if self._ends_at is None or sample.reply:
            return
        if self._last_unasked_at is not None and self._timings.whole_rounds(
            sample.at - self._last_unasked_at
        ):
            self._round_at = sample.at
        self._last_unasked_at = sample.at
        if not self._timings.stepped:
            self._keep_rounds_apart(sample, self._ends_at)
        elif sample.at - (self._ends_at - self._timings.turn) <= self._timings.slack:
            self.near_misses.setdefault(self.current.number - 1, sample)

    def _keep_rounds_apart(self, sample: Sample, ends_at: int) -> None:
        """On the real clock a turn's edges are blurred, and it must not take in two rounds."""
        earlier, began = self._sample, ends_at - self._timings.turn
        if sample.at > ends_at + self._delay + self._timings.turn // 2:
            raise CouldNotTell(
                f"The harness fell behind the real clock on turn {self.current.number}, and cannot place "
                "what came since. Use the stepped clock, longer rounds or a turn.marker."
            )
        began_with_a_round = earlier and not earlier.reply and earlier.at - began <= 2 * self._timings.slack
        if earlier and began_with_a_round and self._timings.whole_rounds(sample.at - earlier.at):
            self._ending = Ending(ends_at, sample.at)
            self._close(sample.at)

    def _after_close(self, end: int) -> None:
        sample = self._sample
        at_the_end = sample is not None and not sample.reply and end <= sample.at <= end + self._timings.slack
        self._rounds_end_turns = at_the_end and self.entered
        if sample and at_the_end and not self._delay:
            end = sample.at  # The turns follow a round that drifts.
        self._ends_at = end + self._timings.turn
