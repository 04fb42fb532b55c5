"""Stores a run's results as they come. The exit status, the reports and the history all follow from these."""

import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import get_args

from harness.coverage.lines import NOTHING_MEASURED, Coverage
from harness.coverage.stored import LCOV, RunCoverage
from harness.errors import CouldNotTell, Failed, NotPassed
from harness.gherkin.hooks import Fault
from harness.gherkin.scenarios import Scenario
from harness.report import retention
from harness.report.entries import TIMELINE, Outcome, outcome_of
from harness.report.runs import RunFolder, run_problem
from harness.report.timeline_json import load
from harness.report.words import printable
from harness.timeline import Timeline, Verdict

CUT_SHORT = "The run ended before this scenario did."
ALL_SKIPPED = "Nothing ran: every selected scenario was skipped by the project's own hooks or steps."
_NO_SERVER = "There is no coverage: no scenario started the server."


def overrule(timeline: Timeline, error: NotPassed) -> None:
    """What goes wrong around the steps spoils a pass or a known bug. Any other verdict of theirs stands."""
    if timeline.verdict == "passed":
        timeline.verdict, timeline.known_bug = (
            "failed" if isinstance(error, Failed) else "could not tell",
            False,
        )
        timeline.message = f"{error}\n\n{timeline.message}".rstrip()
    elif str(error) not in timeline.message:
        timeline.message += f"\n\n{error}"


class Results:
    """Keeps no timelines, so it stays small however big the suite is."""

    def __init__(self, folder: RunFolder) -> None:
        self.folder = folder
        self.skipped: list[str] = []  # the locations of those that a hook skipped
        self.coverage: RunCoverage | None = None  # if it was asked for
        self._stored: dict[str, tuple[str, Outcome]] = {}  # a location and its outcome, by folder name
        self._unstored: list[Timeline] = []
        self._audits: Counter[str] = Counter()
        self._coverage_place: Path | None = None
        self._last_place: tuple[Scenario, Path] | None = None

    @property
    def verdicts(self) -> set[Verdict]:
        return {"passed" if outcome == "known bug" else outcome for _, outcome in self._stored.values()}

    @property
    def locations(self) -> set[str]:
        return {location for location, _ in self._stored.values()} | {
            each.location for each in self._unstored
        }

    def add(self, timeline: Timeline, place: Path | None = None) -> str | None:
        """Returns what to tell of a scenario that did not pass."""
        if timeline.skipped:
            self.skipped.append(timeline.location)
            return None
        place = self.folder.add(timeline, place)
        if timeline.coverage is not None:
            self._add_coverage(timeline, timeline.coverage)
        if timeline.audit is not None:
            self._audits[timeline.audit] += 1
        self._stored[place.name] = timeline.location, outcome_of(timeline)
        if timeline.verdict == "passed":
            return None
        lines = [f"{timeline.verdict.capitalize()}: {timeline.name}  ({timeline.location})"]
        lines += [f"  {step.keyword} {step.text}" for step in timeline.steps if step.status == "failed"]
        lines += ["", timeline.message, "", f"Files:  {self._shown(place)}/", f"Rerun:  {timeline.rerun}"]
        return printable("\n".join(lines)) + "\n"

    def _add_coverage(self, timeline: Timeline, coverage: Coverage) -> None:
        self.coverage = self.coverage or RunCoverage()
        if timeline.verdict == "could not tell" and coverage.problem == NOTHING_MEASURED:
            coverage = Coverage()  # Its server may never have run, and its own message says why.
        if coverage.problem and coverage.problem not in self.coverage.problems:
            print(printable(f"Could not tell the coverage of {timeline.location}: {coverage.problem}\n"))
        self.coverage.add(timeline.location, timeline.name, coverage)

    def keep(self, scenario: Scenario, timeline: Timeline) -> None:
        """Like `add`, but a retry replaces the attempt before it, and a full disk does not end the run."""
        try:
            self.add(timeline, None if timeline.skipped else self._place_of(scenario))
        except CouldNotTell as problem:
            print(f"{timeline.location}: {problem}")
            overrule(timeline, problem)
            self._unstored.append(timeline)

    def files_line(self, scenario: Scenario) -> str:
        """Where `keep` will put it."""
        try:
            return f"Files:  {self._shown(self._place_of(scenario))}/\n"
        except CouldNotTell as problem:
            return f"Files:  not kept. {problem}\n"

    def _place_of(self, scenario: Scenario) -> Path:
        if not (self._last_place and self._last_place[0].is_same_run_item(scenario)):
            self._last_place = scenario, self.folder.reserve(scenario.name)
        return self._last_place[1]

    def note_faults(self, faults: Iterable[Fault]) -> None:
        """Each spoils the scenarios that it was around."""
        self._store_the_rest()
        for fault in faults:
            error = CouldNotTell(printable(fault.message))
            names = [name for name, (location, _) in self._stored.items() if fault.covers(location)]
            for place in (self.folder.path / name for name in names):
                overrule(timeline := load(place / TIMELINE), error)
                self.add(timeline, place)
            if not names:
                self.add(run_problem(fault.message))

    def audit_summary(self) -> str:
        """Empty if there was no audit."""
        if not self._audits:
            return ""
        same = self._audits[""]
        lines = [f"Audit: {same} of {self._audits.total()} were the same on a copy and on a fresh boot."]
        lines += [f"  For {count}, {reason}." for reason, count in self._audits.items() if reason]
        return printable("\n".join(lines))

    def write_reports(self) -> None:
        self._store_the_rest()
        if self.coverage:
            self._write_coverage(self.coverage)
        self.folder.finish()

    def _write_coverage(self, coverage: RunCoverage) -> None:
        """What is wrong with it spoils the run, and no scenario's verdict."""
        if not coverage.files and not coverage.problems and self.verdicts == {"passed"}:
            coverage.problems[_NO_SERVER] = []
            print(_NO_SERVER)
        coverage.save(self.folder.path, self.folder.path.parents[2])
        if coverage.problems:
            self._coverage_place = self._coverage_place or self.folder.reserve("coverage")
            self.add(run_problem(coverage.describe_problems()), self._coverage_place)

    def _store_the_rest(self) -> None:
        """If there is still no room, there are no reports: one that left a scenario out could be green."""
        while self._unstored:
            self.add(self._unstored[0])
            del self._unstored[0]

    def summary(self, remark: str) -> str:
        outcomes = Counter(outcome for location, outcome in self._stored.values() if location)
        counts = {
            **{verdict: outcomes[verdict] for verdict in get_args(Verdict)},
            "known bug" if outcomes["known bug"] == 1 else "known bugs": outcomes["known bug"],
            "skipped": len(self.skipped),
        }
        told = ", ".join(f"{count} {outcome}" for outcome, count in counts.items() if count)
        if not outcomes:
            told = f"Nothing ran ({told})" if told else "Nothing ran"
        lines = [f"{told} {remark}."]
        if self.coverage and self.coverage.problems:
            lines.append(printable(self.coverage.describe_problems()))
        if self.coverage and self.coverage.files:
            lines.append(f"Coverage: {self.coverage.headline()}, in {self._shown(self.folder.path / LCOV)}")
        elif self.coverage and not self.coverage.problems:
            lines.append("There is no coverage: no server was measured.")
        return "\n".join([*lines, f"Report: {self._shown(self.folder.path / retention.REPORT)}"])

    def _shown(self, path: Path) -> str:
        return os.path.relpath(self.folder.through_latest(path))
