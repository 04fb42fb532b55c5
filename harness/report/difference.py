"""Where two runs of one scenario first part."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal

from harness.report.excerpts import text_lines
from harness.report.words import label, one_line, shortened
from harness.timeline import Timeline, Turn

_LEAD_IN = 40  # characters kept before the place where two long lines differ


@dataclass(frozen=True)
class Difference:
    kind: Literal["vital", "text", "step", "verdict", "turns", "visits"]
    subject: str  # for people: "HP", "text", "the verdict"
    a: str
    b: str
    turn: int | None = None
    visit: int | None = None  # index into Timeline.visits
    player: str = ""  # set only if there are several visits

    def describe(self, a: str = "the first", b: str = "the second") -> str:
        """A short view, given a name for each side."""
        place = [one_line(self.player)] if self.player else []
        if self.turn is not None:
            place.append(f"turn {self.turn}")
        opening = f"{', '.join(place)}: " if place else ""
        if self.kind != "text":
            return f"{opening}{self.subject} is {self.a} in {a} and {self.b} in {b}"
        width = max(len(a), len(b)) + 1
        return f"{opening}the text differs\n  {a + ':':{width}} {self.a}\n  {b + ':':{width}} {self.b}"

    def __str__(self) -> str:
        return self.describe()


_Finder = Callable[[Turn, Turn], tuple[str, str, str] | None]


def first_difference(a: Timeline, b: Timeline) -> Difference | None:
    """The earliest turn whose vitals differ; failing that, whose text does; then steps, verdict, length."""
    return (
        _earliest(a, b, "vital", _differing_vital)
        or _earliest(a, b, "text", _differing_line)
        or next(_differences_overall(a, b), None)
    )


def first_differences(a: Timeline, b: Timeline) -> list[Difference]:
    """`first_difference`, after the text's if that came on an earlier turn."""
    first = first_difference(a, b)
    if first is None:
        return []
    text = _earliest(a, b, "text", _differing_line)
    return [text, first] if text and _when(a, text) < _when(a, first) else [first]


def _when(timeline: Timeline, difference: Difference) -> float:
    """Each visit counts turns from its own start, so only game time orders them."""
    if difference.visit is None or difference.turn is None:
        return math.inf
    ended_at = timeline.visits[difference.visit].turns[difference.turn].ended_at
    return math.inf if ended_at is None else ended_at


def _earliest(a: Timeline, b: Timeline, kind: Literal["vital", "text"], find: _Finder) -> Difference | None:
    candidates = []
    for index, (visit_a, visit_b) in enumerate(zip(a.visits, b.visits, strict=False)):
        for turn_a, turn_b in zip(visit_a.turns, visit_b.turns, strict=False):
            if (turn_a.ended_at is None) != (turn_b.ended_at is None):
                break  # one run stopped here, and half a turn cannot be held against a whole one
            if found := find(turn_a, turn_b):
                candidates.append(Difference(kind, *found, turn_a.number, index, _player(a, index)))
                break
    return min(candidates, key=lambda candidate: _when(a, candidate), default=None)


def _differing_vital(a: Turn, b: Turn) -> tuple[str, str, str] | None:
    for vital in a.vitals | b.vitals:
        if a.vitals.get(vital) != b.vitals.get(vital):
            return (
                label(vital),
                one_line(a.vitals.get(vital, "not read")),
                one_line(b.vitals.get(vital, "not read")),
            )
    return None


def _differing_line(a: Turn, b: Turn) -> tuple[str, str, str] | None:
    if a.text == b.text:
        return None
    # The plain lines come second, for a difference that the pieces of a full screen do not show.
    pairs = [*zip_longest(text_lines(a), text_lines(b)), *zip_longest(a.text.split("\n"), b.text.split("\n"))]
    line_a, line_b = next(pair for pair in pairs if pair[0] != pair[1])
    letters = enumerate(zip_longest(line_a or "", line_b or ""))
    shared = next((index for index, (one, other) in letters if one != other), 0)
    start = shared - _LEAD_IN if shared > 2 * _LEAD_IN else 0
    return "text", _quoted(line_a, start), _quoted(line_b, start)


def _quoted(line: str | None, start: int) -> str:
    return "nothing more" if line is None else f'"{shortened(line, start)}"'


def _differences_overall(a: Timeline, b: Timeline) -> Iterator[Difference]:
    for step_a, step_b in zip(a.steps, b.steps, strict=False):
        for seen_a, seen_b in zip(step_a.observations, step_b.observations, strict=False):
            if seen_a.actual != seen_b.actual:
                subject = f"the value for line {step_a.line}"
                yield Difference("step", subject, one_line(seen_a.actual), one_line(seen_b.actual))
    if _verdict(a) != _verdict(b):
        yield Difference("verdict", "the verdict", _verdict(a), _verdict(b))
    for step_a, step_b in zip(a.steps, b.steps, strict=False):
        if step_a.status != step_b.status:
            yield Difference(
                "step", f"the step on line {step_a.line}", f'"{step_a.status}"', f'"{step_b.status}"'
            )
    if len(a.visits) != len(b.visits):
        yield Difference("visits", "the number of logins", str(len(a.visits)), str(len(b.visits)))
    for index, visits in enumerate(zip(a.visits, b.visits, strict=False)):
        ended_a, ended_b = (sum(turn.ended_at is not None for turn in visit.turns[1:]) for visit in visits)
        if ended_a != ended_b:
            yield Difference(
                "turns", "the number of turns", str(ended_a), str(ended_b), None, index, _player(a, index)
            )


def _verdict(timeline: Timeline) -> str:
    return '"known bug"' if timeline.known_bug else f'"{timeline.verdict}"'


def _player(timeline: Timeline, visit: int) -> str:
    return timeline.visits[visit].player if len(timeline.visits) > 1 else ""
