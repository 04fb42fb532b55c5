"""Steps happen in the order written, and a check of absence waits for every command."""

import pytest

from harness.errors import CouldNotTell, Failed, NotPassed
from harness.game import Game
from tests.projects import ROOT

PULSED = ("--pulse", "0.11")
FENCE = "fence = { send = 'time', expect = 'It is noon' }"
with_and_without_a_fence = pytest.mark.parametrize("turn", ["", FENCE], ids=["no key", "fence"])


@pytest.fixture(params=["", "queue_per_round = false"], ids=["queue_per_round", "no key"])
def reference(request, tmp_path):
    """Ann, and Bob with 1 HP."""
    profile = tmp_path / "game.toml"
    profile.write_text(f'extends = "reference"\n[turn]\n{request.param}')
    game = Game(profile, project=ROOT)
    game.use_fixture("minimal")
    game.add_character("Ann", {"HP": 30})
    game.add_character("Bob", {"HP": 1})
    game.start()
    ann, bob = game.log_on("Ann"), game.log_on("Bob")
    ann.enter_game()
    bob.enter_game()
    yield game, ann, bob
    game.close()


@pytest.mark.parametrize("passing", ["another player", "the server", "a text check"])
def test_a_count_does_not_reach_back_past_a_command(reference, passing):
    game, ann, bob = reference
    if passing == "a text check":
        bob.type("drink water")
        bob.expect_text("bottle of water")
    else:
        (ann if passing == "another player" else game).wait(1)
    bob.type("drink balm")
    bob.wait(1)
    assert (bob.turn, bob.vital("HP")) == (2, 17)


def test_within_sees_nothing_from_before_the_last_command(in_toy):
    player = in_toy()
    player.type("hurt")
    player.type("look")
    with pytest.raises(Failed, match="Did not see"):
        player.expect_text_within(1, "Ouch.")


def test_unchanged_starts_before_a_queued_command_runs(reference):
    _, _, bob = reference
    bob.type("drink balm")
    with pytest.raises(Failed, match="turn 1 is 16, expected 1"):
        bob.expect_unchanged("HP", turns=1)


@pytest.mark.parametrize("check", ["has not logged", "never logs", "does not see", "never sees"])
def test_absence_waits_for_anybodys_queued_command(reference, check):
    game, ann, bob = reference
    bob.type("drink water")
    bob.type("drink balm")
    with pytest.raises(Failed, match="balm"):
        {
            "has not logged": game.expect_no_log,
            "never logs": game.expect_never_logged,
            "does not see": ann.expect_no_text,
            "never sees": ann.expect_never,
        }[check]("balm")
        game.finish()


def test_a_log_off_waits_no_longer_than_the_command_took(reference):
    game, _, bob = reference
    bob.type("drink balm")
    bob.wait(1)
    bob.log_off()
    game.expect_saved("HP", 16)


@with_and_without_a_fence
def test_a_log_off_does_not_lose_a_command(two_in_toy, turn):
    _, ann, bob = two_in_toy(*PULSED, turn=turn)
    bob.type("kick")
    bob.type("hit Ann")
    bob.log_off()
    ann.expect_text("Bob hits you.")


@with_and_without_a_fence
def test_a_victims_hp_is_read_after_the_blow(two_in_toy, turn):
    _, ann, bob = two_in_toy(*PULSED, turn=turn)
    bob.type("hit Ann")
    ann.expect_vital_now("hp", 5)


def test_another_players_command_waits_behind_lag(two_in_toy):
    _, ann, bob = two_in_toy(*PULSED, "--birds", "0.3", turn=FENCE)
    bob.type("kick")
    bob.type("hit Ann")
    ann.type("hurt")
    assert "Bob hits you." not in ann.text
    ann.expect_vital_now("hp", 10 + 1 - 5 - 3)


@with_and_without_a_fence
def test_chatter_does_not_answer_a_lagged_command(in_toy, turn):
    player = in_toy(*PULSED, "--birds", "0.3", turn=turn)
    player.wait(1)
    player.type("kick")
    player.type("hurt")
    with pytest.raises(Failed, match="Saw"):
        player.expect_no_text("Ouch.")


