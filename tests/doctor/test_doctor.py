import re

import pytest

from tests.projects import ROOT

PROFILE = re.search(r"(?s)```toml\n(.*?)```", (ROOT / "docs" / "own-server.md").read_text())[1]
SERVER = (ROOT / "examples" / "tinymud" / "tinymud.py").read_text()
CATCH_UP = 'hero.heal(int(time.monotonic() - START), "time away")'
SCHEMA = "CREATE TABLE hero (id INTEGER PRIMARY KEY, name TEXT, life INT DEFAULT 20, most INT DEFAULT 20);"


def examine(project, profile=PROFILE, server=SERVER):
    project.write("game.toml", profile)
    project.write("tinymud.py", server)
    project.write("fixtures/minimal.sql", SCHEMA)
    return project.cli("doctor", "--profile", "game.toml")


def assert_stopped_at(result, part, evidence):
    assert result.code == 2, result
    before, _, after = result.out.partition(f"{part:14} FAILED")
    assert "FAILED" not in before, result
    assert evidence in after, result


def test_a_failed_boot_shows_its_first_lines_and_only_advice_that_can_help(project):
    server = "print('No master file')\nprint('Goodbye\\n' * 30)\nraise SystemExit(1)"
    result = examine(project, server=server)
    assert_stopped_at(result, "start", "Its first lines:\n    No master file")
    assert "start_mid_second" in result.out
    already = PROFILE.replace("[server]", "[server]\nstart_mid_second = true")
    assert "start_mid_second" not in examine(project, already, server).out


ALWAYS_HEALING = """
import itertools, socket, sys, threading, time
listener, players = socket.create_server(("127.0.0.1", int(sys.argv[-1]))), []
threading.Thread(target=lambda: [players.append(listener.accept()[0]) for _ in itertools.count()]).start()
print("Listening on")
for hp in itertools.count(1):
    time.sleep(5)
    for player in players[-1:]:
        player.send(b"HP: %d/9999> " % hp)
"""


def test_a_round_between_two_logins_is_no_silent_change(project):
    profile = """
        server = { command = ["{python}", "{dir}/tinymud.py", "{port}"], ready = "Listening on" }
        login = { log_on = [] }
        vitals = { pattern = 'HP: (?P<hp>\\d+)/9999> ' }
        turn = { seconds = 5 }
    """
    result = examine(project, profile, ALWAYS_HEALING)
    assert "readings       ok: every round brings one" in result.out, result


def test_the_default_profile_is_healthy(project):
    result = project.cli("doctor", "--slow", "drink balm")
    assert result.code == 0, result
    assert "turn length    ok: the marker comes every 5 s" in result.out
    assert "not checked" not in result.out


@pytest.mark.parametrize(
    ("old", "new", "part", "evidence"),
    [
        ("ready =", "redy =", "profile", 'Did you mean "ready"'),
        ("tinymud.py", "tinymod.py", "start", "No such file"),
        ("The gates are open", "Listening", "ready", "The gates are open"),
        ('"life"', '"lives"', "seeding", "lives"),
        ("Who goes there", "Name", "login", "Who goes there?"),
        (" life", " hp", "vitals", "[27/200 life]"),
        ("seconds = 3", "seconds = 5", "turn length", "A reading comes every 3 s"),
    ],
)
def test_it_stops_at_the_part_that_is_wrong_and_shows_the_evidence(project, old, new, part, evidence):
    assert_stopped_at(examine(project, PROFILE.replace(old, new)), part, evidence)


def test_vitals_may_change_with_a_slower_timer_than_the_turn(project):
    profile = PROFILE.replace("seconds = 3", "seconds = 1") + "\n[timers]\nswing = 1\nheal = 3\n"
    assert "the vitals change with the heal" in examine(project, profile).out
    assert_stopped_at(examine(project, profile.replace("heal = 3", "heal = 4")), "turn length", "every 3 s")


def test_seeded_hp_must_arrive(project):
    unmapped = PROFILE.replace('hp = "life", max_hp = "most"', 'hp = "most"')
    result = examine(project, unmapped)
    assert_stopped_at(result, "seeded HP", "7 HP was seeded, and the game shows 20.")
    assert "heals at login" in result.out


@pytest.mark.parametrize("shared", [True, False])
def test_a_game_that_heals_the_offline_cannot_be_shared(project, shared):
    profile = PROFILE.replace("[server]", f"[server]\nshared = {str(shared).lower()}")
    catching_up = SERVER.replace("        hero.prompt(f", f"        {CATCH_UP}\n        hero.prompt(f")
    result = examine(project, profile, f"import time\nSTART = time.monotonic()\n{catching_up}")
    assert "a character seeded with 7 HP had 8 when it logged on some turns later" in result.out
    assert result.code == (2 if shared else 0), result
    assert ("Under [server], set:  shared = false" in result.out) == shared


def test_a_server_without_the_clocks_environment_is_out_of_its_reach(project):
    profile = PROFILE.replace("command = [", 'command = ["env", "-u", "LD_PRELOAD", ')
    assert_stopped_at(examine(project, profile), "clock", "without the clock's environment")


def test_a_refusal_before_the_ready_line_is_put_down_to_the_clock(project):
    real_wait = "import ctypes; ctypes.CDLL('libc.so.6').sleep(60)\n"
    assert_stopped_at(examine(project, server=real_wait + SERVER), "clock", "waits in real time")


def test_a_server_that_does_not_repeat_is_found_out(project):
    leaky = SERVER.replace("Well met, {name}.", "Well met, {name} of {sys.argv[3]}.")
    assert_stopped_at(examine(project, server=leaky), "repeatability", "turn 0: the text differs")
