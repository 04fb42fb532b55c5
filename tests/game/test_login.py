import pytest

from harness.errors import CouldNotTell, Failed
from harness.report.timeline_json import to_json
from harness.report.transcript import transcript


@pytest.mark.parametrize("flags", [[], ["--motd"]])
def test_an_optional_prompt_is_answered_only_if_it_comes(in_toy, flags):
    assert in_toy(*flags).vital("hp") == 10


def test_a_known_refusal_fails_at_once_with_its_text(toy):
    game = toy(login=r"refusals = ['No such luck\.']")
    with pytest.raises(Failed, match=r'The server refused "Ann": No such luck\.'):
        game.log_on("Ann", password="wrong")
    assert game.timeline.visits[0].turns[0].commands == ["Ann", "********"]


def test_a_transcript_has_each_command_between_its_prompt_and_its_reply(toy):
    game = toy(login=r"refusals = ['No such luck\.']")
    with pytest.raises(Failed):
        game.log_on("Ann", password="wrong")
    lines = [line.strip() for line in transcript(game.timeline).splitlines()]
    assert lines[1:] == ["Name:", "--> Ann", "Password:", "--> ********", "No such luck.", "Name:"]


def test_a_prompt_that_never_comes_shows_what_came_instead(toy):
    game = toy(log_on="[{ expect = 'Login: ', send = '{name}' }]")
    with pytest.raises(CouldNotTell) as raised:
        game.log_on("Ann")
    assert str(raised.value) == (
        "The prompt 'Login: ' (login.log_on, line 1) did not come within 30 s of game time.\n\n"
        "The server sent:\n  Name:"
    )


def test_a_pattern_that_reads_nothing_shows_what_came_instead(toy):
    player = toy(pattern=r"Hits (?P<hp>\d+)>").log_on("Ann")
    with pytest.raises(CouldNotTell, match=r"(?s)No reading came within 30 s.*HP: 10/30>"):
        player.enter_game()


def test_the_password_comes_from_the_environment_and_is_masked_everywhere(toy, monkeypatch):
    monkeypatch.setenv("MUD_HARNESS_PASSWORD", "swordfish")
    game = toy()
    game.log_on("Ann").enter_game()
    game.close()
    assert "password ********" in [line.text for line in game.timeline.log]
    assert "swordfish" not in to_json(game.timeline)


def test_playing_out_of_order_names_the_missing_step(toy):
    game = toy()
    with pytest.raises(CouldNotTell, match='Add the step: I log on as "Ann"'):
        game.player("Ann").type("look")
    with pytest.raises(CouldNotTell, match="Add the step: I enter the game"):
        game.log_on("Ann").expect_vital("hp", 10)


def test_masking_does_not_hide_a_logged_password_from_a_step(toy):
    game = toy()
    game.log_on("Ann", password="swordfish")
    with pytest.raises(Failed, match="was expected not to"):
        game.expect_no_log("swordfish")
