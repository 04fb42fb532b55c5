"""The index of a run: a few words for each stored scenario, in feature-file order."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from harness.report.timeline_json import load_summary
from harness.timeline import Timeline, Verdict

TIMELINE = "timeline.json"

Outcome = Verdict | Literal["known bug"]


@dataclass(frozen=True, slots=True)
class Entry:
    run: Path
    folder: str
    file: str
    line: int
    feature: str
    name: str
    tags: tuple[str, ...]
    outcome: Outcome
    headline: str
    seconds: float

    @property
    def path(self) -> Path:
        return self.run / self.folder / TIMELINE

    @property
    def location(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


def outcome_of(timeline: Timeline) -> Outcome:
    return "known bug" if timeline.known_bug and timeline.verdict == "passed" else timeline.verdict


def entries_of(run: Path) -> list[Entry]:
    entries = [_entry(run, path) for path in run.glob(f"*/{TIMELINE}")]
    # Reruns of a scenario share a line, and are numbered: "heal-9" is shorter than "heal-10".
    return sorted(entries, key=lambda entry: (entry.file, entry.line, len(entry.folder), entry.folder))


def _entry(run: Path, path: Path) -> Entry:
    summary = load_summary(path)
    file, _, line = summary.location.rpartition(":")
    if not line.isdecimal():
        file, line = summary.location, "0"
    return Entry(
        run=run,
        folder=path.parent.name,
        file=file,
        line=int(line),
        feature=summary.feature,
        name=summary.name,
        tags=tuple(summary.tags),
        outcome=outcome_of(summary),
        headline=summary.message.partition("\n")[0][:300],
        seconds=summary.real_seconds,
    )
