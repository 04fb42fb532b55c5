import random

import pytest

from refserver.areas import dungeon
from tests.refserver.support import FRAME_END

NO_ROUND = 3600
MARKS = "SELECT name FROM Companion WHERE mark UNION SELECT name FROM Illness WHERE mark ORDER BY name"


def arrive(server, fixture, round_seconds=NO_ROUND, fault=""):
    server.load(fixture)
    server.add("Ann")
    server.start(round_seconds, fault)
    ann = server.enter("Ann")
    ann.frame()
    return ann


def test_a_cure_takes_gold_and_illnesses_and_leaves_no_marks(server):
    ann = arrive(server, "healer")
    ann.send("cure")
    assert "  1. Brom (illnesses: 4)\r\n  2. Cora (illnesses: 1)\r\n" in ann.answer("Choose: ", "1")
    assert "\x1b[2m  4. Plague (500 gold) (unavailable)\x1b[0m" in ann.answer("Choose: ", "1 4")
    assert "You cannot pick Plague." in ann.answer("Choose: ", "1 2")
    assert "That will be 40 gold." in ann.answer("Confirm (y/n): ", "y")
    assert ann.frame().messages == ["The cure is done. You have 60 gold left."]
    server.stop()
    assert server.query("SELECT gold FROM Player") == [(60,)]
    assert server.query("SELECT name FROM Illness") == [("Palsy",), ("Plague",), ("Cough",)]
    assert server.query(MARKS) == []


def test_cures_that_are_too_dear_together_are_refused(server):
    ann = arrive(server, "healer")
    ann.send("cure", "1", "1 3")
    assert ann.frame().messages == ["You cannot afford all of those."]
    assert server.query("SELECT gold FROM Player") == [(100,)]


@pytest.mark.parametrize(("fault", "marks"), [("", []), ("stale-marks", [("Brom",), ("Fever",)])])
@pytest.mark.parametrize("answer", ["n", "cancel"])
def test_cancelling_clears_the_marks_unless_the_fault_is_planted(server, answer, fault, marks):
    ann = arrive(server, "healer", fault=fault)
    ann.send("cure", "1", "1", answer)
    assert ann.frame().messages == ["Cancelled."]
    assert server.query(MARKS) == marks


def test_the_healer_serves_one_at_a_time_and_forgets_one_who_hangs_up(server):
    server.add("Bob")
    ann = arrive(server, "healer")
    ann.send("cure", "1")
    ann.until("Which illnesses?")
    assert server.enter("Bob").ask("cure") == ["The healer is busy with somebody else."]
    ann.socket.shutdown(1)
    ann.until_closed()
    assert server.query(MARKS) == []


def test_rounds_do_not_wipe_an_open_menu(server):
    server.add("Bob")
    ann = arrive(server, "healer", 0.02)
    ann.send("cure")
    ann.until("Choose: ")
    server.enter("Bob").frames(4)
    ann.send("2")
    assert FRAME_END not in ann.until("Cough")


def test_recruiting_returns_to_attributes_until_two_are_high(server):
    ann = arrive(server, "healer")
    ann.send("recruit")
    ann.answer("Answer: ", "O'Neil 100%")
    ann.answer("Choose: ", "2")
    assert "3. Gifted (Str 12, Dex 12, Int 18, Wis 12)" in ann.answer("Choose: ", "3")
    assert "must be 13 or more.\r\nWhich attributes?" in ann.answer("Choose: ", "2")
    assert "13 or more" not in ann.answer("Choose: ", "3")
    assert ann.frame().messages == ["O'Neil 100% joins you."]
    assert server.query("SELECT * FROM Companion WHERE pk > 3") == [
        (4, "O'Neil 100%", "Elf", "Wizard", 8, 11, 13, 13, 0)
    ]


@pytest.mark.parametrize(
    ("commands", "hits", "block"),
    [
        (["strike 3"], 100, 2),
        (["strike 8", "strike 1"], 96, 0),
        (["direct 8"], 92, 5),
        (["amplify 3", "direct 2", "direct 2"], 92, 5),
        (["direct 9", "sample 6"], 90, 0),
        (["direct 500", "strike -1"], 0, 5),
    ],
)
def test_attacks_within_one_round(server, commands, hits, block):
    ann = arrive(server, "yard")
    ann.send(*commands)
    assert ann.ask("look dummy") == [f"Dummy: HP {hits}/100, Block {block}"]


def test_sample_recalls_the_last_round_and_amplify_lapses(server):
    ann = arrive(server, "yard", 1)
    ann.send("amplify 2", "direct 7", "direct 3", "amplify 9", "drink water")
    ann.until("You drink")
    assert ann.ask("sample 1")[-1] == "Dummy: HP 80/100, Block 0"


@pytest.mark.parametrize("depth", [15, 19])
def test_hive_monsters_stay_on_the_map_and_within_the_radius(depth):
    for seed in range(100):
        random.seed(seed)
        level = dungeon.Level(depth)
        assert level.monsters
        for x, y in level.monsters:
            assert 0 <= x < 110 and 0 <= y < 110
            assert (x - level.hive[0]) ** 2 + (y - level.hive[1]) ** 2 <= depth**2


def test_only_levels_15_and_19_have_a_hive(server):
    server.add("Ann")
    server.start(0.005)
    frames = server.enter("Ann", *["down"] * 20).frames(22)
    hives = [frame.messages[0] for frame in frames if "You hear the hum of a hive." in frame.messages]
    assert hives == ["You are on dungeon level 15.", "You are on dungeon level 19."]


def test_a_monster_off_the_map_is_a_warning_and_then_a_crash(server):
    server.add("Ann", depth=18)
    server.start(0.002, "hive-out-of-range")
    server.enter("Ann", *["down", "up"] * 50).until_closed()  # Fifty hives: at least one is near an edge.
    log = server.log.result(timeout=30)[0]
    assert server.process.returncode == 1
    assert log.index("{SystemWarning} A hive monster") < log.index(
        "{Exception} The server crashed: IndexError"
    )
