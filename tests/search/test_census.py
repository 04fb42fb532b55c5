import shutil
import tomllib

import pytest

from harness.profile import load_profile
from tests.projects import BALM_START, ROOT
from tests.search.support import changed_effects, fault, rows, use_profile, with_preamble

CLASSES = {
    **dict.fromkeys(["Balm", "Acid", "Venom", "Naphtha", "Juvenis", "Contagion", "Bless", "Blind"], "acts"),
    **dict.fromkeys(["Regenerate_Health", "Wine"], "only wears off"),
    "Hello_Immobility": "shows nothing",
    "Dog_Follow": "logs an error",
}
EFFECTS = load_profile("reference").effects
PROBE = """\
Feature: Probe
  Background:
    Given I use the "minimal" database
  Scenario: A look at the character
    Given I add player and character "Ann"
    And I give the character a balm effect of "2" for "9" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "show stats"
    And I wait "1" turns
    And I log off
    Then the character's saved wisdom is "12"
"""


@pytest.fixture(autouse=True)
def committed_census(project):
    project.copy_feature()
    shutil.copy(ROOT / "census.toml", project.path)


def test_each_effect_is_classed_by_how_it_differs_from_the_control(project):
    result = project.cli("census", *CLASSES)
    found = rows(result)
    assert result.code == 0, result
    assert {effect: row[0] for effect, row in found.items()} == CLASSES
    assert found["Acid"][3].startswith(
        'HP 0 -5 -8 -10 -10 -10 -10; turn 1: "You have been hit by acid splash!"'
    )
    assert found["Blind"][3].startswith('turn 0: "You are blind!"; turn 0: the screen differs')
    assert found["Dog_Follow"][3] == "{Exception} Dog_Follow on Probe_name needs a caster and has none."
    assert "A census sees only what its probe observes." in result.out


def test_the_committed_census_is_what_the_reference_server_does(project):
    result = project.cli("census", "--check", "--jobs", "2")
    assert result.code == 0 and "146 effects as in census.toml." in result.out, result


@pytest.mark.parametrize("effects", [["Acid", "Venom"], pytest.param([], marks=pytest.mark.soak)])
def test_check_names_a_dead_handler(project, effects):
    result = project.cli("census", *effects, "--check", "--jobs", "2", env=fault("dead-handler"))
    assert (result.code, changed_effects(result)) == (1, ["Acid"]), result
    assert "now: logs an error: {Exception} No handler for the tick of Acid" in result.out


@pytest.mark.parametrize(
    "effects", [["Resist_Lightning", "Resist_Death", "Balm"], pytest.param([], marks=pytest.mark.soak)]
)
def test_check_names_each_moved_effect_even_where_its_class_stays(project, effects):
    result = project.cli("census", *effects, "--check", "--jobs", "2", env=fault("shifted-ordinals"))
    moved = [name for name in effects or EFFECTS if EFFECTS[name] >= 50]
    assert (result.code, changed_effects(result)) == (1, moved), result
    assert "Resist_Death now does what Resist_Lightning did" in result.out


def test_writing_some_effects_changes_only_their_lines(project):
    before = (project.path / "census.toml").read_text().splitlines()
    result = project.cli("census", "acid", "wine", "--write", env=fault("dead-handler"))
    after = (project.path / "census.toml").read_text().splitlines()
    assert result.code == 0, result
    assert [new.split()[0] for old, new in zip(before, after, strict=True) if old != new] == ["Acid"]
    assert tomllib.loads("\n".join(after))["effects"]["Acid"]["class"] == "logs an error"


def test_fixture_rows_and_scenarios_are_counted(project):
    project.write(
        "fixtures/party.sql",
        """\
        INSERT INTO Account (accountID, account, password) VALUES (7, 'bob', 'x');
        INSERT INTO Player (playerID, accountID, account, name) VALUES (7, 7, 'bob', 'Bob');
        INSERT INTO PlayerEffects VALUES (7, 1, 60, 1, 1), (7, 2, 60, 1, 1), (7, 3, 57, 1, 1);
        """,
    )
    project.write("fixtures/broken.sql", "INSERT INTO Nowhere VALUES (1);")
    raw_row = 'Given I add these rows to the "PlayerEffects" table:\n  | EffectID |\n  | 99 |'
    project.scenarios(
        {"Twice": BALM_START.replace("And the", BALM_START.split("\n")[3] + "\nAnd the"), "Raw": raw_row}
    )
    result = project.cli("census", "Balm", "Wine", "Acid")
    assert {effect: row[1:3] for effect, row in rows(result).items()} == {
        "Balm": ("1", "3"),
        "Wine": ("2", "0"),
        "Acid": ("0", "1"),
    }, result
    assert 'The rows of the fixture "broken" are not counted.' in result.out


