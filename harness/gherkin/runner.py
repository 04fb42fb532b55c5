"""behave's runner, with the harness's reading and matching. It tells a listener all that bears on a verdict.

behave.ini may name it: `runner = harness.gherkin.runner:Runner`. Otherwise patches.py puts it in place.
"""

import functools
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, ClassVar

import behave.runner
from behave.exception import ConfigError
from behave.matchers import Match
from behave.model_type import Status
from behave.runner_util import collect_feature_locations

from harness.errors import CouldNotTell, Failed, NotPassed, describe_error
from harness.gherkin import hooks, inspection
from harness.gherkin.hooks import BehaveListener, Fault, RunListener, ScenarioListener
from harness.gherkin.matching import meaning_of, require_run
from harness.gherkin.parsing import read_features
from harness.gherkin.problems import listing
from harness.gherkin.project import adopt_phrases, adopt_settings, project_of
from harness.gherkin.scenarios import KNOWN_BUG, Scenario, scenario_from, step_from
from harness.report.runs import record_refusal

_NO_HOOKS = (
    "The harness's hooks are not loaded. environment.py, beside steps/, must say: from harness.hooks import *"
)
_HOOKS = [
    f"{moment}_{part}"
    for moment in ("before", "after")
    for part in ("all", "feature", "rule", "scenario", "step", "tag")
]


