"""Runs chosen scenarios in this process, any number of times, with the project's own steps and hooks."""

import copy
import traceback
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from behave.capture import CaptureSinkAsCollector, ManyCaptured
from behave.configuration import Configuration
from behave.exception import ConfigError, InvalidFileLocationError, InvalidFilenameError, TagExpressionError
from behave.exception import FileNotFoundError as FeatureNotFoundError
from behave.model_type import Status
from behave.runner import Context, Runner, the_step_registry
from behave.runner_util import parse_features

from harness import behave_ini
from harness.errors import CouldNotTell
from harness.steps.guard import NO_HOOKS
from harness.suite import hooks
from harness.suite.attempt import location_of, step_hook_error
from harness.suite.matching import OWN_BEFORE_ALL, Meaning
from harness.suite.project import project_of
from harness.suite.reading import inspection
from harness.suite.reading.problems import Problem
from harness.suite.run import Run
from harness.timeline import Timeline

_BEHAVE_ERRORS = (
    ConfigError,
    InvalidFileLocationError,
    OSError,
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
        refuse_broken_files: bool = True,
    ) -> None:
        arguments = [*(f"--tags={tag}" for tag in tags), "--no-summary", "--", *paths]
        with ExitStack() as cleanup:
            try:
                self._runner = self._load(arguments, settings or {}, cleanup)
            except FeatureNotFoundError as error:
                raise CouldNotTell(f"There is no feature file {error}.") from None
            except InvalidFilenameError as error:
                raise CouldNotTell(f"{error} is neither a folder nor a file that ends in .feature.") from None
            except _BEHAVE_ERRORS as error:
                raise CouldNotTell(f"Cannot load the features: {error}") from None
            runner = self._runner
            if refuse_broken_files:
                inspection.require_sound(runner)
            self.project = project_of(runner)
            self.scratch = Path(runner.base_dir, ".harness")  # A feature file in here finds steps/ above it.
            self.settings: dict[str, str] = dict(runner.config.userdata)
            self._run = runner.harness_run = Run(self.project, self.settings)
            cleanup.callback(runner.context._do_remaining_cleanups)
            cleanup.callback(self._run.close)
            cleanup.push(self._after_all)
            if not runner.run_hook("before_all"):
                raise CouldNotTell("The before_all hook in environment.py failed.")
            if not hasattr(self._run, "steps"):
                raise CouldNotTell(OWN_BEFORE_ALL)
            self.cases = self.cases_in(runner.features)
            self._cleanup = cleanup.pop_all()

    @staticmethod
    def _load(arguments: list[str], settings: Mapping[str, str], cleanup: ExitStack) -> Any:
        behave_ini.install()
        config = Configuration(arguments)
        config.userdata_defines = list(settings.items())
        config.setup_userdata()
        runner = Runner(config)
        cleanup.enter_context(runner.path_manager)
        _find_project(runner)
        runner.context = Context(runner)
        runner.step_registry = the_step_registry
        _load_python(runner)
        if "before_scenario" not in runner.hooks:
            raise CouldNotTell(NO_HOOKS)
        locations = [location for location in runner.feature_locations() if not config.exclude(location)]
        runner.features.extend(parse_features(locations, language=config.lang))
        return runner

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self._cleanup.__exit__(*error)

    def _after_all(self, earlier: type[BaseException] | None, *_: object) -> None:
        passed = self._runner.run_hook("after_all")
        if passed is None and earlier is None:  # behave has swallowed the interrupt.
            raise KeyboardInterrupt
        if not passed and earlier is None:
            raise CouldNotTell("The after_all hook in environment.py failed.")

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
            raise CouldNotTell(inspection.why_nothing_is_selected(self._runner))
        return self.cases

    def file_problems(self) -> list[Problem]:
        return inspection.file_problems(self._runner)

    def has_own_hook(self, name: str) -> bool:
        """Whether environment.py defines it, rather than importing the harness's."""
        hook = self._runner.hooks.get(name)
        return hook is not None and hook is not getattr(hooks, name, None)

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
        past_failures: bool = False,
    ) -> Timeline:
        """`steps` stand in for the case's own. While `recording`, an exact value that differs is only noted.

        With `past_failures` the steps go on after one has failed. If the project's own hook skips the
        scenario, the timeline says `skipped`, and nothing is known: its verdict is "could not tell".
        """
        run, runner = self._run, self._runner
        run.settings, run.last = {**self.settings, **(settings or {})}, None
        run.recording, run.past_failures = recording, past_failures
        failures = runner.hook_failures
        with self._around(case.scenario):
            scenario = _fresh_copy(case.scenario, case.steps if steps is None else steps)
            if runner.hook_failures == failures:
                scenario.run(runner)
        if runner.aborted:
            raise KeyboardInterrupt
        run.end()
        timeline = run.last or Timeline(scenario.feature.name, case.name, case.location)
        if runner.hook_failures > failures:
            timeline.verdict, timeline.known_bug = "could not tell", False
            timeline.message = (
                step_hook_error(scenario) or scenario.error_message or "A hook in environment.py failed."
            )
        elif scenario.status is Status.cleanup_error:
            timeline.verdict, timeline.known_bug = "could not tell", False
            timeline.message = "A function given to context.add_cleanup failed."
        elif scenario.should_skip and not timeline.known_bug:
            timeline.verdict, timeline.skipped = "could not tell", True
            timeline.message = (
                f"The project's own hook or step skipped it. {scenario.skip_reason or ''}".strip()
            )
        elif run.last is None:
            timeline.verdict, timeline.message = (
                "could not tell",
                "environment.py has its own before_scenario, which must call harness.hooks.before_scenario.",
            )
        return timeline

    @contextmanager
    def _around(self, scenario: Any) -> Iterator[None]:
        """The hooks and context layers that behave puts around a scenario."""
        runner = self._runner
        runner.feature = scenario.feature
        container = scenario.parent.parent if scenario._row else scenario.parent
        with ExitStack() as layers:
            layers.enter_context(self._inside(scenario.feature))
            if container is not scenario.feature:
                layers.enter_context(self._inside(container))
            runner.context._set_root_attribute("active_outline", scenario._row)
            yield

    @contextmanager
    def _inside(self, container: Any) -> Iterator[None]:
        """`container` is a feature or a rule."""
        runner = self._runner
        runner.context._push(layer=container.type)
        runner.context.tags = set(container.tags)
        setattr(runner.context, container.type, container)
        runner.run_hook_tags("before_tag", container.tags)
        runner.run_hook(f"before_{container.type}", container)
        try:
            yield
        finally:
            runner.run_hook(f"after_{container.type}", container)
            runner.run_hook_tags("after_tag", container.tags)
            try:
                runner.context._pop()
            except Exception:  # A cleanup has failed, and behave has shown why.
                runner.hook_failures += 1


def _fresh_copy(original: Any, steps: Sequence[Any]) -> Any:
    scenario = copy.copy(original)
    scenario.background = None
    scenario.steps = [copy.deepcopy(step) for step in steps]
    scenario._captured = ManyCaptured()
    scenario._capture_sink = CaptureSinkAsCollector(scenario._captured)
    return scenario


def _find_project(runner: Any) -> None:
    try:
        runner.setup_paths()
    except ConfigError as error:
        raise CouldNotTell(
            f"{error}. Run this in a project's folder, or give the path of its features. "
            "`mud-harness init DIR` makes a project."
        ) from None


def _load_python(runner: Any) -> None:
    try:
        runner.load_hooks()
        runner.load_step_definitions()
    except ConfigError:
        raise
    except (Exception, SystemExit) as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if "site-packages" not in f.filename]
        place = (
            "" if isinstance(error, SyntaxError) else f" ({frames[-1].filename}, line {frames[-1].lineno})"
        )
        raise CouldNotTell(
            f"Cannot load environment.py and steps/: {type(error).__name__}: {error}{place}"
        ) from None
