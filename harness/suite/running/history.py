"""How each scenario did when it last ran, under `mud-harness run` or plain behave.

The run folders are the source. A file sums them up, so that each is read once and may then be pruned.
"""

import json
import math
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from harness.errors import CouldNotTell
from harness.report import retention
from harness.report.entries import entries_of
from harness.suite.suite import Case
from harness.textfiles import write_atomically


class _Last(NamedTuple):
    run: str  # the folder's name, which sorts by age
    passed: bool
    seconds: float


_NEVER = _Last("", False, math.inf)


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

    def not_passed(self, cases: Sequence[Case]) -> list[Case]:
        """One that has never run has not passed."""
        return [case for case in cases if not self._of(case).passed]

    def longest_first(self, cases: Sequence[Case]) -> list[Case]:
        return sorted(cases, key=lambda case: -self._of(case).seconds)

    def _of(self, case: Case) -> _Last:
        return self._last.get(_key(case.location.rpartition(":")[0], case.name), _NEVER)

    def _read(self, run: Path) -> None:
        for entry in entries_of(run):
            key = _key(entry.file, entry.name)
            before = self._last.get(key, _NEVER)
            failed_namesake = before.run == run.name and not before.passed
            if before.run <= run.name and not failed_namesake:
                passed = entry.outcome in ("passed", "known bug")
                self._last[key] = _Last(run.name, passed, entry.seconds or before.seconds)


def _key(file: str, name: str) -> str:
    """Not the line, which moves with every edit above it."""
    return f"{file}: {name}"


def _load(file: Path) -> tuple[set[str], dict[str, _Last]]:
    try:
        stored = json.loads(file.read_bytes())
        return set(stored["runs"]), {key: _Last(*last) for key, last in stored["scenarios"].items()}
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return set(), {}
