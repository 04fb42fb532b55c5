"""Says where two runs of a scenario first differ."""

import re
from dataclasses import dataclass, replace
from textwrap import indent
from typing import Literal

from harness.report.difference import Difference, first_differences
from harness.report.excerpts import is_full_screen
from harness.report.history import history
from harness.report.words import causes_of, label, one_line
from harness.timeline import Step, Timeline
from harness.wire import Screen


@dataclass(frozen=True)
class Comparison:
    result: Literal["same", "different", "could not tell", "skipped"]
    detail: str = ""


def compare(old: Timeline, new: Timeline) -> Comparison:
    if old.skipped and new.skipped:
        return Comparison("skipped")
    differences = [_as_on_screen(each, old, new) for each in first_differences(old, new)]
    untold = [(name, run) for name, run in (("old", old), ("new", new)) if run.verdict == "could not tell"]
    if untold:
        # A run that was cut short is shorter, which says nothing. The turns that it did finish count.
        differences = [each for each in differences if _is_of_an_ended_turn(each, old)]
        differences = differences or _failed_on_one_side(old, new)
    if differences:
        lines = [
            line for each in differences for line in (each.describe("old", "new"), *_causes(each, old, new))
        ]
        failures = _failures(old, new) if differences[-1].turn is None else []
        return Comparison("different", "\n".join(lines + failures))
    if untold:
        return Comparison("could not tell", f"Could not tell in {untold[0][0]}. {untold[0][1].message}")
    if _gist(old) != _gist(new):
        return Comparison(
            "different", "\n".join(["it fails in both, in different ways", *_failures(old, new)])
        )
    if not any(timeline.visits or any(step.assertions for step in timeline.steps) for timeline in (old, new)):
        return Comparison(
            "could not tell", "Could not tell. No player logged on, and no step checked anything."
        )
    return Comparison("same")


def _is_of_an_ended_turn(difference: Difference, timeline: Timeline) -> bool:
    if difference.visit is None or difference.turn is None:
        return False
    return timeline.visits[difference.visit].turns[difference.turn].ended_at is not None


def _failed_on_one_side(old: Timeline, new: Timeline) -> list[Difference]:
    """After a failure, such as a refused login, a later step may find that it cannot go on."""
    for before, after in zip(_judged_steps(old), _judged_steps(new), strict=False):
        if before.status != after.status:
            return [
                Difference(
                    "step", f"the step on line {before.line}", f'"{before.status}"', f'"{after.status}"'
                )
            ]
    return []


def _judged_steps(timeline: Timeline) -> list[Step]:
    ran = [step for step in timeline.steps if step.status != "skipped"]
    return ran[:-1] if timeline.verdict == "could not tell" else ran


def _as_on_screen(difference: Difference, old: Timeline, new: Timeline) -> Difference:
    """A full-screen game sends its map cell by cell, and a whole row says more than one cell."""
    visit, turn = difference.visit, difference.turn
    if difference.kind != "text" or visit is None or turn is None:
        return difference
    if not is_full_screen(old.visits[visit].turns[turn].raw):
        return difference
    for before, after in zip(_screen(old, visit, turn), _screen(new, visit, turn), strict=False):
        if before != after:
            return replace(difference, a=f'"{one_line(before)}"', b=f'"{one_line(after)}"')
    return difference


def _screen(timeline: Timeline, visit: int, turn: int) -> list[str]:
    screen = Screen(*timeline.screen)
    screen.feed("".join(each.raw for each in timeline.visits[visit].turns[: turn + 1]))
    return screen.lines()


def _causes(difference: Difference, old: Timeline, new: Timeline) -> list[str]:
    vital = next((vital for vital in old.explained if label(vital) == difference.subject), None)
    if vital is None or vital not in new.explained or difference.visit is None or difference.turn is None:
        return []
    rows = [history(timeline.visits[difference.visit], vital)[difference.turn] for timeline in (old, new)]
    before, after = (causes_of(row.causes, row.unexplained) or "no change" for row in rows)
    return [f"  old: {before}", f"  new: {after}"] if before != after else []


def _failures(old: Timeline, new: Timeline) -> list[str]:
    """Each side's first line, or all of it where those are alike. The rest follows from the first."""
    texts = {"old": _gist(old), "new": _gist(new)}
    first_lines = {name: text.partition("\n")[0] for name, text in texts.items()}
    shown = texts if first_lines["old"] == first_lines["new"] else first_lines
    return [f"  {name}: {indent(text, ' ' * 7).lstrip()}" for name, text in shown.items() if text]


def _gist(timeline: Timeline) -> str:
    """The failures without the server's last lines, which hold ports and paths that are new each time."""
    return re.sub(r"\n\nIts last lines:(\n  .*)*", "", timeline.message)
