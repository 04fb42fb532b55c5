import re
import shutil
from pathlib import Path

START = "features/test.feature:3"
IN_THE_GAME = """\
Given I add player and character "Ann"
And the server is started
When I log on as "Ann"
And I enter the game
"""
IN_THE_MEADOW = f'Given I use the "minimal" database\n{IN_THE_GAME}'
_PROFILE = """\
[server]
command = ["{python}", "{dir}/game.py", "{host}", "{port}", "ATTRACTIONS"]
ready = 'Listening'
watchdog_seconds = WATCHDOG

[login]
log_on = [{ expect = 'Name: ', send = "{name}" }]

[vitals]
pattern = 'HP: (?P<hp>\\d+)/(?P<max_hp>\\d+)> '

[turn]
seconds = 5
marker = '\\(round\\)'

[seeding]
command = ["true"]

[log]
errors = ['ERROR']
"""


def open_fairground(project, attractions, profile="", watchdog=30):
    shutil.copy(Path(__file__).with_name("game.py"), project.path)
    usual = _PROFILE.replace("ATTRACTIONS", attractions).replace("WATCHDOG", str(watchdog))
    project.write("game.toml", f"{usual}\n{profile}")
    project.write("behave.ini", "[behave]\npaths = features\n[behave.userdata]\nprofile = game.toml\n")
    project.scenarios({"Start": IN_THE_GAME})


def explore(project, commands, *flags, **options):
    return project.cli("explore", START, "--commands", str(commands), *flags, **options)


def written(project, result):
    """{scenario's name: its steps, less their keywords}"""
    text = (project.path / re.search(r"Written to (.*)", result.out)[1]).read_text()
    scenarios = [part.strip().splitlines() for part in text.split("Scenario: ")[1:]]
    return {name: [step.split(maxsplit=1)[1] for step in steps] for name, *steps in scenarios}


def moves(project, result):
    """Of each finding, the steps after the start."""
    return sorted([s for s in steps if s not in IN_THE_MEADOW] for steps in written(project, result).values())
