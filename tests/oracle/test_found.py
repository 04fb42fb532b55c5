"""Faults that the oracle found in the engine, each as its smallest scenario. Ann starts with 20 HP."""

from contextlib import ExitStack, suppress

import pytest

from harness.errors import CouldNotTell, Failed
from harness.game.game import world_of
from harness.timeline import SECOND
from tests.oracle.play import now, started
from tests.oracle.scenarios import Habits


@pytest.fixture
def enter(profiles):
    def start(*names, **habits):
        habits = Habits(**habits)
        game = stack.enter_context(started(profiles.of(habits), habits, len(names) or 1))
        players = []
        for name in names or ["Ann"]:
            players.append(game.log_on(name))
            players[-1].enter_game()
        return game, *players

    with ExitStack() as stack:
        yield start


def test_a_round_just_after_the_login_ends_turn_1(enter):
    game, ann = enter(vitals="on_change", turns="marker", phase=400)
    ann.wait(1)
    assert now(game) == 400


def test_a_round_just_after_a_queued_command_ends_its_turn(enter):
    game, ann = enter(pulsed=True, slow="queue", turns="marker", phase=600)
    ann.type("drink")
    ann.expect_text_within(3, "balm work")
    assert now(game) == 600


def test_two_rounds_that_each_follow_a_line_are_two_turns(enter):
    game, ann = enter(vitals="pushed_late", turns="marker", phase=200)
    game.wait(1)
    ann.type("hit Ann")
    ann.expect_text_on_turn(1, "You swing", seen=False)
    ann.expect_text_on_turn(2, "You swing")


def test_a_polls_reply_is_hidden_though_it_ends_like_a_prompt(enter):
    _, ann = enter(vitals="on_request")
    ann.type("drink")
    with pytest.raises(Failed, match="Did not see"):
        ann.expect_text_within(2, "Standing tall")


@pytest.mark.parametrize(("command", "vitals"), [("stats", "on_change"), ("cast", "pushed")])
def test_words_that_come_with_a_reading_answer_a_command(enter, command, vitals):
    game, ann = enter(slow="queue", vitals=vitals, turns="marker", phase=4400)
    ann.type("look")
    ann.type(command)
    ann.log_off()
    game.expect_saved("HP", 20)


def test_a_present_value_waits_for_a_late_push(enter):
    game, ann = enter(vitals="pushed_late")
    game.wait(3)
    ann.expect_vital_now("HP", 23)


def test_text_after_a_turns_end_is_the_next_turns_though_the_reading_is_late(enter):
    _, ann = enter(slow="queue", vitals="pushed_late", phase=200)
    ann.wait(1)
    ann.type("drink")
    ann.expect_text_on_turn(2, "balm work", seen=False)
    ann.expect_text_on_turn(3, "balm work")


def test_a_turn_that_cannot_be_polled_does_not_hold_back_the_answer(enter):
    game, ann = enter(vitals="after_commands", phase=1000)
    ann.type("pray")
    game.wait(1)
    ann.type("y")
    assert now(game) == 9000


def test_a_question_that_comes_again_answers_its_command(enter):
    _, ann = enter(slow="queue", turns="marker", phase=4400)
    for command in ("pray", "n", "drink", "pray", "n"):
        ann.type(command)
    ann.expect_vital_now("HP", 31)


