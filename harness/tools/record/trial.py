"""One run of some scenarios of one feature file, with each value that they found tied to its place."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from harness.running.jobs import Execute
from harness.running.scenario_run import Job
from harness.running.suite import Suite
from harness.timeline import Observation, Timeline
from harness.tools.ordering import run_in_order
from harness.tools.record.places import Places
from harness.tools.record.source import Place, Source


@dataclass(frozen=True)
class Sighting:
    """An observation, and where in the run it was made. That is the same in every run of the scenario."""

    scenario: int  # its line
    step: int  # an index into the timeline's steps
    index: int  # into that step's observations

    def seen_in(self, timelines: dict[int, Timeline]) -> Observation | None:
        observations = timelines[self.scenario].steps[self.step].observations
        return observations[self.index] if self.index < len(observations) else None


class Trial:
    """Scenarios go by their line. They are read from `source`, which need not be what is on disk."""

    def __init__(self, suite: Suite, path: str, source: Source) -> None:
        self.scenarios = {each.line: each for each in suite.scenarios_in(path, source.text).values()}
        self.timelines: dict[int, Timeline] = {}
        self._source = source

    def jobs(self, lines: Collection[int]) -> dict[int, Job]:
        text = self._source.text
        return {
            line: Job(scenario.location, recording=True, feature_text=text)
            for line, scenario in self.scenarios.items()
            if line in lines
        }

    def sightings(self) -> dict[Place | int, list[Sighting]]:
        """By place. Those that have none go by their step's line."""
        by_place: dict[Place | int, list[Sighting]] = defaultdict(list)
        for line, timeline in self.timelines.items():
            places = Places(self._source, self.scenarios[line])
            steps = zip(self.scenarios[line].steps, timeline.steps, strict=False)
            for number, (step, record) in enumerate(steps):
                if record.observations:
                    found = places.of(step, record.observations)
                    for index, place in enumerate(found):
                        by_place[place or step.line].append(Sighting(line, number, index))
        return by_place

    def uses(self, scenario: int, place: Place) -> int:
        return Places(self._source, self.scenarios[scenario]).uses(place)


def run_trials(suite: Suite, wanted: Iterable[tuple[Trial, Collection[int]]], execute: Execute) -> None:
    """Runs the scenarios on those lines, of all the trials at once. One with no lines keeps its timelines."""
    planned = [(trial, line, job) for trial, lines in wanted for line, job in trial.jobs(lines).items()]
    for trial, _, _ in planned:
        trial.timelines = {}
    timelines = run_in_order(execute, suite, [job for _, _, job in planned])
    for (trial, line, _), timeline in zip(planned, timelines, strict=True):
        trial.timelines[line] = timeline
    suite.leave_feature()
    suite.require_no_faults()
