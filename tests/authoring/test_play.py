"""`play`, in a real terminal."""

import re
from contextlib import contextmanager

import pexpect

from tests.projects import BIN

PROMPT = r"\[turn \d+, HP \d+\] "


class Terminal:
    def __init__(self, child):
        self.child = child
        self.opening = self._until_prompt()

    def type(self, line):
        self.child.sendline(line)
        return self._until_prompt().partition("\n")[2]

    def leave(self):
        self.child.sendeof()
        self.child.expect(pexpect.EOF)
        return self.child.wait(), self.child.before.replace("\r", "")

    def _until_prompt(self):
        self.child.expect(PROMPT)
        return re.sub(r"\r|\x1b\[[?\d;]*[mhl]", "", self.child.before + self.child.after)


@contextmanager
def playing(project, *arguments):
    command = str(BIN / "mud-harness")
    with pexpect.spawn(
        command, ["play", *arguments], cwd=project.path, encoding="utf-8", timeout=120
    ) as child:
        yield Terminal(child)


def test_what_is_played_from_flags_is_saved_as_a_scenario_that_behave_passes(project):
    with playing(project, "--character", "Ann", "--set", "HP=1", "--effect", "balm:20:3") as terminal:
        assert re.search(r"\n R +Hits       : 16/30 +Hits Taken : 14\n", terminal.opening)
        assert 'You say: "hello"' in terminal.type('say "hello"')
        assert terminal.type("/turn 4").endswith(
            "-- turn 1: HP 18 (+2)  balm +2\n"
            "-- turn 2: HP 20 (+2)  balm +1, third round +1\n"
            "-- turn 3: HP 22 (+2)  balm catch-up +2\n"
            "     The Balm spell has worn off.\n"
            "-- turn 4: HP 22\n"
            "[turn 4, HP 22] "
        )
        assert "     3  22      +2  balm catch-up +2\n" in terminal.type("/table")
        assert "balm catch-up +2 = 22" in terminal.type("/log")
        assert "Hits       : 22/30" in terminal.type("/screen")
        assert "has not come" in terminal.type("/see a unicorn")
        terminal.type("/see worn off")
        assert 'Did you mean "/turn"?' in terminal.type("/trun")
        assert '"soon" is not a whole number' in terminal.type("/turn soon")
        assert "Saved" in terminal.type("/save Balm wears off")
        assert terminal.leave() == (0, "\n")
    assert (
        (project.path / "features/balm_wears_off.feature").read_text()
        == """\
Feature: Balm wears off

  Scenario: Balm wears off
    Given I use the "minimal" database
    And I add player and character "Ann"
    And I set the character's HP to "1"
    And I give the character a balm effect of "20" for "3" turns
    And the server is started
    When I log on
    And I enter the game
    Then after "0" turns I have a current HP of "16"
    When I type "say "hello""
    Then after "1" turns I have a current HP of "18"
    And after "1" turns I have a current HP of "20"
    And after "1" turns I have a current HP of "22"
    And after "1" turns I have a current HP of "22"
    And I see "worn off"
"""
    )
    assert project.behave().code == 0
    assert project.behave(env={"REFSERVER_FAULT": "no-catch-up"}).code != 0


def test_a_scenario_gives_its_opening_and_no_file_is_overwritten(project):
    text = """\
        Feature: F
          Background:
            Given I use the "minimal" database
          Scenario: S
            Given I add these characters:
              | name | HP |
              | Bo   | 5  |
            And the server is started
            And I log on as "Bo"
            And I enter the game
            And I have a current HP of "99"
        """
    file = project.write("features/mine.feature", text)
    before = file.read_bytes()
    with playing(project, "features/mine.feature:4") as terminal:
        terminal.type("/")
        assert terminal.type("/").endswith("[turn 2, HP 6] ")
        assert "Not saved: features/mine.feature exists." in terminal.type("/save Mine")
        assert "Saved" in terminal.type("/save other.feature")
        terminal.type("look")
        code, farewell = terminal.leave()
    assert file.read_bytes() == before
    assert (
        "      | name | HP |\n      | Bo   | 5  |\n" in (project.path / "features/other.feature").read_text()
    )
    assert code == 0
    assert "This was not saved:" in farewell and farewell.endswith('When I type "look"\n')


def test_what_does_not_repeat_on_a_fresh_server_is_not_saved(project):
    project.write(
        "steps/own.py",
        """\
        from pathlib import Path
        from harness.steps import step

        @step("HP depends on the day")
        def varying(context):
            context.game.set_field("hp", 9 if Path("played").exists() else 5)
            Path("played").touch()
        """,
    )
    seeding = 'Given I use the "minimal" database\nAnd I add player and character "Bo"'
    project.scenarios({"S": f"{seeding}\nAnd HP depends on the day"})
    with playing(project, "features/test.feature") as terminal:
        answer = terminal.type("/save Luck")
        terminal.leave()
    assert "Not saved: on a fresh server it does not pass." in answer
    assert "HP after turn 0 is 9, expected 5." in answer
    assert not (project.path / "features/luck.feature").exists()


def test_a_bad_start_is_explained_and_leaves_nothing_behind(project):
    result = project.cli("play", "--effect", "blam:20:3")
    assert result.code == 2
    assert 'There is no effect "blam". Did you mean "Balm"' in result.out
    assert list((project.path / "features").iterdir()) == []


def test_a_logged_error_is_shown_with_the_steps_that_led_to_it(project, monkeypatch):
    monkeypatch.setenv("REFSERVER_FAULT", "dead-handler")
    with playing(project, "--effect", "acid:2:5") as terminal:
        assert "The server logged an error on turn 1" in terminal.type("/turn")
        code, farewell = terminal.leave()
    assert code == 1
    assert 'When I wait "1" turns\n' in farewell
