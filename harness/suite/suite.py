"""Runs chosen scenarios in this process, any number of times, with the project's own steps and hooks."""

import copy
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from behave.configuration import Configuration
from behave.exception import ConfigError, InvalidFileLocationError, InvalidFilenameError, TagExpressionError
from behave.exception import FileNotFoundError as FeatureNotFoundError
from behave.parser import ParserError
from behave.runner import Context, Runner, the_step_registry
from behave.runner_util import parse_features

from harness.errors import CouldNotTell
from harness.suite.attempt import location_of
from harness.suite.matching import Meaning
from harness.suite.run import Run
from harness.timeline import Timeline

_BEHAVE_ERRORS = (
    ConfigError,
    FeatureNotFoundError,
    InvalidFileLocationError,
    InvalidFilenameError,
    OSError,
    ParserError,
    TagExpressionError,
)


@dataclass(frozen=True)
class Case:
    """A scenario, or one row of an outline."""

    location: str  # FILE:LINE, relative to the project
    name: str
    scenario: Any = field(repr=False, compare=False)  # behave's

    @property
    def steps(self) -> list[Any]:
        """behave's steps, the background's included."""
        return list(self.scenario.all_steps)


class Suite:
    """Use it in a `with` block. `paths` and `tags` are behave's, and `settings` override behave.ini's.

    behave keeps step definitions in a global, so a process can hold the suite of only one project.
    """

    def __init__(
        self,
        paths: Sequence[str] = (),
        *,
        tags: Sequence[str] = (),
        settings: Mapping[str, str] | None = None,
    ) -> None:
        arguments = [*(f"--tags={tag}" for tag in tags), "--no-summary", "--", *paths]
        with ExitStack() as cleanup:
            try:
                self._runner = self._load(arguments, settings or {}, cleanup)
            except _BEHAVE_ERRORS as error:
                raise CouldNotTell(f"Cannot load the features: {error}") from None
            runner = self._runner
            self.project = Path(runner.base_dir)
            self.settings: dict[str, str] = dict(runner.config.userdata)
            self._run = runner.harness_run = Run(self.project, self.settings)
            cleanup.callback(runner.context._do_remaining_cleanups)
            cleanup.callback(self._run.close)
            cleanup.callback(runner.run_hook, "after_all")
            if not runner.run_hook("before_all"):
                raise CouldNotTell("The before_all hook in environment.py failed.")
            if not hasattr(self._run, "steps"):
                raise CouldNotTell("environment.py must say: from harness.hooks import *")
            self.cases = self.cases_in(runner.features)
            self._cleanup = cleanup.pop_all()

    @staticmethod
    def _load(arguments: list[str], settings: Mapping[str, str], cleanup: ExitStack) -> Any:
        config = Configuration(arguments)
        config.userdata.update(settings)
        runner = Runner(config)
        cleanup.enter_context(runner.path_manager)
        runner.setup_paths()
        runner.context = Context(runner)
        runner.step_registry = the_step_registry
        runner.load_hooks()
        runner.load_step_definitions()
        locations = [location for location in runner.feature_locations() if not config.exclude(location)]
        runner.features.extend(parse_features(locations, language=config.lang))
        return runner

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def cases_in(self, features: Iterable[Any]) -> list[Case]:
        """The scenarios of behave's features that the paths and tags select."""
        return [
            Case(location_of(scenario, self.project), scenario.name, scenario)
            for feature in features
            for scenario in feature.walk_scenarios()
            if scenario.should_run(self._runner.config)
        ]

    def require_cases(self) -> list[Case]:
        if not self.cases:
            raise CouldNotTell("Nothing ran: no scenario matches those paths and tags.")
        return self.cases

    def meaning(self, step: Any) -> Meaning:
        return self._run.steps.meaning(step)

    def share_servers(self, cases: Iterable[Case]) -> None:
        """Let the next run of each of these share a server, if the profile allows it."""
        self._run.settings = self.settings
        self._run.share_servers(case.scenario for case in cases)

    def run(
        self,
        case: Case,
        *,
        settings: Mapping[str, str] | None = None,
        steps: Sequence[Any] | None = None,
        recording: bool = False,
    ) -> Timeline:
        """`steps` stand in for the case's own. While `recording`, an exact value that differs is only noted."""
        scenario = copy.copy(case.scenario)
        scenario.background = None
        scenario.steps = [copy.deepcopy(step) for step in (case.steps if steps is None else steps)]
        scenario.captured = type(case.scenario.captured)()
        run, runner = self._run, self._runner
        run.settings, run.recording, run.last = {**self.settings, **(settings or {})}, recording, None
        failures = runner.hook_failures
        with self._inside(scenario.feature):
            scenario.run(runner)
        if runner.aborted:
            raise KeyboardInterrupt
        run.end()
        timeline = run.last or Timeline(scenario.feature.name, case.name, case.location)
        if run.last is None or runner.hook_failures > failures:
            timeline.verdict, timeline.known_bug = "could not tell", False
            timeline.message = (
                scenario.error_message or "A hook in environment.py failed or skipped the scenario."
            )
        return timeline

    @contextmanager
    def _inside(self, feature: Any) -> Iterator[None]:
        runner = self._runner
        runner.feature = feature
        runner.context._push(layer="feature")
        runner.context.feature = feature
        runner.run_hook_tags("before_tag", feature.tags)
        runner.run_hook("before_feature", feature)
        try:
            yield
        finally:
            runner.run_hook("after_feature", feature)
            runner.run_hook_tags("after_tag", feature.tags)
            runner.context._pop()
