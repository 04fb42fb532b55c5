"""Projects that are run from another folder, or laid out as behave's own examples are."""

import shlex

import pytest

from tests.running.support import PASSES


@pytest.fixture
def broken_game(project):
    """behave.ini names a game in which the scenario fails. It passes in the default game."""
    project.write("late.toml", 'extends = "reference"\n[server.env]\nREFSERVER_FAULT = "late-regen"\n')
    project.write("behave.ini", "[behave]\npaths = features\n[behave.userdata]\nprofile = late.toml\n")
    project.scenarios({"Regains": f'{PASSES}\nAnd after "1" turns I have a current HP of "20"'})
    return project


def test_the_projects_settings_hold_in_a_subfolder_and_the_rerun_line_works_there(broken_game):
    broken_game.path /= "features"
    result = broken_game.cli("run", "test.feature")
    assert result.code == 1, result
    [rerun] = [line.removeprefix("Rerun:") for line in result.out.splitlines() if line.startswith("Rerun:")]
    assert shlex.split(rerun) == ["behave", "test.feature:3", "-D", "seed=1"]
    assert "is 19, expected 20" in broken_game.behave(*shlex.split(rerun)[1:]).out


def test_the_projects_settings_come_after_flags_and_before_those_of_the_working_folder(broken_game):
    features = broken_game.path / "features"
    broken_game.path = broken_game.path.parent
    broken_game.write("behave.ini", "[behave.userdata]\nprofile = reference\n")
    assert broken_game.behave(features).code == 1
    assert broken_game.behave(features, "-D", "profile=reference").code == 0
    assert broken_game.cli("run", features, "--profile", "reference").code == 0


def test_steps_and_hooks_may_be_inside_features(broken_game):
    for name in "steps", "environment.py":
        (broken_game.path / name).rename(broken_game.path / "features" / name)
    result = broken_game.behave()
    assert ("is 19, expected 20" in result.out, "behave features/test.feature:3" in result.out) == (
        True,
        True,
    )
    assert broken_game.cli("run", "--profile", "reference").code == 0

    project, broken_game.path = broken_game.path, broken_game.path / "features"
    result = broken_game.cli("census", "acid", "--write")
    assert (result.code, (project / "census.toml").exists()) == (0, True), result


def test_outside_a_project_the_way_in_is_named(project, tmp_path):
    project.path = tmp_path
    result = project.cli("run")
    assert (result.code, "mud-harness init" in result.out) == (2, True), result
