"""The suites on other people's games, true and made false, and the first feature that `init` writes."""

import pytest

from harness.profile import bundled_names, load_profile
from tests.profiles.games import Example, needs
from tests.projects import Project

MARKS = {
    "tinymux": [needs("tinymux")],
    "tbamud": [needs("tbamud"), pytest.mark.soak],
    "smaug": [needs("smaug"), pytest.mark.soak],
}
GAMES = [pytest.param(game, marks=marks) for game, marks in MARKS.items()]
# By game: a scenario, a text in it, and what makes it false.
FALSE = {
    "tinymux": [
        ("The brass key opens the lighthouse", 'carries "brass key"', 'carries "spade"'),
        ("The bell echoes after ten seconds", '"9" seconds', '"11" seconds'),
        ("Speech stays in its room", 'is in "Tavern"', 'is in "Quay"'),
        ("An ale costs what the menu says", 'pennies is "18"', 'pennies is "30"'),
        ("An ale costs what the menu says", 'ales is "5"', 'ales is "4"'),
        ("An ale costs what the menu says", '"@dump"', '"look"'),
        ("The barkeep gives no credit", 'pennies to "11"', 'pennies to "23"'),
        ("The coin is fair", '"25" and "55"', '"60" and "80"'),
        ("A reload keeps players on and where they were", "the server is reloaded", 'I wait "20" seconds'),
        ("Stopping saves the world", "is stopped", "is killed"),
        ("A crash loses what came after the last save", '"160"', '"165"'),
        ("The first visit of a day is paid", "23:58", "22:58"),
        ("Three days away earn one day's pay", '"3" days', '"3" seconds'),
    ],
    "tbamud": [
        ("A fight, then a rest", '"hit mercenary"', '"look mercenary"'),
        ("A fight, then a rest", '"+32"', '"+26"'),
        ("A fight, then a rest", '"2" ticks', '"3" ticks'),
        ("A fight to the death", '"hit fido"', '"look fido"'),
        ("A copyover ends a fight and keeps its wounds", "the server is reloaded", 'I wait "1" round'),
        ("A copyover ends a fight and keeps its wounds", 'between "50" and "99"', '"100"'),
        ("Poison hurts until it wears off", "| 116 |", "| 104 |"),
        ("Poison hurts until it wears off", 'on tick "4"', 'on tick "3"'),
        ("Bread is paid for", 'gold is "9987"', 'gold is "10000"'),
        ("Three days' rent", '"3" days', '"2" days'),
        ("Three days' rent", '"9670"', '"10000"'),
    ],
    "smaug": [
        ("Poison stops the healing and takes 6 HP a tick", '"88"', '"104"'),
        ("A hotboot saves, and brings a tick at once", "the server is reloaded", 'I wait "1" round'),
        ("A hotboot saves, and brings a tick at once", 'HP of "102"', 'HP of "100"'),
    ],
}


@pytest.mark.parametrize("game", GAMES)
def test_the_example_passes(game, tmp_path):
    result = Example(game, tmp_path).behave()
    assert result.code == 0, result


@pytest.mark.parametrize(
    ("game", "scenario", "true", "false"),
    [pytest.param(game, *case, marks=MARKS[game]) for game, cases in FALSE.items() for case in cases],
)
def test_a_false_variant_fails(game, scenario, true, false, tmp_path):
    result = Example(game, tmp_path).run_changed(scenario, true, false)
    assert result.code == 1, result


@pytest.mark.parametrize("game", MARKS)
def test_the_example_and_the_first_feature_lint_without_the_game(game, tmp_path):
    for project in (Example(game, tmp_path), initialised(game, tmp_path / "first")):
        result = project.cli("lint")
        assert result.code == 0, result


@pytest.mark.parametrize("game", [pytest.param(game, marks=needs(game)) for game in MARKS])
def test_init_writes_a_first_feature_that_passes(game, tmp_path):
    result = initialised(game, tmp_path / "first").behave()
    assert result.code == 0, result
    assert "1 scenario passed, 0 failed" in result.out


@pytest.mark.parametrize("name", bundled_names())
def test_init_says_to_run_behave_for_just_the_profiles_that_can_start(name, project):
    server = load_profile(name).server
    result = project.cli("init", "first", "--profile", name)
    assert ("run: behave" in result.out) == bool(server.command or server.processes), result


def initialised(game, folder):
    maker = Project(folder)
    result = maker.cli("init", "made", "--profile", game)
    assert result.code == 0, result
    maker.path = folder / "made"
    return maker
