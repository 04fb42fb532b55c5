Feature: Effects on what a character can do

  Background:
    Given I use the "minimal" database
    And I add player and character "Ann"

  Scenario: The blind see no map
    "^" is the character's own mark on the map.

    Given I give the character a blind effect of "1" for "2" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I see "You are blind!" on turn "1"
    And I do not see "^" on turn "1"
    And I see "^" on turn "2"
    And I do not see "You are blind!" on turn "2"

  Scenario: A Blindness Cure ends blindness
    Given I give the character a permanent blind effect of "1"
    And I give the character a blindness cure effect of "1" for "1" turn
    And the server is started
    When I log on as "Ann"
    Then I see "Your blindness has been cured!"
    When I enter the game
    Then I never see "You are blind!"

  Scenario: A Blindness Cure has nothing to say to the sighted
    Given I give the character a blindness cure effect of "1" for "1" turn
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I see "The Blindness Cure spell has worn off." on turn "1"
    And I never see "has been cured"

  Scenario: The scared run instead of obeying
    The step is in a random direction.

    Given I give the character a fear effect of "1" for "1" turn
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I see "You are scared!"
    When I type "drink water"
    And I wait "2" turns
    And I type "look"
    Then I see the pattern "at 4[012], 3[234]"
    And I do not see "at 41, 33"
    And I never see "You drink"

  Scenario: The silenced cannot speak until it wears off
    Given I give the character a silence effect of "1" for "1" turn
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "say hello"
    Then I see "You have been silenced and are unable to speak."
    And I do not see "You say"
    When I wait "1" turn
    And I type "say hello"
    Then I see "You say: hello"

  Scenario: The ensnared cannot walk
    Given I give the character a permanent ensnare effect of "1"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I see "You are ensnared and cannot move!" on turn "0"
    When I type "north"
    And I wait "1" turn
    And I type "look"
    Then I see "at 41, 33."

  Scenario: The ensnared cannot rest
    Given I set the character's current HP to "10"
    And I give the character a permanent ensnare effect of "1"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "rest"
    Then I see "You are ensnared and cannot move!" on turn "1"
    And I have this timeline:
      | turn | HP |
      | 1    | 10 |
      | 2    | 11 |
      | 3    | 11 |

  Scenario: OrcBalm stuns for a random time, up to its amount
    Given I give the character an OrcBalm effect of "4" for "1" turn
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then I see "You are stunned!"
    When I wait "4" turns
    And I type "say ouch"
    Then I see "You say: ouch"

  Scenario: What the stunned type is thrown away, not queued
    Given I set the character's stunned to "2"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "drink water"
    And I wait "3" turns
    And I type "drink wine"
    Then I see "You drink a bottle of wine." on turn "4"
    And I never see "bottle of water"
