"""The comments of `record --annotate`: why the vitals changed on the turns that each step covers."""

from collections import defaultdict

from harness.gherkin.scenarios import Scenario
from harness.report.history import history
from harness.report.words import causes_of, label, one_line
from harness.timeline import Timeline, Visit

_MOST_PER_STEP = 20


def notes_for(scenario: Scenario, timeline: Timeline) -> dict[int, list[str]]:
    """The comments to put above each of the scenario's own lines, none for most."""
    own_lines = [scenario.line] if scenario.example else [step.line for step in scenario.own_steps]
    notes: dict[int, list[str]] = {line: [] for line in own_lines}
    named = len({visit.player for visit in timeline.visits}) > 1
    untold = [_by_turn(visit, named=named) for visit in timeline.visits]
    for step in timeline.steps:
        told: list[tuple[int, str]] = []
        for seen in step.observations:
            if seen.visit is not None and seen.turn is not None:
                turns = untold[seen.visit]
                for turn in sorted(turn for turn in turns if turn <= seen.turn):
                    told += [(turn, text) for text in turns.pop(turn)]
        if own_lines:
            # Other scenarios share a background's lines and an outline's, and may have other causes.
            notes[step.line if step.line in notes else own_lines[0]] += _worded(told)
    return notes


def _by_turn(visit: Visit, *, named: bool) -> dict[int, list[str]]:
    owner = f"{one_line(visit.player)}'s " if named else ""
    turns = defaultdict(list)
    for vital in dict.fromkeys(check.vital for check in visit.checks):
        for row in history(visit, vital):
            if causes := causes_of(row.causes, row.unexplained):
                turns[row.turn.number].append(f"{owner}{label(vital)}: {causes}")
    return turns


def _worded(told: list[tuple[int, str]]) -> list[str]:
    notes = [f"turn {turn}, {text}" for turn, text in told[:_MOST_PER_STEP]]
    if rest := told[_MOST_PER_STEP:]:
        notes.append(
            f"turns {rest[0][0]} to {rest[-1][0]}: {len(rest)} more, which `mud-harness explain` shows"
        )
    return notes
