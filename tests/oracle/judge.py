"""Decides from the game's truth which verdicts each step may have. It shares no code with the harness.

A step may look at the game at any moment of a window. The window opens when the commands that the step must
wait for have run, and closes soon after a careful observer could know that. If the truth differs inside the
window, both verdicts are right. A step that acts before its window, or ends after it, is mistimed.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import product

from tests.oracle.game import PUSH_DELAY, ROUND
from tests.oracle.scenarios import HEROES
from tests.oracle.steps import END, Range

REPLY = 500  # turn.reply_seconds
SLACK = ROUND // 50  # how far a round may drift
WAIT = 3 * ROUND  # turn.wait_turns
POLLS = ("", "score")
OURS = (*POLLS, "time", "show dummy")  # what only the harness types
_PLACES = {"HP": 0, "hp": 0, "MP": 2, "mp": 2}

RULES = {}  # by phrase, the Judge's method that returns its right verdicts: a set of True and False


def judges(*phrases):
    def register(method):
        RULES.update(dict.fromkeys(phrases, method))
        return method

    return register


@dataclass(frozen=True)
class Ruling:
    step: int
    phrase: str
    # "true", "false" or "ambiguous" for a right verdict. Else "could not tell", or one of WRONG.
    result: str
    detail: str = ""


WRONG = ("false pass", "false failure", "mistimed", "question answered")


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


@dataclass
class Visit:
    who: str
    entered: object
    counts: set = field(default_factory=lambda: {0})  # where the count of turns may stand
    acted: bool = False  # somebody has, since this player's last count
    passed: tuple = (0, 0)  # the earliest and latest time of the last action, or of a span's end
    action: int = 0  # the moment before the last action


class Judge:
    def __init__(self, plan, steps, truth, *, fenced):
        self._plan, self._steps, self._truth, self._fenced = plan, steps, truth, fenced
        self._habits = habits = plan.habits
        self._marks = truth.of("step")
        self._delay = PUSH_DELAY if habits.vitals == "pushed_late" else 0
        self._polled = habits.vitals in ("after_commands", "on_request")
        self._look = REPLY + self._delay + SLACK  # the time for one look at the game
        self._commands = self._read_commands()
        self._typed = [command for command in self._commands.values() if command.line not in OURS]
        self._visits = {}
        self._standing = None

    def rulings(self):
        for index, step in enumerate(self._steps):
            self._index = index
            self._began, self._ended = self._marks[self._index : self._index + 2]
            self._passed = step.verdict == "passed"
            if step.verdict == "could not tell":
                yield self._ruling("could not tell", step.message)
                return
            self._deadline, self._early = self._began.time, None
            right = RULES[step.phrase](self, step)
            if not self._passed and step.phrase != END and self._is_breached():
                yield Ruling(self._index, self._standing.phrase, "false")
                return
            if right is not None:
                yield self._ruling(_result(right, self._passed), step.message)
            elif not self._passed:
                yield self._ruling("false failure", step.message)
            if self._early:
                yield self._ruling("mistimed", self._early)
            elif self._passed and self._ended.time > self._after_fences(self._deadline):
                yield self._ruling("mistimed", f"It should have ended by {self._deadline / 1000}.")
        for event in self._truth.of("answered"):
            if event.text in OURS and self._commands[event.cause].step < len(self._steps):
                yield self._ruling("question answered", f'By "{event.text}" at {event.time / 1000}.')

    def _after_fences(self, deadline):
        """A fence's reply may be taken for a command's, so a reply's time may follow it."""
        replies = [c.ran.time for c in self._commands.values() if c.line == "time" and c.ran]
        return max([deadline, *(time + REPLY for time in replies if time <= deadline)])

    def _ruling(self, result, detail):
        phrase = self._steps[self._index].phrase
        return Ruling(
            self._index, self._standing.phrase if phrase == END and self._standing else phrase, result, detail
        )

    def _is_breached(self):
        """Whether the check that lasts to the end may have been what failed this step."""
        standing = self._standing
        if not standing or (
            standing.phrase.startswith(("I never", "the server never")) and standing.step != self._index
        ):
            return False
        return any(event.moment < self._ended.moment for event in standing.breaches())

    # Commands, and when they are over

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

    # Actions

    @judges('I type "{command}"')
    def _type(self, step):
        # A poll may be stuck behind the player's own lag, and its reading must not take in this command.
        self._window(but=None if self._polled and self._habits.slow == "lag" else step.who)
        sent = [command for command in self._typed if command.step == self._index]
        if not sent:
            self._early = "The game never got the command." if self._passed else None
            return
        if self._plan.standing in ("unexpected_error", "unexpected_crash") and sent[0].line in (
            "fumble",
            "overload",
        ):
            kind, phrase = ("crash", "no crash") if sent[0].line == "overload" else ("log", "no error")
            faults = [event for event in self._truth.of(kind) if event.cause == sent[0].got.cause]
            self._standing = Standing(phrase, self._index, lambda: faults)
        self._require_run_before(sent[0].got, but=step.who)
        self._move_counts(sent[0].got, self._answer(sent[0]))

    def _answer(self, command):
        """The first and last moments that may count as its answer, if that came in time."""
        answer = command.ran
        if self._fenced:
            fences = [c for c in self._commands.values() if c.line == "time" and c.who == command.who]
            answer = next((fence.ran for fence in fences if fence.got.moment > command.got.moment), answer)
        in_time = [
            event for event in (command.ran, answer) if event and event.time <= command.got.time + REPLY
        ]
        words = any(event.cause == command.got.cause for event in self._truth.of("said", command.who))
        sure = len(in_time) == 2 and (words or self._fenced)
        last = self._truth.moment_at(command.got.time + REPLY) if not sure else answer.moment
        return answer.moment - 1 if sure else command.got.moment, last if in_time else command.got.moment

    @judges('I log on as "{name}"', "the admin logs on")
    def _log_on(self, step):
        self._window()
        self._deadline += REPLY
        for entered in self._during("entered"):
            self._require_run_before(entered)
            self._move_counts(
                self._began, (entered.moment - 1 - self._habits.pulsed, self._ended.moment), entered
            )
            self._visits[step.who] = Visit(step.who, entered)

    @judges("I enter the game", "the server is started")
    def _nothing_new(self, step):
        self._deadline += self._look

    @judges("I log off", "I drop the connection")
    def _leave(self, step):
        own = step.who if "drop" in step.phrase else None
        self._window(but=own)
        self._deadline += 2 * REPLY
        self._visits.pop(step.who)
        for closed in self._during("closed"):
            self._require_run_before(closed, but=own)
            self._move_counts(self._began, (self._began.moment, self._ended.moment), closed)

    @judges("the server is stopped", "the server is killed", "the server is restarted")
    def _stop(self, step):
        self._window()
        self._require_run_before(next(iter(self._during("stop")), self._ended))
        self._visits.clear()

    @judges('the server runs for "{turns}" turns')
    def _run(self, step):
        span = step.values["turns"] * ROUND
        self._deadline += span + REPLY + self._look
        if self._ended.time < self._began.time + span:
            self._early = "Too little time passed."

    def _during(self, kind):
        return [e for e in self._truth.of(kind) if self._began.moment < e.moment < self._ended.moment]

    def _require_run_before(self, event, but=None):
        for command in self._earlier(but):
            left = self._leaving(command.who, command.got.moment)
            gone = left and left.moment < event.moment
            if not gone and (command.ran is None or command.ran.moment > event.moment):
                self._early = f'"{command.line}" of {command.who} had not run.'

    def _move_counts(self, sent, answer, noticed=None):
        first, last = max(sent.moment, answer[0]), max(sent.moment, answer[1])
        if noticed:  # It was sent no more than a reply's time before the game noticed.
            first = max(sent.moment, self._truth.moment_at(noticed.time - REPLY))
        for visit in self._visits.values():
            reached = range(self._turns_ended(visit, first, 1), self._turns_ended(visit, last, 0) + 1)
            visit.counts = {max(pair) for pair in product(visit.counts, reached)}
            visit.acted, visit.action = True, sent.moment - 1
            visit.passed = tuple(map(max, visit.passed, (self._truth.times[first], self._truth.times[last])))

    # Turns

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
        return {int(text.split()[_PLACES[vital]]) for text in self._truth.texts("vitals", who, first, last)}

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

    @judges('I wait "{turns}" turns')
    def _wait(self, step):
        self._counting(step, lambda visit, count: [(True, count + step.values["turns"])])
        visit = self._visits[step.who]
        if self._passed and self._ended.time < self._end_of(visit, min(visit.counts))[0]:
            self._early = f"Turn {min(visit.counts)} had not ended."

    # Vitals

    @judges("I have a {vital} of {value}")
    def _present(self, step):
        visit, (first, last) = self._visits[step.who], self._window()
        ended_at, _, end = self._end_of(visit, max(visit.counts))
        if self._began.time <= ended_at + self._delay and not visit.acted:
            first = min(first, end)  # Only the wait for that turn's push has moved the time on.
        return _among(self._values(step.who, step.values["vital"], first, last), step.values["value"])

    def _after_no_turns(self, visit, vital, count):
        """Pairs of a value and the number of turns that had then ended."""
        if not visit.acted:
            return {(value, count) for value in self._on_turn(visit, vital, count)}
        first, last = self._window(but=visit.who)
        if self._polled and self._habits.slow == "lag":  # The poll waits behind the player's own commands.
            last = self._window()[1]
        return {
            (value, max(count, ended))
            for moment in range(first, last + 1)
            for ended in self._turns_ended_during(visit, moment)
            for value in self._values(visit.who, vital, moment, moment)
        }

    @judges('after "{turns}" turns I have a {vital} of {value}')
    def _after(self, step):
        turns, vital, wanted = (step.values[key] for key in ("turns", "vital", "value"))
        if turns == 0:
            visit = self._visits[step.who]
            self._allow_until(visit, max(visit.counts))
            return _among(
                {v for count in visit.counts for v, _ in self._after_no_turns(visit, vital, count)}, wanted
            )
        return self._counting(
            step,
            lambda visit, count: product(
                _among(self._on_turn(visit, vital, count + turns), wanted), [count + turns]
            ),
        )

    @judges('within "{turns}" turns I have a {vital} of {value}')
    def _within(self, step):
        vital, wanted = step.values["vital"], step.values["value"]
        return self._first_turn(step, lambda visit, turn: _among(self._on_turn(visit, vital, turn), wanted))

    def _first_turn(self, step, holds):
        def outcomes(visit, count):
            for turn in range(count + 1, count + step.values["turns"] + 1):
                verdicts = holds(visit, turn)
                if True in verdicts:
                    yield True, turn
                if False not in verdicts:
                    return
            yield False, turn

        return self._counting(step, outcomes)

    @judges('after "{turns}" turns my {vital} has changed by {change}')
    def _changed(self, step):
        def outcomes(visit, count):
            end = count + step.values["turns"]
            pairs = product(*(self._on_turn(visit, step.values["vital"], turn) for turn in (count, end)))
            return product(_among({after - before for before, after in pairs}, step.values["change"]), [end])

        return self._counting(step, outcomes)

    @judges('my {vital} is unchanged for "{turns}" turns')
    def _unchanged(self, step):
        def outcomes(visit, count):
            vital = step.values["vital"]
            for first, start in self._after_no_turns(visit, vital, count):
                end = start + step.values["turns"]
                for turn in range(start + 1, end + 1):
                    values = self._on_turn(visit, vital, turn)
                    if values != {first}:
                        yield from [(False, turn), (False, end)]
                    if first not in values:
                        break
                else:
                    yield True, end

        return self._counting(step, outcomes)

    @judges("I have this timeline:")
    def _timeline(self, step):
        def outcomes(visit, count):
            cells = [_among(self._on_turn(visit, "HP", turn), wanted) for turn, wanted in step.table[1:]]
            return [(all(verdicts), max(count, step.table[-1][0])) for verdicts in product(*cells)]

        visit = self._visits[step.who]
        acted = visit.acted and step.table[-1][0] <= min(visit.counts)
        right = self._counting(step, outcomes)
        visit.acted = acted
        return right

    @judges('my GMCP value "{path}" is {value}')
    def _gmcp(self, step):
        """The last that came may be older than the present by the delay, but not older than a command."""
        first, last = self._window()
        ran = [command.ran.moment for command in self._earlier() if command.ran]
        pushed = self._truth.moment_at(self._truth.times[first] - self._delay) if self._delay else first
        return _among(self._values(step.who, "HP", max([pushed, *ran]), last), step.values["value"])

    @judges('the "{creature}" has a {vital} of {value}')
    def _creature(self, step):
        return _among(map(int, self._truth.texts("dummy", "", *self._window())), step.values["value"])

    # Text

    def _sightings(self, step, events):
        """Those that hold what the step seeks. The harness's own commands and later steps show nothing."""
        pattern = re.compile(step.values.get("pattern") or re.escape(step.values["text"]))
        return [
            event
            for event in events
            if pattern.search(event.text)
            and not (
                (cause := self._commands.get(event.cause))
                and (cause.line in OURS or cause.step > self._index)
            )
        ]

    def _seen_since_command(self, step):
        since = self._visits[step.who].entered.moment
        since = max(
            [since, *(c.got.moment for c in self._typed if c.who == step.who and c.step < self._index)]
        )
        return [e for e in self._sightings(step, self._truth.of("said", step.who)) if e.moment >= since]

    def _awaiting(self, events):
        """For a step that waits for the first of these, up to wait_turns."""
        self._window()
        latest, came = self._deadline + WAIT, events[0].time if events else None
        self._deadline = self._began.time
        self._give_reply_time()
        self._deadline = max(self._deadline, came or 0) + self._look
        if came is None or came > latest:
            return {False}
        return {True} if came <= self._began.time + WAIT else {True, False}

    def _absent(self, events, window):
        return {not any(event.moment <= moment for event in events) for moment in window}

    @judges('I see "{text}"', 'I see the pattern "{pattern}"')
    def _see(self, step):
        return self._awaiting(self._seen_since_command(step))

    @judges('I do not see "{text}"', 'I do not see the pattern "{pattern}"')
    def _not_see(self, step):
        return self._absent(self._seen_since_command(step), self._absence_window(step.who))

    def _on_this_turn(self, visit, events, turn):
        before, end = self._end_of(visit, turn - 1), self._end_of(visit, turn)
        return {
            any(low < event.moment <= high for event in events) for low, high in product(before[1:], end[1:])
        }

    @judges('within "{turns}" turns I see "{text}"', 'within "{turns}" turns I see the pattern "{pattern}"')
    def _see_within(self, step):
        events = self._seen_since_command(step)
        return self._first_turn(step, lambda visit, turn: self._on_this_turn(visit, events, turn))

    @judges('I see "{text}" on turn "{turn}"', 'I see the pattern "{pattern}" on turn "{turn}"')
    @judges('I do not see "{text}" on turn "{turn}"', 'I do not see the pattern "{pattern}" on turn "{turn}"')
    def _see_on_turn(self, step):
        visit, turn = self._visits[step.who], step.values["turn"]
        self._give_reply_time()
        self._allow_until(visit, turn)
        seen = self._on_this_turn(visit, self._sightings(step, self._truth.of("said", step.who)), turn)
        return {verdict != ("do not" in step.phrase) for verdict in seen}

    # Menus and the connection

    def _greyed(self, step):
        shop = [command for command in self._earlier() if command.who == step.who][-1]
        menus = [event for event in self._truth.of("menu") if event.cause == shop.got.cause]
        return {verdict and menus[0].text == step.values["label"] for verdict in self._awaiting(menus)}

    @judges('I see that "{label}" is greyed')
    def _is_greyed(self, step):
        return self._greyed(step)

    @judges('I see that "{label}" is not greyed')
    def _is_not_greyed(self, step):
        return {not greyed for greyed in self._greyed(step)}

    @judges('I choose "{label}"', "I choose these rows:")
    def _choose(self, step):
        right = self._is_not_greyed(step)
        self._type(step)
        return right

    @judges("I am disconnected")
    def _disconnected(self, step):
        since = self._visits[step.who].entered.moment
        closed = [event for event in self._truth.of("closed", step.who) if event.moment > since]
        return self._awaiting([event for event in closed if event.cause and self._is_earlier(event)])

    def _is_earlier(self, event):
        return self._commands[event.cause].step < self._index

    # The log and the database

    def _logged(self, step):
        ready = [event._replace(text="Listening") for event in self._truth.of("start")[:1]]
        return self._sightings(step, [*ready, *self._truth.of("log")])

    @judges('the server logs "{text}"', 'the server logs the pattern "{pattern}"')
    def _logs(self, step):
        return self._awaiting(self._logged(step))

    @judges('the server has not logged "{text}"')
    def _not_logged(self, step):
        return self._absent(self._logged(step), self._absence_window())

    @judges('the server logs the error "{text}"')
    def _logs_error(self, step):
        return self._awaiting([event for event in self._logged(step) if event.text.startswith("ERROR")])

    @judges("the server crashes")
    def _crashes(self, step):
        return self._awaiting(self._truth.of("crash"))

    @judges("the character's saved {field} is {value}", '"{name}"\'s saved {field} is {value}')
    def _saved(self, step):
        name, (first, last) = step.values["name"], self._absence_window()
        values = set(map(int, self._truth.texts("saved", name, first, last)))
        unsaved = not any(event.moment <= first for event in self._truth.of("saved", name))
        return _among(values | ({HEROES[name]} if unsaved else set()), step.values["value"])

    @judges('the "{table}" table has these rows:', 'the "{table}" table has no rows')
    @judges('the query "{sql}" returns these rows:', 'the query "{sql}" returns no rows')
    @judges('the query "{sql}" returns {value}')
    def _notes(self, step):
        tables = [
            [e.who for e in self._truth.of("wrote") if e.moment <= moment]
            for moment in self._absence_window()
        ]
        if "value" in step.values:
            return _among(map(len, tables), step.values["value"])
        return {sorted(table) == sorted(name for [name] in (step.table or [])[1:]) for table in tables}

    # Checks that last to the end. A scenario has one at most, so that a failure can be put down to it.

    @judges('I never see "{text}"', 'I never see the pattern "{pattern}"')
    def _never_see(self, step):
        self._stand(step, lambda: self._sightings(step, self._truth.of("said", step.who)), onlooker=step.who)

    @judges('the server never logs "{text}"')
    def _never_logs(self, step):
        self._stand(step, lambda: self._logged(step))

    @judges('the query "{sql}" returns no rows on any turn')
    def _never_a_row(self, step):
        self._stand(step, lambda: self._truth.of("wrote"))

    @judges('"{comparison}" holds on every turn')
    def _invariant(self, step):
        vital, sign, limit = step.values["comparison"].split()
        allowed = Range(high=int(limit) - 1) if sign == "<" else Range(low=int(limit) + 1)
        since = self._began.moment

        def breaches():
            return [e for e in self._truth.of("vitals") if int(e.text.split()[_PLACES[vital]]) not in allowed]

        def surely(first, last):
            """A value that comes and goes within a turn need not be noticed."""
            readings = [
                self._values(who, vital, first, last) for who in self._visits if self._is_in(who, last)
            ]
            for entered in self._truth.of("entered"):
                visit, left = Visit(entered.who, entered), self._leaving(entered.who, entered.moment)
                turns = range(self._turns_ended(visit, since, 0) + 1, self._turns_ended(visit, first, 1) + 1)
                stayed = [
                    turn for turn in turns if not left or self._end_of(visit, turn)[0] + ROUND < left.time
                ]
                readings += [self._on_turn(visit, vital, turn) for turn in stayed]
            return any(True not in _among(values, allowed) for values in readings)

        self._stand(step, breaches, surely=surely)

    def _is_in(self, who, moment):
        left = self._leaving(who, self._visits[who].entered.moment)
        return not left or left.moment > moment

    def _stand(self, step, breaches, **more):
        self._absence_window(more.get("onlooker"))
        self._standing = Standing(step.phrase, self._index, breaches, **more)

    @judges(END)
    def _end(self, step):
        standing = self._standing
        if standing is None:
            self._absence_window()
            return None
        first, last = self._absence_window(standing.onlooker)
        if standing.surely:  # Each player's last reading is taken in turn.
            self._deadline += self._look * max(self._plan.players - 1, len(self._visits) - 1)
        right = self._absent(standing.breaches(), (first, last))
        if standing.surely and False in right:
            return {False} if standing.surely(first, last) else {True, False}
        return right


@dataclass
class Standing:
    phrase: str
    step: int
    breaches: object  # gives the events that break it
    onlooker: str | None = None
    surely: object = None  # whether it must have been noticed, if not every breach need be


def _acts(step):
    return step.phrase.startswith(
        ("I type", "typing", "I choose", "I log", "I drop", "the server is", "the admin")
    )


def _among(values, wanted):
    return {value in wanted for value in values}


def _result(right, passed):
    if passed not in right:
        return "false pass" if passed else "false failure"
    return "ambiguous" if len(right) > 1 else "true" if passed else "false"
