Feature: The tavern

  Background:
    Given I use the "harbour" database
    And I add player and character "Ann"
    And the character is in "Tavern"

  Scenario: An ale costs what the menu says
    Given I set the character's pennies to "30"
    And I set the character's ales to "4"
    And the server is started
    When I log on as "Ann"
    And I type "menu"
    And I remember "costs (\d+) pennies" as "price"
    And I type "give barkeep={price}"
    Then I see "The barkeep pours you an ale."
    When the admin types "@dump"
    Then the character's saved pennies is "18"
    And the character's saved ales is "5"

  Scenario: The barkeep gives no credit
    Given I set the character's pennies to "11"
    And the server is started
    When I log on as "Ann"
    And I type "give barkeep=12"
    Then I do not see "pours you an ale"
    And I have "11" pennies

  Scenario: The coin is fair
    Given the server is started
    When I log on as "Ann"
    Then typing "flip coin" "80" times shows "heads" between "25" and "55" times
