Feature: Saving
  A character is saved on quit, on disconnect and on SIGTERM, and at no other time.
  Ann starts with 1 HP, and regains 1 on turn 2.

  Background:
    Given I use the "minimal" database
    And I add player and character "Ann"
    And I set the character's current HP to "1"

  Scenario: Quitting saves, before the connection is closed
    Given the server is started
    When I log on as "Ann"
    And I enter the game
    And I wait "2" turns
    Then the character's saved HP is "1"
    When I type "quit"
    And I see "You are in Conference Room A."
    Then the character's saved HP is "2"

  Scenario: A dropped connection saves
    Given the server is started
    When I log on as "Ann"
    And I enter the game
    And I wait "2" turns
    And I drop the connection
    Then the character's saved HP is "2"

  Scenario: Stopping the server saves everyone
    Given I add player and character "Bob"
    And I set the character's current HP to "11"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And "Bob" logs on
    And "Bob" enters the game
    And "Bob" waits "2" turns
    And the server is stopped
    Then "Ann"'s saved HP is "2"
    And "Bob"'s saved HP is "12"

  Scenario: Killing the server loses what was not saved
    Given the server is started
    When I log on as "Ann"
    And I enter the game
    And after "2" turns I have a current HP of "2"
    And the server is killed
    And the server is started
    And I log on
    And I enter the game
    Then I have a current HP of "1"

  Scenario: A character comes back where they were after a restart
    Given the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "east"
    And I wait "2" turns
    And the server is restarted
    And I log on
    And I enter the game
    And I type "look"
    Then I see "at 42, 33."
    And I have a current HP of "2"

  Scenario: Nothing happens to a character who is away
    Given the server is started
    When I log on as "Ann"
    And I enter the game
    And I log off
    And the server runs for "6" turns
    And I log on
    And I enter the game
    Then I have a current HP of "1"

  Scenario: An effect is saved with what is left of it
    Balm is EffectID 57. Login heals 10 and 5 of it, and turn 1 heals 2.

    Given I give the character a balm effect of "20" for "3" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I wait "1" turn
    And I drop the connection
    Then the "PlayerEffects" table has these rows:
      | EffectSlot | EffectID | Amount | Duration |
      | 1          | 57       | 3      | 2        |

  Scenario: An effect that has worn off is not saved
    Given I give the character a flight effect of "1" for "1" turn
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I wait "1" turn
    And I log off
    Then the query "SELECT * FROM PlayerEffects WHERE EffectID <> 0" returns no rows

  Scenario: A saved effect lands twice again at each login
    Given I give the character a permanent HitsMax effect of "5"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I have a max HP of "40"
    When I log off
    And I log on
    And I enter the game
    Then I have a max HP of "50"

  Scenario: Nobody quits within three turns of taking damage
    The venom bites on turn 1, so turn 4 is too early and turn 5 is not.

    Given I set the character's current HP to "20"
    And I give the character a venom effect of "2" for "2" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I wait "3" turns
    And I type "quit"
    Then I see "You must wait three rounds after taking damage to quit." on turn "4"
    When I type "quit"
    Then I see "You are in Conference Room A."
