"""SmaugFUSS is no part of this project, so the live tests need a build of it in SMAUG_HOME."""

import re

import pytest

from harness.errors import CouldNotTell, Failed
from harness.game import Game
from harness.profile import load_profile
from tests.profiles.games import Example, listening, needs

live = needs("smaug")

# Takes its socket as the game does at a hotboot.
STAND_IN = """#!/usr/bin/env python3
import socket, sys, time
print("bound to", socket.socket(fileno=int(sys.argv[3])).getsockname()[0], "ready on port", flush=True)
time.sleep(1000)
"""


def test_the_game_is_given_a_socket_on_the_loopback(tmp_path):
    for folder in ("area", "system"):
        (tmp_path / folder).mkdir()
    (tmp_path / "stand_in").write_text(STAND_IN)
    (tmp_path / "stand_in").chmod(0o755)
    (tmp_path / "base.toml").write_text('extends = "smaug"\nserver.copy = false')
    (tmp_path / "game.toml").write_text(
        'extends = "base.toml"\nserver.copy = { area = "area", system = "system", "src/smaug" = "stand_in" }'
    )
    with Game("game.toml", clock="real", project=tmp_path) as game:
        game.start()
        game.expect_log("bound to ::ffff:127.0.0.1")


def test_without_a_build_the_error_names_the_variable(tmp_path, monkeypatch):
    monkeypatch.delenv("SMAUG_HOME", raising=False)
    with pytest.raises(CouldNotTell, match="SMAUG_HOME"), Game("smaug", project=tmp_path) as game:
        game.start()


@live
def test_it_listens_on_the_loopback_only(tmp_path):
    with Game("smaug", project=tmp_path) as game:
        game.start()
        assert listening(game) == ["[::ffff:127.0.0.1]"]


@live
def test_a_wrong_password_is_refused(tmp_path):
    with pytest.raises(Failed, match="Wrong password"), Game("smaug", project=tmp_path) as game:
        game.add_character("Tester")
        game.start()
        game.log_on(password="not-the-one")


@live
@pytest.mark.soak
@pytest.mark.parametrize("seed", range(1, 11))
@pytest.mark.parametrize(("gain", "code"), [(1, 1), (2, 0), (3, 1)])
def test_a_tick_heals_2_hp_and_neither_1_nor_3(seed, gain, code, tmp_path):
    example = Example("smaug", tmp_path)
    result = example.run_changed("2 HP a tick", '"102"', f'"{100 + gain}"', "--seed", str(seed))
    assert result.code == code, result


def entered(game):
    game.add_admin()
    game.start()
    player = game.log_on()
    player.enter_game()
    return player


@live
@pytest.mark.parametrize("effect", load_profile("smaug").effects)
def test_each_effect_sets_its_flag_until_it_wears_off(effect, tmp_path):
    flag = re.compile(f"Affected by: .*{effect[:5]}")
    with Game("smaug", project=tmp_path) as game:
        game.add_character("Tester")
        game.add_effect(effect, 0, 5, unit="rounds")
        player = entered(game)
        game.admin().type("mstat tester")
        game.admin().expect_text(flag)
        player.wait(6, "rounds")
        game.admin().type("mstat tester")
        game.admin().expect_text("Tester")
        game.admin().expect_no_text(flag)


@live
def test_each_room_is_what_the_game_calls_it(tmp_path):
    with Game("smaug", project=tmp_path) as game:
        game.add_character("Tester")
        entered(game)
        for room, number in load_profile("smaug").rooms.items():
            game.admin().type(f"goto {number}")
            game.admin().expect_text(room.title())


@live
def test_ticks_cannot_be_counted_for_a_character_that_the_game_saved_and_loaded(tmp_path):
    with pytest.raises(CouldNotTell, match="tick"), Game("smaug", project=tmp_path) as game:
        game.add_character("Tester")
        player = entered(game)
        game.reload()
        player.expect_unchanged("hp", turns=1, unit="tick")
