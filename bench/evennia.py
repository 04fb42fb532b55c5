"""Twenty Evennia scenarios on a shared server, against a boot for each."""

import shutil

from bench.measuring import Target, scratch_project, show, timed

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


def measure():
    with scratch_project() as project:
        shutil.rmtree(project.path)
        project.path.mkdir()
        project.cli("init", ".", "--profile", "evennia")
        shutil.rmtree(project.path / "features")
        project.write("unshared.toml", 'extends = "game.toml"\n[server]\nshared = false\n')
        project.scenarios({"Balm": SCENARIO})
        timed(project, "behave")  # makes the template database, which both sides then copy
        project.scenarios({f"Balm {number}": SCENARIO for number in range(SUITE)})
        shared = timed(project, "behave").seconds
        unshared = timed(project, "behave", "-D", "profile=unshared.toml").seconds
    show(f"{SUITE} scenarios", f"{shared:.1f} s shared, {unshared:.1f} s with a boot each")
    yield Target("a boot each / shared", unshared / shared, at_least=8)
