"""tbaMUD is no part of this project, so the live tests need a build of it in TBAMUD_HOME."""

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
