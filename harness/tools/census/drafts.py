"""Turns a run of the probe into a scenario that asserts what the effect did."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from harness.gherkin.grammar import QUOTES
from harness.gherkin.scenarios import StepText, Table, scenario_text
from harness.report.words import label
from harness.running.scenario_run import Job
from harness.running.suite import Suite
from harness.timeline import Observation, Timeline
from harness.tools.census.observations import Contrast, Control
from harness.tools.census.probe import Probe

_MOST_LINES = 4
_LAST_VALUE = re.compile(f"[{QUOTES}][^{QUOTES}]*[{QUOTES}](?=[^{QUOTES}]*$)")
_OPENING = """\
# language: en
Feature: Effects
  Recorded by `mud-harness census --draft`.
  These scenarios say what the game does, which may not be what it should do.
"""


def draft(effect: str, timeline: Timeline, control: Control, probe: Probe) -> list[StepText]:
    steps = probe.steps_with(effect)
    recorded = [_recorded(step, ran.observations) for step, ran in zip(steps, timeline.steps, strict=True)]
    return [*recorded, *_assertions(timeline, control.contrast(timeline))]


def is_sound(suite: Suite, steps: Sequence[StepText], probe: Probe) -> bool:
    """Whether a draft passes, and would fail without its effect."""
    location = suite.scenarios[0].location
    without = tuple(step for index, step in enumerate(steps) if index != probe.effect_step)
    return (
        suite.run(Job(location, steps=tuple(steps))).verdict == "passed"
        and suite.run(Job(location, steps=without)).verdict == "failed"
    )


def feature_text(drafts: dict[str, list[StepText]], probe: Probe) -> str:
    return "\n".join([_OPENING, *(scenario_text(name, probe.tags, steps) for name, steps in drafts.items())])


def _recorded(step: StepText, observations: Sequence[Observation]) -> StepText:
    """One of the probe's own steps, with the values that it found."""
    text, table = step.text, step.table.grid() if step.table else []
    for seen in observations:
        if seen.row is None:
            if last := _LAST_VALUE.search(text):
                text = f'{text[: last.start()]}"{seen.actual}"{text[last.end() :]}'
        elif table and seen.column in table[0]:
            table[seen.row + 1][table[0].index(seen.column)] = seen.actual
    return replace(step, text=text, table=Table.of(table) if table else None)


def _assertions(timeline: Timeline, contrast: Contrast) -> Iterator[StepText]:
    # A step can speak only of a player's latest visit.
    latest = {visit.player: index for index, visit in enumerate(timeline.visits)}
    for player, index in latest.items():
        have, see = ("I have", "I see") if len(latest) == 1 else (f'"{player}" has', f'"{player}" sees')
        turns = [turn for turn in timeline.visits[index].turns if turn.ended_at is not None]
        if vitals := [vital for visit, vital in contrast.vitals if visit == index]:
            rows = [
                (str(turn.number), *(str(turn.vitals.get(vital, "")) for vital in vitals)) for turn in turns
            ]
            yield StepText.under(
                "Then", f"{have} this timeline:", Table.of([("turn", *map(label, vitals)), *rows])
            )
        lines = [shown for shown in contrast.extra if shown.visit == index and shown.readable]
        for shown in [shown for shown in lines if shown.line.isprintable()][:_MOST_LINES]:
            yield StepText.under("Then", f'{see} "{shown.line}" on turn "{shown.turn}"')
