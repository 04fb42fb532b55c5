"""The suite catches the reference server's planted faults."""

import shutil

import pytest

from refserver.faults import FAULTS
from tests.projects import ROOT

BY_DURATION, BY_AMOUNT = "Balm limited by duration", "Balm limited by amount"
CAPPED = "The catch-up stops at max HP"

# Fault: a scenario that it turns red, and part of the message. The first three are Balm's timelines.
CAUGHT_BY = {
    "no-catch-up": ("balm.feature", BY_DURATION, "HP after turn 3 is 20, expected 22"),
    "late-regen": ("balm.feature", BY_AMOUNT, "HP after turn 2 is 10, expected 11"),
    "overheal": ("balm_edges.feature", CAPPED, "HP after turn 1 is 32, expected 30"),
    "dead-handler": (
        "effects/damage.feature",
        "Acid burns for its amount plus 1, and then halves",
        "No handler for the tick of Acid",
    ),
    "shifted-ordinals": (
        "effects/damage.feature",
        "Venom bites for its amount, which then drops by 1",
        "HP after turn 1 is 20, expected 16",
    ),
    "stale-marks": ("healer.feature", "A dropped connection leaves no marks", "Brom"),
}
FOUND_BY_SWEEPS = {"hive-out-of-range", "free-timers"}
FOUND_BY_EXPLORING = {"trance-on-stairs"}


def test_no_fault_is_left_out():
    assert CAUGHT_BY.keys() | FOUND_BY_SWEEPS | FOUND_BY_EXPLORING == FAULTS.keys()


@pytest.mark.parametrize("fault", CAUGHT_BY)
def test_a_planted_fault_turns_a_scenario_red(project, fault):
    file, scenario, words = CAUGHT_BY[fault]
    shutil.copy(ROOT / "features" / file, project.path / "features")
    result = project.behave("--name", scenario, env={"REFSERVER_FAULT": fault})
    timeline = project.timelines()[scenario]
    assert (result.code, timeline.verdict) == (1, "failed"), result
    assert words in timeline.message
