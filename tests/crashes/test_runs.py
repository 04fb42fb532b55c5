"""Whole runs: copies of one boot, jobs, and the log that is kept."""

import pytest

from tests.crashes.support import NULL, frame, frames_in

STEPS = """
Given the server is started
When I log on as "Ann"
And I enter the game
Then after "2" turns I have a current HP of "10"
When I type "{}"
Then after "8" turns I have a current HP of "10"
"""
NOTING = """
from behave import given
from harness.engine.snapshots.template import Template

@given("a copy is noted")
def note(context):
    if isinstance(context.game._world.server, Template):
        with open("copies", "a") as file:
            print(context.scenario.name, file=file)
"""


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_each_scenario_has_its_own_stack(games, project, jobs):
    commands = ["look", "look", "recover", "exit", "null", "look", "deadlock", "null", "null", "look"]
    steps = STEPS.replace("When I log", "And a copy is noted\nWhen I log")
    project.write("steps/noting.py", NOTING)
    project.scenarios({f"{number} {text}": steps.format(text) for number, text in enumerate(commands)})
    result = project.cli("run", "--jobs", jobs, "-D", f"profile={games.profile()}")
    timelines = project.timelines()
    innermost = {
        "exit": frame("obey", "exits"),
        "null": NULL[0],
        "deadlock": frame("deadlock", "locks again"),
    }
    for number, text in enumerate(commands):
        timeline = timelines[f"{number} {text}"]
        frames = frames_in(timeline.message.replace(f"{games.folder}/", ""))
        assert frames[:1] == ([innermost[text]] if text in innermost else []), result
        assert timeline.verdict == ("failed" if text in innermost else "passed"), result
    assert {"null", "deadlock"} & set((project.path / "copies").read_text().split())


@pytest.mark.parametrize("clock", ["stepped", "real"])
def test_the_whole_log_of_a_server_that_dies_while_booting_is_kept(games, project, clock):
    project.scenarios({name: STEPS.format("look") for name in ("first", "second")})
    project.cli("run", "-D", f"profile={games.profile(at_start='null')}", "-D", f"clock={clock}")
    logs = [[line.text for line in timeline.log] for timeline in project.timelines().values()]
    assert logs == [[f"Loading zone {number}" for number in range(1, 21)]] * 2
