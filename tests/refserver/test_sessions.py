import hashlib
import os
import subprocess
import sys

import pytest

from tests.refserver.support import PASSWORD

NO_ROUND = 3600
SAVED = "SELECT hits, EffectSlot, EffectID, Amount, Duration FROM Player JOIN PlayerEffects USING (playerID)"


def test_names_match_in_any_case_and_a_plain_password_is_hashed(server):
    server.add("Zoë O'Hara-the-Long%")
    server.start()
    assert "Character: Zoë O'Hara-the-Long%_name Level: 3" in server.log_on("ZOË o'hara-the-long%").menu
    assert server.query("SELECT password FROM Account") == [(hashlib.sha256(b"secret1").hexdigest().upper(),)]
    assert "1. Enter Game" in server.log_on("zoë o'hara-the-long%").menu


def test_wrong_answers_at_login_ask_again(server):
    server.add("Ann")
    server.start()
    client = server.connect()
    client.answer("Login: ", "nobody")
    client.answer("Would you like to create a new account?(y/n): ", "n")
    client.answer("Please enter your login account name again: ", "anx\bn")
    client.answer("Password: ", "wrong")
    client.answer("Invalid password.\r\nlogin:", "ann")
    client.answer("Password: ", PASSWORD)
    client.answer("Command: ", "9")
    assert "Main Menu" in client.answer("Command: ", "3")
    assert client.until_closed() == ""


def test_a_new_account_gets_a_character_with_full_vitals(server):
    server.start(NO_ROUND)
    client = server.connect()
    for prompt, answer in [
        ("Login: ", "new"),
        ("Enter a login name for your account: ", "abc"),
        ("That name is invalid.\r\nPlease enter another name for the account: ", "NewOne1"),
        ("Please enter your email address: ", "a@example.com"),
        ("Please verify your email address: ", "a@example.com"),
        ("(minimum 4 chars, maximum 12): ", "four"),
        ("That password is invalid.\r\nPlease enter your password: ", PASSWORD),
        ("Please retype your password: ", PASSWORD),
        ("Please Select a Gender: ", "2"),
        ("Please Select a Race: ", "lg"),
        ("Select a character class: ", "WI"),
        ("Roll Again? (y,n): ", "y"),
        ("Roll Again? (y,n): ", "n"),
        ("Please enter a name for your character: ", "R2D2"),
        ("Please enter a name for your character: ", "Merla"),
    ]:
        client.answer(prompt, answer)
    assert "Character creation successful!" in client.answer("Command: ", "1")
    frame = client.frame()
    assert (frame.hp, frame.max_hp, frame.mana) == (20, 20, 15)
    assert server.query("SELECT account, name, race, level, exp FROM Player") == [
        ("newone1", "Merla", "Leng", 3, 1600)
    ]


def test_quit_saves_and_leads_to_the_conference_room(server):
    server.add("Ann", ("Balm", 20, 3), hits=1)
    server.start()
    ann = server.enter("Ann", "n", "quit")
    ann.until("You are in Conference Room A.\r\nYou are the only player present.\r\n")
    assert server.query(SAVED) == [(18, 1, 57, 3, 2)]
    ann.send("/play")
    assert [frame.hp for frame in ann.frames(2)] == [18, 19]


def test_sigterm_saves(server):
    server.add("Ann", ("Balm", 20, 3), hits=1)
    server.start(NO_ROUND)
    server.enter("Ann").frame()
    server.stop()
    assert (server.process.returncode, server.query(SAVED)) == (0, [(16, 1, 57, 5, 3)])


def test_a_dropped_connection_saves(server):
    server.add("Ann", ("Balm", 20, 3), hits=1)
    server.start(NO_ROUND)
    ann = server.enter("Ann")
    ann.frame()
    ann.socket.shutdown(1)
    ann.until_closed()
    assert server.query(SAVED) == [(16, 1, 57, 5, 3)]


def test_a_second_login_takes_over_and_loads_effects_again(server):
    server.add("Ann", ("HitsMax", 5, 9))
    server.start(NO_ROUND)
    first = server.enter("Ann")
    assert first.frame().max_hp == 40
    assert server.enter("Ann").frame().max_hp == 50
    assert first.until_closed() == ""


def test_a_bad_row_drops_only_its_own_player(server):
    server.add("Ann", ("Balm", "lots", 3))
    server.add("Bob")
    server.start()
    ann = server.connect()
    ann.send("Ann", PASSWORD)
    assert "Command: " not in ann.until_closed()
    assert server.enter("Bob").frame().hp == 30
    assert "{Exception}" in server.stop()


@pytest.mark.parametrize(
    ("arguments", "fault", "complaint"),
    [
        (["--database", "empty.db"], "", "the schema is missing or incomplete at table Account"),
        (["--database", "sqlite:///absent.db"], "", "there is no file 'absent.db'"),
        (["--database", "oracle://x"], "", "not 'oracle'"),
        (["--database", "game.db"], "no-such", "REFSERVER_FAULT=no-such is not a fault; the faults are no-"),
        (["--database", "game.db", "--round-seconds", "nan"], "", "--round-seconds must be a number"),
        (["--database", "game.db", "--prot", "1"], "", "unknown option --prot"),
        ([], "", "--database is required"),
    ],
)
def test_a_bad_start_names_the_cause_and_never_gets_ready(server, tmp_path, arguments, fault, complaint):
    (tmp_path / "empty.db").touch()
    result = subprocess.run(
        [sys.executable, "-m", "refserver", "--port", "0", *arguments],
        cwd=tmp_path,
        env=os.environ | {"REFSERVER_FAULT": fault},
        capture_output=True,
        text=True,
        timeout=30,
    )
    assert (result.returncode, result.stderr) == (2, "")
    [line] = result.stdout.splitlines()
    assert "{Exception} Cannot start: " in line
    assert complaint in line


def test_slow_modules_stay_off_the_path_to_the_first_frame():
    script = "import sys; old = set(sys.modules); import refserver.__main__; print(*set(sys.modules) - old)"
    imported = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "refserver.login" in imported
    assert not imported & {"typing", "re", "random", "logging", "argparse", "dataclasses", "refserver.areas"}
