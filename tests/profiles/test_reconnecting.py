"""A Diku game puts one who comes back after a drop straight into the world."""

import pytest

from harness.game import Game
from tests.profiles.games import needs


@pytest.mark.parametrize("name", [pytest.param(name, marks=needs(name)) for name in ("tbamud", "smaug")])
def test_a_player_comes_back_after_a_drop_and_after_logging_off(name, tmp_path):
    with Game(name, project=tmp_path) as game:
        game.add_character("Tester", {"gold": 77})
        game.start()
        player = game.log_on("Tester")
        player.enter_game()
        for leave in (player.drop_connection, player.log_off):
            leave()
            player.log_on()
            assert ("Reconnecting." in player.text) == (leave == player.drop_connection)
            player.enter_game()
            player.wait(1)
            assert player.vital("hp") > 0
            player.type("score")
            player.expect_text("77")
