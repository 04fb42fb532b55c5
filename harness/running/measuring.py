"""Takes from one run the figures that were asked for, without changing what its steps do."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from harness.engine.client import Client
from harness.engine.world import World
from harness.errors import CouldNotTell, NotPassed
from harness.report.words import label
from harness.steps import Context
from harness.timeline import Check, Measured, Turn
from harness.values import Value, as_value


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


class Meter:
    def __init__(self, world: World, context: Context, measures: Sequence[Measure]) -> None:
        self._world, self._context, self._measures = world, context, measures
        self._steps: list[_Played] = []
        self._seen_to_end: dict[int, int] = {}  # when, by a turn's id. It has no `ended_at` until it is read

    @contextmanager
    def timing(self, line: int) -> Iterator[None]:
        visits = self._world.timeline.visits
        began, watchers, finished = self._now, self._in_the_game(), False
        earlier = {id(visit): len(visit.checks) for visit in visits}
        try:
            yield
            finished = True
        finally:
            checks = [(v.player, check) for v in visits for check in v.checks[earlier.get(id(v), 0) :]]
            watchers &= self._in_the_game()
            self._steps.append(_Played(line, began, self._now, finished, watchers, checks))
            for client in self._world.clients:
                if client.record.turns.closes_at:
                    self._seen_to_end.setdefault(id(client.record.turns.current), self._now)

    def read(self, step_count: int) -> None:
        """Once the verdict is known, as a vital may take game time or a poll to read."""
        mask = self._world.setup.secrets.mask
        for measure in self._measures:
            try:
                value = self._value(measure, step_count)
                found = Measured(as_value(mask(value)) if isinstance(value, str) else value)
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
        return self._length(steps, measure.period) if measure.kind == "length" else _checked(measure, steps)

    def _remembered(self, measure: Measure) -> Value:
        # An earlier step may have left another value under the name.
        if measure.lines and not any(step.finished for step in self._steps if step.line == measure.lines[1]):
            raise CouldNotTell(f"The run did not get past line {measure.lines[1]}, which remembers it.")
        if measure.name not in self._world.remembered:
            raise CouldNotTell("No step remembered it.")
        return self._world.remembered[measure.name]

    def _final_vital(self, measure: Measure, step_count: int) -> Value:
        # A last step that found the wrong value did reach the end, and to leave it out would bias the figure.
        if len(self._steps) < step_count or not (self._steps[-1].finished or self._steps[-1].checks):
            raise CouldNotTell("The run did not reach its end.")
        player = self._context.game.player(measure.player) if measure.player else self._context.player
        return player.vital(measure.name)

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

    def _in_the_game(self) -> set[Client]:
        return {client for client in self._world.clients if client.in_game and client.open}


def _checked(measure: Measure, steps: Sequence[_Played]) -> Value:
    for player, check in reversed(steps[-1].checks):
        if check.vital == measure.name and measure.player in ("", player) and check.actual is not None:
            return check.actual
    raise CouldNotTell(f"The step on line {steps[-1].line} checked no {label(measure.name)}.")
