"""One side of a comparison: the settings and environment that it runs scenarios with."""

import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

from harness.engine.settings import Settings
from harness.errors import CouldNotTell, did_you_mean, nearest
from harness.gherkin.scenarios import Scenario
from harness.running.scenario_run import Job
from harness.running.suite import Suite
from harness.timeline import Timeline

_ASSIGNMENT = re.compile(r"(\w+)=(.*)", re.DOTALL)


@dataclass(frozen=True)
class Side:
    name: str
    settings: dict[str, str]
    environment: dict[str, str]

    @classmethod
    def parse(
        cls, name: str, given: Sequence[str], variables: Sequence[str], usual: Mapping[str, str]
    ) -> Self:
        """`given` holds a profile, or KEY=VALUE for a setting or for user data that is among the `usual`."""
        settings = dict(usual)
        for text in given:
            key, value = match.groups() if (match := _ASSIGNMENT.fullmatch(text)) else ("profile", text)
            _require_known(name, key, [*Settings.names(), *usual])
            settings[key] = value
        environment = dict(os.environ)
        for text in variables:
            if not (match := _ASSIGNMENT.fullmatch(text)):
                raise CouldNotTell(f'--{name}-env takes NAME=VALUE, not "{text}".')
            environment[match[1]] = match[2]
        Settings.parse(settings)
        return cls(name, settings, environment)

    def is_like(self, other: "Side") -> bool:
        return (self.settings, self.environment) == (other.settings, other.environment)

    def run(self, suite: Suite, scenarios: Sequence[Scenario]) -> Iterator[Timeline]:
        """Each scenario to its end, whatever its steps expect."""
        with self._in_force():
            suite.expect(scenarios, self.settings)
            for scenario in scenarios:
                yield suite.run(Job(scenario.location, self.settings, recording=True, past_failures=True))
            suite.leave_feature()

    @contextmanager
    def _in_force(self) -> Iterator[None]:
        environment = dict(os.environ)
        os.environ.update(self.environment)
        try:
            yield
        finally:
            os.environ.clear()
            os.environ.update(environment)


def _require_known(side: str, key: str, known: Collection[str]) -> None:
    """An unknown key would change nothing, and the two sides would seem the same."""
    if key not in known:
        hint = did_you_mean(key, known) if nearest(key, known) else ""
        raise CouldNotTell(
            f'There is no setting "{key}".{hint} For an environment variable, use --{side}-env.'
        )
