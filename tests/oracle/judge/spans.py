"""The rules for steps that count in other units than turns, repeat a command, or reload the game."""

import math
import re
from itertools import pairwise, product

from tests.oracle.game import ROUND
from tests.oracle.judge.checks import CheckRules
from tests.oracle.judge.rulings import among, judges
from tests.oracle.judge.windows import REPLY, SLACK
from tests.oracle.scenarios import UNITS

ROUNDING = 2


class Judge(CheckRules):
    def _start(self, visit):
        """The earliest and latest time at which the player's count may stand."""
        first, _, _ = self._end_of(visit, min(visit.counts))
        last, _, drifted = self._end_of(visit, max(visit.counts))
        return max(first, visit.passed[0]), max(last, self._truth.times[drifted], visit.passed[1])

    def _later(self, visit, times, amount, unit):
        if not unit.startswith("bird"):
            length = round(amount * UNITS[unit.removesuffix("s") + "s"])
            return times[0] + length, times[1] + length + ROUNDING + SLACK * (unit == "rounds")
        birds = [event.time for event in self._truth.of("said", visit.who) if "bird" in event.text]
        bounds = (times[0] - visit.acted, times[1])
        return tuple([*(t for t in birds if t > time), *[math.inf] * amount][amount - 1] for time in bounds)

    def _span(self, step):
        """Its player's visit, and the times of its start and of its end."""
        visit = self._visits[step.who]
        self._give_reply_time()
        start = self._start(visit)
        return visit, start, self._later(visit, start, step.values["turns"], step.values["unit"])

    def _reach(self, visit, end):
        self._deadline = max(self._deadline, end[1] + self._look + REPLY)
        if self._passed and self._ended.time < end[0]:
            self._early = f"The span had not ended. It does at {end[0] / 1000}."
        end = (end[0], min(end[1], self._ended.time))
        ended = [t for t in range(self._ended.time // ROUND + 2) if self._end_of(visit, t)[0] <= end[1]]
        surely = [t for t in ended if self._end_of(visit, t)[0] + SLACK < end[0]]
        visit.counts = {max(pair) for pair in product(visit.counts, ended[max(surely, default=0) :] or [0])}
        visit.passed, visit.acted = end, False

    def _at(self, visit, vital, times):
        """The values that a reading of that time may have."""
        first, last = self._truth.moment_at(times[0] - 1), times[1] + self._delay + REPLY * self._polled
        return self._values(visit.who, vital, first, self._before_later_steps(last))

    @judges('I wait "{turns}" {unit}')
    def _wait_a_span(self, step):
        visit, _, end = self._span(step)
        self._reach(visit, end)

    @judges('after "{turns}" {unit} I have a {vital} of {value}')
    def _after_a_span(self, step):
        visit, _, end = self._span(step)
        self._reach(visit, end)
        return among(self._at(visit, step.values["vital"], end), step.values["value"])

    @judges('after "{turns}" {unit} my {vital} has changed by {change}')
    def _changed_in_a_span(self, step):
        (visit, start, end), vital = self._span(step), step.values["vital"]
        if visit.acted:
            earliest = self._truth.moment_at(self._truth.times[visit.action] - self._delay)
            before = self._values(
                visit.who, vital, min(earliest, visit.action), self._moment_of_action(visit)
            )
        else:
            before = self._at(visit, vital, start) | self._on_turn(visit, vital, max(visit.counts))
        if step.values["unit"] == "rounds":  # They may be counted as turns.
            before |= self._on_turn(visit, vital, max(visit.counts))
        self._reach(visit, end)
        changes = {after - first for first, after in product(before, self._at(visit, vital, end))}
        return among(changes, step.values["change"])

    def _moment_of_action(self, visit):
        typed = any(command.got.moment == visit.action + 1 for command in self._typed)
        return visit.action if typed else self._truth.moment_at(visit.passed[1])

    @judges('within "{turns}" {unit} I have a {vital} of {value}')
    def _within_a_span(self, step):
        (visit, start, end), vital, wanted = self._span(step), step.values["vital"], step.values["value"]
        if step.values["unit"] == "seconds":  # Any reading counts, but only the last is sure to be taken.
            may = among(self._at(visit, vital, (start[0] - self._delay, end[1])), wanted)
            right, first = (may - {False}) | (among(self._at(visit, vital, end), wanted) - {True}), start
            times = [start[0], *(e.time for e in self._truth.of("vitals", visit.who) if e.time > start[0])]
            first = [
                next((t for t in times if True in among(self._at(visit, vital, (t, t)), wanted)), start[0])
            ]
        else:
            ends = [
                self._later(visit, start, n + 1, step.values["unit"]) for n in range(step.values["turns"])
            ]
            verdicts = [among(self._at(visit, vital, each), wanted) for each in ends]
            right, first = {any(each) for each in product(*verdicts)}, ends[0]
        self._reach(visit, (first[0], end[1]) if self._passed else end)
        return right

    @judges('my {vital} is unchanged for "{turns}" {unit}')
    def _unchanged_for_a_span(self, step):
        (visit, start, end), vital = self._span(step), step.values["vital"]
        if visit.acted:  # It begins once the present value is known.
            self._after_no_turns(visit, vital, max(visit.counts))
            start = (self._began.time, max(self._deadline, self._began.time + self._look))
            end = self._later(visit, start, step.values["turns"], step.values["unit"])
        firsts = self._at(visit, vital, start)
        firsts |= set() if visit.acted else self._on_turn(visit, vital, max(visit.counts))
        same = firsts & self._at(visit, vital, end)
        varied = len(firsts | self._at(visit, vital, (start[0], end[1]))) > 1
        self._reach(visit, end if self._passed else (start[0], end[1]))
        return ({True} if same else set()) | ({False} if varied else set())

    @judges("I have this timeline: in seconds")
    def _timeline_in_seconds(self, step):
        visit, [_, (second, wanted)] = self._visits[step.who], step.table
        end = self._later(visit, [visit.entered.time] * 2, second, "seconds")
        if end[1] > self._start(visit)[0]:
            self._reach(visit, (end[0], max(end[1], self._start(visit)[1])))
        return among(self._at(visit, "HP", end), wanted)

    @judges('within "{turns}" {unit} I see "{text}"', 'within "{turns}" {unit} I see the pattern "{pattern}"')
    def _see_in_a_span(self, step):
        (visit, start, end), events = self._span(step), self._seen_since_command(step)
        earliest = self._truth.times[visit.action] if visit.acted else start[0]
        if step.values["unit"] == "rounds":
            earliest = min(earliest, start[0])
        may = [event.time for event in events if earliest <= event.time <= end[1]]
        sure = [
            e for e in events if (e.time > start[1] + ROUNDING or self._follows(visit, e)) and e.time < end[0]
        ]
        self._reach(visit, (min(may[0], start[1]), end[1]) if may and self._passed else end)
        return {bool(may), bool(sure)}

    def _follows(self, visit, event):
        return visit.acted and event.moment > self._moment_of_action(visit)

    @judges('I see "{text}" on {unit} "{turn}"', 'I see the pattern "{pattern}" on {unit} "{turn}"')
    @judges('I do not see "{text}" on {unit} "{turn}"')
    @judges('I do not see the pattern "{pattern}" on {unit} "{turn}"')
    def _see_in_a_period(self, step):
        visit, number, unit = self._visits[step.who], step.values["turn"], step.values["unit"]
        entered = (visit.entered.time, visit.entered.time)
        start, end = (self._later(visit, entered, n, unit) if n else entered for n in (number - 1, number))
        self._deadline = max(self._deadline, end[1] + self._look)
        events = self._sightings(step, self._truth.of("said", step.who))
        seen = {any(low < event.time <= high for event in events) for low, high in product(start, end)}
        return {verdict != ("do not" in step.phrase) for verdict in seen}

    @judges('the server runs for "{turns}" {unit}')
    def _run_for_a_span(self, step):
        span = round(step.values["turns"] * 1000)
        self._deadline += span + REPLY + self._look
        if self._ended.time < self._began.time + span:
            self._early = "Too little time passed."

    @judges('the server is down for "{turns}" {unit}')
    def _down(self, step):
        self._stop(step)
        self._deadline += step.values["turns"] * 60_000
        if self._passed and (down := self._during("start")[0].time - self._during("stop")[0].time) != 120_000:
            self._early = f"It was down for {down / 1000} s."

    @judges("the server is reloaded")
    def _reload(self, step):
        self._type(step)
        self._window()
        self._deadline += 2 * self._look
        self._move_counts(self._ended, (self._ended.moment, self._ended.moment))

    # Repeats

    def _tries(self, step):
        """The step's commands, and the sightings from the first of them on."""
        sent = [command for command in self._typed if command.step == self._index]
        self._deadline = math.inf
        if not sent:  # A check that lasts to the end has failed first.
            return [], []
        self._require_run_before(sent[0].got)
        for command, following in pairwise(sent):
            if command.ran is None or command.ran.moment > following.got.moment:
                self._early = "A try did not wait for the one before."
        for command in sent:
            self._move_counts(command.got, self._answer(command))
            if step.values["each"]:
                visit = self._visits[step.who]
                visit.counts, visit.acted = {count + 1 for count in visit.counts}, False
        said = self._sightings(step, self._truth.of("said", step.who))
        return sent, [event for event in said if event.moment >= sent[0].got.moment]

    @judges('I type "{command}"{each} until I see {text}{tries}')
    def _until(self, step):
        sent, events = self._tries(step)
        if not sent:
            return {not self._passed}
        if (
            events
            and events[0].moment < sent[-1].got.moment - 1
            and events[0].time < sent[-1].got.time - self._look
        ):
            self._early = "It went on after the text had come."
        if not self._passed and f'"{len(sent)}"' not in step.values["tries"]:
            return {True}
        surely = any(event.moment <= sent[-1].ran.moment for event in events if sent[-1].ran)
        return {surely, any(event.moment < self._ended.moment for event in events)}

    @judges('typing "{command}"{each} "{tries}" times shows {text} {times} times')
    def _typing_shows(self, step):
        sent, events = self._tries(step)
        if not sent:
            return {not self._passed}
        if len(sent) != step.values["tries"]:
            self._early = f"It was typed {len(sent)} times."
        return self._counted(step, events, sent[-1].ran.moment)

    @judges("I see {text} {times} times")
    def _times(self, step):
        first, _ = self._absence_window(step.who)
        self._deadline += 3 * ROUND + SLACK
        return self._counted(step, self._seen_since_command(step), first)

    def _counted(self, step, events, first):
        moments = range(first, max(first, self._ended.moment) + 1)
        counts = {sum(e.text.count(step.values["text"]) for e in events if e.moment <= m) for m in moments}
        return among(counts, step.values["times"])

    @judges('I remember "{pattern}" as "{name}"')
    def _remember(self, step):
        events = self._seen_since_command(step)
        right = self._awaiting(events)
        if self._passed and events and step.found != re.search(step.values["pattern"], events[0].text)[1]:
            return {False}
        return right
