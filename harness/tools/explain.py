"""Runs a scenario for its table."""

from harness.gherkin.scenarios import Scenario
from harness.report.difference import first_difference
from harness.running.scenario_run import Job
from harness.running.suite import Suite
from harness.timeline import Timeline


def run_whole(suite: Suite, scenario: Scenario) -> Timeline:
    """The scenario's verdict, with the turns of all its steps even if a wrong value stopped it early."""
    timeline = suite.run(Job(scenario.location))
    wrong_value = any(not seen.passed for step in timeline.steps for seen in step.observations)
    if wrong_value and timeline.steps[-1].status == "skipped":
        whole = suite.run(Job(scenario.location, recording=True))
        difference = first_difference(timeline, whole)
        # If the game does not repeat itself, the longer table would not be that of this failure.
        if whole.visits and not (difference and difference.kind == "vital"):
            timeline.visits = whole.visits
    return timeline
