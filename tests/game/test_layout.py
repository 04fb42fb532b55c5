"""A sentence that the game wrapped is still that sentence, and two separate lines are still two."""

import re

import pytest

from harness.errors import CouldNotTell, Failed

LONG = "The old grey miller of the seven mills by the river takes up his flail, and you are knocked down."
FULL = "The old grey miller of the seven mills by the river takes up his heavy flail."


@pytest.mark.parametrize("text", ["and you are knocked down", re.compile("miller.*down")])
def test_a_wrapped_sentence_is_seen(in_toy, text):
    player = in_toy()
    player.type(f"recite {LONG}")
    assert "you\nare" in player.text
    player.expect_text(text)
    for check in (player.expect_no_text, player.expect_never):
        with pytest.raises(Failed, match="Saw"):
            check(text)
    player.expect_text_within(1, text)
    player.expect_text_on_turn(1, text)


def test_two_lines_are_not_one(in_toy):
    player = in_toy()
    player.type("recite You see a troll/dead leaves blow by")
    player.expect_no_text("troll dead")
    with pytest.raises(Failed, match="Did not see"):
        player.expect_text("troll dead")


def test_a_break_that_may_be_either_is_could_not_tell(in_toy):
    player = in_toy()
    player.type(f"recite {FULL} Down you go.")
    for check in (player.expect_no_text, player.expect_text):
        with pytest.raises(CouldNotTell, match="only if the game wrapped a line"):
            check("flail. Down")
