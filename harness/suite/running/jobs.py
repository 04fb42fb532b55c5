"""A job is one run of one scenario, in a form that can be sent to another process."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from typing import Any, Self

from behave.model import Step, Table, Text

from harness.engine.settings import Settings
from harness.engine.setup import cached_profile
from harness.errors import CouldNotTell
from harness.profile import Profile
from harness.suite.attempt import rerun_command
from harness.suite.suite import Case, Suite
from harness.timeline import Timeline


@dataclass(frozen=True)
class StepText:
    """A step as it is written."""

    keyword: str
    text: str
    line: int
    table: tuple[tuple[str, ...], ...] | None = None  # the headings, then the rows
    doc_string: str | None = None
    kind: str = "step"  # given, when or then: a project's own @given is not found under another kind

    @classmethod
    def of(cls, step: Any) -> Self:
        """From one of `Case.steps`."""
        table = None
        if step.table is not None:
            table = (tuple(step.table.headings), *(tuple(row.cells) for row in step.table.rows))
        doc_string = None if step.text is None else str(step.text)
        return cls(step.keyword, step.name, step.line, table, doc_string, step.step_type)

    def for_behave(self, filename: str) -> Any:
        step = Step(filename, self.line, self.keyword, self.kind, self.text)
        if self.table is not None:
            headings, *rows = map(list, self.table)
            step.table = Table(headings, rows, line=self.line + 1)
        if self.doc_string is not None:
            step.text = Text(self.doc_string, line=self.line + 1)
        return step


@dataclass(frozen=True)
class Job:
    location: str  # Case.location
    settings: Mapping[str, str] = field(default_factory=dict, hash=False)  # on top of the suite's
    recording: bool = False
    steps: tuple[StepText, ...] | None = None  # in place of the case's own, the background's included
    past_failures: bool = False  # whether the steps go on after one has failed

    @property
    def can_share_a_server(self) -> bool:
        return not self.settings and self.steps is None


class Performer:
    """Runs jobs in this process."""

    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self._cases = {case.location: case for case in suite.cases}

    def case(self, job: Job) -> Case:
        if job.location not in self._cases:
            raise CouldNotTell(
                f"There is no scenario at {job.location}. Was the file changed during the run?"
            )
        return self._cases[job.location]

    def share_servers(self, jobs: Sequence[Job]) -> None:
        locations = {job.location: job for job in jobs if job.can_share_a_server}
        self._suite.share_servers([self.case(job) for job in locations.values()])

    def run(self, job: Job) -> Timeline:
        case = self.case(job)
        steps = None if job.steps is None else [step.for_behave(case.scenario.filename) for step in job.steps]
        try:
            # behave gives the streams back only if a scenario runs to its end.
            with redirect_stdout(sys.stdout), redirect_stderr(sys.stderr):
                return self._suite.run(
                    case,
                    settings=job.settings,
                    steps=steps,
                    recording=job.recording,
                    past_failures=job.past_failures,
                )
        except SystemExit as leaving:  # Left alone, sys.exit(0) would end the run as a pass.
            raise CouldNotTell(
                f"A step or hook called sys.exit({leaving.code!r}) in {job.location}."
            ) from None

    def lost(self, job: Job, why: str) -> Timeline:
        """Stands for a run that gave no timeline."""
        case = self.case(job)
        return Timeline(
            feature=case.scenario.feature.name,
            name=case.name,
            location=case.location,
            tags=sorted(case.scenario.effective_tags),
            verdict="could not tell",
            message=why,
            rerun=rerun_command(case.scenario, self._flags(job)),
        )

    def _flags(self, job: Job) -> str:
        try:
            return Settings.parse({**self._suite.settings, **job.settings}).as_flags(Settings())
        except CouldNotTell:
            return ""


def profile_of(suite: Suite) -> Profile | None:
    try:
        return cached_profile(Settings.parse(suite.settings).profile, suite.project)
    except CouldNotTell:
        return None  # Each scenario reports it when it runs.


def shares_servers(suite: Suite) -> bool:
    profile = profile_of(suite)
    return profile is not None and profile.server.shared
