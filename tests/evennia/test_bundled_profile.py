"""The bundled profile, beyond what the example asks of it."""

import subprocess
import sys

import pytest

from harness.errors import CouldNotTell
from harness.game import Game
from tests.projects import BIN


@pytest.mark.soak
def test_a_stop_runs_the_shutdown_hooks_and_a_restart_keeps_hp(evennia_project):
    with Game("game.toml", project=evennia_project.path) as game:
        game.add_character("Ann", {"hp": 1})
        game.add_effect("balm", 20, 1)
        game.start()
        player = game.log_on()
        player.enter_game()
        player.wait(1)
        game.stop()
        # Only an orderly shutdown writes this.
        assert game.query("SELECT id FROM server_serverconfig WHERE db_key = 'server_restart_mode'")
        game.start()
        player.log_on()
        player.enter_game()
        player.expect_vital("hp", 21)


@pytest.mark.soak
def test_a_new_game_runs_as_it_is_and_never_on_its_own_database(tmp_path):
    subprocess.run([sys.executable, BIN / "evennia", "--init", "game"], cwd=tmp_path, check=True)
    real_database = tmp_path / "real.db3"
    with (tmp_path / "game/server/conf/settings.py").open("a") as settings:
        settings.write(f"\nDATABASES['default']['NAME'] = {str(real_database)!r}\n")

    with Game("evennia", project=tmp_path) as game:
        for name in ("Ann", "Bob"):
            game.add_character(name)
        game.start()
        ann, bob = game.log_on("Ann"), game.log_on("Bob")
        bob.type("say hello")
        ann.expect_text('Bob says, "hello"')
        listeners = [line.text for line in game.timeline.log if " starting on " in line.text]

    assert len(listeners) == 2, "telnet and AMP, and no web server"
    assert not real_database.exists()


def test_a_name_that_evennia_refuses_stops_the_scenario(evennia_project):
    game = Game("game.toml", project=evennia_project.path)
    with pytest.raises(CouldNotTell, match='Evennia refused to create "A"'), game:
        game.add_character("A")
        game.start()


@pytest.mark.soak
def test_an_effect_without_a_function_to_add_it_says_what_to_set(evennia_project):
    evennia_project.write("plain.toml", 'extends = "evennia"\neffects = { Balm = 1 }\n')
    game = Game("plain.toml", project=evennia_project.path)
    with pytest.raises(CouldNotTell, match="set HARNESS_ADD_EFFECT"), game:
        game.add_character("Ann")
        game.add_effect("balm", 1, 1)
        game.start()
