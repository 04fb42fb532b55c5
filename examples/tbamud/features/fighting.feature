Feature: Fighting and healing

  Background:
    Given I add player and character "Tester"
    And I set the character's level to "10"
    And I set the character's max HP to "200"
    And I set the character's current HP to "100"

  Scenario: A fight, then a rest
    Given the character is in "armory"
    And the server is started
    When I log on as "Tester"
    And I enter the game
    And the admin types "at tester load mob 3063"
    And I type "hit mercenary"
    Then after "5" rounds I have a current HP of between "50" and "99"
    When the admin types "at tester purge mercenary"
    And I type "rest"
    Then I see "You sit down and rest"
    When I wait "1" round
    Then after "2" ticks my HP has changed by "+32"

  Scenario: A fight to the death
    Given the character is in "armory"
    And the character carries "long sword"
    And I set the character's damroll to "50"
    And the server is started
    When I log on as "Tester"
    And I enter the game
    And the admin types "at tester load mob 3062"
    And I type "wield sword"
    Then I see "You wield a long sword."
    When I type "hit fido"
    Then within "20" rounds I see "The beastly fido is dead!"

  Scenario: A copyover ends a fight and keeps its wounds
    Given the character is in "armory"
    And the server is started
    When I log on as "Tester"
    And I enter the game
    And the admin types "at tester load mob 3063"
    And I type "hit mercenary"
    And I wait "5" rounds
    And the server is reloaded
    Then I have a current HP of between "50" and "99"
    And my HP is unchanged for "5" rounds
    And after "1" tick my HP has changed by "+13"
