"""Runs the opening as a scenario whose last step is the console, so the project's steps and hooks apply."""

import sys
from collections.abc import Mapping
from contextlib import closing, redirect_stdout
from pathlib import Path

from harness.errors import CouldNotTell, Failed
from harness.gherkin.scenarios import KNOWN_BUG, Scenario
from harness.running.scenario_run import Job
from harness.running.suite import Suite
from harness.steps import Context, step
from harness.timeline import Verdict
from harness.tools.play.console import Console, Joining
from harness.tools.play.joining import ClientPort
from harness.tools.play.opening import Seeds, given, opening_of
from harness.tools.play.saving import Saver, draft
from harness.tools.play.script import Script

_CONSOLE_STEP = "somebody plays by hand"
_PLACEHOLDER = f"Feature: Play\n  Scenario: Played by hand\n    Given {_CONSOLE_STEP}\n"


def play(start: str | Seeds, settings: Mapping[str, str], joining: Joining) -> Verdict:
    """`start` is a scenario's FILE:LINE, or what to seed."""
    with closing(ClientPort(joining.port)) as port, _load(start, settings) as suite:
        scenario = only_scenario(suite, str(start))
        opening = start.steps(suite.project) if isinstance(start, Seeds) else opening_of(scenario)
        script = Script(set(scenario.tags) - {KNOWN_BUG}, opening)
        saver = Saver(suite.scratch, Path(scenario.file).parent, settings)
        terminal, consoles = sys.stdout, []

        @step(_CONSOLE_STEP)
        def play_by_hand(context: Context) -> None:
            with redirect_stdout(terminal):  # behave captures what a step prints.
                consoles.append(Console(context, script, saver, port, joining.speed))
                consoles[-1].play()

        timeline = suite.run(Job(scenario.location, steps=(*opening, given(_CONSOLE_STEP))))
    if consoles and consoles[0].failed:
        return "failed"
    if timeline.verdict == "could not tell":
        raise CouldNotTell(timeline.message)
    # A known bug that does not show in the play is no failure.
    if timeline.message and not (consoles and KNOWN_BUG in timeline.tags):
        raise Failed(timeline.message)
    return "passed"


def only_scenario(suite: Suite, path: str) -> Scenario:
    scenario, *others = suite.require_scenarios()
    if others:
        raise CouldNotTell(
            f"{path} has {len(suite.scenarios)} scenarios. Name one, as in {scenario.location}"
        )
    return scenario


def _load(start: str | Seeds, settings: Mapping[str, str]) -> Suite:
    if isinstance(start, str):
        return Suite([start], settings=settings)
    features = Path("features")
    with draft(features if features.is_dir() else Path(), _PLACEHOLDER) as file:
        return Suite([str(file)], settings=settings)
