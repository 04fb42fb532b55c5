import re

import pytest

from tests.projects import ROOT

PROFILE = re.search(r"(?s)```toml\n(.*?)```", (ROOT / "docs" / "own-server.md").read_text())[1]
SERVER = (ROOT / "examples" / "tinymud" / "tinymud.py").read_text()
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


def test_the_default_profile_is_healthy(project):
    result = project.cli("doctor")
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
        (" life", " hp", "vitals", "[7/20 life]"),
        ("seconds = 3", "seconds = 5", "turn length", "A reading comes every 3 s"),
    ],
)
def test_it_stops_at_the_part_that_is_wrong_and_shows_the_evidence(project, old, new, part, evidence):
    assert_stopped_at(examine(project, PROFILE.replace(old, new)), part, evidence)


def test_a_server_without_the_clocks_environment_is_out_of_its_reach(project):
    profile = PROFILE.replace("command = [", 'command = ["env", "-u", "LD_PRELOAD", ')
    assert_stopped_at(examine(project, profile), "clock", "without the clock's environment")


def test_a_server_that_does_not_repeat_is_found_out(project):
    leaky = SERVER.replace("Well met, {name}.", "Well met, {name} of {sys.argv[3]}.")
    assert_stopped_at(examine(project, server=leaky), "repeatability", "turn 0: the text differs")
