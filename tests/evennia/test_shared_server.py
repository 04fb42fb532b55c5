"""One run of behave, looked at from several sides: each boot takes seconds."""

import pytest

CRASH_COMMAND = """

class CmdCrash(Command):
    key = "crash"

    def func(self):
        __import__("os")._exit(3)


class CharacterCmdSet(CharacterCmdSet):
    def at_cmdset_creation(self):
        super().at_cmdset_creation()
        self.add(CmdCrash())
"""

FEATURE = """\
Feature: Sharing
  Background:
    Given I use the "rigged" database
    And I add player and character "Ann"

  Scenario Outline: Same name
    Given I set the character's current HP to "<hp>"
    And I give the character a balm effect of "8" for "2" turns
    And I give the character a regeneration effect of "0" for "1" turns
    And I set the character's max HP to "<max>"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then after "0" turns I have a current HP of "<hp>"
    And within "7" turns I see "from Regeneration"
    And I wait "<idle>" turns
    And after "2" turns I have a current HP of "<max>"

    Examples:
      | hp | max | idle |
{rows}

  Scenario: Wrong password
    Given the server is started
    When I log on as "Ann" with the password "not-the-one"

  Scenario: Traceback
    Given I set the character's current HP to "10"
    And I set the character's max HP to "plenty"
    And I give the character a balm effect of "8" for "1" turns
    And the server is started
    When I log on as "Ann"
    Then I see "The balm has worn off."

  Scenario: Crash
    Given the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "crash"
    Then after "1" turns I have a current HP of "100"

  @own-server
  Scenario: Own server
    Given the server is started
    Then the query "SELECT count(*) FROM accounts_accountdb" returns "2"

  Scenario: After the crash
    Given I set the character's current HP to "7"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then after "1" turns I have a current HP of "7"
"""


def run_feature(project):
    # A fixture folder goes on top of the prepared game, so it needs no migration of its own.
    commands = (project.path / "game/rules/commands.py").read_text()
    project.write("fixtures/rigged/game/rules/commands.py", commands + CRASH_COMMAND)
    rows = "\n".join(f"      | {hp} | {hp + 12} | {hp % 7} |" for hp in range(1, 21))
    project.behave(project.write("features/sharing.feature", FEATURE.format(rows=rows)))
    return project.timelines()


def booted(timeline):
    return any("Evennia Server successfully started" in line.text for line in timeline.log)


@pytest.mark.soak
def test_scenarios_share_a_boot_unless_it_crashed_or_they_ask_for_their_own(evennia_project):
    timelines = run_feature(evennia_project)

    same_name = [timeline for name, timeline in timelines.items() if name.startswith("Same name")]
    assert [timeline.message for timeline in same_name] == [""] * 20
    assert [booted(timeline) for timeline in same_name] == [True] + [False] * 19
    # They met the 30-second ticker at different points, and passed all the same.
    first_ticks = {
        next(turn.number for turn in timeline.visits[0].turns if "from Regeneration" in turn.text)
        for timeline in same_name
    }
    assert len(first_ticks) > 3

    refused, traceback, crash = (timelines[name] for name in ("Wrong password", "Traceback", "Crash"))
    assert [timeline.verdict for timeline in (refused, traceback, crash)] == ["failed"] * 3
    assert "Username and/or password is incorrect" in refused.message
    assert "logged an error" in traceback.message and "TypeError" in traceback.message
    assert 'exited with status 3 (its process "server")' in crash.message
    assert not booted(crash)

    for name in ("Own server", "After the crash"):
        assert (timelines[name].message, booted(timelines[name])) == ("", True)