@pytest.mark.parametrize(
    ("flags", "turn"),
    [((), ""), (PULSED, ""), ((*PULSED, "--birds", "0.3"), FENCE)],
    ids=["instant", "pulsed", "chatty"],
)
def test_not_yet_is_true_of_what_a_command_brings_later(in_toy, flags, turn):
    player = in_toy(*flags, turn=turn)
    player.wait(1)
    player.type("brew")
    player.expect_no_text("It boils.")
    player.expect_text_within(3, "It boils.")


def test_amid_chatter_and_with_no_key_not_yet_cannot_be_told_from_lag(in_toy):
    player = in_toy(*PULSED, "--birds", "0.7")
    player.wait(1)
    player.type("brew")
    with pytest.raises(CouldNotTell, match=r'(?s)Outstanding.*"brew" from "Ann".*turn\.fence'):
        player.expect_no_text("It boils.")


def test_an_unanswered_fence_is_could_not_tell(in_toy):
    player = in_toy(*PULSED, turn="fence = { send = 'ignore', expect = 'It is noon' }")
    player.type("hurt")
    with pytest.raises(CouldNotTell, match=r'(?s)No reply to the fence "ignore".*"hurt" from "Ann"'):
        player.expect_no_text("anything")


def test_a_wrong_value_names_the_command_that_was_still_queued(in_toy):
    player = in_toy(turn="queue_per_round = true")
    player.type("bandage")
    player.wait(0)
    with pytest.raises(Failed, match=r'Outstanding.*"bandage" from "Ann"'):
        player.expect_vital("hp", 15)


def test_the_end_waits_for_a_crash_that_is_queued(toy):
    game = toy(*PULSED, turn=FENCE)
    player = game.log_on("Ann")
    player.enter_game()
    player.type("kick")
    player.type("crash")
    with pytest.raises(Failed, match="exited with status 3"):
        game.finish()


def test_an_invariant_is_checked_on_the_last_reading(two_in_toy):
    game, ann, _ = two_in_toy()
    game.add_invariant(vitals="hp > 9")
    ann.wait(1)
    ann.type("hurt")
    with pytest.raises(Failed, match="does not hold at the end: hp is 8"):
        game.finish()


def test_an_invariant_is_checked_before_a_player_leaves(two_in_toy):
    game, ann, _ = two_in_toy()
    game.add_invariant(vitals="hp > 9")
    ann.type("hurt")
    with pytest.raises(Failed, match="hp is 7"):
        ann.log_off()


def test_an_invariant_does_not_pass_over_turns_with_no_reading(two_in_toy):
    game, ann, _ = two_in_toy("--rounds-send", "changes", "--regen-every", "2")
    game.add_invariant(vitals="hp > 0")
    ann.wait(2)
    with pytest.raises(CouldNotTell, match="could not be checked on turn 1"):
        game.finish()


@pytest.mark.parametrize("leave", ["log_off", "drop_connection"])
def test_hanging_up_is_not_being_disconnected(in_toy, leave):
    player = in_toy()
    getattr(player, leave)()
    with pytest.raises(CouldNotTell, match="hung up"):
        player.expect_disconnected()


def test_a_fence_and_a_queue_cannot_both_be_claimed(toy):
    with pytest.raises(NotPassed, match="cannot stand beside queue_per_round"):
        toy(turn=f"{FENCE}\nqueue_per_round = true")


def test_the_last_turn_can_be_read_after_a_log_off(in_toy):
    player = in_toy()
    player.wait(2)
    player.log_off()
    assert player.vital("hp") == 12


def test_each_fence_gets_its_own_wait(in_toy):
    player = in_toy(*PULSED, turn=f"{FENCE}\nwait_turns = 2")
    for command in ("kick", "kick", "hurt"):
        player.type(command)
    player.expect_vital_now("hp", 10 + 2 - 3)


def test_a_wait_for_text_outlasts_a_long_queue(in_toy):
    player = in_toy(turn="queue_per_round = true")
    for command in ["bandage"] * 4 + ["pray"]:
        player.type(command)
    player.expect_text("You are heard.")


def test_a_present_value_is_not_judged_after_a_wait_that_changed_it(two_in_toy):
    _, ann, bob = two_in_toy()
    ann.type("look")
    bob.expect_no_text("Ann looks")
    with pytest.raises(CouldNotTell, match="changed while the harness waited"):
        ann.expect_vital_now("hp", 11)
