import json
import shutil
from pathlib import Path

import pytest

from tests.projects import Project

PROFILE = """
[server]
command = {command}
ready = "Listening on"
{server}
[login]
log_on = [{{ expect = "Name: ", send = "{{name}}" }}]
[vitals]
pattern = 'HP: (?P<hp>\\d+)> '
[turn]
seconds = 1
[seeding]
fields = ["hp"]
{seeding}
"""
NOTES = "__pycache__/notes"
IN_FILES = 'files.player = { path = "players/{name}", text = "{field.hp}" }'


def scenario(name="Ann", hp=5, *more):
    return "\n".join(
        [
            f'Given I add player and character "{name}"',
            f'And I set the character\'s current HP to "{hp}"',
            "And the server is started",
            f'When I log on as "{name}"',
            "And I enter the game",
            f'Then I have a current HP of "{hp}"',
            *more,
        ]
    )


def sees(command, text):
    return f'When I type "{command}"\nThen I see "{text}"'


def everyone(*more):
    return {name: scenario(name, hp, *more) for hp, name in enumerate(("Ann", "Bob", "Cat", "Dan"), 1)}


class LittleGame(Project):
    def __init__(self, path):
        super().__init__(path)
        shutil.copy(Path(__file__).with_name("game.py"), path)
        self.write(NOTES, "")
        self.write("behave.ini", "[behave.userdata]\nprofile = game.toml\n")
        self.configure()

    def configure(self, *habits, server="", seeding=IN_FILES, before=()):
        command = [*before, "{python}", "-SP", "{dir}/game.py", "{port}", *habits]
        self.write("game.toml", PROFILE.format(command=json.dumps(command), server=server, seeding=seeding))

    def logins(self):
        """Each since the last call: the server's pid, and "copy" or "fresh"."""
        notes = self.path / NOTES
        lines = notes.read_text().splitlines()
        notes.unlink()
        return [tuple(line.split()) for line in lines]

    def servers(self, *arguments, code=0):
        """Runs behave, and says what kind of server each login met."""
        self.result = self.behave(*arguments)
        assert self.result.code == code, self.result
        return " ".join(kind for _, kind in self.logins())


@pytest.fixture
def little(tmp_path):
    return LittleGame(tmp_path / "project")
