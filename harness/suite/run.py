"""One process's run of scenarios: its settings, its shared servers, and where its timelines go."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from harness import runtime, seeding
from harness.errors import CouldNotTell
from harness.report.runs import RunFolder
from harness.suite.attempt import Attempt
from harness.suite.head_starts import HeadStarts
from harness.suite.matching import Steps
from harness.suite.sharing import SharedServers
from harness.timeline import Timeline


class Run:
    steps: Steps

    def __init__(
        self, project: Path, settings: Mapping[str, str], *, folder: RunFolder | None = None
    ) -> None:
        self.project = project
        self.settings = dict(settings)
        self.folder = folder
        self.recording = False
        self.past_failures = False
        self.last: Timeline | None = None
        self._shared = SharedServers()
        self._ahead: HeadStarts | None = None
        self._attempt: Attempt | None = None
        self._unstored: list[Timeline] = []

    def share_servers(self, scenarios: Iterable[Any]) -> None:
        """Reserve characters for one run of each, if the profile lets scenarios share a server."""
        self._shared.reserve(scenarios, self.settings, self.project, self.steps)

    def start_ahead(self, scenarios: Sequence[Any]) -> None:
        """These will run in this order, with none of the project's hooks between them."""
        self._ahead = HeadStarts(scenarios, self.settings, self.project, self.steps)

    def begin(self, context: Any, scenario: Any) -> None:
        self._attempt = Attempt(scenario, self.settings, self.project, self.steps, self.folder)
        self._attempt.begin(
            context,
            loan=self._shared.take(scenario) or (self._ahead.take(scenario) if self._ahead else None),
            recording=self.recording,
            past_failures=self.past_failures,
        )

    def perform(self, step: Any, work: Callable[[], None]) -> None:
        if self._attempt is None:
            raise CouldNotTell(
                "environment.py has its own before_scenario, which must call harness.hooks.before_scenario."
            )
        self._attempt.perform(step, work)

    def end(self) -> None:
        attempt, self._attempt = self._attempt, None
        if attempt:
            try:
                self.last = attempt.end()
            finally:
                if attempt.unstored:
                    self._unstored.append(attempt.timeline)

    def close(self) -> None:
        try:
            self.end()
        finally:
            self._shared.close()
            if self._ahead:
                self._ahead.close()
            seeding.close_all()
            runtime.close_all()
        if self.folder:
            # If there is still no room, there are no reports: one that left a scenario out could be green.
            for timeline in self._unstored:
                self.folder.add(timeline)
            self.folder.finish()
