"""Twenty Evennia scenarios on copies and on a shared server, against a boot for each."""

import shutil
import time
from statistics import mean

from bench.measuring import Target, scratch_project, show, timed
from tests.running.support import eventually, started
from tests.running.test_watch import WAITING, after

SUITE = 20
SCENARIO = """
Given I use the "minimal" database
And I add player and character "Ann"
And I set the character's max HP to "30"
And I set the character's current HP to "1"
And I give the character a balm effect of "20" for "3" turns
And the server is started
When I log on as "Ann"
And I enter the game
Then after "3" turns I have a current HP of "21"
"""


def write_suite(project, size):
    # Each has a character of its own.
    scenarios = {f"Balm {n}": SCENARIO.replace('to "30"', f'to "{30 + n}"') for n in range(size)}
    project.scenarios(scenarios)


def whole_and_further(project, profile):
    """The suite's seconds, and those of each scenario after the first."""
    seconds = timed(project, "behave", "-D", f"profile={profile}").seconds
    return seconds, mean(each.real_seconds for each in list(project.timelines().values())[1:])


def seconds_after_an_edit(project):
    write_suite(project, 1)
    with started(
        project, "run", "--watch", "--profile", "copies.toml", scratch=project.path / "scratch"
    ) as run:
        eventually(lambda: WAITING in run.output(), seconds=600)
        edited = time.perf_counter()
        said = after(run, lambda: project.scenarios({"Edited": SCENARIO}))
        if "1 passed" not in said:
            raise SystemExit(said)
        return time.perf_counter() - edited


def measure():
    with scratch_project() as project:
        shutil.rmtree(project.path)
        project.path.mkdir()
        project.cli("init", ".", "--profile", "evennia")
        shutil.rmtree(project.path / "features")
        for name, value in (("boots", "false"), ("copies", "true"), ("ready", '"ready"')):
            project.write(
                f"{name}.toml", f'extends = "game.toml"\n[server]\nshared = false\nsnapshot = {value}'
            )
        write_suite(project, 2)
        for name in ("copies", "ready"):  # prepares the game and checks each template, which is done once
            timed(project, "behave", "-D", f"profile={name}.toml")
        write_suite(project, SUITE)
        boots, boot = whole_and_further(project, "boots.toml")
        show(f"{SUITE} scenarios with a boot each", f"{boots:.1f} s, and {boot:.2f} s each")
        for name, whole_target, further_target in (("copies", 5, 8), ("ready", 10, 30)):
            whole, further = whole_and_further(project, f"{name}.toml")
            show(name, f"{whole:.1f} s, and {further:.2f} s for each further scenario")
            yield Target(f"a boot each / {name}", boots / whole, at_least=whole_target)
            yield Target(f"a boot / a further scenario, {name}", boot / further, at_least=further_target)
        shared = timed(project, "behave").seconds
        show("shared", f"{shared:.1f} s")
        yield Target("a boot each / shared", boots / shared, at_least=8)
        edit = seconds_after_an_edit(project)
        show("from an edit to its verdict, under --watch", f"{edit:.2f} s")
        yield Target("an edit / a boot", edit / boot, at_most=0.25)