class Runner(behave.runner.Runner):  # type: ignore[misc]  # behave has no type annotations
    """It has no __init__, as it may take over from a runner that has begun."""

    new_listener: ClassVar[Callable[["Runner"], BehaveListener] | None] = None  # harness.hooks sets it
    own_hooks: set[str]  # those that environment.py defines, rather than imports from the harness
    faults: list[Fault]
    current: ScenarioListener | None = None
    started = False  # between the harness's before_all and its after_all
    listener: RunListener
    hook_failures: int
    must_repeat = False  # The present scenario has been played on a copy, and needs a fresh boot.
    _begin: Callable[[Scenario], ScenarioListener]

    @property
    def project(self) -> Path:
        return project_of(self)

    @property
    def settings(self) -> dict[str, str]:
        return dict(self.config.userdata)

    @property
    def usual_settings(self) -> dict[str, str]:
        """Those of behave.ini, which a rerun gets without flags."""
        return dict(self.config.defaults.get("userdata") or {})

    @property
    def interrupted(self) -> bool:
        return bool(self.aborted)

    def selected(self) -> list[Scenario]:
        """What the paths, tags and names select."""
        project = self.project
        return [scenario_from(scenario, project) for scenario in inspection.selected(self)]

    # Loading

    def load_hooks(self, filename: str | None = None) -> None:
        with self._recording_refusal():
            super().load_hooks(filename)

    def load_step_definitions(self, extra_step_paths: list[str] | None = None) -> None:
        folder = Path(self.base_dir, self.config.steps_dir)
        with self._recording_refusal():
            if not folder.is_dir():
                raise ConfigError(
                    f"There is no folder {folder}. Make it, with a file that says: import harness.steps"
                )
            try:
                super().load_step_definitions(extra_step_paths)
            except SystemExit as leaving:
                raise ConfigError(f"A file in {folder} called sys.exit({leaving.code!r}).") from None

    def feature_locations(self) -> Any:
        """Once a project is loaded, behave would parse what this returns. `_prepare` does that instead."""
        return [] if self.context else collect_feature_locations(self.config.paths)

    def _prepare(self) -> None:
        if Runner.new_listener is None or "before_scenario" not in self.hooks:
            raise CouldNotTell(_NO_HOOKS)
        adopt_settings(self)
        adopt_phrases(self)
        defined = {name: self.hooks[name] for name in _HOOKS if name in self.hooks}
        self.own_hooks = {name for name, hook in defined.items() if hook is not getattr(hooks, name, None)}
        # A new dictionary, as the old one is environment.py's globals.
        self.hooks: dict[str, Any] = self.hooks | {
            name: self._watched(name, defined[name]) for name in defined
        }
        self.context, self.step_registry, self.faults = _Context(self), _Registry(), []
        locations = collect_feature_locations(self.config.paths)
        self.features += read_features(
            [at for at in locations if not self.config.exclude(at)], self.config.lang
        )

    @contextmanager
    def _recording_refusal(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            if not self.config.dry_run:
                self._record_refusal(error)
            raise

    def _record_refusal(self, error: BaseException) -> None:
        record_refusal(self.project, error)

    # Running

    def run_model(self, features: Any = None) -> bool:
        """True if the run did not pass."""
        try:
            with self._recording_refusal():
                self._prepare()
                inspection.require_sound(self)
                inspection.warn(self)
                inspection.require_selection(self)
        except CouldNotTell as error:
            for formatter in self.formatters:
                formatter.close_stream()
            return _refuse(error)
        try:
            return self._dry_run(features) if self.config.dry_run else self._run(features)
        except CouldNotTell as error:
            return _refuse(error)

    def _dry_run(self, features: Any) -> bool:
        failed = bool(super().run_model(features))
        if not failed and (problems := listing(inspection.step_problems(inspection.selected(self)))):
            raise CouldNotTell(problems)
        return failed

    def _run(self, features: Any) -> bool:
        assert Runner.new_listener
        to_files = self.config.junit or self.config.outfiles
        if to_files and any(KNOWN_BUG in scenario.tags for scenario in self.selected()):
            self.config.show_skipped = True  # behave counts one as skipped, and would leave it out of them.
        listener, failed = Runner.new_listener(self), True
        self.listener, self._begin = listener, listener.begin
        for scenario in inspection.selected(self):
            scenario.run = functools.partial(self._run_until_it_stands, scenario.run)
        try:
            failed = super().run_model(features)
        finally:
            self._unwind_scenario()
            failed = listener.finish(failed=failed)
        return failed

    def _run_until_it_stands(self, run: Callable[..., Any], *arguments: Any) -> Any:
        self.must_repeat = False
        failed = run(*arguments)
        return run(*arguments) if self.must_repeat and not self.aborted else failed

    def run_hook(self, hook_name: str, *arguments: Any) -> Any:
        may_begin = hook_name.startswith("before_") and not (self.current or self.config.dry_run)
        if may_begin and (scenario := self.context.innermost("scenario")):
            self.current = self._begin(scenario_from(scenario, self.project))
        failures = self.hook_failures
        passed = super().run_hook(hook_name, *arguments)
        if self.current:  # The scenario fails by itself, and a retry may yet pass.
            self.hook_failures = failures
        return passed

    def _watched(self, name: str, hook: Callable[..., object]) -> Callable[..., None]:
        @functools.wraps(hook)
        def watched(*arguments: Any) -> None:
            with self._noting_faults(f"The {name} hook in environment.py"):
                require_run(hook(*arguments), "hook")

        return watched

    @contextmanager
    def _noting_faults(self, what: str) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            # Only the harness's own checks are evidence about the game.
            kind = Failed if isinstance(error, Failed) else CouldNotTell
            self._note_fault(fault := kind(f"{what} failed: {describe_error(error)}"))
            if isinstance(error, SystemExit):  # behave would take it for Ctrl-C, or exit with its code.
                raise fault from None
            raise

    def _note_fault(self, error: NotPassed) -> None:
        if self.current:
            self.current.note_fault(error)
        elif (around := self.context.innermost("rule", "feature")) is None:
            self.faults.append(Fault(str(error)))
        else:
            inside = (scenario_from(each, self.project).location for each in around.walk_scenarios())
            self.faults.append(Fault(str(error), frozenset(inside)))

    def _end_scenario(self, scenario: Any) -> None:
        current, self.current = self.current, None
        if current:
            skipped = scenario.should_skip and scenario.status is not Status.passed
            reason = (scenario.skip_reason or "") if skipped else None
            current.end(failed=scenario.status.has_failed(), skip_reason=reason)
            self.must_repeat |= current.must_repeat

    def _unwind_scenario(self) -> None:
        """An interrupt can leave behave in the middle of one."""
        while self.current:
            self.context.pop_quietly()


class _Context(behave.runner.Context):  # type: ignore[misc]  # behave has no type annotations
    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self._nested: list[list[BaseException]] = []  # what the steps of each open `execute_steps` raised

    def innermost(self, *kinds: str) -> Any:
        """The scenario, rule or feature that is running."""
        return next(
            (each[kind] for each in self._stack if (kind := each.get("@layer")) in kinds and kind in each),
            None,
        )

    def execute_steps(self, steps_text: str) -> bool:
        """behave turns whatever a nested step raises into a failed assertion, which would blame the game."""
        self._nested.append(raised := [])
        try:
            super().execute_steps(steps_text)
        except AssertionError as error:
            raised.append(CouldNotTell(str(error)))  # It is the first only if a step hook failed.
        finally:
            self._nested.pop()
        if raised and isinstance(raised[0], AssertionError | KeyboardInterrupt):
            raise raised[0]
        if raised:
            raise CouldNotTell(describe_error(raised[0]))
        return True

    def _do_cleanups(self) -> None:
        with self._runner._noting_faults("A fixture or a function given to context.add_cleanup"):
            super()._do_cleanups()

    def _pop(self, capture_sink: Any = None) -> None:
        scenario = self.innermost("scenario")
        try:
            super()._pop(capture_sink)
        finally:
            if scenario is not self.innermost("scenario"):
                self._runner._end_scenario(scenario)

    def pop_quietly(self) -> None:
        """behave shows why a clean-up failed, and it has been noted as a fault."""
        with suppress(Exception):
            self._pop()


class _Registry:
    def __getattr__(self, name: str) -> Any:
        return getattr(behave.runner.the_step_registry, name)

    def find_match(self, step: Any) -> Any:
        """An undefined step matches too, and says what is wrong when it runs."""
        return _Performed(step)


class _Performed(Match):  # type: ignore[misc]  # behave has no type annotations
    def __init__(self, step: Any) -> None:
        self._place, self._step = step.location, step_from(step)
        self._meaning = meaning_of(self._step)
        match = self._meaning._match
        super().__init__(None, match.arguments if match else [])
        self.location = match.location if match else step.location

    def run(self, context: Any) -> None:
        current, work = context._runner.current, functools.partial(self._work, context)
        if not current:  # A hook of the feature has called execute_steps.
            work()
        elif not current.perform(self._step, work, nested=bool(context._nested)):
            context.scenario.skip()

    def _work(self, context: Any) -> None:
        try:
            if self._meaning.problem:
                raise CouldNotTell(f"{self._place}: {self._meaning.problem}")
            with context.use_with_user_mode():
                self._meaning.call(context)
        except BaseException as error:
            if context._nested:
                context._nested[-1].append(error)
            raise


def _refuse(error: CouldNotTell) -> bool:
    sys.stdout.flush()
    print(error, file=sys.stderr)
    return True
