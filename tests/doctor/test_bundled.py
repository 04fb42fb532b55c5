import pytest

from tests.profiles.test_tbamud import live


@live
def test_tbamud_works_and_a_short_turn_does_not(project):
    result = project.cli("doctor", "--profile", "tbamud")
    assert result.code == 0, result
    assert "readings       ok: each change was sent" in result.out
    project.write("short.toml", 'extends = "tbamud"\n[turn]\nseconds = 3\n')
    result = project.cli("doctor", "--profile", "short.toml")
    assert result.code == 2, result
    assert "Under [turn], set:  seconds = 75\n" in result.out


@pytest.mark.soak
def test_the_evennia_example_works(evennia_project):
    result = evennia_project.cli("doctor")
    assert result.code == 0, result
    assert "The profile works" in result.out
