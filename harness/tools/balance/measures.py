"""Reads `--measure`, and says which scenarios each one is about."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from harness import names
from harness.engine.idle import IdleWorld
from harness.engine.setup import Setup
from harness.engine.spans import span_of
from harness.engine.vital_checks import find_vital
from harness.errors import CouldNotTell, did_you_mean
from harness.game.game import game_in
from harness.gherkin.matching import meaning_of
from harness.gherkin.scenarios import Scenario
from harness.profile.units import CLOCK_UNITS, TURN, find_unit, plural
from harness.running.measuring import Measure
from harness.running.rehearsal import rehearse
from harness.running.suite import Suite

PASSED = "passed"

_FORM = re.compile(
    r"""(?x) \{(?P<remembered>\w+)\}
    | (?:(?P<player>[^:{}]+)\.)? (?P<name>[^.:{}]+)
      (?::(?P<first>[0-9]{1,9})(?:\.\.(?P<last>[0-9]{1,9}))?)?"""
)
_FORMS = "hp, Bob.hp, hp:LINE, a remembered name, turns:LINE, turns:LINE..LINE or passed"


def measures_for(
    suite: Suite, texts: Sequence[str], settings: Mapping[str, str]
) -> dict[str, tuple[Measure, ...]]:
    """By the scenarios' locations. The share that passes is always there, and is not among them."""
    scenarios = suite.require_scenarios()
    found: dict[str, tuple[Measure, ...]] = {scenario.location: () for scenario in scenarios}
    wanted = [text for text in dict.fromkeys(texts) if text != PASSED]
    known = [_Known(scenario, settings, suite.project) for scenario in scenarios] if wanted else []
    for text in wanted:
        try:
            for location, measure in _read(text, known).items():
                found[location] += (measure,)
        except CouldNotTell as error:
            raise CouldNotTell(f"Cannot measure {text}. {error}") from None
    return found


class _Known:
    """What a scenario shows before it runs."""

    def __init__(self, scenario: Scenario, settings: Mapping[str, str], project: Path) -> None:
        steps = scenario.steps
        self.location, self.lines = scenario.location, [step.line for step in steps]
        self.setup = rehearse(settings, project, steps).setup
        self.remembers: dict[str, int] = {}  # the line of the last step that does, by name
        world = IdleWorld(self.setup)
        for step in steps:
            meaning_of(step).announce(game_in(world))
            self.remembers |= dict.fromkeys(world.to_remember, step.line)
            world.to_remember.clear()
        self.has_own_steps = any(part.entry is None for step in steps for part in meaning_of(step).parts)


def _read(text: str, known: Sequence[_Known]) -> dict[str, Measure]:
    if not (match := _FORM.fullmatch(text)):
        raise CouldNotTell(f"--measure takes {_FORMS}.")
    setup, name, player = known[0].setup, match["name"], match["player"] or ""
    if match["remembered"]:
        return _remembered(text, match["remembered"], known)
    vital = _vital(name, setup)
    if match["first"]:
        lines = int(match["first"]), int(match["last"] or match["first"])
        chosen = _with_lines(lines, known)
        if not vital and not player:
            return {
                each.location: Measure(text, "length", lines=lines, period=_period(name, each.setup))
                for each in chosen
            }
        if match["last"]:
            raise CouldNotTell("A vital is taken from one step. Only a length takes a range of lines.")
        measure = Measure(text, "vital", find_vital(name, setup.profile.vitals.names), player, lines)
        return {each.location: measure for each in chosen}
    if not vital and not player:
        return _remembered(text, name, known)
    if not player and any(name in each.remembers for each in known):
        raise CouldNotTell(f'It is a vital and is also remembered. Write "{{{name}}}" or "PLAYER.{name}".')
    measure = Measure(text, "vital", find_vital(name, setup.profile.vitals.names), player)
    return {each.location: measure for each in known}


def _vital(name: str, setup: Setup) -> str | None:
    try:
        return find_vital(name, setup.profile.vitals.names)
    except CouldNotTell:
        return None


def _remembered(text: str, name: str, known: Sequence[_Known]) -> dict[str, Measure]:
    if lines := {each.location: each.remembers[name] for each in known if name in each.remembers}:
        return {at: Measure(text, "remembered", name, lines=(line, line)) for at, line in lines.items()}
    if chosen := [each for each in known if each.has_own_steps]:  # Those can remember anything.
        return {each.location: Measure(text, "remembered", name) for each in chosen}
    profile = known[0].setup.profile
    if names.fold(name) in map(plural, [TURN, *CLOCK_UNITS, *profile.timers]):
        raise CouldNotTell(f"A length needs the line of its step, as in {name}:{known[0].lines[-1]}.")
    choices = [*profile.vitals.names, *sorted({name for each in known for name in each.remembers}), PASSED]
    raise CouldNotTell(f"It is no vital, and no step remembers it.{did_you_mean(name, choices)}")


def _with_lines(lines: tuple[int, int], known: Sequence[_Known]) -> list[_Known]:
    first, last = lines
    if last < first:
        raise CouldNotTell(f"The range of lines is empty. Did you mean {last}..{first}?")
    if not (chosen := [each for each in known if first in each.lines and last in each.lines]):
        where = f"a step on line {first}" if first == last else f"steps on both line {first} and line {last}"
        raise CouldNotTell(f"No chosen scenario has {where}.")
    if len(files := {each.location.rpartition(":")[0] for each in chosen}) > 1:
        raise CouldNotTell(f"That line is a step in {' and '.join(sorted(files)[:3])}. Choose one file.")
    return chosen


def _period(word: str, setup: Setup) -> int | None:
    try:
        unit = find_unit(word, setup.profile.timers)
    except CouldNotTell:
        choices = [*setup.profile.vitals.names, *map(plural, [TURN, *setup.profile.timers, *CLOCK_UNITS])]
        raise CouldNotTell(
            f'"{word}" is no vital and no unit of time.{did_you_mean(word, choices)}'
        ) from None
    span = span_of(setup, 1, unit, limited=False)
    if span.has_marker:
        raise CouldNotTell(f"The length of a {unit} varies. Measure turns or seconds.")
    return None if span.in_turns else span.period
