"""One run of some scenarios of one feature file, with each value that they found tied to its place."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.suite.attempt import location_of
from harness.suite.reading.parsing import parse_feature
from harness.suite.suite import Case, Suite
from harness.timeline import Observation, Timeline
from harness.tools.record.places import Places
from harness.tools.record.source import Place, Source


@dataclass(frozen=True)
class Finding:
    """An observation, and where in the run it was made. That is the same in every run of the scenario."""

    scenario: int  # its line
    step: int  # an index into the timeline's steps
    index: int  # into that step's observations

    def seen_in(self, timelines: dict[int, Timeline]) -> Observation | None:
        observations = timelines[self.scenario].steps[self.step].observations
        return observations[self.index] if self.index < len(observations) else None


class Trial:
    """Scenarios go by their line. They are read from `source`, which need not be what is on disk."""

    def __init__(self, suite: Suite, model: Any, source: Source) -> None:
        """`model` is the file's feature, as the suite loaded it."""
        feature = parse_feature(source.text, Path(model.filename), model.language)
        self.scenarios: dict[int, Any] = {scenario.line: scenario for scenario in feature.walk_scenarios()}
        self.timelines: dict[int, Timeline] = {}
        self._suite = suite
        self._source = source

    def run(self, lines: Collection[int]) -> None:
        suite = self._suite
        scenarios = [scenario for line, scenario in self.scenarios.items() if line in lines]
        cases = [
            Case(location_of(scenario, suite.project), scenario.name, scenario) for scenario in scenarios
        ]
        suite.share_servers(cases)
        self.timelines = {case.scenario.line: suite.run(case, recording=True) for case in cases}

    def findings(self) -> dict[Place | int, list[Finding]]:
        """By place. Those that have none go by their step's line."""
        by_place: dict[Place | int, list[Finding]] = defaultdict(list)
        for line, timeline in self.timelines.items():
            places = Places(self._source, self.scenarios[line])
            steps = zip(self.scenarios[line].all_steps, timeline.steps, strict=False)
            for number, (step, record) in enumerate(steps):
                if record.observations:
                    found = places.of(step, self._suite.meaning(step), record.observations)
                    for index, place in enumerate(found):
                        by_place[place or step.line].append(Finding(line, number, index))
        return by_place

    def uses(self, scenario: int, place: Place) -> int:
        return Places(self._source, self.scenarios[scenario]).uses(place)
