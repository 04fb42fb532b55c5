"""Takes from one run the figures that were asked for, without changing what its steps do."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from harness.engine import readings
from harness.engine.client import Client
from harness.engine.evidence import nanoseconds
from harness.engine.world import World
from harness.errors import CouldNotTell, NotPassed
from harness.report.words import label
from harness.steps import Context
from harness.timeline import Check, Measured, Turn
from harness.values import Value, as_value

_GROUPED_DIGITS = re.compile(r"[+-]?[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?")


@dataclass(frozen=True)
class Measure:
    text: str  # as the user wrote it
    kind: Literal["vital", "remembered", "length"]
    name: str = ""  # of the vital or the remembered value
    player: str = ""  # for a vital, if it is not mine
    lines: tuple[int, int] | None = None  # of the first step and the last
    period: int | None = None  # of a length's unit, unless that is the turn


@dataclass
class _Played:
    """One step."""

    line: int
    began: int
    ended: int
    finished: bool
    watchers: set[Client]  # in the game from its start to its end
    checks: list[tuple[str, Check]]  # with their players


class Measurer:
    def __init__(self, world: World, context: Context, measures: Sequence[Measure]) -> None:
        self._world, self._context, self._measures = world, context, measures
        self._steps: list[_Played] = []
        self._seen_to_end: dict[int, int] = {}  # when, by a turn's id. It has no `ended_at` until it is read
        self._reached = 0  # the last instant that a step counted or waited to. Late values come after it
        self._ended = 0

    @contextmanager
    def timing(self, line: int) -> Iterator[None]:
        visits = self._world.timeline.visits
        began, watchers, finished = self._now, self._in_the_game(), False
        counted = self._counted
        earlier = {id(visit): len(visit.checks) for visit in visits}
        try:
            yield
            finished = True
        finally:
            checks = [(v.player, check) for v in visits for check in v.checks[earlier.get(id(v), 0) :]]
            watchers &= self._in_the_game()
            self._steps.append(_Played(line, began, self._now, finished, watchers, checks))
            uncounted = self._now > began and self._counted == counted and not checks
            self._reached = max(self._reached, self._now if uncounted else 0, *self._counted)
            for client in self._world.clients:
                if client.record.turns.closes_at:
                    self._seen_to_end.setdefault(id(client.record.turns.current), self._now)

    def read(self, step_count: int) -> None:
        """Once the verdict is known, as a vital may take game time or a poll to read."""
        mask = self._world.setup.secrets.mask
        self._ended = self._now
        for measure in self._measures:
            try:
                value = self._value(measure, step_count)
                found = Measured(_as_figure(mask(value)) if isinstance(value, str) else value)
            except NotPassed as error:
                found = Measured(None, mask(str(error)).partition("\n")[0])
            self._world.timeline.measured[measure.text] = found

    def _value(self, measure: Measure, step_count: int) -> Value:
        if measure.kind == "remembered":
            return self._remembered(measure)
        if measure.lines is None:
            return self._final_vital(measure, step_count)
        first, last = measure.lines
        steps = [step for step in self._steps if first <= step.line <= last]
        if not steps or steps[-1].line != last:
            raise CouldNotTell(f"The run ended before line {last}.")
        if measure.kind == "length":
            return self._length(steps, measure.period)
        if (checked := _checked(steps[-1], measure.name, measure.player)) is None:
            whose = f' of "{measure.player}"' if measure.player else ""
            raise CouldNotTell(f"The step on line {last} checked no {label(measure.name)}{whose}.")
        return checked

    def _remembered(self, measure: Measure) -> Value:
        # An earlier step may have left another value under the name.
        if measure.lines and not any(step.finished for step in self._steps if step.line == measure.lines[1]):
            raise CouldNotTell(f"The run did not get past line {measure.lines[1]}, which remembers it.")
        if measure.name not in self._world.remembered:
            raise CouldNotTell("No step remembered it.")
        return self._world.remembered[measure.name]

    def _final_vital(self, measure: Measure, step_count: int) -> Value:
        # A last step that found the wrong value did reach the end, and to leave it out would bias the figure.
        if len(self._steps) < step_count or not ((last := self._steps[-1]).finished or last.checks):
            raise CouldNotTell("The run did not reach its end.")
        player = self._context.game.player(measure.player) if measure.player else self._context.player
        client = next((each for each in reversed(self._world.clients) if each.name == player.name), None)
        if client not in self._in_the_game():
            return player.vital(measure.name)
        count = client.record.count
        if count.time >= self._reached and not count.looks_at_the_present:
            return player.vital(measure.name)
        if last.finished:
            return self._present_vital(client, measure.name)
        # The present is too late: the game has run on, to fill the failure's table.
        if (checked := _checked(last, measure.name, player.name)) is None:
            raise CouldNotTell(f"The step on line {last.line} failed, and the game ran on past its end.")
        return checked

    def _present_vital(self, client: Client, name: str) -> Value:
        delay = nanoseconds(self._world.setup.profile.vitals.delay_seconds)
        if delay and self._now >= self._ended + delay:  # Or each player named would end later than the last.
            client.record.pushed_at = self._now
        return self._world.perform(readings.read, client, name, "answer")[1]

    def _length(self, steps: Sequence[_Played], period: int | None) -> Value:
        if not steps[-1].finished:
            raise CouldNotTell(f"The step on line {steps[-1].line} did not pass, so its length is unknown.")
        began, ended = steps[0].began, steps[-1].ended
        if period:
            return as_value(round((ended - began) / period, 3))
        counts = [
            sum(began < self._end_of(turn) <= ended for turn in client.record.visit.turns[1:])
            for client in set.intersection(*(step.watchers for step in steps))
        ]
        return max(counts, default=(ended - began) // self._world.setup.timings().turn)

    def _end_of(self, turn: Turn) -> int:
        return self._seen_to_end.get(id(turn), -1) if turn.ended_at is None else turn.ended_at

    @property
    def _now(self) -> int:
        return self._world.now if self._world.started else 0

    @property
    def _counted(self) -> list[int]:
        return [client.record.count.time for client in self._world.clients]

    def _in_the_game(self) -> set[Client]:
        return {client for client in self._world.clients if client.in_game and client.open}


def _checked(step: _Played, vital: str, whose: str) -> Value | None:
    for player, check in reversed(step.checks):
        if check.vital == vital and whose in ("", player) and check.actual is not None:
            return check.actual
    return None


def _as_figure(text: str) -> Value:
    """Games print 999 and then 1,000, and one word would turn the whole figure into shares."""
    return as_value(text.replace(",", "") if _GROUPED_DIGITS.fullmatch(text) else text)
