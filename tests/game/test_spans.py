"""Counting in other units than turns. The toy's HP starts at 10 and rises by 1 each round of 5 s."""

import pytest

from harness.errors import CouldNotTell, Failed
from harness.game import Game, at_least, between
from harness.game.game import world_of
from harness.timeline import SECOND

BIRD = "[timers]\nbird = { marker = 'bird', seconds = 7 }"


def test_a_span_counts_from_the_last_action_and_the_next_turn_from_its_end(in_toy):
    ann = in_toy()
    ann.wait(3, "seconds")
    ann.type("look")
    ann.wait(4, "seconds")
    assert (ann.vital("hp"), ann.turn) == (11, 1)
    ann.wait(1)
    assert (ann.vital("hp"), ann.turn) == (12, 2)


def test_two_players_count_the_same_seconds_side_by_side(toy):
    game = toy()
    ann, bob = game.log_on("Ann"), game.log_on("Bob")
    ann.enter_game()
    bob.enter_game()
    ann.wait(1, "minute")
    bob.wait(11, "seconds")
    assert (ann.vital("hp"), bob.vital("hp")) == (22, 12)
    assert 60 <= world_of(game).now / SECOND < 61


def test_a_poll_cannot_look_back(toy):
    game = toy("--rounds-send", "nothing", vitals="poll = ''")
    ann = game.log_on("Ann")
    ann.enter_game()
    ann.wait(7, "seconds")
    assert ann.vital("hp") == 11
    game.wait(2)
    ann.wait(1, "second")
    with pytest.raises(CouldNotTell, match="its poll could not be sent"):
        ann.vital("hp")


def test_a_stale_reading_is_no_value(in_toy):
    ann = in_toy("--rounds-send", "nothing")
    ann.wait(12, "seconds")
    with pytest.raises(CouldNotTell, match="may be stale"):
        ann.expect_vital("hp", 10)


def test_a_timer_that_drifts_past_the_end_is_not_judged(in_toy):
    ann = in_toy("--drift", "0.02", more="[timers]\nhalf = 2.5")
    ann.wait(1)
    ann.wait(1, "half")
    ann.wait(1, "half")
    with pytest.raises(CouldNotTell, match="a timer may drift"):
        ann.expect_vital("hp", 11)


def test_a_timer_of_whole_turns_follows_a_round_that_drifts(in_toy):
    ann = in_toy("--drift", "0.02", more="[timers]\ntick = 15")
    ann.wait(10, "ticks")
    assert ann.vital("hp") == 40


def test_a_marker_counts_its_timer(toy):
    game = toy("--birds", "7", more=BIRD)
    ann = game.log_on("Ann")
    ann.enter_game()
    ann.expect_change("hp", 2, turns=2, unit="birds")
    with pytest.raises(Failed, match="not 15 within 1 bird"):
        ann.expect_vital_within(1, "hp", 15, unit="bird")
    with pytest.raises(CouldNotTell, match="Only a player in the game can count birds"):
        game.wait(1, "bird")


def test_a_marker_that_never_comes_is_no_verdict(in_toy):
    ann = in_toy(more=BIRD)
    with pytest.raises(CouldNotTell, match="No bird was seen in 21 s"):
        ann.expect_unchanged("max_hp", turns=1, unit="bird")


def test_a_span_notices_a_connection_that_closes(in_toy):
    ann = in_toy("--idle-limit", "20")
    with pytest.raises(Failed, match="was closed"):
        ann.expect_unchanged("max_hp", turns=1, unit="minute")


def test_text_from_before_a_span_does_not_count(in_toy):
    ann = in_toy("--chatter", "2")
    ann.wait(3, "seconds")
    for unit in ("seconds", "turns"):
        with pytest.raises(Failed, match="Did not see"):
            ann.expect_text_within(1, "bird", unit=unit)


def test_a_timers_length_is_unknown_once_the_round_is_changed(tmp_path):
    (tmp_path / "game.toml").write_text('extends = "reference"\n[timers]\nround = 5\ntick = 30')
    game = Game("game.toml", project=tmp_path)
    game.set_server_setting("round_seconds", 2)
    with pytest.raises(CouldNotTell, match=r"length of timers\.tick is unknown"):
        game.wait(1, "tick")


