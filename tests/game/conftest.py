import json
from pathlib import Path

import pytest

from harness.game import Game

TOY = Path(__file__).with_name("toy.py")
PROMPT = r"HP: (?P<hp>-?\d+)/(?P<max_hp>\d+)> "
LOG_ON = """[
  { expect = 'Name: ', send = "{name}" },
  { expect = 'Password: ', send = "{password}" },
  { expect = 'Press return', send = "", optional = true },
  { expect = 'Command: ' },
]"""


@pytest.fixture
def toy(tmp_path):
    """Starts the toy game with some flags, and lines added to the profile's sections."""
    games = []

    def start(
        *flags,
        clock="stepped",
        seconds=5,
        pattern=PROMPT,
        log_on=LOG_ON,
        vitals="",
        turn="",
        login="",
        log="",
        more="",
    ):
        command = ["{python}", "-S", str(TOY), "--port", "{port}", "--round", str(seconds), *flags]
        source = f"pattern = '{pattern}'" if pattern else ""
        profile = tmp_path / f"toy{len(games)}.toml"
        profile.write_text(
            f"[server]\ncommand = {json.dumps(command)}\nready = 'Listening on'\n"
            f"[login]\nlog_on = {log_on}\nenter_game = [{{ send = '1' }}]\n{login}\n"
            f"[vitals]\n{source}\n{vitals}\n"
            f"[turn]\nseconds = {seconds}\n{turn}\n[log]\n{log}\n{more}\n"
        )
        games.append(Game(profile, clock=clock, project=tmp_path))
        games[-1].start()
        return games[-1]

    yield start
    for game in games:
        game.close()


@pytest.fixture
def in_toy(toy):
    """The same, with a player in the game."""

    def enter(*flags, **sections):
        player = toy(*flags, **sections).log_on("Ann")
        player.enter_game()
        return player

    return enter


@pytest.fixture
def two_in_toy(toy):
    def enter(*flags, **sections):
        game = toy(*flags, **sections)
        ann, bob = game.log_on("Ann"), game.log_on("Bob")
        ann.enter_game()
        bob.enter_game()
        return game, ann, bob

    return enter
