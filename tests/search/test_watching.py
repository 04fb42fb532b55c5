"""What fails a scenario though no step asserts it. One behave run serves each test."""

from tests.search.support import with_preamble

# Each effect's second tick, on turn 2, does one kind of harm.
HARMS = """
import os, signal, sqlite3
from refserver import log
from refserver.effects import lifecycle
from refserver.effects.model import KINDS

def on_turn_2(effect, harm):
    KINDS[effect].tick = lambda character, _: character.turn == 2 and harm(character)

def write(file, line):
    with open(file, "a") as opened:
        opened.write(line + "\\n")

def corrupt(character):
    with sqlite3.connect("game.sqlite3") as database:
        database.execute("UPDATE Player SET gold = -5")

on_turn_2("Fire", lambda _: os._exit(3))
on_turn_2("Ice", lambda _: os.kill(os.getpid(), signal.SIGKILL))
on_turn_2("Web", lambda _: log.error("The web has no spider."))
on_turn_2("Fog", lambda _: write("game.log", "{Exception} The fog is too thick."))
on_turn_2("Light", lambda _: log.error("Harmless flicker."))
on_turn_2("Rum", lambda character: character.set_hits(31, "rum"))
on_turn_2("Lava", corrupt)
"""
DEBT = "SELECT name, gold FROM Player WHERE gold < 0"


def playing(effect, *then):
    start = f"""\
Given I use the "minimal" database
And I add player and character "Ann"
And I give the character a {effect} effect of "1" for "9" turns
And the server is started
When I log on as "Ann"
And I enter the game
"""
    return start + "\n".join(f"And {step}" for step in then or ['I wait "4" turns'])


def run(project, scenarios, profile=""):
    """{scenario: (verdict, message)}"""
    with_preamble(project, HARMS, profile)
    project.scenarios(scenarios)
    result = project.behave()
    outcomes = {name: (run.verdict, run.message) for name, run in project.timelines().items()}
    assert list(outcomes) == list(scenarios), result
    assert result.code == any(verdict != "passed" for verdict, _ in outcomes.values())
    return outcomes


def assert_failed(outcome, opening):
    verdict, message = outcome
    assert verdict == "failed" and message.startswith(opening), outcome


def test_a_crash_fails_the_scenario_at_its_turn(project):
    outcomes = run(
        project,
        {"Exit": playing("Fire"), "Signal": playing("Ice"), "Too soon": playing("Fire", 'I wait "1" turns')},
    )
    assert_failed(outcomes["Exit"], "The server exited with status 3 on turn 2.")
    assert_failed(outcomes["Signal"], "The server was killed by SIGKILL on turn 2.")
    assert outcomes["Too soon"] == ("passed", "")


def test_an_error_in_the_output_or_a_log_file_fails_the_scenario_at_its_turn(project):
    scenarios = {
        "Output": playing("Web"),
        "File": playing("Fog"),
        "Last turn": playing("Fog", 'I wait "2" turns'),
        "Ignored": playing("Light", 'the server logs "Harmless flicker"'),
    }
    outcomes = run(project, scenarios, '[log]\nfiles = ["*.log"]\nignore = ["Harmless"]')
    for name, text in (("Output", "no spider"), ("File", "too thick"), ("Last turn", "too thick")):
        assert_failed(outcomes[name], "The server logged an error on turn 2:")
        assert text in outcomes[name][1].split("\n")[2]
    assert outcomes["Ignored"] == ("passed", "")


def test_a_step_may_expect_an_error_and_then_it_must_come(project):
    scenarios = {
        "Expected": playing("Web", 'I wait "4" turns', 'the server logs the error "no spider"'),
        "Another": playing("Web", 'I wait "4" turns', 'the server logs the error "no fly"'),
        "None": playing("Wine", 'the server logs the error "no spider"'),
    }
    outcomes = run(project, scenarios)
    assert outcomes["Expected"] == ("passed", "")
    assert_failed(outcomes["Another"], "The server logged an error on turn 2:")
    assert_failed(outcomes["None"], 'The server\'s log does not have "no spider".')


def test_a_step_may_expect_one_crash_and_then_it_must_come(project):
    again = ["the server is started", "I log on", "I enter the game", 'I wait "4" turns']
    scenarios = {
        "Expected": playing("Fire", "the server crashes"),
        "None": playing("Wine", "the server crashes"),
        "A second": playing("Fire", "the server crashes", *again),
    }
    outcomes = run(project, scenarios)
    assert outcomes["Expected"] == ("passed", "")
    assert_failed(outcomes["None"], "The server did not crash.")
    assert_failed(outcomes["A second"], "The server exited with status 3 on turn 2.")


def test_the_profiles_invariants_fail_at_the_turn_that_breaks_them(project):
    profile = f'[invariants]\ncapped = {{ vitals = "hp <= max_hp" }}\nsolvent = {{ no_rows = "{DEBT}" }}'
    outcomes = run(project, {"HP": playing("Rum"), "SQL": playing("Lava"), "Sound": playing("Wine")}, profile)
    assert_failed(
        outcomes["HP"], 'The invariant "capped" does not hold on turn 2: hp is 31 and max_hp is 30.'
    )
    assert_failed(
        outcomes["SQL"], 'The invariant "solvent" does not hold on turn 2: its query returned rows.'
    )
    assert "| Ann_name | -5" in outcomes["SQL"][1]
    assert outcomes["Sound"] == ("passed", "")


def test_a_steps_invariant_holds_for_its_own_scenario_only(project):
    capped, wait = '"hp <= max_hp" holds on every turn', 'I wait "4" turns'
    scenarios = {
        "HP": playing("Rum", capped, wait),
        "SQL": playing("Lava", f'the query "{DEBT}" returns no rows on any turn', wait),
        "Without": playing("Rum"),
        "Too late": playing("Wine", wait, capped),
    }
    outcomes = run(project, scenarios)
    assert_failed(outcomes["HP"], 'The invariant "hp <= max_hp" does not hold on turn 2:')
    assert_failed(outcomes["SQL"], f'The invariant "{DEBT}" does not hold on turn 2:')
    assert outcomes["Without"] == ("passed", "")
    assert outcomes["Too late"][0] == "could not tell"
