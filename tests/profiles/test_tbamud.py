"""tbaMUD is no part of this project, so the live tests need a build of it in TBAMUD_HOME."""

import re
from datetime import UTC, datetime

import pytest

from harness.errors import CouldNotTell, Failed
from harness.game import Game
from harness.profile import load_profile
from harness.runtime import create_runtime
from harness.seeding import Plan, Seeder
from tests.profiles.games import needs

live = needs("tbamud")

# A standing, fed warrior of 17 regains 13 HP a tick.
REGENERATION = [10, 23, 36, 49, 62, 75, 88]


def entered(game, **fields):
    game.add_character("Tester", {"hp": 10, "max_hp": 200, **fields})
    game.start()
    player = game.log_on()
    player.enter_game()
    return player


def regeneration(project):
    with Game("tbamud", project=project) as game:
        entered(game).wait(6)
    return game.timeline.visits[0].turns[:7]


def test_without_a_build_the_error_names_the_variable(tmp_path, monkeypatch):
    monkeypatch.delenv("TBAMUD_HOME", raising=False)
    with pytest.raises(CouldNotTell, match="TBAMUD_HOME"), Game("tbamud", project=tmp_path) as game:
        game.start()


def test_the_scratch_folder_gets_a_loopback_config_and_mortal_players(tmp_path, monkeypatch):
    build, workdir = tmp_path / "build", tmp_path / "work"
    (build / "lib/plrfiles").mkdir(parents=True)
    (build / "lib/plrfiles/index").write_text("1 owner 34 0 0\n~\n")
    workdir.mkdir()
    monkeypatch.setenv("TBAMUD_HOME", str(build))
    profile = load_profile("tbamud")
    plan = Plan(profile, tmp_path)
    plan.add_character("Tester")
    plan.set_field("Tester", "current HP", 7)
    runtime = create_runtime("process", profile, workdir=workdir, project=tmp_path)
    values = {**runtime.values, "setting.password_hash": "HASH", "setting.config": "free_rent = 0"}
    try:
        runtime.prepare(values)
    finally:
        runtime.close()
    date = datetime.fromtimestamp(1_900_000_000, UTC)
    Seeder(profile, plan, database=None, workdir=workdir, values=values, date=date, run=None).seed()

    def lines(name):
        return [line for line in (workdir / "lib" / name).read_text().splitlines() if line[0] != "*"]

    assert lines("etc/config") == ["dflt_ip = 127.0.0.1", "nameserver_is_slow = 1", "free_rent = 0"]
    assert lines("plrfiles/index") == ["1 placeholder 1 0 0", "2 tester 1 0 1900000000", "~"]
    assert {"Id  : 2", "Pass: HASH", "Hit : 7/20", "Last: 1900000000"} < {*lines("plrfiles/P-T/tester.plr")}
    assert (build / "lib/plrfiles/index").read_text() == "1 owner 34 0 0\n~\n"


@live
def test_a_warrior_regains_13_hp_a_tick(tmp_path):
    assert [turn.vitals["hp"] for turn in regeneration(tmp_path)] == REGENERATION


@live
def test_it_listens_on_the_loopback_only(tmp_path):
    with Game("tbamud", project=tmp_path) as game:
        game.start()
        game.expect_log("Binding only to IP address 127.0.0.1")


@live
def test_an_idle_player_stays_in_the_world_and_in_step_with_the_ticks(tmp_path):
    with Game("tbamud", project=tmp_path) as game:
        player = entered(game, max_hp=1000, hunger=-1, thirst=-1)
        player.wait(60)
        turns = game.timeline.visits[0].turns[:61]
    assert [turn.vitals["hp"] for turn in turns] == [10 + 13 * tick for tick in range(61)]
    assert not any("void" in turn.text for turn in turns)


@live
def test_the_first_character_created_is_no_administrator(tmp_path):
    with Game("tbamud", project=tmp_path) as game:
        game.start()
        player = game.player("Newcomer")
        player.create_account("Newcomer")
        player.enter_game()
        player.type("score")
        player.expect_text("(level 1)")
        player.log_off()


@live
def test_a_wrong_password_is_refused(tmp_path):
    with pytest.raises(Failed, match="Wrong password"), Game("tbamud", project=tmp_path) as game:
        game.add_character("Tester")
        game.start()
        game.log_on(password="not-the-one")


@live
@pytest.mark.soak
def test_twenty_runs_have_identical_turns(tmp_path):
    runs = [[(turn.ended_at, turn.vitals, turn.raw) for turn in regeneration(tmp_path)] for _ in range(20)]
    assert [vitals["hp"] for _, vitals, _ in runs[0]] == REGENERATION
    assert runs == [runs[0]] * 20


# As `stat` shows each: its spell, what it modifies, and the flag that it sets.
@live
@pytest.mark.parametrize(
    ("effect", "shown"),
    [
        ("armor", r"armor +\+2 to ARMOR$"),
        ("bless", r"bless +\+2 to HITROLL$"),
        ("blindness", r"blindness +\+2 to HITROLL, sets BLIND,"),
        ("curse", r"curse +\+2 to HITROLL, sets CURSE,"),
        ("detect invisibility", r"detect invisibility +\+2 to NONE, sets DET-INVIS,"),
        ("infravision", r"infravision +\+2 to NONE, sets INFRA,"),
        ("invisibility", r"invisibility +\+2 to ARMOR, sets INVIS,"),
        ("poison", r"poison +\+2 to STR, sets POISON,"),
        ("sanctuary", r"sanctuary +\+2 to NONE, sets SANCT,"),
        ("strength", r"strength +\+2 to STR$"),
    ],
)
def test_each_effect_is_the_games_spell_of_that_name(effect, shown, tmp_path):
    with Game("tbamud", project=tmp_path) as game:
        game.add_character("Tester")
        game.add_effect(effect, 2, 3, unit="ticks")
        game.add_admin()
        game.start()
        game.admin().type("stat file tester")
        game.admin().expect_text(re.compile(shown, re.MULTILINE))


@live
def test_each_room_and_item_is_what_the_game_calls_it(tmp_path):
    profile = load_profile("tbamud")
    with Game("tbamud", project=tmp_path) as game:
        game.add_character("Tester")
        for item in profile.items:
            game.add_item(item)
        game.add_admin()
        game.start()
        player = game.log_on()
        player.enter_game()
        player.type("inventory")
        for item in profile.items:
            player.expect_text(f"a {item}\n")
        for room, number in profile.rooms.items():
            game.admin().type(f"goto {number}")
            game.admin().expect_text(room.title())


@live
@pytest.mark.parametrize("value", [0, 7])
def test_fields_are_read_as_the_game_saved_them(value, tmp_path):
    fields = dict.fromkeys(["gold", "bank", "experience", "alignment", "hitroll", "damroll", "hunger"], value)
    with Game("tbamud", project=tmp_path) as game:
        player = entered(game, room=3001, **fields)
        player.type("south")
        player.log_off()
        for field, wanted in (fields | {"hp": 10, "max_hp": 200, "room": 3005}).items():
            game.expect_saved(field, wanted)


@live
def test_an_item_that_the_world_lacks_fails(tmp_path):
    with pytest.raises(Failed, match="item #64999"), Game("tbamud", project=tmp_path) as game:
        game.add_character("Tester")
        game.add_item(64999)
        game.start()
        game.log_on().enter_game()
