"""SmaugFUSS is no part of this project, so the live tests need a build of it in SMAUG_HOME."""

import subprocess
import sys

import pytest

from harness.errors import CouldNotTell, Failed
from harness.game import Game
from harness.profile import load_profile
from tests.profiles.games import Example, listening, needs

live = needs("smaug")

BINDS = """
import socket
for family in (socket.AF_INET, socket.AF_INET6):
    with socket.socket(family) as unheard:
        unheard.bind(("", 0))
        print(unheard.getsockname()[0])
"""


def test_the_profiles_command_narrows_every_interface_to_the_loopback(tmp_path):
    profile, area = load_profile("smaug"), tmp_path / "area"
    area.mkdir()
    [build] = profile.server.prepare
    subprocess.run([word.format(**profile.folders) for word in build], cwd=area, check=True)
    command = [*profile.server.command[:-2], sys.executable, "-c", BINDS]
    assert subprocess.check_output(command, cwd=area, text=True).split() == ["127.0.0.1", "::ffff:127.0.0.1"]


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
