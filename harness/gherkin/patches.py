"""Turns the runner that plain behave has made into the harness's, where behave.ini does not name that one."""

import functools
from typing import Any

import behave.runner

from harness.gherkin.runner import Runner


@functools.cache
def install() -> None:
    # behave's next calls after environment.py and after steps/, either of which may be first to import us.
    for method in ("load_step_definitions", "feature_locations"):
        _delegate(method)


def _delegate(method: str) -> None:
    behaves_own = getattr(behave.runner.Runner, method)

    def delegating(runner: Any, *arguments: Any, **keywords: Any) -> Any:
        if isinstance(runner, Runner):
            return behaves_own(runner, *arguments, **keywords)
        kind = type(runner)  # A project may have a subclass of its own.
        runner.__class__ = Runner if kind is behave.runner.Runner else type(kind.__name__, (kind, Runner), {})
        return getattr(Runner, method)(runner, *arguments, **keywords)

    setattr(behave.runner.Runner, method, delegating)
