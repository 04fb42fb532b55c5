"""What holds across all the players of a scenario: the order of their actions, and what is outstanding."""

from collections.abc import Iterable, Sequence

from harness.engine.evidence.commands import Command, Output, Proof
from harness.engine.evidence.record import Record
from harness.engine.evidence.timings import Timings
from harness.errors import CouldNotTell
from harness.profile import Profile
from harness.timeline import Visit
from harness.wire.events import Event

OUTSTANDING = "Outstanding, as nothing proves that the game had run it"
_KEY_ADVICE = " `mud-harness doctor` says whether the profile needs turn.fence or turn.queue_per_round."


class Evidence:
    def __init__(self, profile: Profile, timings: Timings) -> None:
        self.records: list[Record] = []  # those that are open, or have something outstanding
        self.chatter = False  # whether words have come between rounds, and too late to be a reply
        self._profile = profile
        self._timings = timings
        self._unasked: set[str] = set()  # the lines that have come with no command to explain them
        self.overwaited = (-1, -1)  # from and until when the last check of absence waited only to be sure
        self._action_at = 0
        self._typed: tuple[Record, Command] | None = None  # the last command outside a dialogue
        self._untold: set[Record] = set()  # sent nothing since another player's command ran
        self._told: set[Record] = set()  # at this instant

    # What happened

    def connected(self, visit: Visit, now: int) -> Record:
        self.on_action(now)
        self.records.append(Record(visit, self._profile, self._timings, now))
        return self.records[-1]

    def on_action(self, now: int) -> None:
        self._action_at = now
        self._move_counts(now)
        for record in self.records:
            record.history.on_action(now, unread=record.unread_since is not None)

    def _move_counts(self, at: int, but: Record | None = None, *, answer: bool = False) -> None:
        for record in self.records:
            if record.turns.entered and record is not but:
                record.count.on_action(at, leaving=record.leaving, answer=answer)

    def on_command(self, record: Record, text: str, now: int, proof: Proof | None = None) -> None:
        self.on_action(now)
        command = record.on_command(text, now, proof)
        self._typed = self._typed if proof else (record, command)
        self.on_sent(record, now)
        self._untold |= {other for other in self.records if other is not record and other.turns.entered}

    def on_sent(self, sender: Record, now: int) -> None:
        """Any line, the harness's own too, may bring any player a prompt."""
        for record in self.records:
            record.turns.on_command(now, own=record is sender)

    def on_events(self, record: Record, events: Sequence[Event], now: int) -> None:
        """All that one player was sent at one instant."""
        before, entered = record.commands.outstanding[:], record.turns.entered
        was_running = bool(before) and record.commands.ran_by(surely=False) > now
        others = [other for other in self.records if other is not record and other.commands.outstanding]
        output, own_replies = record.on_events(events, now)
        if output.words or output.prompted:
            self._told.add(record)
        if not own_replies:
            self._weigh(record, output, entered=entered, others_outstanding=bool(others))
        if not entered and record.turns.latest:  # The first reading answers the login.
            record.commands.answer(record.commands.outstanding, now)
            record.own.on_entered("".join(record.pieces[-2:]))
        if not before:
            return
        answered = [command for command in before if command.answered_at == now]
        if answered or any(command.likely_at == now for command in before):
            self._untold |= {other for other in self.records if other is not record and other.turns.entered}
        # A poll runs after all that was typed before it, which may have said nothing.
        silent = own_replies and any(c.proof == "fence" and not (c.heard_at or c.followed_at) for c in before)
        if any(c.followed_at is None for c in answered) or (was_running and output.words) or silent:
            for other in self.records:
                other.turns.on_command_running(now)
                other.history.on_command_running(now)
        # A fence is not sent in time to be the answer, so the words that follow a command serve.
        heard = [c for c in before if c.followed_at == now and c.proof != "round"]
        if any(now - command.sent_at <= self._timings.reply for command in answered + heard):
            # A turn that ends with the answer is the first to count, and one's own entry is turn 0.
            self._move_counts(now - 1, but=None if entered else record, answer=True)

    def _weigh(self, record: Record, output: Output, *, entered: bool, others_outstanding: bool) -> None:
        commands, late = record.commands, output.at - self._action_at > self._timings.reply
        if self._typed and output.words and not record.turns.is_read_at(output.at):
            typist, command = self._typed
            if typist is not record and (not late or others_outstanding):
                record.unread_since = command.text
        if entered and late and output.words:
            self.chatter = self.chatter or not output.with_round
            if not commands.outstanding and not others_outstanding:
                self._unasked |= output.words
        alone = not self.chatter and not others_outstanding
        commands.hear(output, news=not output.words <= self._unasked, alone=alone)

    def on_time(self, now: int) -> None:
        """Called after all that came at `now` has been passed in."""
        self._untold -= self._told
        self._told.clear()
        for record in self.records:
            record.commands.give_up(now)
        self.records = [record for record in self.records if record.open or record.commands.outstanding]
        busy = any(record.commands.outstanding or record.own.awaited for record in self.records)
        for record in self.records:
            record.turns.expects_replies = busy

    def on_turn_ended(self, record: Record) -> None:
        self._untold.discard(record)

    def on_closed(self, record: Record, now: int, *, by_server: bool) -> None:
        record.open, record.leaving, record.history.closed_at = False, True, now
        if by_server:
            record.commands.answer(record.commands.outstanding, now)
        record.commands.abandon(now)

    # Until when a step must wait

    def replied_by(self) -> int:
        """When every command has been answered, or has had its `reply_seconds`."""
        times = [0]
        for record in self.records:
            if record.open:
                times += [request.command.replied_by for request in record.own.awaited if not request.covers]
                times.append(record.commands.last.replied_by if record.commands.last else 0)
        return max(times)

    def ran_by(self, *, but: Record | None = None, surely: bool = False) -> int:
        """When nothing will be outstanding. Unless `surely`, a likely answer serves."""
        return max((r.commands.ran_by(surely=surely) for r in self.records if r is not but), default=0)

    def answered_at(self) -> int:
        return max((record.commands.answered_at for record in self.records), default=-1)

    def quiet_at(self) -> int:
        """When the rest of every reply has had time to come."""
        return max((record.commands.quiet_at for record in self.records), default=0)

    def is_untold(self, record: Record) -> bool:
        """Some games keep word of another player's command for the next round. A fence's game does not."""
        return record.open and record in self._untold and self._profile.turn.fence is None

    def is_just_read(self, record: Record, now: int) -> bool:
        """Whether the player's last reading is of this moment, and no command has run since."""
        latest, oldest = record.turns.latest, max(now - self._timings.jitter, self.answered_at())
        outdated = record.unread_since is not None or record in self._untold
        if latest is None or (self._timings.stepped and not latest.at_once):
            return False
        return latest.at >= oldest and not outdated

    def require_fences(self, now: int, *, but: Record | None = None) -> None:
        fence = self._profile.turn.fence
        for record in self.records:
            overdue = any(c.proof == "fence" and now >= c.given_up_at for c in record.commands.outstanding)
            if fence and overdue and record is not but:
                cause = (
                    f'No reply to the fence "{fence.send}" matched turn.fence.expect within turn.wait_turns.'
                )
                if record.own.question:
                    cause = f'The game is asking "{record.own.question}", so no fence can be sent.'
                raise CouldNotTell(f"Nothing shows that the game has caught up. {cause}")

    # What to tell a person

    def outstanding(self) -> list[tuple[str, Command]]:
        return [(r.visit.player, command) for r in self.records for command in r.commands.outstanding]

    def describe(self, commands: Iterable[tuple[str, Command]]) -> str:
        """A paragraph on those that are still unanswered, or nothing."""
        left = [(player, c) for player, c in commands if c.answered_at is None and c.proof != "any words"]
        if not left:
            return ""
        listed = ", ".join(f'"{command.text}" from "{player}"' for player, command in left[:5])
        turn = self._profile.turn
        advice = "" if turn.fence or turn.queue_per_round else _KEY_ADVICE
        return f"\n\n{OUTSTANDING}: {listed}.{advice}"
