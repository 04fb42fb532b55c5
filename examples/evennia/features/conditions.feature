Feature: Regeneration and poison
  These rules are Evennia's own, from its turnbattle contrib. Every 30 seconds, which is six rounds,
  Regeneration heals 4 to 8 HP and Poisoned takes 4 to 8. A condition's duration counts those ticks.
  turnbattle rolls the amounts, so the amount in the Given step is unused.

  The ticker and the dice are the whole server's. So each scenario first waits for a tick and counts
  from there, and expects only what every roll would give.

  Background:
    Given I use the "minimal" database
    And I add player and character "Ann"

  Scenario: Regeneration heals on each tick until it ends
    Given I set the character's current HP to "10"
    And I give the character a regeneration effect of "0" for "2" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then within "7" turns I have a current HP of between "14" and "18"
    And my HP is unchanged for "5" turns
    And after "1" turns I have a current HP of between "18" and "26"
    And I see the pattern "regains [4-8] HP from Regeneration.\s+\w+ no longer has the 'Regeneration'"
    And my HP is unchanged for "12" turns

  Scenario: Regeneration stops at the maximum
    Given I set the character's current HP to "97"
    And I give the character a permanent regeneration effect of "0"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then within "7" turns I see "regains 3 HP from Regeneration"
    And after "1" turns I have a current HP of "100"
    And my HP is unchanged for "12" turns
    When I type "conditions"
    Then I see "Conditions: Regeneration."

  Scenario: Poison hurts on each tick until it ends
    Given I set the character's current HP to "50"
    And I give the character a poisoned effect of "0" for "2" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then within "7" turns I have a current HP of between "42" and "46"
    And my HP is unchanged for "5" turns
    And after "1" turns I have a current HP of between "34" and "42"
    And I see the pattern "takes [4-8] damage from being Poisoned.\s+\w+ no longer has the 'Poisoned'"
    And my HP is unchanged for "12" turns

  Scenario: Poison defeats a character, and leaves no less than 0 HP
    Given I set the character's current HP to "3"
    And I give the character a poisoned effect of "0" for "1" turns
    And the server is started
    When I log on as "Ann"
    And I enter the game
    Then within "7" turns I have a current HP of "0"
    And I see "has been defeated!"
