"""A player's place in a scenario: their connection, and how far their steps have counted turns."""

from collections.abc import Callable

from harness import limits
from harness.engine.check_log import CheckLog
from harness.engine.session import Session
from harness.engine.stage import Stage
from harness.engine.timings import nanoseconds
from harness.errors import CouldNotTell, Failed
from harness.timeline import Turn, Value


class Seat:
    def __init__(self, stage: Stage, session: Session, judge: CheckLog) -> None:
        self.stage = stage
        self.session = session
        self.judge = judge
        self.turn = 0  # where the last turn step ended; game time may be past it
        self.on_record = True  # whether that turn, and not the present, is what the player last looked at

    def require_open(self) -> None:
        if not self.session.open:
            turn = f" on turn {self.session.turns.current.number}" if self.session.turns.entered else ""
            crash = self.stage.crash
            early = f" The server {crash}, before the step that expects it." if crash else ""
            raise Failed(
                f'The connection of "{self.session.visit.player}" was closed{turn}.{early}'
                f"{self.session.excerpt()}{self.stage.server.last_lines()}"
            )

    def require_entered(self) -> None:
        if not self.session.turns.entered:
            raise CouldNotTell(
                f'"{self.session.visit.player}" is not in the game yet. Add the step: I enter the game'
            )

    def run_until(self, done: Callable[[], object], patience: int) -> bool:
        self.stage.run_until(lambda: done() or not self.session.open, patience)
        return bool(done())

    def wait(self, turns: int) -> None:
        require_turn_count(turns)
        self.require_entered()
        self.turn += turns
        self.ended_turn(self.turn)
        self.on_record = turns > 0 or not self._has_been_answered_since(self.turn)

    def _has_been_answered_since(self, turn: int) -> bool:
        """Then that turn's reading is stale, and after "0" turns means the present."""
        keeper, reply = self.session.turns, self.session.reply
        if keeper.current.number != turn + 1 or not keeper.current.commands:
            return False
        self.stage.await_answer(self.session)
        answered = reply.read or reply.last_text_at is not None
        return answered and keeper.current.number == turn + 1

    def ended_turn(self, number: int) -> Turn:
        """That turn, once it has ended. Game time moves only if it has not."""
        keeper, timings = self.session.turns, self.stage.timings
        while (current := keeper.current.number) <= number:
            if not self.run_until(lambda: keeper.current.number > current, timings.patience + timings.turn):
                self.require_open()
                if current > 1:  # The marker has ended a round before, so the profile is right.
                    self.stage.server.hung = True
                    raise Failed(
                        f"The server has stopped playing rounds: turn {current} did not end in "
                        f"{timings.patience_turns + 1} turns' time. It may hang.{self.stage.server.last_lines()}"
                    )
                raise CouldNotTell(
                    f"Turn {current} never ended: no round's marker came in {timings.patience_turns + 1} turns' "
                    "time. Check turn.marker and turn.seconds in the profile."
                    f"{self.session.excerpt(keeper.current.text)}"
                )
        return self.session.visit.turns[number]

    def type(self, command: str, *, aside: bool = False) -> None:
        if "\n" in command or "\r" in command:
            raise CouldNotTell("A command is one line. Type each line by itself.")
        session, timings = self.session, self.stage.timings
        self.stage.await_answer(session)  # The last command's reply must not be taken for this one's.
        if not timings.stepped:
            self._keep_clear_of_rounds()
        self.require_open()
        self.stage.send(session, command, aside=aside)
        self.on_record = self.on_record and aside

    def _keep_clear_of_rounds(self) -> None:
        keeper, timings = self.session.turns, self.stage.timings
        self.stage.settle()
        if keeper.current.number == 1:
            entered_at = self.session.visit.turns[0].ended_at or 0
            self.stage.pass_time(entered_at + timings.jitter * 5 // 4 - self.stage.now)
        due = keeper.next_round()
        if due is not None and abs(due - self.stage.now) <= timings.jitter:
            self.ended_turn(keeper.current.number)
            keeper.overtake()

    def await_reply(self, *, aside: bool = False) -> None:
        """A reply is over at a prompt or, from a server that sends none, once its text has stopped."""
        reply, timings = self.session.aside if aside else self.session.reply, self.stage.timings
        if not self.run_until(lambda: reply.prompted or reply.last_text_at is not None, timings.patience):
            if not self.session.open:
                return
            command = self.stage.setup.secrets.mask(reply.command or "")
            raise CouldNotTell(
                f'No reply to "{command}" came in {timings.patience_turns} turns, so there is nothing to check.'
            )
        limit = self.stage.now + timings.patience
        while not reply.prompted and self.session.open and self.stage.now < limit:
            quiet_at = (reply.last_text_at or 0) + timings.reply
            if self.stage.now >= quiet_at:
                break
            self.run_until(lambda: reply.prompted, quiet_at - self.stage.now)
        if not timings.stepped:
            self.stage.pass_time(timings.jitter // 4)  # Some servers prompt after each part of a reply.

    def await_late_reply(self) -> None:
        """What did not come at once may be chatter or a round, with the reply still behind it."""
        reply, keeper, timings = self.session.reply, self.session.turns, self.stage.timings
        if reply.seems_queued(timings.jitter):
            self.run_until(lambda: False, reply.sent_at + timings.reply - self.stage.now)
        if not (keeper.entered and reply.seems_queued(timings.reply)):
            return
        turns = reply.last_turn - keeper.current.number + 1
        self.run_until(lambda: keeper.current.number > reply.last_turn, turns * timings.turn + timings.slack)
        if self.stage.setup.profile.turn.marker is None:
            # The round may be anywhere in a turn, so only a whole turn since the command is sure to hold one.
            due = reply.sent_at + timings.turn
            self.run_until(
                lambda: keeper.latest and keeper.latest.at >= due - timings.slack,
                due + timings.slack - self.stage.now,
            )

    def await_others(self) -> None:
        """Word of another player's command may come only when this turn ends."""
        keeper, timings = self.session.turns, self.stage.timings
        self.run_until(lambda: not keeper.others_acted, timings.turn + timings.slack)

    def present_vitals(self) -> tuple[int, dict[str, Value]]:
        """The turn to which the present belongs, and a reading that is not stale."""
        self.require_entered()
        self.require_open()
        session, keeper, vitals = self.session, self.session.turns, self.stage.setup.profile.vitals
        if not session.reply.read and vitals.poll is None:
            if vitals.only_on_change:
                wait = self.stage.timings.reply + nanoseconds(vitals.delay_seconds)
                self.run_until(lambda: session.reply.read, session.reply.sent_at + wait - self.stage.now)
            else:
                self.await_reply()
        if vitals.poll is not None and not self._reading_is_of_this_moment():
            self.type(vitals.poll, aside=True)
            if not self.run_until(lambda: session.aside.read, self.stage.timings.patience):
                self.require_open()
                raise CouldNotTell(f'The poll "{vitals.poll}" brought no reading.{session.excerpt()}')
        elif not session.reply.read and not vitals.only_on_change:
            self.require_open()
            raise CouldNotTell(
                f'No reading has come since "{session.reply.command}", and an older one may be stale. '
                f"Wait a turn, or give the profile a vitals.poll command.{session.excerpt()}"
            )
        assert keeper.latest is not None
        previous = session.visit.turns[-2]
        if previous.vitals is keeper.latest.vitals and not keeper.current.commands:
            return previous.number, previous.vitals
        stale = keeper.latest.at < (previous.ended_at or 0) and not previous.vitals
        return (previous.number, {}) if stale else (keeper.current.number, keeper.latest.vitals)

    def _reading_is_of_this_moment(self) -> bool:
        latest = self.session.turns.latest
        recent = latest is not None and self.stage.now - latest.at <= self.stage.timings.jitter
        return recent and self.session.reply.read


def require_turn_count(turns: int) -> None:
    if not 0 <= turns <= limits.TURNS_PER_STEP:
        raise CouldNotTell(f"One step can wait from 0 to {limits.TURNS_PER_STEP:,} turns, not {turns:,}.")
