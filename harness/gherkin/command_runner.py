"""The runner for the commands, which choose for themselves what runs next, and with which steps."""

import sys
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import Any

from behave import exception
from behave.capture import CaptureSinkAsCollector, ManyCaptured
from behave.configuration import Configuration

from harness.errors import CouldNotTell
from harness.gherkin import behave_ini
from harness.gherkin.hooks import OWN_BEFORE_ALL, Fault, RunListener, ScenarioListener
from harness.gherkin.project import adopt_settings
from harness.gherkin.runner import Runner
from harness.gherkin.scenarios import Scenario, StepText, scenario_from, step_for_behave


class CommandRunner(Runner):
    def __init__(self, paths: Sequence[str], tags: Sequence[str], settings: Mapping[str, str]) -> None:
        """Finds the project, and runs none of its code. `settings` override behave.ini's."""
        behave_ini.install()
        with _plain_errors():
            config = Configuration([*(f"--tags={tag}" for tag in tags), "--no-summary", "--", *paths])
            config.userdata_defines = list(settings.items())
            config.setup_userdata()
            super().__init__(config)
            try:
                self.setup_paths()
            except exception.ConfigError as error:
                raise CouldNotTell(
                    f"{error}. Run this in a project's folder, or give the path of its features. "
                    "`mud-harness init DIR` makes a project."
                ) from None
            adopt_settings(self)
        self.paths: list[str] = list(config.paths)
        given = config.tags or ()
        self.tags: tuple[str, ...] = (given,) if isinstance(given, str) else tuple(given)
        self.scratch = Path(self.base_dir, ".harness")  # A feature file in here finds steps/ above it.
        self._inside: list[tuple[Any, list[Fault], list[Any]]] = []

    @contextmanager
    def loaded(self) -> Iterator[None]:
        with self.path_manager:
            with _plain_errors():
                self._load_python()
                self._prepare()
            yield

    def _load_python(self) -> None:
        try:
            self.load_hooks()
            self.load_step_definitions()
        except exception.ConfigError:
            raise
        except (Exception, SystemExit) as error:
            *_, last = (
                f for f in traceback.extract_tb(error.__traceback__) if "site-packages" not in f.filename
            )
            place = "" if isinstance(error, SyntaxError) else f" ({last.filename}, line {last.lineno})"
            raise CouldNotTell(
                f"Cannot load environment.py and steps/: {type(error).__name__}: {error}{place}"
            ) from None

    def _record_refusal(self, error: BaseException) -> None:
        """Only `run` keeps a run folder, and it sees to that itself."""

    def all_scenarios(self) -> list[Scenario]:
        """Of the files that were read, selected or not."""
        return [scenario_from(each, self.project) for file in self.features for each in file.walk_scenarios()]

    def start(self, listener: RunListener) -> None:
        self.listener = listener
        self.run_hook("before_all")
        if self.faults or not self.started:
            raise CouldNotTell(self.faults[0].message if self.faults else OWN_BEFORE_ALL)

    def stop(self) -> None:
        was_aborted = self.aborted
        try:
            self.leave_feature()
        finally:
            self.run_hook("after_all")
            with suppress(Exception):  # It has been noted as a fault.
                self.context._do_remaining_cleanups()
        if self.aborted and not was_aborted:
            raise KeyboardInterrupt  # behave has swallowed it.

    def run_scenario(
        self,
        scenario: Scenario,
        steps: Sequence[StepText] | None,
        begin: Callable[[Scenario], ScenarioListener],
    ) -> None:
        """`begin` is called for each attempt. A feature stays open until a scenario outside it runs."""
        model = scenario._model
        self._begin = begin
        obstacles = self._move_to(model.feature, model.parent.parent if model._row else model.parent)
        if obstacles or model.should_skip:
            self.current = listener = begin(scenario)
            for fault in obstacles:
                listener.note_fault(CouldNotTell(fault.message))
            self._end_scenario(model)
        else:
            self._run_until_it_stands(self._run_with, model, scenario.steps if steps is None else steps)
        if self.aborted:
            raise KeyboardInterrupt

    def _run_with(self, model: Any, steps: Sequence[StepText]) -> None:
        """In place, so that what a hook has done to the scenario holds, such as behave's autoretry."""
        before = dict(vars(model))
        model.background, model.steps = None, [step_for_behave(step, model.filename) for step in steps]
        model._captured = ManyCaptured()
        model._capture_sink = CaptureSinkAsCollector(model._captured)
        self.context._set_root_attribute("active_outline", model._row)
        try:
            # behave gives the streams back only if a scenario runs to its end.
            with redirect_stdout(sys.stdout), redirect_stderr(sys.stderr):
                model.run(self)
        finally:
            self._unwind_scenario()
            model.__dict__ = before | {"_cached_status": model.status}  # after_feature may ask for it.

    def leave_feature(self) -> None:
        self._move_to()

    def _move_to(self, *around: Any) -> list[Fault]:
        """Into a feature, and a rule of it. Returns the faults that keep their scenarios from running."""
        wanted = list(dict.fromkeys(around))
        while self._inside and not any(self._inside[-1][0] is container for container in wanted):
            self._leave()
        for container in wanted[len(self._inside) :]:
            if not any(faults for _, faults, _ in self._inside):
                self._enter(container)
        return [fault for _, faults, _ in self._inside for fault in faults]

    def _enter(self, container: Any) -> None:
        earlier, faults = len(self.faults), list[Fault]()
        unpatched = [each for each in container.walk_scenarios() if "run" not in vars(each)]
        self.feature = getattr(container, "feature", container)
        self.context._push(layer=container.type)
        self._inside.append((container, faults, unpatched))
        self.context.tags = set(container.tags)
        setattr(self.context, container.type, container)
        self.run_hook_tags("before_tag", container.tags)
        self.run_hook(f"before_{container.type}", container)
        faults += self.faults[earlier:]

    def _leave(self) -> None:
        container, _, unpatched = self._inside.pop()
        container.clear_status()
        self.run_hook(f"after_{container.type}", container)
        self.run_hook_tags("after_tag", container.tags)
        self.context.pop_quietly()
        for scenario in unpatched:  # Or the retries would multiply each time that it is entered.
            vars(scenario).pop("run", None)


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except exception.FileNotFoundError as error:
        raise CouldNotTell(f"There is no feature file {error}.") from None
    except exception.InvalidFilenameError as error:
        raise CouldNotTell(f"{error} is neither a folder nor a file that ends in .feature.") from None
    except (
        exception.ConfigError,
        exception.InvalidFileLocationError,
        exception.TagExpressionError,
        OSError,
    ) as error:
        raise CouldNotTell(f"Cannot load the features: {error}") from None
