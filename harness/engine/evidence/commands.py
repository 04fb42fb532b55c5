"""One player's commands, and what proves that the game has run them."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from harness.engine.evidence.timings import Timings
from harness.profile import Profile

# What can answer a command that got no words at its own instant.
Proof = Literal["fence", "round", "quick words", "any words"]


@dataclass(eq=False)
class Command:
    text: str
    sent_at: int
    replied_by: int  # until then, later steps hold back for its reply
    given_up_at: int
    proof: Proof = "quick words"
    likely_at: int | None = None  # when it has probably run, though nothing proves that
    heard_at: int | None = None  # when the first new words followed it
    followed_at: int | None = None  # when any words first did, if within `reply_seconds`
    answered_at: int | None = None
    may_echo: bool = True


class Output(NamedTuple):
    """What one player was sent at one instant, less echoes and the replies to the harness's own commands."""

    at: int
    words: set[str]  # the lines that are no prompt, without their numbers
    prompted: bool
    changed_vitals: bool
    with_round: bool


class Commands:
    def __init__(self, profile: Profile, timings: Timings) -> None:
        self.outstanding: list[Command] = []
        self.last: Command | None = None
        self.quiet_at = 0  # until then, more of an answered command's reply may come
        self.answered_at = -1  # the latest answer
        self._turn = profile.turn
        self._timings = timings

    def add(self, text: str, now: int, proof: Proof | None = None) -> Command:
        timings, turn = self._timings, self._turn
        proof = proof or ("fence" if turn.fence else "round" if turn.queue_per_round else "quick words")
        before = self.outstanding[-1].given_up_at if self.outstanding else now
        given_up_at = max(now + timings.patience, before + timings.turn)
        if proof == "round" and turn.marker is None:
            # A round may be anywhere in a turn, so only a whole turn is sure to hold one.
            given_up_at = max(now, before) + timings.turn + timings.slack
        self.last = Command(text, now, now + timings.reply, given_up_at, proof)
        self.outstanding.append(self.last)
        return self.last

    def hear(self, output: Output, *, news: bool, alone: bool) -> None:
        """`news`: some of the words have never come unasked. `alone`: nothing else could explain them."""
        last, now = self.last, output.at
        if last in self.outstanding and last is not None:
            if output.words and last.followed_at is None and now - last.sent_at <= self._timings.reply:
                last.followed_at = now
            if self._is_proved_at_once(last, output, news=news) or (
                last.proof == "any words" and output.words
            ):
                return self.answer([last], now, prompted=output.prompted)
            if alone and self._is_proved_in_time(last, output):
                self.answer([last], now, prompted=output.prompted)
                # The words may have been the first chatter, with the echo and the reply still to come.
                self.quiet_at, last.may_echo = last.sent_at + self._timings.reply, True
                return None
        return self._guess(output, news=news)

    def _is_proved_at_once(self, command: Command, output: Output, *, news: bool) -> bool:
        if command.proof == "fence":  # A command may wake the server just as its chatter is due.
            return output.at == command.sent_at and news
        return output.at - command.sent_at <= self._timings.jitter // 4 and bool(output.words)

    def _is_proved_in_time(self, command: Command, output: Output) -> bool:
        if output.with_round or not output.words or output.at - command.sent_at > self._timings.reply:
            return False
        # Commands that wait for a round cannot have brought words between rounds, if a marker shows those.
        overtakes = command.proof == "round" and self._turn.marker is not None
        return overtakes or (command.proof != "fence" and len(self.outstanding) == 1)

    def _guess(self, output: Output, *, news: bool) -> None:
        """With no fence and no queue, waiting for proof would let turns pass that the scenario did not."""
        now, began = output.at, 0
        for command in self.outstanding:
            began = max(began, command.sent_at)
            if command.heard_at is None and (command.likely_at is None or command is self.last):
                break
            began = max(began, command.likely_at or 0)
        else:
            return
        in_time = now - command.sent_at <= self._timings.reply
        a_round_later = began + self._timings.turn + self._timings.slack
        wordless_reply = not output.words and (output.prompted or output.changed_vitals)
        if news:
            command.heard_at = now
        if command.proof == "quick words" and (news or (in_time and wordless_reply)):
            command.likely_at = now if in_time or output.with_round else max(now, a_round_later)

    def on_fence_reply(self, covered: list[Command], now: int) -> None:
        self.answer(covered, now)
        if self.last and any(command.heard_at is None and command.followed_at is None for command in covered):
            # It may be the player's own command that got such a reply, with the rest just behind it.
            self.last.replied_by = now + self._timings.reply
        for command in self.outstanding:  # They await the next fence.
            command.given_up_at = max(command.given_up_at, now + self._timings.patience)

    def on_question(self, now: int) -> None:
        """No fence can follow it, so it stands in for one where no command has shown any lag."""
        earlier = self.outstanding[:-1]
        unlagged = all(c.proof == "fence" and c.followed_at is not None for c in earlier)
        if not earlier or (unlagged and now - self.outstanding[-1].sent_at <= self._timings.reply):
            self.answer(self.outstanding, now)

    def on_round(self, now: int) -> None:
        self.answer([command for command in self.outstanding if command.proof == "round"][:1], now)

    def answer(self, commands: list[Command], now: int, *, prompted: bool = True) -> None:
        rest = self._timings.jitter // 4  # On the real clock a reply may come in parts.
        for command in commands[:]:
            if command in self.outstanding:
                self.outstanding.remove(command)
                command.answered_at, command.may_echo = now, False
                command.replied_by = min(command.replied_by, now if prompted else now + rest)
                self.answered_at, self.quiet_at = now, max(self.quiet_at, now + rest)

    def abandon(self, now: int) -> None:
        """The player has hung up. The game may still run what they typed, and nothing will say so."""
        for command in self.outstanding:
            command.proof, command.likely_at, command.replied_by = "quick words", now, now

    def give_up(self, now: int) -> None:
        """A command that waits for a fence stays: without its reply, nothing after it can be judged."""
        for command in self.outstanding[:]:
            if now >= command.given_up_at and command.proof == "round" and self._turn.marker is None:
                self.answer([command], now)
            elif now >= command.given_up_at and command.proof != "fence":
                self.outstanding.remove(command)

    def ran_by(self, *, surely: bool) -> int:
        """When all will have run or been given up, for all that is known now."""
        times = [
            command.given_up_at if surely or command.likely_at is None else command.likely_at
            for command in self.outstanding
        ]
        return max(times, default=0)
