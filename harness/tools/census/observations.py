"""What one run of the probe showed, and how that differs from the control."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from harness.profile import Profile
from harness.report.words import label, one_line
from harness.timeline import Timeline, Turn, Visit
from harness.tools.outcomes import shape
from harness.values import Number, Value, added

_WORD = re.compile(r"[^\W\d_]{3}|\d")  # a map's cells hold none


@dataclass(frozen=True)
class Shown:
    """A line of text that only one of two runs has, on the first turn on which that is so."""

    visit: int
    turn: int
    line: str

    @property
    def readable(self) -> bool:
        return _WORD.search(self.line) is not None


@dataclass(frozen=True)
class Contrast:
    vitals: list[tuple[int, str]]  # the visit, and the vital that differs in it
    extra: list[Shown]
    missing: list[Shown]


class Control:
    def __init__(self, profile: Profile, timeline: Timeline) -> None:
        self.timeline = timeline
        self._profile = profile
        self._noise: set[str] = set()

    def ignore_text_that_differs_in(self, twin: Timeline) -> None:
        """Text that differs between two controls says nothing about an effect."""
        contrast = self.contrast(twin)
        self._noise = {shape(shown.line) for shown in (*contrast.extra, *contrast.missing)}

    def contrast(self, timeline: Timeline) -> Contrast:
        contrast = Contrast([], [], [])
        for index, (visit, control) in enumerate(zip(timeline.visits, self.timeline.visits, strict=False)):
            for vital in self._profile.vitals.names:
                if any(a.vitals.get(vital) != b.vitals.get(vital) for a, b in _turn_pairs(visit, control)):
                    contrast.vitals.append((index, vital))
            extra, missing = self._text_contrast(visit, control)
            contrast.extra.extend(Shown(index, turn, line) for line, turn in extra.items())
            contrast.missing.extend(Shown(index, turn, line) for line, turn in missing.items())
        return contrast

    def _text_contrast(self, visit: Visit, control: Visit) -> tuple[dict[str, int], dict[str, int]]:
        extra: dict[str, int] = {}
        missing: dict[str, int] = {}
        earlier: set[str] = set()
        for turn, control_turn in _turn_pairs(visit, control):
            lines, usual = self._lines(turn), self._lines(control_turn)
            new = [line for line in lines if line not in usual]
            for line in new:
                extra.setdefault(line, turn.number)
            for line in usual:
                scrolled_away = new and line in earlier  # A screen may keep only its last few messages.
                if line not in lines and not scrolled_away:
                    missing.setdefault(line, turn.number)
            earlier.update(lines)
        return extra, missing

    def _lines(self, turn: Turn) -> dict[str, None]:
        pattern = self._profile.vitals.pattern
        text = self.with_given_names(pattern.sub("\n", turn.text) if pattern else turn.text)
        lines = (line.strip() for line in text.split("\n"))
        return {line: None for line in lines if line and not (self._noise and shape(line) in self._noise)}

    def with_given_names(self, text: str) -> str:
        """On a shared server each run's character has a letter or two added to its name."""
        if self._profile.server.shared:
            for name in {visit.player for visit in self.timeline.visits}:
                text = re.sub(rf"(?i)\b({re.escape(name)})[a-z]{{1,2}}(?![^\W_])", r"\1", text)
        return text

    def describe_vital(self, timeline: Timeline, visit: int, vital: str) -> str:
        """Each turn's distance from the control, or for a vital that is no number, each turn's value."""
        pairs = _turn_pairs(timeline.visits[visit], self.timeline.visits[visit])
        distances = (
            _distance(a.vitals.get(vital), b.vitals.get(vital)) for a, b in pairs if a.ended_at is not None
        )
        return f"{label(vital)} {' '.join(distances)}"

    def describe_findings(self, timeline: Timeline) -> Iterator[str]:
        """What the probe's own steps found, beside the vitals."""
        steps = zip(reversed(timeline.steps), reversed(self.timeline.steps), strict=False)
        for step, control in reversed(list(steps)):  # Counted from the end, as the control lacks a step.
            for seen, usual in zip(step.observations, control.observations, strict=False):
                if seen.visit is None and seen.actual != usual.actual:
                    yield one_line(f"{step.text}: {seen.actual}, not {usual.actual}")


def _turn_pairs(visit: Visit, control: Visit) -> Iterator[tuple[Turn, Turn]]:
    """The turn in progress is included, as it holds the reply to a last command."""
    return zip(visit.turns, control.turns, strict=False)


def _distance(value: Value | None, usual: Value | None) -> str:
    if isinstance(value, Number) and isinstance(usual, Number):
        return f"{added(value, -usual):+}" if value != usual else "0"
    return "?" if value is None else one_line(value)
