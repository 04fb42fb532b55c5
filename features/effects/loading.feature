Feature: Loading and ending effects
  A character has 20 effect slots. Each turn takes 1 off a positive duration, and at 0 the effect stops.

  Background:
    Given I use the "minimal" database
    And I add player and character "Ann"

  Scenario: "show effects" lists them by name, with the time that is left
    Given I give the character these effects:
      | effect | amount | turns |
      | speed  | 1      | 13    |
      | flight | 7      | 4     |
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I wait "1" turn
    And I type "show effects"
    Then I see "1. Flight (7) [00:00:15]"
    And I see "2. Speed (1) [00:01:00]"
    And I see "Total = 2"

  Scenario: A permanent effect never wears off
    Given I give the character a permanent flight effect of "1"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I wait "4" turns
    And I type "show effects"
    Then I see "1. Flight (1) [permanent]"
    And I never see "worn off"

  Scenario: A duration of 0 runs the create action once, and leaves no effect
    With a duration, this coffee would land twice.

    Given I set the character's stamina to "1"
    And I give the character a coffee effect of "4" for "0" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "show effects"
    Then I see "Total = 0"
    And I have a stamina of "5"

  Scenario: An empty slot is skipped, and the last slot is read
    EffectID 0 is an empty slot, and 107 is Venom.

    Given I add these rows to the "PlayerEffects" table:
      | PlayerID | EffectSlot | EffectID | Amount | Duration |
      | {Ann.id} | 1          | 0        | 9      | 9        |
      | {Ann.id} | 20         | 107      | 4      | 2        |
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "show effects"
    Then I see "Total = 1"
    And after "1" turn I have a current HP of "26"

  Scenario: An unknown ordinal is logged, and the character still loads
    Given I add these rows to the "PlayerEffects" table:
      | PlayerID | EffectSlot | EffectID | Amount | Duration |
      | {Ann.id} | 1          | 147      | 4      | 2        |
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then the server logs the error "unknown EffectID 147"
    And I have a current HP of "30"

  Scenario Outline: <effect> needs a caster, and a loaded effect has none
    Given I give the character a <effect> effect of "4" for "1" turn
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then the server logs the error "needs a caster"
    And I <message> "spell has worn off" on turn "1"

    Examples:
      | effect         | message    |
      | Dog Follow     | see        |
      | Peek           | do not see |
      | Charm Animal   | do not see |
      | Command Undead | do not see |
