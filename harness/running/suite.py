"""Runs chosen scenarios in this process, any number of times, with the project's own steps and hooks."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from harness.engine.settings import Settings
from harness.engine.setup import Setup, cached_profile
from harness.engine.snapshots.templates import Templates
from harness.errors import CouldNotTell
from harness.gherkin import inspection
from harness.gherkin.command_runner import CommandRunner
from harness.gherkin.hooks import Fault
from harness.gherkin.parsing import reread
from harness.gherkin.problems import Problem
from harness.gherkin.scenarios import Scenario, StepText
from harness.profile import Profile
from harness.running.rehearsal import rehearse
from harness.running.run import Run
from harness.running.scenario_run import Job, ScenarioRun
from harness.timeline import Timeline


@dataclass(frozen=True)
class SuiteSpec:
    """What another process needs to load the same suite."""

    folder: Path  # the working folder, where behave.ini is
    files: tuple[str, ...]  # relative to it
    tags: tuple[str, ...]
    settings: dict[str, str]


class Suite(Run):
    """Use it in a `with` block. `paths` and `tags` are behave's, and `settings` override behave.ini's.

    behave keeps step definitions in a global, so a process can hold the suite of only one project.
    """

    _runner: CommandRunner

    def __init__(
        self,
        paths: Sequence[str] = (),
        *,
        tags: Sequence[str] = (),
        settings: Mapping[str, str] | None = None,
        refuse_broken_files: bool = True,
        warn: bool = True,
        kept: Templates | None = None,
    ) -> None:
        runner = CommandRunner(paths, tags, settings or {})
        with ExitStack() as cleanup:
            cleanup.enter_context(runner.loaded())
            super().__init__(runner, kept)
            if refuse_broken_files:
                inspection.require_sound(runner)
            if refuse_broken_files and warn:
                inspection.warn(runner)
            cleanup.callback(self.stop)
            cleanup.callback(runner.stop)
            runner.start(self)
            self.scenarios = runner.selected()
            self._cleanup = cleanup.pop_all()
        self.scratch = runner.scratch
        self.own_hooks = runner.own_hooks
        self.faults = runner.faults  # Those that nobody takes are raised at the end of the block.
        self._by_location = {scenario.location: scenario for scenario in self.scenarios}
        self._reread: dict[tuple[str, str], dict[str, Scenario]] = {}  # by path and text

    def __enter__(self) -> Self:
        return self

    def __exit__(self, earlier: type[BaseException] | None, *_: object) -> None:
        self.close()
        if earlier is None:
            self.require_no_faults()

    def close(self) -> None:
        """Runs the hooks and clean-ups that are still due."""
        self._cleanup.close()

    def leave_feature(self) -> None:
        """Runs the hooks that end the last scenario's rule and feature."""
        self._runner.leave_feature()

    def take_faults(self) -> list[Fault]:
        taken, self.faults[:] = list(dict.fromkeys(self.faults)), []
        return taken

    def require_no_faults(self) -> None:
        if faults := self.take_faults():
            raise CouldNotTell("\n".join(fault.message for fault in faults))

    def require_scenarios(self) -> list[Scenario]:
        if not self.scenarios:
            inspection.require_selection(self._runner)
        return self.scenarios

    def all_scenarios(self) -> list[Scenario]:
        return self._runner.all_scenarios()

    def file_problems(self) -> list[Problem]:
        return [*inspection.file_problems(self._runner), *inspection.dropped_text(self._runner)]

    def profile(self) -> Profile | None:
        with suppress(CouldNotTell):  # Each scenario reports it when it runs.
            return cached_profile(Settings.parse(self.settings).profile, self.project)
        return None

    def shares_servers(self) -> bool:
        """Or their characters, in one template."""
        profile = self.profile()
        return profile is not None and (profile.server.shared or profile.server.snapshot == "ready")

    def setup_of(self, steps: Sequence[StepText] = ()) -> Setup:
        return rehearse(self.settings, self.project, steps).setup

    def spec_for(self, jobs: Iterable[Job]) -> SuiteSpec:
        # behave finds the project from the first path, so that one must be the same as the suite's.
        paths = dict.fromkeys(each.path for each in [self.scenarios[0], *map(self.scenario_of, jobs)])
        files = tuple(os.path.relpath(self.project / path) for path in paths)
        return SuiteSpec(Path.cwd(), files, self._runner.tags, self.settings)

    def scenario_of(self, job: Job) -> Scenario:
        known = self._by_location
        if job.feature_text is not None:
            known = self.scenarios_in(job.location.rpartition(":")[0], job.feature_text)
        if job.location not in known:
            raise CouldNotTell(
                f"There is no scenario at {job.location}. Was the file changed during the run?"
            )
        return known[job.location]

    def scenarios_in(self, path: str, text: str) -> dict[str, Scenario]:
        """All those of one of the suite's files, by location, if it held this text."""
        if (path, text) not in self._reread:
            loaded = next(each for each in self.scenarios if each.path == path)
            self._reread[path, text] = {each.location: each for each in reread(loaded, text, self.project)}
        return self._reread[path, text]

    def expect_jobs(self, jobs: Sequence[Job]) -> None:
        # A template has its seed and settings inside it, but not its phase.
        alike = Counter(
            frozenset(job.settings.items() - {("phase", job.settings.get("phase"))}) for job in {*jobs}
        )
        self._provider.templates.expects_many |= max(alike.values(), default=0) > 1
        self.expect(dict.fromkeys(self.scenario_of(job) for job in jobs if job.can_share_a_server))

    def expect_failures(self) -> None:
        """Many runs are to come, and the caller itself repeats on a fresh boot those that fail on a copy."""
        self._provider.templates.expects_many = self._provider.templates.expects_failures = True

    def run(self, job: Job, scenario: Scenario | None = None) -> Timeline:
        """`scenario` is for one that is not the suite's own.

        If the project's own hook skips it, the timeline says `skipped`, and its verdict is "could not tell".
        """
        attempts: list[ScenarioRun] = []

        def begin(scenario: Scenario) -> ScenarioRun:
            attempts.append(self._new_run(scenario, job))
            return attempts[-1]

        self._runner.run_scenario(scenario or self.scenario_of(job), job.steps, begin)
        return attempts[-1].timeline if attempts else self.lost(job, "A hook kept it from running.")

    def lost(self, job: Job, why: str) -> Timeline:
        """Stands for a run that gave no timeline."""
        return self._lost(self.scenario_of(job), job, why)
