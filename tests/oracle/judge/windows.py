"""When each command is over, and so at which moments a step may look at the game."""

from collections import Counter
from dataclasses import dataclass

from tests.oracle.game import PUSH_DELAY, ROUND

REPLY = 500  # turn.reply_seconds
SLACK = ROUND // 50  # how far a round may drift
WAIT = 3 * ROUND  # turn.wait_turns
POLLS = ("", "score")
OURS = (*POLLS, "time", "show dummy")  # what only the harness types


@dataclass
class Command:
    who: str
    line: str
    step: int
    got: object
    ran: object = None
    lag_ends: int = 0
    known_by: int = 0  # when an observer must know that it has run
    given_up_at: int = 0
    abandoned: bool = False  # its player dropped the connection before it was known to have run


class Windows:
    def __init__(self, plan, steps, truth, *, fenced):
        self._plan, self._steps, self._truth, self._fenced = plan, steps, truth, fenced
        self._habits = habits = plan.habits
        self._marks = truth.of("step")
        self._delay = PUSH_DELAY if habits.vitals == "pushed_late" else 0
        self._polled = habits.vitals in ("after_commands", "on_request")
        self._look = REPLY + self._delay + SLACK  # the time for one look at the game
        self._commands = self._read_commands()
        self._typed = [command for command in self._commands.values() if command.line not in OURS]

    def _read_commands(self):
        commands = {}
        for got in self._truth.of("got"):
            commands[got.cause] = Command(got.who, got.text, self._step_at(got), got)
        for ran in self._truth.of("ran"):
            commands[ran.cause].ran, commands[ran.cause].lag_ends = ran, ran.time + int(ran.text)
        previous, given_up = Counter(), Counter()  # by player
        for number, command in commands.items():
            if command.line not in OURS:
                behind = previous[command.who] + REPLY * self._fenced > command.got.time
                ahead = given_up[command.who] if behind else 0
                command.given_up_at = max(command.got.time + WAIT + SLACK, ahead + ROUND)
                known_by = self._known_by(number, command, previous[command.who])
                left = self._leaving(command.who, command.got.moment)
                command.known_by = min(known_by, left.time) if left else known_by
                command.abandoned = self._is_dropped(left) and left.time < known_by + REPLY * self._fenced
                previous[command.who] = max(previous[command.who], known_by)
                if known_by > command.got.time:
                    given_up[command.who] = command.given_up_at
        return commands

    def _step_at(self, event):
        return sum(mark.moment < event.moment for mark in self._marks) - 1

    def _is_dropped(self, left):
        return bool(left) and "drop" in self._marks[self._step_at(left)].text

    def _known_by(self, number, command, previous):
        sent, ran = command.got.time, command.ran
        words = any(event.cause == number and event.who == command.who for event in self._truth.of("said"))
        if ran is None:
            return command.given_up_at
        if self._fenced:
            return command.lag_ends
        if words and ran.time == sent:
            return sent
        if (
            self._habits.slow == "queue"
        ):  # Only a round proves it, and without a marker only a turn holds one.
            start = max(sent, previous)
            rounds = [event.time for event in self._truth.of("round") if event.time > start]
            return start + ROUND + SLACK if self._habits.turns == "timed" or not rounds else rounds[0]
        return command.given_up_at

    def _leaving(self, who, after):
        ends = [*self._truth.of("closed", who), *self._truth.of("crash"), *self._truth.of("start")]
        return min((event for event in ends if event.moment >= after), default=None)

    def _earlier(self, but=None):
        """The commands of earlier steps whose players had not gone when this step began."""
        return [
            command
            for command in self._typed
            if command.step < self._index
            and command.who != but
            and not (
                (left := self._leaving(command.who, command.got.moment)) and left.moment < self._began.moment
            )
        ]

    def _window(self, but=None, more=0):
        """The first and last moments at which this step may look. The commands of `but` need not have run."""
        first, latest = self._began.moment, self._began.time + self._look
        for command in self._earlier():
            latest = max(latest, command.got.time + REPLY + self._look)
            if command.ran and command.ran.time <= command.got.time + REPLY:
                first = max(first, command.ran.moment)
        for command in self._earlier(but):
            # After a silent command, the fence's reply may be that command's, so a reply's time follows.
            silent = self._fenced and command.line == "sneak"
            latest = max(latest, command.known_by + REPLY * (1 + silent) + self._look + more)
            if command.ran:
                first = max(first, command.ran.moment)
            if command.ran and command.ran.time > command.got.time:  # A reply at once needs no fence.
                first = max(first, self._before_later_steps(command.lag_ends))
        self._deadline = max(self._deadline, latest)
        return first, max(first, self._before_later_steps(latest))

    def _absence_window(self, onlooker=None):
        """A game may still run the commands of a player who dropped the connection, unseen."""
        first, last = self._window()
        if onlooker:  # Word of what another player did may come only with the next round.
            self._window(but=onlooker, more=ROUND)
            for event in (*self._truth.of("entered"), *self._truth.of("closed")):
                if event.who != onlooker and event.moment < self._began.moment:
                    self._deadline = max(self._deadline, event.time + ROUND + self._look)
        for command in self._typed:
            if command.step < self._index and command.abandoned:
                self._deadline = max(self._deadline, command.given_up_at + self._look)
        return first, max(last, self._before_later_steps(self._deadline))

    def _before_later_steps(self, time):
        """The last moment up to that time that no later action has touched."""
        later = [mark.moment for mark, step in zip(self._marks, self._steps, strict=False) if _acts(step)]
        return min(
            [self._truth.moment_at(time), *(moment for moment in later if moment > self._began.moment)]
        )


def _acts(step):
    return step.phrase.startswith(
        ("I type", "typing", "I choose", "I log", "I drop", "the server is", "the admin")
    )
