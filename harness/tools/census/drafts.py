"""Turns a run of the probe into a scenario that asserts what the effect did."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from harness.report.words import label
from harness.steps.grammar import QUOTES
from harness.suite.pool import StepText
from harness.suite.suite import Suite
from harness.timeline import Observation, Timeline
from harness.tools.census.observations import Contrast, Control
from harness.tools.census.probe import Probe, scenario_text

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
    case = suite.cases[0]
    with_effect = [step.for_behave(case.scenario.filename) for step in steps]
    without = [step for index, step in enumerate(with_effect) if index != probe.effect_step]
    return (
        suite.run(case, steps=with_effect).verdict == "passed"
        and suite.run(case, steps=without).verdict == "failed"
    )


def feature_text(drafts: dict[str, list[StepText]], probe: Probe) -> str:
    return "\n".join([_OPENING, *(scenario_text(name, probe.tags, steps) for name, steps in drafts.items())])


def _recorded(step: StepText, observations: Sequence[Observation]) -> StepText:
    """One of the probe's own steps, with the values that it found."""
    text, table = step.text, [list(row) for row in step.table or ()]
    for seen in observations:
        if seen.row is None:
            if last := _LAST_VALUE.search(text):
                text = f'{text[: last.start()]}"{seen.actual}"{text[last.end() :]}'
        elif table and seen.column in table[0]:
            table[seen.row + 1][table[0].index(seen.column)] = seen.actual
    return replace(step, text=text, table=tuple(map(tuple, table)) or None)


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
            yield _then(f"{have} this timeline:", (("turn", *map(label, vitals)), *rows))
        lines = [shown for shown in contrast.extra if shown.visit == index and shown.readable]
        for shown in [shown for shown in lines if shown.line.isprintable()][:_MOST_LINES]:
            yield _then(f'{see} "{shown.line}" on turn "{shown.turn}"')


def _then(text: str, table: tuple[tuple[str, ...], ...] | None = None) -> StepText:
    return StepText("Then", text, 0, table, kind="then")
