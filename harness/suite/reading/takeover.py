"""Puts the harness's reading in place of behave's, and a verdict on the whole run around it.

behave has no hook that comes before parsing, fires in a dry run or can refuse a run cleanly, and a `runner`
line in behave.ini is too easily lost. So three of its functions are replaced when environment.py is imported.
"""

import functools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import behave.parser
from behave.exception import ConfigError
from behave.model_type import Status
from behave.runner import ModelRunner, Runner, the_step_registry

from harness.errors import CouldNotTell
from harness.steps.guard import NO_HOOKS
from harness.suite import hooks
from harness.suite.attempt import KNOWN_BUG
from harness.suite.matching import Steps
from harness.suite.project import adopt_settings
from harness.suite.reading import inspection
from harness.suite.reading.parsing import read_feature
from harness.suite.reading.problems import listing

ALL_SKIPPED = "Nothing ran: every selected scenario was skipped by the project's own hooks or steps."

_behave_load_steps = Runner.load_step_definitions


def install() -> None:
    behave.parser.parse_file = _parse_file
    Runner.load_step_definitions = _load_steps
    Runner.run_model = _run_model


def _load_steps(runner: Any, extra_step_paths: list[str] | None = None) -> None:
    """The first of the three to be called, just after environment.py has been loaded."""
    adopt_settings(runner)
    for name, hook in runner.hooks.items():
        if (
            name.startswith(("before_", "after_"))
            and callable(hook)
            and hook is not getattr(hooks, name, None)
        ):
            runner.hooks[name] = _without_exit(hook)
    folder = Path(runner.base_dir, runner.config.steps_dir)
    if not folder.is_dir():
        raise ConfigError(
            f"There is no folder {folder}. Make it, with a file that says: import harness.steps"
        )
    try:
        _behave_load_steps(runner, extra_step_paths)
    except SystemExit as leaving:
        raise ConfigError(f"A file in {folder} called sys.exit({leaving.code!r}).") from None


def _without_exit(hook: Callable[..., Any]) -> Callable[..., Any]:
    """behave would take sys.exit for Ctrl-C, and not say which it was."""

    @functools.wraps(hook)
    def guarded(*arguments: Any, **keywords: Any) -> Any:
        try:
            return hook(*arguments, **keywords)
        except SystemExit as leaving:
            raise CouldNotTell(f"The hook called sys.exit({leaving.code!r}).") from None

    return guarded


def _parse_file(filename: str, language: str | None = None) -> Any:
    path = Path(filename)
    # macOS puts a binary ._NAME beside each file that it copies to a zip or a shared drive.
    return None if path.name.startswith("._") else read_feature(path, language)


def _run_model(runner: Any, features: Any = None) -> bool:
    """True if the run did not pass."""
    runner.step_registry = Steps(runner.step_registry or the_step_registry)
    try:
        scenarios = _checked_scenarios(runner)
    except CouldNotTell as error:
        for formatter in runner.formatters:
            formatter.close_stream()
        return _refuse(str(error))
    if ModelRunner.run_model(runner, features):
        return True
    if runner.config.dry_run:
        problems = listing(inspection.step_problems(scenarios))
        return bool(problems) and _refuse(problems)
    return not any(map(_has_run, scenarios)) and _refuse(ALL_SKIPPED)


def _checked_scenarios(runner: Any) -> list[Any]:
    if "before_scenario" not in runner.hooks:
        raise CouldNotTell(NO_HOOKS)
    inspection.require_sound(runner)
    scenarios = inspection.selected(runner)
    if not scenarios:
        raise CouldNotTell(inspection.why_nothing_is_selected(runner))
    return scenarios


def _has_run(scenario: Any) -> bool:
    """A known bug's scenario shows as skipped from the step that meets the bug."""
    if KNOWN_BUG in scenario.effective_tags:
        return any(step.status is Status.passed for step in scenario.all_steps)
    return scenario.status is Status.passed


def _refuse(message: str) -> bool:
    sys.stdout.flush()
    print(message, file=sys.stderr)
    return True
