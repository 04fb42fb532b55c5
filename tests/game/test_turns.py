import pytest

from harness.errors import CouldNotTell, Failed

PROMPT_IS_MARKER = "marker = '/30> '"
with_and_without_a_marker = pytest.mark.parametrize("turn", ["", PROMPT_IS_MARKER], ids=["timed", "marked"])


def hp_by_turn(player, turns):
    readings = []
    for _ in range(turns):
        player.wait(1)
        readings.append(player.vital("hp"))
    return readings


@with_and_without_a_marker
@pytest.mark.parametrize("first_round", ["5", "0.001", "0.3", "2.5", "4.999"])
def test_each_turn_holds_one_round_whatever_the_moment_of_login(in_toy, turn, first_round):
    player = in_toy("--first-round", first_round, turn=turn)
    assert player.vital("hp") == 10
    assert hp_by_turn(player, 4) == [11, 12, 13, 14]


@with_and_without_a_marker
def test_rounds_that_drift_stay_one_to_a_turn(in_toy, turn):
    player = in_toy("--drift", "0.03", turn=turn)
    player.wait(400)
    assert player.vital("hp") == 410


@with_and_without_a_marker
@pytest.mark.parametrize("latency", ["0", "0.1"])
def test_a_commands_prompt_is_not_a_turn(in_toy, turn, latency):
    player = in_toy("--latency", latency, turn=turn)
    for expected in (5, 0, -5):
        player.type("hurt")
        player.type("hurt")
        player.wait(1)
        assert player.vital("hp") == expected


def test_a_late_reply_is_told_from_a_round_by_its_time(in_toy):
    player = in_toy(turn=PROMPT_IS_MARKER)
    player.wait(1)
    player.type("ponder")
    assert hp_by_turn(player, 2) == [12, 13]


def test_a_first_round_that_looked_like_a_reply_is_counted_after_all(in_toy):
    player = in_toy("--first-round", "0.2", turn=PROMPT_IS_MARKER)
    player.type("bandage")
    assert hp_by_turn(player, 3) == [16, 17, 18]
    player.expect_text_on_turn(1, "You feel better.")
    player.expect_text_on_turn(2, "You feel better.", seen=False)


def test_a_reading_just_after_the_marker_belongs_to_its_turn(in_toy):
    player = in_toy("--rounds-send", "tick", turn="marker = '--- tick ---'")
    assert hp_by_turn(player, 3) == [11, 12, 13]


def test_a_marker_that_never_comes_is_could_not_tell(in_toy):
    with pytest.raises(CouldNotTell, match="Turn 1 never ended"):
        in_toy(turn="marker = 'DONG'").wait(1)


def test_a_heal_that_comes_a_turn_late_fails(in_toy):
    player = in_toy()
    player.wait(1)
    with pytest.raises(Failed, match=r"HP after turn 1 is 11, expected 12\. .*one turn later"):
        player.expect_vital("hp", 12)


def test_a_turn_that_time_has_passed_is_checked_from_the_record(in_toy):
    player = in_toy()
    player.expect_text("HP: 13/30")
    player.wait(1)
    player.expect_vital("hp", 11)
    player.expect_vital_now("hp", 13)


def test_a_stale_reading_never_passes(in_toy):
    player = in_toy("--rounds-send", "nothing")
    player.type("look")
    player.wait(1)
    for check in (player.expect_vital, player.expect_vital_now):
        with pytest.raises(CouldNotTell, match="Turn 1 has no fresh reading"):
            check("hp", 10)


def test_a_reading_from_before_the_last_command_never_passes(in_toy):
    player = in_toy()
    player.type("secretly hurt")
    with pytest.raises(CouldNotTell, match='No reading has come since "secretly hurt"'):
        player.expect_vital_now("hp", 10)


@pytest.mark.parametrize(("clock", "latency"), [("stepped", "0"), ("stepped", "0.1"), ("real", "0.02")])
def test_after_no_turns_means_after_the_command_just_answered(in_toy, clock, latency):
    player = in_toy("--latency", latency, clock=clock)
    player.type("hurt")
    player.wait(0)
    assert player.vital("hp") == 7


def test_after_no_turns_is_not_stale_where_the_answer_has_no_reading(in_toy):
    player = in_toy()
    player.type("secretly hurt")
    player.wait(0)
    with pytest.raises(CouldNotTell, match='No reading has come since "secretly hurt"'):
        player.expect_vital("hp", 10)


def test_a_command_after_the_round_leaves_the_turn_fresh(in_toy):
    player = in_toy("--first-round", "2")
    player.expect_text("HP: 11")
    player.type("hurt")
    assert hp_by_turn(player, 2) == [8, 9]


def test_a_round_just_after_a_queued_command_is_known_by_its_time(in_toy):
    player = in_toy("--first-round", "0.3")
    player.wait(1)
    player.type("bandage")
    assert hp_by_turn(player, 2) == [17, 18]


def test_chatter_does_not_push_a_drifting_round_into_the_next_turn(in_toy):
    assert hp_by_turn(in_toy("--drift", "0.001", "--chatter", "7"), 3) == [11, 12, 13]


