Feature: The dungeon
  Each level is a random map of 110 x 110 cells. Levels 15 and 19 have a hive, with monsters around it out
  to a radius equal to the depth. The seed decides where, so these scenarios are worth a sweep of seeds.

  Background:
    Given I use the "minimal" database
    And I add player and character "Ann"

  Scenario: No hive monster is placed off the map
    A hive near an edge is the risk. A monster off the map would crash the server one turn later.

    Given I set the character's depth to "14"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "down"
    And I wait "2" turns
    Then I see "You hear the hum of a hive."
    And the server never logs "off the map"

  Scenario: The second hive is on level 19
    Given I set the character's depth to "18"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "down"
    And I wait "2" turns
    Then I see "You hear the hum of a hive."
    And the server logs the pattern "Level 19 has a hive at (10\d|\d\d?), (10\d|\d\d?) with"

  Scenario: The levels between the hives have none
    Given I set the character's depth to "16"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "down"
    And I type "down"
    Then I see "You are on dungeon level 18." on turn "2"
    And I never see "hive"

  Scenario: The stairs lead down from the meadow, and back
    Given the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "down"
    And I type "up"
    Then I see "You are on dungeon level 1." on turn "1"
    And I see "You are back in the meadow." on turn "2"

  Scenario: The depth is saved
    Given I set the character's depth to "2"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "down"
    And I wait "1" turn
    And I log off
    Then the character's saved depth is "3"
