"""Runs the probe: twice as the control, and once with each effect."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from harness.errors import CouldNotTell
from harness.gherkin.scenarios import scenario_text
from harness.profile import Profile
from harness.running.jobs import Execute
from harness.running.scenario_run import Job
from harness.running.suite import Suite
from harness.timeline import Timeline
from harness.tools.census.observations import Control
from harness.tools.census.probe import Probe

_TAG = "census"
_CONTROLS = 2


@contextmanager
def probe_suite(
    scratch: Path, settings: Mapping[str, str], probe: Probe, effects: Sequence[str]
) -> Iterator[Suite]:
    """The runs as a feature file of the project's, so that they can share servers and go to workers."""
    scenarios = [
        scenario_text(effect or "Control", probe.tags, probe.steps_with(effect))
        for effect in [*[None] * _CONTROLS, *effects]
    ]
    scratch.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="census-", dir=scratch) as folder:
        file = Path(folder, "probes.feature")
        file.write_text(
            "\n".join([f"# language: en\n@{_TAG}\nFeature: Census\n", *scenarios]), encoding="utf-8"
        )
        with Suite([str(file)], tags=[f"@{_TAG}"], settings=settings) as suite:
            yield suite


def run_probes(
    suite: Suite, profile: Profile, effects: Sequence[str], execute: Execute
) -> Iterator[tuple[str, Timeline, Control]]:
    """Each effect with its run, as the runs end."""
    if len(suite.scenarios) != _CONTROLS + len(effects):
        raise CouldNotTell(
            "behave.ini selects scenarios by name or file, and so leaves out the census's own."
        )
    effect_at = {
        scenario.location: effect
        for scenario, effect in zip(suite.scenarios[_CONTROLS:], effects, strict=True)
    }
    controls: dict[str, Timeline] = {}
    control: Control | None = None
    waiting: list[tuple[str, Timeline]] = []  # Workers may end these before the controls.
    for job, timeline in execute(
        suite, [Job(scenario.location, recording=True) for scenario in suite.scenarios]
    ):
        if job.location in effect_at:
            waiting.append((effect_at[job.location], timeline))
        elif timeline.verdict != "passed":
            raise CouldNotTell(f"The probe does not pass without any effect. {timeline.message}")
        else:
            controls[job.location] = timeline
            if len(controls) == _CONTROLS:
                control = _steady_control(
                    profile, *(controls[scenario.location] for scenario in suite.scenarios[:_CONTROLS])
                )
        while control and waiting:
            yield *waiting.pop(), control


def _steady_control(profile: Profile, first: Timeline, second: Timeline) -> Control:
    if not any(turn.ended_at is not None for visit in first.visits for turn in visit.turns):
        raise CouldNotTell("The probe observes nothing: nobody enters the game in it.")
    control = Control(profile, first)
    differences = [control.describe_vital(second, *place) for place in control.contrast(second).vitals]
    if differences := [*differences, *control.describe_findings(second)]:
        raise CouldNotTell(
            f"Two runs without any effect differ ({'; '.join(differences)}), so an effect cannot be told "
            "from chance. Use the stepped clock, or a probe in which nothing is left to chance."
        )
    control.ignore_text_that_differs_in(second)
    return control