def test_drafts_are_for_effects_that_act_and_have_no_scenario_and_they_can_fail(project):
    result = project.cli("census", "Balm", "Acid", "Blind", "Wine", "--draft")
    assert "Wrote 2 scenarios to features/drafted_effects.feature." in result.out, result
    assert project.behave("features/drafted_effects.feature").code == 0
    assert list(project.timelines()) == ["Acid", "Blind"]
    project.behave("features/drafted_effects.feature", env=fault("shifted-ordinals"))
    assert [timeline.verdict for timeline in project.timelines().values()] == ["failed", "failed"]
    again = project.cli("census", "Venom", "--draft")
    assert again.code == 2 and "exists already" in again.out, again


def test_a_probe_of_ones_own_sees_more_and_its_values_are_recorded_in_drafts(project):
    project.write("stats.feature", PROBE)
    result = project.cli(
        "census", "Shield", "Permanent_Wisdom", "Wine", "--probe", "stats.feature", "--draft"
    )
    found = rows(result)
    assert "Shielding: 4" in found["Shield"][3], result
    assert 'saved wisdom is "12": 16, not 12' in found["Permanent_Wisdom"][3]
    assert found["Wine"][0] == "shows nothing"
    assert 'saved wisdom is "16"' in (project.path / "features/drafted_effects.feature").read_text()


def test_a_shared_server_gives_the_same_census(project):
    use_profile(project, "[server]\nshared = true")
    result = project.cli("census", "Balm", "Dog_Follow", "Wine", "Blind", "--check")
    assert result.code == 0, result


def test_a_crash_is_a_finding(project):
    crashing = "import os\nfrom refserver.effects import vitals\nvitals.venom = lambda *_: os._exit(3)"
    with_preamble(project, crashing)
    found = rows(project.cli("census", "Venom", "Wine"))
    assert found["Venom"] == ("fails", "0", "0", "The server exited with status 3 on turn 1.")
    assert found["Wine"][0] == "only wears off"


@pytest.mark.parametrize(
    ("change", "code", "message"),
    [
        ('frame.HANDS += f"Boot number {boots}"', 0, "only wears off: 1"),
        ("regeneration.FIRST_THIRD_ROUND = boots", 2, "Two runs without any effect differ (HP "),
    ],
)
def test_what_differs_between_two_controls_is_not_blamed_on_an_effect(project, change, code, message):
    count = str(project.path / "count")
    counting = f"with open({count!r}, 'a') as file:\n    file.write('x')\n    boots = file.tell()"
    with_preamble(project, f"from refserver import frame, regeneration\n{counting}\n{change}")
    result = project.cli("census", "Wine")
    assert result.code == code and message in result.out, result


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("Blam", 'There is no effect "Blam". Did you mean "Balm"'),
        ("--check missing.toml", "Make one with --write"),
        ("--check newer.toml", "needs a newer mud-harness"),
        ("--write behave.ini", "behave.ini is not a census"),
        ("--check --seed 2", "was made with the seed 1"),
        ("--check --probe stats.feature", "was made with another probe"),
        ("--probe features/balm.feature", "a file with one scenario"),
        ("--probe plain.feature", "has no step that gives an effect"),
        ("Wine --probe failing.feature", "The probe does not pass without any effect."),
    ],
)
def test_bad_input_is_explained(project, flags, message):
    project.write("newer.toml", "version = 2")
    project.write("stats.feature", PROBE)
    project.write("plain.feature", PROBE.replace("And I give", "# And I give"))
    project.write("failing.feature", PROBE.replace('I type "show stats"', 'I see "a unicorn"'))
    result = project.cli("census", *flags.split())
    assert result.code == 2 and message in result.out, result
