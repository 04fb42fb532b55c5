"""How each scenario did when it last ran, under `mud-harness run` or plain behave.

The run folders are the source. A file sums them up, so that each is read once and may then be pruned.
"""

import json
import math
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from harness.errors import CouldNotTell
from harness.gherkin.scenarios import Scenario
from harness.report import retention
from harness.report.entries import entries_of
from harness.textfiles import write_atomically


class _Last(NamedTuple):
    run: str  # the folder's name, which sorts by age
    passed: bool
    seconds: float
    line: int


class History:
    def __init__(self, project: Path) -> None:
        file = project / ".harness" / "history.json"
        read, self._last = _load(file)
        runs = retention.our_runs(file.with_name("runs"))
        if unread := [run for run in runs if run.name not in read]:
            finished = [run.name for run in runs if (run / retention.REPORT).exists()]
            with suppress(CouldNotTell, OSError):  # It is only a summary, and the next run tries again.
                for run in unread:
                    self._read(run)
                write_atomically(file, json.dumps({"runs": finished, "scenarios": self._last}).encode())

    def not_passed(self, scenarios: Sequence[Scenario], among: Sequence[Scenario] = ()) -> list[Scenario]:
        """One that has never run has not passed. `among` has their namesakes, selected or not."""
        lines = defaultdict(set)
        for each in [*scenarios, *among]:
            lines[_key(each.path, each.name)].add(each.line)
        return [each for each in scenarios if not self._passed(each, lines[_key(each.path, each.name)])]

    def _passed(self, scenario: Scenario, lines: set[int]) -> bool:
        """Only their lines tell namesakes apart. Once those have moved, all must have passed in one run."""
        latest = self._of(scenario)[: len(lines)]
        if {last.line for last in latest} == lines:
            return any(last.passed and last.line == scenario.line for last in latest)
        return len(latest) == len(lines) and all(last.passed and last.run == latest[0].run for last in latest)

    def longest_first(self, scenarios: Sequence[Scenario]) -> list[Scenario]:
        return sorted(scenarios, key=lambda each: -next((last.seconds for last in self._of(each)), math.inf))

    def _of(self, scenario: Scenario) -> list[_Last]:
        return self._last.get(_key(scenario.path, scenario.name), [])

    def _read(self, run: Path) -> None:
        """Keeps one result for each line, the newest first, and within a run the failures first."""
        for entry in entries_of(run):
            known = self._last.setdefault(_key(entry.file, entry.name), [])
            seconds = entry.seconds or next((last.seconds for last in known), math.inf)
            known.append(_Last(run.name, entry.outcome in ("passed", "known bug"), seconds, entry.line))
            known.sort(key=lambda last: (last.run, not last.passed), reverse=True)
            newest_on = {last.line: last for last in reversed(known)}
            known[:] = [last for last in known if last is newest_on[last.line]]


def _key(file: str, name: str) -> str:
    """Not the line, which moves with every edit above it."""
    return f"{file}: {name}"


def _load(file: Path) -> tuple[set[str], dict[str, list[_Last]]]:
    try:
        stored = json.loads(file.read_bytes())
        return set(stored["runs"]), {
            key: [_Last(*last) for last in known] for key, known in stored["scenarios"].items()
        }
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return set(), {}
