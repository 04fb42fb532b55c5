"""When each of a player's turns ends, and where their count may stand."""

from dataclasses import dataclass, field
from itertools import product

from tests.oracle.game import ROUND
from tests.oracle.judge.windows import POLLS, REPLY, SLACK, Windows

PLACES = {"HP": 0, "hp": 0, "MP": 2, "mp": 2}


@dataclass
class Visit:
    who: str
    entered: object
    counts: set = field(default_factory=lambda: {0})  # where the count of turns may stand
    acted: bool = False  # somebody has, since this player's last count
    passed: tuple = (0, 0)  # the earliest and latest time of the last action, or of a span's end
    action: int = 0  # the moment before the last action


class Turns(Windows):
    def _end_of(self, visit, turn):
        """The time of a turn's end, and its first and last possible moments. They differ if rounds drift."""
        entered, truth = visit.entered, self._truth
        if turn == 0:
            return entered.time, entered.moment, entered.moment
        rounds = [event for event in truth.of("round") if event.moment > entered.moment]
        if self._habits.turns != "timed":
            end = rounds[turn - 1] if turn <= len(rounds) else None
            time = end.time if end else truth.times[-1] + ROUND
            return (time, end.moment, end.moment) if end else (time, len(truth.times), len(truth.times))
        time = entered.time + turn * ROUND
        moment = truth.moment_at(time)
        typed = [command.got.moment - 1 for command in self._typed if command.got.time == time]
        steps = [mark.moment - 1 for mark in self._marks if mark.time == time]
        moment = min([moment, *typed, *steps])  # What is sent at the last instant is the next turn's.
        drifts = any(0 < (event.time - entered.time) % ROUND <= SLACK for event in rounds[:1])
        return time, moment, truth.moment_at(time + SLACK) if drifts else moment

    def _turns_ended(self, visit, moment, which):
        """`which` is 1 for those that surely have, and 0 for those that may have."""
        turn = 0
        while (end := self._end_of(visit, turn + 1))[0] <= self._truth.times[moment] and end[
            1 + which
        ] <= moment:
            turn += 1
        return turn

    def _turns_ended_during(self, visit, moment):
        """A timed turn may end in the quiet between one moment and the next."""
        ended = {self._turns_ended(visit, moment, which) for which in (0, 1)}
        time, _, last = self._end_of(visit, max(ended) + 1)
        return ended | ({max(ended) + 1} if last == moment and time <= self._deadline else set())

    def _await_turn(self, visit, turn):
        """The last moment that the turn's reading may be of. Notes when that reading has come."""
        time, _, last = self._end_of(visit, turn)
        closes = time + self._delay
        if self._polled and turn:
            polls = [c for c in self._commands.values() if c.line in POLLS and c.who == visit.who and c.ran]
            closes = next((poll.ran.time for poll in polls if poll.ran.time >= time), time + ROUND)
        self._awaited = max(closes, time) + self._look
        recent = [c for c in self._typed if c.got.time < time <= c.got.time + REPLY]
        queued = any(time <= c.known_by or c.line == "pray" for c in recent)  # A question has no prompt.
        if turn == 1 and self._habits.turns == "prompt" and queued:
            self._awaited += ROUND  # Only the next round shows that this prompt was no reply.
        after = [
            c.ran.moment - 1 for c in self._typed if c.ran and c.ran.moment > last and self._changes(c, visit)
        ]
        return max(last, min([self._truth.moment_at(closes), *after])) if turn else last

    def _changes(self, command, visit):
        mine = command.who == visit.who and command.line in ("drink", "cast", "sneak", "curse", "y")
        return mine or command.line in (f"hit {visit.who}", "reload")

    def _on_turn(self, visit, vital, turn):
        return self._values(visit.who, vital, self._end_of(visit, turn)[1], self._await_turn(visit, turn))

    def _values(self, who, vital, first, last):
        return {int(text.split()[PLACES[vital]]) for text in self._truth.texts("vitals", who, first, last)}

    def _counting(self, step, outcomes):
        """`outcomes` gives, for one place of the count, pairs of a right verdict and the next place."""
        visit = self._visits[step.who]
        self._give_reply_time()
        possible = {pair for count in visit.counts for pair in outcomes(visit, count)}
        counts = {count for verdict, count in possible if verdict == self._passed}
        visit.counts, visit.acted = counts or {count for _, count in possible}, False
        self._allow_until(visit, max(visit.counts))
        return {verdict for verdict, _ in possible}

    def _give_reply_time(self):
        earlier = [command for command in self._commands.values() if command.step < self._index]
        self._deadline = max([self._deadline, *(command.got.time + REPLY for command in earlier)])

    def _allow_until(self, visit, turn):
        self._await_turn(visit, turn)
        self._deadline = max(self._deadline, self._awaited)

    def _move_counts(self, sent, answer, noticed=None):
        first, last = max(sent.moment, answer[0]), max(sent.moment, answer[1])
        if noticed:  # It was sent no more than a reply's time before the game noticed.
            first = max(sent.moment, self._truth.moment_at(noticed.time - REPLY))
        for visit in self._visits.values():
            reached = range(self._turns_ended(visit, first, 1), self._turns_ended(visit, last, 0) + 1)
            visit.counts = {max(pair) for pair in product(visit.counts, reached)}
            visit.acted, visit.action = True, sent.moment - 1
            visit.passed = tuple(map(max, visit.passed, (self._truth.times[first], self._truth.times[last])))
