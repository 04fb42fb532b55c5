import re

from tests.projects import BIN

HIVE = """\
Given I use the "minimal" database
And I add player and character "Ann"
And I set the character's depth to "14"
And the server is started
When I log on as "Ann"
And I enter the game
And I type "down"
Then I see "You hear the hum of a hive."
And I wait "2" turns
"""


def fault(name):
    return {"REFSERVER_FAULT": name}


def rerun_commands(result):
    return re.findall(r"Rerun:  (.*)", result.out)


def paste(project, command):
    """Runs a printed command in a shell, as a user would."""
    return project.run(["sh", "-c", f'PATH="{BIN}:$PATH"; {command}'])


def groups(result):
    """[(runs, verdict)] of a sweep."""
    found = re.findall(r"^  (\d+) ([a-z ]+): seed", result.out, re.MULTILINE)
    return [(int(runs), verdict) for runs, verdict in found]


def rows(result):
    """{effect: (class, fixture rows, scenarios, what was seen)} of a census."""
    found = re.findall(r"^(\w+)  +([a-z ]+?)  +(\d+|-) +(\d+) *(.*)$", result.out, re.MULTILINE)
    return {effect: tuple(cells) for effect, *cells in found}


def changed_effects(result):
    return re.findall(r"^(\w+).*\n  was: ", result.out, re.MULTILINE)


def with_preamble(project, code, profile=""):
    """Makes the project's profile that of a reference server which runs `code` first."""
    project.write("server.py", f"{code}\nimport runpy\nrunpy.run_module('refserver', run_name='__main__')\n")
    command = '["{python}", "{dir}/server.py", "--port", "{port}", "--database", "{database_url}"]'
    use_profile(project, f"[server]\ncommand = {command}\n{profile}")


def use_profile(project, text):
    project.write("game.toml", f'extends = "reference"\n{text}')
    with (project.path / "behave.ini").open("a") as file:
        file.write("\n[behave.userdata]\nprofile = game.toml\n")
