"""Classes an effect by how its run differs from the control."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from harness.profile import Profile
from harness.report.words import counted, one_line, shortened
from harness.timeline import Timeline
from harness.tools.census.observations import Control, Shown
from harness.tools.outcomes import headline

ACTS = "acts"
ONLY_WEARS_OFF = "only wears off"
NOTHING = "shows nothing"
LOGS_AN_ERROR = "logs an error"
FAILS = "fails"
UNKNOWN = "could not tell"
CLASSES = (ACTS, ONLY_WEARS_OFF, NOTHING, LOGS_AN_ERROR, FAILS, UNKNOWN)

_MOST_LINES = 6
_UNSTEADY_NUMBER = re.compile(r"\b0x[0-9a-f]+|\d{4,}")  # addresses, process ids, ports


@dataclass(frozen=True)
class EffectFinding:
    kind: str  # one of CLASSES
    seen: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.kind}: {'; '.join(self.seen)}" if self.seen else self.kind


def classify(timeline: Timeline, control: Control, profile: Profile) -> EffectFinding:
    if timeline.verdict == "could not tell":
        return EffectFinding(UNKNOWN, (one_line(headline(timeline.message)),))
    if timeline.verdict == "failed":
        if error := _logged_error(timeline, profile):
            return EffectFinding(LOGS_AN_ERROR, (shortened(control.with_given_names(error)),))
        return EffectFinding(FAILS, (one_line(control.with_given_names(headline(timeline.message))),))
    contrast = control.contrast(timeline)
    endings = [shown for shown in contrast.extra if is_worn_off(shown, profile)]
    extra = [shown for shown in contrast.extra if shown not in endings]
    acts = [
        *(
            _whose(timeline, visit) + control.describe_vital(timeline, visit, vital)
            for visit, vital in contrast.vitals
        ),
        *control.describe_findings(timeline),
        *_text(timeline, extra, contrast.missing),
    ]
    seen = (*acts, *(_quoted(timeline, shown) for shown in endings))
    return EffectFinding(ACTS if acts else ONLY_WEARS_OFF if endings else NOTHING, seen)


def is_worn_off(shown: Shown, profile: Profile) -> bool:
    return bool(profile.census.worn_off and profile.census.worn_off.search(shown.line))


def _logged_error(timeline: Timeline, profile: Profile) -> str | None:
    """From the match on, since a date usually stands before it."""
    if not timeline.message.startswith("The server logged an error"):
        return None
    line = timeline.message.split("\n")[2].removeprefix("  ")
    starts = (match.start() for pattern in profile.log.errors if (match := pattern.search(line)))
    return _UNSTEADY_NUMBER.sub("#", line[min(starts, default=0) :])


def _text(timeline: Timeline, extra: Sequence[Shown], missing: Sequence[Shown]) -> Iterator[str]:
    lines = [_quoted(timeline, shown) for shown in extra if shown.readable]
    # A line that was replaced is told by its replacement.
    replaced = {(shown.visit, shown.turn) for shown in extra if shown.readable}
    gone = [shown for shown in missing if shown.readable and (shown.visit, shown.turn) not in replaced]
    lines += [_quoted(timeline, shown, "no ") for shown in gone]
    yield from lines[:_MOST_LINES]
    if len(lines) > _MOST_LINES:
        yield counted(len(lines) - _MOST_LINES, "more line")
    if drawn := [shown for shown in (*extra, *missing) if not shown.readable]:
        first = min(drawn, key=lambda shown: shown.turn)
        yield f"{_whose(timeline, first.visit)}turn {first.turn}: the screen differs"


def _quoted(timeline: Timeline, shown: Shown, prefix: str = "") -> str:
    line = shortened(" ".join(shown.line.split()))
    return f'{_whose(timeline, shown.visit)}turn {shown.turn}: {prefix}"{line}"'


def _whose(timeline: Timeline, visit: int) -> str:
    return f"{one_line(timeline.visits[visit].player)}, " if len(timeline.visits) > 1 else ""