def test_tries_end_at_the_text_or_at_the_profiles_bound(in_toy):
    ann = in_toy(turn="tries = 4")
    assert ann.type_until("look", "HP: 12", each="turn") == 2
    with pytest.raises(Failed, match='Typed "look" 4 times'):
        ann.type_until("look", "water")


@pytest.mark.parametrize("times", [at_least(0), -1, 1.5, "often", between(0.5, 2)])
def test_a_count_that_means_nothing_is_refused(in_toy, times):
    with pytest.raises(CouldNotTell, match="times"):
        in_toy().expect_text_times("bird", times)


def test_a_count_of_a_text_that_recurs_does_not_stop_at_the_wanted_number(in_toy):
    ann = in_toy("--birds", "4")
    ann.type("look")
    with pytest.raises(Failed, match="is 3, expected 2"):
        ann.expect_text_times("bird", 2)
    ann.type("look")
    ann.expect_text_times("bird", at_least(2))


def test_a_count_of_texts_after_a_count_of_time_waits_for_no_more(in_toy):
    ann = in_toy("--birds", "4")
    ann.wait(9, "seconds")
    ann.expect_text_times("bird", 2)
    with pytest.raises(Failed, match="is 2, expected at least 3"):
        ann.expect_text_times("bird", at_least(3))


def test_the_last_try_does_not_wait_for_later_turns(in_toy):
    with pytest.raises(Failed, match="2 times"):
        in_toy().type_until("look", "HP: 13", tries=2, each="turn")


def test_replies_to_earlier_commands_are_not_those_of_the_tries(in_toy):
    ann = in_toy("--pulse", "0.1", turn="fence = { send = 'score', expect = 'Health.*' }")
    ann.type("kick")
    ann.type("time")
    ann.expect_typing_shows("time", 3, "noon", 3)
    ann.type("kick")
    ann.type("time")
    with pytest.raises(Failed, match="Did not see"):
        ann.type_until("look", "noon", tries=2)


def test_the_prompt_that_came_with_a_marker_needs_no_poll(in_toy):
    ann = in_toy("--birds", "7", "--rounds-send", "nothing", vitals="poll = ''", more=BIRD)
    ann.wait(3, "birds")
    ann.expect_timeline([(1, {"hp": 11}), (2, {"hp": 12})], unit="bird")


def test_values_may_have_decimals(in_toy):
    ann = in_toy("--prompt", "HP: {{hp}}.10/30.0> ", pattern=r"HP: (?P<hp>[\d.]+)/(?P<max_hp>[\d.]+)> ")
    ann.expect_vital_now("max_hp", 30)
    ann.expect_change("hp", "+1.0", turns=1)
    ann.expect_vital("hp", between(11.05, 11.15))
    with pytest.raises(Failed, match=r"is 11\.1, expected 11\."):
        ann.expect_vital("hp", 11)


def test_a_game_may_have_no_vitals(in_toy):
    ann = in_toy("--birds", "7", pattern="")
    ann.expect_text_on_turn(2, "bird")
    with pytest.raises(CouldNotTell, match=r"no \[vitals\]"):
        ann.expect_vital("hp", 12)


RELOADS = "[admin]\nname = 'Root'\nseeded = false\nreload = { send = 'reload', expect = 'Back' }"


def test_rounds_are_counted_at_their_new_phase_after_a_reload(toy):
    game = toy(turn="marker = '> '", more=RELOADS)
    admin = game.admin()
    admin.wait(2)
    game.reload()
    admin.wait(3)
    assert admin.vital("hp") == 15


def test_rounds_out_of_step_are_not_taken_for_a_hung_server(in_toy):
    ann = in_toy(turn="marker = '> '")
    ann.wait(2)
    ann.type("reload")
    with pytest.raises(CouldNotTell, match="out of step"):
        ann.wait(1)
