"""A project's own step can use pexpect on a player."""

import io

import pexpect
import pytest

from harness.errors import CouldNotTell


def test_expect_moves_game_time_to_the_match_and_no_further(in_toy):
    player = in_toy()
    assert player.terminal.expect([r"HP: 1(2)/", "never"]) == 0
    assert player.terminal.match[1] == "2"
    player.expect_vital_now("hp", 12)


def test_a_time_out_is_in_game_seconds(in_toy):
    player = in_toy()
    with pytest.raises(pexpect.TIMEOUT):
        player.terminal.expect_exact("never", timeout=1001)
    player.expect_vital_now("hp", 210)


def test_sendline_types_a_command_and_begins_the_text_anew(in_toy):
    player = in_toy("--echo")
    terminal = player.terminal
    terminal.logfile = io.StringIO()
    terminal.sendline("hurt")
    terminal.expect_exact("Ouch")
    terminal.sendline("quit")
    assert terminal.expect(["HP: 7", "quit", pexpect.EOF]) == 2
    assert terminal.logfile.getvalue().startswith("hurt\n\nOuch.")


def test_half_a_line_cannot_be_sent(in_toy):
    with pytest.raises(CouldNotTell, match="whole lines"):
        in_toy().terminal.send("hu")
