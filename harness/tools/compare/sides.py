"""One side of a comparison: the settings and environment that it runs scenarios with."""

import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Self

from harness.engine.settings import Settings
from harness.errors import CouldNotTell, did_you_mean, nearest
from harness.gherkin.scenarios import Scenario
from harness.running.jobs import Execute
from harness.running.measuring import Measure
from harness.running.scenario_run import Job
from harness.running.suite import Suite
from harness.timeline import Timeline
from harness.tools.balance.figures import Sample, Series
from harness.tools.balance.measures import measures_for
from harness.tools.ordering import run_in_order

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

    def run(
        self, suite: Suite, scenarios: Sequence[Scenario], execute: Execute, *, here: bool
    ) -> Iterator[Timeline]:
        """Each scenario to its end, whatever its steps expect. `here` says that no workers will run them."""
        jobs = [Job(each.location, self.settings, recording=True, past_failures=True) for each in scenarios]
        with self._in_force():
            if here:
                suite.expect(scenarios, self.settings)
            else:  # Workers would share a server on a side with no settings, and not on the other.
                jobs = [replace(job, steps=tuple(suite.scenario_of(job).steps)) for job in jobs]
            yield from run_in_order(execute, suite, jobs)
            suite.leave_feature()

    def measures(self, suite: Suite, texts: Sequence[str]) -> dict[str, tuple[Measure, ...]]:
        """Its own profile says which vitals there are, and how long a timer is."""
        with self._in_force():
            try:
                return measures_for(suite, texts, self.settings)
            except CouldNotTell as error:
                raise CouldNotTell(f"On the {self.name} side: {error}") from None

    def sample(
        self,
        suite: Suite,
        seeds: Sequence[int],
        measures: Mapping[str, tuple[Measure, ...]],
        execute: Execute,
    ) -> list[Series]:
        """Each scenario under each seed. Here a failed check ends a run, as it does in a sweep."""
        every = [
            Series(scenario, [measure.text for measure in measures[scenario.location]], side=self.name)
            for scenario in {scenario.location: scenario for scenario in suite.scenarios}.values()
        ]
        runs = [(series, series.scenario.location, seed) for series in every for seed in seeds]
        jobs = [Job(at, self.settings | {"seed": str(seed)}, measures=measures[at]) for _, at, seed in runs]
        with self._in_force():
            for (series, _, seed), timeline in zip(runs, run_in_order(execute, suite, jobs), strict=True):
                series.samples.append(Sample.of(seed, timeline))
            suite.leave_feature()
        return every

    @contextmanager
    def _in_force(self) -> Iterator[None]:
        """Workers that start meanwhile inherit its environment."""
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
