from contextlib import closing

import pytest

from harness.engine.provider import ServerProvider
from harness.errors import Failed
from harness.game import Game
from harness.game.game import world_of


def test_a_shared_server_that_hung_is_not_lent_again(toy, tmp_path):
    toy(turn="marker = '/30> '")  # It writes the profile.
    first, second = (Game("toy0.toml", project=tmp_path) for _ in range(2))

    def enter(game):
        game.start()
        player = game.log_on("Ann")
        player.enter_game()
        player.wait(1)
        return player

    with closing(ServerProvider()) as provider:
        provider.group([("first", world_of(first).setup), ("second", world_of(second).setup)])
        world_of(first).lease, world_of(second).lease = provider.lease("first"), provider.lease("second")
        with pytest.raises(Failed, match="stopped playing rounds"), first:
            player = enter(first)
            player.type("hang")
            player.wait(1)
        with second:
            enter(second).expect_vital("hp", 11)