def test_a_heal_that_just_misses_its_turn_fails_and_says_by_how_much(in_toy):
    player = in_toy("--first-round", "5.001", "--chatter", "2")
    player.wait(1)
    with pytest.raises(Failed, match=r"(?s)is 10, expected 11.*came 1 ms after turn 1 ended"):
        player.expect_vital("hp", 11)


def test_a_server_that_falls_silent_is_said_to(in_toy):
    player = in_toy()
    player.wait(2)
    player.type("hang")
    player.wait(2)
    with pytest.raises(CouldNotTell, match="nothing since turn 2, so it may hang"):
        player.vital("hp")


def test_after_no_turns_does_not_wait_for_a_queued_command(in_toy):
    player = in_toy()
    player.type("bandage")
    player.wait(0)
    assert player.vital("hp") == 10


@pytest.mark.parametrize("latency", ["0", "0.1"])
def test_a_turn_with_no_reading_is_polled(in_toy, latency):
    player = in_toy("--rounds-send", "nothing", "--latency", latency, vitals="poll = 'look'")
    assert hp_by_turn(player, 3) == [11, 12, 13]
    player.type("secretly hurt")
    player.expect_vital_now("hp", 10)
    player.expect_text("Ouch.")


def test_a_value_carries_over_where_the_server_sends_only_changes(in_toy):
    player = in_toy("--rounds-send", "changes", "--regen-every", "3", vitals="only_on_change = true")
    assert hp_by_turn(player, 6) == [10, 10, 11, 11, 11, 12]


def test_a_reading_that_is_pushed_late_is_waited_for(in_toy):
    player = in_toy("--first-round", "6", vitals="only_on_change = true\ndelay_seconds = 1.5")
    assert hp_by_turn(player, 3) == [11, 12, 13]


@pytest.mark.parametrize("pattern", [r"HP: (?P<hp>\d+)/30> ", r"HP: (?P<hp>\d+)"])
def test_half_a_reading_is_none_yet(in_toy, pattern):
    player = in_toy(pattern=pattern)
    player.type("stammer")
    player.expect_vital_now("hp", 16)


def test_a_prompt_that_ends_in_its_number_is_read_once_the_server_is_quiet(in_toy):
    player = in_toy("--prompt", "HP: {{hp}}", pattern=r"HP: (?P<hp>\d+)")
    assert player.vital("hp") == 10
    assert hp_by_turn(player, 3) == [11, 12, 13]


def test_a_keep_alive_costs_no_turn(in_toy):
    turn = f"{PROMPT_IS_MARKER}\nkeep_alive = {{ send = 'look', seconds = 12 }}"
    player = in_toy("--idle-limit", "20", turn=turn)
    assert hp_by_turn(player, 30) == list(range(11, 41))


def test_an_idle_disconnect_fails_on_its_turn(in_toy):
    with pytest.raises(Failed, match='The connection of "Ann" was closed on turn 5'):
        in_toy("--idle-limit", "20").wait(30)


def test_players_share_one_clock(toy):
    game = toy()
    ann, bob = game.log_on("Ann"), game.log_on("Bob")
    ann.enter_game()
    ann.wait(2)
    bob.enter_game()
    ann.wait(3)
    assert hp_by_turn(bob, 4) == [11, 12, 13, 14]
    ann.expect_vital_now("hp", 16)


def test_one_step_cannot_wait_without_limit(in_toy):
    with pytest.raises(CouldNotTell, match="from 0 to 100,000 turns"):
        in_toy().wait(10**9)


@with_and_without_a_marker
@pytest.mark.parametrize("first_round", ["1", "0.5"])
def test_the_real_clock_gives_the_same_turns(in_toy, turn, first_round):
    player = in_toy("--first-round", first_round, clock="real", seconds=1, turn=turn)
    player.type("hurt")
    assert hp_by_turn(player, 1) == [8]
    player.type("bandage")
    assert hp_by_turn(player, 2) == [14, 15]


def test_a_lone_msdp_update_counts_on_its_own_turn(in_toy):
    vitals = "msdp = { hp = 'HEALTH', max_hp = 'HEALTH_MAX' }\nonly_on_change = true"
    player = in_toy("--rounds-send", "msdp", pattern=None, vitals=vitals)
    assert hp_by_turn(player, 4) == [11, 12, 13, 14]


def test_after_an_unreadable_message_silence_is_not_no_change(in_toy):
    vitals = "gmcp = { hp = 'Char.Vitals.hp' }\nonly_on_change = true"
    player = in_toy("--rounds-send", "gmcp", pattern=None, vitals=vitals)
    assert hp_by_turn(player, 1) == [11]
    player.type("garble")
    player.wait(1)
    for check in (player.expect_vital, player.expect_vital_now):
        with pytest.raises(CouldNotTell, match=r"because the server sent a Char\.Vitals message that"):
            check("hp", 11)
    with pytest.raises(CouldNotTell, match="could not be read"):
        player.expect_gmcp("Char.Vitals.hp", 11)


def test_back_at_the_login_silence_is_not_no_change(in_toy):
    player = in_toy("--rounds-send", "changes", vitals="only_on_change = true")
    player.type("die")
    with pytest.raises(CouldNotTell, match="back at the login"):
        player.expect_vital_now("hp", 10)
