"""True and false scenarios on a real game with a pulse, lag, chatter and late vitals."""

import re

import pytest

from harness.errors import NotPassed
from harness.game import Game, at_least, at_most
from tests.profiles.test_tbamud import live

pytestmark = live

# The bundled profile links bin/ for a copyover. One that copies it must work too.
PROFILE = """
extends = "tbamud"
[server]
copy = { lib = "{env.TBAMUD_HOME}/lib", bin = "{env.TBAMUD_HOME}/bin" }
"""
PHASES = [0, *(pytest.param(phase, marks=pytest.mark.soak) for phase in range(1, 12))]


@pytest.fixture(params=PHASES)
def passes(request, tmp_path):
    (tmp_path / "game.toml").write_text(PROFILE)

    def play(opening, check, order=("Imm", "Ann")):
        try:
            with Game("game.toml", phase=request.param * 0.37, project=tmp_path) as game:
                game.add_character("Imm", {"level": 34, "hp": 10, "max_hp": 200})
                game.add_character("Ann", {"level": 10, "hp": 900, "max_hp": 1000})
                game.start()
                players = {}
                for name in order:
                    players[name] = game.log_on(name)
                    players[name].enter_game()
                imm, ann = players["Imm"], players["Ann"]
                for _ in range(request.param):  # The game's pulses count only while somebody is on.
                    imm.type("who")
                opening(imm, ann)
                opened = True
                check(imm, ann)
        except NotPassed as error:
            assert "opened" in locals() and opened, error
            return str(error)
        return True

    return play


def freeze_then_speak(imm, ann):
    imm.type("freeze ann")
    ann.type("say can you hear me")


@pytest.mark.parametrize("order", [("Imm", "Ann"), ("Ann", "Imm")], ids=" then ".join)
def test_a_frozen_player_cannot_speak(passes, order):
    def true(imm, ann):
        ann.expect_text("the mind-numbing cold")
        imm.expect_no_text("can you hear me")
        ann.expect_never("can you hear me")

    assert passes(freeze_then_speak, true, order) is True
    assert "Did not see" in passes(
        freeze_then_speak, lambda imm, _: imm.expect_text("can you hear me"), order
    )
    assert "Saw" in passes(freeze_then_speak, lambda _, ann: ann.expect_no_text("mind-numbing"), order)


def speak_in_a_fight(imm, ann):
    imm.type("load mob 3060")
    ann.type("hit guard")
    ann.type("say at last")


def test_a_command_behind_combat_lag_is_waited_for(passes):
    def true(imm, ann):
        ann.expect_no_text("Huh")
        assert "You say, 'at last'" in ann.text and "o'clock" not in ann.text
        imm.expect_text("Ann says, 'at last'")
        imm.type("set ann hit 500")
        ann.expect_vital_now("hp", at_most(500))

    def hp_before_the_last_command(imm, ann):
        imm.type("set ann hit 500")
        ann.expect_vital_now("hp", 900)

    assert passes(speak_in_a_fight, true) is True
    assert "Saw" in passes(speak_in_a_fight, lambda _, ann: ann.expect_no_text("You say"))
    assert "Saw" in passes(speak_in_a_fight, lambda imm, _: imm.expect_no_text("at last"))
    assert "Saw" in passes(speak_in_a_fight, lambda imm, _: imm.expect_never("at last"))
    assert "Did not see" in passes(speak_in_a_fight, lambda _, ann: ann.expect_text("o'clock"))
    assert "expected 900" in passes(speak_in_a_fight, hp_before_the_last_command)


def copy_over_then_set_hp(imm, ann):
    imm.type("copyover")
    imm.expect_text("Copyover recovery complete.")
    imm.type("set ann hit 50")


def test_hp_goes_on_arriving_after_a_copyover(passes):
    assert passes(copy_over_then_set_hp, lambda _, ann: ann.expect_vital_now("hp", 50)) is True
    assert "is 50" in passes(copy_over_then_set_hp, lambda _, ann: ann.expect_vital_now("hp", 900))
    assert passes(copy_over_then_set_hp, lambda _, ann: ann.expect_unchanged("hp", turns=2)) is not True


def copy_over_twice(imm, ann):
    imm.type("copyover")
    imm.expect_text("Copyover recovery complete.")
    copy_over_then_set_hp(imm, ann)


def test_hp_goes_on_arriving_after_two_copyovers_in_one_tick(passes):
    assert passes(copy_over_twice, lambda _, ann: ann.expect_vital_now("hp", 50)) is True


def test_five_rounds_are_five_rounds_of_the_fight(passes):
    def fight(imm, ann):
        imm.type("load mob 3060")
        ann.type("display all")
        ann.type("hit cityguard")

    def check(_, ann):
        ann.wait(5, "rounds")
        in_the_prompt = int(re.findall(r"(\d+)H ", ann.text)[-1])
        ann.expect_vital("hp", in_the_prompt)

    assert passes(fight, check) is True


def test_a_count_goes_on_from_a_change_and_not_from_its_late_reading(passes):
    def check(_, ann):
        ann.expect_vital_within(80, "hp", at_least(901), unit="seconds")
        ann.expect_unchanged("hp", turns=74, unit="seconds")
        ann.expect_change("hp", 13, turns=1, unit="second")

    assert passes(lambda *_: None, check) is True
