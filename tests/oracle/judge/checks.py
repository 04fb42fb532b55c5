"""The rules for steps that check."""

import re
from itertools import product

from tests.oracle.game import ROUND
from tests.oracle.judge.actions import ActionRules
from tests.oracle.judge.rulings import Standing, among, judges
from tests.oracle.judge.turns import PLACES, Visit
from tests.oracle.judge.windows import OURS, WAIT
from tests.oracle.scenarios import HEROES
from tests.oracle.steps import END, Range


class CheckRules(ActionRules):
    # Vitals

    @judges("I have a {vital} of {value}")
    def _present(self, step):
        visit, (first, last) = self._visits[step.who], self._window()
        ended_at, _, end = self._end_of(visit, max(visit.counts))
        if self._began.time <= ended_at + self._delay and not visit.acted:
            first = min(first, end)  # Only the wait for that turn's push has moved the time on.
        return among(self._values(step.who, step.values["vital"], first, last), step.values["value"])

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
            return among(
                {v for count in visit.counts for v, _ in self._after_no_turns(visit, vital, count)}, wanted
            )
        return self._counting(
            step,
            lambda visit, count: product(
                among(self._on_turn(visit, vital, count + turns), wanted), [count + turns]
            ),
        )

    @judges('within "{turns}" turns I have a {vital} of {value}')
    def _within(self, step):
        vital, wanted = step.values["vital"], step.values["value"]
        return self._first_turn(step, lambda visit, turn: among(self._on_turn(visit, vital, turn), wanted))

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
            return product(among({after - before for before, after in pairs}, step.values["change"]), [end])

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
            cells = [among(self._on_turn(visit, "HP", turn), wanted) for turn, wanted in step.table[1:]]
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
        return among(self._values(step.who, "HP", max([pushed, *ran]), last), step.values["value"])

    @judges('the "{creature}" has a {vital} of {value}')
    def _creature(self, step):
        return among(map(int, self._truth.texts("dummy", "", *self._window())), step.values["value"])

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
        return among(values | ({HEROES[name]} if unsaved else set()), step.values["value"])

    @judges('the "{table}" table has these rows:', 'the "{table}" table has no rows')
    @judges('the query "{sql}" returns these rows:', 'the query "{sql}" returns no rows')
    @judges('the query "{sql}" returns {value}')
    def _notes(self, step):
        tables = [
            [e.who for e in self._truth.of("wrote") if e.moment <= moment]
            for moment in self._absence_window()
        ]
        if "value" in step.values:
            return among(map(len, tables), step.values["value"])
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
            return [e for e in self._truth.of("vitals") if int(e.text.split()[PLACES[vital]]) not in allowed]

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
            return any(True not in among(values, allowed) for values in readings)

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
