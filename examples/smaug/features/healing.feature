Feature: Healing
  A tick takes 52 to 87 seconds, at random.

  Background:
    Given I add player and character "Tester"
    And I set the character's max HP to "200"
    And I set the character's current HP to "100"

  Scenario: 2 HP a tick
    Given the server is started
    When I log on as "Tester"
    And I enter the game
    Then after "1" tick I have a current HP of "102"
    And after "1" tick I have a current HP of "104"
    And after "1" tick I have a current HP of "106"
    And after "5" ticks my HP has changed by "+10"

  Scenario: Poison stops the healing and takes 6 HP a tick
    Given I give the character a permanent poison effect of "0"
    And the server is started
    When I log on as "Tester"
    And I enter the game
    Then after "2" ticks I have a current HP of "88"

  Scenario: A hotboot saves, and brings a tick at once
    Given I set the character's gold to "500"
    And the server is started
    When I log on as "Tester"
    And I enter the game
    And the admin types "mset tester gold 700"
    And the server is reloaded
    Then I have a current HP of "102"
    And the character's saved gold is "700"
