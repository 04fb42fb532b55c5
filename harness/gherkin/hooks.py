"""The four hooks that a project imports, and what the runner needs of whoever runs the scenarios."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from harness.errors import CouldNotTell, NotPassed
from harness.gherkin.scenarios import Scenario, StepText

OWN_BEFORE_ALL = "environment.py has its own before_all, which must call harness.hooks.before_all."


@dataclass(frozen=True)
class Fault:
    """A hook or a clean-up has failed around many scenarios: a rule's, a feature's or the run's."""

    message: str
    locations: frozenset[str] | None = None  # None for all

    def covers(self, location: str) -> bool:
        return self.locations is None or location in self.locations


class ScenarioListener(Protocol):
    must_repeat: bool  # after `end`: the verdict cannot stand, so the scenario must run again

    def open_game(self, context: Any) -> None: ...

    def perform(self, step: StepText, work: Callable[[], None], *, nested: bool) -> bool:
        """Returns whether the scenario is to go on. A `nested` step comes from `context.execute_steps`."""

    def close_game(self, *, check_again: bool) -> None: ...

    def note_fault(self, error: NotPassed) -> None:
        """One of the scenario's hooks or clean-ups has failed."""

    def end(self, *, failed: bool, skip_reason: str | None) -> None:
        """After the last of those. The arguments are how behave sees it."""


class RunListener(Protocol):
    def start(self) -> None: ...

    def stop(self) -> None: ...


class BehaveListener(RunListener, Protocol):
    def begin(self, scenario: Scenario) -> ScenarioListener: ...

    def finish(self, *, failed: bool) -> bool:
        """After the last hook and clean-up. Takes and returns whether the run did not pass."""


def before_all(context: Any) -> None:
    context.config.setup_logging()
    context._runner.started = True
    # Cleanups run even if the project's own after_ hooks have displaced these.
    context.add_cleanup(after_all, context)
    context._runner.listener.start()


def before_scenario(context: Any, scenario: Any) -> None:
    if not context._runner.started:
        raise CouldNotTell(OWN_BEFORE_ALL)
    context.add_cleanup(after_scenario, context, scenario)
    context._runner.current.open_game(context)


def after_scenario(context: Any, scenario: Any) -> None:
    runner = context._runner
    if runner.current:
        # These come after the last step's checks, and may have played on.
        runner.current.close_game(check_again=bool(runner.own_hooks & {"after_step", "after_scenario"}))


def after_all(context: Any) -> None:
    runner = context._runner
    if runner.current:  # An interrupt has cut it short.
        runner.current.close_game(check_again=False)
    if runner.started:
        runner.started = False
        runner.listener.stop()
