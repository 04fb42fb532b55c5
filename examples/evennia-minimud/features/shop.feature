Feature: Shops

  Background:
    Given I add player and character "Ann"
    And the character is in "A forge"

  Scenario: A purchase
    Given I set the character's coins to "100"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "buy iron sword"
    Then I see "for 60 coins? Yes/No"
    When I wait "3" turns
    And I type "yes"
    And I type "inventory"
    Then I see "an iron sword"
    And I have "40" coins
    And the character's saved coins is "40"

  Scenario: One coin short
    Given I set the character's coins to "59"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "buy iron sword"
    Then I see "You need 60 coins to buy that."
    And I have "59" coins