def test_a_reply_just_before_a_round_is_not_that_round(enter):
    game, ann = enter(turns="prompt", phase=200)
    ann.wait(1)
    world_of(game).pass_time(8980 * SECOND // 1000)
    ann.type("drink")
    ann.wait(1)
    ann.expect_vital("HP", 32)


def test_an_earlier_queued_commands_words_do_not_answer_a_later_one(enter):
    game, ann = enter(slow="queue", vitals="after_commands", phase=1000)
    ann.type("hit Ann")
    ann.type("write")
    game.expect_rows("note", [{"author": "Ann"}])


def test_prompts_do_not_make_a_line_look_wrapped(enter):
    _, ann = enter(pulsed=True)
    ann.type("hit Ann")
    ann.expect_vital_now("HP", 17)
    ann.type("look")
    with suppress(CouldNotTell):
        ann.expect_text_on_turn(1, "hall Dust hangs", seen=False)


def test_a_late_reply_to_a_poll_is_not_the_present(enter):
    _, ann = enter(pulsed=True, vitals="on_request", phase=400)
    ann.wait(1)
    ann.expect_vital_now("HP", 22)


def test_a_lagged_poll_is_not_the_next_rounds_reading(enter):
    _, ann = enter(pulsed=True, slow="lag", vitals="on_request", turns="marker", phase=400)
    ann.type("hit Ann")
    with suppress(CouldNotTell):
        ann.expect_timeline([(2, {"HP": 19})])


def test_a_question_that_the_fence_has_answered_is_noticed(enter):
    _, ann = enter(slow="lag", vitals="pushed")
    ann.type("drink")
    ann.type("pray")
    with pytest.raises(CouldNotTell, match="may have answered it"):
        ann.expect_text("your blood")


def test_a_silent_change_in_a_prompt_does_not_answer_a_queued_command(enter):
    game, ann = enter(slow="queue", vitals="after_commands", phase=200)
    world_of(game).pass_time(SECOND)
    ann.type("write")
    game.expect_rows("note", [{"author": "Ann"}])


def test_a_creatures_poll_does_not_stand_in_for_the_turns(enter):
    game, ann = enter(slow="lag", vitals="on_request", turns="marker", phase=600)
    ann.type("drink")
    ann.expect_creature("dummy", "straws", 500)
    ann.type("write")
    assert now(game) == 2200


def test_a_disconnected_onlooker_is_not_waited_for(enter):
    game, ann, bob = enter("Ann", "Bob", slow="queue", vitals="pushed", phase=200)
    ann.expect_never("dragon")
    bob.type("drink")
    ann.type("brew")
    bob.type("kick Ann")
    ann.expect_disconnected()
    bob.type("stats")
    game.finish()
    assert now(game) < 10000


def test_a_drop_does_not_wait_for_a_poll_behind_the_players_own_lag(enter):
    game, ann = enter(pulsed=True, slow="lag", vitals="on_request", phase=4400)
    ann.type("hit Ann")
    ann.type("hit Ann")
    game.wait(1)
    asked_at = now(game)
    ann.drop_connection()
    assert now(game) <= asked_at + 1000
    with pytest.raises(CouldNotTell, match="dropped before its poll"):
        ann.expect_timeline([(1, {"HP": 15})])


def test_straight_after_a_count_the_present_is_that_turns_end(enter):
    _, ann = enter(vitals="pushed_late", phase=600)
    ann.wait(2)  # The next round comes while the turn waits for its push.
    ann.expect_vital_now("HP", 22)


def test_unchanged_does_not_compare_a_turn_with_itself(enter):
    _, ann = enter(slow="queue", vitals="pushed_late", turns="marker", phase=600)
    ann.type("look")
    with pytest.raises(CouldNotTell, match="changed as a turn ended"):
        ann.expect_unchanged("HP", turns=1)


def test_a_reply_just_before_the_marker_is_not_the_rounds_reading(enter):
    _, ann = enter(pulsed=True, slow="queue", vitals="on_request", turns="marker", phase=400)
    ann.type("stats")
    ann.expect_timeline([(1, {"HP": 21})])


def test_a_silent_command_ahead_of_a_poll_does_not_get_into_the_turns_reading(enter):
    game, ann = enter(pulsed=True, slow="lag", vitals="after_commands", turns="marker")
    game.wait(2)
    ann.type("hit Ann")
    ann.type("sneak")  # It runs just after the third round.
    with pytest.raises(CouldNotTell, match="a command ran between"):
        ann.expect_vital_within(1, "MP", 29)


def test_a_present_value_waits_for_its_push_though_an_uncounted_turn_has_just_closed(enter):
    game, ann = enter(vitals="pushed_late", phase=600)
    ann.wait(2)
    game.wait(2)
    ann.expect_vital_now("HP", 25)


def test_a_change_is_not_measured_from_a_reading_before_an_earlier_command(enter):
    _, ann = enter(slow="lag", vitals="on_request", turns="marker", phase=4400)
    ann.wait(2)
    ann.type("drink")
    ann.type("say plugh")
    with pytest.raises(CouldNotTell, match="just before the last action is unknown"):
        ann.expect_change("HP", 10, turns=2, unit="songs")


def test_one_wait_for_late_values_serves_every_players_last_reading(enter):
    game, *_ = enter("Ann", "Bob", "Cat", vitals="pushed_late")
    game.add_invariant(vitals="mp > 0")
    before = world_of(game).now
    game.stop()
    assert world_of(game).now - before < 1.2 * SECOND


@pytest.mark.parametrize("pulsed", [False, True])
def test_the_players_own_use_of_the_fences_command_is_not_the_fences_reply(enter, pulsed):
    _, ann = enter(slow="lag", pulsed=pulsed)
    for command in ("hit Ann", "time", "hit Ann", "say plugh"):
        ann.type(command)
    with pytest.raises(Failed, match="plugh"):
        ann.expect_no_text("plugh")
    assert ann.text.count("It is hour") == 1
