from contextlib import closing

import pytest

from harness.errors import Failed
from harness.game import Game
from harness.game.sharing import SharedServer


def test_a_shared_server_that_hung_is_not_lent_again(toy, tmp_path):
    toy(turn="marker = '/30> '")  # It writes the profile.
    first, second = (Game("toy0.toml", project=tmp_path) for _ in range(2))

    def enter(game):
        game.start()
        player = game.log_on("Ann")
        player.enter_game()
        player.wait(1)
        return player

    with closing(SharedServer(first._setup)) as shared:
        first._loan, second._loan = shared.join(first._setup), shared.join(second._setup)
        with pytest.raises(Failed, match="stopped playing rounds"), first:
            player = enter(first)
            player.type("hang")
            player.wait(1)
        with second:
            enter(second).expect_vital("hp", 11)
