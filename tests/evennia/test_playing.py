"""Menus, exceptions that Evennia keeps quiet, and reloads."""

import re

import pytest

from harness.errors import Failed
from harness.game import Game
from tests.evennia.rigged import check


def test_an_evmenu_in_columns(rigged):
    shop = 'And I type "rigged shop"\n'
    rows = {
        "Rope": "Rope",
        "Rope ladder": "Rope ladder",
        "Tar": "Tar",
        "Map": "Map: north",
        "Go away": "nothing",
    }
    scenarios = {
        label: ("", f'{shop}And I choose "{label}"\nThen I see "You buy {ware}."', "")
        for label, ware in rows.items()
    }
    scenarios |= {
        "No such row": ("", f'{shop}And I choose "Flynt"', 'no row "Flynt". Did you mean "Flint"'),
        "Greyed": ("", f'{shop}And I choose "Anchor"', '"Anchor" is greyed'),
        "Beside a greyed row": ("", f'{shop}Then I see that "Salt" is greyed', "is not greyed"),
    }
    check(rigged, scenarios)


@pytest.mark.soak
def test_a_poll_never_answers_a_question(rigged):
    rigged.write("polled.toml", 'extends = "rigged.toml"\nvitals.poll = "conditions"\nturn.marker = false\n')
    with Game("polled.toml", project=rigged.path) as game:
        answers = {
            "shop": ("1", "You buy Rope."),
            "pager": ("n", "Line 30."),
            "ask": ("yes", "You said yes."),
        }
        for what in answers:
            game.add_character(what.title())
        game.start()
        for what, (answer, reply) in answers.items():
            player = game.log_on(what.title())
            player.type(f"rigged {what}")
            player.wait(3)
            player.expect_no_text(re.compile("Choose an option|Conditions|You said"))
            player.type(answer)
            player.expect_text(reply)


def test_an_exception_in_a_delay_fails_the_scenario(rigged):
    def after(what, then=""):
        return f'And I type "rigged {what}"\n{then}\nAnd I wait "1" turns'

    scenarios = {
        "delay": ("", after("delay"), "ZeroDivisionError"),
        "pause": ("", after("pause"), "after a pause"),
        "question": ("", after("question", 'And I type "yes"'), "after an answer"),
        "handled": ("", after("handled", 'Then I see "Handled."'), ""),
        "cancelled": ("", after("cancelled"), ""),
        "early": ("", after("early", 'Then I see "Early."'), ""),
    }
    check(rigged, scenarios)


@pytest.mark.parametrize(
    "vitals",
    ["", 'vitals.gmcp = { hp = "Char.Vitals.hp", max_hp = "Char.Vitals.maxhp" }'],
    ids=["prompt", "GMCP"],
)
@pytest.mark.soak
def test_players_stay_on_through_reloads_and_their_vitals_go_on(rigged, vitals):
    rigged.write("vitals.toml", f'extends = "rigged.toml"\n{vitals}\n')
    with Game("vitals.toml", project=rigged.path) as game:
        game.add_character("Ann", {"hp": 1})
        game.add_admin()
        game.start()
        ann = game.log_on()
        ann.enter_game()
        ann.wait(1)
        for hp in (7, 19):
            game.reload()
            ann.wait(1)
            ann.type("balm")
            ann.wait(1)
            ann.expect_vital("hp", hp)
            ann.wait(1)
        assert sum("successfully reloaded" in line.text for line in game.timeline.log) == 2


@pytest.mark.soak
def test_a_delay_that_outlives_a_reload_still_fails_the_scenario(rigged):
    with pytest.raises(Failed, match="TypeError"), Game("rigged.toml", project=rigged.path) as game:
        game.add_character("Ann")
        game.add_admin()
        game.start()
        ann = game.log_on()
        ann.wait(1)
        ann.type("rigged persistent")
        game.reload()
        ann.wait(6)


@pytest.mark.soak
def test_code_that_breaks_a_reload_fails_the_scenario(rigged):
    with pytest.raises(Failed, match="SyntaxError"), Game("rigged.toml", project=rigged.path) as game:
        game.add_admin()
        game.start()
        game.admin().type("py open('server/conf/settings.py', 'a').write('(')")
        game.reload()
