import pytest

from harness.errors import CouldNotTell, Failed


def test_text_from_before_the_last_command_is_not_seen(in_toy):
    player = in_toy()
    player.type("hurt")
    player.expect_text("Ouch.")
    player.type("look")
    with pytest.raises(Failed, match=r'Did not see "Ouch\." after typing "look" within 3 turns'):
        player.expect_text("Ouch.")


def test_a_slow_reply_is_not_taken_for_the_next_commands(in_toy):
    player = in_toy("--latency", "0.1", "--echo")
    player.type("hurt")
    player.type("look")
    player.expect_no_text("Ouch.")


@pytest.mark.parametrize("flags", [[], ["--echo"]])
@pytest.mark.parametrize(("command", "reply"), [("ponder", "An idea!"), ("bandage", "You feel better.")])
def test_the_negative_waits_for_the_reply(in_toy, flags, command, reply):
    player = in_toy(*flags)
    player.type(command)
    with pytest.raises(Failed, match="and expected not to"):
        player.expect_no_text(reply)


@pytest.mark.parametrize(
    ("chatter", "command", "reply"), [("0.1", "hurt", "Ouch."), ("2", "bandage", "You feel better.")]
)
def test_the_negative_does_not_take_chatter_for_the_reply(in_toy, chatter, command, reply):
    player = in_toy("--latency", "0.3", "--chatter", chatter)
    player.type(command)
    with pytest.raises(Failed, match="and expected not to"):
        player.expect_no_text(reply)


def test_the_negative_does_not_pass_on_silence(in_toy):
    player = in_toy("--rounds-send", "nothing")
    player.type("ignore")
    with pytest.raises(CouldNotTell, match='No reply to "ignore"'):
        player.expect_no_text("anything")


def test_the_negative_does_not_pass_on_a_closed_connection(in_toy):
    player = in_toy()
    player.type("quit")
    with pytest.raises(Failed, match="was closed"):
        player.expect_no_text("anything")


def test_the_echo_of_a_command_is_not_seen(in_toy):
    player = in_toy("--echo")
    player.type("say hello")
    with pytest.raises(Failed, match="Did not see"):
        player.expect_text("hello")


def test_empty_text_checks_nothing_and_is_refused(in_toy):
    with pytest.raises(CouldNotTell, match="checks nothing"):
        in_toy().expect_text("")


def test_a_crash_fails_with_its_status_and_last_lines(in_toy):
    player = in_toy()
    player.wait(2)
    with pytest.raises(Failed, match=r"(?s)The server exited with status 3 on turn 3\..*out of cheese"):
        player.type("crash")


def test_text_just_after_the_marker_is_still_that_turns(in_toy):
    player = in_toy("--prompt", "HP: {{hp}}/30> (at {{hp}})", turn="marker = '/30> '")
    for turn in (0, 1, 2):
        player.expect_text_on_turn(turn, f"(at {10 + turn})")
        player.expect_text_on_turn(turn + 1, f"(at {10 + turn})", seen=False)


def test_the_negative_waits_for_a_command_that_is_queued_behind_others(in_toy):
    player = in_toy()
    for command in ("bandage", "look", "bandage", "pray"):
        player.type(command)
    with pytest.raises(Failed, match="and expected not to"):
        player.expect_no_text("You are heard.")


def test_the_negative_waits_for_a_queued_command_that_a_free_one_overtook(in_toy):
    player = in_toy()
    player.type("pray")
    player.type("look")
    with pytest.raises(Failed, match="and expected not to"):
        player.expect_no_text("You are heard.")


def test_a_failure_does_not_name_the_password_as_the_last_command(toy):
    with pytest.raises(Failed, match='Did not see "Welcome" after logging on'):
        toy().log_on("Ann").expect_text("Welcome")
