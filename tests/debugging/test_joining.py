"""A person's own client, on the port of `play`."""

import re
import socket
import struct
import time
from contextlib import closing

import pytest

from harness.tools.play.joining import ClientPort
from tests.debugging.support import C_START, client_port, harness, telnet, use_c_game


def connect(terminal):
    return socket.create_connection(("127.0.0.1", client_port(terminal.opening)), timeout=60)


def read_until(client, wanted):
    """With None, until it is closed."""
    data = b""
    while not (wanted and wanted in data) and (more := client.recv(4096)):
        data += more
    assert wanted is None or wanted in data
    return data


def test_what_is_played_in_telnet_is_saved_as_a_scenario_that_behave_passes(project):
    with harness(project, "play", "--set", "HP=1", "--effect", "balm:20:3") as terminal:
        with telnet(terminal.opening) as client:
            assert "You are Tester" in client.read("16/30")
            client.child.sendline('say "hello"')
            client.read('You say: "hello"')
            client.child.sendline("/turn 3")
            assert "The Balm spell has worn off." in client.read(r"\[turn 3, HP 22\]")
            client.child.sendline("/see worn off")
            client.child.sendline("/save From telnet")
            client.read("Saved, and it passes")
            client.end("/quit")
        assert 'client> say "hello"' in terminal.read("The client has left")
        assert terminal.end("/quit")[0] == 0
    assert 'When I type "say "hello""' in (project.path / "features/from_telnet.feature").read_text()
    assert project.behave().code == 0
    assert project.behave(env={"REFSERVER_FAULT": "no-catch-up"}).code != 0


def test_running_time_is_saved_and_freezes_when_the_client_drops(project):
    use_c_game(project)
    project.scenarios({"S": C_START})
    with harness(project, "play", "features/test.feature", "--speed", "20") as terminal:
        with connect(terminal) as client:
            seen = read_until(client, b"HP: 27/30")  # Three turns have passed unasked.
            terminal.read("-- turn 3")
            time.sleep(0.1)
            client.sendall(b"roll\r\n")
            seen += read_until(client, b"You roll")
            seen += read_until(client, b"You roll")
            client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        terminal.read("The client has left")
        prompt = terminal.read().rpartition("\n")[2]
        terminal.child.sendline("/save Running")
        terminal.read("Saved, and it passes")  # That has taken longer than a turn would.
        assert terminal.read().endswith(prompt)
        terminal.end("/quit")
    saved = (project.path / "features/running.feature").read_text()
    assert 'And after "1" turns I have a current HP of "24"' in saved
    assert re.search(r'When I wait "[\d.]+" seconds\n    And I type "roll"', saved)
    assert project.behave("features/running.feature").code == 0
    repeated = "".join(turn.raw for turn in project.timelines()["Running"].visits[0].turns)
    assert seen[seen.index(b"HP: 19/30") :].decode() in repeated


def test_options_are_refused_and_only_whole_lines_reach_the_game(project, monkeypatch):
    monkeypatch.setenv("MUD_HARNESS_PASSWORD", "sesame77")
    use_c_game(project)
    project.scenarios({"S": C_START})
    with harness(project, "play", "features/test.feature") as terminal:
        with connect(terminal) as client:
            read_until(client, b"HP: 10/30")
            client.sendall(b"\xff\xfb\x1f\xff\xfd\xc9\xff\xfa\x1f\0\x50\0\x18\xff\xf0lx\x7fook\r")
            assert read_until(client, b"You typed: look\r\n").startswith(b"\xff\xfe\x1f\xff\xfc\xc9")
            client.sendall(b"\0sesame77\n")
            assert read_until(client, b"You typed: ********").count(b"You typed") == 1
            client.sendall(b"/save Secret\n/save /elsewhere.feature\n")
            assert b"holds the password" in read_until(client, b"Give only a name")
            with connect(terminal) as second:
                assert b"Another client has joined" in read_until(second, None)
            client.sendall(b"half a li")
        shown = terminal.read("The client has left")
        for sent, answer in (
            (b"POST / HTTP/1.1\r\n\r\nsteal\r\n", b"speaks telnet"),
            (b"x" * 9000, b"up to 8,192"),
        ):
            with connect(terminal) as client:
                client.sendall(sent)
                assert answer in read_until(client, None)
            shown += terminal.read("The client has left")
        shown += terminal.end("/quit")[1]
    assert "sesame77" not in shown
    assert re.findall(r'I type "(.*)"', shown) == ["look", "********"]


@pytest.mark.soak
def test_another_player_can_be_taken_over(project):
    use_c_game(project)
    project.scenarios(
        {"S": C_START + 'And "Bob" logs on\nAnd "Bob" enters the game\nThen I have a HP of "10"'}
    )
    with harness(project, "debug", "features/test.feature", "--turn", "9") as terminal:
        assert 'Did you mean "Bob"' in terminal.type("/player Bop")
        terminal.type("/player bob")
        assert "You typed: hi" in terminal.type("hi")
        assert terminal.type("/turn").endswith("[turn 1, HP 11] ")
        terminal.type("/player Ann")
        assert terminal.type("/turn").endswith("[turn 2, HP 24] ")
        assert "Saved" in terminal.type("/save Two")
        terminal.end("/quit")
    saved = (project.path / "features/two.feature").read_text()
    assert '"Bob" types "hi"\n    Then after "1" turns "Bob" has a current HP of "11"' in saved


def test_the_port_is_on_loopback_only():
    with closing(ClientPort()) as port:
        assert [each.getsockname()[0] for each in port.sockets] == ["127.0.0.1"]


def test_a_port_that_is_taken_is_refused(project):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = project.cli("play", "--port", str(taken.getsockname()[1]))
    assert result.code == 2
    assert "Cannot listen on port" in result.out


@pytest.mark.parametrize("line", ["/turn 30", pytest.param("/speed 100", marks=pytest.mark.soak)])
def test_being_sent_away_is_no_failure_and_a_bad_name_loses_nothing(project, monkeypatch, line):
    monkeypatch.setenv("FAULT", "kick")
    use_c_game(project)
    project.scenarios({"S": C_START})
    with harness(project, "play", "features/test.feature") as terminal:
        terminal.child.sendline(line)
        terminal.read("closed")
        terminal.read()
        assert "has closed the player's connection" in terminal.type("look")
        assert "File name too long" in terminal.type("/save " + "n" * 300)
        assert "Saved" in terminal.type("/save Away")
        assert terminal.end("/quit")[0] == 0
    saved = (project.path / "features/away.feature").read_text()
    assert saved.endswith('And after "1" turns I have a current HP of "19"\n    And I am disconnected\n')
