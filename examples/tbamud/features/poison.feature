Feature: Poison
  It cuts the 13 HP of a tick to 3, and should take 2 of those.

  Background:
    Given I add player and character "Tester"
    And I set the character's max HP to "200"
    And I set the character's current HP to "100"
    And I give the character a poison effect of "-2" for "3" ticks

  Scenario: Poison hurts until it wears off
    Given players may kill each other
    And the server is started
    When I log on as "Tester"
    And I enter the game
    Then I have this timeline:
      | tick | HP  |
      | 1    | 101 |
      | 2    | 102 |
      | 3    | 103 |
      | 4    | 116 |
    And I see "You feel less sick." on tick "4"

  # The game takes the damage for one player's attack on another, and forbids it.
  @known-bug
  Scenario: Poison hurts where players may not kill each other
    Given the server is started
    When I log on as "Tester"
    And I enter the game
    Then after "1" tick I have a current HP of "101"
