"""The harness's own traffic is no evidence, and does no harm."""

import pytest

from harness.errors import CouldNotTell, Failed
from harness.game.game import world_of
from tests.game.test_order import FENCE, PULSED

POLLED = {"pattern": r"Health (?P<hp>\d+)", "vitals": "poll = 'score'"}


@pytest.mark.parametrize("prefix", ["", "> ", "[", "HP: 1/30> "])
@pytest.mark.parametrize("turn", ["", FENCE])
def test_an_echo_that_follows_chatter_is_not_seen(in_toy, prefix, turn):
    player = in_toy("--pulse", "1", "--birds", "0.3", f"--late-echo={prefix}", turn=turn)
    player.type("open sesame")
    player.expect_text("Nothing happens.")
    player.expect_no_text("sesame")


def test_a_reply_that_repeats_the_command_is_seen(in_toy):
    player = in_toy("--echo")
    player.type("recite Once more/recite Once more")
    player.expect_text("Once more\nrecite Once more\n")


def test_the_replies_to_a_poll_and_a_fence_are_not_seen(in_toy):
    player = in_toy(*PULSED, "--late-echo=", turn=FENCE, **POLLED)
    player.type("hurt")
    player.wait(1)
    player.expect_vital("hp", 8)
    player.expect_text("Ouch.")
    for ours in ("good spirits", "noon", "score", "time"):
        player.expect_never(ours)


@pytest.mark.parametrize(
    ("flags", "sections", "poll", "verdict"),
    [
        ((), POLLED, "score", Failed),
        (PULSED, POLLED, "score", CouldNotTell),
        (("--rounds-send", "nothing"), {"vitals": "poll = 'look'"}, "look", CouldNotTell),
    ],
)
def test_a_line_like_an_answered_poll_is_not_lost_as_its_echo(in_toy, flags, sections, poll, verdict):
    player = in_toy(*flags, **sections)
    player.wait(2)
    player.type(f"recite {poll}")
    with pytest.raises(verdict, match=f'"{poll}"'):
        player.expect_no_text(poll)


def test_the_players_own_use_of_those_commands_is_seen(in_toy):
    player = in_toy(*PULSED, turn=FENCE, **POLLED)
    for command, reply in [("time", "It is noon."), ("score", "good spirits")]:
        player.type(command)
        player.wait(1)
        assert player.text.count(reply) == 1


@pytest.mark.parametrize(
    ("flags", "sections"),
    [((), POLLED), (PULSED, {"turn": FENCE}), ((), {"turn": "keep_alive = { send = 'look', seconds = 3 }"})],
    ids=["poll", "fence", "keep-alive"],
)
def test_nothing_of_ours_answers_a_question(in_toy, flags, sections):
    player = in_toy(*flags, **sections)
    player.type("sell")
    player.wait(2)
    player.type("y")
    player.expect_text("Sold.")


def test_a_value_that_needs_a_poll_is_unknown_during_a_question(in_toy):
    player = in_toy(**POLLED)
    player.type("sell")
    player.wait(1)
    for check in (player.expect_vital, player.expect_vital_now):
        with pytest.raises(CouldNotTell, match=r'asking "Really sell it\? \(y/n\)"'):
            check("hp", 11)


def test_a_question_that_comes_behind_lag_is_not_silently_answered(in_toy):
    player = in_toy(*PULSED, "--birds", "0.3", turn=FENCE)
    player.type("kick")
    player.type("kick")
    player.type("sell")
    with pytest.raises(CouldNotTell, match="may have answered it"):
        player.wait(4)


def test_a_poll_behind_a_lagged_command_gives_its_turn_no_value(in_toy):
    player = in_toy(*PULSED, "--rounds-send", "nothing", turn=FENCE, **POLLED)
    player.type("kick")
    player.type("hurt")
    player.wait(1)
    with pytest.raises(CouldNotTell, match="a command ran between the turn's end and its reading"):
        player.expect_vital("hp", 8)


def test_a_poll_from_before_another_players_command_is_not_fresh(two_in_toy):
    _, ann, bob = two_in_toy(**POLLED)
    ann.wait(1)
    bob.type("hex Ann")
    ann.expect_vital_now("hp", 6)


def test_the_players_own_lagged_use_of_the_fence_is_not_missed(in_toy):
    player = in_toy(*PULSED, turn=FENCE)
    player.type("kick")
    player.type("time")
    with pytest.raises(Failed, match="Saw"):
        player.expect_no_text("noon")


def test_no_fence_comes_between_a_players_commands_or_before_a_slow_question(in_toy):
    player = in_toy(*PULSED, turn=FENCE)
    for command in ("hurt", "again", "sell"):
        player.type(command)
    player.expect_no_text("Sold")
    player.type("y")
    player.expect_text("Sold")
    player.expect_vital_now("hp", 4)


def test_an_invariant_is_checked_before_the_server_gets_a_keep_alive(toy, monkeypatch):
    """Its query would race with what the server does about that."""
    game = toy(turn="keep_alive = { send = 'look', seconds = 10 }")
    ann = game.log_on("Ann")
    ann.enter_game()
    world, sent = world_of(game), []
    connection = world.clients[0].connection
    before = connection.bytes_sent
    monkeypatch.setattr(
        world.invariants, "check_turn", lambda *_: sent.append(connection.bytes_sent - before)
    )
    ann.wait(5)
    assert [count / len("look\r\n") for count in sent[-5:]] == [0, 0, 1, 1, 2]
