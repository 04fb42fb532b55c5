"""Stores a run's results as they come, and words them."""

import os
from collections import Counter
from pathlib import Path

from harness.report import retention
from harness.report.runs import RunFolder
from harness.report.text import printable
from harness.timeline import Timeline, Verdict


class Tally:
    """Keeps counts and no timelines, so its size does not grow with the suite."""

    def __init__(self, folder: RunFolder) -> None:
        self.verdicts: Counter[Verdict] = Counter()
        self.skipped: list[str] = []  # the locations of those that a hook skipped
        self._known_bugs = 0
        self._folder = folder

    def add(self, timeline: Timeline) -> str | None:
        """Returns what to tell of a scenario that did not pass."""
        if timeline.skipped:
            self.skipped.append(timeline.location)
            return None
        stored = self._folder.add(timeline)
        self.verdicts[timeline.verdict] += 1
        self._known_bugs += timeline.known_bug
        if timeline.verdict == "passed":
            return None
        lines = [f"{timeline.verdict.capitalize()}: {timeline.name}  ({timeline.location})"]
        lines += [f"  {step.keyword} {step.text}" for step in timeline.steps if step.status == "failed"]
        lines += ["", timeline.message, "", f"Files:  {self._shown(stored)}/", f"Rerun:  {timeline.rerun}"]
        return printable("\n".join(lines)) + "\n"

    def summary(self, remark: str) -> str:
        bugs = self._known_bugs
        counts = {
            "passed": self.verdicts["passed"] - bugs,
            "failed": self.verdicts["failed"],
            "could not tell": self.verdicts["could not tell"],
            "known bug" if bugs == 1 else "known bugs": bugs,
            "skipped": len(self.skipped),
        }
        told = ", ".join(f"{count} {outcome}" for outcome, count in counts.items() if count)
        report = self._shown(self._folder.path / retention.REPORT)
        if not self.verdicts:
            told = f"Nothing ran ({told})" if told else "Nothing ran"
        return f"{told} {remark}.\nReport: {report}"

    def _shown(self, path: Path) -> str:
        return os.path.relpath(self._folder.through_latest(path))
